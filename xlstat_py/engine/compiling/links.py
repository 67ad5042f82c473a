"""References to linked workbooks of which this one stores no values."""

from __future__ import annotations

import numpy as np

from ...functions.declaring.frame import Frame, Lazy, Operand
from ...model.grids import MovingArea
from ...values.cells import ERROR_CELLS
from ...values.errors import REF
from .program import uncalculable
from .reads import Read

_MOST_CELLS = 100_000


def missing() -> Lazy:
    return uncalculable("it uses a linked workbook whose values are not stored in this one", REF)


def unreadable(read: Read) -> Lazy:
    """Excel tried to read the sheet and failed. A range of it is then an array of #REF!, and no reference."""

    def errors(frame: Frame) -> Operand:
        area = read.area(frame.params, frame.row, frame.col)
        shape = area.common_shape() if isinstance(area, MovingArea) else area.shape
        if shape is None:
            raise frame.split()
        height, width = shape
        # Whole columns hold nothing that their first rows do not.
        return np.full((height if height * width <= _MOST_CELLS else 2, width), ERROR_CELLS[REF])

    return errors
