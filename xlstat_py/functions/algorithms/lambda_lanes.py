"""Copies of a formula that applies a LAMBDA across an array: one call for each element serves all the lanes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ...model.grids import Area, MovingArea, reference
from ...values.cells import Cells
from ...values.environment import pool
from ..declaring.frame import Frame, Lambda, Operand, Split
from ..declaring.operands import SINGLE_VALUES, boxed, dereference

_FEWEST_LANES = 8


def shape_in_lanes(frame: Frame, array: Operand) -> tuple[int, int]:
    """Unless they are many and agree on it, the lanes go one by one."""
    shape = array.common_shape() if type(array) is MovingArea else None
    if type(array) is Area or (type(array) is np.ndarray and array.ndim > 1):
        shape = array.shape[-2:]
    if shape is None or frame.size < _FEWEST_LANES or pool().functions:
        raise frame.split()
    return shape


def parts_in_lanes(frame: Frame, array: Operand, axis: int | None = None) -> Iterator[Operand]:
    """Its elements in reading order, or with an axis its rows (0) or columns (1). Those of a range are references."""
    rows, cols = shape_in_lanes(frame, array)
    height, width = rows if axis == 1 else 1, cols if axis == 0 else 1
    for row, col in np.ndindex(rows // height, cols // width):
        if type(array) is not np.ndarray:
            top, left = array.edges[0] + row, array.edges[1] + col
            yield reference(array.sheet, top, left, top + height, left + width)
        elif axis is not None:
            yield array[..., row : row + height, col : col + width]
        else:
            yield array[:, row, col] if array.ndim == 3 else pool().unbox(array.item(row, col))


def all_or_one_by_one(frame: Frame, results: Iterable[Operand]) -> Iterator[Operand]:
    """Lanes that were regrouped at each element would start again each time."""
    try:
        yield from results
    except Split:
        if frame.size:
            raise frame.split() from None
        raise


def gathered(frame: Frame, results: Iterable[Operand], shape: tuple[int, int]) -> Cells:
    """An array for each lane."""
    frame.afford(shape[0] * shape[1])
    cells = np.empty((frame.size, shape[0] * shape[1]))
    for at, result in enumerate(all_or_one_by_one(frame, results)):
        is_cell = type(result) in (Area, MovingArea) and shape_in_lanes(frame, result) == (1, 1)
        result = dereference(frame, result) if is_cell else result
        if type(result) not in SINGLE_VALUES and not (type(result) is np.ndarray and result.shape[1:] == ()):
            raise frame.split()
        cells[:, at] = boxed(result)
    return cells.reshape(-1, *shape)


def map_in_lanes(frame: Frame, function: Lambda, arrays: Sequence[Operand], too_many: int) -> Cells:
    """With `too_many` elements, those are better lanes than the cells are."""
    shape, *others = {shape_in_lanes(frame, array) for array in arrays}
    if others or shape[0] * shape[1] >= too_many:
        raise frame.split()
    elements = zip(*[parts_in_lanes(frame, array) for array in arrays], strict=True)
    return gathered(frame, map(function.call, map(list, elements)), shape)


def lines_in_lanes(axis: int, too_many: int, frame: Frame, array: Operand, function: Operand) -> Cells | None:
    if not frame.size or type(function) is not Lambda or 1 not in function.counts:
        return None
    if (count := shape_in_lanes(frame, array)[axis]) >= too_many:
        return None
    results = (function.call([line]) for line in parts_in_lanes(frame, array, axis))
    return gathered(frame, results, (1, count) if axis else (count, 1))
