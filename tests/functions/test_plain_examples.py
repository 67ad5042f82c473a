"""Plain results of functions that the families' tests leave out, from exact arithmetic or Python's math."""

from math import erfc, log

import pytest

from tests.support import assert_value

EXACT = {
    'AVERAGEIFS(A1:A4,A1:A4,">1",B1:B4,"x")': 5,
    "ERFC.PRECISE(1)": erfc(1),
    "GAMMALN.PRECISE(4)": log(6),
    'HEX2OCT("3B4E")': "35516",
    'HEX2OCT("F",3)': "017",
    "ISODD(-1)": True,
    "ISODD(2.5)": False,
    f"NORMINV({erfc(-(2**0.5)) / 2},40,1.5)": 43,
    "SUM(ANCHORARRAY(D1))": 6,
    "SINGLE(A1:A4)": 1,
    "AND(RAND()>=0,RAND()<1,RAND()<>RAND())": True,
    # The clock stands at 9:00 on 31 January 2027, and 1 January 2027 is day 46388.
    "TODAY()": 46418,
    "NOW()": 46418.375,
}


@pytest.mark.parametrize(("formula", "expected"), EXACT.items())
def test_value(formula, expected):
    assert_value(f"={formula}", expected, A1=[1, 2, 4, 8], B1=["x", "x", "y", "x"], D1="=SEQUENCE(3)")
