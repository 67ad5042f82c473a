"""Go round a circular reference until it settles, in a workbook that allows it."""

from __future__ import annotations

from collections.abc import Callable
from math import dist
from operator import sub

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
from .shortcuts import WORTH_A_SHORTCUT, Shortcut, Shortcuts

# A saved workbook has been through many recalculations, so its cycles have settled far below their tolerance.
SETTLED = 1e-6
_WORK_OF_A_ROUND, _WORK_OF_A_CELL = 5000, 2000
_ROUNDS_OF_A_CHARGE = 4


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


def _values(cycle: list[Cell]) -> tuple[list[float], list[float], list[float]]:
    """What the cells hold now, what they last held, and what the file stores for them."""
    now, last, stored = [], [], []
    for block, row, col in cycle:
        store = block.sheet.store
        now.append(store.values.item(address := store.address(row, col)))
        stored.append(store.stored.item(address))
        last.append(stored[-1] if store.last is None else store.last.item(address))
    return now, last, stored


def _value(cell: Cell) -> float:
    store = cell[0].sheet.store
    return store.values.item(store.address(cell[1], cell[2]))


def _agree(first: list[float], second: list[float], limit: float) -> bool:
    if len(first) != len(second):
        return False
    # The distance in a straight line costs least, and is NaN unless all are numbers.
    if (distance := dist(first, second)) == distance:
        return distance <= limit or (distance <= limit * len(first) and max(map(abs, map(sub, first, second))) <= limit)
    return bool(agree(np.array(first), np.array(second), 0.0, limit).all())


def iterate(
    scheduler: Scheduler, shortcuts: Shortcuts, cycle: list[Cell], guessed: list[Cell], join: Callable[[Cell], None]
) -> None:
    """`join` calculates a pending cell that a later round turns out to read, and adds it to `cycle`."""
    (rounds, tolerance), results = scheduler.book.iteration or Iteration(), scheduler.results
    for value in map(_value, guessed):
        if value != value and is_error(np.array(value)):
            # A start from 0 often divides by it, and the error would then go round for ever.
            for cell in guessed:
                results.put_guess(cell, 1.0)
            break
    after, before, stored = _values(cycle)
    limit, settled = tolerance * (1 if _agree(before, stored, 0.0) else SETTLED), tolerance * SETTLED
    steps: list[Shortcut | None] = []
    for done in range(rounds - 1):
        if _agree(after, before, limit):
            break
        before, limit, resize_count = after, settled, results.resize_count
        if not done % _ROUNDS_OF_A_CHARGE:
            _charge(scheduler, cycle)
        # A small block earns its shortcut in the first rounds.
        if not steps or (done < WORTH_A_SHORTCUT and None in steps):
            steps = list(map(shortcuts.of, cycle))
        after = _go_round(scheduler, cycle, steps, join)
        if len(steps) != len(cycle) or resize_count != results.resize_count:
            after, steps = list(map(_value, cycle)), []
    for sheet in {cell[0].sheet for cell in cycle}:
        sheet.forget()


def _charge(scheduler: Scheduler, cycle: list[Cell]) -> None:
    try:
        scheduler.evaluator.meter.work(_ROUNDS_OF_A_CHARGE * (_WORK_OF_A_ROUND + _WORK_OF_A_CELL * len(cycle)))
    except Exhausted as exhausted:
        exhausted.place = cycle[-1][0].sheet.label(extent(cycle[-1]))
        raise


def _go_round(
    scheduler: Scheduler, cycle: list[Cell], steps: list[Shortcut | None], join: Callable[[Cell], None]
) -> list[float]:
    found: list[float] = []
    resize_count, has_moved = scheduler.results.resize_count, False
    for step in steps:
        if step and not has_moved:
            code, lane, out, address, _ = step
            try:
                if type(result := code(lane)) is float:
                    out[address] = result
                    found.append(result)
                    continue
            except Exception:  # The general path knows what to make of it.
                pass
        _calculate_again(scheduler, cell := cycle[len(found)], join)
        found.append(_value(cell))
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
