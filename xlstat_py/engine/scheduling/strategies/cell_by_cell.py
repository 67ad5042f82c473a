"""Calculate cell by cell, each when another needs it. This is the path that is right in any order.

Only here can a circular reference be told from a recurrence, because only reads that really happen count.
"""

from __future__ import annotations

from functools import partial

from ....model.sheet import Pending
from ....values.errors import REF
from ..jobs import Job, Stage
from ..problems import Cell, cells_of, is_stale
from ..scheduler import Scheduler, Strategy
from . import waves
from .iteration import first_guess, iterate
from .one_formula import calculate_formula
from .shortcuts import Shortcuts


class CellByCell(Strategy):
    stage = Stage.ORDERED

    def accepts(self, job: Job) -> bool:
        return True

    def calculate(self, job: Job) -> bool:
        for block in job.blocks:
            for cell in self.scheduler.stale.pending_formulas(block):
                calculate_with_inputs(self.scheduler, cell)
        return True


def _needed(scheduler: Scheduler, cell: Cell, is_first: bool, is_guessing: bool) -> list[Cell]:
    """Calculate a cell, or else say which cells it waits for."""
    may_try_waves = True
    while True:
        try:
            calculate_formula(scheduler, cell)
            return []
        except Pending as pending:
            if is_first and scheduler.calculate_inputs(pending):
                continue
            is_wide = len(pending.addresses) >= waves.WIDE_WAVE and not is_guessing
            if not (is_wide and may_try_waves):
                return cells_of(scheduler.book, pending)
            # Waves that give up may have calculated some of the cells, so the formula has to say anew what it needs.
            may_try_waves = waves.calculate_in_waves(scheduler, pending)


def calculate_with_inputs(scheduler: Scheduler, first: Cell, log: list[Cell] | None = None) -> None:
    """Calculate a cell and all that it needs. With `log`, a cycle is being iterated and each cell is added to it."""
    stack = [first]
    waiting: dict[Cell, int] = {}
    guessed: list[Cell] = []
    cycle: list[Cell] = [] if log is None else log
    cycle_start = 0
    shortcuts = scheduler.for_this_pass(Shortcuts) if scheduler.book.iteration else None
    found: bool | Cell | None = None
    """What the last shortcut gave. If that is a cell, it is known to be stale."""
    while stack:
        cell, place = stack[-1], len(stack) - 1
        if cell is found or waiting.get(cell) == place or is_stale(cell):
            found, is_first = shortcuts.calculate(cell) if shortcuts else None, not waiting and log is None
            if found is True:
                needed = []
            elif not found or (is_first and not scheduler.is_running(found[0])):
                needed, found = _needed(scheduler, cell, is_first, bool(guessed) or log is not None), None
            elif found in waiting or found == cell:
                needed, found = [found], None
            else:
                waiting[cell] = place
                stack.append(found)
                continue
            if needed:
                waiting[cell] = place
                if not (looped := list(filter(waiting.__contains__, needed))):
                    stack += reversed(needed)
                    continue
                start = min(map(waiting.__getitem__, looped))
                if shortcuts:
                    cycle_start = min(start, cycle_start) if guessed else start
                    guessed += looped
                    for other in looped:
                        scheduler.results.put_guess(other, first_guess(other))
                else:
                    members = [other for other, at in waiting.items() if at >= start]
                    scheduler.results.give_up(members, "it is part of a circular reference", REF)
                    for member in members:
                        del waiting[member]
                continue
            waiting.pop(cell, None)
            if guessed or log is not None:
                cycle.append(cell)
        stack.pop()
        if guessed and shortcuts and log is None and len(stack) == cycle_start:
            iterate(scheduler, shortcuts, cycle, guessed, partial(calculate_with_inputs, scheduler, log=cycle))
            cycle, guessed = [], []
