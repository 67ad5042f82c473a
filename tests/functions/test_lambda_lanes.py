"""A LAMBDA applied to a whole array at once gives what it gives element by element."""

import random

import pytest

from tests.engine.test_fast_paths import count_runs
from tests.functions.test_blocks_equal_cells import data, results_of
from tests.support import book_with
from xlstat_py.functions.families.logical import lambdas

BODIES = [
    "x",
    "x*2&1",
    "IF(x>1,ROW(x),k)",
    "SUM(x,k)",
    "f(x)",
    "COUNTA(x)",
    "{1,2}",
    "TEXTJOIN(1,1,x)",
    "INDEX(A1:A9,x)",
]
SHOWN = "ROWS(r)&COLUMNS(r)&TEXTJOIN(1,FALSE,IFERROR(r,ERROR.TYPE(r)))"
CALLS = ["MAP({},LAMBDA(x,{}))", "BYROW({},LAMBDA(x,{}))", "BYCOL(TRANSPOSE({}),LAMBDA(x,{}))"]


@pytest.mark.parametrize("body", BODIES)
def test_lanes_equal_elements(body, monkeypatch):
    book = book_with(A1=data(random.Random(body)))
    calls = [call.format(array, body) for call in CALLS for array in ("A1:F40", "+D1:F40")]
    calls.append(f"MAKEARRAY(9,5,LAMBDA(x,y,{body}))")
    formulas = [f"=LET(k,A2,f,LAMBDA(n,IF(ISNUMBER(n),n+k,0)),{call})" for call in calls]
    together = [repr(book.evaluate(formula)) for formula in formulas]
    monkeypatch.setattr(lambdas, "_WORTH_LANES", 10**9)
    assert [repr(book.evaluate(formula)) for formula in formulas] == together


def test_a_lambda_keeps_the_variables_that_it_was_made_with():
    assert book_with().evaluate("=LET(x,1,LET(f,LAMBDA(x),x,2,f()*10+x))") == 12


def test_many_lambdas_in_one_let_take_lanes():
    """Each has only the variables that it uses, or parting the lanes would double the work for each."""
    functions = ",".join(f"f_{at},LAMBDA(n,n+{at})" for at in range(40))
    formula = f"=LET({functions},SUM(MAP(SEQUENCE(50),LAMBDA(x,IF(x>25,f_39(x),0)))))"
    assert book_with().evaluate(formula) == sum(range(26 + 39, 51 + 39))


@pytest.mark.parametrize("body", [*BODIES, "IF(x>1,x,0)", "LET(y,x,IF(ISTEXT(y),y,A2:B2))", "LAMBDA(x)"])
def test_copies_equal_single_cells(body, monkeypatch):
    calls = [call.format(array, body) for call in CALLS for array in ("C2:E3", "+D2:E3", "$C$2:$D$3", "{1,2}")]
    for array in ("C2:E2", '{1,"a"}', "D$2:D2"):
        calls += [f"{name}(A2,{array},LAMBDA(k,x,{body}))" for name in ("REDUCE", "SCAN")]
    formulas = [f"=LET(k,A2,f,LAMBDA(n,IF(ISNUMBER(n),n+k,0)),r,{call},{SHOWN})" for call in calls]
    results_of(book_with(A1=data(random.Random(body))), formulas, 20, monkeypatch)


def test_copies_of_a_map_are_one_batch(monkeypatch):
    book, runs = book_with(A1=[[at, -at] for at in range(100)]), count_runs(monkeypatch)
    book["C1:C100"] = "=SUM(MAP(A1:B1,LAMBDA(x,IF(x>50,x,0))))+REDUCE(0,A1:B1,LAMBDA(a,x,a+ABS(x)))"
    assert book["C51:C52"] == [[100], [153]]
    assert book.calculate() == []
    assert runs["all"] < 5
