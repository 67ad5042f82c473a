"""Sweeps, goal seek, data tables and iteration where places move or results carry over."""

import io
import warnings

import pytest

import xlstat_py as xl
from tests.packages import defined, package, rows
from tests.support import NAME, SPILL, book_with, run


def set_and_read(book, ref, values, output):
    return [(book.set(ref, value), book[output])[1] for value in values]


@pytest.mark.parametrize("formula", ["=INDEX(S!$C$1:$C$3,S!$A$1)", "=OFFSET(S!$C$1,S!$A$1-1,0)", "=S!$A$1*10"])
def test_a_name_that_moves_is_followed(formula):
    book = book_with(A1=1, C1=[10, 20, 30])
    book.define_name("Picked", formula)
    assert book.sweep({"S!A1": [1, 2, 3]}, ["Picked"])["Picked"].tolist() == [10, 20, 30]
    book.solve("Picked", 30, "S!A1", between=(1, 3))
    assert book["Picked"] == pytest.approx(30)


@pytest.mark.parametrize("output", ["S!C1#", "S!C:C"])
def test_an_output_follows_its_spill(output):
    book = book_with(A1=2, C1="=SEQUENCE(A1)")
    assert book.sweep({"S!A1": [3, 3]}, [output])[output].tolist() == [[[1], [2], [3]]] * 2
    assert book.sweep({"S!A1": [1, 3, 2]}, [output])[output].tolist() == [1, [[1], [2], [3]], [[1], [2]]]
    assert book[output] == [[1], [2]]


def test_the_command_pads_results_that_change_size(tmp_path):
    book = book_with(A1=1, C1="=SEQUENCE(A1)")
    book.define_name("Twice", "=S!$A$1*2")
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "in.csv").write_text("S!A1\n1\n2\n")
    run(
        "sweep",
        tmp_path / "a.xlsx",
        "--inputs",
        tmp_path / "in.csv",
        "--outputs",
        "S!C1#,Twice",
        "-o",
        tmp_path / "o.csv",
    )
    assert (tmp_path / "o.csv").read_text("utf-8-sig").split() == ["S!A1,S!C1,S!C2,Twice", "1,1,,2", "2,1,2,4"]


@pytest.mark.parametrize(("ref", "first"), [("S!C2", [SPILL, 1, SPILL]), ("S!C1", [7, None, 8])])
def test_an_input_in_a_spill_blocks_or_removes_it(ref, first):
    book = book_with(C1="=SEQUENCE(3)")
    swept = book.sweep({ref: [7, None, 8]}, ["S!C1:C3"])["S!C1:C3"]
    assert book["S!C1:C3"] == [[1], [2], [3]]
    assert swept[:, 0, 0].tolist() == first
    assert swept.tolist() == set_and_read(book, ref, [7, None, 8], "S!C1:C3")


def test_only_an_input_that_feeds_nothing_is_named():
    book = book_with(A1=[1, 1, 1], B1="=A1*2", B2="=A2*2", C1="=SEQUENCE(A3)", D1="=B1+SUM(C2:C3)")
    with warnings.catch_warnings(record=True, action="always") as caught:
        book.sweep({"S!A1": [1, 2], "S!A2": [1, 2], "S!A3": [1, 2]}, ["S!D1"])
    assert [str(each.message).split(" feeds")[0] for each in caught] == ["the input S!A2"]


def test_an_axis_is_read_with_the_input_before():
    cells = {"A1": 1, "C2": (None, "A1"), "C3": (None, "C2+1"), "C4": (None, "C3+1"), "C5": (None, "C4+1")}
    cells |= {"D1": (None, "A1*10"), "D2": (None, "", 't="dataTable" ref="D2:D5" r1="A1"')}
    # Each row adds its distance from the top to the input of the row above, as in Excel's stored tables.
    assert xl.load(package(rows(**cells)))["S!C2:D5"] == [[1, 10], [2, 20], [3, 40], [4, 70]]


def test_iteration_starts_from_the_last_results():
    cells = {f"A{row}": row - 1 for row in (2, 3, 4)} | {f"B{r}": (0, f"IF($A$1=A{r},$B$1,B{r})") for r in (2, 3, 4)}
    book = xl.load(package(rows(A1=0, B1=(0, "A1*100"), **cells), tail='<calcPr iterate="1"/>'))
    for case in (1, 2, 3):
        book["S!A1"] = case
        book.calculate()
    book["S!Z900"] = 1
    book.sweep({"S!B1": [5, 6]}, ["S!B4"])
    book.recalculate()
    assert book["S!B2:B4"] == [[100], [200], [300]]


@pytest.mark.parametrize(
    ("name", "formula", "kept"),
    [("TaxRate", "=0.3", False), ("Base", "=2", False), ("TaxRate", "=Base/5", True), ("Other", "=1", True)],
)
def test_a_macro_loses_its_result_when_its_name_is_redefined(name, formula, kept):
    book = xl.load(package(rows(A1=100, B1=(20, "MyTax(A1,TaxRate)")), tail=defined(TaxRate="Base/5", Base="1")))
    book.define_name(name, formula)
    assert [cell.kept for cell in book.calculate()] == [kept]
    assert book["S!B1"] == (20 if kept else NAME)


def test_a_buffer_opens_wherever_it_stands():
    book_with(A1=7).save(buffer := io.BytesIO())
    assert xl.load(buffer)["S!A1"] == 7
    buffer.seek(4)
    assert xl.load(buffer)["S!A1"] == 7


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda book: book["S", 1, 1], "Sheet1!A1"),
        (lambda book: book.set(0, 1), "Sheet1!A1"),
        (lambda book: book.dataframe(None), "Sheet1!A1"),
        (lambda book: book.explain(["S!A1"]), "Sheet1!A1"),
        (list, "sheet_names"),
        (lambda book: book.solve("S!B1", 4, by=["S!A1", "S!A2"]), "one cell"),
        (lambda book: book.solve("S!B1", "4", "S!A1"), "a number"),
        (lambda book: book.solve("S!B1", 4, "S!A1", between=3), "two numbers"),
        (lambda book: book.sweep([1, 2], ["S!B1"]), "a dict"),
        (lambda book: book.sweep({"S!A1": [1]}, None), "a list"),
        (lambda book: book.define_name("Rate", 0.05), "a formula is text"),
        (lambda book: book.define_name("_xlnm.Foo", "=1"), "reserves"),
        (lambda book: book.define_name("_XLfoo", "=1"), "reserves"),
        (lambda book: book.evaluate(5), "a formula is text"),
        (lambda book: book.add_sheet(2027), "is text"),
        (lambda book: book.save(None), "a path"),
        (lambda book: xl.Workbook("model.xlsx"), "load"),
        (lambda book: xl.Workbook(seed="a"), "whole number"),
        (lambda book: xl.Workbook(limit=0), "above 0"),
    ],
)
def test_a_wrong_call_says_what_to_write(call, advice):
    with pytest.raises(xl.InputError, match=advice):
        call(book_with(A1=1, B1="=A1*2"))
