"""Valid sheets, spelled in each way that XML and the format allow."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from openpyxl.utils.escape import unescape

import xlstat_py as xl
from tests.packages import package, read_back, rows, worksheet
from xlstat_py.xlsx.reading import quick_normalizing as quick_respell
from xlstat_py.xlsx.reading import sheet_xml

TEXTS = ["a", "", " b ", "x<y&z>", 'say "hi"', "line\nbreak", "数据", "😀", "a/>", "=1+1", "</row>"]


def random_cells(rng):
    cells = {}
    for row in sorted(rng.sample(range(1, 60), 25)):
        for letters in rng.sample(["A", "B", "C", "Z", "AA", "AB"], rng.randint(1, 5)):
            content = rng.choice(
                [rng.randint(-9, 999), rng.random() * 10 ** rng.randint(-20, 20), rng.choice(TEXTS), True]
            )
            cells[f"{letters}{row}"] = rng.choice([content, content, (0, f'{row}&"<&>"'), ("old", f"{row}/2")])
    return cells


def _tree(change):
    def normalized_sheet(xml):
        root = etree.fromstring(xml)
        return change(root) or etree.tostring(root, encoding="unicode")

    return normalized_sheet


def _indent(root):
    for element in root.iter("{*}sheetData", "{*}row", "{*}c"):
        element.text = "\r\n  "
        for child in element:
            child.tail = "\r\n"


def _drop_addresses(root):
    for row in root.iter("{*}row"):
        for at, cell in enumerate(row):
            if cell.get("r") == f"{'ABCDEF'[at]}{row.get('r')}":
                del cell.attrib["r"]
            else:
                break


# Each can be applied after those above it, as far as the first encoding.
SPELLINGS = {
    "as Excel writes": lambda xml: xml,
    "other order": lambda xml: re.sub(r'<c (r="\w+") (t="\w+")', r"<c \2 \1", xml),
    "style after type": lambda xml: re.sub(r'(<c r="\w+" t="\w+")', r'\1 s="0"', xml),
    "spaces around numbers": lambda xml: re.sub(r'(<c r="\w+"><v>)([^<]+)', r"\1 \2 ", xml),
    "explicit type": lambda xml: re.sub(r'(<c r="\w+")>', r'\1 s="0" t="n">', xml),
    "cdata": lambda xml: re.sub(r"<t>([^<&数]+)</t>", r"<t><![CDATA[\1]]></t>", xml),
    "comments": lambda xml: xml.replace("</c>", '</c><!-- <c r="A1"/> -->'),
    "character references": lambda xml: xml.replace("&lt;", "&#60;").replace("数", "&#x6570;"),
    "code units": lambda xml: xml.replace("据", "_x636E_").replace("line\nbreak", "line_x000A_break"),
    "rich text": lambda xml: re.sub(
        r"<t>([^<]*)</t>", r"<r><rPr><b/></rPr><t>\1</t></r><rPh sb='0' eb='1'><t>no</t></rPh>", xml
    ),
    "empty cells and rows": lambda xml: xml.replace(
        "</sheetData>", '<row r="70"/><row r="71"><c r="A71" /></row></sheetData>'
    ),
    "wrong dimension": lambda xml: xml.replace("<sheetData>", '<dimension ref="A1"/><sheetData>'),
    "formula attributes": lambda xml: xml.replace("<f>", '<f aca="false" ca="1">'),
    "no addresses": _tree(_drop_addresses),
    "indented": _tree(_indent),
    "spaces in tags": lambda xml: re.sub(r'(<[^>]*")>', r"\1 >", xml).replace("</v>", "</v >"),
    "single quotes": lambda xml: re.sub(r"<[^>]*>", lambda tag: tag[0].replace('"', "'"), xml),
    "prefixes": lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    "utf-16": lambda xml: f'<?xml version="1.0" encoding="UTF-16"?>{xml}'.encode("utf-16"),
    "gbk": lambda xml: f'<?xml version="1.0" encoding="GBK"?>{xml}'.encode("gbk", "xmlcharrefreplace"),
    "byte order mark": lambda xml: xml.encode("utf-8-sig"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("piece_bytes", [300, 1 << 20])
def test_each_spelling(spelling, piece_bytes, monkeypatch):
    monkeypatch.setattr(sheet_xml, "PIECE_BYTES", piece_bytes)
    monkeypatch.setattr(quick_respell, "_PIECE_BYTES", piece_bytes)
    assert_read_and_written_as_an_xml_parser_sees_it(random_cells(random.Random(spelling)), [spelling])


@settings(max_examples=40)
@given(st.integers(), st.sets(st.sampled_from(list(SPELLINGS)), min_size=2, max_size=4))
def test_spellings_together(seed, spellings):
    in_order = [name for name in SPELLINGS if name in spellings]
    assert_read_and_written_as_an_xml_parser_sees_it(random_cells(random.Random(seed)), in_order)


def assert_read_and_written_as_an_xml_parser_sees_it(cells, spellings):
    expected = read_back(package(rows(**cells)))
    for ref, content in cells.items():
        if isinstance(content, tuple):
            row = int(ref.lstrip("ABCZ"))
            expected[ref] = row / 2 if content[0] else f"{row}<&>"
    xml = worksheet(rows(**cells))
    for name in spellings:
        xml = xml if isinstance(xml, bytes) else SPELLINGS[name](xml)
    book = xl.load(package(xml))
    assert {ref: book[ref] for ref in expected} == expected
    for ref in ("A1", "D30", "ZZ59", "B70", "B71", "C99"):
        book[ref] = expected[ref] = f"new {ref}"
    saved = read_back(book.to_bytes())
    assert {ref: unescape(value) if type(value) is str else value for ref, value in saved.items()} == expected
