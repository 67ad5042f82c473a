"""Matrix algebra, and arrays that are made from nothing."""

from __future__ import annotations

import math

import numpy as np

from ....model.grids import Area, Grid, MovingArea, check_array_size
from ....values.cells import Cells, Ints, all_numbers, first_error, is_number, tidy_cells
from ....values.environment import current
from ....values.errors import NUM, VALUE, Fail
from ....values.integers import nudged
from ...declaring.array_arguments import new_shape
from ...declaring.frame import Frame, Operand
from ...declaring.operands import dereference
from ...declaring.registry import function, shortcut

# Small matrices are worked in Excel's order of operations, which decides whether a result cancels to exactly 0.
# Larger ones go to BLAS and LAPACK.
_FEW_PRODUCTS = 1 << 15
_FEW_ROWS = 100


def _matrix(grid: Grid) -> Cells:
    """The numbers. The first cell that is not one gives its own error, or #VALUE!."""
    cells = grid.used()
    if not all_numbers(cells) or cells.shape != grid.shape:
        raise Fail(first_error(cells[~is_number(cells)][:1]) or VALUE)
    return cells


def _square_matrix(grid: Grid) -> Cells:
    if grid.shape[0] != grid.shape[1]:
        raise Fail(VALUE)
    matrix = _matrix(grid)
    current().meter.work(len(matrix) ** 3 / 10)
    return matrix


def _factorize(matrix: Cells) -> tuple[Cells, Ints, float]:
    """Gaussian elimination with row exchanges: L and U in one array, the order of the rows, and its sign."""
    lu, order, sign = matrix.copy(), np.arange(len(matrix)), 1.0
    for k in range(len(lu) - 1):
        pivot = k + int(np.abs(lu[k:, k]).argmax())
        if pivot != k:
            lu[[k, pivot]], order[[k, pivot]], sign = lu[[pivot, k]], order[[pivot, k]], -sign
        if lu[k, k]:
            lu[k + 1 :, k] /= lu[k, k]
            lu[k + 1 :, k + 1 :] -= lu[k + 1 :, k, None] * lu[k, k + 1 :]
    return lu, order, sign


def _invert(matrix: Cells) -> Cells:
    lu, order, _ = _factorize(matrix)
    inverse = np.eye(len(lu))[order]
    for k in range(len(lu)):
        inverse[k + 1 :] -= lu[k + 1 :, k, None] * inverse[k]
    for k in reversed(range(len(lu))):
        terms = lu[k, k:, None] * inverse[k:]
        terms[0] = inverse[k]
        inverse[k] = np.subtract.reduce(terms) / lu[k, k]
    return inverse


def _finite(matrix: Cells) -> Cells:
    """One overflow spoils the whole result."""
    if not np.isfinite(matrix).all():
        raise Fail(NUM)
    return matrix


@function("MMULT", arrays=True)
def mmult(array1: Grid, array2: Grid) -> Cells:
    """The matrix product."""
    (rows, inner), (other_inner, cols) = array1.shape, array2.shape
    if inner != other_inner:
        raise Fail(VALUE)
    left, right = _matrix(array1), _matrix(array2)
    check_array_size(rows, cols)
    current().meter.work(rows * inner * cols / 16)
    if rows * inner * cols > _FEW_PRODUCTS:
        return _finite(left @ right)
    return _finite(_product_in_order(left, right))


def _product_in_order(left: Cells, right: Cells) -> Cells:
    """Either may be a matrix for each lane."""
    return (left[..., None] * right[..., None, :, :]).cumsum(axis=-2)[..., -1, :]


@shortcut(mmult)
def _multiply_in_lanes(frame: Frame, *arrays: Operand) -> Cells | None:
    shapes = [each.common_shape() if type(each) is MovingArea else type(each) is Area and each.shape for each in arrays]
    if not (shapes[0] and shapes[1] and shapes[0][1] == shapes[1][0]):
        return None
    if not 1 < shapes[0][1] <= (products := math.prod(shapes[0]) * shapes[1][1]) <= _FEW_PRODUCTS:
        return None
    frame.afford(products)
    result = _product_in_order(*[dereference(frame, each) for each in arrays])
    # Anything that is not a number leaves a NaN.
    return tidy_cells(result) if np.isfinite(result).all() else None


@function("MINVERSE", arrays=True)
def minverse(array: Grid) -> Cells:
    """The inverse of a square matrix, or #NUM! if it has none."""
    matrix = _square_matrix(array)
    try:
        return _finite(_invert(matrix) if len(matrix) <= _FEW_ROWS else np.linalg.inv(matrix))
    except np.linalg.LinAlgError:
        raise Fail(NUM) from None


@function("MDETERM", arrays=True)
def mdeterm(array: Grid) -> float:
    """The determinant of a square matrix."""
    matrix = _square_matrix(array)
    if len(matrix) > _FEW_ROWS:
        return float(np.linalg.det(matrix))
    lu, _, sign = _factorize(matrix)
    return math.prod(lu.diagonal().tolist(), start=sign)


@function("MUNIT")
def munit(dimension: int) -> Cells:
    """The identity matrix of a size."""
    if dimension < 1:
        raise Fail(VALUE)
    check_array_size(dimension, dimension)
    return np.eye(dimension)


@function("SEQUENCE")
def sequence(
    rows: float | None, columns: float | None = None, start: float | None = None, step: float | None = None
) -> Cells:
    """An array of evenly spaced numbers, filled row by row."""
    height, width = new_shape(*[None if side is None else int(nudged(side)) for side in (rows, columns)])
    steps = np.full(height * width, 1.0 if step is None else step, float)
    steps[0] = 1.0 if start is None else start
    # Excel adds each step to the number before, which an exact look-up can tell from multiplying.
    return steps.cumsum().reshape(height, width)
