"""At ln 2 the hyperbolic functions are simple fractions."""

from math import log, pi, sqrt

import pytest

from tests.support import DIV0, NUM, assert_value

CASES = [
    ("=SIN(PI()/6)", 0.5),
    ("=COS(PI()/3)", 0.5),
    ("=TAN(PI()/4)", 1),
    ("=CSC(PI()/6)", 2),
    ("=SEC(PI()/3)", 2),
    ("=COT(PI()/6)", sqrt(3)),
    ("=COT(0)", DIV0),
    ("=CSC(0)", DIV0),
    ("=SIN(2^27)", NUM),
    ("=SEC(-(2^27))", NUM),
    ("=ASIN(-0.5)", -pi / 6),
    ("=ACOS(-0.5)", 2 * pi / 3),
    ("=ACOS(2)", NUM),
    ("=ATAN(1)", pi / 4),
    ("=ACOT(-1)", 3 * pi / 4),
    ("=ACOT(0)", pi / 2),
    ("=ATAN2(-1,-1)", -3 * pi / 4),
    ("=ATAN2(-1,0)", pi),
    ("=ATAN2(0,0)", DIV0),
    ("=SINH(LN(2))", 3 / 4),
    ("=COSH(LN(2))", 5 / 4),
    ("=TANH(LN(2))", 3 / 5),
    ("=CSCH(LN(2))", 4 / 3),
    ("=SECH(LN(2))", 4 / 5),
    ("=COTH(LN(2))", 5 / 3),
    ("=COTH(0)", DIV0),
    ("=CSCH(0)", DIV0),
    ("=SECH(1000)", 0),
    ("=COSH(1000)", NUM),
    ("=ASINH(3/4)", log(2)),
    ("=ACOSH(5/4)", log(2)),
    ("=ATANH(3/5)", log(2)),
    ("=ACOTH(5/3)", log(2)),
    ("=ACOSH(0.5)", NUM),
    ("=ATANH(1)", NUM),
    ("=ACOTH(1)", NUM),
    ("=ACOTH(0)", NUM),
    ("=DEGREES(PI())", 180),
    ("=RADIANS(270)", 1.5 * pi),
]


@pytest.mark.parametrize(("formula", "expected"), CASES)
def test_trigonometry(formula, expected):
    assert_value(formula, expected)


@pytest.mark.parametrize(
    ("formula", "expected"), [("=SIN(PI())*1E+16", 1.22514845490862), ("=COS(PI()/2)*1E+17", 6.1257422745431)]
)
def test_residues_that_excel_stored(formula, expected):
    assert_value(formula, expected)
