"""The distributions of counts: Poisson, binomial, negative binomial and hypergeometric. Counts are truncated."""

from __future__ import annotations

import math

import numpy as np

from ....values.cells import fail_where
from ....values.errors import NUM, Fail
from ...algorithms.statistics.densities import binomial_mass, hypergeometric_mass, poisson_mass
from ...declaring.deferred import special
from ...declaring.parameters import Logicals, Numbers
from ...declaring.registry import function

_EXACT_BITS = 53
_TAIL_DEVIATIONS = 40
"""Further from the mean than this, a mass is too small for a float."""
_MOST_TERMS = 1 << 21


@function("POISSON.DIST", "POISSON")
def poisson_dist(x: Numbers, mean: Numbers, cumulative: Logicals) -> Numbers:
    """The Poisson probability of at most x events, or of exactly x."""
    count = np.floor(x)
    result = np.where(cumulative, special.gammaincc(count + 1, mean), poisson_mass(count, mean))
    return fail_where((x < 0) | (mean < 0), NUM, result)


def _at_most(successes: Numbers, trials: Numbers, chance: Numbers) -> Numbers:
    inside = special.betaincc(successes + 1, trials - successes, chance)
    return np.where(successes >= trials, 1.0, np.where(successes < 0, 0.0, inside))


def _at_least(successes: Numbers, trials: Numbers, chance: Numbers) -> Numbers:
    inside = special.betainc(successes, trials - successes + 1, chance)
    return np.where(successes <= 0, 1.0, np.where(successes > trials, 0.0, inside))


def _if_binomial(successes: Numbers, trials: Numbers, chance: Numbers, result: Numbers) -> Numbers:
    return fail_where((successes < 0) | (successes > trials) | (chance < 0) | (chance > 1), NUM, result)


@function("BINOM.DIST", "BINOMDIST")
def binom_dist(number_s: Numbers, trials: Numbers, probability_s: Numbers, cumulative: Logicals) -> Numbers:
    """The binomial probability of at most so many successes, or of exactly so many."""
    count, trials = np.floor(number_s), np.floor(trials)
    exactly = binomial_mass(count, trials - count, probability_s)
    result = np.where(cumulative, _at_most(count, trials, probability_s), exactly)
    return _if_binomial(count, trials, probability_s, result)


@function("BINOM.DIST.RANGE")
def binom_dist_range(
    trials: Numbers, probability_s: Numbers, number_s: Numbers, number_s2: Numbers | None = None
) -> Numbers:
    """The binomial probability of a number of successes, or of any number from it to a second one."""
    trials, fewest = np.floor(trials), np.floor(number_s)
    most = fewest if number_s2 is None else np.floor(number_s2)
    # Subtracting in the nearer tail keeps the digits of a small probability.
    low = _at_most(most, trials, probability_s) - _at_most(fewest - 1, trials, probability_s)
    high = _at_least(fewest, trials, probability_s) - _at_least(most + 1, trials, probability_s)
    result = np.where(fewest > trials * probability_s, high, low)
    return _if_binomial(fewest, most, probability_s, fail_where(most > trials, NUM, result))


@function("BINOM.INV", "CRITBINOM")
def binom_inv(trials: Numbers, probability_s: Numbers, alpha: Numbers) -> Numbers:
    """The fewest successes whose cumulative binomial probability reaches alpha."""
    trials = np.floor(trials)
    too_few, enough = np.full_like(trials, -1), trials
    for _ in range(_EXACT_BITS):
        middle = np.ceil((too_few + enough) / 2)
        if np.all(middle >= enough):
            break
        reached = _at_most(middle, trials, probability_s) >= alpha
        too_few, enough = np.where(reached, too_few, middle), np.where(reached, middle, enough)
    certain = (probability_s <= 0) | (probability_s >= 1) | (alpha <= 0) | (alpha >= 1)
    return fail_where((trials < 0) | certain, NUM, enough)


@function("NEGBINOM.DIST")
def negbinom_dist(number_f: Numbers, number_s: Numbers, probability_s: Numbers, cumulative: Logicals) -> Numbers:
    """The probability of at most, or exactly, so many failures before a number of successes."""
    failures, successes = np.floor(number_f), np.floor(number_s)
    exactly = probability_s * binomial_mass(successes - 1, failures, probability_s)
    result = np.where(cumulative, special.betainc(successes, failures + 1, probability_s), exactly)
    return fail_where((failures < 0) | (successes < 1) | (probability_s <= 0) | (probability_s >= 1), NUM, result)


@function("NEGBINOMDIST")
def negbinomdist(number_f: Numbers, number_s: Numbers, probability_s: Numbers) -> Numbers:
    """The probability of exactly so many failures before a number of successes."""
    return negbinom_dist(number_f, number_s, probability_s, False)


@function("HYPGEOM.DIST")
def hypgeom_dist(
    sample_s: float, number_sample: float, population_s: float, number_pop: float, cumulative: bool
) -> float:
    """The probability of at most, or exactly, so many successes in a sample drawn without replacement."""
    found, drawn, successes, size = np.floor([sample_s, number_sample, population_s, number_pop])
    if found < 0 or not (0 <= drawn <= size and 0 <= successes <= size):
        raise Fail(NUM)
    fewest, most = max(0.0, drawn + successes - size), min(drawn, successes)
    if found < fewest or found > most:
        return float(cumulative and found > most)
    if fewest == most or (cumulative and found == most):
        return 1.0
    first = last = found
    if cumulative:
        mean = drawn / size * successes
        reach = math.ceil(_TAIL_DEVIATIONS * (math.sqrt(mean) + 1))
        first, last = max(fewest, min(found, np.floor(mean)) - reach), min(found, np.floor(mean) + reach)
    if last - first > _MOST_TERMS:
        raise Fail(NUM)
    counts = first + np.arange(last - first + 1)
    return min(1.0, float(hypergeometric_mass(counts, drawn, successes, size - successes).sum()))


@function("HYPGEOMDIST")
def hypgeomdist(sample_s: float, number_sample: float, population_s: float, number_pop: float) -> float:
    """The probability of exactly so many successes in a sample drawn without replacement."""
    return hypgeom_dist(sample_s, number_sample, population_s, number_pop, False)
