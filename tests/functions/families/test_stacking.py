import pytest

from tests.support import DIV0, NA, NUM, assert_value, book_with

CASES = [
    ('=VSTACK({1,2},"a")', [[1, 2], ["a", NA]]),
    ("=HSTACK({1;2},{#DIV/0!},{3,4})", [[1, DIV0, 3, 4], [2, NA, NA, NA]]),
    ("=VSTACK(A:A,1)", NUM),
]


@pytest.mark.parametrize(("formula", "expected"), CASES)
def test_stacking(formula, expected):
    assert_value(formula, expected)


def test_a_reference_across_sheets_brings_each_sheet():
    book = book_with(A1=[[1, 2]])
    book.add_sheet("T")
    book["T!A1"] = [[3, 4]]
    assert book.evaluate("=VSTACK(S:T!A1:B1)") == [[1, 2], [3, 4]]
    assert book.evaluate("=TOROW(S:T!A1:B1)") == [[1, 2, 3, 4]]
