"""INDEX and OFFSET, which give a reference by counting rows and columns."""

from __future__ import annotations

from typing import Any

import numpy as np

from ....model.grids import Area, Areas, Grid, MovingArea, grids_of
from ....syntax.addresses import MAX_COLS, MAX_ROWS, Rect
from ....values.cells import Cells
from ....values.errors import REF, VALUE, Fail
from ....values.integers import nudged
from ...algorithms.searching.batches import are_single
from ...declaring.array_arguments import element_or_part
from ...declaring.frame import OMITTED, Frame, Operand
from ...declaring.operands import align, boxed
from ...declaring.range_lanes import all_clean, pick, sizes_of
from ...declaring.registry import declaration, function, shortcut

_LEFT_OUT = -(1 << 62)
"""INDEX(A1:C3,2) is an error, but INDEX(A1:C3,2,) is a row."""


def _span(number: Any, size: Any) -> tuple[Any, Any]:
    """The start and the length of what a row or column number selects. 0 selects all."""
    whole = number == 0
    return number - 1 + whole, 1 + (size - 1) * whole


@function("INDEX", arrays=True, gives_reference=True, gives_whole_array=True)
def index(
    array: Grid | Areas, row_num: float, column_num: float | None = _LEFT_OUT, area_num: int | None = 1
) -> Operand:
    """The cell at a row and column of a range or array. A number of 0 gives the whole column or row."""
    if isinstance(array, Areas) and array.across_sheets:
        raise Fail(VALUE)
    areas = grids_of(array)
    area_num = 1 if area_num is None else area_num
    if not 1 <= area_num <= len(areas):
        raise Fail(VALUE if area_num < 1 else REF)
    grid = areas[area_num - 1]
    height, width = grid.shape
    down, across = int(nudged(row_num)), int(nudged(column_num or 0))
    # A whole column of an array is an array, even of one value, which MATCH can search.
    is_element = down and across
    if column_num is None and down == 1 and height == 1 < width and type(grid) is not Area:
        return grid  # An empty argument still asks for the whole of an array's only row.
    if column_num is None or column_num == _LEFT_OUT:
        is_element = down
        if column_num and down > 0 and min(height, width) > 1 and type(grid) is Area:
            raise Fail(REF)
        down, across = (0, down) if height == 1 else (down, 0)
    if down < 0 or across < 0:
        raise Fail(VALUE)
    if down > height or across > width:
        raise Fail(REF)
    (row, height), (col, width) = _span(down, height), _span(across, width)
    part = grid.part(row, col, height, width)
    return element_or_part(part) if is_element else part


def _whole_numbers(operand: Operand, nudge: bool = False) -> Cells:
    """Truncated, with an empty argument as 0. Whatever is no number fails every comparison."""
    numbers = boxed(0.0 if operand is OMITTED else operand)
    return np.trunc(nudged(numbers) if nudge else numbers)


def _integers(numbers: Cells) -> Any:
    return numbers.astype(np.intp) if numbers.ndim else int(numbers)


def _index_own_arrays(frame: Frame, arrays: Cells, numbers: tuple[Operand, ...]) -> Operand:
    """Where all lanes ask for the same part, each of its own array."""
    if not are_single(*numbers):
        return None
    places = declaration(index).apply(frame, [np.arange(float(arrays[0].size)).reshape(arrays.shape[1:]), *numbers])
    return arrays.reshape(len(arrays), -1)[:, np.intp(places)] if type(places) in (float, np.ndarray) else None


@shortcut(index)
def _index_all(frame: Frame, array: Operand, *numbers: Operand) -> Operand:
    if np.ndim(array) == 3:
        return _index_own_arrays(frame, array, numbers)
    is_array = type(array) is np.ndarray and array.ndim == 2
    if not (is_array or type(array) in (Area, MovingArea)) or len(numbers) > 2:
        return None
    if type(array) is not MovingArea and are_single(*numbers):
        return None
    height, width = array.shape if is_array else sizes_of(array)
    rows, *others = (_whole_numbers(number, nudge=True) for number in align(frame, numbers))
    if others and numbers[1] is not OMITTED:
        cols = others[0]
    elif others and is_array and height == 1 and rows.ndim < 2:
        return None
    elif np.all(height == 1):
        rows, cols = np.array(1.0), rows
    elif np.all(width == 1) or ((others or is_array) and np.all(height > 1)):
        cols = np.array(np.all(width == 1), np.float64)
    else:
        return None
    # An element of a lifted result keeps only the first cell of a whole row or column.
    lifted = rows.ndim > 1 or cols.ndim > 1
    as_values, least = is_array or lifted, is_array and not lifted
    if as_values and type(array) is MovingArea:
        return None
    if not all_clean(frame, (rows >= least) & (rows <= height) & (cols >= least) & (cols <= width)):
        return None
    (row, height), (col, width) = _span(_integers(rows), height), _span(_integers(cols), width)
    if as_values:
        return array[row, col] if is_array else pick(array, row, col)
    top, left, _, _ = array.edges
    return MovingArea(array.sheet, top + row, left + col, top + row + height, left + col + width)


def _shifted(start: Any, shift: Any, size: Any, limit: int) -> tuple[Any, Any, Any]:
    """Along one axis: the new edges, and whether they lie on the sheet. A negative size extends backwards."""
    start = start + shift + (size + 1) * (size < 0)
    end = start + abs(size)
    return start, end, (start >= 0) & (start < end) & (end <= limit)


def _whole_size(size: Any) -> Any:
    """Truncated, but only 0 itself is no size."""
    return np.where(abs(size) < 1, np.sign(size), np.trunc(size))


@function("OFFSET", indirect=True, reads=False, gives_reference=True)
def offset(reference: Area, rows: int, cols: int, height: float | None = None, width: float | None = None) -> Grid:
    """A reference moved by some rows and columns, and given another size."""
    down, across = [
        old if new is None else int(new) or int(_whole_size(new))
        for new, old in zip((height, width), reference.shape, strict=True)
    ]
    top, bottom, rows_fit = _shifted(reference.rect.top, rows, down, MAX_ROWS)
    left, right, cols_fit = _shifted(reference.rect.left, cols, across, MAX_COLS)
    if not (rows_fit and cols_fit):
        raise Fail(REF)
    return Area(reference.sheet, Rect(top, left, bottom, right))


@shortcut(offset)
def _offset_all(
    frame: Frame, reference: Operand, rows: Operand, cols: Operand, height: Operand = OMITTED, width: Operand = OMITTED
) -> MovingArea | None:
    if type(reference) not in (Area, MovingArea) or any(np.ndim(each) > 1 for each in (rows, cols, height, width)):
        return None
    top, left, _, _ = reference.edges
    height, width = [
        old if new is OMITTED else _whole_size(boxed(new))
        for new, old in zip((height, width), sizes_of(reference), strict=True)
    ]
    top, bottom, rows_fit = _shifted(top, _whole_numbers(rows), height, MAX_ROWS)
    left, right, cols_fit = _shifted(left, _whole_numbers(cols), width, MAX_COLS)
    if not all_clean(frame, rows_fit & cols_fit):
        return None
    frame.host.reached(frame.block)
    return MovingArea(reference.sheet, *map(_integers, (top, left, bottom, right)))
