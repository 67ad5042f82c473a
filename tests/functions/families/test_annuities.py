"""Loans and savings, against results that Excel stored."""

import pytest

from tests.support import DIV0, NUM, VALUE, assert_value, value_of


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=FV(0.05,5,,-1000)", 1276.2815625),
        ("=FV(0.5,12.5,100,0,1)", -47371.84857401494),
        ("=FV(0,3,100,300,1)", -600),
        ("=FV(-3,5,100)", -1100),
        ("=FV(-3,0.5,1)", NUM),
        ("=FV(-1,-1,1)", DIV0),
        ("=PV(0.7,-4,12,1,1)", 205.9091),
        ("=PV(0,3,22)", -66),
        ("=PMT(0.0255/12,144,-250000)", 2017.0915511034575),
        ("=PMT(0.2,3,-200,10,5)", 76.83150183150182),
        ("=PMT(0,12,-1200)", 100),
        ("=PMT(-1,1,-100)", NUM),
        ("=PMT(0.5,0,-150)", NUM),
        ("=IPMT(0.25,1,36,8000)", -2000),
        ("=IPMT(0.1,2,2,2100)", -110),
        ("=IPMT(0.1,1,2,2100,0,1)", 0),
        ("=IPMT(0.1,2,2,2100,0,1)", -100),
        ("=IPMT(0.1,3,2,2100)", NUM),
        ("=PPMT(5,3,33,10000,1)", -3.7698552037230904e-20),
        ("=PPMT(0,3,33,10000,1)", -303.06060606060606),
        ("=PPMT(0.1,0,2,2100)", NUM),
        ("=CUMIPMT(0.0083,36,8000,1,10,1)", -520.1181191021385),
        ("=CUMIPMT(0.01,36,8000,1.2,8.53,1)", -501.92756475693704),
        ("=CUMIPMT(0.01,36,8000,3,10,0.7)", NUM),
        ("=CUMPRINC(0.0083,36,8000,1,10,1)", -2038.518055313885),
        ("=CUMPRINC(0.12,23,8000,3,10,0)", -1179.9853331395495),
        ("=CUMPRINC(0.0083,36,8000,3,10,TRUE)", VALUE),
        ("=ISPMT(0.2,1,3,100)", -40 / 3),
        ("=ISPMT(1,2,0,3)", DIV0),
        ("=NPER(-0.1/12,2,0,10000,1)", -449.5074885969371),
        ("=NPER(0,25,-300)", 12),
        ("=NPER(2/12,0,4,10000,1)", NUM),
        ("=RATE(48,-200,8000)", 0.007701472488201368),
        ("=RATE(48,-200,8000,1000,1)", 0.0035499220754319927),
        ("=RATE(480,1073.953266086199,-300000)", 0.00250000000000017),
        ("=RATE(2,0,-1E+12,1.44E+12)", 0.2),
        ("=RATE(12,-100,400,0,1)", NUM),
        ("=RATE(120,-500,0)", NUM),
        ("=RATE(10,-1200,2000)", NUM),
        ("=RATE(3300,-200,8000)", NUM),
    ],
)
def test_value(formula, expected):
    assert_value(formula, expected, rel=1e-12)


@pytest.mark.parametrize(
    ("terms", "rough"), [((5, -206, 0, 100000, 1), 2.2), ((10, -300, 1000, 0, 0), 0.273), ((10, 0, -1, 1000, 0), 0.995)]
)
def test_a_rate_that_the_search_overshoots(terms, rough):
    """The expected value is whatever balances the loan."""
    periods, payment, present, future, early = terms
    rate = value_of(f"=RATE{terms}")
    paid = sum(payment * (1 + rate) ** (period + early) for period in range(periods))
    assert rate == pytest.approx(rough, rel=0.01)
    assert present * (1 + rate) ** periods + future == pytest.approx(-paid, abs=1e-6)
