"""Inserting and deleting rows and columns. The expected references are those of Excel's documented rules."""

import pytest

import xlstat_py as xl
from tests.editing.samples import everything, found, opened
from tests.packages import defined, package, rows, unzipped, worksheet
from tests.support import REF, audit_findings, book_with, inside

SHEET = "worksheets/sheet1.xml"


@pytest.mark.parametrize(
    ("edit", "lines", "formula", "expected"),
    [
        ("insert_rows", "3:4", "=SUM(A2:A5)+A2+A3+$A$5", "=SUM(A2:A7)+A2+A5+$A$7"),
        ("insert_rows", "2:2", "=SUM(A2:A5)", "=SUM(A3:A6)"),
        ("insert_rows", "6:6", "=SUM(A2:A5)", "=SUM(A2:A5)"),
        ("insert_rows", "3:3", "=SUM(B:B,3:4,A2:A1048576)", "=SUM(B:B,4:5,A2:A1048576)"),
        ("insert_rows", "3", '=INDIRECT("A5")+OFFSET(A5,1,1)', '=INDIRECT("A5")+OFFSET(A6,1,1)'),
        ("delete_rows", "3:4", "=SUM(A2:A5,A4:A6,A2:A3)", "=SUM(A2:A3,A3:A4,A2:A2)"),
        ("delete_rows", "3:4", "=A3+SUM(S!A3:B4)+A5", "=#REF!+SUM(S!#REF!)+A3"),
        ("delete_rows", "3:3", "=SUM(A5:A2,A2:A1048576)", "=SUM(A4:A2,A2:A1048576)"),
        ("insert_columns", "B:C", "=SUM(A2:B2,B:B,2:2)+$B$9", "=SUM(A2:D2,D:D,2:2)+$D$9"),
        ("delete_columns", "B", "=SUM(A2:C2)+B2+SUM(B:B)", "=SUM(A2:B2)+#REF!+SUM(#REF!)"),
    ],
)
def test_references_follow(edit, lines, formula, expected):
    book = book_with(A1=formula)
    getattr(book, edit)(f"S!{lines}")
    assert book.formula("S!A1") == xl.load(book.to_bytes()).formula("S!A1") == expected


def test_a_block_is_split_only_where_its_copies_differ_and_joined_again():
    book = book_with(A1=1)
    book["A2:A1000"] = "=A1+1"
    book.insert_rows("500:501")
    assert [book.formula(f"A{row}") for row in (499, 500, 502, 503)] == ["=A498+1", None, "=A499+1", "=A502+1"]
    assert (book["A1002"], len(inside(book).model.blocks)) == (1000, 3)
    book.delete_rows("500:501")
    assert (book["A1000"], len(inside(book).model.blocks)) == (1000, 1)


def test_all_that_names_cells_follows():
    book = everything()
    book.insert_rows("Plan!3:4")
    book.insert_columns("Plan!A:A")
    plan = opened(book)["Plan"]
    assert book["'My view'!A1:A5"] == [[140], [40], [280], [1], [140]]
    assert (book.formula("Plan!C8"), book.formula("Plan!D7")) == ("=SUM(C2:C7)", "=SUM(C$2:C7)")
    assert (book.names["Quantities"], plan.print_area) == ("=Plan!$C$2:$C$7", "'Plan'!$B$1:$D$8")
    assert (plan.merged_cells, plan.auto_filter.ref, plan.freeze_panes) == ("B11:D12", "B1:D7", "C2")
    assert (plan["B13"].hyperlink.location, plan["C6"].comment.text) == ("Plan!C8", "a note")
    assert (plan["B15"].value.ref, plan["B15"].value.text) == ("B15:B16", "=C2:C5*2")
    assert (plan.row_dimensions[7].height, plan.row_dimensions[10].hidden) == (30, True)
    assert (round(plan.column_dimensions["C"].width), [each.id for each in plan.row_breaks.brk]) == (21, [9])
    assert (plan["B10"].value[1].font.b, plan["C3"].number_format, plan["C3"].value) == (True, "0.00", None)
    assert found(book, SHEET, r'sqref="([^"]*)"><(?:cfRule[^>]*><formula|formula1)>([^<]*)') == [
        ("C2:C7", "C2&gt;$C$8/4"),
        ("B2:B7", "$B$2:$B$7"),
    ]
    assert found(book, SHEET, r"<xm:(?:f|sqref)>([^<]*)") == ["D2:D7", "Plan!C2:C7", "D8"]
    assert found(book, "charts/chart1.xml", r"<c:f>([^<]*)") == ["Plan!$B$2:$B$7", "Plan!$C$2:$C$7"]
    assert found(book, "drawings/drawing1.xml", r"from><xdr:col>(\d+).*?row>(\d+)") == [("2", "17")]
    assert found(book, "drawings/vmlDrawing1.vml", r"<x:(?:Row|Column)>(\d+)") == ["5", "2"]
    assert audit_findings(book.to_bytes()) <= audit_findings(everything().to_bytes())


