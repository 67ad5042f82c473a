"""Generated code for single cells, for workbooks that iterate and so calculate the same cells again and again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np

from ....functions.declaring.frame import Frame
from ....model.blocks import Block
from ....model.sheet import Sheet
from ...compiling.loop_source import ONE_CELL
from ..problems import Cell, formula_cell
from ..scheduler import Scheduler
from .binding import bound

WORTH_A_SHORTCUT = 4
"""A block gets one when its cells have been calculated this often, and once more for each `_CELLS_OF_A_RUN`."""
_CELLS_OF_A_RUN, _LARGEST_BLOCK = 100, 1 << 17

Shortcut: TypeAlias = tuple[Callable[[Any], Any], tuple[Any, ...], Any, int, list[Sheet]]
"""The code, its argument, the sheet's cells, the cell's address in them, and the sheet of each of its loads."""


class Shortcuts:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler, self._results = scheduler, scheduler.results
        self._resize_count = scheduler.results.resize_count
        self._asked: dict[Block, int] = {}
        self._bound: set[Block] = set()
        self._known: dict[Cell, Shortcut] = {}
        self._cells: dict[Sheet, dict[int, Cell]] = defaultdict(dict)
        """Those of `_known` by their addresses."""

    def of(self, cell: Cell) -> Shortcut | None:
        if self._resize_count != self._results.resize_count:
            self._resize_count, self._bound, self._known = self._results.resize_count, set(), {}
            self._cells.clear()
        if (found := self._known.get(cell)) or (block := cell[0]) in self._bound:
            return found
        self._asked[block] = self._asked.get(block, 0) + 1
        if self._asked[block] >= WORTH_A_SHORTCUT + block.rect.size // _CELLS_OF_A_RUN:
            self._bound.add(block)
            self._bind(block)
        return self._known.get(cell)

    def _bind(self, block: Block) -> None:
        rect, sheet, scheduler = block.rect, block.sheet, self._scheduler
        if rect.size > _LARGEST_BLOCK or "volatile" in scheduler.evaluator.program(block).traits:
            return
        rows, cols = np.divmod(np.arange(rect.size), rect.shape[1])
        frame = Frame(scheduler.evaluator, block, rows + rect.top, cols + rect.left, block.params, rect.size)
        frame.strip = rect if 1 in rect.shape else None
        found = bound(scheduler, frame, lambda read: read.sheet.has_formulas, grows=False)
        # Such parts may keep what they derive from a range, which each round would have to make them forget.
        if not found or found.loop.has_general_parts:
            return
        self._results.expect([block])
        code, own = found.loop.run(ONE_CELL)(*found.shared), sheet.store.addresses(frame.row, frame.col)
        cells, addresses = list(zip(repeat(block), frame.row.tolist(), frame.col.tolist())), own.tolist()
        lanes, out = zip(addresses, *found.columns, strict=False), self._results.lend(sheet)
        shortcuts = zip(repeat(code), lanes, repeat(out), addresses, repeat(found.loop.loaded_sheets))
        self._known.update(zip(cells, shortcuts, strict=True))
        owned = (sheet.store.owners[own] == block.number).nonzero()[0].tolist()
        self._cells[sheet].update([(addresses[at], cells[at]) for at in owned])

    def calculate(self, cell: Cell) -> bool | Cell:
        """Says whether it could, or else gives a pending cell that is needed first."""
        if not (shortcut := self.of(cell)):
            return False
        code, lane, out, address, sheets = shortcut
        try:
            result = code(lane)
        except Exception:
            return False
        if type(result) is not int:
            out[address] = result
            return True
        sheet, address = sheets[result], lane[result + 1]
        return self._cells[sheet].get(address) or formula_cell(
            self._scheduler.book.blocks[sheet.store.owners.item(address)], *sheet.store.position(address)
        )
