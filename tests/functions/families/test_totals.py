import pytest

from tests.support import VALUE, assert_value, book_with


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("=SUMPRODUCT(A1,B1)", VALUE), ("=SUMPRODUCT(3,B1)", 6), ("=SUMPRODUCT(A:A,B:B)", 0), ("=SUMPRODUCT(A1:A2)", 0)],
)
def test_sumproduct_refuses_text_only_in_single_cells(formula, expected):
    assert_value(formula, expected, A1="four", B1=2)


def test_copies_of_a_sumproduct_of_single_cells():
    book = book_with(A1=[["four", 2], [4, 2]] * 10)
    book["C1:C20"] = "=SUMPRODUCT(A1,B1)"
    assert (book["C1"], book["C2"]) == (VALUE, 8)
