"""Most blocks read only earlier ones, so it pays to try a small one before asking what it reads."""

from __future__ import annotations

from ....functions.declaring.frame import Split
from ....model.blocks import Mode
from ....model.sheet import Pending
from ....syntax.shape import Shape
from ....values.errors import Uncalculable
from ... import batching
from ..jobs import Job, Stage
from ..scheduler import Scheduler, Strategy
from .one_formula import calculate_formula

_WORTH_A_TRY = 2000


class FirstTry(Strategy):
    stage = Stage.UNORDERED

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self._failed: set[Shape] = set()

    def accepts(self, job: Job) -> bool:
        block, scheduler = job.blocks[0], self.scheduler
        if block.mode is Mode.DATA_TABLE or block.shape in self._failed or scheduler.book.precision_as_displayed:
            return False
        top, left, bottom, right = scheduler.stale.blocks[block.number]
        return (bottom - top) * (right - left) <= _WORTH_A_TRY

    def calculate(self, job: Job) -> bool:
        block, scheduler = job.blocks[0], self.scheduler
        try:
            if block.mode is not Mode.PLAIN or scheduler.stale.blocks[block.number].size < batching.SMALLEST_BATCH:
                for cell in scheduler.stale.pending_formulas(block):
                    calculate_formula(scheduler, cell)
            else:
                rows, cols = scheduler.stale.pending_cells(block)
                if len(rows) < batching.SMALLEST_BATCH:
                    return not len(rows)
                frame = scheduler.evaluator.frame(block, rows, cols)
                scheduler.results.put_batch(frame, scheduler.evaluator.batch(frame))
        except (Pending, Split, Uncalculable):
            self._failed.add(block.shape)
            return False
        return True
