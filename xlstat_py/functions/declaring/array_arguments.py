"""What functions share in reading arrays as their arguments."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...model.grids import Array, Grid, check_array_size
from ...syntax.addresses import MAX_ROWS
from ...values.cells import Cells, Mask, Scalar, first_error, is_logical, is_true
from ...values.coercion import numbers_of, to_logical, to_number
from ...values.errors import CALC, NUM, VALUE, Fail


def check_shape(height: int, width: int) -> None:
    """Neither side of an array may be longer than a sheet is tall."""
    if max(height, width) > MAX_ROWS:
        raise Fail(NUM)
    check_array_size(height, width)


def new_shape(rows: int | None, columns: int | None) -> tuple[int, int]:
    """The shape of an array that is made from nothing. A side that is left out is 1."""
    shape = 1 if rows is None else rows, 1 if columns is None else columns
    if min(shape) < 0 or max(shape) > MAX_ROWS:
        raise Fail(VALUE)
    if not min(shape):
        raise Fail(CALC)
    check_array_size(*shape)
    return shape


def vector_of(grid: Grid) -> Cells:
    """The cells of one row or one column."""
    if 1 not in grid.shape:
        raise Fail(VALUE)
    return grid.cells().ravel()


def element_or_part(part: Grid) -> Grid | Scalar:
    """One element picked from an array is a plain value. As an array it would make IF evaluate both branches."""
    return part.at(0, 0) if type(part) is Array and part.size == 1 else part


def _converted(cells: Cells, convert: Callable[[Scalar], float]) -> Cells:
    numbers = numbers_of(cells, convert)
    if error := first_error(numbers):
        raise Fail(error)
    return numbers


def strict_numbers(cells: Cells) -> Cells:
    """A blank counts as 0 and numeric text as its number. Logicals and other text are refused."""
    numbers = _converted(cells, to_number)
    if is_logical(cells).any():
        raise Fail(VALUE)
    return numbers


def truths_of(cells: Cells) -> Mask:
    """Raises the first error, as for text that is neither TRUE nor FALSE."""
    if np.count_nonzero(is_logical(cells)) == cells.size:
        return is_true(cells)
    return _converted(cells, to_logical) != 0


def positions_of(grid: Grid, count: int) -> np.ndarray:
    """A vector of positions from 1 to `count`, truncated. Each may be negative, and keeps its sign."""
    if grid.size == 1 and type(number := grid.at(0, 0)) is float and 1 <= abs(number) <= count:
        return np.array([int(number)])
    positions = np.trunc(_converted(vector_of(grid), to_number))
    if np.any((positions == 0) | (abs(positions) > count)):
        raise Fail(VALUE)
    return positions.astype(np.intp)
