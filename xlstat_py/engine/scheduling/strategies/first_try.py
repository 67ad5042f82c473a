"""Most blocks read only earlier ones, so it pays to try a small one before asking what it reads."""

from __future__ import annotations

from collections import defaultdict

from ....functions.declaring.frame import Split
from ....model.blocks import Block, Mode
from ....model.sheet import Pending
from ....syntax.shape import Shape
from ....values.errors import Uncalculable
from ... import batching
from ..jobs import MANY_BLOCKS, Job, Stage
from ..scheduler import Scheduler, Strategy
from .one_formula import calculate_formula

_WORTH_A_TRY, _MOST_TRIES, _DEEPEST = 2000, 4, 60
_SHORT_RECURRENCE = 16
"""Up to this many cells that read each other are not worth a generated loop."""
_CREDIT, _COST_OF_FAILING = 4, 2
"""A shape earns one for each block that is done, and is no longer tried when it has none left."""


class FirstTry(Strategy):
    stage = Stage.UNORDERED

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self._unfinished: set[int] = set()
        """The blocks that have failed or are waiting for an input, by number."""
        self._credits: dict[Shape, int] = defaultdict(lambda: _CREDIT)

    def accepts(self, job: Job) -> bool:
        return not self.scheduler.book.precision_as_displayed

    def calculate(self, job: Job) -> bool:
        return self._try(job.blocks[0], 0)

    def _try(self, block: Block, depth: int) -> bool:
        top, left, bottom, right = self.scheduler.stale.blocks[block.number]
        size = (bottom - top) * (right - left)
        if size > _WORTH_A_TRY or block.number in self._unfinished or self._credits[block.shape] <= 0:
            return False
        if block.is_data_table:
            return False
        singly = size < batching.SMALLEST_BATCH or block.mode is not Mode.PLAIN
        for _ in range(_MOST_TRIES):
            try:
                self._evaluate(block, singly)
            except Pending as pending:
                self._unfinished.add(block.number)
                inputs = set(pending.sheet.store.owners[pending.addresses].tolist())
            except (Split, Uncalculable):
                break
            else:
                self._credits[block.shape] += 1
                return True
            if inputs == {block.number} and size <= _SHORT_RECURRENCE and not singly:
                singly = True
            elif not (depth < _DEEPEST and self._try_inputs(inputs, depth + 1)):
                break
        self._unfinished.add(block.number)
        self._credits[block.shape] -= _COST_OF_FAILING
        return False

    def _try_inputs(self, numbers: set[int], depth: int) -> bool:
        """Many may be copies, which are better calculated together."""
        scheduler = self.scheduler
        if len(numbers) >= MANY_BLOCKS or not numbers.isdisjoint(self._unfinished):
            return False
        for block in map(scheduler.book.blocks.__getitem__, sorted(numbers)):
            if block.number in scheduler.stale.blocks:
                if scheduler.is_running(block) or not self._try(block, depth):
                    return False
                scheduler.stale.finish([block])
        return True

    def _evaluate(self, block: Block, singly: bool) -> None:
        scheduler = self.scheduler
        if not singly:
            rows, cols = scheduler.stale.pending_cells(block)
            if len(rows) >= batching.SMALLEST_BATCH:
                frame = scheduler.evaluator.frame(block, rows, cols)
                return scheduler.results.put_batch(frame, scheduler.evaluator.batch(frame))
        for cell in scheduler.stale.pending_formulas(block):
            calculate_formula(scheduler, cell)
