"""Insert and delete whole rows and columns."""

from __future__ import annotations

import numpy as np

from ..engine.calculator import Calculator
from ..model.sheet import Sheet
from ..syntax.moves import Move
from .cells import copy_formula, set_values
from .growth import declared_formulas
from .structure import move_cells


def change_lines(calculator: Calculator, sheet: Sheet, axis: int, start: int, count: int) -> None:
    """Insert before `start`, or with a negative count delete from there on.

    In a table, new rows get the formulas of its calculated columns, and new columns their names.
    """
    move_cells(calculator, sheet, move := Move(axis, start, count))
    for table in calculator.book.tables_of(sheet) if count > 0 else ():
        if axis == 0 and (rows := table.body.overlap(move.zone)):
            for col, formula in declared_formulas(calculator, table).items():
                copy_formula(calculator, sheet, rows._replace(left=col, right=col + 1), formula)
        elif axis and (cells := table.header.overlap(move.zone)):
            names = table.columns[cells.left - table.rect.left : cells.right - table.rect.left]
            set_values(calculator, sheet, cells, np.broadcast_to(sheet.pool.box_texts(names), cells.shape))
