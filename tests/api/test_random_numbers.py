"""Random numbers stay until their inputs change, and a data table draws for each scenario."""

import numpy as np
import pytest
from scipy import stats

import xlstat_py as xl
from tests.packages import defined, package, rows
from tests.support import book_with

FORMULAS = ["=RAND()", "=RANDBETWEEN(1,1E9)", "=IF(RAND()<0.5,RAND(),0)+RAND()", "=SUM(RANDARRAY(3))", "=RAND()+Z1"]
CHANGES = {
    "sheet": lambda book: book.add_sheet("T"),
    "name": lambda book: book.define_name("Rate", "=0.05"),
    "function": lambda book: book.function(lambda: 1.0, name="ONE"),
    "edit": lambda book: book.set("S!C1", 5),
}


@pytest.mark.parametrize("change", CHANGES)
def test_numbers_outlast_unrelated_changes(change):
    book = book_with(A1=FORMULAS, C1=1)
    book["S!D1:D2500"] = [f"=$C$1+{row}" for row in range(2500)] if change == "edit" else 0
    book.calculate()
    before = book["S!A1:A5"]
    CHANGES[change](book)
    assert book["S!A1:A5"] == before
    book.recalculate()
    assert all(old != new for old, new in zip(before, book["S!A1:A5"], strict=True))


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_cell_draws_alike_alone_and_with_its_copies(formula):
    together, alone = (book_with(**{"A1:A40": formula}) for _ in range(2))
    alone["S!B1"] = "=B1"
    alone["S!A2:A39"] = None
    column = together.array("S!A1:A40").ravel()
    assert len(set(column)) == 40
    assert [alone["S!A1"], alone["S!A40"]] == [column[0], column[39]]


def test_a_changed_input_draws_anew_in_a_loop_and_in_a_sweep():
    book = book_with(A1=-1, B1="=RAND()+0*A1", B2="=RAND()", B3="=B1+B2")
    swept = book.sweep({"S!A1": range(50)}, ["S!B1", "S!B2", "S!B3"])
    looped = [(book.set("S!A1", trial), book["S!B3"])[1] for trial in range(50)]
    assert swept["S!B3"].tolist() == looped
    assert (len(set(swept["S!B1"])), len(set(swept["S!B2"]))) == (50, 1)


def test_goal_seek_holds_the_numbers_still():
    book = book_with(A1=1, B1="=(1+RAND())*A1")
    book.solve("S!B1", 10, "S!A1")
    assert book["S!B1"] == pytest.approx(10)


def test_numbers_are_uniform_and_independent():
    book = book_with(**{"A1:B5000": "=RAND()", "C1": "=RANDARRAY(5000,2)"})
    drawn = book.array("S!A1:D5000")
    assert stats.kstest(drawn.ravel(), "uniform").pvalue > 0.001
    assert np.abs(np.corrcoef(np.hstack((drawn[1:], drawn[:-1])).T) - np.eye(8)).max() < 0.06
    assert book.evaluate("=RAND()") != book.evaluate("=RAND()")


@pytest.mark.parametrize(
    "formula", ["NORMINV(RAND(),100,10)", "Draw", "SUM(_xlfn.RANDARRAY(2))", "RANDBETWEEN(1,1E15)"]
)
def test_a_data_table_draws_for_each_scenario(formula):
    cells = {"A1": (None, formula), "D1": (None, "A1"), "E1": (None, "A1*2"), "H1": (None, "A1")}
    cells["D2"] = None, "", 't="dataTable" ref="D2:E201" r1="B1"'
    cells["H2"] = None, "", 't="dataTable" ref="H2:H201" r1="B1"'
    book = xl.load(package(rows(**cells), tail=defined(Draw="RAND()")), seed=1)
    table, other = book.array("S!D1:E201"), book.array("S!H2:H201")
    assert len({*table[:, 0], *other.ravel()}) == 401
    assert (table[:, 1] == 2 * table[:, 0]).all()
    book.add_sheet("T")
    assert (book.array("S!D1:E201") == table).all()


def test_check_sees_the_formula_of_a_held_cell():
    cells = rows(B4=(0.25, "RAND()"), C4=("=RAND()", "_xlfn.FORMULATEXT(B4)"), D4=(True, "_xlfn.ISFORMULA(B4)"))
    result = xl.check(package(cells))
    assert result.ok
    assert result.matched == 2
