"""Many sets of inputs in one pass: the cells between the inputs and the outputs get a lane for each scenario."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...model.blocks import Block
from ...model.grids import Area
from ...values.cells import PENDING_CELL, Cells
from ...values.errors import Uncalculable
from ..evaluator import Abandon
from ..scheduling.problems import extent
from ..scheduling.scheduler import Scheduler
from .axis import Input, ScenarioAxis
from .what_if import scratch, substitute

_VALUES_AT_ONCE = 1 << 25
_MOST_LANES = 15_000
_CELLS_PER_STEP = 200
"""A block calculates about this many cells in the time that one cell takes by itself."""
_WORK_OF_A_SCENARIO, _WORK_OF_A_CELL = 150_000, 100


class Output(NamedTuple):
    area: Area | None
    """Where it is as long as no spill changes size. None if other things can move it too."""
    read: Callable[[Scheduler], Cells]
    """Calculates and reads it, wherever it is."""

    @classmethod
    def at(cls, area: Area) -> Output:
        def read(scheduler: Scheduler) -> Cells:
            scheduler.calculate((area.sheet, area.rect))
            return area.cells()

        return cls(area, read)


def _draw_anew(trial: Scheduler, volatile: Sequence[Block]) -> None:
    for block in volatile:
        trial.book.draws.renew(block, block.rect)
    if marked := [(block.sheet, block.rect) for block in volatile if trial.stale.mark(block, block.rect)]:
        trial.stale.propagate(marked)


def _on_the_axis(
    trial: Scheduler, inputs: Sequence[Input], outputs: Sequence[Area], volatile: Sequence[Block]
) -> list[Cells]:
    book, count, renewals = trial.book, len(inputs[0][1]), dict(trial.book.draws.renewals)
    for area, _ in inputs:
        substitute(trial, area.sheet, area.rect[:2], PENDING_CELL)
    _draw_anew(trial, volatile)
    stale = trial.stale.blocks
    cells = sum(rect.size for rect in stale.values())
    chunk = max(1, min(_MOST_LANES, _VALUES_AT_ONCE // (cells + len(inputs))))
    if book.precision_as_displayed or cells * -(-count // chunk) > count * (len(stale) + cells / _CELLS_PER_STEP):
        raise Abandon
    axis = ScenarioAxis(trial, cells + len(inputs), min(chunk, count), renewals)
    results = [np.empty((count, *area.shape)) for area in outputs]
    # A spill may grow into cells that the outputs read as blank, so each has to be seen to keep its size.
    axis.order = {(block, *block.rect[:2]): None for block in map(book.blocks.__getitem__, trial.stale.spills())}
    for start in range(0, count, chunk):
        with axis.meter.allowing(lambda: book.cells_held() + min(chunk, count) * cells):
            axis.start([(area, values[start : start + chunk]) for area, values in inputs], start)
            axis.calculate(list(axis.order))
            for result, area in zip(results, outputs, strict=True):
                result[start : start + chunk] = axis.read(area)
    return results


def _in_a_loop(
    trial: Scheduler, inputs: Sequence[Input], outputs: Sequence[Output], volatile: Sequence[Block]
) -> list[Cells | list[Cells]]:
    results: list[list[Cells]] = [[] for _ in outputs]
    for scenario in range(len(inputs[0][1])):
        for area, values in inputs:
            substitute(trial, area.sheet, area.rect[:2], values.item(scenario))
        _draw_anew(trial, volatile)
        stale = sum(rect.size for rect in trial.stale.blocks.values())
        trial.evaluator.meter.work(_WORK_OF_A_SCENARIO + _WORK_OF_A_CELL * stale)
        for result, output in zip(results, outputs, strict=True):
            result.append(output.read(trial).copy())
        for cell, problem in trial.problems.cells.items():
            if not problem.kept:
                raise Uncalculable(f"{cell[0].sheet.label(extent(cell))} cannot be calculated: {problem.reason}")
    return [np.array(found) if len({cells.shape for cells in found}) == 1 else found for found in results]


def run_scenarios(
    scheduler: Scheduler,
    inputs: Sequence[Input],
    outputs: Sequence[Output],
    volatile: Sequence[Block] = (),
    renews: bool = True,
) -> list[Cells | list[Cells]]:
    """For each output, an array of (scenarios, rows, columns), or a list if its size varies.

    The `volatile` blocks draw anew in each scenario, and with `renews` so do the formulas that depend on an input.
    The workbook is left as it was.
    """
    areas = [output.area for output in outputs if output.area]
    if not len(inputs[0][1]):
        return [np.empty((0, *(output.area.shape if output.area else (1, 1)))) for output in outputs]
    try:
        if len(areas) < len(outputs):
            raise Abandon
        with scratch(scheduler, renews) as trial:
            return list(_on_the_axis(trial, inputs, areas, volatile))
    except (Abandon, Uncalculable):
        with scratch(scheduler, renews) as trial:
            return _in_a_loop(trial, inputs, outputs, volatile)
