import pytest

from tests.support import DIV0, NUM, VALUE, book_with, inside, same
from xlstat_py.syntax.address_text import required_range


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("SUBTOTAL(9,A1:A6)", 29),
        ("SUBTOTAL(109,A1:A6)", 13),
        ("SUBTOTAL(1,A1:A6)", 29 / 4),
        ("SUBTOTAL(103,A:A)", 4),
        ("SUBTOTAL(4,A1,A3:A4)", 8),
        ("SUBTOTAL(9,A1:A7)", DIV0),
        ("SUBTOTAL(12,A1:A6)", VALUE),
        ("SUBTOTAL(103,OFFSET(A1,{0,1,2},0))", [[1, 0, 1]]),
        ("AGGREGATE(9,2,A1:A7)", 31),
        ("AGGREGATE(9,3,A1:A7)", 13),
        ("AGGREGATE(9,6,A1:A7)", 32),
        ("AGGREGATE(9,4,A1:A7)", DIV0),
        ("AGGREGATE(12,3,A1:A7)", 4),
        ("AGGREGATE(14,6,A1:A5/(A1:A5<9),{1,2})", [[8, 4]]),
        ("AGGREGATE(15,6,1/{0,0},1)", NUM),
        ("AGGREGATE(15,6,A1:A7)", VALUE),
        ("AGGREGATE(20,0,A1:A7)", VALUE),
    ],
)
def test_value(formula, expected):
    """A filter hides row 2, and row 5 is hidden by hand."""
    book = book_with(A1=[1, 2, 4, 8, 16, "=SUBTOTAL(9,A1)", DIV0])
    inside(book).model.sheets[0].hidden_rows, inside(book).model.sheets[0].filtered = [1, 4], [required_range("A1:A3")]
    assert same(book.evaluate(f"={formula}"), expected)
