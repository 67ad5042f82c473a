"""The cells that meet some criteria, for one formula at a time."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

import numpy as np

from ....model.grids import Area
from ....model.sheet import Sheet
from ....syntax.addresses import Rect
from ....values.cells import Cells, Ints, all_numbers
from ....values.errors import VALUE, Fail
from ...declaring.gathering import numbers_among
from ...declaring.range_lanes import pick
from .criterion import Criterion
from .tested import FEW_OF_MANY, WORTH_POSITIONS, Tested


def _check_shapes(ranges: Sequence[Area]) -> None:
    top, left, bottom, right = ranges[0].rect
    for area in ranges[1:]:
        rect = area.rect
        if rect[2] - rect[0] != bottom - top or rect[3] - rect[1] != right - left:
            raise Fail(VALUE)


def used_shape(ranges: Sequence[Area]) -> tuple[int, int]:
    """The part of some ranges outside which all are blank. They have to be of one shape."""
    _check_shapes(ranges)
    height = width = 0
    for area in ranges:
        rows, cols = area.sheet.store.clip(area.rect).shape
        height, width = max(height, rows), max(width, cols)
    return max(height, 1), max(width, 1)


def tested(area: Area, shape: tuple[int, int]) -> Tested:
    return (area if area.shape == shape else area.part(0, 0, *shape)).memo(Tested)


def _where_all(conditions: Sequence[tuple[Tested, Criterion]]) -> Ints:
    return reduce(and_, [each.mask(criterion) for each, criterion in conditions]).nonzero()[0]


def positions_meeting(conditions: Sequence[tuple[Tested, Criterion]]) -> Ints:
    """The positions, in reading order, at which every range meets its criterion."""
    if len(conditions) == 1 and (few := conditions[0][0].few_fitting(conditions[0][1])) is not None:
        return few
    if len(conditions) > 1 and len(conditions[0][0].cells) <= WORTH_POSITIONS:
        return _where_all(conditions)
    equal = {at: each.equal_to(criterion) for at, (each, criterion) in enumerate(conditions) if criterion.is_equality}
    for at, (each, criterion) in enumerate(() if equal else conditions):
        if (known := each.asked_again(criterion)) is not None:
            equal[at] = known
    if equal:
        first = min(equal, key=lambda at: len(equal[at]))
        positions = equal[first]
        for each, criterion in (*conditions[:first], *conditions[first + 1 :]):
            positions = each.among(positions, criterion)
        return positions
    return _where_all(conditions)


class Matches(NamedTuple):
    positions: Ints
    width: int
    """Positions count through the used part of the ranges, which is this wide."""
    blanks: int
    """How many cells beyond the used part meet the criteria too."""

    def numbers_of(self, area: Area) -> Cells:
        """The numbers at these places. An error at one of them is raised."""
        store = area.sheet.store
        if self.width == 1 and area.rect.right - area.rect.left == 1 and (run := store.run(area.rect)):
            # Nothing pending or wrong can hide among numbers.
            cells = store.values[run.start : run.stop : run.step][self.positions]
            if all_numbers(cells):
                return cells
        return numbers_among(self._cells_of(area))

    def _cells_of(self, area: Area) -> Cells:
        return pick(area, self.positions, 0) if self.width == 1 else pick(area, *np.divmod(self.positions, self.width))


def _finished(sheet: Sheet, col: int) -> Tested | None:
    column = Area(sheet, Rect(0, col, sheet.store.height, col + 1))
    return None if len(sheet.pending_in(column.rect)) else Tested(column)


def _in_indexed_column(area: Area, criterion: Criterion) -> Ints | None:
    """The positions that meet an equality, if so many ranges lie in one column that they had better share an index."""
    sheet, (top, left, bottom, right) = area.sheet, area.rect
    if right - left > 1 or bottom - top < FEW_OF_MANY or not area.is_one_of_many(left):
        return None
    column = sheet.memo((_finished, left), sheet.store.height, lambda: _finished(sheet, left))
    rows = column.rows_equal_to(criterion) if column else None
    if rows is None:
        return None
    listed = rows.data
    return (
        rows[bisect_left(listed, top) : bisect_left(listed, bottom)] - top
        if top
        else rows[: bisect_left(listed, bottom)]
    )


def select(ranges: Sequence[Area], criteria: Sequence[Criterion], values: Area | None = None) -> Matches:
    """`values` is the range that the selection is then to be taken from."""
    every = ranges if values is None else [*ranges, values]
    for first, area in enumerate(ranges):
        if (found := _in_indexed_column(area, criteria[first])) is not None:
            _check_shapes(every)
            for at, other in enumerate(ranges):
                found = found if at == first else found[criteria[at].test(pick(other, found, 0))]
            return Matches(found, 1, 0)
    shape = used_shape(every)
    positions = positions_meeting([(tested(area, shape), each) for area, each in zip(ranges, criteria, strict=True)])
    beyond = ranges[0].size - shape[0] * shape[1]
    return Matches(positions, shape[1], beyond and beyond * all(each.accepts_blank for each in criteria))
