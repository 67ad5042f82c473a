"""What-if data tables. The row above and the column to the left hold the inputs to try and the formulas to read."""

from __future__ import annotations

import numpy as np

from ...model.blocks import Block
from ...model.grids import Area
from ...syntax.addresses import Rect
from ...values.cells import PENDING_CELL, Cells, is_blank
from ...values.errors import REF, Uncalculable
from ..scheduling.scheduler import Scheduler
from .axis import Input
from .running import Output, run_scenarios, volatile_blocks
from .what_if import scratch, substitute

_WORK_OF_A_STEP = 100_000


def _follow_axes(scheduler: Scheduler, inputs: list[Input], axes: list[Area]) -> None:
    """Where an axis depends on an input cell, change the values in `inputs` to those that Excel tries.

    Excel goes row by row, and reads each value of an axis while the input cells still hold the ones before.
    """
    if not any(any(scheduler.owners.within(axis.sheet, axis.rect)) for axis in axes):
        return
    with scratch(scheduler, renews=False) as trial:
        for cell, _ in inputs:
            substitute(trial, cell.sheet, cell.rect[:2], PENDING_CELL)
        if not any(len(axis.sheet.pending_in(axis.rect)) for axis in axes):
            return
    periods = [axes[1].size, 1] if len(axes) == 2 else [1]
    with scratch(scheduler, renews=False) as trial:
        for scenario in range(len(inputs[0][1])):
            for (cell, values), axis, period in zip(inputs, axes, periods, strict=True):
                if scenario % period == 0:
                    trial.evaluator.meter.work(_WORK_OF_A_STEP)
                    source = axis.part(*divmod(scenario // period % axis.size, axis.shape[1]), 1, 1)
                    values[scenario : scenario + period] = value = Output.at(source).read(trial).item()
                    substitute(trial, cell.sheet, cell.rect[:2], value)


def data_table(scheduler: Scheduler, block: Block) -> Cells:
    if block in scheduler.tables_in_progress:
        raise Uncalculable("the data table depends on itself", REF)
    book, sheet, (top, left, bottom, right) = scheduler.book, block.sheet, block.rect
    above, beside = Area(sheet, Rect(top - 1, left, top, right)), Area(sheet, Rect(top, left - 1, bottom, left))
    row_input, col_input = [place and Area(sheet, Rect.cell(*place)) for place in block.params]
    across, down = above.cells().flatten(), beside.cells().flatten()
    if row_input and col_input:
        inputs = [(col_input, down.repeat(len(across))), (row_input, np.tile(across, len(down)))]
        axes, formulas = [beside, above], Area(sheet, Rect.cell(top - 1, left - 1))
    elif row_input:
        inputs, axes, formulas = [(row_input, across)], [above], beside
    else:
        inputs, axes, formulas = [(col_input, down)], [beside], above
    # With other inputs the formulas may read cells that they do not read now.
    scheduler.evaluator.reached(block)
    # Excel calculates the whole workbook for each scenario, which is how people simulate with it.
    volatile = volatile_blocks(scheduler)
    scheduler.tables_in_progress.add(block)
    key = book.draws.key
    try:
        _follow_axes(scheduler, inputs, axes)
        book.draws.renew_all(book.draws.origin(block, book.stored_blocks))
        results = np.asarray(run_scenarios(scheduler, inputs, [Output.at(formulas)], volatile, renews=False)[0])
    finally:
        book.draws.key = key
        scheduler.tables_in_progress.discard(block)
    results = results.reshape(block.rect.shape) if col_input else results[..., 0].T
    return np.where(is_blank(results), 0.0, results)
