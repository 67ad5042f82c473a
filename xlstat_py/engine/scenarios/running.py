"""Many sets of inputs in one pass: the cells between the inputs and the outputs get a lane for each scenario."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...model.blocks import Block, Mode
from ...model.grids import Area
from ...model.sheet import Sheet
from ...syntax.addresses import Rect
from ...values.cells import PENDING_CELL, Cells
from ...values.errors import Uncalculable
from ..evaluator import Abandon
from ..scheduling.graph import components
from ..scheduling.problems import extent
from ..scheduling.scheduler import Scheduler
from .axis import Input, ScenarioAxis
from .what_if import scratch, substitute

_VALUES_AT_ONCE = 1 << 25
_MOST_LANES, _FIRST_CHUNK, _FEW_SCENARIOS = 25_000, 2000, 500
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


def volatile_blocks(scheduler: Scheduler) -> list[Block]:
    formulas = (block for block in scheduler.book.blocks.values() if block.mode is not Mode.DATA_TABLE)
    return [block for block in formulas if "volatile" in scheduler.evaluator.program(block).traits]


def _draw_anew(trial: Scheduler, volatile: Sequence[Block]) -> None:
    for block in volatile:
        trial.book.draws.renew(block, block.rect)
    if marked := [(block.sheet, block.rect) for block in volatile if trial.stale.mark(block, block.rect)]:
        trial.stale.propagate(marked)


def _outside_cycles(trial: Scheduler, outputs: Sequence[Area]) -> Iterator[Block]:
    """The stale blocks that the outputs need and that do not read themselves, each after those that it reads."""
    stale, blocks, reads = trial.stale.blocks, trial.book.blocks, dict[int, list[int]]()

    def stale_in(sheet: Sheet, rect: Rect) -> list[int]:
        return [number for number in trial.owners.within(sheet, rect) if number in stale]

    def successors(number: int) -> list[int]:
        inputs = trial.evaluator.inputs(blocks[number], stale[number])
        return reads.setdefault(number, [other for _, sheet, rect in inputs for other in stale_in(sheet, rect)])

    for first, *others in components([n for area in outputs for n in stale_in(area.sheet, area.rect)], successors):
        if not others and first not in reads[first]:
            yield blocks[first]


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
    steps = len(stale) + cells / (1 if book.iteration else _CELLS_PER_STEP)
    if book.precision_as_displayed or cells * -(-count // chunk) > count * steps:
        raise Abandon
    axis = ScenarioAxis(trial, renewals)
    results = [np.empty((count, *area.shape)) for area in outputs]
    # A small first chunk shows when each cell is last read, so that the others need to hold far fewer at a time.
    first = _FIRST_CHUNK if count > chunk > _FIRST_CHUNK else min(chunk, count)
    for start, end in pairwise([0, *range(first, count, chunk), count]):
        with trial.evaluator.meter.allowing(lambda: book.cells_held() + min(chunk, count) * cells):
            axis.start([(area, values[start:end]) for area, values in inputs], start)
            for block in _outside_cycles(trial, outputs) if count <= min(chunk, _FEW_SCENARIOS) else ():
                axis.calculate_block(block)
            for result, area in zip(results, outputs, strict=True):
                result[start:end] = axis.read(area)
    return results


def _in_a_loop(
    trial: Scheduler, inputs: Sequence[Input], outputs: Sequence[Output], volatile: Sequence[Block]
) -> list[Cells | list[Cells]]:
    results: list[list[Cells]] = [[] for _ in outputs]
    # As on the axis, each scenario is a change of the inputs, even if it has the values of the one before.
    always = trial.renews and bool(volatile_blocks(trial))
    for scenario in range(len(inputs[0][1])):
        for area, values in inputs:
            substitute(trial, area.sheet, area.rect[:2], values.item(scenario), always)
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
