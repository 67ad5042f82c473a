"""Calculate cell by cell, each when another needs it. This is the path that is right in any order.

Only here can a circular reference be told from a recurrence, because only reads that really happen count.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np

from ...model.book import Book, Iteration
from ...model.sheet import Pending
from ...model.store import CellStore
from ...values.cells import Cells, bits, is_blank, is_error, is_pending
from ...values.comparison import agree
from ...values.errors import REF
from .problems import Cell, extent, formula_cell, is_stale

if TYPE_CHECKING:
    from ..calculator import Calculator

# A saved workbook has been through many recalculations, so its cycles have settled far below their tolerance.
_SETTLED = 1e-6


def cells_of(book: Book, pending: Pending) -> list[Cell]:
    store, blocks = pending.sheet.store, book.blocks
    cells = (formula_cell(blocks[store.owners.item(at)], *store.position(at)) for at in pending.addresses.tolist())
    return list(dict.fromkeys(cells))


def demand(calculator: Calculator, first: Cell, log: list[Cell] | None = None) -> None:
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
                calculator.calculate_cell(cell)
            except Pending as pending:
                if not waiting and log is None and calculator.supply(pending):
                    continue
                waiting[cell] = place
                needed = cells_of(calculator.book, pending)
                looped = [other for other in needed if other in waiting]
                if not looped:
                    stack += reversed(needed)
                    continue
                start = min(waiting[other] for other in looped)
                if calculator.book.iteration is None:
                    members = [other for other, at in waiting.items() if at >= start]
                    calculator.problems.give_up(members, "it is part of a circular reference", REF)
                    for member in members:
                        del waiting[member]
                else:
                    cycle_start = min(start, cycle_start) if guessed else start
                    guessed += looped
                    _guess(looped)
                continue
            waiting.pop(cell, None)
            if guessed or log is not None:
                cycle.append(cell)
        stack.pop()
        if guessed and log is None and len(stack) == cycle_start:
            _iterate(calculator, cycle, guessed)
            cycle, guessed = [], []


def _last(store: CellStore) -> Cells:
    return store.stored if store.last is None else store.last


def _guess(cells: list[Cell]) -> None:
    """Start from the last result, as Excel does, or from 0."""
    for cell in cells:
        store = cell[0].sheet.store
        addresses = store.rect_addresses(extent(cell))
        last = _last(store)[addresses]
        store.put(addresses, np.where(is_pending(last) | is_error(last) | is_blank(last), 0.0, last))


def _values(cells: list[Cell], layer: Callable[[CellStore], Cells] = attrgetter("values")) -> Cells:
    stores = [cell[0].sheet.store for cell in cells]
    return np.array([layer(s).item(s.address(c[1], c[2])) for s, c in zip(stores, cells, strict=True)])


def _iterate(calculator: Calculator, cycle: list[Cell], guessed: list[Cell]) -> None:
    settings = calculator.book.iteration or Iteration()
    if is_error(_values(guessed)).any():
        # A start from 0 often divides by it, and the error would then go round for ever.
        for block, row, col in guessed:
            block.sheet.store.put(block.sheet.store.address(row, col), 1.0)
    before = _values(cycle, _last)
    as_saved = (bits(before) == bits(_values(cycle, attrgetter("stored")))).all()
    limit = settings.tolerance * (1 if as_saved else _SETTLED)
    for _ in range(settings.rounds - 1):
        after = _values(cycle)
        if len(after) == len(before) and agree(after, before, 0.0, limit).all():
            break
        before, limit = after, settings.tolerance * _SETTLED
        for cell in list(cycle):
            _calculate_again(calculator, cell, cycle)
    for cell in cycle:
        cell[0].sheet.forget()


def _calculate_again(calculator: Calculator, cell: Cell, cycle: list[Cell]) -> None:
    while True:
        for sheet in calculator.book.sheets:
            sheet.forget()
        try:
            return calculator.calculate_cell(cell)
        except Pending as pending:
            for needed in cells_of(calculator.book, pending):
                demand(calculator, needed, cycle)
