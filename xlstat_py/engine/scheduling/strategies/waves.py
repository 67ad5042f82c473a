"""Calculate many pending cells in batches, each after the batches that it turns out to read.

This needs no order of blocks, so it gets through blocks that form a cycle although their cells do not.
"""

from __future__ import annotations

import numpy as np

from ....model.blocks import Block, Mode
from ....model.sheet import Pending, Sheet
from ....syntax.addresses import reading_order
from ....values.cells import Ints, Mask, is_pending
from ....values.distinct import groups
from ... import batching
from ..jobs import Job, Stage
from ..scheduler import Scheduler, Strategy
from .one_formula import calculate_formula

WIDE_WAVE = 16
_SPARE_STEPS, _STEPS_FOR_A_WAVE = 16, 4
"""How many steps of a few cells may be taken: at the start, and for each wide one."""


class Waves(Strategy):
    stage = Stage.ORDERED

    def accepts(self, job: Job) -> bool:
        """A function may read only a part of a range, as VLOOKUP does, but a reference to one cell is read."""
        return any(not read.is_cell for _, _, read in job.links) and not any(
            read.is_cell and block is other for block, other, read in job.links
        )

    def calculate(self, job: Job) -> bool:
        stale = self.scheduler.stale
        for block in sorted(job.blocks, key=lambda block: -stale.blocks[block.number].size):
            pending = Pending(block.sheet, block.sheet.store.addresses(*stale.pending_cells(block)))
            if not calculate_in_waves(self.scheduler, pending):
                return False
        return True


def calculate_in_waves(scheduler: Scheduler, pending: Pending) -> bool:
    """Says whether all are done. It gives up if a batch needs its own cells, or if the waves get narrow."""
    if scheduler.book.precision_as_displayed:
        return False
    stack, steps_left = _by_block(scheduler, pending), _SPARE_STEPS
    waiting: dict[Sheet, Mask] = {}
    while stack:
        block, addresses = stack[-1]
        store = block.sheet.store
        addresses = addresses[is_pending(store.values[addresses])]
        steps_left += _STEPS_FOR_A_WAVE if len(addresses) >= WIDE_WAVE else -1
        if block.mode is not Mode.PLAIN or steps_left < 0:
            return False
        try:
            _calculate(scheduler, block, addresses)
            stack.pop()
        except Pending as needed:
            if block.sheet not in waiting:
                waiting[block.sheet] = np.zeros(store.size, np.bool_)
            waiting[block.sheet][addresses] = True
            if needed.sheet in waiting and waiting[needed.sheet][needed.addresses].any():
                return False
            stack += _by_block(scheduler, needed)
    return True


def _by_block(scheduler: Scheduler, pending: Pending) -> list[tuple[Block, Ints]]:
    """The last block comes first."""
    addresses, blocks = np.unique(pending.addresses), scheduler.book.blocks
    owners = pending.sheet.store.owners[addresses]
    return [(blocks[owners.item(lanes[0])], addresses[lanes]) for lanes in groups(owners)][::-1] if len(owners) else []


def _calculate(scheduler: Scheduler, block: Block, addresses: Ints) -> None:
    rows, cols = block.sheet.store.positions(addresses)
    order = reading_order(rows, cols).argsort()
    rows, cols = rows[order], cols[order]
    for lanes, batch in batching.batches_of_cells(scheduler.evaluator, block, rows, cols, batching.leave_to_caller):
        if batch:
            scheduler.results.put_pending(*batch)
        else:
            for row, col in zip(rows[lanes].tolist(), cols[lanes].tolist(), strict=True):
                calculate_formula(scheduler, (block, row, col))
