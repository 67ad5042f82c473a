"""The normal and lognormal distributions."""

from __future__ import annotations

import math

import numpy as np

from ....values.cells import fail_where
from ....values.errors import NUM
from ...declaring.deferred import Deferred, special
from ...declaring.parameters import Logicals, Numbers
from ...declaring.registry import function

_statistics = Deferred("statistics")
_TAIL = 0.425
"""Further than this from a half, Wichura's AS 241 nearly always gives Excel's last bit, on which bin edges hang."""


@function("PHI")
def phi(x: Numbers) -> Numbers:
    """The density of the standard normal distribution."""
    return np.exp(-0.5 * x * x) / math.sqrt(math.tau)


@function("GAUSS")
def gauss(z: Numbers) -> Numbers:
    """The standard normal probability between 0 and z."""
    return special.erf(z / math.sqrt(2)) / 2


@function("NORMSDIST")
def normsdist(z: Numbers) -> Numbers:
    """The standard normal probability below z."""
    return special.ndtr(z)


@function("NORM.S.DIST")
def norm_s_dist(z: Numbers, cumulative: Logicals) -> Numbers:
    """The standard normal probability below z, or the density at z."""
    return np.where(cumulative, normsdist(z), phi(z))


@function("NORM.S.INV", "NORMSINV")
def norm_s_inv(probability: Numbers) -> Numbers:
    """The standard normal value that has this probability below it."""
    chances, values = np.asarray(probability), np.array(special.ndtri(probability))
    tails = (abs(chances - 0.5) > _TAIL) & np.isfinite(values)
    if np.count_nonzero(tails):
        values[tails] = list(map(_statistics.NormalDist().inv_cdf, chances[tails].tolist()))
    return values[()]


@function("NORM.DIST", "NORMDIST")
def norm_dist(x: Numbers, mean: Numbers, standard_dev: Numbers, cumulative: Logicals) -> Numbers:
    """The normal probability below x, or the density at x."""
    z = (x - mean) / standard_dev
    return fail_where(standard_dev <= 0, NUM, np.where(cumulative, normsdist(z), phi(z) / standard_dev))


@function("NORM.INV", "NORMINV")
def norm_inv(probability: Numbers, mean: Numbers, standard_dev: Numbers) -> Numbers:
    """The normal value that has this probability below it."""
    return fail_where(standard_dev <= 0, NUM, mean + standard_dev * norm_s_inv(probability))


@function("LOGNORM.DIST")
def lognorm_dist(x: Numbers, mean: Numbers, standard_dev: Numbers, cumulative: Logicals) -> Numbers:
    """The lognormal probability below x, or the density at x. The mean and deviation are those of ln(x)."""
    z = (np.log(x) - mean) / standard_dev
    return fail_where(
        (x <= 0) | (standard_dev <= 0), NUM, np.where(cumulative, normsdist(z), phi(z) / standard_dev / x)
    )


@function("LOGNORMDIST")
def lognormdist(x: Numbers, mean: Numbers, standard_dev: Numbers) -> Numbers:
    """The lognormal probability below x."""
    return lognorm_dist(x, mean, standard_dev, True)


@function("LOGNORM.INV", "LOGINV")
def lognorm_inv(probability: Numbers, mean: Numbers, standard_dev: Numbers) -> Numbers:
    """The lognormal value that has this probability below it."""
    value = np.exp(mean + standard_dev * norm_s_inv(probability))
    return fail_where((probability <= 0) | (standard_dev <= 0), NUM, value)
