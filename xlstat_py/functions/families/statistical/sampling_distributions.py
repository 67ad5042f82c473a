"""Student's t, chi-squared and F: the distributions of test statistics. Degrees of freedom are truncated."""

from __future__ import annotations

import numpy as np

from ....values.cells import fail_where
from ....values.errors import DIV0, NUM
from ...algorithms.statistics.densities import beta_density, gamma_density
from ...declaring.deferred import special
from ...declaring.parameters import Logicals, Numbers
from ...declaring.registry import function

_MOST_DEGREES = 1e10


def _degrees(deg_freedom: Numbers) -> Numbers:
    """Outside Excel's range this is NaN, which passes through every formula below and ends as #NUM!."""
    return np.where((deg_freedom >= 1) & (deg_freedom <= _MOST_DEGREES), np.floor(deg_freedom), np.nan)


@function("T.DIST")
def t_dist(x: Numbers, deg_freedom: Numbers, cumulative: Logicals) -> Numbers:
    """Student's t probability below x, or the density at x."""
    degrees = _degrees(deg_freedom)
    at_zero = special.poch(degrees / 2, 0.5) / np.sqrt(np.pi * degrees)
    density = at_zero * np.exp(-(degrees + 1) / 2 * np.log1p(x * x / degrees))
    return np.where(cumulative, special.stdtr(degrees, x), fail_where(np.floor(deg_freedom) == 0, DIV0, density))


@function("T.DIST.RT")
def t_dist_rt(x: Numbers, deg_freedom: Numbers) -> Numbers:
    """Student's t probability above x."""
    return special.stdtr(_degrees(deg_freedom), -x)


@function("TDIST")
def tdist(x: Numbers, deg_freedom: Numbers, tails: Numbers) -> Numbers:
    """Student's t probability beyond x, in one tail or in two."""
    return fail_where((x < 0) | (tails < 1) | (tails >= 3), NUM, np.floor(tails) * t_dist_rt(x, deg_freedom))


@function("T.DIST.2T")
def t_dist_2t(x: Numbers, deg_freedom: Numbers) -> Numbers:
    """Student's t probability below -x or above x."""
    return tdist(x, deg_freedom, 2)


@function("T.INV")
def t_inv(probability: Numbers, deg_freedom: Numbers) -> Numbers:
    """The t value that has this probability below it."""
    degrees = _degrees(deg_freedom)
    # Some versions of SciPy miss the median by 1e-17.
    value = special.stdtrit(degrees, probability) * (probability != 0.5)
    return fail_where((probability <= 0) | (probability >= 1), NUM, value)


@function("T.INV.2T", "TINV")
def t_inv_2t(probability: Numbers, deg_freedom: Numbers) -> Numbers:
    """The t value that has this probability in its two tails."""
    return -t_inv(probability / 2, deg_freedom)


@function("CHISQ.DIST")
def chisq_dist(x: Numbers, deg_freedom: Numbers, cumulative: Logicals) -> Numbers:
    """The chi-squared probability below x, or the density at x."""
    shape = _degrees(deg_freedom) / 2
    return fail_where(x < 0, NUM, np.where(cumulative, special.gammainc(shape, x / 2), gamma_density(x / 2, shape) / 2))


@function("CHISQ.DIST.RT", "CHIDIST")
def chisq_dist_rt(x: Numbers, deg_freedom: Numbers) -> Numbers:
    """The chi-squared probability above x."""
    return special.gammaincc(_degrees(deg_freedom) / 2, x / 2)


@function("CHISQ.INV")
def chisq_inv(probability: Numbers, deg_freedom: Numbers) -> Numbers:
    """The chi-squared value that has this probability below it."""
    return 2 * special.gammaincinv(_degrees(deg_freedom) / 2, probability)


@function("CHISQ.INV.RT", "CHIINV")
def chisq_inv_rt(probability: Numbers, deg_freedom: Numbers) -> Numbers:
    """The chi-squared value that has this probability above it."""
    return 2 * special.gammainccinv(_degrees(deg_freedom) / 2, probability)


@function("F.DIST")
def f_dist(x: Numbers, deg_freedom1: Numbers, deg_freedom2: Numbers, cumulative: Logicals) -> Numbers:
    """The F probability below x, or the density at x."""
    first, second = _degrees(deg_freedom1), _degrees(deg_freedom2)
    total = first * x + second
    density = beta_density(first * x / total, first / 2, second / 2) * (first / total) * (second / total)
    return fail_where(x < 0, NUM, np.where(cumulative, special.fdtr(first, second, x), density))


@function("F.DIST.RT", "FDIST")
def f_dist_rt(x: Numbers, deg_freedom1: Numbers, deg_freedom2: Numbers) -> Numbers:
    """The F probability above x."""
    return fail_where(x < 0, NUM, special.fdtrc(_degrees(deg_freedom1), _degrees(deg_freedom2), x))


def _f_quantile(probability: Numbers, first: Numbers, second: Numbers) -> Numbers:
    """The beta quantile and its complement are found apart, so that neither tail loses digits."""
    share = special.betaincinv(first / 2, second / 2, probability)
    return second * share / (first * special.betainccinv(second / 2, first / 2, probability))


@function("F.INV")
def f_inv(probability: Numbers, deg_freedom1: Numbers, deg_freedom2: Numbers) -> Numbers:
    """The F value that has this probability below it."""
    return _f_quantile(probability, _degrees(deg_freedom1), _degrees(deg_freedom2))


@function("F.INV.RT", "FINV")
def f_inv_rt(probability: Numbers, deg_freedom1: Numbers, deg_freedom2: Numbers) -> Numbers:
    """The F value that has this probability above it."""
    return 1 / _f_quantile(probability, _degrees(deg_freedom2), _degrees(deg_freedom1))
