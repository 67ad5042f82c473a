"""Named LAMBDAs that read no cell are called once for each set of values, and give what they would give each time."""

import random

import pytest

from tests.engine.test_fast_paths import LAST, data
from tests.support import NUM, book_with
from xlstat_py.engine.compiling.program import Program
from xlstat_py.engine.recursion import Recursion

SELF_CONTAINED = ["x", "x&Table", "SUM(x)", "ISREF(x)", "TYPE(x)", "ROWS(x)", "MAP(x,LAMBDA(y,N(y)))", "Adder(x)(1)"]
PLACED = ["ROW()", "ROW(x)", "ROWS(A$1:A1)", "OFFSET(x,1,0)", "SUMIF(x,1)", "@x", "x $A$5:$D$9", "Place", "MAP(x,ROW)"]
ARGUMENTS = ["D2", "+D2", "C2:D2", "C2=1", "C2", "{1,2}", "{1;2}", "Table"]


def calculated(body):
    book = data(random.Random(0))
    book.define_name("Table", '=TEXTSPLIT("a b"," ")')
    book.define_name("Place", "=ROW()+0")
    book.define_name("Adder", "=LAMBDA(a,LAMBDA(b,SUM(a)+b))")
    book.define_name("Tried", f"=LAMBDA(x,{body})")
    for col, argument in zip("FGHIJKLM", ARGUMENTS, strict=True):
        book[f"{col}2:{col}{LAST}"] = f'=IFERROR(TEXTJOIN("|",FALSE,ROWS(Tried({argument})),Tried({argument})),A2)'
    first = book[f"F2:M{LAST}"]
    book["C2:D60"] = 2
    return repr([first, book[f"F2:M{LAST}"]])


@pytest.mark.parametrize("body", SELF_CONTAINED + PLACED)
def test_remembered_calls_equal_fresh_ones(body, monkeypatch):
    remembered = calculated(body)
    monkeypatch.setattr(Program, "is_self_contained", False)
    assert remembered == calculated(body)


def test_cells_with_equal_values_share_a_call(monkeypatch):
    calls, call = [], Recursion.call
    monkeypatch.setattr(Recursion, "call", lambda *args: (calls.append(1), call(*args))[1])
    book = book_with(A1=[1, 2] * 50)
    book.define_name("Twice", "=LAMBDA(x,REDUCE(0,x,LAMBDA(a,b,a+2*b)))")
    book["B1:B100"] = "=Twice(A1)"
    assert book["B99:B100"] == [[2], [4]]
    assert len(calls) < 10


def test_a_recursion_is_too_deep_whichever_cell_comes_first():
    book = book_with()
    book.define_name("Down", "=LAMBDA(n,IF(n=0,0,1+Down(n-1)))")
    assert [book.evaluate(f"=Down({depth})") for depth in (2499, 2500, 4000, 2499)] == [2499, NUM, NUM, 2499]


def test_an_argument_that_is_never_read_is_no_circular_reference():
    book = book_with()
    book.define_name("Height", "=LAMBDA(x,ROWS(x))")
    book["A1"] = "=Height(A1:A3)"
    assert book["A1"] == 3
