"""Copies of an array formula. The file makes each a formula of its own, but they can share a batch."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

import numpy as np

from ....functions.declaring.frame import Frame
from ....functions.declaring.operands import boxed
from ....model.blocks import Block, Mode
from ....model.sheet import Pending
from ....values.cells import Cells, Ints, is_pending
from ... import batching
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
            if block.mode in _ARRAYS:
                alike[block.sheet, block.shape, block.params, block.mode is Mode.ARRAY and block.rect.shape].append(
                    block
                )
        many = [copies for copies in alike.values() if len(copies) >= _FEWEST]
        # Random numbers belong to a block, and a batch has only one.
        steady = [copies for copies in many if "volatile" not in scheduler.evaluator.program(copies[0]).traits]
        return {block: copies for copies in steady for block in copies}

    def accepts(self, job: Job) -> bool:
        block, scheduler = job.blocks[0], self.scheduler
        if job.is_cycle or block.mode not in _ARRAYS or scheduler.book.precision_as_displayed:
            return False
        return block in self._untried if scheduler.wants_everything or block.mode is Mode.DYNAMIC else False

    def calculate(self, job: Job) -> bool:
        """Takes all the copies that are ready. The others stay pending."""
        scheduler, copies = self.scheduler, self._untried[job.blocks[0]]
        for block in copies:
            del self._untried[block]
        first, stale = copies[0], scheduler.stale
        places = np.array([(*block.rect[:2], block.number) for block in copies])
        rows, cols, numbers = np.ascontiguousarray(places[self._are_stale(first, *places.T)].T)

        def evaluate(lanes: batching.Lanes) -> Cells | None:
            return self._batch(first, rows[lanes], cols[lanes], numbers[lanes])

        smallest = batching.SMALLEST_BATCH
        for lanes, results in batching.in_batches(len(rows), evaluate, scheduler.calculate_inputs, smallest):
            if results is not None:
                # One that was calculated meanwhile keeps the result that was read.
                wanted = self._are_stale(first, rows[lanes], cols[lanes], numbers[lanes])
                blocks = [scheduler.book.blocks[number] for number in numbers[lanes][wanted].tolist()]
                scheduler.results.put_arrays(blocks, results if wanted.all() else results[wanted])
                stale.finish(blocks)
        if first in scheduler.evaluator.indirect_readers:
            scheduler.evaluator.indirect_readers.update(copies)
        return job.blocks[0].number not in stale.blocks

    def _are_stale(self, first: Block, rows: Ints, cols: Ints, numbers: Ints) -> Ints:
        store = first.sheet.store
        addresses = store.addresses(rows, cols)
        return is_pending(store.values[addresses]) & (store.owners[addresses] == numbers)

    def _batch(self, first: Block, rows: Ints, cols: Ints, numbers: Ints) -> Cells | None:
        """An array for each lane. None if the copies read each other."""
        evaluator = self.scheduler.evaluator
        try:
            result = boxed(evaluator.run(Frame(evaluator, first, rows, cols, first.params, len(rows))))
        except Pending as pending:
            if pending.sheet is first.sheet and np.isin(first.sheet.store.owners[pending.addresses], numbers).any():
                return None
            raise
        result = result if result.ndim > 1 else result[..., None, None]
        return np.broadcast_to(result, (len(rows), *result.shape[-2:]))
