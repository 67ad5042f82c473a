"""A saved file must not make Excel show a wrong result."""

import io

import openpyxl
import pytest

import xlstat_py as xl
from tests.packages import package, read_back, rows, unzipped
from tests.support import NA

SHEET = "xl/worksheets/sheet1.xml"


def test_a_placeholder_error_makes_excel_recalculate():
    book = xl.load(package(rows(A1=1, B1=(0, "MyMacro(A1)"), D1=(0, "IFERROR(B1,0)"), E1=(0, "Other()"))))
    book.calculate()
    assert b"fullCalcOnLoad" not in unzipped(book.to_bytes())["xl/workbook.xml"]
    book["A1"] = 2
    book.calculate()
    assert b'<calcPr fullCalcOnLoad="1"/>' in unzipped(data := book.to_bytes())["xl/workbook.xml"]
    assert [cell.kept for cell in xl.load(data).calculate() if cell.cell == "S!E1"] == [True]


def test_functions_that_openpyxl_stored_bare_get_their_prefixes():
    made = openpyxl.Workbook()
    made.active.title = "S"
    for row in ([1, 10], [3, 30]):
        made.active.append(row)
    made.active["C1"], made.active["C2"] = "=XLOOKUP(3, A1:A2, B1:B2)", '=LET(x,STDEV.S(A1:A2),x^2)&" XOR("'
    made.save(buffer := io.BytesIO())
    data = xl.load(buffer).to_bytes()
    assert [read_back(data)[ref] for ref in ("C1", "C2")] == [30, "2 XOR("]
    assert [read_back(data, data_only=False)[ref] for ref in ("C1", "C2")] == [
        "=_xlfn.XLOOKUP(3, A1:A2, B1:B2)",
        '=_xlfn.LET(_xlpm.x,_xlfn.STDEV.S(A1:A2),_xlpm.x^2)&" XOR("',
    ]


@pytest.mark.parametrize(
    ("formula", "stored"),
    [
        ("INDEX(B1:B2,A1)", 't="e" vm="1"><f>{}</f><v>#VALUE!</v>'),
        ('IFERROR(INDEX(B1:B2,A1),"")', 't="e" vm="1"><f>{}</f><v>#VALUE!</v>'),
        ("IF(A1=1,0,B2)", "><f>{}</f><v>0</v>"),
    ],
)
def test_a_look_up_does_not_keep_the_old_picture(formula, stored):
    pictures = ['<c r="B{0}" t="e" vm="{0}"><v>#VALUE!</v></c>'.format(row) for row in (1, 2)]  # noqa: UP032
    body = (
        f'<row r="1"><c r="A1"><v>1</v></c>{pictures[0]}<c r="C1" {stored.format(formula)}</c>'
        f'<c r="D1"><f>INDEX(A1:B2,1,1)</f><v>1</v></c></row><row r="2">{pictures[1]}</row>'
    )
    book = xl.load(original := package(body))
    assert all(cell.kept for cell in book.calculate())
    assert unzipped(book.to_bytes())[SHEET] == unzipped(original)[SHEET]
    book["A1"] = 2
    assert [(cell.cell, cell.kept) for cell in book.calculate()] == [("S!C1", False)]
    assert (book["C1"], book["D1"], unzipped(book.to_bytes())[SHEET].count(b"vm=")) == (NA, 2, 2)
