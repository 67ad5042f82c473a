"""Join arrays side by side, or one below another."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from ....model.grids import Areas, Grid
from ....values.cells import ERROR_CELLS
from ....values.errors import NA, ExcelError
from ...declaring.array_arguments import check_shape
from ...declaring.frame import Frame, Operand, varies
from ...declaring.parameters import KINDS
from ...declaring.registry import function
from ...declaring.runners.lanes import per_lane


def _grids(operand: Operand) -> Sequence[Grid]:
    """A reference across sheets brings a grid from each."""
    return operand.areas if type(operand) is Areas else [KINDS["AnyGrid"].convert(operand)]


def _stack(frame: Frame, axis: int, arrays: Sequence[Operand]) -> Operand:
    if any(map(varies, arrays)):
        return per_lane(frame, arrays, partial(_stack, frame, axis))
    if error := next((array for array in arrays if isinstance(array, ExcelError)), None):
        return error
    grids = [grid for array in arrays for grid in _grids(array)]
    length, breadth = sum(grid.shape[axis] for grid in grids), max(grid.shape[1 - axis] for grid in grids)
    check_shape(length, breadth)
    joined = np.full((breadth, length) if axis else (length, breadth), ERROR_CELLS[NA])
    corner = [0, 0]
    for grid in grids:
        (top, left), (height, width) = corner, grid.shape
        joined[top : top + height, left : left + width] = grid.cells()
        corner[axis] += grid.shape[axis]
    return joined


@function("VSTACK", arrays=True)
def vstack(frame: Frame, *arrays: Operand) -> Operand:
    """Arrays one below another. Narrower ones are padded with #N/A."""
    return _stack(frame, 0, arrays)


@function("HSTACK", arrays=True)
def hstack(frame: Frame, *arrays: Operand) -> Operand:
    """Arrays side by side. Shorter ones are padded with #N/A."""
    return _stack(frame, 1, arrays)
