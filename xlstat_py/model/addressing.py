"""Where a sheet's cells lie in flat arrays: each column has one run of rows."""

from __future__ import annotations

from bisect import bisect_right
from typing import Any

import numpy as np

from ..syntax.addresses import Rect
from ..values.cells import Ints
from ..values.environment import current
from ..values.errors import InputError

MAX_STORED_CELLS = 100_000_000
ALWAYS_DENSE = 1 << 16
_BYTES_OF_A_CELL = 48
"""In the store's arrays, and in the copies that growing and marking them take."""
_NO_COLUMNS = np.zeros(1, np.int64)


class Addressing:
    """Gives each stored cell an address. Address 0 stands for every cell that is not stored."""

    def __init__(self) -> None:
        self.height, self.width, self.dense, self.size = 0, 0, True, 1
        self._tops = self._bottoms = self._bases = _NO_COLUMNS
        self._columns: list[tuple[int, int, int]] = []

    def _lay_out(self, tops: Ints, bottoms: Ints) -> None:
        """Choose addresses for columns that run from `tops` to `bottoms`."""
        sizes = np.maximum(bottoms - tops, 0)
        height, width, needed = max(bottoms.tolist(), default=0), len(tops), sum(sizes.tolist())
        if needed > MAX_STORED_CELLS:
            raise InputError(f"its columns span more than {MAX_STORED_CELLS:,} cells")
        # In a full rectangle any range is a slice, which is worth some empty cells.
        if height * width <= min(max(ALWAYS_DENSE, 2 * needed), MAX_STORED_CELLS):
            return self._lay_out_densely(height, width)
        self._resize(height, width, needed + 1, False)
        self._tops[:-1], self._bottoms[:-1] = np.minimum(tops, bottoms), bottoms
        self._bases[:-1] = sizes.cumsum() - sizes + 1 - self._tops[:-1]
        self._columns = list(zip(self._tops.tolist(), self._bottoms.tolist(), self._bases.tolist(), strict=True))[:-1]

    def _lay_out_densely(self, height: int, width: int) -> None:
        self._resize(height, width, height * width + 1, True)
        self._bottoms[:-1], self._bases[:-1] = height, np.arange(1, self.size, height) if height else 1
        self._columns = [(0, height, col * height + 1) for col in range(width)]

    def _resize(self, height: int, width: int, size: int, dense: bool) -> None:
        if size > 1 and (environment := current(None)):
            environment.meter.take((size - 1 - self.size) * _BYTES_OF_A_CELL)
        self.height, self.width, self.dense, self.size = height, width, dense, size
        # One empty column closes each array, and stands for all columns beyond it.
        table = np.zeros((3, width + 1), np.int64)
        self._tops, self._bottoms, self._bases = table[0], table[1], table[2]

    @property
    def bytes_held(self) -> int:
        return self.size * _BYTES_OF_A_CELL

    def spans(self) -> tuple[Ints, Ints, Ints]:
        """Each column, with the top and the bottom of its stored rows."""
        return np.arange(self.width), self._tops[:-1], self._bottoms[:-1]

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

    def stored_addresses(self, rows: Ints, cols: Ints) -> Ints:
        """`addresses` for cells that are known to be stored."""
        return self._bases.take(cols) + rows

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

    def index(self, rect: Rect) -> Any:
        """The cheapest way to index the arrays with a rectangle's cells, in any order and perhaps with address 0."""
        top, left, bottom, right = rect
        if bottom - top == 1 == right - left:
            return self.address(top, left)
        if (bottom - top == 1 or right - left == 1) and (run := self.run(rect)):
            return slice(run.start, run.stop, run.step)
        return self.rect_addresses(self.clip(rect))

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
        """A rectangle of one of the store's arrays. It may be a view, so it is only for reading."""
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
