"""Calculate with other inputs, and leave the workbook as it was."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from ...model.blocks import Block, Mode
from ...model.sheet import Sheet
from ...syntax.addresses import Rect
from ...values.cells import PENDING_CELL, bits, is_pending
from ..scheduling import arrays

if TYPE_CHECKING:
    from ..calculator import Calculator

_WORK_TO_COPY = 5


@contextmanager
def scratch(calculator: Calculator, renews: bool = True) -> Iterator[Calculator]:
    """A calculator that works on copies of the cells until the block ends."""
    book = calculator.book
    states = [(sheet.store, sheet.has_formulas) for sheet in book.sheets]
    spills = {block: block.rect for block in book.blocks.values() if block.mode is Mode.DYNAMIC}
    trial = type(calculator)(book, calculator.evaluator)
    trial.stale.everything = calculator.stale.everything
    trial.stale.dependents = calculator.stale.dependents
    trial.stale.blocks.update(calculator.stale.blocks)
    trial.stale.blocked_spills.update(calculator.stale.blocked_spills)
    trial.tables_in_progress = set(calculator.tables_in_progress)
    trial.renews = renews and calculator.renews
    calculator.evaluator.meter.array(sum(len(store.values) for store, _ in states), _WORK_TO_COPY)
    for sheet in book.sheets:
        sheet.store = sheet.store.copy()
    key, renewals = book.draws.key, dict(book.draws.renewals)
    edited, book.edited = book.edited, True
    try:
        yield trial
    finally:
        book.edited, book.draws.key, book.draws.renewals = edited, key, renewals
        for sheet, state in zip(book.sheets, states, strict=True):
            sheet.store, sheet.has_formulas = state
            sheet.forget()
        for block, rect in spills.items():
            block.rect = rect


def collapse_spill(calculator: Calculator, block: Block) -> None:
    """One of its cells is being set, which removes or blocks it. Either way it is down to its first cell."""
    spill, store = block.rect, block.sheet.store
    arrays.resize(block, Rect.cell(spill.top, spill.left))
    store.values[store.address(spill.top, spill.left)] = PENDING_CELL
    calculator.stale.blocks[block.number] = block.rect
    calculator.changed(block.sheet, spill)


def substitute(trial: Calculator, sheet: Sheet, place: tuple[int, int], value: float) -> None:
    """Put a boxed value into a cell of a scratch calculator."""
    store, cell = sheet.store, Rect.cell(*place)
    block = trial.book.block_at(sheet, *place)
    if block and block.mode is Mode.DYNAMIC:
        collapse_spill(trial, block)
    store.cover(cell)
    address = store.address(*place)
    if store.owners[address] or bits(store.values[address]) != bits(np.array(value)):
        store.values[address], store.owners[address] = value, 0
        sheet.has_formulas |= bool(is_pending(store.values[address]))
        trial.changed(sheet, cell)
