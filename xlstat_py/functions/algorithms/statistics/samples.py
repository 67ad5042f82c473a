"""The sorted numbers of a range, kept so that formulas which share the range share the sort."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....model.grids import Areas, Grid, MovingArea
from ....values.cells import Cells, Ints, all_numbers, is_error, is_number
from ....values.errors import NUM, ExcelError, Fail
from ...declaring.frame import Frame, Operand, varies
from ...declaring.gathering import sample_of
from ...declaring.operands import dereference
from ...declaring.parameters import Numbers, to_grid
from ...declaring.range_lanes import all_clean, strip_of
from .ranked_slices import RankedSlices

_MOST_SORTED_TOGETHER = 1024
_SHORT, _WORK_TO_RANK = 100, 300
_WORTH_RANKING, _LANES_WORTH_RANKING = 16, 32
"""The first is how many lanes have to read each cell."""


def ascending(array: Grid | Areas) -> Cells:
    """The numbers in order, which may be none. Raises the first error."""
    ordered = _sort(array) if isinstance(array, Areas) else array.memo(_sort)
    if isinstance(ordered, ExcelError):
        raise Fail(ordered)
    return ordered


def some_ascending(array: Grid | Areas) -> Cells:
    """`ascending`, or #NUM! if there are no numbers."""
    ordered = ascending(array)
    if not len(ordered):
        raise Fail(NUM)
    return ordered


def clean_ascending(array: Operand, wanted: Operand) -> Cells | None:
    """For a shortcut: `ascending`, if one range without errors is asked about a whole array of numbers."""
    if type(wanted) is not np.ndarray or not all_numbers(wanted) or varies(array):
        return None
    try:
        return ascending(array if type(array) is Areas else to_grid(array))
    except Fail:
        return None


class SortedLanes(NamedTuple):
    """The numbers of each lane's own range in order, with NaN after them."""

    rows: Cells
    counts: Ints

    def at(self, places: Numbers) -> Cells:
        return self.rows[np.arange(len(self.rows)), np.intp(places)]

    def count_below(self, limits: Numbers) -> Ints:
        return (self.rows < np.reshape(limits, (-1, 1))).sum(axis=1)


def _ranked(frame: Frame, area: MovingArea, wanted: Operand) -> RankedSlices | None:
    if frame.size < _LANES_WORTH_RANKING or (strip := strip_of(frame, area)) is None:
        return None
    usable = is_number(strip.cells)
    counts, errors = np.append(0, usable.cumsum()), np.append(0, is_error(strip.cells).cumsum())
    if not all_clean(frame, (errors[strip.starts] == errors[strip.stops]) & is_number(wanted)):
        return None
    frame.host.meter.work(_WORK_TO_RANK * (len(usable) + frame.size))
    return RankedSlices(strip.cells[usable], counts[strip.starts], counts[strip.stops])


def ascending_in_lanes(frame: Frame, area: Operand, wanted: Operand) -> SortedLanes | RankedSlices | None:
    """For a shortcut: `ascending` for each lane's own range or array without errors, each asked about one number."""
    if not (type(wanted) in (float, np.ndarray) and np.ndim(wanted) < 2):
        return None
    shape = area.common_shape() if type(area) is MovingArea else area.shape[1:] if np.ndim(area) == 3 else None
    if type(area) is MovingArea and (shape is None or shape[0] * shape[1] > _SHORT):
        overlap = np.mean((area.bottom - area.top) * (area.right - area.left)) * frame.size / area.hull().size
        if overlap > _WORTH_RANKING and (ranked := _ranked(frame, area, wanted)):
            return ranked
    if shape is None or shape[0] * shape[1] > _MOST_SORTED_TOGETHER:
        return None
    rows = np.reshape(dereference(frame, area), (-1, shape[0] * shape[1]))
    if len(rows) != frame.size or not all_clean(frame, ~is_error(rows).any(axis=1) & is_number(wanted)):
        return None
    return SortedLanes(np.sort(rows, axis=1), np.count_nonzero(is_number(rows), axis=1))


def _sort(array: Grid | Areas) -> Cells | ExcelError:
    try:
        return np.sort(sample_of([array]))
    except Fail as failure:
        return failure.error
