"""The cells that meet some criteria, for one formula at a time."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, reduce
from operator import and_
from typing import NamedTuple

import numpy as np

from ....model.grids import Area, Grid
from ....model.sheet import Sheet
from ....syntax.addresses import Rect
from ....values.cells import Cells, Ints, Mask, all_numbers, bits, is_text
from ....values.distinct import factorize
from ....values.environment import pool
from ....values.errors import VALUE, Fail
from ....values.wildcards import SearchableTexts
from ...declaring.gathering import numbers_among
from ...declaring.operands import boxed
from ...declaring.range_lanes import pick
from .criterion import ORDERINGS, Criterion, equality_keys, visible

_SCANS_BEFORE_AN_INDEX = 8
_WORTH_AN_INDEX = 512
_WORTH_POSITIONS = 16384
"""Up to this many cells, kept masks are combined faster than positions are narrowed."""
_KEPT_MASKS, _WORTH_NARROWING = 64, 6
_FEW_OF_MANY = 64


class Tested:
    """A range that criteria are tested on. What several formulas ask of it is worked out once."""

    def __init__(self, grid: Grid) -> None:
        self.cells = grid.cells().ravel()
        self._scans = 0
        self._masks: dict[tuple[Criterion, type], Mask] = {}
        self._positions: dict[tuple[Criterion, type], Ints | None] = {}
        self._rows: dict[tuple[Criterion, type], Ints | None] = {}

    @cached_property
    def keys(self) -> Ints:
        return bits(equality_keys(self.cells))

    @cached_property
    def _grouped(self) -> tuple[Ints, Ints]:
        order = self.keys.argsort(kind="stable")
        return order, self.keys[order]

    def equal_to(self, criterion: Criterion) -> Ints:
        """The positions that meet an equality."""
        key = bits(boxed(criterion.operand))
        self._scans += 1
        if self._scans <= _SCANS_BEFORE_AN_INDEX or len(self.cells) < _WORTH_AN_INDEX:
            return (self.keys == key).nonzero()[0]
        order, keys = self._grouped
        return order[keys.searchsorted(key) : keys.searchsorted(key, "right")]

    def rows_equal_to(self, criterion: Criterion) -> Ints | None:
        """`equal_to`, kept. None unless the criterion is an equality that no blank meets."""
        key = criterion, type(criterion.operand)
        if key not in self._rows:
            is_keyed = criterion.is_equality and criterion.operand is not None
            self._rows[key] = self.equal_to(criterion) if is_keyed else None
        return self._rows[key]

    def mask(self, criterion: Criterion) -> Mask:
        # Python takes TRUE for 1, so the type is part of the key.
        key = criterion, type(criterion.operand)
        if key not in self._masks:
            if len(self._masks) >= _KEPT_MASKS:
                del self._masks[oldest := next(iter(self._masks))]
                self._positions.pop(oldest, None)
            self._masks[key] = self._test(criterion)
        return self._masks[key]

    def asked_again(self, criterion: Criterion) -> Ints | None:
        """The positions that meet a criterion, if it has been tested before and few enough do."""
        key = criterion, type(criterion.operand)
        if key not in self._masks:
            return None
        if key not in self._positions:
            is_narrow = np.count_nonzero(mask := self._masks[key]) * _WORTH_NARROWING <= len(self.cells)
            self._positions[key] = mask.nonzero()[0] if is_narrow else None
        return self._positions[key]

    @cached_property
    def _texts(self) -> tuple[SearchableTexts, Ints]:
        """The distinct texts, and each cell's index among them, which is -1 where it holds no text."""
        at = is_text(self.cells).nonzero()[0]
        examples, codes = factorize([bits(self.cells)[at]])
        indexes = np.full(len(self.cells), -1)
        indexes[at] = codes
        return SearchableTexts([visible(str(text)) for text in pool().unbox_all(self.cells[at[examples]])]), indexes

    @cached_property
    def _by_text(self) -> tuple[Ints, list[int]]:
        """The positions in the order of their texts' indexes, and where those of each text start."""
        searchable, indexes = self._texts
        order = indexes.argsort(kind="stable")
        return order, indexes[order].searchsorted(np.arange(len(searchable.texts) + 1)).tolist()

    def few_fitting(self, criterion: Criterion) -> Ints | None:
        """The positions that fit a pattern, if many are tried on a long range and this one fits few of its texts."""
        if len(self._masks) < _SCANS_BEFORE_AN_INDEX or len(self.cells) < _WORTH_POSITIONS // 4:
            return None
        if criterion.sign != "=" or not criterion.is_pattern or (criterion, str) in self._masks:
            return None
        (order, starts), most = self._by_text, len(self.cells) // _FEW_OF_MANY
        pieces, count = [order[:0]], 0
        for index in self._texts[0].matching(criterion.pattern):
            pieces.append(order[starts[index] : starts[index + 1]])
            if (count := count + len(pieces[-1])) > most:
                return None
        return np.sort(np.concatenate(pieces))

    def _test(self, criterion: Criterion) -> Mask:
        if criterion.is_equality and criterion.operand is not None:
            return self.keys == bits(boxed(criterion.operand))
        if not criterion.is_pattern or criterion.sign in ORDERINGS or len(self.cells) < _WORTH_AN_INDEX:
            return criterion.test(self.cells)
        searchable, indexes = self._texts
        fits = np.zeros(len(searchable.texts) + 1, np.bool_)
        fits[list(searchable.matching(criterion.pattern))] = True
        return fits[indexes] == (criterion.sign == "=")

    def among(self, positions: Ints, criterion: Criterion) -> Ints:
        """Those of the positions that meet a criterion."""
        if criterion.is_equality:
            return positions[self.keys[positions] == bits(boxed(criterion.operand))]
        if isinstance(criterion.operand, str) and len(positions) * _FEW_OF_MANY > len(self.cells):
            return positions[self.mask(criterion)[positions]]
        return positions[criterion.test(self.cells[positions])]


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
    if len(conditions) > 1 and len(conditions[0][0].cells) <= _WORTH_POSITIONS:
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
    if right - left > 1 or bottom - top < _FEW_OF_MANY or not area.is_one_of_many(left):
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
