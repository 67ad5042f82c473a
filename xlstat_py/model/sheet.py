"""A worksheet: its cells, and the few facts about its layout that formulas can see."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from itertools import product
from typing import Any, Literal, TypeVar

import numpy as np

from ..syntax.addresses import MAX_ROWS, Rect, column_letters, quote_sheet
from ..values.cells import PENDING_BITS, Cells, Ints, Scalar, all_numbers, bits, is_pending
from ..values.text_pool import TextPool
from .pivots import Pivot
from .store import CellStore

T = TypeVar("T")
_MEMO_CELLS = 30_000_000
_MEMO_OVERHEAD = 200


class Pending(Exception):
    """A formula read cells that have no result yet. The engine calculates them and tries again."""

    def __init__(self, sheet: Sheet, addresses: Ints) -> None:
        self.sheet, self.addresses = sheet, addresses


class Sheet:
    def __init__(self, name: str, pool: TextPool, position: int = -1) -> None:
        self.name, self.pool = name, pool
        self.position = position
        """Its place among the workbook's tabs, or -1 for a sheet of a linked workbook."""
        self.store = CellStore()
        self.is_worksheet = True
        self.has_formulas = self.has_arrays = False
        self.lotus_rules = False
        """Its formulas follow Lotus 1-2-3, which Excel calls transition formula evaluation."""
        self.link_state: Literal["not stored", "unreadable"] | None = None
        """Why a sheet of a linked workbook has no values: the file leaves them out, or Excel failed to read them."""
        self.pictures: set[tuple[int, int]] = set()
        """The cells that the file stores as #VALUE!, but that show a picture or a linked data type."""
        self.hidden_rows: list[int] = []
        self.filtered: list[Rect] = []
        """The ranges that have a filter set. The file marks rows that a filter hides as merely hidden."""
        self.column_widths: list[tuple[int, int, float]] = []
        """(left, right, width in characters) for the columns that state one. A hidden column's is 0."""
        self.default_width = 8.43
        self.cell_style: Callable[[int, int], tuple[bool, str]] = lambda row, col: (True, "general")
        """Whether a cell is locked, and its horizontal alignment."""
        self.merged: list[Rect] = []
        self.edits: set[Rect] = set()
        self.number_format: Callable[[int, int], str] = lambda row, col: "General"
        self.pivots: Callable[[], list[Pivot]] = list
        self._memos: dict[Hashable, Any] = {}
        self._memo_cells = 0

    def label(self, rect: Rect) -> str:
        whole_columns = rect.bottom - rect.top == MAX_ROWS
        cells = f"{column_letters(rect.left)}:{column_letters(rect.right - 1)}" if whole_columns else rect
        return f"{quote_sheet(self.name)}!{cells}"

    def value(self, row: int, col: int) -> Scalar:
        store = self.store
        address = store.address(row, col)
        cell: float = store.values.item(address)
        if cell == cell:
            return cell
        pattern = bits(store.values).item(address)
        if pattern == PENDING_BITS:
            raise Pending(self, np.array([address]))
        return self.pool.from_bits(pattern)

    def take(self, rows: Any, cols: Any) -> Cells:
        """The cells at rows and columns that broadcast together."""
        addresses = self.store.addresses(rows, cols)
        cells = self.store.values.take(addresses)
        if self.has_formulas and np.count_nonzero(pending := is_pending(cells)):
            raise Pending(self, addresses[pending])
        return cells

    def take_run(self, addresses: range) -> Cells:
        cells = self.store.values[addresses.start : addresses.stop : addresses.step].copy()
        if self.has_formulas and not all_numbers(cells) and np.count_nonzero(pending := is_pending(cells)):
            raise Pending(self, np.array(addresses)[pending])
        return cells

    def read(self, rect: Rect) -> Cells:
        cells = self.store.window(self.store.values, rect)
        if self.has_formulas and np.count_nonzero(is_pending(cells)):
            raise Pending(self, self.pending_in(rect))
        return cells

    def pending_in(self, rect: Rect) -> Ints:
        """The addresses of the cells that have no result yet, in reading order."""
        rect = self.store.clip(rect)
        rows, cols = is_pending(self.store.window(self.store.values, rect)).nonzero()
        return self.store.addresses(rows + rect.top, cols + rect.left) if len(rows) else rows

    def round_as_displayed(self, rect: Rect) -> None:
        from ..values.number_formats import round_as_displayed

        for row, col in product(range(rect.top, rect.bottom), range(rect.left, rect.right)):
            address = self.store.address(row, col)
            if (number := self.store.values.item(address)) == number:
                self.store.put(address, round_as_displayed(number, self.number_format(row, col)))

    def memo(self, key: Hashable, cells: int, build: Callable[[], T]) -> T:
        """Keep something derived from about `cells` finished cells, until the sheet changes."""
        if key in self._memos:
            return self._memos[key]
        built = build()
        if self._memo_cells > _MEMO_CELLS:
            self.forget()
        self._memos[key] = built
        self._memo_cells += cells + _MEMO_OVERHEAD
        return built

    def forget(self) -> None:
        """Drop what was derived from the cells, because a finished cell has changed."""
        self._memos.clear()
        self._memo_cells = 0
