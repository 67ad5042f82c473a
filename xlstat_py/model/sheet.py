"""A worksheet and its cells."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from copy import copy
from itertools import product
from typing import Any, Literal, TypeVar

import numpy as np

from ..syntax.addresses import MAX_ROWS, Rect, column_letters, quote_sheet
from ..syntax.moves import Move
from ..values.cells import PENDING_BITS, Cells, Ints, Scalar, all_numbers, bits, is_blank, is_number, is_pending
from ..values.comparison import LAST_DIGITS, agree
from ..values.distinct import factorize
from ..values.text_pool import TextPool
from .layout import SheetLayout
from .store import CellStore

T = TypeVar("T")
_MEMO_CELLS = 30_000_000
_MEMO_OVERHEAD = 200


class Pending(Exception):
    """A formula read cells that have no result yet. The engine calculates them and tries again."""

    def __init__(self, sheet: Sheet, addresses: Ints) -> None:
        self.sheet, self.addresses = sheet, addresses


class Sheet(SheetLayout):
    def __init__(self, name: str, pool: TextPool, position: int = -1) -> None:
        super().__init__()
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
        self.edits: set[Rect] = set()
        """Where cells have been set."""
        self.moved = False
        """The file does not have its cells where they are now, or does not have the sheet."""
        self._memos: dict[Hashable, Any] = {}
        self._memo_cells = 0

    def fork(self, pool: TextPool, lasting: bool = True) -> Sheet:
        other = copy(self)
        other.pool, other.store, other.formats = pool, self.store.fork(lasting), self.formats.copy()
        other.pictures, other.edits, other._memos, other._memo_cells = set(self.pictures), set(self.edits), {}, 0
        return other

    def shift(self, move: Move) -> None:
        """Move the cells with their formats. The blocks, and all that names cells, are the caller's to adjust."""
        self.store.shift(move)
        self.formats.shift(move)
        if move.axis == 0 and move.band is None:
            self.hidden_rows = [place[0] for row in self.hidden_rows if (place := move.place(row, 0))]
        self.pictures = set(filter(None, (move.place(*place) for place in self.pictures)))
        self.moved = True
        self.edits.clear()
        self.forget()

    def label(self, rect: Rect) -> str:
        whole_columns = rect.bottom - rect.top == MAX_ROWS
        cells = f"{column_letters(rect.left)}:{column_letters(rect.right - 1)}" if whole_columns else rect
        return f"{quote_sheet(self.name)}!{cells}"

    def value(self, row: int, col: int) -> Scalar:
        store = self.store
        address = store.address(row, col)
        cell: float = store.values.item(address)
        if cell == cell:  # Only a number equals itself, and this is too hot for a call.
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

    def used_rect(self) -> Rect | None:
        """Around the cells that hold a value or a formula."""
        cols, tops, bottoms = self.store.spans()
        filled = (~is_blank(self.store.values)).nonzero()[0]
        starts, ends = (
            filled.searchsorted(self.store.addresses(rows, cols) + more) for rows, more in ((tops, 0), (bottoms - 1, 1))
        )
        used = (bottoms > tops) & (ends > starts)
        return (
            Rect.around(*self.store.positions(filled[np.append(starts[used], ends[used] - 1)])) if used.any() else None
        )

    def has_changed(self, rect: Rect | None = None) -> bool:
        """Whether cells differ from the file's by more than a result's last digits."""
        store = self.store
        now, then = (
            layer if rect is None else store.window(layer, store.clip(rect)) for layer in (store.values, store.stored)
        )
        differing = bits(now) != bits(then)
        return self.moved or bool(
            np.count_nonzero(differing) and not agree(now[differing], then[differing], LAST_DIGITS, 0.0).all()
        )

    def shown(self, rect: Rect) -> list[str]:
        """The cells as Excel shows them in columns that are wide enough, in reading order."""
        from ..values.number_formats import shown_in_cell

        cells = self.read(rect).ravel()
        rows, cols = np.divmod(np.arange(rect.size), rect.shape[1])
        codes, indexes = self.number_formats(rows + rect.top, cols + rect.left)
        examples, kinds = factorize([bits(cells), indexes])
        texts = list(
            map(shown_in_cell, self.pool.unbox_all(cells[examples]), [codes[at] for at in indexes[examples].tolist()])
        )
        return list(map(texts.__getitem__, kinds.tolist()))

    def round_as_displayed(self, rect: Rect) -> None:
        from ..values.number_formats import round_as_displayed

        for row, col in product(range(rect.top, rect.bottom), range(rect.left, rect.right)):
            address = self.store.address(row, col)
            if is_number(number := self.store.values.item(address)):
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
