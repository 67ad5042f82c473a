"""Many sets of inputs in one pass: the cells between the inputs and the outputs get a lane for each scenario."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..model.grids import Area
from ..values.cells import PENDING_CELL, Cells
from ..values.errors import Uncalculable
from .evaluator import Abandon
from .problems import extent
from .scenario_axis import Input, ScenarioAxis
from .what_if import scratch, substitute

if TYPE_CHECKING:
    from .calculator import Calculator


_VALUES_AT_ONCE = 1 << 25
_MOST_LANES = 15_000
_CELLS_PER_STEP = 200
"""A block calculates about this many cells in the time that one cell takes by itself."""


def _on_the_axis(trial: Calculator, inputs: Sequence[Input], outputs: Sequence[Area], count: int) -> list[Cells]:
    for area, _ in inputs:
        substitute(trial, area.sheet, area.rect[:2], PENDING_CELL)
    stale = trial.stale.blocks
    cells = sum(rect.size for rect in stale.values())
    chunk = max(1, min(_MOST_LANES, _VALUES_AT_ONCE // (cells + len(inputs))))
    if trial.book.precision_as_displayed or cells * -(-count // chunk) > count * (len(stale) + cells / _CELLS_PER_STEP):
        raise Abandon
    axis = ScenarioAxis(trial, cells + len(inputs), min(chunk, count))
    results = [np.empty((count, *area.shape)) for area in outputs]
    # A spill may grow into cells that the outputs read as blank, so each has to be seen to keep its size.
    axis.order = {(block, *block.rect[:2]): None for block in map(trial.book.blocks.__getitem__, trial.stale.spills())}
    for start in range(0, count, chunk):
        axis.start([(area, values[start : start + chunk]) for area, values in inputs])
        axis.demand(list(axis.order))
        for result, area in zip(results, outputs, strict=True):
            result[start : start + chunk] = axis.read(area)
    return results


def _in_a_loop(trial: Calculator, inputs: Sequence[Input], outputs: Sequence[Area], count: int) -> list[Cells]:
    results = [np.empty((count, *area.shape)) for area in outputs]
    for scenario in range(count):
        for area, values in inputs:
            substitute(trial, area.sheet, area.rect[:2], values.item(scenario))
        for result, area in zip(results, outputs, strict=True):
            trial.calculate((area.sheet, area.rect))
            result[scenario] = area.cells()
        for cell, problem in trial.problems.cells.items():
            if not problem.kept:
                raise Uncalculable(f"{cell[0].sheet.label(extent(cell))} cannot be calculated: {problem.reason}")
    return results


def run_scenarios(calculator: Calculator, inputs: Sequence[Input], outputs: Sequence[Area]) -> list[Cells]:
    """For each output, an array of (scenarios, rows, columns). The workbook is left as it was."""
    count = len(inputs[0][1])
    try:
        with scratch(calculator) as trial:
            return _on_the_axis(trial, inputs, outputs, count)
    except (Abandon, Uncalculable):
        with scratch(calculator) as trial:
            return _in_a_loop(trial, inputs, outputs, count)
