"""Cut arrays, and change their shape."""

from __future__ import annotations

import numpy as np

from ....model.grids import Areas, Grid, grids_of
from ....values.cells import Cells, is_blank, is_error
from ....values.environment import pool
from ....values.errors import CALC, NA, NUM, VALUE, Fail
from ...declaring.array_arguments import check_shape, positions_of, vector_of
from ...declaring.parameters import AnyGrid, AnyValue
from ...declaring.registry import function

_SKIP_BLANKS, _SKIP_ERRORS = 1, 2


def _cut(array: Grid, rows: range, columns: range) -> Grid:
    """Part of a reference is still a reference."""
    if not rows or not columns:
        raise Fail(CALC)
    return array.part(rows.start, columns.start, len(rows), len(columns))


def _taken(length: int, count: int | None) -> range:
    return range(length)[count:] if count and count < 0 else range(length)[:count]


def _left_over(length: int, count: int) -> range:
    return range(length)[:count] if count < 0 else range(length)[count:]


@function("TAKE", arrays=True, gives_reference=True)
def take(array: Grid, rows: int | None, columns: int | None = None) -> Grid:
    """So many rows and columns from the start of an array, or from its end if negative."""
    return _cut(array, *map(_taken, array.shape, (rows, columns)))


@function("DROP", arrays=True, gives_reference=True)
def drop(array: Grid, rows: int, columns: int = 0) -> Grid:
    """An array without so many rows and columns at its start, or at its end if negative."""
    return _cut(array, *map(_left_over, array.shape, (rows, columns)))


@function("EXPAND", arrays=True)
def expand(array: AnyGrid, rows: int | None, columns: int | None = None, pad_with: AnyValue = NA) -> Cells:
    """An array padded below and on the right to a size."""
    height, width = array.shape
    shape = height if rows is None else rows, width if columns is None else columns
    if shape[0] < height or shape[1] < width:
        raise Fail(VALUE)
    check_shape(*shape)
    expanded = np.full(shape, pool().box(pad_with))
    expanded[:height, :width] = array.cells()
    return expanded


def _choose(array: Grid, numbers: tuple[Grid, ...], axis: int) -> Cells:
    positions = np.concatenate([positions_of(grid, array.shape[axis]) for grid in numbers])
    check_shape(len(positions), array.shape[1 - axis])
    return array.cells().take(positions - (positions > 0), axis)


@function("CHOOSEROWS", arrays=True)
def chooserows(array: Grid, row_num1: Grid, *row_nums: Grid) -> Cells:
    """The rows with these numbers, in this order. Negative numbers count from the end."""
    return _choose(array, (row_num1, *row_nums), 0)


@function("CHOOSECOLS", arrays=True)
def choosecols(array: Grid, col_num1: Grid, *col_nums: Grid) -> Cells:
    """The columns with these numbers, in this order. Negative numbers count from the end."""
    return _choose(array, (col_num1, *col_nums), 1)


def _flatten(array: Grid | Areas, ignore: int, scan_by_column: bool) -> Cells:
    if not 0 <= ignore <= _SKIP_BLANKS | _SKIP_ERRORS:
        raise Fail(VALUE)
    pieces = []
    for grid in grids_of(array):
        cells = (grid.used() if ignore & _SKIP_BLANKS else grid.cells()).ravel("F" if scan_by_column else "C")
        if ignore & _SKIP_BLANKS:
            cells = cells[~is_blank(cells)]
        pieces.append(cells[~is_error(cells)] if ignore & _SKIP_ERRORS else cells)
        check_shape(sum(map(len, pieces)), 1)
    return np.concatenate(pieces)


@function("TOCOL", arrays=True)
def tocol(array: Grid | Areas, ignore: int = 0, scan_by_column: bool = False) -> Cells:
    """An array as one column, without blanks (1), errors (2) or both (3) if asked."""
    return _flatten(array, ignore, scan_by_column)[:, None]


@function("TOROW", arrays=True)
def torow(array: Grid | Areas, ignore: int = 0, scan_by_column: bool = False) -> Cells:
    """An array as one row, without blanks (1), errors (2) or both (3) if asked."""
    return _flatten(array, ignore, scan_by_column)[None, :]


@function("WRAPROWS", arrays=True)
def wraprows(vector: Grid, wrap_count: int, pad_with: AnyValue = NA) -> Cells:
    """A row or column laid out in rows of a length."""
    cells = vector_of(vector)
    if wrap_count < 1:
        raise Fail(NUM)
    width = min(wrap_count, len(cells))
    return np.append(cells, np.full(-len(cells) % width, pool().box(pad_with))).reshape(-1, width)


@function("WRAPCOLS", arrays=True)
def wrapcols(vector: Grid, wrap_count: int, pad_with: AnyValue = NA) -> Cells:
    """A row or column laid out in columns of a length."""
    return wraprows(vector, wrap_count, pad_with).T


@function("TRANSPOSE", intersects=True)
def transpose(array: AnyGrid) -> Cells:
    """The array with its rows as columns."""
    return np.ascontiguousarray(array.cells().T)
