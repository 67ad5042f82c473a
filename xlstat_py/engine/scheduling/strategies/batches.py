"""A block's cells as the lanes of a few batches."""

from __future__ import annotations

from ....model.blocks import Block, Mode
from ....model.sheet import Pending
from ....values.cells import Ints
from ... import batching
from ...compiling.reads import Read
from ..jobs import Job, Stage
from ..scheduler import Scheduler, Strategy
from .cell_by_cell import calculate_with_inputs
from .stepping import run_steps, steps_of
from .waves import calculate_in_waves


class Batches(Strategy):
    stage = Stage.ORDERED

    def accepts(self, job: Job) -> bool:
        block, scheduler = job.blocks[0], self.scheduler
        if job.is_cycle or block.mode is not Mode.PLAIN or scheduler.book.precision_as_displayed:
            return False
        return scheduler.stale.blocks[block.number].size >= batching.SMALLEST_BATCH

    def calculate(self, job: Job) -> bool:
        block = job.blocks[0]
        calculate_in_batches(self.scheduler, block, *self.scheduler.stale.pending_cells(block))
        return True


def _reads_itself(block: Block, read: Read) -> bool:
    return read.sheet is block.sheet and bool(read.hull(block.params, block.rect).overlap(block.rect))


def calculate_in_batches(scheduler: Scheduler, block: Block, rows: Ints, cols: Ints) -> None:
    """The cells that no batch can hold go one by one at once, since a later batch may read them."""

    def calculate_inputs(pending: Pending) -> bool:
        return scheduler.calculate_inputs(pending) or calculate_in_waves(scheduler, pending)

    for lanes, batch in batching.batches_of_cells(scheduler.evaluator, block, rows, cols, calculate_inputs):
        if batch:
            scheduler.results.put_pending(*batch)
        elif "indirect" in scheduler.evaluator.program(block).traits:
            # It is most likely a recurrence that reaches the row above with OFFSET.
            frame = scheduler.evaluator.frame(block, rows[lanes], cols[lanes])
            run_steps(scheduler, [block], steps_of(scheduler, [block], frame, _reads_itself))
        else:
            for row, col in zip(rows[lanes].tolist(), cols[lanes].tolist(), strict=True):
                calculate_with_inputs(scheduler, (block, row, col))
