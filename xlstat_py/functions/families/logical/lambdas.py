"""The functions that apply a LAMBDA across arrays. LET and LAMBDA bind names, so the engine compiles those."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from ....model.grids import Area, Grid, MovingArea, check_array_size
from ....values.cells import Cells, Ints
from ....values.environment import pool
from ....values.errors import NA, VALUE, ExcelError, Fail
from ...algorithms.lambda_lanes import (
    all_or_one_by_one,
    gathered,
    lines_in_lanes,
    map_in_lanes,
    parts_in_lanes,
    shape_in_lanes,
)
from ...declaring.frame import OMITTED, Frame, Lambda, Operand, Split, take_lanes
from ...declaring.operands import boxed, dereference, element_of, from_python
from ...declaring.parameters import KINDS, AnyGrid
from ...declaring.registry import function, shortcut

_WORTH_LANES = 32
_LANES_AT_ONCE = 1 << 14
_LONGEST_LINE = 64


def _callable(operand: Operand, count: int) -> Lambda:
    if type(operand) is not Lambda or count not in operand.counts:
        raise Fail(operand if isinstance(operand, ExcelError) else VALUE)
    return operand


def _elements(grid: Grid, shape: tuple[int, int]) -> Iterator[Operand]:
    """Each element in reading order. Those of a range are references, so that OFFSET and ROW work on them."""
    height, width = grid.shape
    get = (lambda row, col: grid.part(row, col, 1, 1)) if type(grid) is Area else grid.at
    for row in range(shape[0]):
        for col in range(shape[1]):
            yield get(row, col) if row < height and col < width else NA


def _array(results: Iterable[Operand], shape: tuple[int, int]) -> Cells:
    return pool().box_all(map(element_of, results)).reshape(shape)


def _in_lanes(
    function: Lambda, shape: tuple[int, int], arguments: Callable[[Ints, Ints], list[Operand]]
) -> Cells | None:
    """All the results, with a lane for each element, if the LAMBDA can take them so. `arguments` gets their places."""
    count = shape[0] * shape[1]
    if count < _WORTH_LANES or pool().functions:
        return None
    results = np.empty(count)
    for start in range(0, count, _LANES_AT_ONCE):
        places = np.arange(start, min(start + _LANES_AT_ONCE, count))
        widened = take_lanes(function, np.arange(len(places)))
        try:
            result = dereference(widened.frame, widened.call(arguments(*np.divmod(places, shape[1]))))
        except Split:
            return None
        if type(result) is Lambda or (type(result) is np.ndarray and result.ndim > 1):
            return None
        results[places] = boxed(result)
    return results.reshape(shape)


def _parts(grid: Grid, rows: Ints, cols: Ints, height: int, width: int) -> Operand:
    """For each lane, the part of the grid that starts at its row and column."""
    if type(grid) is Area:
        top, left = rows + grid.rect.top, cols + grid.rect.left
        return MovingArea(grid.sheet, top, left, top + height, left + width)
    cells = grid.cells()
    return cells[rows, cols] if height == 1 == width else cells[rows, None] if height == 1 else cells.T[cols, :, None]


_grid = KINDS["AnyGrid"].convert


@function("MAP", maps=True, asks_place=False)
def map_(frame: Frame, array1: Operand, *arrays_and_lambda: Operand) -> Operand:
    """An array of a LAMBDA's results for each element."""
    *arrays, last = array1, *arrays_and_lambda
    function = _callable(last, len(arrays))
    if frame.size:
        return map_in_lanes(frame, function, arrays, _WORTH_LANES)
    grids = list(map(_grid, arrays))
    shape = max(grid.shape[0] for grid in grids), max(grid.shape[1] for grid in grids)
    check_array_size(*shape)
    if all(grid.shape == shape for grid in grids):
        together = _in_lanes(function, shape, lambda rows, cols: [_parts(grid, rows, cols, 1, 1) for grid in grids])
        if together is not None:
            return together
    return _array(map(function.call, map(list, zip(*[_elements(grid, shape) for grid in grids], strict=True))), shape)


def _accumulate(frame: Frame, *args: Operand) -> Iterator[Operand]:
    total, array, step = args if args[2] is not OMITTED else (OMITTED, *args[:2])
    apply = _callable(step, 2).call
    for element in parts_in_lanes(frame, array) if frame.size else _elements(grid := _grid(array), grid.shape):
        total = element if total is OMITTED else apply([total, element])
        yield total


@function("REDUCE", gives_reference=True, asks_place=False)
def reduce(frame: Frame, initial_value: Operand, array: Operand, function: Operand = OMITTED) -> Operand:
    """One value, made by applying a LAMBDA to the result so far and each element."""
    return deque(all_or_one_by_one(frame, _accumulate(frame, initial_value, array, function)), maxlen=1)[0]


@function("SCAN", asks_place=False)
def scan(frame: Frame, initial_value: Operand, array: Operand, function: Operand = OMITTED) -> Operand:
    """Each of the intermediate values of REDUCE."""
    totals, array = _accumulate(frame, initial_value, array, function), initial_value if function is OMITTED else array
    return gathered(frame, totals, shape_in_lanes(frame, array)) if frame.size else _array(totals, _grid(array).shape)


def _by_lines(array: Grid, function: Lambda, height: int, width: int) -> Cells:
    """A LAMBDA's result for each part of this size, which is a row or a column."""
    shape = array.shape[0] // height, array.shape[1] // width
    function = _callable(function, 1)
    together = None
    if 1 < height * width <= _LONGEST_LINE:
        together = _in_lanes(function, shape, lambda rows, cols: [_parts(array, rows, cols, height, width)])
    lines = (from_python(array.part(row, col, height, width)) for row, col in np.ndindex(shape))
    return _array((function.call([line]) for line in lines), shape) if together is None else together


@function("BYROW", maps=True)
def byrow(array: AnyGrid, function: Lambda) -> Cells:
    """A column of a LAMBDA's results for each row."""
    return _by_lines(array, function, 1, array.shape[1])


@function("BYCOL", maps=True)
def bycol(array: AnyGrid, function: Lambda) -> Cells:
    """A row of a LAMBDA's results for each column."""
    return _by_lines(array, function, array.shape[0], 1)


shortcut(byrow)(partial(lines_in_lanes, 0, _WORTH_LANES))
shortcut(bycol)(partial(lines_in_lanes, 1, _WORTH_LANES))


@function("MAKEARRAY", maps=True)
def makearray(rows: float, cols: float, function: Lambda) -> Cells:
    """An array of a LAMBDA's results for each row and column number."""
    if rows < 1 or cols < 1 or rows % 1 or cols % 1:
        raise Fail(VALUE)
    height, width = int(rows), int(cols)
    check_array_size(height, width)
    function, shape = _callable(function, 2), (height, width)
    together = _in_lanes(function, shape, lambda rows, cols: [rows + 1.0, cols + 1.0])
    results = (function.call([row + 1.0, col + 1.0]) for row, col in np.ndindex(shape))
    return _array(results, shape) if together is None else together


@function("ISOMITTED", listed_under="information")
def isomitted(argument: Operand) -> bool:
    """Whether a LAMBDA's argument was left out."""
    return argument is OMITTED
