"""Bring cells up to date, by offering stale blocks to a list of strategies in the order of their dependencies.

The order only makes it fast. What makes it right is that reading a stale cell raises `Pending`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, TypeVar

from ...model.blocks import Block, owners_in
from ...model.deferred import DamagedSheet
from ...model.sheet import Pending, Sheet
from ...syntax.addresses import Rect
from ...values.cells import Cells
from ...values.meter import Exhausted
from ..compiling.reads import Read
from ..evaluator import Evaluator
from .graph import components
from .jobs import MANY_BLOCKS, Job, Stage
from .owners import Owners
from .problems import Problems, extent
from .results import Results
from .staleness import Staleness

T = TypeVar("T")
_DEEPEST_INPUTS = 20


class Strategy(ABC):
    """One way to calculate stale blocks. An instance lasts for one pass over them."""

    stage: ClassVar[Stage]

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler

    @abstractmethod
    def accepts(self, job: Job) -> bool: ...

    @abstractmethod
    def calculate(self, job: Job) -> bool:
        """Says whether the job is done. If not, the cells that are still pending go to the next strategy."""


class Scheduler:
    """`data_table` gives a data table's results, which takes a scheduler of its own for the scenarios."""

    def __init__(
        self,
        evaluator: Evaluator,
        strategies: Sequence[type[Strategy]],
        data_table: Callable[[Scheduler, Block], Cells],
    ) -> None:
        self.book, self.evaluator, self.data_table = evaluator.book, evaluator, data_table
        self.stale, self.problems, self.owners = Staleness(evaluator), Problems(evaluator), Owners()
        self.results = Results(self.stale, self.problems, self.owners)
        self.tables_in_progress: set[Block] = set()
        self.renews = True
        """Whether a formula draws new random numbers when an edit changes its inputs."""
        self._strategies = strategies
        self._by_stage: tuple[list[Strategy], ...] = ()
        self._running: set[int] = set()
        self._depth = 0
        self._helpers: dict[Callable[[Scheduler], Any], Any] = {}

    def fork(self) -> Scheduler:
        """One that goes on from here by itself, for a trial of the same workbook."""
        other = Scheduler(self.evaluator, self._strategies, self.data_table)
        other.stale.take_over(self.stale)
        other.tables_in_progress, other.renews = set(self.tables_in_progress), self.renews
        return other

    def changed(self, sheet: Sheet, rect: Rect) -> None:
        """Take note of an edit, which may have made a block grow into these cells."""
        self.owners.forget()
        if sheet.has_formulas:
            for block in filter(None, map(self.book.blocks.get, owners_in(sheet, rect))):
                self.stale.dependents.follow(block)
        self.problems.disproved.clear()
        renews = self.renews and bool(self.evaluator.drawing)
        self.stale.propagate([(sheet, rect), *self.stale.unblock(sheet, rect)], renews)

    def calculate(self, wanted: tuple[Sheet, Rect] | None = None) -> None:
        """Bring a range up to date, or the whole workbook."""
        if not self.stale.blocks or (wanted and self._is_current(*wanted)):
            return
        with self.evaluator.meter.allowing(self.book.cells_held):
            try:
                self.results.start()
                while self.stale.blocks:
                    self._pass(wanted)
                    disproved = self._verify_kept_results()
                    if not (self.results.propagate_resizes() or disproved) and wanted is not None:
                        break
            except (KeyboardInterrupt, MemoryError, Exhausted, DamagedSheet):
                # A cycle may have been left with its first guesses, which must not pass for results.
                self.stale.mark_all(sound=False)
                raise
            finally:
                self._helpers = {}

    def _is_current(self, sheet: Sheet, rect: Rect) -> bool:
        return not self.stale.spills() and self.stale.blocks.keys().isdisjoint(owners_in(sheet, rect))

    def calculate_spills(self) -> None:
        """Until the spills are known, a blank cell may not be blank."""
        if self.stale.spills():
            self.calculate((self.book.sheets[0], Rect(0, 0, 0, 0)))

    def answer(self, question: Callable[[], T]) -> T:
        """Evaluate something that stands in no cell, calculating the cells that it turns out to read."""
        with self.evaluator.meter.allowing(self.book.cells_held):
            while True:
                try:
                    return question()
                except Pending as pending:
                    rows, cols = pending.sheet.store.positions(pending.addresses)
                    self.calculate((pending.sheet, Rect.around(rows, cols)))

    def calculate_inputs(self, pending: Pending) -> bool:
        """For a strategy: calculate whole the blocks that own some pending cells, unless one of them is what asks."""
        numbers = set(pending.sheet.store.owners[pending.addresses].tolist())
        if self._depth >= _DEEPEST_INPUTS or not numbers.isdisjoint(self._running):
            return False
        self._depth += 1
        try:
            self._in_order(sorted(numbers))
        finally:
            self._depth -= 1
        return True

    def waiting_blocks(self, numbers: Iterable[int]) -> list[Block]:
        """Those that are stale and that no strategy is working on."""
        stale, blocks = self.stale.blocks, self.book.blocks
        return [blocks[number] for number in dict.fromkeys(numbers) if number in stale and number not in self._running]

    @contextmanager
    def running(self, blocks: list[Block]) -> Iterator[None]:
        """While a strategy works on a part of its job, nothing else takes those blocks as a whole."""
        self._running.update(numbers := [block.number for block in blocks])
        try:
            yield
        finally:
            self._running.difference_update(numbers)

    def is_running(self, block: Block) -> bool:
        """Whether it is in the job that a strategy is working on, or in one that waits for that."""
        return block.number in self._running

    def for_this_pass(self, make: Callable[[Scheduler], T]) -> T:
        """For strategies, one helper of a kind that they share."""
        if make not in self._helpers:
            self._helpers[make] = make(self)
        return self._helpers[make]

    def _pass(self, wanted: tuple[Sheet, Rect] | None) -> None:
        stale = self.stale.blocks
        self.stale.everything = False
        self.problems.drop_outdated()
        self._by_stage, self._helpers = ([], [], []), {}
        for strategy in self._strategies:
            self._by_stage[strategy.stage].append(strategy(self))
        if wanted is not None:
            # Any spill might grow into the range or its inputs.
            self._in_order([*self.stale.spills(), *owners_in(*wanted)])
            return
        self._offer_together(list(stale))
        for number in list(stale):
            if self._is_left(number):
                self._in_order([number])

    def _is_left(self, number: int) -> bool:
        """Whether a block is still stale after it has been offered by itself, if nothing is working on it."""
        if number not in self.stale.blocks or number in self._running:
            return False
        return not self._offer(Job([self.book.blocks[number]]), self._by_stage[Stage.UNORDERED])

    def _offer(self, job: Job, strategies: list[Strategy]) -> bool:
        for strategy in strategies:
            if strategy.accepts(job) and strategy.calculate(job):
                self.stale.finish(job.blocks)
                return True
        return False

    def _offer_together(self, numbers: list[int]) -> None:
        if len(numbers) >= MANY_BLOCKS and self._depth < _DEEPEST_INPUTS:
            self._depth += 1
            try:
                self._offer(Job(self.waiting_blocks(numbers)), self._by_stage[Stage.TOGETHER])
            finally:
                self._depth -= 1

    def _in_order(self, numbers: list[int]) -> None:
        """Calculate these blocks, after the blocks that they read."""
        self._offer_together(numbers)
        stale, blocks, running, owners = self.stale.blocks, self.book.blocks, self._running, self.owners.within
        reads: dict[int, list[tuple[Read | None, int]]] = {}

        def successors(number: int) -> Iterable[int]:
            inputs = self.evaluator.inputs(blocks[number], stale[number]) if number in stale else []
            found = [(read, other) for read, sheet, rect in inputs for other in owners(sheet, rect) if other in stale]
            reads[number] = found
            self._offer_together(others := [other for _, other in found if other not in running])
            return filter(self._is_left, others)

        for component in components(filter(self._is_left, numbers), successors):
            if members := {number: blocks[number] for number in sorted(component) if number in stale}:
                running.update(component)
                try:
                    self._offer(_job(members, reads), self._by_stage[Stage.ORDERED])
                finally:
                    running.difference_update(component)

    def _verify_kept_results(self) -> bool:
        """Says whether a cell had kept its stored result although its inputs have changed, and is stale again."""
        problems, disproved = self.problems, []
        while problems.unverified:
            cell = problems.unverified.pop()
            inputs = self.evaluator.inputs(cell[0], extent(cell))
            self._in_order([number for _, sheet, rect in inputs for number in owners_in(sheet, rect)])
            if not problems.inputs_unchanged(cell):
                disproved.append(cell)
        problems.disproved.update(disproved)
        if changes := [(cell[0].sheet, extent(cell)) for cell in disproved if self.stale.mark(cell[0], extent(cell))]:
            self.stale.propagate(changes)
        return bool(changes)


def _job(members: dict[int, Block], reads: dict[int, list[tuple[Read | None, int]]]) -> Job:
    inner = [(block, members[n], read) for own, block in members.items() for read, n in reads[own] if n in members]
    if not inner and len(members) == 1:
        return Job(list(members.values()))
    return Job(list(members.values()), True, [(block, other, read) for block, other, read in inner if read])
