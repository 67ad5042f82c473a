"""Formulas that need Ctrl+Shift+Enter, in files in which they were entered without it."""

import pytest

import xlstat_py as xl
from tests.packages import package, rows
from tests.support import VALUE, book_with

FIRST_UNSEEN = 'IFERROR(INDEX(A1:A3,MATCH(0,COUNTIF(C1:C1,A1:A3),0)),"")'


@pytest.mark.parametrize(
    ("formula", "plain", "typed"),
    [
        # Stored in karankanyal/Advanced-Excel and 960Subhamsingh/Excel.
        ("TRANSPOSE(A1:B3)", VALUE, 63),
        (FIRST_UNSEEN, "", 63),
        # The usual ways round Ctrl+Shift+Enter.
        ("MATCH(TRUE,INDEX(A1:A3<40,0),0)", 2, 2),
        ("LOOKUP(2,1/(A1:A3<40),B1:B3)", 2, 2),
        ("VLOOKUP(2,IF({1,0},B1:B3,A1:A3),2,0)", 37, 37),
        ("VLOOKUP(2,CHOOSE({1,2},B1:B3,A1:A3),2,0)", 37, 37),
    ],
)
def test_a_plain_formula_intersects_and_a_typed_one_does_not(formula, plain, typed):
    cells = {"A1": 63, "A2": 37, "A3": 41, "B1": 1, "B2": 2, "B3": 3}
    assert xl.load(package(rows(**cells, E2=(None, formula))))["E2"] == plain
    assert book_with(**cells, E2=f"={formula}")["E2"] == typed
