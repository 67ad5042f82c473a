"""Copies of a one-cell array formula. The file makes each a formula of its own, but they can share a batch."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

import numpy as np

from ....functions.declaring.frame import Frame
from ....functions.declaring.operands import boxed
from ....model.blocks import Block, Mode
from ....model.sheet import Pending
from ....values.cells import Ints, is_pending
from ...batching import Evaluated, Lanes, in_batches
from ..jobs import Job, Stage
from ..scheduler import Strategy

_FEWEST = 8
_ARRAYS = Mode.ARRAY, Mode.DYNAMIC


class ArrayCopies(Strategy):
    stage = Stage.ORDERED

    @cached_property
    def _untried(self) -> dict[Block, list[Block]]:
        """For each stale block that has enough copies, the list of them all."""
        scheduler, alike = self.scheduler, defaultdict(list)
        for block in map(scheduler.book.blocks.__getitem__, scheduler.stale.blocks):
            if block.mode in _ARRAYS and block.rect.size == 1:
                alike[block.sheet, block.shape, block.params, block.mode].append(block)
        many = [copies for copies in alike.values() if len(copies) >= _FEWEST]
        # Random numbers belong to a block, and a batch has only one.
        steady = [copies for copies in many if "volatile" not in scheduler.evaluator.program(copies[0]).traits]
        return {block: copies for copies in steady for block in copies}

    def accepts(self, job: Job) -> bool:
        block, scheduler = job.blocks[0], self.scheduler
        if job.is_cycle or block.mode not in _ARRAYS or scheduler.book.precision_as_displayed:
            return False
        return scheduler.wants_everything and block in self._untried

    def calculate(self, job: Job) -> bool:
        """Takes all the copies that are ready and do not spill. The others stay pending."""
        scheduler, copies = self.scheduler, self._untried[job.blocks[0]]
        for block in copies:
            del self._untried[block]
        first, stale, store = copies[0], scheduler.stale, copies[0].sheet.store
        places = np.array([(*block.rect[:2], block.number) for block in copies])
        addresses = store.addresses(places[:, 0], places[:, 1])
        places = places[is_pending(store.values[addresses]) & (store.owners[addresses] == places[:, 2])]
        rows, cols, numbers = np.ascontiguousarray(places.T)

        def evaluate(lanes: Lanes) -> Evaluated | None:
            return self._batch(first, rows[lanes], cols[lanes], numbers[lanes])

        for lanes, batch in in_batches(len(rows), evaluate, scheduler.calculate_inputs, _FEWEST):
            if batch:
                filled = numbers[lanes][scheduler.results.put_pending(*batch)]
                stale.finish(done := [scheduler.book.blocks[number] for number in filled.tolist()])
                for block in done:
                    stale.blocked_spills.pop(block, None)
        if first in scheduler.evaluator.indirect_readers:
            scheduler.evaluator.indirect_readers.update(copies)
        return job.blocks[0].number not in stale.blocks

    def _batch(self, first: Block, rows: Ints, cols: Ints, numbers: Ints) -> Evaluated | None:
        """None if the copies read each other, or spill."""
        evaluator = self.scheduler.evaluator
        frame = Frame(evaluator, first, rows, cols, first.params, len(rows))
        try:
            result = boxed(evaluator.run(frame))
        except Pending as pending:
            if pending.sheet is first.sheet and np.isin(first.sheet.store.owners[pending.addresses], numbers).any():
                return None
            raise
        if result.ndim < 2:
            return Evaluated(frame, result)
        return Evaluated(frame, result[..., 0, 0]) if first.mode is Mode.ARRAY or result.shape[-2:] == (1, 1) else None
