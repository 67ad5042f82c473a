"""What may be typed into a cell, and how the file then spells it."""

import warnings

import pytest

import xlstat_py as xl
from tests.packages import MAIN, package, read_back, relationships, rows
from tests.support import VALUE, book_with, value_of
from xlstat_py.functions.declaring.registry import all_functions
from xlstat_py.syntax.function_names import BUILT_IN
from xlstat_py.syntax.parser import parse_stored
from xlstat_py.syntax.prefixes import with_prefixes


def with_table():
    columns = '<tableColumn id="1" name="Price"/>'
    table = f'<table xmlns="{MAIN}" displayName="Sales" ref="A1:A3"><tableColumns>{columns}</tableColumns></table>'
    parts = {"xl/t.xml": table, "xl/worksheets/_rels/sheet1.xml.rels": relationships(("table", "../t.xml"))}
    return xl.load(package(rows(A1="Price", A2=1, A3=2), parts=parts))


def saved(book, sheet="S"):
    with warnings.catch_warnings(action="ignore", category=xl.UncalculatedWarning):
        found = read_back(book.to_bytes(), sheet, data_only=False)["E5"]
    return getattr(found, "text", found)


REFUSED = {
    'COUNTIF(B2:B9*2,">2")': "argument 1 of COUNTIF has to be a reference",
    "SUMIFS(A1:A2,A1:A2,1,{1;2},1)": "argument 4 of SUMIFS",
    "COUNTIF(FILTER(A1:A3,A1:A3),1)": "argument 1 of COUNTIF",
    "RANK(2,{1,2,3})": "argument 2 of RANK",
    "SUBTOTAL(9,A1,2)": "argument 3 of SUBTOTAL",
    'OFFSET("A1",1,1)': "argument 1 of OFFSET",
    "ROW(1)": "argument 1 of ROW",
    "DSUM({1;2},1,A1:A2)": "argument 1 of DSUM",
    "1,2": "only references",
    "A1,B1": "needs parentheses",
    "SUM((1,2))": "only references",
    "A1:SUM(A2)": "only references",
    "LET(x,1)": "LET cannot take 2 arguments",
    "LET(x,1,y,2)": "LET cannot take 4 arguments",
    "LET(A1,1,2)": "argument 1 of LET has to be a name",
    "LET(x,1,X,2,x)": "declares X twice",
    "LAMBDA()": "LAMBDA cannot take 0 arguments",
    "LAMBDA(1,2)": "argument 1 of LAMBDA",
    "LAMBDA(a.b,2)": "argument 1 of LAMBDA",
    "Nope[Col]": "no table 'Nope'",
    "Sales[Prize]": "no column 'Prize'; did you mean 'Price'",
    "Sales[[#Headers],[#Totals]]": "only #Data",
    "[Book2.xlsx]S!A1": "Book2.xlsx",
    "'C:\\d\\[B.xlsx]S'!A1": "B.xlsx",
    "[3]S!A1": "not the number of a link",
    "ABS(" * 65 + "1" + ")" * 65: "at most 64",
    f'"{"a" * 256}"': "at most 255 characters",
    f'{{"{"a" * 256}"}}': "at most 255 characters",
    f"SUM({'1,' * 255}1)": "256 arguments",
    f"Macro({'1,' * 255}1)": "at most 255 arguments",
}


@pytest.mark.parametrize("formula", REFUSED, ids=lambda formula: formula[:30])
def test_what_excel_refuses_is_refused(formula):
    book = with_table()
    with pytest.raises(xl.InputError, match=REFUSED[formula]):
        book["E5"] = [7, f"={formula}"]
    assert book["E5:E6"] == [[None], [None]]
    if formula != "A1,B1":
        with pytest.raises(xl.InputError, match=REFUSED[formula]):
            book.define_name("Named", f"={formula}")


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("COUNTIF(INDEX(A2:B3,0,1),2)", 1),
        ("COUNTIF(IF(TRUE,A2:A3),2)", 1),
        ("LET(r,A2:A3,RANK(1,r))", 2),
        ("SUMIF(Sales[price],2,)", 2),
        ("SUM((A2,A3),A2:XLOOKUP(2,A2:A3,A2:A3))", 6),
        ("AGGREGATE(14,6,{1,5},1)", 5),
        ("ABS(" * 64 + "1" + ")" * 64, 1),
        (f'LEN("{"a" * 255}")', 255),
        ("LET(hour,3,HOUR(0.5)+hour)", 15),
        ("LET(sum,SUM(A2:A3),SUM(sum,1))", 4),
        ("LAMBDA(year,YEAR(year))(400)", 1901),
        ("LET(let,1,LET(x,2,x+let))", 3),
        ("LET(twice,LAMBDA(x,2*x),twice(4))", 8),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_excel_accepts_is_accepted(formula, expected):
    book = with_table()
    book["E5"] = f"={formula}"
    assert book["E5"] == xl.load(book.to_bytes())["E5"] == expected


