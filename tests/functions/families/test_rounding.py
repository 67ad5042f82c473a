"""Expected values are Microsoft's documented examples, results that Excel stored, or exact arithmetic."""

import pytest

from tests.support import DIV0, NA, NUM, VALUE, assert_value, book_with

DIGITS = [
    ("=ROUND(2.675,2)", 2.68),
    ("=ROUND(1.005,2)", 1.01),
    ("=ROUND(-1.475,2)", -1.48),
    ("=ROUND(2.149,1)", 2.1),
    ("=ROUND(626.3,-3)", 1000),
    ("=ROUND(-50.55,-2)", -100),
    ("=ROUND(0.234,1.9)", 0.2),
    ("=ROUND(2.5,)", 3),
    ("=ROUND(1E+300,20)", 1e300),
    ("=ROUND(5,-400)", 0),
    ("=ROUND({2.675,-0.004},2)", [[2.68, 0]]),
    ("=ROUNDUP(3.14159,3)", 3.142),
    ("=ROUNDUP(-3.14159,1)", -3.2),
    ("=ROUNDUP(31415.92654,-2)", 31500),
    ("=ROUNDUP(0.1+0.2,1)", 0.3),
    ("=ROUNDUP(1E-20,0)", 1),
    ("=ROUNDDOWN(-3.14159,1)", -3.1),
    ("=ROUNDDOWN(0.29,2)", 0.29),
    ("=TRUNC(-8.9)", -8),
    ("=TRUNC(7.5,-5)", 0),
    ("=INT(-8.9)", -9),
    ("=INT(4.35*100)", 435),
    ("=INT({-1E-20,1E+100})", [[-1, 1e100]]),
    ("=EVEN(1.5)", 2),
    ("=EVEN(-1)", -2),
    ("=EVEN(0)", 0),
    ("=ODD(1.5)", 3),
    ("=ODD(3)", 3),
    ("=ODD(-2)", -3),
    ("=ODD(0)", 1),
]
MULTIPLES = [
    ("=MROUND(10,3)", 9),
    ("=MROUND(-7.5,-5)", -10),
    ("=MROUND(1.3,0.2)", 1.4),
    ("=MROUND(6.05,0.1)", 6),
    ("=MROUND(7.05,0.1)", 7.1),
    ("=MROUND(5,0)", 0),
    ("=MROUND(5,-2)", NUM),
    ("=MROUND(TRUE,2)", VALUE),
    ("=MROUND(,5)", NA),
    ("=CEILING(2.5,1)", 3),
    ("=CEILING(-2.5,-2)", -4),
    ("=CEILING(-2.5,2)", -2),
    ("=CEILING(0.234,0.01)", 0.24),
    ("=CEILING(2,0)", 0),
    ("=CEILING(2,-2)", NUM),
    ("=FLOOR(3.7,2)", 2),
    ("=FLOOR(-2.5,-2)", -2),
    ("=FLOOR(0.3,0.1)", 0.3),
    ("=FLOOR(2.5,-2)", NUM),
    ("=FLOOR(10,0)", DIV0),
    ("=FLOOR(0,0)", 0),
    ("=CEILING.MATH(24.3,5)", 25),
    ("=CEILING.MATH(6.7)", 7),
    ("=CEILING.MATH(-8.1,2)", -8),
    ("=CEILING.MATH(-5.5,2,-1)", -6),
    ("=FLOOR.MATH(24.3,5)", 20),
    ("=FLOOR.MATH(-8.1,2)", -10),
    ("=FLOOR.MATH(-5.5,2,-1)", -4),
    ("=FLOOR.MATH(10,0)", 0),
    ("=CEILING.PRECISE(-4.3,-2)", -4),
    ("=ISO.CEILING(4.3,-2)", 6),
    ("=FLOOR.PRECISE(-3.2,-1)", -4),
    ("=FLOOR.PRECISE(3.2)", 3),
]


@pytest.mark.parametrize(("formula", "expected"), DIGITS)
def test_digits(formula, expected):
    assert_value(formula, expected, rel=0)


@pytest.mark.parametrize(("formula", "expected"), MULTIPLES)
def test_multiples(formula, expected):
    assert_value(formula, expected)


def test_a_running_balance_rounds_each_step():
    book = book_with(A1=1000)
    book["A2:A400"] = "=ROUND(A1*1.005,2)-MOD(INT(A1),2)"
    cents = 100_000
    for _ in range(399):
        cents = (cents * 1005 + 500) // 1000 - cents // 100 % 2 * 100
    assert book["A400"] == pytest.approx(cents / 100, rel=1e-14)


def test_the_standards_name_for_ceiling():
    assert_value("=ECMA.CEILING(-4.3,-2)", -6)
