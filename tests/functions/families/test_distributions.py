"""DOCUMENTED holds Microsoft's examples, to the digits that it prints. The rest is exact or stored by Excel."""

from math import comb, exp, factorial, pi

import pytest

from tests.support import DIV0, NUM, VALUE, assert_value

DOCUMENTED = [
    # Normal and lognormal
    ("=NORM.DIST(42,40,1.5,TRUE)", 0.9087888),
    ("=NORMDIST(42,40,1.5,FALSE)", 0.10934),
    ("=NORM.INV(0.908789,40,1.5)", 42.000002),
    ("=NORM.S.DIST(1.333333,TRUE)", 0.908788726),
    ("=NORM.S.DIST(1.333333,FALSE)", 0.164010148),
    ("=NORMSDIST(1.333333)", 0.908788726),
    ("=NORM.S.INV(0.908789)", 1.3333347),
    ("=PHI(0.75)", 0.301137432),
    ("=GAUSS(2)", 0.47725),
    ("=LOGNORM.DIST(4,3.5,1.2,TRUE)", 0.0390836),
    ("=LOGNORM.DIST(4,3.5,1.2,FALSE)", 0.0176176),
    ("=LOGNORMDIST(4,3.5,1.2)", 0.0390836),
    ("=LOGINV(0.039084,3.5,1.2)", 4.0000252),
    ("=ERF(0.745)", 0.70792892),
    ("=ERF.PRECISE(1)", 0.84270079),
    ("=ERFC(1)", 0.15729921),
    # t, chi-squared and F
    ("=T.DIST(60,1,TRUE)", 0.99469533),
    ("=T.DIST(8,3,FALSE)", 0.00073691),
    ("=T.DIST.2T(1.959999998,60)", 0.054644930),
    ("=T.DIST.RT(1.959999998,60)", 0.027322465),
    ("=TDIST(1.959999998,60,2)", 0.054644930),
    ("=T.INV(0.75,2)", 0.8164966),
    ("=T.INV.2T(0.546449,60)", 0.606533),
    ("=CHISQ.DIST(0.5,1,TRUE)", 0.52049988),
    ("=CHISQ.DIST(2,3,FALSE)", 0.20755375),
    ("=CHIDIST(18.307,10)", 0.0500006),
    ("=CHISQ.INV(0.93,1)", 3.283020287),
    ("=CHIINV(0.050001,10)", 18.306973),
    ("=F.DIST(15.2069,6,4,TRUE)", 0.99),
    ("=F.DIST(15.2069,6,4,FALSE)", 0.0012238),
    ("=FDIST(15.2068649,6,4)", 0.01),
    ("=F.INV(0.01,6,4)", 0.10930991),
    ("=FINV(0.01,6,4)", 15.20686),
    # Gamma, beta, exponential and Weibull
    ("=GAMMA.DIST(10.00001131,9,2,FALSE)", 0.032639),
    ("=GAMMADIST(10.00001131,9,2,TRUE)", 0.068094),
    ("=GAMMA.INV(0.068094,9,2)", 10.0000112),
    ("=GAMMALN(4)", 1.791759469),
    ("=BETA.DIST(2,8,10,TRUE,1,3)", 0.6854706),
    ("=BETA.DIST(2,8,10,FALSE,1,3)", 1.4837646),
    ("=BETADIST(2,8,10,1,3)", 0.6854706),
    ("=BETA.INV(0.685470581,8,10,1,3)", 2),
    ("=EXPON.DIST(0.2,10,TRUE)", 0.86466472),
    ("=EXPONDIST(0.2,10,FALSE)", 1.35335283),
    ("=WEIBULL.DIST(105,20,100,TRUE)", 0.929581),
    ("=WEIBULL(105,20,100,FALSE)", 0.035589),
    # Counts
    ("=POISSON.DIST(2,5,TRUE)", 0.124652),
    ("=POISSON(2,5,FALSE)", 0.084224),
    ("=BINOM.DIST(6,10,0.5,FALSE)", 0.2050781),
    ("=BINOM.DIST.RANGE(60,0.75,48)", 0.083975),
    ("=BINOM.DIST.RANGE(60,0.75,45,50)", 0.52363),
    ("=BINOM.INV(6,0.5,0.75)", 4),
    ("=NEGBINOM.DIST(10,5,0.25,TRUE)", 0.3135141),
    ("=NEGBINOMDIST(10,5,0.25)", 0.05504866),
    ("=HYPGEOM.DIST(1,4,8,20,TRUE)", 0.46543),
    ("=HYPGEOMDIST(1,4,8,20)", 0.36326),
]
EDGES = [
    # Normal and lognormal
    ("=NORM.DIST(1,0,0,TRUE)", NUM),
    ("=NORMINV(0.5,0,-1)", NUM),
    ("=NORMSINV({0,0.5,1})", [[NUM, 0, NUM]]),
    ("=LOGNORM.DIST(0,0,1,TRUE)", NUM),
    ("=LOGNORM.INV({0,0.5,1},0,1)", [[NUM, 1, NUM]]),
    ("=ERF(0,5)", 0.9999999999984626),
    ("=ERF(4,4)", 0),
    ("=ERFC.PRECISE(TRUE)", VALUE),
    # t, chi-squared and F
    ("=T.DIST(1,1.9,FALSE)", 1 / (2 * pi)),
    ("=T.DIST(1,0.9,FALSE)", DIV0),
    ("=T.DIST(1,0,TRUE)", NUM),
    ("=T.DIST.2T(60,60)", 2.8486069614398582e-55),
    ("=T.DIST.2T(-2,5)", NUM),
    ("=TDIST(0,1,1.5)", 0.5),
    ("=TDIST(1,1,3)", NUM),
    ("=T.INV(0.5,7)", 0),
    ("=TINV(1,7)", 0),
    ("=TINV(0,7)", NUM),
    ("=T.INV(0.5,0)", NUM),
    ("=CHISQ.DIST(0,2,FALSE)", 0.5),
    ("=CHISQ.DIST.RT(100,2)", exp(-50)),
    ("=CHISQ.DIST.RT(-1,2)", NUM),
    ("=CHISQ.INV({0,1},2)", [[0, NUM]]),
    ("=CHISQ.INV.RT({0,1},2)", [[NUM, 0]]),
    ("=CHIDIST(1,2E+10)", NUM),
    ("=F.DIST.RT(3,2,2)", 0.25),
    ("=F.DIST(-1,2,2,TRUE)", NUM),
    ("=F.INV({0,1},2,2)", [[0, NUM]]),
    ("=F.INV.RT({0,1E-20,1},2,2)", [[NUM, 1e20, 0]]),
    # Gamma, beta, exponential and Weibull
    ("=GAMMA({5,0.5,0,-3,172})", [[24, 1.772453850905516, NUM, NUM, NUM]]),
    ("=GAMMALN.PRECISE(-0.5)", NUM),
    ("=GAMMA.DIST(0,{0.5,1,9},1,FALSE)", [[NUM, NUM, 0]]),
    ("=GAMMA.DIST(-1,9,2,TRUE)", NUM),
    ("=GAMMAINV({0,1},9,2)", [[0, NUM]]),
    ("=GAMMA.INV(0.5,9,0)", NUM),
    ("=BETA.DIST(0.5,2,2,FALSE)", 1.5),
    ("=BETA.DIST(1.5,2,3,TRUE)", NUM),
    ("=BETA.DIST(2,2,3,TRUE,2,2)", NUM),
    ("=BETAINV({0,0.5,1},2,2)", [[NUM, 0.5, NUM]]),
    ("=EXPON.DIST(1,0,TRUE)", NUM),
    ("=WEIBULL.DIST(0,1,1,FALSE)", 0),
    ("=WEIBULL.DIST(-1,2,3,TRUE)", NUM),
    # Counts
    ("=POISSON.DIST({0,1},0,FALSE)", [[1, 0]]),
    ("=POISSON.DIST(2,0,TRUE)", 1),
    ("=POISSON.DIST(-0.01,1,TRUE)", NUM),
    ("=POISSON.DIST(300,310,FALSE)", 310**300 / factorial(300) * exp(-310)),
    ("=BINOM.DIST(10000,20000,0.5,FALSE)", comb(20000, 10000) / 2**20000),
    ("=BINOMDIST(1.9,3,0.5,TRUE)", 0.5),
    ("=BINOM.DIST({0,3},3,0,FALSE)", [[1, 0]]),
    ("=BINOM.DIST(0.5,0.4,1,FALSE)", 1),
    ("=BINOM.DIST(4,3,0.5,TRUE)", NUM),
    ("=BINOM.DIST.RANGE(200,0.5,199,200)", 201 / 2**200),
    ("=BINOM.DIST.RANGE(9,0.5,3,2)", NUM),
    ("=CRITBINOM(1000000001,0.5,0.49999)", 500000000),
    ("=BINOM.INV(0,0.5,0.5)", 0),
    ("=BINOM.INV(10,{0,1},0.5)", [[NUM, NUM]]),
    ("=NEGBINOM.DIST(0,1,1,FALSE)", NUM),
    ("=HYPGEOM.DIST(5,4,8,20,FALSE)", 0),
    ("=HYPGEOM.DIST(12.1,12,20,40,TRUE)", 1),
    ("=HYPGEOM.DIST(500,1001,5000,10000,TRUE)", 0.5),
    ("=HYPGEOM.DIST(1,25,8,20,FALSE)", NUM),
]


@pytest.mark.parametrize(("formula", "expected"), DOCUMENTED)
def test_documented_examples(formula, expected):
    assert_value(formula, expected, rel=1e-5)


@pytest.mark.parametrize(("formula", "expected"), EDGES)
def test_edges(formula, expected):
    assert_value(formula, expected)


def test_a_normal_tail_to_the_last_bit_that_excel_stored():
    assert_value("=NORM.INV(1/106,0,1)", -2.3481302007315237, rel=0)
