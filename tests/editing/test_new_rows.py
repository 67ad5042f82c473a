"""`replace`, `append`, and typing in and around tables."""

from datetime import date

import pandas
import polars
import pytest

import xlstat_py as xl
from tests.editing.samples import everything, found, opened
from tests.packages import package, rows, unzipped, worksheet
from tests.support import audit_findings, book_with, inside


@pytest.mark.parametrize("count", [0, 1, 3, 14])
@pytest.mark.parametrize("make", [pandas.DataFrame, polars.DataFrame, dict])
def test_a_table_fits_its_new_rows(count, make):
    book, height = everything(), max(count, 1)
    data = make({"price": [2.0] * count, " QTY": list(range(1, count + 1))})
    assert book.replace("Sales", data) == f"Data!A2:D{height + 1}"
    total = count * (count + 1)
    for each in (book, xl.load(book.to_bytes())):
        assert each[f"Data!A{height + 2}:D{height + 2}"] == [["Total", None, None, total]]
        assert each["'My view'!C1:C3"] == [[total], [total / 2], [height]]
        assert (each["Data!A2"], each[f"Data!A{height + 4}"]) == (None, "a footnote")
    sheet = opened(book)["Data"]
    assert (sheet.tables["Sales"].autoFilter.ref, sheet[f"B{height + 1}"].number_format) == (
        f"A1:D{height + 1}",
        "0.00",
    )


def test_every_range_that_covered_a_block_covers_its_new_rows():
    book = everything()
    assert book.append("Plan!A2:C5", [["x", 1], ["y", 2]]) == "Plan!A2:C7"
    assert [book.formula(f"Plan!{ref}") for ref in ("B8", "C5", "C7")] == [
        "=SUM(B2:B7)",
        "=SUM(B$2:B5)",
        "=SUM(B$2:B7)",
    ]
    assert (book["'My view'!A5"], opened(book)["Plan"].auto_filter.ref) == (143, "A1:C7")
    assert found(book, "charts/chart1.xml", r"<c:f>([^<]*)") == ["Plan!$A$2:$A$7", "Plan!$B$2:$B$7"]
    assert found(book, "charts/chart1.xml", r"<c:v>([^<]*)")[-3:] == ["50", "1", "2"]
    assert found(book, "worksheets/sheet1.xml", r'(?:Formatting|Validation)[^>]* sqref="([^"]*)"') == [
        "B2:B7",
        "C2:C7",
        "A2:A7",
    ]
    assert audit_findings(book.to_bytes()) <= audit_findings(everything().to_bytes())


@pytest.mark.parametrize("ref", ["Plan!A1:C5", "Plan!A2:C5"])
def test_a_header_is_found_in_a_range_or_above_it(ref):
    for data in (pandas.DataFrame({"Qty": [7, 8], "Item": ["p", "q"]}), [["p", 7], ["q", 8]]):
        (book := everything()).replace(ref, data)
        assert book["Plan!A1:C4"] == [["Item", "Qty", "Running"], ["p", 7, 7], ["q", 8, 15], ["Total", 15, None]]


def invoice():
    """Three lines, each with its description merged over two cells."""
    lines = {
        f"{col}{row}": value for row in (2, 3, 4) for col, value in (("C", 1), ("D", 60), ("E", (0, f"C{row}*D{row}")))
    }
    merges = "".join(f'<mergeCell ref="A{row}:B{row}"/>' for row in (2, 3, 4))
    return xl.load(package(worksheet(rows(**lines, E5=(0, "SUM(E2:E4)")), f"<mergeCells>{merges}</mergeCells>")))


def test_five_items_for_three_lines():
    book = invoice()
    book.replace("A2:E4", [[f"item {number}", 2, 60] for number in range(5)])
    assert (book["E7"], book["A6:E6"]) == (600, [["item 4", None, 2, 60, 120]])
    assert "A6:B6" in opened(book)["S"].merged_cells


def test_only_the_cells_beneath_move_where_something_stands_beside():
    book = book_with(A1=[1, 2], A3="=SUM(A1:A2)", C1=["side", "list", "longer"], D1="=SUM(A1:A2)+A3")
    book.append("A1:A2", [3, 4])
    assert (book["A5"], book["C3"], book["D1"]) == (10, "longer", 20)
    book.replace("A1:A4", [5])
    assert (book["A2"], book["C3"], book.formula("D1")) == (5, "longer", "=SUM(A1:A1)+A2")


def test_one_row_becomes_many():
    book = book_with(A1=[[1, 2]], C1="=SUM(A1:B1)", C2="=SUM(C1:C1)")
    book.append("A1:C1", [3, 4])
    assert (book.formula("C1"), book.formula("C2"), book["C3"]) == ("=SUM(A1:B1)", "=SUM(A2:B2)", 10)


