"""Arrays whose elements are LAMBDAs. The expected values are exact arithmetic."""

import pytest

from tests.support import CALC, VALUE, assert_value, book_with

TABLE = [[1, 10], [2, 20], [3, 30]]
THUNKS = "BYROW(A1:B3,LAMBDA(r,LAMBDA(r)))"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (f"=SUM(MAP({THUNKS},LAMBDA(f,MAX(f()))))", 60),
        (f"=SUM(INDEX({THUNKS},2,1)())", 22),
        (f"=SUM(TAKE(TRANSPOSE({THUNKS}),,-1)())", 33),
        (f"=ROWS({THUNKS})", 3),
        ("=SUM(MAP(SCAN(LAMBDA(0),A1:A3,LAMBDA(f,x,LAMBDA(f()+x))),LAMBDA(f,f())))", 10),
        ("=REDUCE(2,VSTACK(LAMBDA(x,x+1),LAMBDA(x,x*x)),LAMBDA(x,f,f(x)))", 9),
        ("=XLOOKUP(2,{1,2},HSTACK(SUM,MAX))(1,5)", 5),
        ("=SUM(MAP(IF({1,0},SUM,MAX),LAMBDA(f,f(A1:A3))))", 9),
        ("=INDEX(EXPAND(LAMBDA(1),2,1,LAMBDA(7)),2,1)()", 7),
        ("=ISERROR(LAMBDA(x,x))", False),
        ("=TYPE(LAMBDA(x,x))", 128),
        (f"={THUNKS}", [[CALC]] * 3),  # Excel stores a spill of errors for a MAP that returns LAMBDAs.
        (f"=CONCAT({THUNKS})", VALUE),
        ("=CHOOSECOLS(1,LAMBDA(x,x))", VALUE),
        ("=DSUM(A1:B3,LAMBDA(x,x),A1:A2)", VALUE),
    ],
)
def test_thunks(formula, expected):
    assert_value(formula, expected, A1=TABLE)


def test_each_cell_of_a_block_keeps_its_own_variables():
    formulas = [f"=LET(x,A{row},INDEX(IF({{1;0}},LAMBDA(x+1),LAMBDA(x*2)),2,1)())" for row in range(1, 41)]
    book = book_with(A1=list(range(40)), B1=formulas)
    assert book["S!B40"] == 78
    assert book.evaluate("=SUM(B1:B40)") == 1560


@pytest.mark.parametrize(("formula", "expected"), [("=COUNTA(SORT(A1:A3))", 3), ("=COUNT(SORT(A1:A3))", 2)])
def test_counta_counts_the_blanks_of_an_array(formula, expected):
    """As recorded from Excel."""
    assert_value(formula, expected, A1=2, A3=1)
