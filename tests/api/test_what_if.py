import math

import numpy as np
import pytest

import xlstat_py as xl
from tests.support import DIV0, LOAN, book_with
from xlstat_py.engine.scenarios import running as scenarios


def payment(rate):
    return 300_000 * rate / 12 / (1 - (1 + rate / 12) ** -360)


def test_a_sweep_takes_the_scenario_axis_in_chunks(monkeypatch):
    monkeypatch.setattr(scenarios, "_MOST_LANES", 200)
    monkeypatch.delattr(scenarios, "_in_a_loop")
    book, rates = xl.load(LOAN), np.linspace(0.01, 0.09, 500)
    before = book.to_bytes()
    swept = book.sweep({"Rate": rates, "Extra": 0}, ["Payment", "Total_interest"])
    np.testing.assert_allclose(swept["Payment"], payment(rates), rtol=1e-11)
    np.testing.assert_allclose(swept["Total_interest"], 360 * payment(rates) - 300_000, rtol=1e-9)
    assert book.to_bytes() == before


def test_a_sweep_loops_where_a_spill_changes_size():
    book = book_with(A1=1, B1="=SEQUENCE(A1)", C1="=6/SUM(B2:B9)")
    assert book.sweep({"A1": [1, 2, 3] * 9}, ["C1"])["C1"].tolist() == [DIV0, 3, 1.2] * 9
    assert book["B1:B2"] == [[1], [None]]


def test_inputs_of_different_lengths_are_refused():
    with pytest.raises(xl.InputError, match="one length, not 2 and 3"):
        xl.load(LOAN).sweep({"Rate": [1, 2], "Extra": [1, 2, 3]}, ["Payment"])


def test_goal_seek_sets_the_input():
    book = xl.load(LOAN)
    assert book.solve("Payment", payment(0.0625), by="Rate") == pytest.approx(0.0625, rel=1e-10)
    assert book["Payment"] == pytest.approx(payment(0.0625))


@pytest.mark.parametrize(
    ("formula", "start", "between", "answer"),
    [
        ("=A1^2-2", 1, None, math.sqrt(2)),
        ("=A1^2-2", 1, (-5, 0), -math.sqrt(2)),
        ("=LN(A1)-9", -1, None, math.exp(9)),
        ("=(A1-3.3)^2", 0, None, 3.3),
    ],
)
def test_goal_seek_finds_the_nearest_root(formula, start, between, answer):
    assert book_with(A1=start, B1=formula).solve("B1", 0, by="A1", between=between) == pytest.approx(answer, rel=1e-6)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [("=A1^2+1", "nearest was 1"), ("=IF(A1>2,1,-2)", "no value"), ("=5", "does not change"), ('="x"', "not a number")],
)
def test_without_a_solution_nothing_changes(formula, cause):
    book = book_with(A1=1, B1=formula)
    with pytest.raises(xl.NoSolution, match=cause):
        book.solve("B1", 0, by="A1")
    assert book["A1"] == 1
