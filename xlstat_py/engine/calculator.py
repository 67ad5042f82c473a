"""Bring cells up to date, block by block in the order of their dependencies.

The order only makes it fast. What makes it right is that reading a stale cell raises `Pending`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from ..functions.declaring.frame import Frame, Split
from ..model.blocks import Block, Mode, owners_in
from ..model.book import Book
from ..model.grids import Area, Areas, grids_of
from ..model.sheet import Pending, Sheet
from ..syntax.addresses import Rect
from ..syntax.parser import parse_stored
from ..syntax.shape import Shape
from ..values.cells import ERROR_CELLS, Cells, Ints, is_pending
from ..values.errors import SPILL, Uncalculable
from ..values.meter import Exhausted
from . import evaluator
from .compiling.reads import Read
from .evaluator import Evaluator
from .recursion import TooDeep
from .scenarios.data_tables import data_table
from .scheduling import arrays, ordered, recurrences, twins
from .scheduling.demand import demand
from .scheduling.dependents import Dependents
from .scheduling.graph import components
from .scheduling.problems import Cell, Problem, Problems, extent
from .scheduling.staleness import Staleness

T = TypeVar("T")
_DEEPEST_SUPPLY = 20
_MOST_RESIZES = 50
_WORTH_A_TRY = 2000
_BYTES_OF_A_RESULT, _WORK_OF_A_RESULT = 120, 30
"""For each cell that an array fills. The bytes are those that saving it takes."""


class Progress(NamedTuple):
    """Plain data, with blocks by number."""

    stale: dict[int, Rect]
    everything: bool
    blocked_spills: dict[int, Rect]
    reaching: list[int]
    drawing: list[int]
    problems: dict[tuple[int, int, int], Problem]


class Calculator:
    def __init__(self, book: Book, shared: Evaluator | None = None) -> None:
        self.book, self.evaluator = book, shared or Evaluator(book)
        self.stale, self.problems = Staleness(self.evaluator), Problems(self.evaluator)
        self.tables_in_progress: set[Block] = set()
        self.renews = True
        """Whether a formula draws new random numbers when an edit changes its inputs."""
        self._running: set[int] = set()
        self.growths = 0
        """How often a spill has changed size, which may move every cell of its sheet."""
        self._twins: dict[int, list[Block]] = {}
        self._not_ready: set[Shape] = set()
        self._supplying = 0
        self._owners: dict[tuple[Sheet, Rect], Iterable[int]] = {}
        self._resized: list[tuple[Block, Rect]] = []
        self._resizes: dict[Block, int] = {}

    def changed(self, sheet: Sheet, rect: Rect) -> None:
        """Take note of an edit."""
        self._owners.clear()
        self._twins.clear()
        self.problems.disproved.clear()
        renews = self.renews and bool(self.evaluator.drawing)
        self.stale.spread([(sheet, rect), *self.stale.unblock(sheet, rect)], self.evaluator.reaching, renews)

    def restyled(self, sheet: Sheet, rect: Rect) -> None:
        """Take note of new formats, which CELL can see and precision as displayed rounds to."""
        if self.book.precision_as_displayed:
            self.stale.mark_all()
        self.stale.spread([(sheet, rect)], self.evaluator.reaching)

    def drop_caches(self) -> None:
        """Let go of all that was derived from formulas and texts which may be gone. No result is lost."""
        self.evaluator.recompile()
        self.stale.dependents = Dependents(self.evaluator)
        self.problems.drop_outdated()
        for cache in (self._owners, self._twins, self._not_ready):
            cache.clear()
        for sheet in self.book.sheets:
            sheet.forget()

    def progress(self) -> Progress:
        """How far it has come, for a copy of the workbook to `resume` from."""
        stale, problems = self.stale, self.problems
        problems.drop_outdated()
        return Progress(
            dict(stale.blocks),
            stale.everything,
            {block.number: rect for block, rect in stale.blocked_spills.items()},
            [block.number for block in self.evaluator.reaching],
            [block.number for block in self.evaluator.drawing],
            {(cell[0].number, *cell[1:]): problem for cell, problem in problems.cells.items()},
        )

    def resume(self, progress: Progress) -> None:
        blocks = self.book.blocks
        self.stale.blocks, self.stale.everything = dict(progress.stale), progress.everything
        self.stale.blocked_spills = {blocks[number]: rect for number, rect in progress.blocked_spills.items()}
        self.evaluator.reaching = set(filter(None, map(blocks.get, progress.reaching)))
        self.evaluator.drawing = set(filter(None, map(blocks.get, progress.drawing)))
        self.problems.cells = {(blocks[n], row, col): problem for (n, row, col), problem in progress.problems.items()}

    def areas_of(self, formula: str, sheet: Sheet) -> list[Area]:
        """The ranges of this workbook that a stored formula, such as a chart's, stands for. It may stand for none."""
        shape = parse_stored(formula)
        program = self.evaluator.programs.compiler(self.evaluator.programs, self.book, sheet, True)
        run = program.root(shape, False)
        block = Block(0, sheet, Rect.cell(0, 0), shape, shape.params_at(0, 0), Mode.DYNAMIC)
        try:
            found = self.answer(lambda: run(Frame(self.evaluator, block, 0, 0, block.params)))
        except (Uncalculable, TooDeep):
            return []
        areas = grids_of(found) if isinstance(found, Area | Areas) else []
        return [area for area in areas if area.sheet.position >= 0]

    def forget(self, blocks: Iterable[Block]) -> None:
        """Take note of blocks that are gone."""
        for block in blocks:
            self.stale.blocks.pop(block.number, None)
            self.stale.blocked_spills.pop(block, None)
            self.evaluator.reaching.discard(block)
            self.evaluator.drawing.discard(block)

    def restart(self) -> None:
        """Compile and calculate everything anew, because sheets, names or functions have changed."""
        self.evaluator.recompile()
        self.problems.disproved.clear()
        self._owners.clear()
        self._twins.clear()
        self.stale = Staleness(self.evaluator)
        self.stale.mark_all()

    def calculate(self, wanted: tuple[Sheet, Rect] | None = None) -> None:
        """Bring a range up to date, or the whole workbook."""
        if not self.stale.blocks:
            return
        with self.evaluator.meter.allowing(self.book.cells_held):
            try:
                self._calculate(wanted)
            except (KeyboardInterrupt, MemoryError, Exhausted):
                # A cycle may have been left with its first guesses, which must not pass for results.
                self.stale.mark_all(sound=False)
                raise

    def _calculate(self, wanted: tuple[Sheet, Rect] | None) -> None:
        self._resizes.clear()
        while self.stale.blocks:
            self.stale.everything = False
            self.problems.drop_outdated()
            if wanted is None:
                self._twins = {} if self.book.precision_as_displayed else twins.find_twins(self)
                ordered.calculate_scattered(self)
                for number in list(self.stale.blocks):
                    if number in self.stale.blocks and not self._ready_at_once(self.book.blocks[number]):
                        self.settle([number])
            else:
                # Any spill might grow into the range or its inputs.
                self.settle([*self.stale.spills(), *owners_in(*wanted)])
            disproved = self._verify_kept_results()
            if not (self._spread_resizes() or disproved) and wanted is not None:
                break

    def calculate_spills(self) -> None:
        """Until the spills are known, a blank cell may not be blank."""
        if self.stale.spills():
            self.calculate((self.book.sheets[0], Rect(0, 0, 0, 0)))

    def answer(self, question: Callable[[], T]) -> T:
        """Evaluate something that stands in no cell, calculating the cells that it turns out to read."""
        with self.evaluator.meter.allowing(self.book.cells_held):
            while True:
                try:
                    return question()
                except Pending as pending:
                    rows, cols = pending.sheet.store.positions(pending.addresses)
                    self.calculate((pending.sheet, Rect.around(rows, cols)))

    def _verify_kept_results(self) -> bool:
        problems, disproved = self.problems, []
        while problems.unverified:
            cell = problems.unverified.pop()
            inputs = self.evaluator.inputs(cell[0], extent(cell))
            self.settle([number for _, sheet, rect in inputs for number in owners_in(sheet, rect)])
            if not problems.inputs_unchanged(cell):
                disproved.append(cell)
        problems.disproved.update(disproved)
        if changes := [(cell[0].sheet, extent(cell)) for cell in disproved if self.stale.mark(cell[0], extent(cell))]:
            self.stale.spread(changes, self.evaluator.reaching)
        return bool(changes)

    def _spread_resizes(self) -> bool:
        """Formulas may have read as blank the cells that a spill has since grown into."""
        resized, self._resized = self._resized, []
        for block, old in resized:
            changes = [(block.sheet, block.rect), *self.stale.unblock(block.sheet, old, block)]
            self.stale.spread(changes, self.evaluator.reaching - {block for block, _ in resized})
        return bool(resized)

    def _ready_at_once(self, block: Block) -> bool:
        """Most blocks read only earlier ones, so it pays to try a small one before asking what it reads."""
        store, rect = block.sheet.store, self.stale.blocks[block.number]
        if block.mode is not Mode.PLAIN or self.book.precision_as_displayed or rect.size > _WORTH_A_TRY:
            return False
        if block.shape in self._not_ready:
            return False
        rows, cols = self.pending_cells(block)
        try:
            if len(rows) < evaluator.SMALLEST_BATCH:
                for row, col in zip(rows.tolist(), cols.tolist(), strict=True):
                    self.calculate_cell((block, row, col))
            else:
                frame = self.evaluator.frame(block, rows, cols)
                run = frame.strip and store.run(frame.strip)
                store.put(
                    slice(run.start, run.stop, run.step) if run else store.addresses(rows, cols),
                    self.evaluator.batch(frame),
                )
        except (Pending, Split, Uncalculable):
            self._not_ready.add(block.shape)
            return False
        del self.stale.blocks[block.number]
        return True

    def settle(self, numbers: Iterable[int]) -> None:
        """Calculate these blocks, after the blocks that they read."""
        stale, blocks, running = self.stale.blocks, self.book.blocks, self._running
        reads: dict[int, list[tuple[Read | None, int]]] = {}

        def successors(number: int) -> list[int]:
            inputs = self.evaluator.inputs(blocks[number], stale[number]) if number in stale else []
            found = [
                (read, other) for read, sheet, rect in inputs for other in self.owners(sheet, rect) if other in stale
            ]
            reads[number] = found
            return [other for _, other in found if other not in running]

        for component in components((n for n in numbers if n in stale and n not in running), successors):
            members = [blocks[number] for number in sorted(component) if number in stale]
            running.update(component)
            try:
                if len(members) > 1 or (members and any(other == component[0] for _, other in reads[component[0]])):
                    recurrences.calculate_cycle(self, members, reads)
                elif members:
                    self.calculate_block(members[0])
            finally:
                running.difference_update(component)
            for block in members:
                stale.pop(block.number, None)

    def owners(self, sheet: Sheet, rect: Rect) -> Iterable[int]:
        if not sheet.has_formulas:
            return ()
        found = self._owners.get((sheet, rect))
        if found is None:
            found = self._owners[sheet, rect] = owners_in(sheet, rect)
        return found

    def supply(self, pending: Pending) -> bool:
        """Calculate whole the blocks that own some pending cells, unless one of them is what asks."""
        numbers = set(pending.sheet.store.owners[pending.addresses].tolist())
        if self._supplying >= _DEEPEST_SUPPLY or not numbers.isdisjoint(self._running):
            return False
        self._supplying += 1
        try:
            self.settle(sorted(numbers))
        finally:
            self._supplying -= 1
        return True

    def pending_cells(self, block: Block) -> tuple[Ints, Ints]:
        """The block's cells that need calculating, in reading order. An array formula counts once."""
        store, rect = block.sheet.store, self.stale.blocks[block.number]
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

    def calculate_block(self, block: Block) -> None:
        if alike := self._twins.get(block.number):
            for twin in alike:
                del self._twins[twin.number]
            twins.calculate_twins(self, alike)
            if block.number not in self.stale.blocks:
                return
        top, left, bottom, right = self.stale.blocks[block.number]
        if bottom - top == 1 == right - left and self.book.block_at(block.sheet, top, left) is block:
            demand(self, (block, top, left))
        else:
            self.calculate_cells(block, *self.pending_cells(block))

    def calculate_cells(self, block: Block, all_rows: Ints, all_cols: Ints) -> None:
        for rows, cols, results in self.evaluator.batches(block, all_rows, all_cols, self.supply):
            if results is None or self.book.precision_as_displayed:
                for row, col in zip(rows.tolist(), cols.tolist(), strict=True):
                    demand(self, (block, row, col))
                continue
            store = block.sheet.store
            addresses = store.addresses(rows, cols)
            # A cell that another has demanded meanwhile keeps the result that was read.
            store.put(addresses, np.where(is_pending(old := store.values[addresses]), results, old))

    def calculate_cell(self, cell: Cell) -> None:
        """Calculate one cell or one array formula, or raise `Pending`."""
        block, row, col = cell
        try:
            if block.mode is Mode.PLAIN:
                result = self.evaluator.cell(block, row, col)
                store = block.sheet.store
                store.put(store.address(row, col), result)
            elif block.mode is Mode.DATA_TABLE:
                self._afford(block, block.rect)
                self._fill(block, data_table(self, block))
            elif block.mode is Mode.ARRAY:
                self._afford(block, block.rect)
                self._fill(block, arrays.fitted(self.evaluator.array(block), block.rect))
            else:
                self._spill(block, self.evaluator.array(block))
        except Exhausted as exhausted:
            if block.mode is not Mode.PLAIN:
                exhausted.place = block.sheet.label(Rect.cell(row, col))
            raise
        except Uncalculable as cause:
            self.problems.give_up([cell], cause.reason, cause.error)
            return
        if self.book.precision_as_displayed:
            block.sheet.round_as_displayed(extent(cell))

    def _afford(self, block: Block, rect: Rect) -> None:
        self.evaluator.meter.keep(block, rect.size * _BYTES_OF_A_RESULT)
        self.evaluator.meter.work(rect.size * _WORK_OF_A_RESULT)

    def _fill(self, block: Block, result: Cells) -> None:
        store = block.sheet.store
        store.put(store.rect_addresses(block.rect), result)

    def _spill(self, block: Block, result: Cells) -> None:
        top, left = block.rect.top, block.rect.left
        wanted = Rect(top, left, top + result.shape[0], left + result.shape[1])
        self.stale.blocked_spills.pop(block, None)
        unstable = self._resizes.get(block, 0) > _MOST_RESIZES
        if unstable or (wanted != block.rect and arrays.is_blocked(self.book, block, wanted)):
            self.stale.blocked_spills[block] = wanted
            wanted, result = Rect.cell(top, left), np.full((1, 1), ERROR_CELLS[SPILL])
        self._afford(block, wanted)
        if wanted != block.rect:
            self._resized.append((block, block.rect))
            self._resizes[block] = self._resizes.get(block, 0) + 1
            self._owners.clear()
            self.growths += 1
            block.resize(wanted)
        self._fill(block, result)
