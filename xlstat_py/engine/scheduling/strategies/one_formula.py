"""The general path for one cell or one array formula, whose inputs may not be ready."""

from __future__ import annotations

from ....model.blocks import Mode
from ....syntax.addresses import Rect
from ....values.errors import Uncalculable
from ....values.meter import Exhausted
from ..problems import Cell
from ..scheduler import Scheduler


def calculate_formula(scheduler: Scheduler, cell: Cell) -> None:
    """Calculate one cell or one array formula, or raise `Pending`."""
    (block, row, col), evaluator, results = cell, scheduler.evaluator, scheduler.results
    try:
        if block.mode is Mode.PLAIN:
            results.put_cell(block, row, col, evaluator.cell(block, row, col))
            return
        if block.mode is not Mode.DYNAMIC:
            results.afford(block, block.rect)
        is_table = block.mode is Mode.DATA_TABLE
        results.put_array(block, scheduler.data_table(scheduler, block) if is_table else evaluator.array(block))
    except Exhausted as exhausted:
        if block.mode is not Mode.PLAIN:
            exhausted.place = block.sheet.label(Rect.cell(row, col))
        raise
    except Uncalculable as cause:
        results.give_up([cell], cause.reason, cause.error)
