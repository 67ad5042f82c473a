"""Filter, sort and deduplicate the rows or columns of an array."""

from __future__ import annotations

from itertools import zip_longest

import numpy as np

from ....model.grids import Grid
from ....values.cells import Cells, is_error
from ....values.coercion import numbers_of, to_logical
from ....values.errors import CALC, VALUE, Fail
from ....values.sorting import distinct_rows, sorted_order
from ...declaring.array_arguments import check_shape, positions_of, truths_of, vector_of
from ...declaring.operands import stretch
from ...declaring.parameters import AnyGrid
from ...declaring.registry import function
from ...declaring.skipping import FALSE_ROWS, REPEATS_WITHOUT_OPTIONS


def _axis_of(vector: Grid, array: Grid) -> int:
    """0 if the vector has an entry for each row of the array, and 1 if for each column."""
    height, width = array.shape
    if vector.shape not in ((height, 1), (1, width)):
        raise Fail(VALUE)
    return int(vector.shape != (height, 1))


@function("FILTER", arrays=True, skips=FALSE_ROWS)
def filter_(array: Grid, include: Grid, if_empty: AnyGrid | None = None) -> Cells:
    """The rows or columns for which a condition holds."""
    axis = _axis_of(include, array)
    kept = np.flatnonzero(truths_of(include.used()))
    if not len(kept):
        if if_empty is None:
            raise Fail(CALC)
        return if_empty.cells()
    # Reading no further than the last match keeps whole columns cheap.
    reach, (height, width) = kept.item(-1) + 1, array.shape
    return array.part(0, 0, height if axis else reach, reach if axis else width).cells().take(kept, axis)


def _directions(sort_order: Grid | None) -> list[int]:
    return [1] if sort_order is None else positions_of(sort_order, 1).tolist()


@function("SORT", arrays=True)
def sort(array: Grid, sort_index: Grid | None = None, sort_order: Grid | None = None, by_col: bool = False) -> Cells:
    """An array with its rows, or its columns, sorted by one or more of their entries."""
    rows = array.cells().T if by_col else array.cells()
    indexes = [1] if sort_index is None else positions_of(sort_index, rows.shape[1]).tolist()
    directions = _directions(sort_order)
    if len(directions) == 1:
        directions *= len(indexes)
    if min(indexes) < 0 or len(directions) != len(indexes):
        raise Fail(VALUE)
    order = sorted_order((rows[:, index - 1], sign) for index, sign in zip(indexes, directions, strict=True))
    return array.cells().take(order, int(by_col))


@function("SORTBY", arrays=True)
def sortby(array: Grid, by_array1: Grid, *sort_orders_and_by_arrays: Grid | None) -> Cells:
    """An array sorted by other rows or columns, each followed by 1 to ascend or -1 to descend."""
    rest = (by_array1, *sort_orders_and_by_arrays)
    axis, keys = _axis_of(by_array1, array), []
    for by_array, sort_order in zip_longest(rest[::2], rest[1::2]):
        if by_array is None or by_array.shape != by_array1.shape:
            raise Fail(VALUE)
        keys.append((vector_of(by_array), _directions(sort_order)[0]))
    return array.cells().take(sorted_order(keys), axis)


def _unique(array: Grid, by_col: bool, exactly_once: bool) -> Cells:
    # Of the blank rows that end a whole column, two are enough to show that they repeat.
    height, width = array.shape
    cells = array.part(0, 0, height if by_col else min(height, len(array.used()) + 2), width).cells()
    firsts, codes = distinct_rows(cells.T if by_col else cells)
    if exactly_once:
        firsts = firsts[np.bincount(codes) == 1]
    if not len(firsts):
        raise Fail(CALC)
    return cells.take(np.sort(firsts), int(by_col))


@function("UNIQUE", arrays=True, skips=REPEATS_WITHOUT_OPTIONS)
def unique(array: Grid, by_col: Grid | None = None, exactly_once: Grid | None = None) -> Cells:
    """The distinct rows or columns in the order of their first appearance, or those that appear only once."""
    flags = [
        np.zeros((1, 1)) if flag is None else numbers_of(flag.cells(), to_logical) for flag in (by_col, exactly_once)
    ]
    result = _unique(array, *[truths_of(flag[:1, :1]).item() for flag in flags])
    shape = max(len(flag) for flag in flags), max(flag.shape[1] for flag in flags)
    if shape == (1, 1):
        return result
    # Given arrays of flags, Excel answers only for the first. The others give 0, or their own error.
    check_shape(*shape)
    lifted = np.zeros(shape)
    for flag in reversed([stretch(flag, *shape) for flag in flags]):
        lifted = np.where(is_error(flag), flag, lifted)
    lifted[0, 0] = result[0, 0]
    return lifted
