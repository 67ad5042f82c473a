"""Counts, sums, averages and extremes of the cells that meet criteria."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce as fold
from operator import add
from typing import Any

import numpy as np

from ....model.grids import Area, MovingArea, reference
from ....syntax.addresses import MAX_COLS, MAX_ROWS
from ....values.cells import Cells, fail_where, is_error, is_number
from ....values.distinct import factorize, groups
from ....values.errors import DIV0, Fail
from ...algorithms.conditions.batches import select_all
from ...algorithms.conditions.criterion import Criterion
from ...algorithms.conditions.selection import select, used_shape
from ...algorithms.conditions.spans import Spans
from ...algorithms.conditions.tallies import counts_in_growing
from ...algorithms.statistics.centring import add_in_order
from ...declaring.frame import OMITTED, Frame, Operand
from ...declaring.operands import from_python
from ...declaring.parameters import AnyValue
from ...declaring.range_lanes import sizes_of
from ...declaring.registry import function, shortcut
from .counts_and_extremes import max_, min_

_PAIRS = ("Area", "AnyValue")
_LANES_WORTH_A_PASS, _FEW = 12, 50


def _count(conditions: Sequence[Any]) -> int:
    selection = select(conditions[::2], [Criterion.parse(each) for each in conditions[1::2]])
    return len(selection.positions) + selection.blanks


def _numbers(values: Area, conditions: Sequence[Any]) -> Cells:
    """The numbers at the places that meet all criteria. An error at one of them is raised."""
    selection = select(conditions[::2], [Criterion.parse(each) for each in conditions[1::2]], values)
    return selection.numbers_of(values)


def _resized(frame: Frame, values: Any, tested: Any) -> Any:
    """SUMIF and AVERAGEIF take only the corner of their last range, and the shape of the first."""
    if values is None:
        return tested
    (height, width), (own_height, own_width) = sizes_of(tested), sizes_of(values)
    if not np.count_nonzero((height != own_height) | (width != own_width)):
        return values
    frame.host.reached(frame.block)
    top, left, _, _ = values.edges
    return reference(values.sheet, top, left, top + height, left + width)


def _single_condition(frame: Frame, tested: Area, criterion: AnyValue, values: Area | None) -> Cells:
    if values is None or values.shape == tested.shape:
        return select([tested], [Criterion.parse(criterion)], values).numbers_of(values or tested)
    values = _resized(frame, values, tested)
    height, width = (
        min(values.rect.bottom, MAX_ROWS) - values.rect.top,
        min(values.rect.right, MAX_COLS) - values.rect.left,
    )
    return _numbers(values.part(0, 0, height, width), [tested.part(0, 0, height, width), criterion])


def _sum(numbers: Cells) -> float:
    """`add_in_order`, which for a few numbers costs more than Python does."""
    return fold(add, numbers.tolist(), 0.0) if len(numbers) <= _FEW else float(add_in_order(numbers))


def _average(numbers: Cells) -> float:
    if not len(numbers):
        raise Fail(DIV0)
    return _sum(numbers) / len(numbers)


@function("COUNTIF")
def countif(range: Area, criteria: AnyValue) -> int:
    """How many cells meet a criterion."""
    return _count([range, criteria])


@function("COUNTIFS", repeat=_PAIRS)
def countifs(criteria_range1: Area, criteria1: AnyValue, *more: Any) -> int:
    """At how many places every range meets its criterion."""
    return _count([criteria_range1, criteria1, *more])


@function("COUNTBLANK")
def countblank(range: Area) -> int:
    """How many cells are empty or hold empty text."""
    return _count([range, ""])


@function("SUMIF", listed_under="math")
def sumif(frame: Frame, range: Area, criteria: AnyValue, sum_range: Area | None = None) -> float:
    """The sum of the cells that meet a criterion, or of their counterparts in another range."""
    return _sum(_single_condition(frame, range, criteria, sum_range))


@function("SUMIFS", repeat=_PAIRS, listed_under="math")
def sumifs(sum_range: Area, criteria_range1: Area, criteria1: AnyValue, *more: Any) -> float:
    """The sum of the numbers at the places where every range meets its criterion."""
    return _sum(_numbers(sum_range, [criteria_range1, criteria1, *more]))


@function("AVERAGEIF")
def averageif(frame: Frame, range: Area, criteria: AnyValue, average_range: Area | None = None) -> float:
    """The mean of the cells that meet a criterion, or of their counterparts in another range."""
    return _average(_single_condition(frame, range, criteria, average_range))


@function("AVERAGEIFS", repeat=_PAIRS)
def averageifs(average_range: Area, criteria_range1: Area, criteria1: AnyValue, *more: Any) -> float:
    """The mean of the numbers at the places where every range meets its criterion."""
    return _average(_numbers(average_range, [criteria_range1, criteria1, *more]))


@function("MAXIFS", repeat=_PAIRS)
def maxifs(max_range: Area, criteria_range1: Area, criteria1: AnyValue, *more: Any) -> float:
    """The largest number at the places where every range meets its criterion, or 0."""
    return max_(_numbers(max_range, [criteria_range1, criteria1, *more]))


@function("MINIFS", repeat=_PAIRS)
def minifs(min_range: Area, criteria_range1: Area, criteria1: AnyValue, *more: Any) -> float:
    """The smallest number at the places where every range meets its criterion, or 0."""
    return min_(_numbers(min_range, [criteria_range1, criteria1, *more]))


@shortcut(countif, countifs)
def _count_all(frame: Frame, *conditions: Operand) -> Cells | None:
    is_list = len(conditions) == 2 and type(conditions[0]) is Area and np.ndim(conditions[1]) == 2
    if is_list and (counts := counts_in_growing(*conditions)) is not None:
        return counts
    batch = select_all(frame, conditions, counting=True)
    return batch and batch.counts.astype(np.float64).reshape(batch.shape)


@shortcut(countblank)
def _count_all_blanks(frame: Frame, tested: Operand) -> Cells | None:
    return _count_all(frame, tested, "")


def _sums(spans: Spans, values: Cells) -> Cells:
    return spans.total(np.where(is_number(values), values, 0.0))


def _averages(spans: Spans, values: Cells) -> Cells:
    counts = spans.tally(is_number(values))
    return fail_where(counts == 0, DIV0, _sums(spans, values) / counts)


def _maxima(spans: Spans, values: Cells) -> Cells:
    return np.nan_to_num(spans.extreme(np.maximum, np.where(is_number(values), values, -np.inf), 0.0), neginf=0.0)


def _minima(spans: Spans, values: Cells) -> Cells:
    return -_maxima(spans, -values)


def _reduced(reduce: Callable[[Spans, Cells], Cells], spans: Spans, values: Cells) -> Cells:
    results, errors = reduce(spans, values), is_error(values)
    if np.count_nonzero(errors):
        first = spans.extreme(np.minimum, np.where(errors, np.arange(len(errors)), np.inf), np.inf)
        results[first < np.inf] = values[first[first < np.inf].astype(np.intp)]
    return results


def _reduced_across(
    reduce: Callable[[Spans, Cells], Cells], frame: Frame, values: MovingArea, conditions: Sequence[Operand]
) -> Cells | None:
    """Where only the range of values moves, as along a row of a report, all lanes share one sort."""
    ranges = conditions[::2]
    if any(type(area) is not Area or area.shape != values.common_shape() for area in ranges):
        return None
    examples, places = factorize([edge for edge in values.edges if type(edge) is not int])
    if len(examples) * _LANES_WORTH_A_PASS > frame.size or any(np.ndim(each) > 1 for each in conditions[1::2]):
        return None
    if (batch := select_all(frame, conditions)) is None:
        return None
    results, shape = np.empty(frame.size), used_shape(ranges)
    for lanes in groups(places):
        cells = values.lane(lanes[0]).part(0, 0, *shape).cells().ravel()
        results[lanes] = _reduced(reduce, batch.spans.of(lanes), cells)
    return results


def _for_many_conditions(reduce: Callable[[Spans, Cells], Cells]) -> Callable[..., Operand]:
    def reduce_all(frame: Frame, values: Operand, *conditions: Operand) -> Operand:
        if type(values) is MovingArea and (across := _reduced_across(reduce, frame, values, conditions)) is not None:
            return from_python(across)
        batch = select_all(frame, conditions, values) if type(values) in (Area, MovingArea) else None
        if batch is None or batch.values is None:
            return None
        return from_python(_reduced(reduce, batch.spans, batch.values).reshape(batch.shape))

    return reduce_all


def _for_one_condition(reduce: Callable[[Spans, Cells], Cells]) -> Callable[..., Operand]:
    def reduce_all(frame: Frame, tested: Operand, criterion: Operand, values: Operand = OMITTED) -> Operand:
        values = tested if values is OMITTED else values
        if not {type(tested), type(values)} <= {Area, MovingArea}:
            return None
        return _for_many_conditions(reduce)(frame, _resized(frame, values, tested), tested, criterion)

    return reduce_all


shortcut(sumif)(_for_one_condition(_sums))
shortcut(averageif)(_for_one_condition(_averages))
shortcut(sumifs)(_for_many_conditions(_sums))
shortcut(averageifs)(_for_many_conditions(_averages))
shortcut(maxifs)(_for_many_conditions(_maxima))
shortcut(minifs)(_for_many_conditions(_minima))
