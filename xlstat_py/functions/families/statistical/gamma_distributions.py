"""The gamma function, and the gamma, beta, exponential and Weibull distributions."""

from __future__ import annotations

import numpy as np

from ....values.cells import fail_where
from ....values.errors import NUM
from ...algorithms.statistics.densities import beta_density, gamma_density
from ...declaring.deferred import special
from ...declaring.parameters import Logicals, Numbers
from ...declaring.registry import function


def _if_positive(alpha: Numbers, beta: Numbers, result: Numbers) -> Numbers:
    return fail_where((alpha <= 0) | (beta <= 0), NUM, result)


@function("GAMMA")
def gamma(number: Numbers) -> Numbers:
    """The gamma function."""
    return special.gamma(number)


@function("GAMMALN", "GAMMALN.PRECISE")
def gammaln(x: Numbers) -> Numbers:
    """The natural logarithm of the gamma function."""
    return fail_where(x <= 0, NUM, special.gammaln(x))


@function("GAMMA.DIST", "GAMMADIST")
def gamma_dist(x: Numbers, alpha: Numbers, beta: Numbers, cumulative: Logicals) -> Numbers:
    """The gamma probability below x, or the density at x, for shape alpha and scale beta."""
    density = fail_where((x == 0) & (alpha <= 1), NUM, gamma_density(x / beta, alpha) / beta)
    return _if_positive(
        alpha, beta, fail_where(x < 0, NUM, np.where(cumulative, special.gammainc(alpha, x / beta), density))
    )


@function("GAMMA.INV", "GAMMAINV")
def gamma_inv(probability: Numbers, alpha: Numbers, beta: Numbers) -> Numbers:
    """The gamma value that has this probability below it."""
    return _if_positive(alpha, beta, beta * special.gammaincinv(alpha, probability))


def _interval(a: Numbers | None, b: Numbers | None) -> tuple[Numbers, Numbers]:
    """The start and the width of a beta distribution's range. NaN, and so #NUM!, stands for no width."""
    start = 0.0 if a is None else a
    width = (1.0 if b is None else b) - start
    return start, np.where(width > 0, width, np.nan)


@function("BETA.DIST")
def beta_dist(
    x: Numbers, alpha: Numbers, beta: Numbers, cumulative: Logicals, a: Numbers | None = None, b: Numbers | None = None
) -> Numbers:
    """The beta probability below x, or the density at x, on the range from a to b."""
    start, width = _interval(a, b)
    share = (x - start) / width
    result = np.where(cumulative, special.betainc(alpha, beta, share), beta_density(share, alpha, beta) / width)
    return _if_positive(alpha, beta, fail_where((share < 0) | (share > 1), NUM, result))


@function("BETADIST")
def betadist(x: Numbers, alpha: Numbers, beta: Numbers, a: Numbers | None = None, b: Numbers | None = None) -> Numbers:
    """The beta probability below x, on the range from a to b."""
    return beta_dist(x, alpha, beta, True, a, b)


@function("BETA.INV", "BETAINV")
def beta_inv(
    probability: Numbers, alpha: Numbers, beta: Numbers, a: Numbers | None = None, b: Numbers | None = None
) -> Numbers:
    """The beta value that has this probability below it, on the range from a to b."""
    start, width = _interval(a, b)
    value = start + width * special.betaincinv(alpha, beta, probability)
    return _if_positive(alpha, beta, fail_where((probability <= 0) | (probability >= 1), NUM, value))


@function("EXPON.DIST", "EXPONDIST")
def expon_dist(x: Numbers, lambda_: Numbers, cumulative: Logicals) -> Numbers:
    """The exponential probability below x, or the density at x, for the rate lambda."""
    result = np.where(cumulative, -np.expm1(-lambda_ * x), lambda_ * np.exp(-lambda_ * x))
    return fail_where((x < 0) | (lambda_ <= 0), NUM, result)


@function("WEIBULL.DIST", "WEIBULL")
def weibull_dist(x: Numbers, alpha: Numbers, beta: Numbers, cumulative: Logicals) -> Numbers:
    """The Weibull probability below x, or the density at x, for shape alpha and scale beta."""
    hazard = np.power(x / beta, alpha)
    density = np.where(x == 0, 0.0, alpha / x * np.exp(alpha * np.log(x / beta) - hazard))
    return _if_positive(alpha, beta, fail_where(x < 0, NUM, np.where(cumulative, -np.expm1(-hazard), density)))
