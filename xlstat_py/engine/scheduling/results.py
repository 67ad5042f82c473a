"""The one place where results get into cells, whichever strategy has calculated them."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import compress

import numpy as np

from ...functions.declaring.frame import Frame
from ...model.blocks import Block, Mode
from ...model.sheet import Sheet
from ...model.store import CellStore
from ...syntax.addresses import Rect, rect_table
from ...values.cells import ERROR_CELLS, Cells, Ints, Mask, is_pending
from ...values.errors import SPILL, ExcelError
from . import arrays
from .owners import Owners
from .problems import Cell, Problems, extent
from .staleness import Staleness

_MOST_RESIZES = 50
_BYTES_OF_A_RESULT, _WORK_OF_A_RESULT = 120, 30
"""For each cell that an array fills. The bytes are those that saving it takes."""


class Results:
    def __init__(self, stale: Staleness, problems: Problems, owners: Owners) -> None:
        self._book, self._meter = stale.book, stale.evaluator.meter
        self._stale, self._problems, self._owners = stale, problems, owners
        self.resize_count = 0
        """How often a spill has changed size, which may move every cell of its sheet."""
        self._resized: list[tuple[Block, Rect]] = []
        self._resizes: dict[Block, int] = {}

    def start(self) -> None:
        """Begin a calculation, in which each spill may change its size only so often."""
        self._resizes.clear()

    def _store_of(self, block: Block) -> CellStore:
        """For a block that is about to have results."""
        self._stale.wake(block)
        return block.sheet.store

    def put_cell(self, block: Block, row: int, col: int, result: float) -> None:
        store = self._store_of(block)
        store.put(store.address(row, col), result)
        if self._book.precision_as_displayed:
            block.sheet.round_as_displayed(Rect.cell(row, col))

    def put_batch(self, frame: Frame, results: Cells) -> None:
        """For cells that are all pending."""
        self._store_of(frame.block).put(_addresses(frame), results)

    def put_pending(self, frame: Frame, results: Cells) -> Mask:
        """Says which lanes were still pending. A cell that was calculated meanwhile keeps the result that was read."""
        store, addresses = self._store_of(frame.block), _addresses(frame)
        pending = is_pending(old := store.values[addresses])
        store.put(addresses, results if np.count_nonzero(pending) == len(old) else np.where(pending, results, old))
        return pending

    def put_array(self, block: Block, result: Cells) -> None:
        """A dynamic array spills. Any other has been afforded, and fills the range that it has."""
        if result.size == 1 == block.rect.size:
            self._stale.blocked_spills.pop(block, None)
            return self.put_cell(block, block.rect.top, block.rect.left, result.item(0))
        fitted = self._spill(block, result) if block.mode is Mode.DYNAMIC else arrays.fitted(result, block.rect)
        store = self._store_of(block)
        store.put(store.rect_addresses(block.rect), fitted)
        if self._book.precision_as_displayed:
            block.sheet.round_as_displayed(block.rect)

    def put_arrays(self, blocks: list[Block], results: Cells) -> None:
        """`put_array` for copies of one formula, with results of one shape."""
        if not blocks:
            return
        (height, width), sheet = results.shape[1:], blocks[0].sheet
        rects = rect_table([block.rect for block in blocks])
        wanted = np.column_stack((rects[:, :2], rects[:, :2] + (height, width)))
        is_ready = (rects == wanted).all(axis=1)
        self._meter.work(np.count_nonzero(is_ready) * height * width * _WORK_OF_A_RESULT)
        if blocks[0].mode is Mode.DYNAMIC and not is_ready.all():
            growing = (~is_ready & (rects <= wanted).all(axis=1)).nonzero()[0]
            is_ready[self._grow([blocks[lane] for lane in growing.tolist()], wanted[growing], growing)] = True
        elif not is_ready.all():
            results, is_ready = arrays.fitted_all(results, blocks[0].rect), np.ones(len(blocks), np.bool_)
            self._meter.work(results.size * _WORK_OF_A_RESULT)
        sheet.store.put(arrays.addresses_of(sheet, wanted[is_ready], results.shape[1:]), results[is_ready])
        for block, result, ready in zip(blocks, results, is_ready.tolist(), strict=True):
            if ready:
                self._stale.blocked_spills.pop(block, None)
                self._meter.keep(block, result.size * _BYTES_OF_A_RESULT)
            else:
                self.put_array(block, result)

    def _grow(self, spills: list[Block], wanted: Ints, lanes: Ints) -> Ints:
        """Give larger rectangles of one shape to the spills that nothing is in the way of, and return their lanes."""
        if not spills or any(self._resizes.get(spill, 0) > _MOST_RESIZES for spill in spills):
            return lanes[:0]
        sheet, shape = spills[0].sheet, Rect(*wanted[0].tolist()).shape
        self._meter.array(len(spills) * shape[0] * shape[1], _WORK_OF_A_RESULT)
        numbers = np.array([spill.number for spill in spills])
        free = arrays.are_free(self._book, sheet, numbers, wanted, shape)
        if free.any():
            self._meter.room(int(free.sum()) * shape[0] * shape[1] * _BYTES_OF_A_RESULT)
            rows, cols = np.broadcast_arrays(*arrays.cells_of(wanted[free], shape))
            if not sheet.store.addresses(rows, cols).all():
                sheet.store.cover_cells(rows.ravel(), cols.ravel())
            sheet.store.put_owners(sheet.store.addresses(rows, cols), numbers[free, None, None])
            sheet.forget()
            for spill, rect in zip(compress(spills, free.tolist()), wanted[free].tolist(), strict=True):
                self._note_resize(spill)
                spill.rect = Rect(*rect)
        return lanes[free]

    def _note_resize(self, block: Block) -> None:
        self._resized.append((block, block.rect))
        self._resizes[block] = self._resizes.get(block, 0) + 1
        self._owners.forget()
        self.resize_count += 1

    def put_guess(self, cell: Cell, guess: Cells | float) -> None:
        """A value from which an iteration starts."""
        store = self._store_of(cell[0])
        is_plain = cell[0].mode is Mode.PLAIN
        store.put(store.address(cell[1], cell[2]) if is_plain else store.rect_addresses(cell[0].rect), guess)

    def expect(self, blocks: Iterable[Block]) -> None:
        """Before they get results through `lend`, or in the frame of another block."""
        for block in blocks if self._stale.has_sleepers else ():
            self._stale.wake(block)

    def lend(self, sheet: Sheet) -> memoryview:
        """The cells, for a generated loop to read and write, until `resize_count` changes."""
        return sheet.store.lend_values()

    def give_up(self, cells: list[Cell], reason: str, error: ExcelError) -> None:
        """The cells keep their stored results if those still stand, and otherwise get the error."""
        kept = self._problems.add(cells, reason)
        for cell in cells:
            addresses = (store := self._store_of(cell[0])).index(extent(cell))
            store.put(addresses, store.stored[addresses] if kept else ERROR_CELLS[error])

    def afford(self, block: Block, rect: Rect) -> None:
        """Charge the cells that an array is about to fill to the workbook's limit."""
        self._meter.keep(block, rect.size * _BYTES_OF_A_RESULT)
        self._meter.work(rect.size * _WORK_OF_A_RESULT)

    def _spill(self, block: Block, result: Cells) -> Cells:
        """Give the block the result's size and return the result, or else one cell and #SPILL!."""
        top, left = block.rect.top, block.rect.left
        wanted = Rect(top, left, top + result.shape[0], left + result.shape[1])
        self._stale.blocked_spills.pop(block, None)
        unstable = self._resizes.get(block, 0) > _MOST_RESIZES
        if unstable or (wanted != block.rect and arrays.is_blocked(self._book, block, wanted)):
            self._stale.blocked_spills[block] = wanted
            wanted, result = Rect.cell(top, left), np.full((1, 1), ERROR_CELLS[SPILL])
        self.afford(block, wanted)
        if wanted != block.rect:
            self._note_resize(block)
            block.resize(wanted)
        return result

    def propagate_resizes(self) -> bool:
        """Formulas may have read as blank the cells that a spill has since grown into. Says whether any has."""
        if not self._resized:
            return False
        resized, self._resized = self._resized, []
        changes = arrays.joined((block.sheet, block.rect) for block, _ in resized)
        for block, old in resized:
            if not block.rect.holds(old):
                changes += self._stale.unblock(block.sheet, old, block)
        self._stale.propagate(changes, spared={block for block, _ in resized})
        return True


def _addresses(frame: Frame) -> slice | Ints:
    store = frame.block.sheet.store
    run = frame.strip and store.run(frame.strip)
    return slice(run.start, run.stop, run.step) if run else store.addresses(frame.row, frame.col)
