"""Which texts Excel finds equal. The results were recorded from it by the authors of formulon and of RustSheet, or are
stored in the test workbook of the `formulas` package.
"""

import pytest

from tests.support import NA, assert_value, book_with

TILDES = ["a~c", "ac", "abc~", "abc", "~", "a~~c", "a~b", "a~bx"]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('"ß"="ss"', True),
        ('ROWS(UNIQUE({"ß";"ss"}))', 1),
        ('XLOOKUP("ß",{"ss";"zz"},{2;1})', 2),
        ('XMATCH("ß",{1,"SS"})', 2),
        ('XMATCH("ß",{1,"ss"},2)', NA),
        ('MATCH("ß",{"ss";"zz"},0)', NA),
        ('MATCH("ß",{"ss"},1)', 1),
        ('VLOOKUP("ß",{"ss",2;"zz",1},2,FALSE)', NA),
        ('XLOOKUP("ä",{"a";"zz"},{2;1})', NA),
    ],
)
def test_a_sharp_s_is_two_letters_except_in_a_pattern(formula, expected):
    assert_value(f"={formula}", expected)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("COUNTIF(A$1:A1,B1)", 1), ("XMATCH(B1,A$1:A1)", 1), ("MATCH(B1,A$1:A1,0)", NA), ("MATCH(B1,A$1:A$40,0)", NA)],
)
def test_so_it_is_in_a_column_of_copies(formula, expected):
    book = book_with(A1=["Strasse", *["x"] * 39], B1=["STRAßE"] * 40)
    book["C1:C40"] = f"={formula}"
    assert book["C1:C40"] == [[expected]] * 40


@pytest.mark.parametrize(
    ("criterion", "total", "total_of_starts"),
    [("a~c", 1, 1), ("abc~", 4, 4), ("~", 16, 16), ("~~", 0, 0), ("a~", 0, 225), ("a~c*", 2, 2), ("~~*", 16, 16)],
)
def test_a_tilde_is_itself_in_a_criterion_without_wildcards(criterion, total, total_of_starts):
    table = [["Key", "Weight"], *[[text, 2**at] for at, text in enumerate(TILDES)]]
    book = book_with(A1=table, D1=["Key", criterion])
    assert book.evaluate("=SUMIF(A2:A9,D2,B2:B9)") == total
    assert book.evaluate("=DSUM(A1:B9,2,D1:D2)") == total_of_starts


@pytest.mark.parametrize(("pattern", "position"), [("a~c", 2), ("abc~", 4), ("~~", 5), ("a~~c", 1), ("~", NA)])
def test_a_tilde_always_escapes_in_match(pattern, position):
    assert_value(f'=MATCH("{pattern}",A1:A8,0)', position, A1=TILDES)
