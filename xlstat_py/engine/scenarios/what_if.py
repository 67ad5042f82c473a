"""Calculate with other inputs, and leave the workbook as it was."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ...model.blocks import Block, Mode
from ...model.sheet import Sheet
from ...syntax.addresses import Rect
from ...values.cells import PENDING_CELL, bits, is_pending
from ..scheduling.scheduler import Scheduler

_WORK_TO_COPY = 5


@contextmanager
def scratch(scheduler: Scheduler, renews: bool = True) -> Iterator[Scheduler]:
    """A scheduler that works on copies of the cells until the block ends."""
    book = scheduler.book
    trial = scheduler.fork()
    trial.renews &= renews
    scheduler.evaluator.meter.array(sum(sheet.store.size for sheet in book.sheets), _WORK_TO_COPY)
    with book.trial():
        yield trial


def collapse_spill(scheduler: Scheduler, block: Block) -> None:
    """One of its cells is being set, which removes or blocks it. Either way it is down to its first cell."""
    spill, store = block.rect, block.sheet.store
    block.resize(Rect.cell(spill.top, spill.left))
    store.put(store.address(spill.top, spill.left), PENDING_CELL)
    scheduler.stale.blocks[block.number] = block.rect
    scheduler.changed(block.sheet, spill)


def substitute(trial: Scheduler, sheet: Sheet, place: tuple[int, int], value: float, always: bool = False) -> None:
    """Put a boxed value into a cell of a scratch scheduler. With `always`, even its own value is a change."""
    store, cell = sheet.store, Rect.cell(*place)
    block = trial.book.block_at(sheet, *place)
    if block and block.mode is Mode.DYNAMIC:
        collapse_spill(trial, block)
    store.cover(cell)
    address = store.address(*place)
    if always or store.owners[address] or bits(store.values[address]) != bits(np.array(value)):
        store.put(address, value)
        store.put_owners(address, 0)
        sheet.has_formulas |= bool(is_pending(store.values[address]))
        trial.changed(sheet, cell)
