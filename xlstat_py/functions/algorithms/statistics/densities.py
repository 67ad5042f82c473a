"""Probability masses and densities that keep their digits when the parameters are large.

The textbook formulas subtract logarithms of huge factorials. Here each is built from the Poisson mass, in which
those terms cancel on paper (Loader, "Fast and accurate computation of binomial probabilities", 2000).
"""

from __future__ import annotations

import math

import numpy as np

from ...declaring.deferred import special
from ...declaring.parameters import Numbers

_STIRLING_SERIES = (1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)
_SERIES_FROM = 15


def _log_poisson(count: Numbers, mean: Numbers) -> Numbers:
    """The count need not be whole."""
    plain = special.xlogy(count, mean) - mean - special.gammaln(count + 1)
    stirling = np.polyval(_STIRLING_SERIES, 1 / (count * count)) / count
    deviance = count * np.log1p((count - mean) / mean) - (count - mean)
    saddle_point = -stirling - deviance - 0.5 * np.log(math.tau * count)
    return np.where((count >= _SERIES_FROM) & (mean < 2 * count), saddle_point, plain)


def _log_binomial(successes: Numbers, failures: Numbers, chance: Numbers) -> Numbers:
    trials = successes + failures
    both = _log_poisson(successes, trials * chance) + _log_poisson(failures, trials * (1 - chance))
    return both - _log_poisson(trials, trials)


def poisson_mass(count: Numbers, mean: Numbers) -> Numbers:
    return np.exp(_log_poisson(count, mean))


def binomial_mass(successes: Numbers, failures: Numbers, chance: Numbers) -> Numbers:
    return np.exp(_log_binomial(successes, failures, chance))


def hypergeometric_mass(found: Numbers, drawn: Numbers, successes: Numbers, failures: Numbers) -> Numbers:
    """The chance of finding so many successes among those drawn from the successes and failures."""
    left = successes + failures - drawn
    share, missed = drawn / (drawn + left), drawn - found
    both = _log_binomial(found, successes - found, share) + _log_binomial(missed, failures - missed, share)
    return np.exp(both - _log_binomial(drawn, left, share))


def gamma_density(x: Numbers, shape: Numbers) -> Numbers:
    """With a scale of 1."""
    return poisson_mass(shape - 1, x)


def beta_density(x: Numbers, alpha: Numbers, beta: Numbers) -> Numbers:
    plain = np.exp(special.xlogy(alpha - 1, x) + special.xlog1py(beta - 1, -x) - special.betaln(alpha, beta))
    return np.where((alpha > 2) & (beta > 2), (alpha + beta - 1) * binomial_mass(alpha - 1, beta - 1, x), plain)
