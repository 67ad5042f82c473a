import io

import openpyxl

import xlstat_py as xl
from tests.packages import read_back, unzipped
from tests.support import SPILL, audit_findings, book_with


def test_a_spill_grows_shrinks_and_is_blocked():
    book = book_with(A1=2, B1="=SEQUENCE(A1)", C1="=SUM(B1#)", D1="=B4*10")
    assert book["B1:D2"] == [[1, 3, 0], [2, None, None]]
    book["A1"] = 4
    assert book["D1"] == 40
    book["B3"] = "in the way"
    assert book["B1:B4"] == [[SPILL], [None], ["in the way"], [None]]
    book["B3"] = None
    assert book["C1:D1"] == [[10, 40]]
    book["A1"] = 1
    assert book["B1:D2"] == [[1, 1, 0], [None, None, None]]


def test_overwriting_the_formula_clears_its_spill():
    book = xl.load(book_with(A1="={1;2;3}").to_bytes())
    book["A1"] = 9
    assert read_back(book.to_bytes(), data_only=False) == {"A1": 9}


def test_a_spill_is_saved_as_a_dynamic_array_at_its_new_size():
    book = book_with(A1=3, B1='=SEQUENCE(A1,2)&""')
    for size in (3, 5, 1):
        book["A1"] = size
        data = book.to_bytes()
        assert openpyxl.load_workbook(io.BytesIO(data))["S"]["B1"].value.ref == f"B1:C{size}"
        assert read_back(data) == {"A1": size} | {f"{'BC'[n % 2]}{n // 2 + 1}": str(n + 1) for n in range(2 * size)}
        assert b' cm="1"' in unzipped(data)["xl/worksheets/sheet1.xml"]
        assert audit_findings(data) == set()
        book = xl.load(data)


def test_a_formula_that_cannot_spill_is_saved_plain():
    assert read_back(book_with(A1="=SUM(B1:B9)+C1").to_bytes(), data_only=False) == {"A1": "=SUM(B1:B9)+C1"}


def test_a_spill_through_a_name_and_from_another_sheet():
    book = book_with(A1=2, B1="=SEQUENCE(A1)")
    book.add_sheet("T")
    book.define_name("Anchor", "=S!$B$1")
    book.define_name("Whole", "=S!$B$1#")
    book["T!A1"] = [["=SUM(S!B1#)", "=SUM(Anchor#)", "=SUM(Whole)", '=SUM(INDIRECT("S!B1#"))', "=@S!B1#"]]
    book["S!A1"] = 4
    assert xl.load(book.to_bytes())["T!A1:E1"] == book["T!A1:E1"] == [[10, 10, 10, 10, 1]]


def test_many_copies_of_a_spill_follow_an_edit_of_their_own_inputs_only():
    book = book_with(A1=list(range(100)), H1=1, H2="=H1*2")
    for row in range(1, 101):
        book[f"B{row}"] = f"=A{row}*{{1,2}}"
    book = xl.load(book.to_bytes())
    book.calculate()
    book["H1"] = 2
    assert book["H2"] == 4
    book["A100"] = 7
    assert book["B99:C100"] == [[98, 196], [7, 14]]
