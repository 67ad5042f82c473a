"""Formulas as Excel and other programs store them: variables, add-ins, links, tables and Lotus rules."""

import numpy as np
import pytest

import xlstat_py as xl
from tests.packages import MAIN, defined, package, relationships, rows
from tests.support import NA, NAME, REF, VALUE, book_with, same

LINKS = '<externalReferences><externalReference r:id="rId1"/></externalReferences>'
FAR = '<sheetNames><sheetName val="Far"/></sheetNames>'


def linked(link, **cells):
    part = f'<externalLink xmlns="{MAIN}"><externalBook>{link}</externalBook></externalLink>'
    return xl.load(package(rows(**cells), tail=LINKS, related=[("externalLink", "externalLinks/l.xml", part)]))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("_xlfn.LET(_xlpm.hour,3,HOUR(0.5)+_xlpm.hour)", 15),
        ("_xlfn.LET(_xlpm.sum,_xlfn.LAMBDA(_xlpm.x,7),_xlpm.sum(1)+SUM(1))", 8),
        ("_xlfn.LET(_xlpm.Tax,1,_xlpm.Tax+Tax)", 11),
        ("na", NAME),
        ("_xlfn.BYROW({1,2},SUM)", NAME),
        ("_xlfn.BYROW({1,2},_xleta.SUM)", 3),
        ('IFERROR(__xludf.DUMMYFUNCTION("QUERY(A:A)"),6)', 6),
    ],
)
def test_a_name_means_what_its_prefix_says(formula, expected):
    book = xl.load(package(rows(A1=(None, formula)), tail=defined(Tax="10")))
    assert book.calculate() == [] and same(book["A1"], expected)


@pytest.mark.parametrize("formula", ["[1]!SortUnique(A1)", "_xll.SortUnique(A1)"])
def test_an_add_in_keeps_its_result_until_its_input_changes(formula):
    book = linked('<definedNames><definedName name="SortUnique"/></definedNames>', A1=2, B1=(5, formula))
    assert [cell.kept for cell in book.calculate()] == [True] and book["B1"] == 5
    book["A1"] = 3
    assert [cell.kept for cell in book.calculate()] == [False] and book["B1"] == NAME
    book.function(lambda value: value * 2, name="SortUnique")
    assert book["B1"] == 6


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("[1]Far!A1", REF),
        ("SUM([1]Far!A:C)", REF),
        ("COUNTIFS([1]Far!B$2:B9,1)", VALUE),
        ('LOOKUP(2,1/EXACT("a",[1]Far!A2:A9),[1]Far!B2:B9)', NA),
    ],
)
def test_a_linked_sheet_that_excel_could_not_read(formula, expected):
    book = linked(f'{FAR}<sheetDataSet><sheetData sheetId="0" refreshError="1"/></sheetDataSet>', A1=(None, formula))
    assert book.calculate() == [] and book["A1"] == expected


def test_a_link_without_values_is_not_calculated():
    book = linked(FAR, A1=(5, "IFERROR([1]Far!A1,0)"))
    assert [cell.kept for cell in book.calculate()] == [True] and book["A1"] == 5


def test_a_column_without_its_table_is_of_the_table_around_the_cell():
    def table(name, ref):
        columns = '<tableColumns><tableColumn id="1" name="Price"/></tableColumns>'
        return f'<table xmlns="{MAIN}" displayName="{name}" ref="{ref}" totalsRowCount="1">{columns}</table>'

    related = relationships(("table", "../a.xml"), ("table", "../b.xml"))
    parts = {"xl/a.xml": table("Ours", "A1:A3"), "xl/b.xml": table("Theirs", "B1:B3")}
    totals = {f"{col}3": (None, "SUBTOTAL(109,[Price])") for col in "ABCD"}
    cells = rows(A1="Price", B1="Price", A2=1, B2=20, **totals)
    book = xl.load(package(cells, parts=parts | {"xl/worksheets/_rels/sheet1.xml.rels": related}))
    assert book["A3:D3"] == [[1, 20, REF, REF]]
    book["B2"] = 30
    assert book["A3:B3"] == [[1, 30]]


@pytest.mark.parametrize("inputs", ['r1="A1" del1="1"', 'dt2D="1" r1="A1" r2="A2" del2="1"'])
def test_a_data_table_whose_input_was_deleted(inputs):
    book = xl.load(package(rows(C1=(1, "1"), B2=1, B3=2, C2=(9, "", f't="dataTable" ref="C2:C3" {inputs}'), C3=9)))
    assert book.calculate() == [] and book["C2:C3"] == xl.load(book.to_bytes())["C2:C3"] == [[REF], [REF]]


def under_lotus_rules(**cells):
    settings = '<sheetPr transitionEvaluation="1"/>'
    return xl.load(package(f'<worksheet xmlns="{MAIN}">{settings}<sheetData>{rows(**cells)}</sheetData></worksheet>'))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("5-A1", 5),
        ("-A2+ROUND(A2,0)", 0),
        ("SUMPRODUCT(A1:A3+1)", 3),
        ("A2&1", "pear1"),
        ("2<3", 1),
        ("ISTEXT(A2)", 1),
        ("A2=0", 1),
        ("A2=A3", 0),
        ("MOD(-7,3)", -1),
        ('VLOOKUP("apple",A2:A3,1)', "apple"),
        ('VLOOKUP("quince",A2:A3,1)', NA),
    ],
)
def test_lotus_rules(formula, expected):
    assert same(under_lotus_rules(A1=(None, '""'), A2="pear", A3="apple", B1=(None, formula))["B1"], expected)


def test_lotus_rules_hold_along_a_recurrence():
    book = under_lotus_rules(A1=-7)
    book["A2:A400"] = "=MOD(A1,10)"
    assert book["A2:A400"] == [[-7]] * 399


@pytest.mark.parametrize("name", ["MAX", "SUM", "IF", "IFERROR", "ISNA", "JIS", "Other"])
def test_a_custom_function_is_the_same_under_any_name(name):
    book = book_with(A1=[1, 2], B1=1)

    @book.function(name)
    def size(first: np.ndarray, second: float = 0.0) -> float:
        return len(first) + second

    book.set_array_formula("C1", f"={name}(A:A*1)")
    book.set_array_formula("D1", "=Same(A:A*1)")
    book.function(size, name="Same")
    assert book["C1"] == book["D1"]
    book["B2:B300"] = f"={name}(7,B1)"
    assert book["B300"] == 300
