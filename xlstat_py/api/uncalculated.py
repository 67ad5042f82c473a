"""Telling the user of cells that could not be calculated."""

from __future__ import annotations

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
        self._known.update(found)
        return [_described(*item) for item in found]

    def warn(self) -> None:
        self._problems.drop_outdated()
        if new := [item for item in self._problems.cells.items() if item not in self._known]:
            self._known.update(new)
            first, others = _described(*new[0]), f" and {len(new) - 1} more" * (len(new) > 1)
            outcome = "keeps its stored result" if first.kept else "is now an error"
            message = f"{first.cell}{others} could not be calculated and {outcome}: {first.reason}"
            warnings.warn(message, UncalculatedWarning, stacklevel=5)