def test_a_name_may_be_a_list_of_ranges():
    book = book_with(A1=[1, 2, 4])
    book.define_name("Ends", "=S!$A$1,S!$A$3")
    assert book.evaluate("=SUM(Ends)") == 5


def test_evaluate_is_not_held_to_the_limits_of_a_file():
    assert value_of(f'=LEN("{"a" * 300}")') == 300
    assert value_of("=COUNTIF({1,2},1)") == VALUE


def test_a_variable_is_not_in_scope_in_its_own_value():
    book = book_with()
    book.define_name("Rate", "=2")
    book["E5"] = "=LET(Rate,Rate*2,Rate)"
    assert (book["E5"], saved(book)) == (4, "=_xlfn.LET(_xlpm.Rate,Rate*2,_xlpm.Rate)")


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("webservice(A1)", "_xlfn.WEBSERVICE(A1)"),
        ("IMAGE(A1)", "_xlfn.IMAGE(A1)"),
        ("STOCKHISTORY(A1,1)", "_xlfn.STOCKHISTORY(A1,1)"),
        ("cubevalue(A1)", "CUBEVALUE(A1)"),
        ("_xll.Foo(1)", "_xll.Foo(1)"),
        ("_xlfn.NEWER(1)", "_xlfn.NEWER(1)"),
        ("JIS(A1)", "DBCS(A1)"),
        ('_LONGTEXT("a","b")', '_xlfn._LONGTEXT("a","b")'),
        ("LET(hour,3,hour(0.5)+hour)", "_xlfn.LET(_xlpm.hour,3,HOUR(0.5)+_xlpm.hour)"),
    ],
)
def test_the_file_gets_the_stored_spelling(typed, stored):
    assert saved(book_with(E5=f"={typed}")) == f"={stored}"


def test_every_function_is_known_to_the_grammar():
    assert set(all_functions()) <= BUILT_IN


QUOTED = ["C14_dates", "R1_raw", "R2D2", "rc3x", "TRUE", "false", "R", "RC", "Q1", "2020"]


@pytest.mark.parametrize("name", [*QUOTED, "Rates", "Costs", "A1_x", "XFE1", "TRUTH", "数据"])
def test_a_sheet_is_quoted_where_it_could_be_read_as_something_else(name):
    book, spelled = book_with(), f"'{name}'" if name in QUOTED else name
    book.add_sheet(name)
    book[f"{name}!A1"], book["S!E5"] = 3, f"='{name}'!A1"
    assert (book["S!E5"], saved(book)) == (3, f"={spelled}!A1")
    assert book.evaluate(f'=ADDRESS(1,1,1,TRUE,"{name}")') == f"{spelled}!$A$1"


@pytest.mark.parametrize(
    ("written", "mended", "expected"),
    [
        ("stdev.s( A1:A3 )*1.50", "_xlfn.stdev.s( A1:A3 )*1.50", 1.5),
        ('"SORT("&SUM(SORT(A1:A3))', '"SORT("&SUM(_xlfn._xlws.SORT(A1:A3))', "SORT(6"),
        ("LET(hour, 3, HOUR(0.5)+hour)", "_xlfn.LET(_xlpm.hour, 3, HOUR(0.5)+_xlpm.hour)", 15),
        ("_xlfn.LET(x,SUM({1,2}),x)", "_xlfn.LET(_xlpm.x,SUM({1,2}),_xlpm.x)", 3),
        ("LET(f,LAMBDA(a,[b],a),f(2))", "_xlfn.LET(_xlpm.f,_xlfn.LAMBDA(_xlpm.a,_xlop.b,_xlpm.a),_xlpm.f(2))", 2),
        ("IFERROR(LET(x,x,x),7)", "IFERROR(_xlfn.LET(_xlpm.x,x,_xlpm.x),7)", 7),
        ("SUM(BYROW(A1:A3,MAX))", "SUM(_xlfn.BYROW(A1:A3,_xleta.MAX))", 6),
    ],
)
def test_prefixes_that_a_library_left_out(written, mended, expected):
    assert with_prefixes(written) == with_prefixes(mended) == mended
    assert parse_stored(written).lacks_prefix and not parse_stored(mended).lacks_prefix
    assert xl.load(package(rows(A1=1, A2=2, A3=3, B1=(None, written), C1=(None, mended))))["B1:C1"] == [[expected] * 2]
