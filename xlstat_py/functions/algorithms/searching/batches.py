"""Search for the values of many lanes or elements at once."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from ....model.grids import Area, Array, Grid, MovingArea
from ....values.cells import ERROR_CELLS, Cells, Ints, is_error
from ....values.errors import NA
from ...declaring.frame import Frame, Lambda, Operand
from ...declaring.operands import boxed
from ...declaring.range_lanes import LaneArrays, Strip, pick, settled, sizes_of, strip_of

Searched: TypeAlias = Grid | MovingArea | LaneArrays


def as_table(frame: Frame, operand: Operand) -> Searched | None:
    """The operand as something to search in, if it is a range or an array."""
    if type(operand) is np.ndarray:
        return Array(operand) if operand.ndim == 2 else LaneArrays(operand) if operand.ndim == 3 else None
    return settled(frame, operand) if type(operand) in (Area, MovingArea) else None


def are_single(*operands: Operand) -> bool:
    """Whether each is one value for all lanes."""
    return not any(type(operand) in (np.ndarray, Lambda) for operand in operands)


def lanes_in_strip(frame: Frame, vector: MovingArea | LaneArrays, value: Operand) -> tuple[Strip, Cells] | None:
    """A row or column that moves or grows with the formula, and the value that each lane looks for in it."""
    strip = None if np.ndim(value) > 1 else strip_of(frame, vector)
    return strip and (strip, np.broadcast_to(boxed(value), frame.size))


def runs_down(vector: Searched) -> bool | None:
    """Whether it is a column in all lanes or a row in all lanes, or None if it is neither."""
    height, width = sizes_of(vector)
    return True if _are_all_one(width) else False if _are_all_one(height) else None


def _are_all_one(sizes: Any) -> bool:
    return sizes == 1 if type(sizes) is int else bool((sizes == 1).all())


def pick_where(table: Searched, rows: Any, cols: Any, wanted: Ints) -> Cells:
    """The cells at these places for the lanes or elements that want one, as a flat array."""
    if isinstance(table, MovingArea):
        top, left, _, _ = table.edges
        rows, cols = rows + top, cols + left
    rows, cols = [np.broadcast_to(each, wanted.shape)[wanted] for each in (rows, cols)]
    if isinstance(table, LaneArrays):
        return table.cells[wanted.nonzero()[0], rows, cols]
    return table.sheet.take(rows, cols) if isinstance(table, MovingArea) else pick(table, rows, cols)


def results_of(value: Operand, positions: Ints, result: Callable[[Ints], Cells]) -> Cells:
    """`result(found)` where the value was found, the value where it is an error, and #N/A elsewhere."""
    values = boxed(value)
    failed = is_error(values)
    found = (positions >= 0) & ~failed
    results = np.where(failed, values, np.full(found.shape, ERROR_CELLS[NA]))
    results[found] = result(found)
    return results
