import pytest

from tests.support import NA, REF, VALUE, assert_value, book_with, inside


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("ROW(C10)", 10),
        ("ROW(C4:D5)", [[4], [5]]),
        ("COLUMN(C4:D5)", [[3, 4]]),
        ("ROW(OFFSET(A1,{1,2},0))", [[2, 3]]),
        ("ROWS({1,2,3;4,5,6})", 2),
        ("ROWS(A:A)", 1048576),
        ("COLUMNS(C1:E4)", 3),
        ("AREAS((B2:D4,E5,F6:I9))", 3),
        ("@{7,8}", 7),
        ("SUM(E2#)", 6),
        ("E3#", REF),
        ("ADDRESS(2,3)", "$C$2"),
        ("ADDRESS(2,3,2)", "C$2"),
        ("ADDRESS(2,3,2,FALSE)", "R2C[3]"),
        ('ADDRESS(2,3,1,FALSE,"[Book1]Sheet1")', "[Book1]Sheet1!R2C3"),
        ('ADDRESS(2,3,1,FALSE,"EXCEL SHEET")', "'EXCEL SHEET'!R2C3"),
        ("ADDRESS(0,3)", VALUE),
        ("ADDRESS(2,3,5)", VALUE),
        ('INDIRECT("b"&2)', 5),
        ("INDIRECT(\"'s'!$B$2\")", 5),
        ('SUM(INDIRECT("S!B:B"))', 15),
        ('SUM(INDIRECT("R2C2:R3C2",FALSE))', 15),
        ('SUM(INDIRECT("C2",FALSE))', 15),
        ('SUM(INDIRECT("E2#"))', 6),
        ('INDIRECT("B2",FALSE)', REF),
        ('INDIRECT("R2C2")', REF),
        ('INDIRECT("Nowhere!A1")', REF),
        ('INDIRECT("A0")', REF),
        ('INDIRECT("1+1")', REF),
        ("ROWS(TRIMRANGE(B:B))", 2),
        ("ROWS(TRIMRANGE(B1:B9,2))", 3),
        ("ROWS(TRIMRANGE(B1:B9,1))", 8),
        ("ROWS(_TRO_ALL(B1:B9))&ROWS(_TRO_LEADING(B1:B9))&ROWS(_TRO_TRAILING(B1:B9))", "283"),
        ("TRIMRANGE(Y1:Z9)", REF),
        ("TRIMRANGE(B1:B9,2.3)", VALUE),
        ("ISFORMULA(B2:B3)", [[False], [True]]),
        ("FORMULATEXT(E2)", "=SEQUENCE(3)"),
        ("FORMULATEXT(B2)", NA),
        ('SHEET()&SHEET("s")&SHEET(B2)&SHEETS()&SHEETS(B2)', "11111"),
        ('SHEET("Nowhere")', NA),
        ('CELL("address",B2:C3)', "$B$2"),
        ('CELL("row",B3)&CELL("COL",B3)&CELL("contents",B3)', "3210"),
        ('CELL("type",B1)&CELL("type",B2)&CELL("type",C2)', "bvl"),
        ('CELL("prefix",C2)&CELL("prefix",B2)&CELL("protect",B2)&CELL("filename",B2)', "'1"),
        ('CELL("width",B2)', [[8, True]]),
        ('CELL("size",B2)', VALUE),
    ],
)
def test_value(formula, expected):
    assert_value(f"={formula}", expected, B2=[5, "=B2*2"], C2="x", E2="=SEQUENCE(3)")


@pytest.mark.parametrize(
    ("number_format", "code"),
    [
        ("General", "G"), ("0", "F0"), ("#,##0.00", ",2"), ("$#,##0_);($#,##0)", "C0"), ("0.00%", "P2"),
        ("$#,##0.00_);[Red]($#,##0.00)", "C2-"), ("0.00E+00", "S2"), ("# ?/?", "G"), ("m/d/yy h:mm", "D4"),
        ("d-mmm-yy", "D1"), ("mmm-yy", "D3"), ("h:mm AM/PM", "D7"), ("h:mm:ss", "D8"), ("(0)", "F0()"),
    ],
)  # fmt: skip
def test_cell_format(number_format, code):
    book = book_with()
    inside(book).model.sheets[0].number_format = lambda row, col: number_format
    assert book.evaluate('=CELL("format",A1)') == code


def test_copies_and_array_formulas_know_their_own_place():
    book = book_with(A1=[1, 2, 3, 4])
    book["B1:B4"] = '=INDIRECT("RC[-1]",FALSE)*ROW()+SUM(ROW($A$1:$A$4))'
    book.set_array_formula("C2:C3", "=ROW()")
    assert (book["B4"], book["C2"], book["C3"]) == (17, 2, 3)
    assert book.evaluate("=FORMULATEXT(C3)") == "{=ROW()}"


def test_a_formula_has_no_prefix():
    assert_value('=CELL("prefix",A1)&"|"&CELL("prefix",A2)', "|'", A1=['="a"', "a"])


def test_a_size_below_one_is_one():
    book = book_with(A1=[1, 2, 4], B1=[0.9, -0.9, 1.9])
    book["C1:C3"] = "=SUM(OFFSET(A1,0,0,B1,0.5))"
    assert [book["C1"], book["C2"], book["C3"], book.evaluate("=OFFSET(A2,0,0,0.9,0.9)")] == [1, 2, 4, 2]
