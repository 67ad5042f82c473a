"""Which cells need calculating, and how a change propagates to the cells that depend on it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property
from itertools import count, product
from typing import Any

import numpy as np

from ...model.blocks import Block, Mode
from ...model.sheet import Sheet
from ...syntax.addresses import Rect, reading_order, rect_table
from ...values.cells import PENDING_BITS, PENDING_CELL, Ints, bits_of_cell, is_pending
from ..evaluator import Evaluator
from .dependents import Dependents
from .problems import Cell, is_stale

_STEPS_BEFORE_WHOLE_BLOCK = 3
_FEW_CELLS = 6


class Staleness:
    """A stale cell holds the PENDING value, so that no formula can read an old result."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.book = evaluator, evaluator.book
        self.dependents = Dependents(evaluator)
        self.blocks = {}
        self.blocked_spills: dict[Block, Rect] = {}
        self.everything = False
        """True while no cell has been calculated, when a change has nothing to propagate to."""
        self.changes = 0
        """Grows whenever cells may have changed."""
        self._asleep_in_trial: set[Block] | None = None
        """A trial shares the index of dependents, from which it must not take blocks that have results outside it."""
        self._spills_done = False

    @cached_property
    def blocks(self) -> dict[int, Rect]:
        """For each block with pending cells, by number, a rectangle around them. `mark_all` only drops the last."""
        return {number: block.rect for number, block in self.book.blocks.items()}

    def clear(self) -> None:
        self.dependents, self.blocks, self.blocked_spills = Dependents(self.evaluator), {}, {}

    def take_over(self, other: Staleness) -> None:
        self.dependents, self.everything, self._asleep_in_trial = other.dependents, other.everything, set()
        self.blocks, self.blocked_spills = dict(other.blocks), dict(other.blocked_spills)

    def finish(self, blocks: Iterable[Block]) -> None:
        """Take note that none of their cells is pending any more."""
        pop, has_sleepers = self.blocks.pop, self.has_sleepers
        for block in blocks:
            pop(block.number, None)
            if has_sleepers:
                self.wake(block)

    @property
    def has_sleepers(self) -> bool:
        return bool(self._asleep_in_trial or self.dependents.asleep)

    def wake(self, block: Block) -> None:
        """Take note that it may have results."""
        if self._asleep_in_trial:
            self._asleep_in_trial.discard(block)
        self.dependents.wake(block)

    def pending_cells(self, block: Block) -> tuple[Ints, Ints]:
        """The block's cells that need calculating, in reading order. An array formula counts once."""
        store, rect = block.sheet.store, self.blocks[block.number]
        if block.mode is not Mode.PLAIN:
            rect = Rect.cell(block.rect.top, block.rect.left)
        if 1 in rect.shape and (run := store.run(rect)):
            strip = slice(run.start, run.stop, run.step)
            along = (is_pending(store.values[strip]) & (store.owners[strip] == block.number)).nonzero()[0]
            across = np.zeros(len(along), np.int64)
            return (
                (along + rect.top, across + rect.left) if rect.shape[1] == 1 else (across + rect.top, along + rect.left)
            )
        wanted = is_pending(store.window(store.values, rect)) & (store.window(store.owners, rect) == block.number)
        rows, cols = wanted.nonzero()
        return rows + rect.top, cols + rect.left

    def pending_in(self, blocks: list[Block]) -> tuple[Ints, Ints, Ints]:
        """`pending_cells` of many small blocks on one sheet, with the number of each cell's block."""
        store, stale, plain = blocks[0].sheet.store, self.blocks, Mode.PLAIN
        rects = [stale[b.number] if b.mode is plain else Rect.cell(*b.rect[:2]) for b in blocks]
        top, left, bottom, right = rect_table(rects).T
        sizes = (bottom - top) * (right - left)
        members = np.arange(len(blocks)).repeat(sizes)
        rows, cols = np.divmod(np.arange(len(members)) - (sizes.cumsum() - sizes)[members], (right - left)[members])
        rows, cols, numbers = rows + top[members], cols + left[members], np.array([b.number for b in blocks])[members]
        addresses = store.addresses(rows, cols)
        wanted = (is_pending(store.values[addresses]) & (store.owners[addresses] == numbers)).nonzero()[0]
        wanted = wanted[reading_order(rows[wanted], cols[wanted]).argsort(kind="stable")]
        return rows[wanted], cols[wanted], numbers[wanted]

    def pending_formulas(self, block: Block) -> list[Cell]:
        """The same as a list. Many blocks are a cell or two, which are not worth an array."""
        top, left, bottom, right = self.blocks[block.number]
        if block.mode is not Mode.PLAIN:
            top, left, bottom, right = Rect.cell(block.rect.top, block.rect.left)
        if (size := (bottom - top) * (right - left)) <= _FEW_CELLS:
            store, found = block.sheet.store, []
            for row, col in ((top, left),) if size == 1 else product(range(top, bottom), range(left, right)):
                at = store.address(row, col)
                if bits_of_cell(store.values.item(at)) == PENDING_BITS and store.owners.item(at) == block.number:
                    found.append((block, row, col))
            return found
        rows, cols = self.pending_cells(block)
        return [(block, row, col) for row, col in zip(rows.tolist(), cols.tolist(), strict=True)]

    def mark_all(self, sound: bool = True) -> None:
        """Unless the present results are `sound`, no iteration may start from them."""
        self.changes += 1
        for sheet in self.book.sheets:
            if sheet.has_formulas:
                if self.book.iteration and sound:
                    sheet.store.remember(sheet.store.owners != 0)
                sheet.store.put(sheet.store.owners != 0, PENDING_CELL)
            sheet.forget()
        vars(self).pop("blocks", None)
        self.everything, self._spills_done = True, False
        for block in self.book.held:
            self.hold(block)

    def hold(self, block: Block) -> None:
        """Give the block its stored results for good."""
        self.book.held.add(block)
        store = block.sheet.store
        addresses = store.addresses(*block.cells())
        store.put(addresses, store.stored[addresses])
        self.finish([block])
        self.everything = False

    def mark(self, block: Block, cells: Rect) -> bool:
        """Make the block's cells in a rectangle pending, and say whether any had a result."""
        store = block.sheet.store
        if block in self.book.held:
            return False
        if cells.size == 1:
            addresses: Any = store.address(cells.top, cells.left)
            if (
                store.owners.item(addresses) != block.number
                or bits_of_cell(store.values.item(addresses)) == PENDING_BITS
            ):
                return False
        else:
            run = store.run(cells) if 1 in cells.shape else None
            addresses = slice(run.start, run.stop, run.step) if run else store.rect_addresses(cells).T
            wanted = (store.owners[addresses] == block.number) & ~is_pending(store.values[addresses])
            if not (found := np.count_nonzero(wanted)):
                return False
            if found < wanted.size:
                addresses = run.start + run.step * wanted.nonzero()[0] if run else addresses[wanted]
        if self.book.iteration:
            store.remember(addresses)
        store.put(addresses, PENDING_CELL)
        known = self.blocks.get(block.number)
        self.blocks[block.number] = cells.hull(known) if known else cells
        self._spills_done = False
        return True

    def _mark_reader(self, block: Block, cells: Rect) -> bool:
        """A block that is left without any result sleeps, so that further changes cost nothing."""
        if block in (self._asleep_in_trial or ()):
            return False
        marked = self.mark(block, cells)
        if cells == block.rect and block not in self.book.held:
            (self.dependents.sleep if self._asleep_in_trial is None else self._asleep_in_trial.add)(block)
        return marked

    def propagate(
        self, changes: Iterable[tuple[Sheet, Rect]], renews: bool = False, spared: Container[Block] = ()
    ) -> None:
        """Make pending all that depends on the changed cells. So may any indirect reader that is not `spared`.

        With `renews`, the formulas that surely depend on them will draw new random numbers.
        """
        work, self._spills_done = list(changes), False
        self.changes += 1
        if self.everything:
            for sheet, _ in work:
                sheet.forget()
            return
        for block in self.dependents.new_blocks():
            if block.number in self.blocks and block.rect.size == 1 and is_stale((block, *block.rect[:2])):
                self._mark_reader(block, block.rect)
        if renews:
            self._follow(work, count(), True)
        indirect = [block for block in self.evaluator.indirect_readers - self.dependents.asleep if block not in spared]
        work += [(block.sheet, block.rect) for block in indirect if self._mark_reader(block, block.rect)]
        # Past this many steps, following the change costs more than calculating everything.
        self._follow(work, range(2000 + len(work) + len(self.book.blocks) // 20), False)
        if work:
            self.mark_all()

    def _follow(self, work: list[tuple[Sheet, Rect]], steps: Iterable[int], renews: bool) -> None:
        hits: dict[Block, int] = defaultdict(int)
        for _ in steps:
            if not work:
                return
            sheet, rect = work.pop()
            sheet.forget()
            for block, readers in self.dependents.awake_of(sheet, rect):
                # In a recurrence the change would creep on one row at a time.
                cells = block.rect if hits[block] >= _STEPS_BEFORE_WHOLE_BLOCK else readers
                if self._mark_reader(block, cells):
                    hits[block] += 1
                    work.append((block.sheet, cells))
                    if renews and "volatile" in self.evaluator.program(block).traits:
                        self.book.draws.renew(block, cells)

    def unblock(self, sheet: Sheet, rect: Rect, but: Block | None = None) -> list[tuple[Sheet, Rect]]:
        """Let the spills that these cells stood in the way of try again."""
        waiting = [b for b, wanted in self.blocked_spills.items() if b.sheet is sheet and wanted.overlap(rect)]
        return [(sheet, block.rect) for block in waiting if block is not but and self.mark(block, block.rect)]

    def spills(self) -> list[int]:
        """The stale ones. Every read of a cell asks, so it must not cost a look at each stale block."""
        if self._spills_done or not any(sheet.has_arrays for sheet in self.book.sheets):
            return []
        found = [number for number in self.blocks if self.book.blocks[number].mode is Mode.DYNAMIC]
        self._spills_done = not found
        return found