def test_what_belonged_to_deleted_cells_goes():
    book = everything()
    book.delete_rows("Plan!1:11")
    plan = opened(book)["Plan"]
    assert (book["'My view'!A1"], book.names["Quantities"], plan.freeze_panes) == (REF, "=Plan!#REF!", "B1")
    gone = r"<(mergeCells|hyperlinks|conditionalFormatting|dataValidations|autoFilter|extLst|rowBreaks)"
    assert found(book, SHEET, gone) == found(book, "comments1.xml", "<comment ") == []
    assert found(book, "drawings/vmlDrawing1.vml", "<v:shape ") == []
    assert audit_findings(book.to_bytes()) <= audit_findings(everything().to_bytes())


def test_a_rule_is_split_where_its_formula_differs_and_joined_again():
    rule = '<conditionalFormatting sqref="A2:A9"><cfRule type="expression" priority="1"><formula>A2=A1</formula>'
    book = xl.load(package(worksheet(rows(A1=1), f"{rule}</cfRule></conditionalFormatting>")))
    book.insert_rows("5:5")
    assert found(book, SHEET, r'sqref="([^"]*)".*?<formula>([^<]*)') == [("A2:A5 A7:A10", "A2=A1"), ("A6", "A6=A4")]
    (book := xl.load(book.to_bytes())).delete_rows("5:5")
    assert found(book, SHEET, r'sqref="([^"]*)".*?<formula>([^<]*)') == [("A2:A9", "A2=A1")]


def test_rows_and_columns_in_a_table():
    book = everything()
    book.insert_rows("Data!3:3")
    book["Data!B3:C3"] = [4, 100]
    book.insert_columns("Data!C:C")
    assert (book.tables, book["Data!C1"], book["Data!E6"]) == ({"Sales": "Data!A1:E6"}, "Column1", 460)
    book.delete_columns("Data!D:D")
    book.delete_rows("Data!6:6")
    assert book.formula("Data!D2") == "=[@Qty]*#REF!"
    table = opened(book)["Data"].tables["Sales"]
    assert (table.ref, table.autoFilter.ref, table.totalsRowCount) == ("A1:D5", "A1:D5", 0)
    assert [column.name for column in table.tableColumns] == ["Item", "Qty", "Column1", "Amount"]
    book.delete_rows("Data!1:5")
    assert (book.tables, book.formula("'My view'!C1"), book.formula("'My view'!C3")) == (
        {},
        "=SUM(#REF!)",
        "=ROWS(#REF!)",
    )
    assert audit_findings(book.to_bytes()) <= audit_findings(everything().to_bytes())


def test_a_spill_is_laid_out_anew_and_a_data_table_follows_its_input():
    table = (0, "", 't="dataTable" ref="D2:D3" dt2D="0" dtr="0" r1="A5"')
    book = xl.load(package(rows(A5=1, D1=(0, "A5*2"), C2=10, C3=20, D2=table)))
    book["F1"] = "=SEQUENCE(6)"
    book.insert_rows("4:4")
    book.insert_columns("A:A")
    for each in (book, xl.load(book.to_bytes())):
        assert (each["E2:E3"], each.formula("E2"), each["G4"], each["G7"]) == ([[20], [40]], "=TABLE(,B6)", 4, None)
    book.delete_rows("6:6")
    assert xl.load(book.to_bytes())["E2:E3"] == book["E2:E3"] == [[REF], [REF]]


def test_a_relative_name_stays_and_a_macro_keeps_its_result_only_while_its_cells_do():
    book = xl.load(package(rows(A1=1, A2=2, A3=3, B5=(6, "MyMacro(A1:A3)")), tail=defined(Above="S!A1048576")))
    book.insert_rows("1:1")
    assert ([cell.kept for cell in book.calculate()], book.names) == ([True], {"Above": "=S!A1048576"})
    book.delete_rows("3:3")
    assert [cell.kept for cell in book.calculate()] == [False]


def test_random_numbers_stay_with_their_cells():
    book = book_with(A1=0)
    book["A1:A5"] = "=RAND()"
    before = book.copy()["A1:A5"]
    book.insert_rows("3:3")
    assert book["A1:A2"] + book["A4:A6"] == before


@pytest.mark.parametrize(
    ("edit", "lines", "cause"),
    [
        ("insert_rows", "Plan!14:14", "split the array in Plan!A13:A14"),
        ("delete_rows", "Plan!12:13", "split the array"),
        ("delete_rows", "Data!1:1", "header of table Sales"),
        ("delete_rows", "Data!2:4", "without a row"),
        ("insert_rows", "Plan!2:1048570", "off the sheet"),
        ("insert_rows", "Plan!B:B", "name the rows"),
        ("insert_rows", "Nope!1:1", "no sheet"),
    ],
)
def test_a_refusal_changes_nothing(edit, lines, cause):
    book = everything()
    before = unzipped(book.to_bytes())
    with pytest.raises(xl.InputError, match=cause):
        getattr(book, edit)(lines)
    assert unzipped(book.to_bytes()) == before


def test_a_formula_that_cannot_be_read_stops_only_the_edits_that_it_may_have_to_follow():
    book = xl.load(package({"S": rows(A1=(1, "T!A1+(")), "T": "", "Other": ""}))
    book.insert_rows("Other!1:1")
    with pytest.raises(xl.InputError, match="S!A1 could not follow"):
        book.insert_rows("T!1:1")
