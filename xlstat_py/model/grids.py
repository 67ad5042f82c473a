"""What a function sees of a range or an array."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np

from ..syntax.addresses import MAX_COLS, MAX_ROWS, Rect
from ..values.cells import Cells, Ints, Scalar, is_blank
from ..values.environment import current, pool
from ..values.errors import NUM, Fail
from .sheet import Sheet

T = TypeVar("T")
G = TypeVar("G")
MAX_ARRAY_CELLS = 54_000_000
"""Just above Excel's own limit for an array, 53,687,091."""
_FITS_THE_CACHE = 1 << 21
_MANY_RANGES = 16
_WORK_TO_READ, _WORK_TO_MAKE, _WORK_OF_FRESH_MEMORY = 1, 4, 25


def check_array_size(rows: int, cols: int, work: int = _WORK_TO_MAKE) -> None:
    """Call before making an array whose size a formula chose."""
    if rows * cols > MAX_ARRAY_CELLS:
        raise Fail(NUM)
    current().meter.array(rows * cols, work if rows * cols <= _FITS_THE_CACHE else _WORK_OF_FRESH_MEMORY)


class Grid:
    """A rectangle of values: an `Area` of a sheet or an `Array`. What it returns is only for reading."""

    __slots__ = ()
    typed = False
    """Whether it is a single value that was written or computed in place, where a range could have stood."""

    @property
    def shape(self) -> tuple[int, int]:
        raise NotImplementedError

    @property
    def size(self) -> int:
        height, width = self.shape
        return height * width

    def cells(self) -> Cells:
        """All of it, as a 2-D array."""
        raise NotImplementedError

    def used(self) -> Cells:
        """Like `cells`, but it may stop early where only blanks follow. This is what keeps `A:A` cheap."""
        return self.cells()

    def at(self, row: int, col: int) -> Scalar:
        raise NotImplementedError

    def part(self, row: int, col: int, height: int, width: int) -> Grid:
        """A rectangle inside this one. Nothing is read yet."""
        raise NotImplementedError

    def memo(self, build: Callable[..., T], *key: Hashable) -> T:
        """`build(self, *key)`, kept for other formulas that use the same range. It may read only this grid."""
        raise NotImplementedError

    def values(self) -> list[Scalar]:
        """The used values in reading order."""
        return pool().unbox_all(self.used())


class Array(Grid):
    __slots__ = ("_cells", "_memos", "typed")

    def __init__(self, cells: Cells, typed: bool = False) -> None:
        self._cells, self.typed = cells, typed
        self._memos: dict[Hashable, Any] = {}

    @property
    def shape(self) -> tuple[int, int]:
        return self._cells.shape

    def cells(self) -> Cells:
        return self._cells

    def at(self, row: int, col: int) -> Scalar:
        return pool().unbox(self._cells.item(row, col))

    def part(self, row: int, col: int, height: int, width: int) -> Array:
        key = row, col, height, width
        if key not in self._memos:
            self._memos[key] = Array(self._cells[row : row + height, col : col + width])
        return self._memos[key]

    def memo(self, build: Callable[..., T], *key: Hashable) -> T:
        if (build, key) not in self._memos:
            self._memos[build, key] = build(self, *key)
        return self._memos[build, key]


class Area(Grid):
    """A reference to a rectangle of one sheet."""

    __slots__ = ("rect", "sheet")

    def __init__(self, sheet: Sheet, rect: Rect) -> None:
        self.sheet, self.rect = sheet, rect

    @property
    def shape(self) -> tuple[int, int]:
        top, left, bottom, right = self.rect
        return bottom - top, right - left

    @property
    def edges(self) -> Rect:
        """As a MovingArea has them."""
        return self.rect

    def cells(self) -> Cells:
        check_array_size(*self.shape, _WORK_TO_READ)
        return self.sheet.read(self.rect)

    def used(self) -> Cells:
        rect = self.sheet.store.clip(self.rect)
        check_array_size(*rect.shape, _WORK_TO_READ)
        return self.sheet.read(rect)

    def at(self, row: int, col: int) -> Scalar:
        return self.sheet.value(self.rect.top + row, self.rect.left + col)

    def part(self, row: int, col: int, height: int, width: int) -> Area:
        top, left = self.rect.top + row, self.rect.left + col
        return Area(self.sheet, Rect(top, left, top + height, left + width))

    def memo(self, build: Callable[..., T], *key: Hashable) -> T:
        store, (height, width) = self.sheet.store, self.shape
        cells = min(height, store.height) * min(width, store.width)
        return self.sheet.memo((self.rect, build, key), cells, lambda: build(self, *key))

    def is_one_of_many(self, key: Hashable) -> bool:
        """Whether several other ranges have asked with this key since the sheet last changed."""
        seen: set[Rect] = self.sheet.memo((set, key), 0, set)
        if len(seen) < _MANY_RANGES:
            seen.add(self.rect)
        return len(seen) == _MANY_RANGES

    def finished_below(self) -> Area | None:
        """Its one column on down to the last stored row, if many ranges start where it does and no cell is pending."""
        top, left, bottom, right = self.rect
        if right - left > 1 or bottom - top < _MANY_RANGES or not self.is_one_of_many((top, left)):
            return None
        below = Area(self.sheet, Rect(top, left, max(bottom, self.sheet.store.height), right))
        return below if below.memo(_is_finished) else None

    def without_blank_end(self) -> Area:
        """Whole rows and columns end with the last that holds something."""
        height, width = self.shape
        if height < MAX_ROWS and width < MAX_COLS:
            return self
        rows, cols = (~is_blank(self.used())).nonzero()
        height = height if height < MAX_ROWS else int(rows.max(initial=0)) + 1
        return self.part(0, 0, height, width if width < MAX_COLS else int(cols.max(initial=0)) + 1)

    def __str__(self) -> str:
        return self.sheet.label(self.rect)


