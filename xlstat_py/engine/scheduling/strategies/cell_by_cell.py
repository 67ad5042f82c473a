"""Calculate cell by cell, each when another needs it. This is the path that is right in any order.

Only here can a circular reference be told from a recurrence, because only reads that really happen count.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter

import numpy as np

from ....model.blocks import Mode
from ....model.book import Iteration
from ....model.sheet import Pending
from ....model.store import CellStore
from ....syntax.addresses import Rect
from ....values.cells import Cells, bits, is_blank, is_error, is_pending
from ....values.comparison import agree
from ....values.errors import REF, Uncalculable
from ....values.meter import Exhausted
from ..jobs import Job, Stage
from ..problems import Cell, cells_of, extent, is_stale
from ..scheduler import Scheduler, Strategy

# A saved workbook has been through many recalculations, so its cycles have settled far below their tolerance.
_SETTLED = 1e-6


class CellByCell(Strategy):
    stage = Stage.ORDERED

    def accepts(self, job: Job) -> bool:
        return True

    def calculate(self, job: Job) -> bool:
        for block in job.blocks:
            for cell in self.scheduler.stale.pending_formulas(block):
                calculate_with_inputs(self.scheduler, cell)
        return True


def calculate_formula(scheduler: Scheduler, cell: Cell) -> None:
    """Calculate one cell or one array formula, or raise `Pending`."""
    (block, row, col), evaluator, results = cell, scheduler.evaluator, scheduler.results
    try:
        if block.mode is Mode.PLAIN:
            results.put_cell(block, row, col, evaluator.cell(block, row, col))
            return
        if block.mode is not Mode.DYNAMIC:
            results.afford(block, block.rect)
        is_table = block.mode is Mode.DATA_TABLE
        results.put_array(block, scheduler.data_table(scheduler, block) if is_table else evaluator.array(block))
    except Exhausted as exhausted:
        if block.mode is not Mode.PLAIN:
            exhausted.place = block.sheet.label(Rect.cell(row, col))
        raise
    except Uncalculable as cause:
        results.give_up([cell], cause.reason, cause.error)


def calculate_with_inputs(scheduler: Scheduler, first: Cell, log: list[Cell] | None = None) -> None:
    """Calculate a cell and all that it needs. With `log`, a cycle is being iterated and each cell is added to it."""
    stack = [first]
    waiting: dict[Cell, int] = {}
    guessed: list[Cell] = []
    cycle: list[Cell] = [] if log is None else log
    cycle_start = 0
    while stack:
        cell, place = stack[-1], len(stack) - 1
        if waiting.get(cell) == place or is_stale(cell):
            try:
                calculate_formula(scheduler, cell)
            except Pending as pending:
                if not waiting and log is None and scheduler.calculate_inputs(pending):
                    continue
                waiting[cell] = place
                needed = cells_of(scheduler.book, pending)
                looped = [other for other in needed if other in waiting]
                if not looped:
                    stack += reversed(needed)
                    continue
                start = min(waiting[other] for other in looped)
                if scheduler.book.iteration is None:
                    members = [other for other, at in waiting.items() if at >= start]
                    scheduler.results.give_up(members, "it is part of a circular reference", REF)
                    for member in members:
                        del waiting[member]
                else:
                    cycle_start = min(start, cycle_start) if guessed else start
                    guessed += looped
                    _guess(scheduler, looped)
                continue
            waiting.pop(cell, None)
            if guessed or log is not None:
                cycle.append(cell)
        stack.pop()
        if guessed and log is None and len(stack) == cycle_start:
            _iterate(scheduler, cycle, guessed)
            cycle, guessed = [], []


def _last(store: CellStore) -> Cells:
    return store.stored if store.last is None else store.last


def _guess(scheduler: Scheduler, cells: list[Cell]) -> None:
    """Start from the last result, as Excel does, or from 0."""
    for cell in cells:
        store = cell[0].sheet.store
        last = _last(store)[store.rect_addresses(extent(cell))]
        scheduler.results.put_guess(cell, np.where(is_pending(last) | is_error(last) | is_blank(last), 0.0, last))


def _values(cells: list[Cell], layer: Callable[[CellStore], Cells] = attrgetter("values")) -> Cells:
    stores = [cell[0].sheet.store for cell in cells]
    return np.array([layer(s).item(s.address(c[1], c[2])) for s, c in zip(stores, cells, strict=True)])


def _iterate(scheduler: Scheduler, cycle: list[Cell], guessed: list[Cell]) -> None:
    settings = scheduler.book.iteration or Iteration()
    if is_error(_values(guessed)).any():
        # A start from 0 often divides by it, and the error would then go round for ever.
        for cell in guessed:
            scheduler.results.put_guess(cell, 1.0)
    before = _values(cycle, _last)
    as_saved = (bits(before) == bits(_values(cycle, attrgetter("stored")))).all()
    limit = settings.tolerance * (1 if as_saved else _SETTLED)
    for _ in range(settings.rounds - 1):
        after = _values(cycle)
        if len(after) == len(before) and agree(after, before, 0.0, limit).all():
            break
        before, limit = after, settings.tolerance * _SETTLED
        for cell in list(cycle):
            _calculate_again(scheduler, cell, cycle)
    for cell in cycle:
        cell[0].sheet.forget()


def _calculate_again(scheduler: Scheduler, cell: Cell, cycle: list[Cell]) -> None:
    while True:
        for sheet in scheduler.book.sheets:
            sheet.forget()
        try:
            return calculate_formula(scheduler, cell)
        except Pending as pending:
            for needed in cells_of(scheduler.book, pending):
                calculate_with_inputs(scheduler, needed, cycle)
