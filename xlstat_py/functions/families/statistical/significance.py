"""Tests of significance, and confidence intervals for a mean."""

from __future__ import annotations

import numpy as np

from ....model.grids import Areas, Grid
from ....values.cells import Cells, fail_where, telling_error
from ....values.errors import DIV0, NA, NUM, Fail
from ...algorithms.statistics.centring import add_in_order, mean, size_of
from ...declaring.deferred import special
from ...declaring.gathering import pairs_of, sample_of
from ...declaring.parameters import Numbers
from ...declaring.registry import function
from .moments import stdev_s, var_s

_PAIRED, _EQUAL_VARIANCES, _UNEQUAL_VARIANCES = 1, 2, 3


def _pass_on_errors(*grids: Grid) -> None:
    """Any error of the first range comes before those of the second."""
    if error := telling_error(np.concatenate([grid.used().ravel() for grid in grids])):
        raise Fail(error)


def _two_samples(array1: Grid, array2: Grid) -> tuple[Cells, Cells]:
    _pass_on_errors(array1, array2)
    return sample_of([array1]), sample_of([array2])


def _ratio(dividend: Numbers, divisor: Numbers) -> Numbers:
    if not divisor:
        raise Fail(DIV0)
    return dividend / divisor


def _paired_t(array1: Grid, array2: Grid) -> tuple[float, float]:
    differences = np.subtract(*pairs_of(array1, array2))
    return _ratio(mean(differences), np.sqrt(var_s(differences) / len(differences))), len(differences) - 1


def _pooled_t(x: Cells, y: Cells) -> tuple[float, float]:
    m, n = len(x), len(y)
    variance = (var_s(x) * (m - 1) + var_s(y) * (n - 1)) / (m + n - 2)
    return _ratio(mean(x) - mean(y), np.sqrt(variance * (1 / m + 1 / n))), m + n - 2


def _welch_t(x: Cells, y: Cells) -> tuple[float, float]:
    u, v = var_s(x) / len(x), var_s(y) / len(y)
    share = _ratio(u, u + v)
    return (mean(x) - mean(y)) / np.sqrt(u + v), 1 / (share**2 / (len(x) - 1) + (1 - share) ** 2 / (len(y) - 1))


@function("T.TEST", "TTEST", arrays=True)
def t_test(array1: Grid, array2: Grid, tails: int, type: int) -> Numbers:
    """The p-value of Student's t-test: type 1 is paired, 2 assumes equal variances and 3 is Welch's."""
    if tails not in (1, 2) or type not in (_PAIRED, _EQUAL_VARIANCES, _UNEQUAL_VARIANCES):
        raise Fail(NUM)
    if type == _PAIRED:
        t, freedom = _paired_t(array1, array2)
    else:
        t, freedom = (_pooled_t if type == _EQUAL_VARIANCES else _welch_t)(*_two_samples(array1, array2))
    return tails * special.stdtr(freedom, -abs(t))


@function("F.TEST", "FTEST", arrays=True)
def f_test(array1: Grid, array2: Grid) -> Numbers:
    """The two-tailed p-value of the F-test that two variances are equal."""
    x, y = _two_samples(array1, array2)
    ratio = _ratio(var_s(x), var_s(y))
    if not ratio:
        raise Fail(DIV0)
    return 2 * min(tail(len(x) - 1, len(y) - 1, ratio) for tail in (special.fdtr, special.fdtrc))


@function("Z.TEST", "ZTEST")
def z_test(array: Grid | Areas, x: float, sigma: float | None = None) -> Numbers:
    """The one-tailed p-value of the z-test that the mean exceeds x. Without sigma, the sample's own is used."""
    numbers = sample_of([array])
    if not len(numbers):
        raise Fail(NA)
    if sigma is not None and sigma <= 0:
        raise Fail(NUM)
    standard_error = (sigma or stdev_s(numbers)) / np.sqrt(size_of(numbers, least=2))
    return special.ndtr(_ratio(x - mean(numbers), standard_error))


@function("CHISQ.TEST", "CHITEST", arrays=True)
def chisq_test(actual_range: Grid, expected_range: Grid) -> Numbers:
    """The p-value of Pearson's chi-squared test of observed against expected counts."""
    if actual_range.size != expected_range.size or actual_range.size == 1:
        raise Fail(NA)
    _pass_on_errors(actual_range, expected_range)
    actual, expected = pairs_of(actual_range, expected_range)
    if not len(expected) or not expected.all():
        raise Fail(DIV0)
    statistic = add_in_order(np.square(actual - expected) / expected)
    if statistic < 0:
        raise Fail(NUM)
    rows, cols = actual_range.shape
    return special.chdtrc(max(rows - 1, 1) * max(cols - 1, 1), statistic)


def _half_width(quantile: Numbers, alpha: Numbers, standard_dev: Numbers, size: Numbers) -> Numbers:
    """`quantile` is that of alpha / 2 in the lower tail, and NaN if no degree of freedom is left."""
    width = fail_where(np.isnan(quantile), DIV0, -quantile * standard_dev / np.sqrt(size))
    return fail_where((alpha <= 0) | (alpha >= 1) | (standard_dev <= 0) | (size < 1), NUM, width)


@function("CONFIDENCE.NORM", "CONFIDENCE")
def confidence_norm(alpha: Numbers, standard_dev: Numbers, size: Numbers) -> Numbers:
    """Half the width of the confidence interval for a mean, from the normal distribution."""
    return _half_width(special.ndtri(alpha / 2), alpha, standard_dev, np.trunc(size))


@function("CONFIDENCE.T")
def confidence_t(alpha: Numbers, standard_dev: Numbers, size: Numbers) -> Numbers:
    """Half the width of the confidence interval for a mean, from Student's t distribution."""
    size = np.trunc(size)
    return _half_width(special.stdtrit(size - 1, alpha / 2), alpha, standard_dev, size)
