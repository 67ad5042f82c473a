"""Copies of a formula that are blocks of their own can still share a batch.

A file makes each array formula a block, and a typed number or a subtotal breaks a column of plain ones into many.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from operator import attrgetter
from typing import Any

import numpy as np

from ....functions.declaring.frame import Frame
from ....functions.declaring.operands import boxed
from ....model.blocks import Block, Mode
from ....model.sheet import Pending
from ....values.cells import Cells, Ints, is_pending
from ... import batching
from ..jobs import MANY_BLOCKS, Job, Stage
from ..scheduler import Scheduler, Strategy
from .same_shape import step_through

_LARGEST_BLOCK, _DEEPEST = 256, 40


class Copies(Strategy):
    stage = Stage.TOGETHER

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self._tried: set[Block] = set()
        self._depths: dict[int, int] = {}
        """For each block whose batch is running, by number, how many other batches wait for that one."""
        self._depth = 0
        self._cycle_start = _DEEPEST
        self._in_cycle: list[Block] = []

    def accepts(self, job: Job) -> bool:
        return not self.scheduler.book.precision_as_displayed

    def calculate(self, job: Job) -> bool:
        self._take(job.blocks)
        return False

    def _take(self, blocks: list[Block]) -> None:
        scheduler, alike = self.scheduler, defaultdict(list)
        counts = Counter(map(attrgetter("params"), blocks))
        for block in blocks if max(counts.values(), default=0) >= MANY_BLOCKS else ():
            if counts[block.params] >= MANY_BLOCKS and (mode := block.mode) is not Mode.DATA_TABLE:
                alike[block.sheet, block.shape, block.params, block.rect.shape if mode is Mode.ARRAY else mode].append(
                    block
                )
        for copies in alike.values():
            if len(copies) >= MANY_BLOCKS and self._depth < _DEEPEST and not copies[0].sheet.pictures:
                copies = list(filter(self._is_suited, copies))
                # Random numbers belong to a block, and a batch has only one.
                if len(copies) >= MANY_BLOCKS and "volatile" not in scheduler.evaluator.program(copies[0]).traits:
                    self._calculate(copies)

    def _is_suited(self, block: Block) -> bool:
        rect = self.scheduler.stale.blocks.get(block.number)
        return bool(rect and (rect.size <= _LARGEST_BLOCK or block.mode is not Mode.PLAIN) and block not in self._tried)

    def _calculate(self, copies: list[Block]) -> None:
        """Copies that read each other, even by way of other copies, are a recurrence and go in reading order."""
        self._tried.update(copies)
        self._depths.update({block.number: self._depth for block in copies})
        self._depth += 1
        try:
            with self.scheduler.running(copies):
                self._in_batches(copies)
        finally:
            self._depth -= 1
            for block in copies:
                del self._depths[block.number]
        if self._cycle_start <= self._depth:
            self._in_cycle += copies
        if self._cycle_start == self._depth:
            blocks, self._in_cycle, self._cycle_start = self._in_cycle, [], _DEEPEST
            step_through(self.scheduler, blocks)

    def _calculate_inputs(self, pending: Pending) -> bool:
        scheduler, numbers = self.scheduler, np.unique(pending.sheet.store.owners[pending.addresses]).tolist()
        if depths := [self._depths[number] for number in numbers if number in self._depths]:
            self._cycle_start = min(self._cycle_start, *depths)
        elif len(numbers) >= MANY_BLOCKS:
            self._take(scheduler.waiting_blocks(numbers))
        return self._cycle_start >= self._depth and scheduler.calculate_inputs(pending)

    def _in_batches(self, copies: list[Block]) -> None:
        scheduler, first = self.scheduler, copies[0]
        evaluator, store, blocks = scheduler.evaluator, first.sheet.store, scheduler.book.blocks
        rows, cols, numbers = scheduler.stale.pending_in(copies)

        def evaluate(lanes: batching.Lanes) -> tuple[Frame, Cells]:
            frame = Frame(evaluator, first, _edge(rows[lanes]), _edge(cols[lanes]), first.params, len(rows[lanes]))
            return frame, evaluator.batch(frame) if first.mode is Mode.PLAIN else boxed(evaluator.run(frame))

        scheduler.results.expect(copies)
        for lanes, batch in batching.in_batches(len(rows), evaluate, self._calculate_inputs, batching.SMALLEST_BATCH):
            if first in evaluator.indirect_readers:
                evaluator.indirect_readers.update(copies)
            if batch and first.mode is Mode.PLAIN:
                scheduler.results.put_pending(*batch)
            elif batch:
                frame, results = batch[0], batch[1] if batch[1].ndim > 1 else batch[1][..., None, None]
                results = np.broadcast_to(results, (frame.size, *results.shape[-2:]))
                # One that was calculated meanwhile keeps the result that was read.
                wanted = is_pending(store.values[store.addresses(rows[lanes], cols[lanes])])
                filled = list(map(blocks.__getitem__, numbers[lanes][wanted].tolist()))
                scheduler.results.put_arrays(filled, results if wanted.all() else results[wanted])
        left = set(numbers[is_pending(store.values[store.addresses(rows, cols)])].tolist())
        scheduler.stale.finish(block for block in copies if block.number not in left)


def _edge(places: Ints) -> Any:
    """An integer where the lanes agree, so that a range which is fixed along the other axis is one range for all."""
    return places if np.count_nonzero(places != places[0]) else places.item(0)
