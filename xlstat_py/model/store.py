"""A sheet's cells. Others read these arrays, and only the methods here write them."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from itertools import pairwise
from typing import Any

import numpy as np

from ..syntax.addresses import MAX_COLS, MAX_ROWS, Rect
from ..syntax.moves import Move
from ..values.cells import BLANK_CELL, Cells, Ints, bits, is_blank, is_pending, is_text
from ..values.meter import Exhausted
from .addressing import ALWAYS_DENSE, Addressing

_LAYERS = {"values": BLANK_CELL, "stored": BLANK_CELL, "owners": 0, "last": BLANK_CELL}
"""With what each holds for an empty cell."""
_NO_CELLS, _NO_OWNERS = np.full(1, BLANK_CELL), np.zeros(1, np.int32)
_SHIFTS_WITHOUT_ROOM = 4
"""After that many, more are likely to come, and rows to spare keep each from copying the sheet."""


class CellStore(Addressing):
    """`values` holds the current values, `stored` the values as they were read, and `owners` the number of the
    formula block that fills the cell (0 for none). Growing the store changes addresses.
    """

    def __init__(self) -> None:
        super().__init__()
        self.values: Cells = _NO_CELLS
        self.stored: Cells = _NO_CELLS
        self.owners: Ints = _NO_OWNERS
        self.last: Cells | None = None
        """In a workbook that iterates, the latest results of cells that are to be calculated again."""
        self._shifts = 0
        self._shared = set(_LAYERS)
        """The arrays that another store uses too, which are copied before they are written."""

    def fork(self, lasting: bool = True) -> CellStore:
        """A copy that shares the arrays. Unless it is `lasting`, it must be dropped before this store is written."""
        other = copy(self)
        other._shared = set(_LAYERS)
        if lasting:
            self._shared = set(_LAYERS)
        return other

    def _own(self, layer: str) -> np.ndarray:
        if layer in self._shared:
            self._shared.discard(layer)
            setattr(self, layer, getattr(self, layer).copy())
        return getattr(self, layer)

    def put(self, addresses: Any, cells: Any) -> None:
        """`addresses` is anything that indexes an array."""
        (self._own("values") if self._shared else self.values)[addresses] = cells

    def put_stored(self, addresses: Any, cells: Any) -> None:
        self._own("stored")[addresses] = cells

    def put_owners(self, addresses: Any, numbers: Any) -> None:
        self._own("owners")[addresses] = numbers

    def lend_values(self) -> memoryview:
        """For a generated loop, to which a call for each cell would double the cost. It holds until the store grows."""
        return self._own("values").data

    def remember(self, addresses: Any) -> None:
        """Keep in `last` the results of cells that are about to lose them."""
        if self.last is None:
            self.last = self.stored.copy()
        values = self.values[addresses]
        self._own("last")[addresses] = np.where(is_pending(values), self.last[addresses], values)

    def value_layers(self) -> list[Cells]:
        return [layer for layer in (self.values, self.stored, self.last) if layer is not None]

    def renumber_texts(self, first: int, used: Ints) -> None:
        """The texts with the bits in `used`, which ascend, get those from `first` on."""
        for name in ("values", "stored", "last"):
            layer = getattr(self, name)
            if layer is not None and len(at := ((bits(layer) >= first) & is_text(layer)).nonzero()[0]):
                bits(self._own(name))[at] = first + used.searchsorted(bits(layer)[at])

    def _rearrange(self, tops: Ints, bottoms: Ints, runs: Iterable[tuple[int, int, int, int]]) -> None:
        """Lay the store out anew. Each run is an old address, a count of cells, and their new first row and column."""
        self._lay_out(tops, bottoms)
        self._fill_anew(runs)

    def _fill_anew(self, runs: Iterable[tuple[int, int, int, int]]) -> None:
        moves = [(start, count, self._columns[col][2] + row) for start, count, row, col in runs if count > 0]
        for layer, empty in _LAYERS.items():
            if (old := getattr(self, layer)) is not None:
                setattr(self, layer, new := np.empty(self.size, old.dtype))
                new.fill(empty)
                for start, count, place in moves:
                    new[place : place + count] = old[start : start + count]
        self._shared = set()

    def shift(self, move: Move) -> None:
        """Insert or delete cells. Any that are pushed off the sheet must be blank."""
        if move.at >= (self.width if move.axis else self.height):
            return
        self._shifts += 1
        if move.axis == 0 and self._has_room(move):
            return self._shift_in_place(move)
        runs = []
        for col, (top, bottom, base) in enumerate(self._columns):
            cuts = () if move.axis else (min(max(row, top), bottom) for row in (move.at, move.resumes))
            for start, end in pairwise([top, *cuts, bottom]):
                if start < end and (place := move.place(start, col)):
                    runs.append((base + start, min(end - start, MAX_ROWS - place[0]), *place))
        width = max((run[3] + 1 for run in runs), default=0)
        tops, bottoms = np.full(width, MAX_ROWS), np.zeros(width, np.int64)
        for _, count, row, col in runs:
            tops[col], bottoms[col] = min(tops[col], row), max(bottoms[col], row + count)
        if self._shifts > _SHIFTS_WITHOUT_ROOM and self.dense and move.by > 0 and move.axis == 0:
            bottoms = np.minimum(bottoms * 3 // 2, MAX_ROWS)
        self._rearrange(tops, bottoms, runs)

    def _has_room(self, move: Move) -> bool:
        if not self.dense or move.by < 0:
            return self.dense
        end = Rect(self.height - move.by, 0, self.height, self.width)
        return end.top >= move.at and all(is_blank(self.window(layer, end)).all() for layer in self.value_layers())

    def _shift_in_place(self, move: Move) -> None:
        start, stop, by = move.resumes, self.height - max(move.by, 0), move.by
        for layer, empty in _LAYERS.items():
            if getattr(self, layer) is not None:
                cells = self._own(layer)[1:].reshape(self.width, self.height)[slice(*move.band or (None,))]
                if start < stop:
                    cells[:, start + by : stop + by] = cells[:, start:stop]
                cells[:, slice(start, start + by) if by > 0 else slice(max(stop + by, move.at), None)] = empty

    def start(self, height: int, width: int) -> None:
        """Make room for a full rectangle from A1, in a store that is still empty."""
        self._lay_out_densely(height, width)
        self._fill_anew(())

    def reserve(self, tops: Ints, bottoms: Ints) -> None:
        """Make room for rows `tops[col]` to `bottoms[col]` of each column, keeping what is stored."""
        old, width = self._columns, max(len(tops), self.width)
        all_tops, all_bottoms = np.full(width, MAX_ROWS), np.zeros(width, np.int64)
        all_tops[: len(tops)], all_bottoms[: len(tops)] = tops, bottoms
        for col, (top, bottom, _) in enumerate(old):
            if top < bottom:
                all_tops[col], all_bottoms[col] = min(top, all_tops[col]), max(bottom, all_bottoms[col])
        runs = [(base + top, bottom - top, top, col) for col, (top, bottom, base) in enumerate(old)]
        self._rearrange(all_tops, all_bottoms, runs)

    def cover(self, rect: Rect) -> None:
        """Make sure that every cell of the rectangle has an address."""
        top, left, bottom, right = rect
        if right <= self.width and all(t <= top and bottom <= b for t, b, _ in self._columns[left:right]):
            return
        # Half as much again, so that writing cell after cell does not copy the sheet each time.
        if self.height < bottom <= self.height * 3 // 2 + 1:
            bottom = min(self.height * 3 // 2 + 1, MAX_ROWS)
        if self.width < right <= self.width * 3 // 2 + 1 and rect.size < ALWAYS_DENSE:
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
