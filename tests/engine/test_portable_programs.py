"""A formula that was compiled for one workbook must carry nothing of it into another."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import xlstat_py as xl
from tests.packages import defined, package, rows
from tests.support import REF, inside


def result(formula, number=1, other="T", **settings):
    sheets = {"S": rows(A1=number, B1=(0, formula)), other: rows(A1=10 * number)}
    return xl.load(package(sheets, **settings))["S!B1"]


def test_each_sheet_and_workbook_reads_its_own_cells():
    one = xl.load(package({"S": rows(A1=1, B1=(0, "SUM(A1:A2)+T!A1")), "T": rows(A1=5, B1=(0, "SUM(A1:A2)+T!A1"))}))
    programs = [inside(one).calculator.evaluator.program(block) for block in inside(one).model.blocks.values()]
    assert programs[0].run is programs[1].run
    assert (one["S!B1"], one["T!B1"], result("SUM(A1:A2)+T!A1", 2)) == (6, 10, 22)
    one["T!A1"] = 7
    assert (one["S!B1"], one["T!B1"]) == (8, 14)


def test_a_sheet_or_a_name_means_what_it_does_in_each_workbook():
    assert [result("T!A1"), result("T!A1", other="U"), result("T!A1", other="t")] == [10, REF, 10]
    assert [result("Rate*2", tail=defined(Rate=rate)) for rate in ("3", "4")] == [6, 8]


def test_trees_that_are_equal_as_tuples_are_not_confused():
    assert [result(f"TYPE({argument})") for argument in ("0", "FALSE", '"0"')] == [1, 4, 2]


def test_a_function_of_the_user_stays_with_its_workbook():
    def doubling():
        book = xl.load(package(rows(B1=(0, "TWICE(4)"))))
        book.function(lambda number: 2 * number, name="TWICE")
        return book["B1"]

    assert doubling() == 8
    assert [each.cell for each in xl.load(package(rows(B1=(0, "TWICE(4)")))).calculate()] == ["S!B1"]


def test_what_is_kept_does_not_hold_a_workbook():
    book = xl.load(package(rows(A1=3, B1=(0, "SIGN(A1)^ROUND(A1,0)"))))
    assert book["B1"] == 1
    sheet = weakref.ref(inside(book).model.sheets[0])
    del book
    gc.collect()
    assert sheet() is None


def test_threads_share_what_is_kept():
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda number: result("MAX(A1,0)*3+T!A1", number), range(60)))
    assert found == [13 * number for number in range(60)]


def test_a_name_for_a_fixed_range_means_the_same_however_it_is_spelled():
    spellings = ["T!$A$1", "'t'!$A$1:$A$1", "T!$A$2:$A$1", "(T!$A$1)", "T!$A:$A", "[0]T!$A$1"]
    assert [result("SUM(Rate)", tail=defined(Rate=each)) for each in spellings] == [10] * len(spellings)
    assert result("SUM(Rate)", tail=defined(Rate="Gone!$A$1")) is REF
