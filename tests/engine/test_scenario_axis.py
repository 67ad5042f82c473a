"""Sweeps keep a lane for each scenario through functions that need places, and through iteration."""

import numpy as np
import pytest

from tests.support import book_with, inside
from xlstat_py.engine.scenarios import running
from xlstat_py.model.book import Iteration

VALUES = [1, 3, 2, 2, 5, 4, 1, 6, 3, 2, 4, 5]


@pytest.fixture
def no_loop(monkeypatch):
    monkeypatch.setattr(running, "_in_a_loop", lambda *args: pytest.fail("the sweep left its axis"))
    monkeypatch.setattr(running, "_CELLS_PER_STEP", 1)


def model(formula):
    cells = {"B1:B12": "=MOD($A$1*ROW(),7)", "C1:C12": "=IF(B1>2,B1*2,AVERAGE(B1:B3))", "D2:D12": "=D1+C2"}
    return book_with(A1=1, **cells, **{"E1:E8": formula})


def set_and_read(book, output):
    return [(book.set("A1", value), book[output])[1] for value in VALUES]


@pytest.mark.parametrize("chunk", [100, 5])
@pytest.mark.parametrize(
    "formula",
    [
        "=SUM(C$1:C1)+D3",
        "=OFFSET($D$1,$A$1+ROW()/2,0)",
        "=SUM(OFFSET(C1,B1,0,$A$1))",
        '=MAX(B1-3,C1/2,1)+MIN(B2*1,IF(B1>4,"x",2))',
        "=INDEX($D$1:$D$12,B1+1)",
        '=IF($A$1>4,D1,B2&"")',
        "=MATCH(B1,B$1:B$12,0)+VLOOKUP(B1,B1:D4,3,FALSE)",
        '=IF(ROW()=2,SUMIF(B$1:B$12,">2",D$1),C1)',
        '=IF(ROW()<3,INDIRECT("D"&$A$1+1)+COUNTIFS(B:B,$A$1),0)',
    ],
)
def test_the_axis_equals_set_and_read(formula, chunk, no_loop, monkeypatch):
    monkeypatch.setattr(running, "_MOST_LANES", chunk)
    monkeypatch.setattr(running, "_FIRST_CHUNK", 2)
    book = model(formula)
    before = book["A1:E12"]
    swept = book.sweep({"A1": VALUES}, ["E1:E8"])["E1:E8"].tolist()
    assert book["A1:E12"] == before
    assert repr(swept) == repr(set_and_read(book, "E1:E8"))


def test_a_step_that_two_formulas_share_is_right_in_both(no_loop):
    book, values = book_with(A1=1, B1="=A1*2+1", B2="=A1*2-1", B3="=A1*3+B1", B4="=IF(A1>9,A1*2,0)"), np.arange(5000.0)
    expected = np.column_stack((values * 2 + 1, values * 2 - 1, values * 5 + 1, values * 2 * (values > 9)))
    assert (book.sweep({"A1": values}, ["B1:B4"])["B1:B4"][..., 0] == expected).all()


def test_a_cycle_settles_in_each_lane(no_loop):
    book = book_with(A1=1, B1="=A1+B2", B2="=B1/10", B3="=B1*9")
    inside(book).model.iteration = Iteration()
    assert book.sweep({"A1": VALUES}, ["B3"])["B3"] == pytest.approx([10 * value for value in VALUES], abs=1e-7)


@pytest.mark.parametrize("formula", ["=MAX(B1,A1)", "=B1+A1"])
def test_a_cycle_that_remembers_goes_on_from_scenario_to_scenario(formula):
    book = book_with(A1=0, B1=formula)
    inside(book).model.iteration = Iteration(5)
    assert book.sweep({"A1": VALUES}, ["B1"])["B1"].tolist() == set_and_read(book, "B1")


@pytest.mark.parametrize("output", ["B1", "C1#"])
def test_equal_inputs_call_a_volatile_function_anew(output, monkeypatch):
    monkeypatch.setattr(running, "_CELLS_PER_STEP", 1e9 if output == "C1#" else 1)
    book, calls = book_with(A1=1), iter(range(1000))

    @book.function(volatile=True)
    def noise(number: float) -> float:
        return next(calls)

    book["B1"], book["C1"] = "=NOISE(A1)", "=SEQUENCE(A1,1,B1)"
    assert len({repr(each) for each in book.sweep({"A1": [2] * 4}, [output])[output].tolist()}) == 4


def test_a_volatile_function_that_is_passed_by_name_makes_the_formula_volatile():
    book, calls = book_with(A1=[1, 1]), iter(range(1000))

    @book.function(volatile=True)
    def noise(number: float) -> float:
        return next(calls)

    book["B1"] = "=MAP(A1:A2,NOISE)"
    assert [block.rect[:2] for block in running.volatile_blocks(inside(book).calculator)] == [(0, 1)]
