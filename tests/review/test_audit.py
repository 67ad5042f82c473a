"""Each rule finds its fault, and keeps quiet about the sound layout that looks most like it."""

import io
import json

import openpyxl
import pytest
from openpyxl.worksheet.formula import DataTableFormula

import xlstat_py as xl
from tests import pivot_books
from tests.packages import package, rows
from tests.support import LOAN, ROOT, audit_findings, book_with, run

NUMBERS = [3, 1, 4, 15, 9, 26]


def written(**cells):
    """By openpyxl, so with no stored results and no check of the formulas."""
    book = openpyxl.Workbook()
    book.active.title = "S"
    for ref, value in cells.items():
        book.active[ref] = value
    book.save(data := io.BytesIO())
    return data.getvalue()


def found(source):
    return [(finding.kind, finding.cell, finding.sure) for finding in xl.audit(source).findings]


def doubled(**cells):
    return book_with(A1=NUMBERS, **{"B1:B6": "=A1*2"}, **cells)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"A1": "=#REF!+1", "A2": "=A1"}, [("broken reference", "S!A1", True)]),
        ({"A1": "=Gone!A1"}, [("broken reference", "S!A1", True)]),
        ({"A1": "=Rate*2"}, [("undefined name", "S!A1", True)]),
        ({"A1": "=B1", "B1": "=A1+1", "C1": "=B1"}, [("circular reference", "S!A1", True)]),
        ({"A1": 1, "A2": 2, "C1": "=STDEV.S(A1:A2)"}, [("missing prefix", "S!C1", True)]),
        ({"A1": 1, "A2": 2, "C1": "=_xlfn.STDEV.S(A1:A2)"}, []),
        ({"A1": 0, "A2": "=1/A1", "A3": "=A2+1"}, [("error", "S!A2", True)]),
        ({"A2": "=1/A1"}, [("error", "S!A2", False)]),
        ({"A1": 0, "A2": "=1/A1", "A3": "=IFERROR(A2,0)"}, [("error", "S!A2", False)]),
        ({"A1": "=NA()", "A2": "=A1"}, []),
        ({"A1": "=MYMACRO(1)", "A2": "=A1"}, []),
        ({"A1": "=LET(x,1,x+1)"}, [("missing prefix", "S!A1", True)]),
        ({"A1": "=solver_neg"}, []),
        ({}, []),
    ],
)
def test_faults_in_a_file_without_results(cells, expected):
    assert found(written(**cells)) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({}, None),
        ({"B3": 8}, ("typed number", "S!B3")),
        ({"B1": 8}, None),
        ({"B3": "=A2*2"}, ("broken pattern", "S!B3")),
        ({"B3": "=$A$3*2"}, None),
        ({"B3": "=SUM(B1:B2)"}, None),
        ({"B7": "=SUM(B1:B6)"}, None),
        ({"B7": "=SUM(B1:B5)"}, ("short range", "S!B7")),
        ({"B7": "=SUM(B1:B6)", "B8": "=AVERAGE(B1:B6)"}, None),
        ({"D1": "=SUM(A1:A4)", "D2": "=SUM(A5:A6)"}, None),
        ({"D3:D6": "=AVERAGE(A1:A3)"}, None),
        ({"B7": "=SUM(B1:B6)", "B8": 5, "B9": "=SUM(B1:B8)"}, ("double count", "S!B9")),
        ({"B7": "=SUBTOTAL(9,B1:B6)", "B8": 5, "B9": "=SUBTOTAL(9,B1:B8)"}, None),
        ({"A3": "4", "D1": "=SUM(A1:A6)"}, ("number as text", "S!A3")),
        ({"A3": "4"}, None),
        ({"D1": "=VLOOKUP(4,A1:B6,2)"}, ("unsorted look-up", "S!D1")),
        ({"D1": "=VLOOKUP(4,A1:B6,2,0)"}, None),
        ({"D1": "=VLOOKUP(4,A2:B4,2)"}, None),
        ({"D1": "=LOOKUP(9E+307,A1:A6)"}, None),
        ({"D1": "=COVAR(A1:A6,B1:B6)/(STDEV(A1:A6)*STDEV(B1:B6))"}, ("mixed divisors", "S!D1")),
        ({"D1": "=COVAR(A1:A6,B1:B6)", "E1": "=STDEV(A1:A6)", "F1": "=D1/E1/E1"}, ("mixed divisors", "S!F1")),
        ({"D1": "=COVAR(A1:A6,B1:B6)/(STDEVP(A1:A6)*STDEVP(B1:B6))"}, None),
        ({"D1": "=COVAR(A1:A6,B1:B6)/VAR(A1:A6)*6/5"}, None),
    ],
)
def test_slips(cells, expected):
    book = doubled(**cells)
    assert found(book) == found(book.to_bytes()) == ([(*expected, False)] if expected else [])


@pytest.mark.parametrize(("axis", "expected"), [("=A1+1", [("data table axis", "S!C3:C4", False)]), ("=E1+1", [])])
def test_the_axis_of_a_data_table(axis, expected):
    table = DataTableFormula(ref="C3:C4", r1="A1")
    assert found(written(A1=5, C2="=A1*2", B3=axis, B4=7, C3=table)) == expected


@pytest.mark.parametrize(("amount", "kinds"), [(10, []), (11, ["stale pivot"])])
def test_a_pivot_whose_source_has_changed(amount, kinds):
    header, first, *rest = pivot_books.SALES
    data = pivot_books.workbook([(pivot_books.pivot(), pivot_books.cache())], [header, [*first[:2], amount], *rest])
    assert [kind for kind, *_ in found(data)] == kinds


def test_a_stale_result():
    sheet = rows(A1=5, A2=(8, "A1*2"), A3=(9, "A2+1"))
    assert found(package({"S": sheet})) == [("stale result", "S!A2", True)]


def test_a_finding_counts_what_it_reaches():
    book = doubled(B3=8, C1="=B1", **{"C2:C6": "=C1+B2"}, E1="Total", F1="=C6*2")
    (finding,) = xl.audit(book).findings
    assert (finding.reaches, finding.outputs) == (5, [("S!F1", "Total")])


def test_the_inventory():
    inventory = xl.audit(LOAN).inventory
    assert [sheet.name for sheet in inventory.sheets] == ["Loan", "Schedule"]
    assert [label for _, label in inventory.inputs[:3]] == ["Rate", "Extra", "Principal"]
    assert "Total_interest" in [label for _, label in inventory.outputs]
    assert xl.audit(written(A1="=MYMACRO(1)")).inventory.add_in_functions == ["MYMACRO"]


def test_the_command(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "bad.xlsx").write_bytes(written(A1="=#REF!+1"))
    slips = run("audit", ROOT / "workbooks" / "budget_v2.xlsx", "--json")
    assert slips.exit_code == 0
    assert [each["cell"] for each in json.loads(slips.output)["findings"]] == ["Budget!B11", "Budget!C6", "Budget!D8"]
    assert run("audit", tmp_path / "in", "--report", report := tmp_path / "report.xlsx").exit_code == 1
    assert xl.load(report)["Findings!B2:D2"] == [["WRONG", "broken reference", "S!A1"]]
    assert not audit_findings(report.read_bytes())
    assert run("audit", report, "--report", report).exit_code == 2
