"""Stored errors that come from the Excel that saved the file."""

import pytest

import xlstat_py as xl
from tests.packages import MAIN, package, rows

LINK = (
    f'<externalLink xmlns="{MAIN}"><externalBook><sheetNames><sheetName val="Far"/></sheetNames><sheetDataSet>'
    '<sheetData sheetId="0"><row r="1"><cell r="A1"><v>5</v></cell></row></sheetData></sheetDataSet></externalBook>'
    "</externalLink>"
)


def workbook(error, formula):
    cells = rows(A1=5, B1=(error, formula), C1=(-1, "IFERROR(B1,-1)"), D1=(10, "A1*2"))
    tail = '<externalReferences><externalReference r:id="rId1"/></externalReferences>'
    return package(cells, tail=tail, related=[("externalLink", "externalLinks/l.xml", LINK)])


@pytest.mark.parametrize(
    ("error", "formula", "reason"),
    [
        ("#NAME?", "_xlfn.MAXIFS(A1:A2,A1:A2,5)", "lacks MAXIFS"),
        ("#NAME?", "xlookup(5,A1:A2,A1:A2)", "lacks XLOOKUP"),
        ("#VALUE!", "SUMIF([1]Far!A1:A2,5)", "SUMIF gives while a linked workbook is closed"),
    ],
)
def test_they_are_held_in_a_check_and_calculated_otherwise(error, formula, reason):
    data = workbook(error, formula)
    result = xl.check(data)
    assert (result.ok, result.matched, result.not_checked, result.reasons[0].example) == (True, 2, 1, "S!B1")
    assert reason in result.reasons[0].reason
    assert xl.load(data)["B1:C1"] == [[5, 5]]


@pytest.mark.parametrize(
    ("error", "formula"),
    [
        ("#NAME?", "MAX(A1:A2)"),
        ("#N/A", "_xlfn.XLOOKUP(5,A1:A2,A1:A2)"),
        ("#VALUE!", "SUM([1]Far!A1:A2)"),
        ("#VALUE!", "SUMIF(A1:A2,5)"),
    ],
)
def test_any_other_error_differs(error, formula):
    result = xl.check(workbook(error, formula))
    assert (result.differing, result.not_checked, result.root_causes[0].cell) == (2, 0, "S!B1")


def test_an_error_that_we_give_too_is_compared():
    assert xl.check(workbook("#NAME?", "_xlfn.IFS(TRUE,nothing)")).matched == 3
