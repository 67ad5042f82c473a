"""The searches of XMATCH and XLOOKUP that order values of all kinds."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from functools import cached_property

import numpy as np

from ....model.grids import Grid
from ....values.cells import Cells, Ints, Scalar, bits, is_blank, is_error, is_number
from ....values.comparison import sort_key
from ....values.environment import pool
from .exact import Equal
from .finder import MISSING, Finder


class Nearest(Equal):
    """XMATCH's search of unsorted data for the value or else the next smaller (`side` -1) or larger (1) one."""

    def __init__(self, vector: Grid, side: int, last: bool) -> None:
        super().__init__(vector, last)
        self._side = side

    @cached_property
    def _numbers(self) -> Cells:
        return np.sort(self.cells[is_number(self.cells)])

    @cached_property
    def _others(self) -> list[Scalar]:
        """The distinct values that sort after all numbers, in order."""
        others = np.unique(bits(self.cells)[~is_number(self.cells) & ~is_error(self.cells)]).view(np.float64)
        return sorted(pool().unbox_all(others) + [None] * (len(self.cells) < self.length), key=sort_key)

    def find(self, value: Scalar) -> int:
        numbers, larger = self._numbers, self._side > 0
        if type(value) is float:
            at = int(numbers.searchsorted(value, "left" if larger else "right"))
        else:
            at = len(numbers) + (bisect_left if larger else bisect_right)(self._others, sort_key(value), key=sort_key)
        at -= not larger
        if at < len(numbers):
            return super().find(numbers.item(at)) if at >= 0 else MISSING
        at -= len(numbers)
        return super().find(self._others[at]) if at < len(self._others) else MISSING

    def find_all(self, values: Cells) -> Ints:
        numbers = self._numbers
        if not len(numbers):
            return Finder.find_all(self, values)
        at = numbers.searchsorted(values) if self._side > 0 else numbers.searchsorted(values, "right") - 1
        inside = at.clip(0, len(numbers) - 1)
        return self.find_others(values, super().find_all(numbers[inside]), (at != inside) | ~is_number(values))


class Bisected(Finder):
    """XMATCH's binary search. `side` is as for `Nearest`, or 0 if only the value itself will do."""

    def __init__(self, vector: Grid, side: int, descending: bool) -> None:
        super().__init__(vector)
        self._side, self._descending = side, descending
        filled = (~is_blank(self.cells)).nonzero()[0].max(initial=-1) + 1
        self._keys = [sort_key(value) for value in pool().unbox_all(self.cells[:filled])]

    def find(self, value: Scalar) -> int:
        keys, wanted, descending = self._keys, sort_key(value), self._descending
        # Blanks sort last, so those at the end of descending data would be out of order.
        length = len(keys) if descending else self.length
        low, high, equal = 0, length - 1, MISSING
        while low <= high:
            middle = (low + high) // 2
            key = keys[middle] if middle < len(keys) else sort_key(None)
            if key == wanted:
                equal = middle
            if (key < wanted) != descending:
                low = middle + 1
            else:
                high = middle - 1
        if equal != MISSING or not self._side:
            return equal
        neighbour = low if (self._side > 0) != descending else high
        return neighbour if neighbour < length else MISSING
