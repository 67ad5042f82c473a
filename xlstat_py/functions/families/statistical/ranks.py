"""The place at which a number stands in a sample."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ....model.grids import Areas, Grid
from ....values.cells import Cells, fail_where
from ....values.errors import NA, NUM, Fail
from ....values.rounding import round_toward_zero
from ...algorithms.statistics.samples import ascending, ascending_in_lanes, clean_ascending
from ...declaring.frame import Frame, Operand
from ...declaring.parameters import Numbers
from ...declaring.registry import function, shortcut


def _rank(ordered: Cells, number: Numbers, upwards: bool, average: bool) -> Numbers:
    below, through = ordered.searchsorted(number, "left"), ordered.searchsorted(number, "right")
    return _rank_from_counts(below if upwards else len(ordered) - through, through - below, average)


def _rank_from_counts(ahead: Numbers, ties: Numbers, average: bool) -> Numbers:
    return fail_where(ties == 0, NA, ahead + ((ties + 1) / 2 if average else 1.0))


@function("RANK.EQ", "RANK", references=(1,))
def rank_eq(number: float, ref: Grid | Areas, order: bool = False) -> Numbers:
    """The rank of a number, from the largest unless order is set. Ties share the best rank."""
    return _rank(ascending(ref), number, order, average=False)


@function("RANK.AVG", references=(1,))
def rank_avg(number: float, ref: Grid | Areas, order: bool = False) -> Numbers:
    """The rank of a number, from the largest unless order is set. Ties share their average rank."""
    return _rank(ascending(ref), number, order, average=True)


def _ranking_many(average: bool) -> Callable[..., Operand]:
    def rank_many(frame: Frame, number: Operand, ref: Operand, order: Operand = False) -> Operand:
        if type(order) not in (float, bool):
            return None
        if lanes := ascending_in_lanes(frame, ref, number):
            below, through = lanes.count_below(number), lanes.count_below(np.nextafter(number, np.inf))
            return _rank_from_counts(below if order else lanes.counts - through, through - below, average)
        ordered = clean_ascending(ref, number)
        return None if ordered is None else _rank(ordered, number, bool(order), average)

    return rank_many


shortcut(rank_eq)(_ranking_many(average=False))
shortcut(rank_avg)(_ranking_many(average=True))


def _percent_rank(array: Grid | Areas, x: float, significance: int | None, margin: int) -> float:
    """`margin` is how many steps the scale reaches beyond each end of the numbers."""
    ordered = ascending(array)
    digits = 3 if significance is None else significance
    if digits < 1:
        raise Fail(NUM)
    if not len(ordered) or not ordered.item(0) <= x <= ordered.item(-1):
        raise Fail(NA)
    if len(ordered) == 1:
        return 1.0
    below = int(np.searchsorted(ordered, x))
    upper = ordered.item(below)
    place = below if upper == x else below - 1 + (x - ordered.item(below - 1)) / (upper - ordered.item(below - 1))
    return round_toward_zero((place + margin) / (len(ordered) - 1 + 2 * margin), digits)


@function("PERCENTRANK.INC", "PERCENTRANK")
def percentrank_inc(array: Grid | Areas, x: float, significance: int | None = None) -> float:
    """The percentile at which x stands, from 0 to 1, cut off after three digits or as many as asked."""
    return _percent_rank(array, x, significance, margin=0)


@function("PERCENTRANK.EXC")
def percentrank_exc(array: Grid | Areas, x: float, significance: int | None = None) -> float:
    """The percentile at which x stands, where 0 and 1 lie one step outside the numbers."""
    return _percent_rank(array, x, significance, margin=1)
