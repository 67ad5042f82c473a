"""Where a sheet's cells live: flat arrays in which each column has one run of rows."""

from __future__ import annotations

from bisect import bisect_right
from copy import copy
from typing import Any

import numpy as np

from ..syntax.addresses import MAX_COLS, MAX_ROWS, Rect
from ..values.cells import BLANK_CELL, Cells, Ints, is_pending
from ..values.environment import current
from ..values.errors import InputError
from ..values.meter import Exhausted

MAX_STORED_CELLS = 100_000_000
_ALWAYS_DENSE = 1 << 16
_BYTES_OF_A_CELL = 48
"""In the three arrays, and in the copies that growing and marking them take."""


class CellStore:
    """Gives each stored cell an address in three arrays. Address 0 stands for every cell that is not stored.

    `values` holds the current values, `stored` the values as they were read, and `owners` the number of the
    formula block that fills the cell (0 for none). Growing the store changes addresses.
    """

    def __init__(self) -> None:
        self.values: Cells = np.full(1, BLANK_CELL)
        self.stored: Cells = self.values.copy()
        self.owners: Ints = np.zeros(1, np.int32)
        self.last: Cells | None = None
        """In a workbook that iterates, the latest results of cells that are to be calculated again."""
        self._lay_out(np.zeros(0, np.int64), np.zeros(0, np.int64))

    def _lay_out(self, tops: Ints, bottoms: Ints) -> int:
        """Choose addresses for columns that run from `tops` to `bottoms`, and return how many there are."""
        height, width = int(bottoms.max(initial=0)), len(tops)
        needed = int(np.maximum(bottoms - tops, 0).sum())
        if needed > MAX_STORED_CELLS:
            raise InputError(f"its columns span more than {MAX_STORED_CELLS:,} cells")
        # In a full rectangle any range is a slice, which is worth some empty cells.
        dense = height * width <= min(max(_ALWAYS_DENSE, 2 * needed), MAX_STORED_CELLS)
        if needed and (environment := current(None)):
            environment.meter.take(((height * width if dense else needed) - len(self.values)) * _BYTES_OF_A_CELL)
        self.height, self.width, self.dense = height, width, dense
        if self.dense:
            tops, bottoms = np.zeros_like(tops), np.full_like(bottoms, self.height)
        tops = np.minimum(tops, bottoms)
        sizes = bottoms - tops
        # One empty column closes each array, and stands for all columns beyond it.
        self._tops, self._bottoms = np.append(tops, 0), np.append(bottoms, 0)
        self._bases = np.append(sizes.cumsum() - sizes + 1 - tops, 0)
        self._columns = list(zip(tops.tolist(), bottoms.tolist(), self._bases.tolist(), strict=False))
        return int(sizes.sum()) + 1

    def reserve(self, tops: Ints, bottoms: Ints) -> None:
        """Make room for rows `tops[col]` to `bottoms[col]` of each column, keeping what is stored."""
        old, width = self._columns, max(len(tops), self.width)
        all_tops, all_bottoms = np.full(width, MAX_ROWS), np.zeros(width, np.int64)
        all_tops[: len(tops)], all_bottoms[: len(tops)] = tops, bottoms
        for col, (top, bottom, _) in enumerate(old):
            if top < bottom:
                all_tops[col], all_bottoms[col] = min(top, all_tops[col]), max(bottom, all_bottoms[col])
        size = self._lay_out(all_tops, all_bottoms)

        def moved(previous: np.ndarray, empty: float) -> np.ndarray:
            new = np.full(size, empty, previous.dtype)
            for (top, bottom, base), (_, _, new_base) in zip(old, self._columns, strict=False):
                new[new_base + top : new_base + bottom] = previous[base + top : base + bottom]
            return new

        self.values, self.stored = moved(self.values, BLANK_CELL), moved(self.stored, BLANK_CELL)
        self.owners, self.last = moved(self.owners, 0), None if self.last is None else moved(self.last, BLANK_CELL)

    def remember(self, addresses: Any) -> None:
        """Keep in `last` the results of cells that are about to lose them."""
        if self.last is None:
            self.last = self.stored.copy()
        values = self.values[addresses]
        self.last[addresses] = np.where(is_pending(values), self.last[addresses], values)

    def cover(self, rect: Rect) -> None:
        """Make sure that every cell of the rectangle has an address."""
        top, left, bottom, right = rect
        if right <= self.width and all(t <= top and bottom <= b for t, b, _ in self._columns[left:right]):
            return
        # Half as much again, so that writing cell after cell does not copy the sheet each time.
        if self.height < bottom <= self.height * 3 // 2 + 1:
            bottom = min(self.height * 3 // 2 + 1, MAX_ROWS)
        if self.width < right <= self.width * 3 // 2 + 1 and rect.size < _ALWAYS_DENSE:
            right = min(self.width * 3 // 2 + 1, MAX_COLS)
        tops, bottoms = np.full(right, MAX_ROWS), np.zeros(right, np.int64)
        tops[left:], bottoms[left:] = top, bottom
        if not self.dense:
            for col, (old_top, old_bottom, _) in enumerate(self._columns[left:right], left):
                spare = (old_bottom - old_top) // 2
                tops[col] = max(0, top - spare) if top < old_top else top
                bottoms[col] = min(MAX_ROWS, bottom + spare) if bottom > old_bottom else bottom
        try:
            self.reserve(tops, bottoms)
        except Exhausted as exhausted:
            exhausted.place = str(rect)
            raise

    def cover_cells(self, rows: Ints, cols: Ints) -> None:
        width = int(cols.max(initial=-1)) + 1
        tops, bottoms = np.full(width, MAX_ROWS, rows.dtype), np.zeros(width, rows.dtype)
        np.minimum.at(tops, cols, rows)
        np.maximum.at(bottoms, cols, rows + 1)
        self.reserve(tops, bottoms)

    def copy(self) -> CellStore:
        twin = copy(self)
        twin.values, twin.owners = self.values.copy(), self.owners.copy()
        twin.last = None if self.last is None else self.last.copy()
        return twin

    def address(self, row: int, col: int) -> int:
        if 0 <= col < self.width:
            top, bottom, base = self._columns[col]
            if top <= row < bottom:
                return base + row
        return 0

    def addresses(self, rows: Any, cols: Any) -> Ints:
        """The addresses of cells on the sheet. Rows and columns are integers or arrays, and broadcast."""
        if self.dense:
            if type(cols) is int and cols < self.width:
                return (rows + (cols * self.height + 1)) * (rows < self.height)
            return (cols * self.height + 1 + rows) * ((rows < self.height) & (cols < self.width))
        cols = np.minimum(cols, self.width)
        return (self._bases[cols] + rows) * ((rows >= self._tops[cols]) & (rows < self._bottoms[cols]))

    def run(self, strip: Rect) -> range | None:
        """The addresses of one row or one column of cells, if they are all stored and evenly spaced."""
        top, left, bottom, right = strip
        if right > self.width or left < 0:
            return None
        first, last, base = self._columns[left]
        if top < first or bottom > last:
            return None
        if right - left == 1:
            return range(base + top, base + bottom)
        return range(base + top, base + top + (right - left) * self.height, self.height) if self.dense else None

    def rect_addresses(self, rect: Rect) -> Ints:
        return self.addresses(np.arange(rect.top, rect.bottom)[:, None], np.arange(rect.left, rect.right))

    def positions(self, addresses: Ints) -> tuple[Ints, Ints]:
        """The rows and columns of stored cells."""
        cols = (self._bases + self._bottoms)[:-1].searchsorted(addresses, side="right")
        return addresses - self._bases[cols], cols

    def position(self, address: int) -> tuple[int, int]:
        if self.dense:
            return divmod(address - 1, self.height)[::-1]
        col = bisect_right(self._columns, address, key=lambda column: column[1] + column[2])
        return address - self._columns[col][2], col

    def clip(self, rect: Rect) -> Rect:
        """The rectangle without the rows and columns at its end that hold nothing. It may be empty."""
        top, left, bottom, right = rect
        if bottom <= self.height and right <= self.width and self.dense:
            return rect
        right = max(left, min(right, self.width))
        height = self.height if self.dense else int(self._bottoms[left:right].max(initial=0))
        return Rect(top, left, max(top, min(bottom, height)), right)

    def window(self, layer: np.ndarray, rect: Rect) -> np.ndarray:
        """A rectangle of one of the three arrays. It may be a view, so it is only for reading."""
        top, left, bottom, right = rect
        if self.dense and bottom <= self.height and right <= self.width:
            return layer[1:].reshape(self.width, self.height)[left:right, top:bottom].T
        if (right - left) * 16 > bottom - top:
            return layer[self.rect_addresses(rect)]
        window = np.full((bottom - top, right - left), layer[0], order="F")
        for at, (first, last, base) in enumerate(self._columns[left:right]):
            first, last = max(first, top), min(last, bottom)
            if first < last:
                window[first - top : last - top, at] = layer[base + first : base + last]
        return window
