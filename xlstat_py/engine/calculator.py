"""The engine as the rest of the package sees it: a scheduler with all its parts, that follows a workbook's life."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..functions.declaring.frame import Frame
from ..model.blocks import Block, Mode
from ..model.book import Book
from ..model.grids import Area, Areas, grids_of
from ..model.sheet import Sheet
from ..syntax.addresses import Rect
from ..syntax.parser import parse_stored
from ..values.cells import Cells
from ..values.errors import Uncalculable
from .evaluator import Evaluator
from .recursion import TooDeep
from .scheduling.dependents import Dependents
from .scheduling.problems import Problem
from .scheduling.scheduler import Scheduler
from .scheduling.strategies import STRATEGIES


class Progress(NamedTuple):
    """Plain data, with blocks by number."""

    stale: dict[int, Rect]
    everything: bool
    blocked_spills: dict[int, Rect]
    indirect_readers: list[int]
    drawing: list[int]
    problems: dict[tuple[int, int, int], Problem]


def _data_table(scheduler: Scheduler, block: Block) -> Cells:
    from .scenarios.data_tables import data_table

    return data_table(scheduler, block)


class Calculator(Scheduler):
    def __init__(self, book: Book) -> None:
        super().__init__(Evaluator(book), STRATEGIES, _data_table)
        self.follower: Callable[[Calculator], None] | None = None
        """Renews the cells that follow others without a formula, as those of pivot tables do."""
        self._followed = -1

    def follow(self) -> None:
        if (follower := self.follower) and self._followed != self.stale.changes:
            self.follower = None  # It calculates too.
            try:
                with self.evaluator.meter.allowing(self.book.cells_held):
                    follower(self)
            finally:
                self.follower = follower
            self._followed = self.stale.changes = self.stale.changes + 1

    def calculate(self, wanted: tuple[Sheet, Rect] | None = None) -> None:
        self.follow()
        super().calculate(wanted)

    def calculate_formulas(self, wanted: tuple[Sheet, Rect]) -> None:
        """For an edit that only looks at its place, and need not wait for pivot tables."""
        super().calculate(wanted)

    def calculate_spills(self) -> None:
        self.follow()
        super().calculate_spills()

    def restyled(self, sheet: Sheet, rect: Rect) -> None:
        """Take note of new formats, which CELL can see and precision as displayed rounds to."""
        if self.book.precision_as_displayed:
            self.stale.mark_all()
        self.stale.propagate([(sheet, rect)])

    def drop_caches(self) -> None:
        """Let go of all that was derived from formulas and texts which may be gone. No result is lost."""
        self.evaluator.recompile()
        self.stale.dependents = Dependents(self.evaluator)
        self.problems.drop_outdated()
        self.owners.forget()
        for sheet in self.book.sheets:
            sheet.forget()

    def progress(self) -> Progress:
        """How far it has come, for a copy of the workbook to `resume` from."""
        stale, problems = self.stale, self.problems
        problems.drop_outdated()
        return Progress(
            dict(stale.blocks),
            stale.everything,
            {block.number: rect for block, rect in stale.blocked_spills.items()},
            [block.number for block in self.evaluator.indirect_readers],
            [block.number for block in self.evaluator.drawing],
            {(cell[0].number, *cell[1:]): problem for cell, problem in problems.cells.items()},
        )

    def resume(self, progress: Progress) -> None:
        blocks = self.book.blocks
        self.stale.blocks, self.stale.everything = dict(progress.stale), progress.everything
        self.stale.blocked_spills = {blocks[number]: rect for number, rect in progress.blocked_spills.items()}
        self.evaluator.indirect_readers = set(filter(None, map(blocks.get, progress.indirect_readers)))
        self.evaluator.drawing = set(filter(None, map(blocks.get, progress.drawing)))
        self.problems.cells = {(blocks[n], row, col): problem for (n, row, col), problem in progress.problems.items()}

    def areas_of(self, formula: str, sheet: Sheet) -> list[Area]:
        """The ranges of this workbook that a stored formula, such as a chart's, stands for. It may stand for none."""
        shape = parse_stored(formula)
        program = self.evaluator.programs.compiler(self.evaluator.programs, self.book, sheet, True)
        run = program.root(shape, False)
        block = Block(0, sheet, Rect.cell(0, 0), shape, shape.params_at(0, 0), Mode.DYNAMIC)
        try:
            found = self.answer(lambda: run(Frame(self.evaluator, block, 0, 0, block.params)))
        except (Uncalculable, TooDeep):
            return []
        areas = grids_of(found) if isinstance(found, Area | Areas) else []
        return [area for area in areas if area.sheet.position >= 0]

    def forget(self, blocks: Iterable[Block]) -> None:
        """Take note of blocks that are gone."""
        for block in blocks:
            self.stale.blocks.pop(block.number, None)
            self.stale.blocked_spills.pop(block, None)
            self.stale.dependents.forget(block)
            self.evaluator.indirect_readers.discard(block)
            self.evaluator.drawing.discard(block)

    def restart(self) -> None:
        """Compile and calculate everything anew, because sheets, names or functions have changed."""
        self.evaluator.recompile()
        self.problems.disproved.clear()
        self.owners.forget()
        self.stale.clear()
        self.stale.mark_all()
