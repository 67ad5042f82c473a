"""A table in an .xlsb file, which is written here record by record as [MS-XLSB] lays it out."""

import struct

import pytest

import xlstat_py as xl
from tests.packages import zipped
from tests.reports.public_data import close

RELATIONSHIPS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="rId1" '
    'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{}" Target="{}"/></Relationships>'
)
ROWS = [["Harvest"], [], ["farm", "area", "产量"], ["北", 1.5, 10], ["b", 2.5, None], ["c", 5, 40], ["d", 7, 70]]


def record(kind, body=b""):
    """Its type and its length have seven bits to a byte, and no body here needs a second."""
    return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body


def wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def cell(col, value):
    """BrtCellBlank, BrtCellSt or BrtCellReal."""
    head = struct.pack("<II", col, 0)
    if isinstance(value, str):
        return record(6, head + wide(value))
    return record(1, head) if value is None else record(5, head + struct.pack("<d", value))


def binary_workbook(rows):
    cells = b"".join(
        record(0, struct.pack("<IIH3xI", at, 0, 300, 0)) + b"".join(cell(*each) for each in enumerate(row))
        for at, row in enumerate(rows)
    )
    extent = record(148, struct.pack("<4I", 0, len(rows) - 1, 0, 2))
    tabs = record(143) + record(156, struct.pack("<II", 0, 1) + wide("rId1") + wide("Farms")) + record(144)
    return zipped(
        {
            "_rels/.rels": RELATIONSHIPS.format("officeDocument", "xl/workbook.bin").encode(),
            "xl/_rels/workbook.bin.rels": RELATIONSHIPS.format("worksheet", "worksheets/sheet1.bin").encode(),
            "xl/workbook.bin": record(131) + tabs + record(132),
            "xl/worksheets/sheet1.bin": record(129) + extent + record(145) + cells + record(146) + record(130),
        }
    )


def test_an_xlsb_table(tmp_path):
    (path := tmp_path / "farms.xlsb").write_bytes(binary_workbook(ROWS))
    result = xl.report(path, only="summary")
    assert (result.variables, result.labels, result.range, result.rows_used) == (["area", "产量"], "farm", "A3:C7", 3)
    close(result.summary["mean"], [4, 40])
    assert xl.load(result.data)["Data!A2:C2"] == [["北", 1.5, 10]]
    close(xl.report(path, range="Farms!B3:B5", only="summary").summary["mean"], 2)


def test_a_cut_xlsb_is_refused():
    with pytest.raises(xl.InputError, match=r"save it as \.xlsx"):
        xl.report(binary_workbook(ROWS)[:-30])
