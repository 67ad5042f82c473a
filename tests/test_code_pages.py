"""Text tables as Excel saves them in each region."""

import pytest

from xlstat_py.tables.sources import read_table


def names(header, encoding, count, **options):
    body = "".join(f"{row};{row * 7 % 11}\r\n" for row in range(count))
    return ";".join(column.name for column in read_table(f"{header}\r\n{body}".encode(encoding), **options).columns)


@pytest.mark.parametrize("count", [3, 2000])
@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp1251", "Выручка;Расходы"),
        ("cp932", "売上;気温"),
        ("cp949", "매출;비용"),
        ("gbk", "身高;体重"),
        ("cp950", "面積;人口"),
        ("cp1250", "Sprzedaż;Ilość"),
        ("cp1254", "Satış;Sıcaklık"),
        *[("cp1252", header) for header in ("Größe;Höhe", "café;x", "temp °C;µg", "£;m²", "Preis €;año")],
        *[(encoding, "Größe;身高") for encoding in ("utf-8", "utf-8-sig", "utf-16")],
    ],
)
def test_a_header_is_enough(encoding, header, count):
    assert names(header, encoding, count) == header


@pytest.mark.parametrize(("region", "encoding"), [("el-GR", "cp1253"), ("el-GR", "utf-8")])
def test_a_region_supplies_the_code_page(region, encoding):
    assert names("Ύψος;Βάρος", encoding, 3, region=region) == "Ύψος;Βάρος"
