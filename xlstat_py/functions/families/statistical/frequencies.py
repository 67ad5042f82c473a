"""How often numbers occur."""

from __future__ import annotations

import numpy as np

from ....model.grids import Areas, Array, Grid
from ....values.cells import Cells, is_number
from ....values.errors import NA, NUM, VALUE, Fail
from ...algorithms.statistics.centring import add_in_order
from ...algorithms.statistics.samples import ascending
from ...declaring.gathering import pairs_of, sample_of
from ...declaring.parameters import Numbers
from ...declaring.registry import function

_TOTAL_TOLERANCE = 1e-7
"""How far from 1 rounded probabilities may add up."""


def _modes(arguments: tuple[Grid | Areas | None, ...]) -> Cells:
    """The most frequent numbers, in the order in which they first appear."""
    if any(each is None or (isinstance(each, Grid) and each.size == 1 and each.at(0, 0) is None) for each in arguments):
        raise Fail(VALUE)
    # Unlike the other statistics, these skip text and logicals even when they are typed in.
    numbers = sample_of([each.used() if isinstance(each, Grid) else each for each in arguments])
    _, firsts, counts = np.unique(numbers, return_index=True, return_counts=True)
    if len(counts) == len(numbers):
        raise Fail(NA)
    return numbers[np.sort(firsts[counts == counts.max()])]


@function("MODE.SNGL", arrays=True)
def mode_sngl(*numbers: Grid | Areas | None) -> Numbers:
    """The most frequent number. Of several, the one that comes first."""
    return _modes(numbers)[0]


@function("MODE", arrays=True)
def mode(*numbers: Grid | Areas | None) -> Numbers:
    """The most frequent number. Unlike MODE.SNGL, it refuses text that is typed as an argument."""
    if any(isinstance(each, Grid) and each.typed and isinstance(each.at(0, 0), str) for each in numbers):
        raise Fail(VALUE)
    return mode_sngl(*numbers)


@function("MODE.MULT", arrays=True)
def mode_mult(*numbers: Grid | Areas | None) -> Cells:
    """All the most frequent numbers, as a column."""
    return _modes(numbers)[:, None]


@function("FREQUENCY", arrays=True)
def frequency(data_array: Grid | Areas, bins_array: Grid | Areas) -> Cells:
    """How many numbers fall in each bin, up to and including its limit, and then how many lie above all."""
    ordered = ascending(data_array)
    # An array of bins may have errors, as `D:D-0.1` has under a header.
    if type(bins_array) is Array and bins_array.size > 1:
        limits = (cells := bins_array.cells())[is_number(cells)]
    else:
        limits = sample_of([bins_array])
    if not len(limits):
        limits = np.zeros(1)
    # A stable sort gives the count to the first of equal limits, which formulas that count distinct values rely on.
    order = np.append(limits.argsort(kind="stable"), len(limits))
    counts = np.empty((len(order), 1))
    counts[order, 0] = np.diff(ordered.searchsorted(limits[order[:-1]], "right"), prepend=0, append=len(ordered))
    return counts


@function("PROB", arrays=True)
def prob(x_range: Grid, prob_range: Grid, lower_limit: float, upper_limit: float | None = None) -> Numbers:
    """The total probability of the values between two limits, or equal to the only one."""
    values, chances = pairs_of(x_range, prob_range)
    if abs(chances.sum() - 1) > _TOTAL_TOLERANCE or chances.min() < 0:
        raise Fail(NUM)
    highest = lower_limit if upper_limit is None else upper_limit
    return add_in_order(chances[(values >= lower_limit) & (values <= highest)])