def test_appending_uses_empty_rows_first_and_leaves_few_blocks():
    book = everything()
    book.replace("Sales", [])
    for number in range(1, 31):
        book.append("Sales", {"Item": date(2027, 1, number), "Qty": number, "Price": 1})
    assert (book.tables["Sales"], book["Data!D32"], book["Data!A31"]) == ("Data!A1:D32", 465, date(2027, 1, 30))
    assert len(inside(book).model.blocks_of(inside(book).model.sheet("Data"))) <= 3


def test_new_rows_are_not_hidden_by_the_old_rows_filter():
    body = rows(A1="n", A2=1, A3=2, A4=(1, "SUBTOTAL(9,A2:A3)")).replace('<row r="3"', '<row r="3" hidden="1"')
    chosen = '<filterColumn colId="0"><filters><filter val="1"/></filters></filterColumn>'
    book = xl.load(package(worksheet(body, f'<autoFilter ref="A1:A3">{chosen}</autoFilter>')))
    book.replace("A2:A3", [10, 20])
    assert xl.load(book.to_bytes())["A4"] == book["A4"] == 30


def plain_table():
    book = book_with(A1=[["Qty", "Price"], [1, 10], [2, 10]], E1="=SUM(A2:A3)")
    book.add_table("A1:B3", "Sales")
    book["E2"] = "=SUM(Sales[Price])"
    return book


def test_a_value_under_a_table_extends_it():
    book = plain_table()
    book["A4"] = [[3, "=[@Qty]*100"]]
    book["B5"] = 1
    book["A7"], book["A6"] = 5, "=SUM(Sales[Qty])"
    assert (book.tables["Sales"], book["E1:E2"], book["A6"]) == ("S!A1:B5", [[6], [321]], 6)
    assert not audit_findings(book.to_bytes())


def test_calculated_columns_carry_on_under_a_table():
    book = everything()
    book.delete_rows("Data!5:5")
    book["Data!A5"] = [["d", 4, 10]]
    assert (book["'My view'!C1:C3"], opened(book)["Data"]["B5"].number_format) == ([[100], [10], [4]], "0.00")


def test_a_header_renames_its_column_everywhere():
    book = everything()
    book["Data!B1:D1"] = ["Price", "Qty", 2027]
    assert (book.formula("Data!D2"), book.formula("'My view'!C1")) == (
        "=[@[Price]]*[@[Qty]]",
        "=SUM(Sales[2027])",
    )
    assert (book["Data!D1"], xl.load(book.to_bytes())["Data!D5"]) == ("2027", 60)
    assert found(book, "tables/table1.xml", r'Column id="\d" name="(\w+)') == ["Item", "Price", "Qty", "2027"]


def test_the_table_says_what_its_totals_row_holds():
    book = everything()
    book["Data!A5:D5"] = ["All", "=SUBTOTAL(104,[Qty])", "=MEDIAN([Price])", None]
    columns = opened(book)["Data"].tables["Sales"].tableColumns
    assert [(each.totalsRowLabel, each.totalsRowFunction) for each in columns] == [
        ("All", None),
        (None, "max"),
        (None, "custom"),
        (None, None),
    ]
    assert columns[2].totalsRowFormula.attr_text == "MEDIAN(Sales[Price])"


@pytest.mark.parametrize(
    ("edit", "args", "cause"),
    [
        ("set", ("Data!A2", [["x", 1]] * 5), r'totals row.*replace\("Sales"'),
        ("set", ("Plan!A9:B9", [1, 2]), "merged cells A9:C10 shows: set Plan!A9"),
        ("set", ("Data!B1", "price"), "its own name"),
        ("set", ("Data!B1", "=1"), "cannot hold a formula"),
        ("replace", ("Sales", {"Qtty": [1]}), "no column 'Qtty'.*Qty"),
        ("replace", ("Sales", [[1] * 5]), "4 columns"),
        ("append", ("Sales", [["x", "=1+"]] * 9), "ends too soon"),
        ("append", ("Plan!A2:B5", [["x", 1]]), "split the merged cells"),
        ("replace", ("Data!A3:D4", [["x"]]), "part of table Sales"),
        ("add_table", ("Data!A4:B9", "Other"), "overlap table Sales"),
        ("add_table", ("Data!F1:G9", "Quantities"), "defined name"),
    ],
)
def test_a_refusal_changes_nothing(edit, args, cause):
    book = everything()
    before = unzipped(book.to_bytes())
    with pytest.raises(xl.InputError, match=cause):
        getattr(book, edit)(*args)
    assert unzipped(book.to_bytes()) == before
