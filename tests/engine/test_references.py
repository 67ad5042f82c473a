import pytest

import xlstat_py as xl
from tests.packages import MAIN, OFFICE, defined, package, relationships, rows, worksheet
from tests.support import NA, NAME, NUM, REF, VALUE, book_with


def test_implicit_intersection_in_a_plain_formula():
    formulas = {"B2": "A1:A3*10", "B5": "A1:A3*10", "C2": "SUM(A1:A3*2)", "D2": "SUMPRODUCT(A1:A3*2)", "E3": "Col"}
    cells = rows(A1=1, A2=2, A3=3, **{ref: (None, text) for ref, text in formulas.items()})
    book = xl.load(package(cells, tail=defined(Col="S!$A:$A")))
    assert [book[ref] for ref in formulas] == [20, VALUE, 4, 12, 3]


def test_an_array_formula_fills_its_range():
    cells = rows(
        A1=1, A2=2, B1=(None, "A1:A2*2", 't="array" ref="B1:C3"'), D1=(None, "ISNA(A1:A2)", 't="array" ref="D1:D3"')
    )
    assert xl.load(package(cells))["B1:D3"] == [[2, 2, False], [4, 4, False], [NA, NA, True]]


def test_a_shared_formula_reaches_only_the_cells_that_name_it():
    shared = 't="shared" si="7"'
    cells = rows(A1=1, A2=2, A3=3, B1=(0, "A1+$A$1", f'{shared} ref="B1:B3"'), B2=(0, "99"), B3=(0, "", shared))
    assert xl.load(package(cells))["B1:B3"] == [[2], [99], [4]]


def test_references_across_sheets():
    sheets = {
        "Jan": rows(A1=1),
        "It's 2": rows(A1=2),
        "Mar": rows(A1=4),
        "All": rows(A1=(0, "SUM(Jan:Mar!A1)+'It''s 2'!A1")),
    }
    book = xl.load(package(sheets))
    book["It's 2!A1"] = 20
    assert book["All!A1"] == 45


def test_names():
    names = (
        '<definedNames><definedName name="k">1</definedName><definedName name="k" localSheetId="1">2</definedName>'
        '<definedName name="above">T!A1048576</definedName><definedName name="a.b">k*10</definedName></definedNames>'
    )
    sheets = {"S": rows(A1=(0, "k+T!k"), A2=(0, "missing")), "T": rows(A1=(0, "k"), A2=(0, "above+a.b"))}
    book = xl.load(package(sheets, tail=names))
    assert [book["S!A1:A2"], book["T!A1:A2"]] == [[[3], [NAME]], [[2], [22]]]


def test_a_named_lambda_may_call_itself():
    book = book_with()
    book.define_name("Tri", "=LAMBDA(n,IF(n<1,0,n+Tri(n-1)))")
    book.define_name("Runaway", "=LAMBDA(n,Runaway(n+1)+Runaway(n+2))")
    book["A1"] = [[n] for n in range(1, 11)]
    book["B1:B10"] = "=Tri(A1)"
    assert book["B1:B10"] == [[n * (n + 1) / 2] for n in range(1, 11)]
    assert [book.evaluate("=Tri(1000)"), book.evaluate("=Runaway(1)")] == [500500, NUM]


def test_a_linked_workbook_gives_its_stored_values():
    link = (
        f'<externalLink xmlns="{MAIN}"><externalBook><sheetNames><sheetName val="Far"/></sheetNames><definedNames>'
        '<definedName name="n" refersTo="=Far!$A$2"/></definedNames><sheetDataSet><sheetData sheetId="0"><row r="1">'
        '<cell r="A1"><v>5</v></cell></row><row r="2"><cell r="A2" t="str"><v>x</v></cell></row>'
        "</sheetData></sheetDataSet></externalBook></externalLink>"
    )
    tail = '<externalReferences><externalReference r:id="rId1"/></externalReferences>'
    cells = rows(A1=(0, "SUM([1]Far!A:A)&[1]!n"), A2=(0, "[1]Gone!A1"))
    book = xl.load(package(cells, tail=tail, related=[("externalLink", "externalLinks/l.xml", link)]))
    assert book["A1:A2"] == [["5x"], [REF]]


@pytest.mark.parametrize(("head", "serial"), [("", 36526), ('<workbookPr date1904="1"/>', 35064)])
def test_both_date_systems(head, serial):
    cells = '<row r="1"><c r="A1" t="d"><v>2000-01-01T00:00:00Z</v></c><c r="B1"><f>DATE(2000,1,1)</f></c></row>'
    assert xl.load(package(cells, head=head))["A1:B1"] == [[serial, serial]]


@pytest.fixture
def sales():
    table = (
        f'<table xmlns="{MAIN}" id="1" name="Sales" displayName="Sales" ref="A1:C4" totalsRowCount="1"><tableColumns>'
        '<tableColumn id="1" name="Qty"/><tableColumn id="2" name="Price [$]"/><tableColumn id="3" name="Sum"/>'
        "</tableColumns></table>"
    )
    cells = rows(A1="Qty", B1="Price [$]", C1="Sum", A2=2, B2=10, A3=3, B3=20, A4=(0, "SUM(Sales[Qty])"))
    tail = f'<tableParts><tablePart xmlns:r="{OFFICE}" r:id="rId1"/></tableParts>'
    parts = {"xl/worksheets/_rels/sheet1.xml.rels": relationships(("table", "../t.xml")), "xl/t.xml": table}
    book = xl.load(package(worksheet(cells, tail), parts=parts))
    book["C2:C3"] = "=[@Qty]*[@[Price '[$']]]"
    return book


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=Sales[Sum]", [[20], [60]]),
        ("=SUM(Sales)", 115),
        ("=ROWS(Sales[#All])", 4),
        ("=Sales[[#Totals],[qty]]", 5),
        ("=Sales[[#Headers],[Qty]:[Price '[$']]]", [["Qty", "Price [$]"]]),
        ("=ROWS(Sales[[#Data],[#Totals]])", 3),
        ("=SUM(Sales [ Qty ] )", 5),
        ("=Sales[Nothing]", REF),
        ("=Sales[@Qty]", VALUE),
        ('=SUM(INDIRECT("Sales[Qty]"))', 5),
    ],
)
def test_table_references(sales, formula, expected):
    assert sales.evaluate(formula) == expected


def test_a_table_reads_as_a_dataframe(sales):
    assert sales.dataframe("Sales").to_dict("list") == {"Qty": [2, 3], "Price [$]": [10, 20], "Sum": [20, 60]}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('=SUMPRODUCT((A:A="x")*B:B)', 4),
        ('=SUMPRODUCT(--(A:A="x"),B:B)', 4),
        ('=SUMPRODUCT(--(A:A=""))', 2**20 - 3),
        ('=SUM(IF(A:A<>"x",1))', 2**20 - 2),
        ("=MIN(B:B*1)", 0),
        ('=MATCH(1,(A:A="x")*(B:B>1),0)', 3),
        ('=MATCH(TRUE,A:A="",0)', 4),
        ("=MATCH(1,B:B*0)", 2**20),
        ("=MATCH(1,B:B*0,1)", 2**20),
        ('=MAX((A:A="")*ROW(A:A))', 2**20),
    ],
)
def test_arithmetic_on_whole_columns(formula, expected):
    assert book_with(A1=[["x", 1], ["y", 2], ["x", 3]]).evaluate(formula) == expected
