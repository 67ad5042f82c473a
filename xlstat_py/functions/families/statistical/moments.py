"""The centre, spread and shape of one sample."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ....values.cells import Cells, fail_where
from ....values.errors import DIV0, NA, NUM, Fail
from ...algorithms.statistics.centring import (
    deviations,
    mean,
    running_means,
    running_squared_deviations,
    size_of,
    squared_deviations,
    total,
)
from ...declaring.floats import leave
from ...declaring.parameters import Numbers, Sample, SampleA
from ...declaring.registry import function
from ..math.totals import sum_of_floats
from ..operators import snap_to_zero


def _mean_of_floats(numbers: Sequence[float]) -> float:
    """Longer samples are added in pairs, which is left to the body."""
    return sum_of_floats(numbers) / len(numbers) if len(numbers) <= 32 else leave()


@function("AVERAGE", on_floats=_mean_of_floats, running_nearly=running_means)
def average(numbers: Sample) -> Numbers:
    """The arithmetic mean of the numbers."""
    size, whole = size_of(numbers), total(numbers)
    return snap_to_zero(whole, whole - numbers[..., -1]) / size


@function("AVERAGEA", running_nearly=running_means)
def averagea(values: SampleA) -> Numbers:
    """The arithmetic mean, counting text as 0 and logicals as 0 and 1."""
    return average(values)


@function("GEOMEAN")
def geomean(numbers: Sample) -> Numbers:
    """The geometric mean of positive numbers."""
    if not numbers.shape[-1]:
        raise Fail(NUM)
    return fail_where(numbers.min(axis=-1) <= 0, NUM, np.exp(mean(np.log(numbers))))


@function("HARMEAN")
def harmean(numbers: Sample) -> Numbers:
    """The harmonic mean of positive numbers."""
    if not numbers.shape[-1]:
        raise Fail(NA)
    return fail_where(numbers.min(axis=-1) <= 0, NUM, 1 / mean(1 / numbers))


@function("DEVSQ", running_nearly=running_squared_deviations)
def devsq(numbers: Sample) -> Numbers:
    """The sum of the squared distances from the mean."""
    if not numbers.shape[-1]:
        raise Fail(NUM)
    return squared_deviations(numbers)


@function("AVEDEV")
def avedev(numbers: Sample) -> Numbers:
    """The average distance from the mean."""
    if not numbers.shape[-1]:
        raise Fail(NUM)
    return mean(np.abs(deviations(numbers)))


def _running_spread(lost: int, root: bool = False) -> Callable[[Cells], Cells]:
    """The variance of each prefix, or its root, with this many degrees of freedom lost."""

    def running(numbers: Cells) -> Cells:
        variances = running_squared_deviations(numbers) / (np.arange(1, len(numbers) + 1) - lost)
        return np.sqrt(variances) if root else variances

    return running


@function("VAR.S", "VAR", running_nearly=_running_spread(1))
def var_s(numbers: Sample) -> Numbers:
    """The variance estimated from a sample, with divisor n - 1."""
    return squared_deviations(numbers) / (size_of(numbers, least=2) - 1)


@function("VAR.P", "VARP", running_nearly=_running_spread(0))
def var_p(numbers: Sample) -> Numbers:
    """The variance of a whole population, with divisor n."""
    return squared_deviations(numbers) / size_of(numbers)


@function("STDEV.S", "STDEV", running_nearly=_running_spread(1, root=True))
def stdev_s(numbers: Sample) -> Numbers:
    """The standard deviation estimated from a sample, with divisor n - 1."""
    return np.sqrt(var_s(numbers))


@function("STDEV.P", "STDEVP", running_nearly=_running_spread(0, root=True))
def stdev_p(numbers: Sample) -> Numbers:
    """The standard deviation of a whole population, with divisor n."""
    return np.sqrt(var_p(numbers))


@function("VARA")
def vara(values: SampleA) -> Numbers:
    """The variance of a sample, counting text as 0 and logicals as 0 and 1."""
    return var_s(values)


@function("VARPA")
def varpa(values: SampleA) -> Numbers:
    """The variance of a population, counting text as 0 and logicals as 0 and 1."""
    return var_p(values)


@function("STDEVA")
def stdeva(values: SampleA) -> Numbers:
    """The standard deviation of a sample, counting text as 0 and logicals as 0 and 1."""
    return stdev_s(values)


@function("STDEVPA")
def stdevpa(values: SampleA) -> Numbers:
    """The standard deviation of a population, counting text as 0 and logicals as 0 and 1."""
    return stdev_p(values)


def _standard_moment(numbers: Sample, order: int, divisor: int, factor: float, offset: float = 0.0) -> Numbers:
    """`factor` times the sum of a power of the z-scores, less `offset`. `divisor` is that of the variance."""
    centred = deviations(numbers)
    spread = np.sqrt(total(centred * centred) / divisor)
    scores = centred / spread[..., None]
    squares = scores * scores
    return fail_where(spread == 0, DIV0, factor * total(squares * (scores if order == 3 else squares)) - offset)


@function("SKEW")
def skew(numbers: Sample) -> Numbers:
    """The skewness estimated from a sample."""
    n = size_of(numbers, least=3)
    return _standard_moment(numbers, 3, n - 1, n / ((n - 1) * (n - 2)))


@function("SKEW.P")
def skew_p(numbers: Sample) -> Numbers:
    """The skewness of a whole population."""
    n = size_of(numbers, least=3)
    return _standard_moment(numbers, 3, n, 1 / n)


@function("KURT")
def kurt(numbers: Sample) -> Numbers:
    """The excess kurtosis estimated from a sample."""
    n = size_of(numbers, least=4)
    factor = n * (n + 1) / ((n - 1) * (n - 2) * (n - 3))
    return _standard_moment(numbers, 4, n - 1, factor, 3 * (n - 1) ** 2 / ((n - 2) * (n - 3)))


@function("STANDARDIZE")
def standardize(x: Numbers, mean: Numbers, standard_dev: Numbers) -> Numbers:
    """How many standard deviations x lies above the mean."""
    return fail_where(standard_dev <= 0, NUM, (x - mean) / standard_dev)
