"""Turn operands into values, and bring arrays to one shape."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...model.grids import Area, AreaArray, Areas, Array, MovingArea, check_array_size
from ...syntax.addresses import Rect
from ...values.cells import ERROR_CELLS, LARGEST, MAX_TEXT_LENGTH, Cells, Scalar, logical_cells, tidy_cells, tidy_number
from ...values.environment import pool
from ...values.errors import CALC, NA, NUM, VALUE, ExcelError, Fail
from .frame import OMITTED, Frame, Lambda, Omitted, Operand

SINGLE_VALUES = {float, str, bool, type(None), ExcelError, Omitted}
REFERENCES = {Area, MovingArea, AreaArray, Areas}
_LOGICAL_ARRAYS = tuple(np.broadcast_to(logical_cells(np.arange(2)), (1, 1, 2)).T)
"""FALSE and TRUE, which cannot be written to."""


def dereference(frame: Frame, operand: Operand) -> Operand:
    """The operand's value as an array formula sees it: a range becomes an array."""
    kind = type(operand)
    if kind is Area:
        try:
            return operand.at(0, 0) if operand.size == 1 else operand.cells()
        except Fail as failure:
            return failure.error
    if kind is MovingArea:
        shape = operand.common_shape()
        if shape == (1, 1):
            return operand.sheet.take(operand.top, operand.left)
        if shape is None:
            raise frame.split(((operand.bottom - operand.top) << 16) + operand.right - operand.left)
        frame.afford(shape[0] * shape[1])
        return operand.windows(*shape)
    if kind is AreaArray:
        return pool().box_rows([[first_value(item) for item in row] for row in operand.items])
    return VALUE if kind is Areas else operand


def intersect(frame: Frame, operand: Operand) -> Operand:
    """The reference's cell in the formula's own row or column, as a reference. Other operands pass."""
    kind = type(operand)
    if kind is not Area and kind is not MovingArea:
        return operand
    top, left, bottom, right = operand.edges
    rows, cols = _meet(frame.row, top, bottom), _meet(frame.col, left, right)
    missed = (rows < top) | (rows >= bottom) | (cols < left) | (cols >= right)
    if type(missed) is bool:
        return VALUE if missed else Area(operand.sheet, Rect.cell(rows, cols))
    if missed.all():
        return VALUE
    if missed.any():
        raise frame.split(missed)
    return MovingArea(operand.sheet, rows, cols, rows + 1, cols + 1)


def _meet(own: Any, start: Any, end: Any) -> Any:
    single = end - start == 1
    if type(single) is bool:
        return start if single else own
    return np.where(single, start, own)


def first_value(operand: Operand) -> Scalar:
    """The top left value, which is all that one element of an array can keep of a larger result."""
    kind = type(operand)
    if kind is Area:
        return operand.at(0, 0)
    if kind is np.ndarray:
        return pool().unbox(operand.item(0))
    if kind is AreaArray:
        return first_value(operand.items.item(0))
    if kind is Areas:
        return VALUE
    if kind is Lambda:
        # An element is the same in every lane, so it cannot keep the variables of several.
        operand.frame.cell()
    return None if operand is OMITTED else operand


def element_of(result: Operand) -> Scalar:
    """An array cannot hold arrays."""
    if type(result) in (Area, np.ndarray) and result.size > 1:
        raise Fail(CALC)
    return first_value(result)


def boxed(value: Operand) -> Any:
    """A dereferenced operand as cells: an array, or a NumPy scalar."""
    if type(value) is np.ndarray:
        return value
    return np.float64(value if type(value) is float else pool().box(first_value(value)))


def array_of_one(value: Scalar) -> Cells:
    if type(value) is bool:
        return _LOGICAL_ARRAYS[value]
    array = np.empty((1, 1))
    array[0, 0] = value if type(value) is float else pool().box(value)
    return array


def unboxed(cells: Cells) -> Operand:
    """The reverse of `boxed`."""
    return cells if cells.ndim else pool().unbox(cells.item())


def from_python(result: Any) -> Operand:
    """What a function returned, as an operand within Excel's limits."""
    kind = type(result)
    if kind is float:
        return tidy_number(result)
    if kind is str:
        return result if len(result) <= MAX_TEXT_LENGTH else VALUE
    if kind is int:
        return float(result) if abs(result) <= LARGEST else NUM
    if kind is list:
        result, kind = pool().box_rows(result), np.ndarray
    if kind is np.ndarray and result.ndim:
        if not result.size:
            return CALC
        return logical_cells(result) if result.dtype == np.bool_ else tidy_cells(result.astype(np.float64, copy=False))
    if kind is Array:
        return result.at(0, 0) if result.typed else result.cells()
    if kind is np.ndarray or isinstance(result, np.generic):
        return from_python(result.item())
    return result


def stretch(cells: Cells, height: int, width: int) -> Cells:
    """Pad with #N/A up to the size. A single row or column is left to broadcast, as Excel repeats it."""
    *lanes, rows, cols = cells.shape
    height, width = height if rows > 1 else 1, width if cols > 1 else 1
    if (rows, cols) == (height, width):
        return cells
    padded = np.full((*lanes, height, width), ERROR_CELLS[NA])
    padded[..., :rows, :cols] = cells[..., :height, :width]
    return padded


def align(frame: Frame, values: Sequence[Operand]) -> Sequence[Operand]:
    """Make the arrays among dereferenced operands broadcast together. Scalars stay as they are."""
    shapes = [value.shape for value in values if type(value) is np.ndarray and value.ndim > 1]
    if not shapes:
        return values
    if not frame.size and shapes.count(shapes[0]) == len(shapes) and len(shapes[0]) == 2:
        check_array_size(*shapes[0])
        return values
    height, width = max(shape[-2] for shape in shapes), max(shape[-1] for shape in shapes)
    check_array_size(height, width)
    if frame.size and any(type(value) is np.ndarray and value.ndim != 2 for value in values):
        frame.afford(height * width)
    return [
        value
        if type(value) is not np.ndarray
        else (value[:, None, None] if value.ndim == 1 else stretch(value, height, width))
        for value in values
    ]