def _is_finished(area: Area) -> bool:
    return not len(area.sheet.pending_in(area.rect))


class Areas:
    """A union such as `(A1:B2,D4)`, or the same rectangle on a run of sheets."""

    __slots__ = ("across_sheets", "areas")

    def __init__(self, areas: list[Area], across_sheets: bool = False) -> None:
        self.areas, self.across_sheets = areas, across_sheets


def grids_of(reference: G | Areas) -> Sequence[G | Area]:
    return reference.areas if isinstance(reference, Areas) else [reference]


class AreaArray:
    """An array of references or errors, as OFFSET and INDIRECT give when an argument is an array."""

    __slots__ = ("items",)

    def __init__(self, items: np.ndarray) -> None:
        self.items = items


class MovingArea:
    """A reference that differs between the cells of a batch. Each edge is an integer or has one per cell."""

    __slots__ = ("_ends", "bottom", "left", "right", "sheet", "top")

    def __init__(self, sheet: Sheet, top: Any, left: Any, bottom: Any, right: Any) -> None:
        self.sheet, self.top, self.left, self.bottom, self.right = sheet, top, left, bottom, right
        self._ends: tuple[Rect, Rect] | None = None
        """If it is known to slide, its first range and its hull."""

    @classmethod
    def sliding(cls, first: Area, count: int, down: bool) -> MovingArea | None:
        """One that moves a cell further for each lane, as `A1:D1` does when it is copied. None if it would wrap."""
        top, left, bottom, right = first.rect
        hull = Rect(top, left, bottom + count - 1, right) if down else Rect(top, left, bottom, right + count - 1)
        if hull.bottom > MAX_ROWS or hull.right > MAX_COLS:
            return None
        if down:
            area = cls(first.sheet, np.arange(top, top + count), left, np.arange(bottom, bottom + count), right)
        else:
            area = cls(first.sheet, top, np.arange(left, left + count), bottom, np.arange(right, right + count))
        area._ends = first.rect, hull
        return area

    @property
    def edges(self) -> tuple[Any, Any, Any, Any]:
        return self.top, self.left, self.bottom, self.right

    def hull(self) -> Rect:
        """The smallest rectangle around the ranges of all lanes."""
        if self._ends:
            return self._ends[1]
        return Rect(int(np.min(self.top)), int(np.min(self.left)), int(np.max(self.bottom)), int(np.max(self.right)))

    def common_shape(self) -> tuple[int, int] | None:
        """Its height and width, if all cells of the batch agree on them."""
        if self._ends:
            return self._ends[0].shape
        height, width = _common(self.bottom - self.top), _common(self.right - self.left)
        return None if height is None or width is None else (height, width)

    def moves_with(self, other: MovingArea) -> bool:
        """Whether their heights agree and they stay equally far apart, both in rows and in columns."""
        top, left, bottom, right = (theirs - ours for ours, theirs in zip(self.edges, other.edges, strict=True))
        return not (np.ptp(top) or np.ptp(left) or np.ptp(right) or np.any(top != bottom))

    def windows(self, height: int, width: int) -> Cells:
        """The cells, as an array of (batch, height, width)."""
        if self._ends and self._ends[0].shape == (height, width):
            if height == 1 and type(self.left) is int:
                return self.sheet.read(self._ends[1])[:, None, :].copy()
            if width == 1 and type(self.top) is int:
                return self.sheet.read(self._ends[1]).T[:, :, None].copy()
        rows = np.reshape(self.top, (-1, 1, 1)) + np.arange(height)[:, None]
        return self.sheet.take(rows, np.reshape(self.left, (-1, 1, 1)) + np.arange(width))

    def lane(self, lane: int) -> Area:
        return Area(self.sheet, Rect(*[edge if type(edge) is int else edge.item(lane) for edge in self.edges]))

    def subset(self, lanes: Ints) -> MovingArea:
        return MovingArea(self.sheet, *[edge if type(edge) is int else edge[lanes] for edge in self.edges])


def _common(sizes: Any) -> int | None:
    if type(sizes) is int:
        return sizes
    first: int = sizes.item(0)
    return None if np.count_nonzero(sizes != first) else first


def reference(sheet: Sheet, top: Any, left: Any, bottom: Any, right: Any) -> Area | MovingArea:
    """An Area if every edge is a plain integer, else a MovingArea."""
    if type(top) is int and type(left) is int and type(bottom) is int and type(right) is int:
        return Area(sheet, Rect(top, left, bottom, right))
    return MovingArea(sheet, top, left, bottom, right)
