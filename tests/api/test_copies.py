"""Copies, threads, looking inside, and long lives."""

import copy
import gc
import pickle
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from openpyxl.styles import Font

import xlstat_py as xl
from tests.packages import package, rows
from tests.support import LOAN, SHARED, book_with, needs_shared

COPIES = [xl.Workbook.copy, copy.copy, copy.deepcopy, lambda book: pickle.loads(pickle.dumps(book))]


def payment(rate):
    return 300_000 * rate / 12 / (1 - (1 + rate / 12) ** -360)


def twice(number: float) -> float:
    return 2 * number


@pytest.mark.parametrize("make", COPIES)
@pytest.mark.parametrize("calculated", [False, True])
def test_a_copy_is_independent(make, calculated):
    book = xl.load(LOAN)
    book.function(twice)
    book["Loan!H1:H3"] = ["=TWICE(Rate)", "=RAND()", "=SEQUENCE(Rate*100)"]
    book.format("Loan!H1", number="0%")
    before = book.to_bytes() if calculated else None
    other = make(book)
    other["Rate"] = 0.06
    other.add_sheet("New")
    other.define_name("Mine", "=1")
    other.format("Loan!H1:H2", number="0.0", font=Font(bold=True), width=30)
    assert (other["Payment"], other.text("Loan!H1"), other["Loan!H8"]) == (pytest.approx(payment(0.06)), "0.1", 6)
    assert (book["Payment"], book.text("Loan!H1"), book["Loan!H8"]) == (pytest.approx(payment(0.045)), "9%", None)
    assert other["Loan!H2"] == book["Loan!H2"] and "New" not in book and "Mine" not in book
    assert before in (None, book.to_bytes())
    book["Rate"] = 0.01
    (saved := xl.load(other.to_bytes())).function(twice)
    assert saved["Payment"] == other["Payment"] == pytest.approx(payment(0.06))


def test_a_copy_knows_what_could_not_be_calculated():
    book = xl.load(package(rows(A1=1, B1=(5, "MyMacro(A1)"))))
    assert book.copy().calculate() == book.calculate() == book.copy().calculate() != []


def test_check_leaves_a_workbook_as_it_was():
    book = xl.load(package(rows(A1=(0.5, "RAND()"), B1=(1, "A1*2"))), seed=1)
    drawn = book["A1"]
    assert xl.check(book).matched == 1
    assert book["B1"] == 2 * drawn != 1


def test_threads_can_share_a_workbook():
    book, rates = xl.load(LOAN), [0.01 + step / 1000 for step in range(60)]

    def answer(rate):
        swept = book.sweep({"Rate": [rate, rate]}, ["Payment"])["Payment"][0]
        return swept, book["Payment"], book.copy()["Payment"]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            answers = list(pool.map(answer, rates))
    finally:
        sys.setswitchinterval(interval)
    assert answers == [pytest.approx((payment(rate), payment(0.045), payment(0.045))) for rate in rates]


@pytest.mark.parametrize("value", [lambda n: f"=B1+{n}", lambda n: f"text {n:0500}", lambda n: f'=REPT("x",500)&{n}'])
def test_memory_stays_flat_while_a_cell_is_rewritten(value):
    book, peaks = book_with(B1=1, B2="kept", C1='=LEN(A1)&UPPER(B2)&COUNTIF(A1:B2,"KEPT")'), []
    tracemalloc.start()
    for start in range(0, 1200, 400):
        tracemalloc.reset_peak()
        for number in range(start, start + 400):
            book["A1"] = value(number)
            assert book["C1"].endswith("KEPT1")
        gc.collect()
        peaks.append(tracemalloc.get_traced_memory()[1])
    tracemalloc.stop()
    assert peaks[2] < peaks[1] + 100_000


def test_looking_inside():
    book = book_with(B2=[1, 2], C2="=SORT(B2:B3)", D5="=B2*2")
    book.add_sheet("<Empty>")
    book.define_name("Total", "=SUM(S!$B:$B)")
    assert (book.names, book.tables) == ({"Total": "=SUM(S!$B:$B)"}, {})
    assert (book.used_range("S"), book.used_range("<Empty>")) == ("S!B2:D5", None)
    assert book.formulas() == book.formulas("S") == {"S!C2": "=SORT(B2:B3)", "S!D5": "=B2*2"}
    assert book.formulas("S!D:D") == {"S!D5": "=B2*2"}
    assert [ref in book for ref in ("total", "S", "S!A1", "Nope", "Nope!A1", 3)] == [True] * 3 + [False] * 3
    assert "<td>&lt;Empty&gt;</td>" in book._repr_html_()
    assert not {"model", "source", "calculator", "environment", "working", "locate"} & set(dir(book))


@needs_shared
@pytest.mark.parametrize("name", ["loan-recalculated.xlsx", "towns-report.xlsx"])
def test_files_of_the_first_release_open(name):
    result = xl.check(SHARED / "released" / name)
    assert result.ok and result.matched > 1000 and result.stored_by == "xlstat"
