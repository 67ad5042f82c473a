"""All the cells of a workbook in one numbering, so that a question about every sheet is one array operation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, TypeAlias

import numpy as np

from ..model.blocks import find_rectangles
from ..model.book import Book
from ..model.grids import Area
from ..model.sheet import Sheet
from ..model.store import CellStore
from ..syntax.addresses import Rect
from ..values.cells import Cells, Ints, Mask, is_text
from ..values.distinct import expanded

Boxes: TypeAlias = Ints
"""Many ranges, as five rows: the sheet's position, then top, left, bottom and right as in a Rect."""
_RUNS_AT_ONCE = 1 << 21
_CAPTION_DISTANCE = 12


def boxes_of(areas: list[Area]) -> Boxes:
    return np.array([(area.sheet.position, *area.rect) for area in areas], np.int64).reshape(-1, 5).T


def sizes_of(boxes: Boxes) -> Ints:
    return (boxes[3] - boxes[1]) * (boxes[4] - boxes[2])


class Atlas:
    """The sheets' stores, end to end, as they are now. Address 0 stands for every cell that is not stored."""

    def __init__(self, book: Book) -> None:
        self.book, self.pool = book, book.environment.pool
        self._stores = stores = [sheet.store for sheet in book.sheets]
        self.starts = list(accumulate([store.size for store in stores], initial=1))
        self.size = self.starts[-1]
        self._widths = np.array([store.width for store in stores], np.int64)
        # An empty column closes each sheet, and stands for all columns beyond it.
        self._first_columns = (self._widths + 1).cumsum() - self._widths - 1
        self._tops, self._bottoms, self._bases = np.zeros((3, int(self._widths.sum()) + len(stores)), np.int64)
        for store, first, start in zip(stores, self._first_columns.tolist(), self.starts, strict=False):
            (_, tops, bottoms), own = store.spans(), slice(first, first + store.width)
            self._tops[own], self._bottoms[own] = tops, bottoms
            self._bases[own], self._bases[own.stop] = (
                start + 1 + (bottoms - tops).cumsum() - bottoms,
                start + store.size,
            )
        self._sheets_of_columns = np.arange(len(stores)).repeat(self._widths + 1)

    def layer(self, name: str) -> np.ndarray:
        """One of the stores' arrays."""
        return np.concatenate([getattr(store, name) for store in (CellStore(), *self._stores)])

    @cached_property
    def values(self) -> Cells:
        return self.layer("values")

    @cached_property
    def owners(self) -> Ints:
        return self.layer("owners")

    def _columns(self, sheets: Any, cols: Any) -> Ints:
        # The column before a sheet's first is the empty one of another sheet.
        return self._first_columns[sheets] + np.maximum(np.minimum(cols, self._widths[sheets]), -1)

    def addresses(self, sheets: Any, rows: Any, cols: Any) -> Ints:
        """Rows and columns may lie off the sheet."""
        columns = self._columns(sheets, cols)
        return (self._bases[columns] + rows) * ((rows >= self._tops[columns]) & (rows < self._bottoms[columns]))

    def places(self, addresses: Ints) -> tuple[Ints, Ints, Ints]:
        """The sheets, rows and columns of stored cells."""
        columns = (self._bases + self._bottoms).searchsorted(addresses, "right")
        sheets = self._sheets_of_columns[columns]
        return sheets, addresses - self._bases[columns], columns - self._first_columns[sheets]

    def _runs(self, boxes: Boxes) -> Iterator[tuple[Ints, Ints, Ints]]:
        """For each column of each box: which box, and where its stored cells start and end. A share at a time."""
        firsts, lasts = self._columns(boxes[0], boxes[2]), self._columns(boxes[0], boxes[4])
        widths = lasts - firsts
        cuts = [0, *(np.diff(widths.cumsum() // _RUNS_AT_ONCE).nonzero()[0] + 1).tolist(), len(widths)]
        for start, end in pairwise(cuts):
            which = np.arange(start, end).repeat(widths[start:end])
            columns = expanded(firsts[start:end], lasts[start:end])
            tops, bottoms, bases = self._tops[columns], self._bottoms[columns], self._bases[columns]
            yield which, *[bases + np.minimum(np.maximum(edge[which], tops), bottoms) for edge in boxes[1::2]]  # type: ignore[misc]

    def cells_in(self, boxes: Boxes) -> tuple[Ints, Ints]:
        """For each stored cell of each box: which box, and its address."""
        parts = [(which.repeat(ends - starts), expanded(starts, ends)) for which, starts, ends in self._runs(boxes)]
        return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])

    def count_in(self, boxes: Boxes, addresses: Ints) -> Ints:
        """How many of some ascending addresses lie in each box."""
        counts = np.zeros(boxes.shape[1], np.int64)
        for which, starts, ends in self._runs(boxes):
            np.add.at(counts, which, addresses.searchsorted(ends) - addresses.searchsorted(starts))
        return counts

    def covered(self, boxes: Boxes) -> Mask:
        """The cells that lie in any of the boxes."""
        steps = np.zeros(self.size + 1, np.int32)
        for _, starts, ends in self._runs(boxes):
            np.add.at(steps, starts, np.int32(1))
            np.add.at(steps, ends, np.int32(-1))
        return steps.cumsum(dtype=np.int32)[:-1] > 0

    def rectangles(self, addresses: Ints, labels: Ints) -> tuple[Boxes, Ints]:
        """Cover cells, in ascending order, with boxes of one label each. Also gives the index of each one's first."""
        if not len(addresses):
            return np.zeros((5, 0), np.int64), addresses
        sheets, rows, cols = self.places(addresses)
        found, _ = find_rectangles(rows, cols + self._first_columns[sheets], labels)
        top, left, bottom, right = found.T[1:]
        sheets = self._sheets_of_columns[left]
        first = self._first_columns[sheets]
        boxes = np.array([sheets, top, left - first, bottom, right - first])[:, sheets.argsort(kind="stable")]
        return boxes, addresses.searchsorted(self.addresses(*boxes[:3]))

    def area(self, box: Any) -> Area:
        sheet, *rect = map(int, box)
        return Area(self.book.sheets[sheet], Rect(*rect))

    def cell(self, address: int) -> tuple[Sheet, int, int]:
        sheet, row, col = map(int, self.places(np.int64(address)))  # type: ignore[arg-type]
        return self.book.sheets[sheet], row, col

    def around(self, addresses: Ints) -> Area:
        """For cells of one sheet."""
        sheets, rows, cols = self.places(addresses)
        return Area(self.book.sheets[sheets.item(0)], Rect.around(rows, cols))

    def caption(self, area: Area) -> str:
        """The words by which people know these cells: the nearest to their left, or for a column those above."""
        (top, left, bottom, _), steps = area.rect, np.arange(1, _CAPTION_DISTANCE)
        beside, above = (top, left - steps), (top - steps, left)
        for rows, cols in [above] if bottom - top > 1 else [beside, above]:
            cells = self.values[self.addresses(area.sheet.position, rows, cols)]
            for text in self.pool.unbox_all(cells[is_text(cells)]):
                if any(map(str.isalpha, str(text))):
                    return " ".join(str(text).split())
        return ""
