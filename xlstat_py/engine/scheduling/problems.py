"""Cells that cannot be calculated, and whether they may keep their stored results."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

import numpy as np

from ...model.blocks import Block, Mode
from ...model.book import Book
from ...model.sheet import Pending
from ...syntax.addresses import Rect
from ...values.cells import PENDING_BITS, bits_of_cell, is_pending
from ...values.comparison import agree
from ..compiling.mentions import mentions
from ..evaluator import Evaluator

Cell: TypeAlias = tuple[Block, int, int]
"""A formula's cell. For an array formula it is the top left one."""

# Our last digits may differ from Excel's without any input having changed.
_ROUNDING = 1e-13


class Problem(NamedTuple):
    reason: str
    kept: bool


def formula_cell(block: Block, row: int, col: int) -> Cell:
    """The formula that fills one of the block's cells."""
    return (block, row, col) if block.mode is Mode.PLAIN else (block, block.rect.top, block.rect.left)


def cells_of(book: Book, pending: Pending) -> list[Cell]:
    """The formulas that fill the pending cells."""
    store, blocks = pending.sheet.store, book.blocks
    if len(pending.addresses) == 1:
        only = pending.addresses.item()
        return [formula_cell(blocks[store.owners.item(only)], *store.position(only))]
    cells = (formula_cell(blocks[store.owners.item(at)], *store.position(at)) for at in pending.addresses.tolist())
    return list(dict.fromkeys(cells))


def extent(cell: Cell) -> Rect:
    block, row, col = cell
    return Rect.cell(row, col) if block.mode is Mode.PLAIN else block.rect


def is_stale(cell: Cell) -> bool:
    store = cell[0].sheet.store
    return bits_of_cell(store.values.item(store.address(cell[1], cell[2]))) == PENDING_BITS


class Problems:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.book = evaluator, evaluator.book
        self.cells: dict[Cell, Problem] = {}
        self.unverified: list[Cell] = []
        """Cells that kept their stored results before all their inputs were known."""
        self._whole_blocks: dict[Block, bool | None] = {}
        """One look at all that a block reads usually answers for each of its cells."""
        self.always_keep = False
        """For a check, which holds such cells at their stored results whatever their inputs."""
        self.disproved: set[Cell] = set()

    def add(self, cells: list[Cell], reason: str) -> bool:
        """Says whether they may keep their stored results. They stand or fall together, as those of one cycle do."""
        verdicts = [self.inputs_unchanged(cell) for cell in cells]
        kept = False not in verdicts
        for cell, verdict in zip(cells, verdicts, strict=True):
            self.cells[cell] = Problem(reason, kept)
            if kept and verdict is None:
                self.unverified.append(cell)
        return kept

    def inputs_unchanged(self, cell: Cell) -> bool | None:
        """Whether the stored result still stands. None if that depends on inputs that are pending."""
        block, store = cell[0], cell[0].sheet.store
        if not block.stored_rect or cell in self.disproved:
            return False
        stored = store.stored[store.address(*cell[1:])]
        if is_pending(stored) or (self.book.has_placeholders and stored == 0):
            return False
        if block.mode is not Mode.PLAIN and is_pending(store.window(store.stored, block.rect)).any():
            return False
        if self.book.redefined and not self.book.redefined.isdisjoint(mentions(self.book, block.shape, block.sheet)):
            return False
        if self.always_keep:
            return True
        if block.mode is Mode.DATA_TABLE or "indirect" in self.evaluator.program(block).traits:
            self.evaluator.reached(block)
            if self.book.edited:
                return False
        if block not in self._whole_blocks:
            self._whole_blocks[block] = self._unchanged(block, block.rect)
        return self._whole_blocks[block] or self._unchanged(block, extent(cell))

    def _unchanged(self, block: Block, cells: Rect) -> bool | None:
        verdict: bool | None = True
        for _, sheet, rect in self.evaluator.inputs(block, cells):
            source = sheet.store
            if rect.size == 1 and source.values.item(at := source.address(*rect[:2])) == source.stored.item(at):
                continue
            used = source.clip(rect)
            now, then = source.window(source.values, used), source.window(source.stored, used)
            pending = is_pending(now)
            tolerance = np.where(source.window(source.owners, used), _ROUNDING, 0.0)
            if not (agree(now, then, tolerance, 0.0) | pending).all():
                return False
            if pending.any():
                verdict = None
        return verdict

    def any_lost(self) -> bool:
        """Whether a cell holds an error only because we could not calculate it."""
        return not all(problem.kept for problem in self.cells.values())

    def drop_outdated(self) -> None:
        """Forget the cells that have been overwritten or are to be calculated again."""
        self._whole_blocks.clear()
        for cell in list(self.cells):
            block, row, col = cell
            if self.book.block_at(block.sheet, row, col) is not block or is_stale(cell):
                del self.cells[cell]
