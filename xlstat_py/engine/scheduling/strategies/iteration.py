"""Go round a circular reference until it settles, in a workbook that allows it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import sub
from typing import Any, TypeAlias

import numpy as np

from ....model.blocks import Mode
from ....model.book import Iteration
from ....model.sheet import Pending
from ....model.store import CellStore
from ....values.cells import ERROR_BITS, LOGICAL_BITS, Cells, bits_of_cell, is_blank, is_error, is_pending
from ....values.comparison import agree
from ....values.meter import Exhausted
from ..problems import Cell, cells_of, extent
from ..scheduler import Scheduler
from .one_formula import calculate_formula
from .shortcuts import WORTH_A_SHORTCUT, Shortcuts

# A saved workbook has been through many recalculations, so its cycles have settled far below their tolerance.
SETTLED = 1e-6
_WORK_OF_A_ROUND, _WORK_OF_A_CELL = 5000, 2000
_Step: TypeAlias = "tuple[Cell, partial[float | int] | None, Any]"


def _last(store: CellStore) -> Cells:
    return store.stored if store.last is None else store.last


def first_guess(cell: Cell) -> Cells | float:
    """The last result, as in Excel, or 0."""
    store = cell[0].sheet.store
    if cell[0].mode is Mode.PLAIN:
        found: float = _last(store).item(store.address(cell[1], cell[2]))
        return found if found == found or LOGICAL_BITS <= bits_of_cell(found) < ERROR_BITS else 0.0
    last = _last(store)[store.rect_addresses(extent(cell))]
    return np.where(is_pending(last) | is_error(last) | is_blank(last), 0.0, last)


def _values(cells: list[Cell], layer: Callable[[CellStore], Cells]) -> list[float]:
    return [layer(store := block.sheet.store).item(store.address(row, col)) for block, row, col in cells]


def _agree(first: list[float], second: list[float], limit: float) -> bool:
    if len(first) != len(second):
        return False
    changes = list(map(abs, map(sub, first, second)))
    if (total := sum(changes)) == total:
        return max(changes) <= limit
    return bool(agree(np.array(first), np.array(second), 0.0, limit).all())


def iterate(
    scheduler: Scheduler, shortcuts: Shortcuts, cycle: list[Cell], guessed: list[Cell], join: Callable[[Cell], None]
) -> None:
    """`join` calculates a pending cell that a later round turns out to read, and adds it to `cycle`."""
    settings = scheduler.book.iteration or Iteration()
    if any(each != each and is_error(np.array(each)) for each in _values(guessed, lambda store: store.values)):
        # A start from 0 often divides by it, and the error would then go round for ever.
        for cell in guessed:
            scheduler.results.put_guess(cell, 1.0)
    before, after = _values(cycle, _last), _values(cycle, lambda store: store.values)
    as_saved = _agree(before, _values(cycle, lambda store: store.stored), 0.0)
    limit, results = settings.tolerance * (1 if as_saved else SETTLED), scheduler.results
    steps: list[_Step] = []
    for done in range(settings.rounds - 1):
        if _agree(after, before, limit):
            break
        before, limit, state = after, settings.tolerance * SETTLED, (len(cycle), results.resize_count)
        _charge(scheduler, cycle)
        # A small block earns its shortcut in the first rounds.
        if not steps or (done < WORTH_A_SHORTCUT and not all(call for _, call, _ in steps)):
            lent = {sheet: results.lend(sheet) for sheet in {cell[0].sheet for cell in cycle}}
            steps = [(cell, shortcuts.of(cell), lent[cell[0].sheet]) for cell in cycle]
        after = _go_round(scheduler, steps, join)
        if state != (len(cycle), results.resize_count):
            after, steps = _values(cycle, lambda store: store.values), []
    for sheet in {cell[0].sheet for cell in cycle}:
        sheet.forget()


def _charge(scheduler: Scheduler, cycle: list[Cell]) -> None:
    try:
        scheduler.evaluator.meter.work(_WORK_OF_A_ROUND + _WORK_OF_A_CELL * len(cycle))
    except Exhausted as exhausted:
        exhausted.place = cycle[-1][0].sheet.label(extent(cycle[-1]))
        raise


def _go_round(scheduler: Scheduler, steps: list[_Step], join: Callable[[Cell], None]) -> list[float]:
    found, resize_count, has_moved = [], scheduler.results.resize_count, False
    for cell, call, out in steps:
        try:
            if call and not has_moved and type(result := call()) is float:
                out[call.args[0]] = result
                found.append(result)
                continue
        except Exception:  # The general path knows what to make of it.
            pass
        _calculate_again(scheduler, cell, join)
        found += _values([cell], lambda store: store.values)
        has_moved = resize_count != scheduler.results.resize_count
    return found


def _calculate_again(scheduler: Scheduler, cell: Cell, join: Callable[[Cell], None]) -> None:
    while True:
        for sheet in scheduler.book.sheets:
            sheet.forget()
        try:
            return calculate_formula(scheduler, cell)
        except Pending as pending:
            for needed in cells_of(scheduler.book, pending):
                join(needed)
