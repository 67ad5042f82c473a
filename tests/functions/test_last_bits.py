"""Results that Excel stored in public workbooks, to the last bit. A balance of 0 or an exact look-up depends on it."""

import pytest

from tests.support import book_with, value_of

STORED = {
    "PMT(0.128,5,1000000)": -282928.40753706795,
    "PMT(0.085/12,36,95000)": -2998.9160552379526,
    "PMT(0.085/12,60,95000)": -1949.0704760698686,
    "PMT(0.035/12,360,847500)": -3805.653729179787,
    "PMT(0.0325/12,120,400000)": -3908.761158607422,
    "IPMT(0.01,1,120,-100000)": 1000,
    "IPMT(0.01,2,120,-100000)": 995.6529051597414,
    "IPMT(0.07,1,28,4712500)": -329875.00000000006,
    "IPMT(0.07,6,28,4712500)": -306367.20182741917,
    "PPMT(0.01,1,120,-100000)": 434.7094840258736,
    "PPMT(0.128,1,5,1000000)": -154928.40753706792,
    "ISPMT(0.128,4,5,1000000)": -25600,
    "INDEX(SEQUENCE(20,1,0,0.1),7)": 0.6,
}


@pytest.mark.parametrize("formula", STORED)
def test_stored(formula):
    assert value_of(f"={formula}") == STORED[formula]


def test_a_mortgage_ends_on_the_residue_that_excel_stored():
    balances = [f"=A{row}+($B$1-(-A{row}*0.035/12))" for row in range(1, 361)]
    book = book_with(A1=[847500, *balances], B1="=PMT(0.035/12,360,A1)")
    assert book["S!A361"] == 9.367795428261161e-10


def test_a_negative_power_is_the_reciprocal_of_the_positive_one():
    assert value_of("=5871064*440^-1.908") == 53.089557787712614
    assert value_of("=5871064*440^{-1.908,-1.908}") == [[53.089557787712614] * 2]
