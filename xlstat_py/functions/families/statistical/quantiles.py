"""The number that stands at some place in a sorted sample."""

from __future__ import annotations

import math

import numpy as np

from ....model.grids import Areas, Grid, MovingArea
from ....values.cells import Cells, tidy_cells
from ....values.errors import NUM, Fail
from ....values.rounding import round_toward_zero
from ...algorithms.statistics.centring import mean
from ...algorithms.statistics.samples import ascending_in_lanes, clean_ascending, some_ascending
from ...declaring.frame import Frame, Operand
from ...declaring.parameters import Numbers, Sample
from ...declaring.range_lanes import all_clean
from ...declaring.registry import function, shortcut
from ...declaring.skipping import non_numbers


@function("MEDIAN")
def median(numbers: Sample) -> Numbers:
    """The middle number, or the mean of the two in the middle."""
    size = numbers.shape[-1]
    if not size:
        raise Fail(NUM)
    ordered = np.sort(numbers, axis=-1)
    return ordered[..., (size - 1) // 2] / 2 + ordered[..., size // 2] / 2


@shortcut(median)
def _many_medians(frame: Frame, *ranges: Operand) -> Operand:
    lanes = ascending_in_lanes(frame, ranges[0], 0.0) if len(ranges) == 1 and type(ranges[0]) is MovingArea else None
    if lanes is None or not all_clean(frame, lanes.counts > 0):
        return None
    return tidy_cells(lanes.at((lanes.counts - 1) // 2) / 2 + lanes.at(lanes.counts // 2) / 2)


def _place(count: Numbers, k: Numbers, largest: bool) -> Numbers:
    """A fraction of k is dropped from the place counted upwards, so that LARGE rounds k up."""
    return np.intp(count - k if largest else k - 1)


def _checked_kth(array: Grid | Areas, k: float, largest: bool) -> Numbers:
    ordered = some_ascending(array)
    if not 1 <= k <= len(ordered):
        raise Fail(NUM)
    return ordered[_place(len(ordered), k, largest)]


@function("LARGE", skips=non_numbers(0))
def large(array: Grid | Areas, k: float) -> Numbers:
    """The k-th largest number."""
    return _checked_kth(array, k, largest=True)


@function("SMALL", skips=non_numbers(0))
def small(array: Grid | Areas, k: float) -> Numbers:
    """The k-th smallest number."""
    return _checked_kth(array, k, largest=False)


def _many_kth(frame: Frame, array: Operand, k: Operand, largest: bool) -> Operand:
    if lanes := ascending_in_lanes(frame, array, k):
        return lanes.at(_place(lanes.counts, k, largest)) if all_clean(frame, (k >= 1) & (k <= lanes.counts)) else None
    ordered = clean_ascending(array, k)
    if ordered is None or k.min() < 1 or k.max() > len(ordered):
        return None
    return ordered[_place(len(ordered), k, largest)]


@shortcut(large)
def _many_large(frame: Frame, array: Operand, k: Operand) -> Operand:
    return _many_kth(frame, array, k, largest=True)


@shortcut(small)
def _many_small(frame: Frame, array: Operand, k: Operand) -> Operand:
    return _many_kth(frame, array, k, largest=False)


def _interpolate(ordered: Cells, rank: float) -> float:
    """The value at a rank between 1 and n."""
    if not 1 <= rank <= len(ordered):
        raise Fail(NUM)
    whole = int(rank)
    below = ordered.item(whole - 1)
    return below if rank == whole else below + (rank - whole) * (ordered.item(whole) - below)


@function("PERCENTILE.INC", "PERCENTILE", skips=non_numbers(0))
def percentile_inc(array: Grid | Areas, k: float) -> float:
    """The k-th percentile, where 0 is the smallest number and 1 the largest."""
    ordered = some_ascending(array)
    if not 0 <= k <= 1:
        raise Fail(NUM)
    return _interpolate(ordered, k * (len(ordered) - 1) + 1)


@function("PERCENTILE.EXC", skips=non_numbers(0))
def percentile_exc(array: Grid | Areas, k: float) -> float:
    """The k-th percentile, where 0 and 1 lie one step outside the numbers."""
    ordered = some_ascending(array)
    return _interpolate(ordered, k * (len(ordered) + 1))


def _quarters(quart: float) -> float:
    return math.floor(quart) / 4


@function("QUARTILE.INC", "QUARTILE", skips=non_numbers(0))
def quartile_inc(array: Grid | Areas, quart: float) -> float:
    """A quartile, from 0 for the smallest number to 4 for the largest."""
    return percentile_inc(array, _quarters(quart))


@function("QUARTILE.EXC", skips=non_numbers(0))
def quartile_exc(array: Grid | Areas, quart: float) -> float:
    """Quartile 1, 2 or 3, placed as by PERCENTILE.EXC."""
    return percentile_exc(array, _quarters(quart))


@shortcut(percentile_inc)
def _many_percentiles(frame: Frame, array: Operand, k: Operand) -> Operand:
    lanes = ascending_in_lanes(frame, array, k)
    if lanes is None or not all_clean(frame, (k >= 0) & (k <= 1) & (lanes.counts > 0)):
        return None
    share, whole = np.modf(k * (lanes.counts - 1) + 1)
    below, above = lanes.at(whole - 1), lanes.at(np.minimum(whole, lanes.counts - 1))
    return tidy_cells(np.where(share == 0, below, below + share * (above - below)))


@shortcut(quartile_inc)
def _many_quartiles(frame: Frame, array: Operand, quart: Operand) -> Operand:
    return _many_percentiles(frame, array, _quarters(quart)) if type(quart) is float else None


@function("TRIMMEAN", skips=non_numbers(0))
def trimmean(array: Grid | Areas, percent: float) -> Numbers:
    """The mean after a share of the numbers is dropped, half from each end."""
    ordered = some_ascending(array)
    if not 0 <= percent < 1:
        raise Fail(NUM)
    dropped = min(int(round_toward_zero(len(ordered) * percent / 2)), (len(ordered) - 1) // 2)
    return mean(ordered[dropped : len(ordered) - dropped])
