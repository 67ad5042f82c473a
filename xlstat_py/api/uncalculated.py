"""Telling the user of cells that could not be calculated."""

from __future__ import annotations

import sys
import warnings
from typing import NamedTuple

from ..engine.scheduling.problems import Cell, Problem, Problems, extent
from ..syntax.spelling import displayed


class Uncalculated(NamedTuple):
    """A cell whose formula we cannot calculate. If `kept`, it still shows the result that the file stored."""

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

    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        self._known: set[tuple[Cell, Problem]] = set()

    def take_all(self) -> list[Uncalculated]:
        self._problems.drop_outdated()
        found = sorted(self._problems.cells.items(), key=lambda item: (item[0][0].sheet.position, item[0][1:]))
        self._known = set(found)
        return [_described(*item) for item in found]

    def warn(self) -> None:
        self._problems.drop_outdated()
        if new := [item for item in self._problems.cells.items() if item not in self._known]:
            self._known = {item for item in self._known if item[0][0].number in self._problems.book.blocks} | set(new)
            first, others = _described(*new[0]), f" and {len(new) - 1} more" * (len(new) > 1)
            outcome = "keeps its stored result" if first.kept else "is now an error"
            message = f"{first.cell}{others} could not be calculated and {outcome}: {first.reason}"
            warn(message, UncalculatedWarning)
