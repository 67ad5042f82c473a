"""Telling the user of cells that could not be calculated."""

from __future__ import annotations

import sys
import warnings
from typing import TYPE_CHECKING, NamedTuple

from ..engine.calculator import Calculator
from ..engine.scheduling.problems import Cell, Problem, extent
from ..syntax.spelling import displayed

if TYPE_CHECKING:
    from ..editing.pivots.following import Pivots


class Uncalculated(NamedTuple):
    """A cell or a pivot table that we cannot calculate. If `kept`, it still shows its stored result."""

    cell: str
    formula: str
    reason: str
    kept: bool


class UncalculatedWarning(UserWarning):
    """A value that was read or saved may rest on cells that could not be calculated."""


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Blame the line of the user's code that called us."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == __name__.partition(".")[0]:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def _described(cell: Cell, problem: Problem) -> Uncalculated:
    block, row, col = cell
    return Uncalculated(block.sheet.label(extent(cell)), displayed(block.text(row, col)), *problem)


class Unreported:
    """Keeps track of which cells the user has heard of."""

    def __init__(self, calculator: Calculator, pivots: Pivots | None) -> None:
        self._calculator, self._problems, self._pivots = calculator, calculator.problems, pivots
        self._others: tuple[int, list[Uncalculated]] = -1, []
        self._known_others: set[Uncalculated] = set()
        self._known: set[tuple[Cell, Problem]] = set()

    def beyond_formulas(self) -> list[Uncalculated]:
        """Pivot tables that are out of date with the formulas that they feed, and cells of linked workbooks."""
        calculator = self._calculator
        if not (self._pivots or calculator.book.supplies) or self._others[0] == calculator.stale.changes:
            return self._others[1]
        from ..editing.links import uncalculated_inputs

        found = [Uncalculated(*each) for each in uncalculated_inputs(calculator)]
        for failure in self._pivots.failures(calculator) if self._pivots else ():
            reason = f"pivot table {failure.name} has new data and cannot be refreshed: {failure.reason}"
            found.append(Uncalculated(str(failure.area), "", reason, False))
            problem = Problem(f"it depends on pivot table {failure.name}, which cannot be refreshed", False)
            found += [_described(cell, problem) for cell in failure.dependents(calculator)]
        self._others = calculator.stale.changes, list({each.cell: each for each in found}.values())
        return self._others[1]

    def take_all(self) -> list[Uncalculated]:
        self._problems.drop_outdated()
        found = sorted(self._problems.cells.items(), key=lambda item: (item[0][0].sheet.position, item[0][1:]))
        self._known = set(found)
        self._known_others = set(others := self.beyond_formulas())
        return others + [_described(*item) for item in found]

    def warn(self) -> None:
        known, self._known_others = self._known_others, set(found := self.beyond_formulas())
        if cells := [each for each in found if each not in known]:
            others = f" and {len(cells) - 1} more" * (len(cells) > 1)
            warn(f"{cells[0].cell}{others} could not be calculated: {cells[0].reason}", UncalculatedWarning)
        self._problems.drop_outdated()
        if new := [item for item in self._problems.cells.items() if item not in self._known]:
            self._known = {item for item in self._known if item[0][0].number in self._problems.book.blocks} | set(new)
            first, others = _described(*new[0]), f" and {len(new) - 1} more" * (len(new) > 1)
            outcome = "keeps its stored result" if first.kept else "is now an error"
            message = f"{first.cell}{others} could not be calculated and {outcome}: {first.reason}"
            warn(message, UncalculatedWarning)
