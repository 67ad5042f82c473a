"""Generated code for single cells, for workbooks that iterate and so calculate the same cells again and again."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from ....functions.declaring.frame import Frame
from ....model.blocks import Block
from ....model.sheet import Sheet
from ...compiling.loop_source import ONE_CELL
from ..problems import Cell
from ..scheduler import Scheduler
from .binding import bound

WORTH_A_SHORTCUT = 4
"""A block gets one when its cells have been calculated this often, and once more for each `_CELLS_OF_A_RUN`."""
_CELLS_OF_A_RUN, _LARGEST_BLOCK = 100, 1 << 14


class Shortcuts:
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler, self._resize_count = scheduler, scheduler.results.resize_count
        self._asked: dict[Block, int] = {}
        self._bound: dict[Block, tuple[list[Any], list[Sheet]] | None] = {}
        """The call for each cell of the block's rectangle, and the sheet of each of its loads."""

    def of(self, cell: Cell) -> partial[float | int] | None:
        block, row, col = cell
        if self._resize_count != self._scheduler.results.resize_count:
            self._resize_count, self._bound = self._scheduler.results.resize_count, {}
        if block not in self._bound:
            self._asked[block] = self._asked.get(block, 0) + 1
            if self._asked[block] < WORTH_A_SHORTCUT + block.rect.size // _CELLS_OF_A_RUN:
                return None
            self._bound[block] = self._bind(block) if block.rect.size <= _LARGEST_BLOCK else None
        top, left, _, right = block.rect
        return found[0][(row - top) * (right - left) + col - left] if (found := self._bound[block]) else None

    def _bind(self, block: Block) -> tuple[list[Any], list[Sheet]] | None:
        rect, scheduler = block.rect, self._scheduler
        if "volatile" in scheduler.evaluator.program(block).traits:
            return None
        rows, cols = np.divmod(np.arange(rect.size), rect.shape[1])
        frame = Frame(scheduler.evaluator, block, rows + rect.top, cols + rect.left, block.params, rect.size)
        found = bound(scheduler, frame, lambda read: read.sheet.has_formulas, grows=False)
        # Such parts may keep what they derive from a range, which each round would have to make them forget.
        if not found or found.loop.has_general_parts:
            return None
        scheduler.results.expect([block])
        call, own = found.loop.run(ONE_CELL)(*found.shared), block.sheet.store.addresses(frame.row, frame.col).tolist()
        return [partial(call, *lane) for lane in zip(own, *found.columns, strict=False)], found.loop.loaded_sheets

    def calculate(self, cell: Cell) -> bool | tuple[Sheet, int]:
        """Says whether it could, or else gives the address of a pending cell that is needed first."""
        if not (call := self.of(cell)):
            return False
        try:
            result = call()
        except Exception:
            return False
        if type(result) is int:
            return self._bound[cell[0]][1][result], call.args[result + 1]  # type: ignore[index]
        cell[0].sheet.store.put(call.args[0], result)
        return True
