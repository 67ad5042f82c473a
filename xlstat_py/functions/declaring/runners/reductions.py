"""Run a function that reduces ranges to one number.

Its body sees only clean numbers along the last axis. In a batch, lanes that have equally many numbers are
reduced together, so blanks and text cost a regrouping and never a slower path.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ....model.grids import Area, AreaArray, Areas, Grid, MovingArea
from ....values.cells import Cells, all_numbers, is_error, is_number, telling_error
from ....values.distinct import groups
from ....values.errors import NA
from ..declaration import Declaration
from ..floats import LEAVING
from ..frame import Frame, Lambda, Operand, varies
from ..gathering import is_typed, padded_alike, pairs_of, reader_for, sample_of, typed_or_used
from ..operands import boxed, dereference, from_python
from ..parameters import KINDS, ParameterKind, to_grid
from .lanes import per_lane
from .slices import grown_sample, reduced, run_growing_pairs, run_slices

_WIDE = 4096
"""Past this many cells in a lane, slicing lane by lane beats gathering for all lanes."""
_WORTH_KEEPING = 256
_SHORT = 16


def _shape_in_lanes(args: Sequence[Operand]) -> list[tuple[int, int]] | None:
    """Each argument's shape, if gathering them for all lanes at once is possible and worth it."""
    shapes = []
    for arg in args:
        if type(arg) in (Areas, AreaArray, Lambda):
            return None
        if type(arg) is MovingArea:
            shape = arg.common_shape()
        else:
            shape = arg.shape[-2:] if type(arg) is Area or (type(arg) is np.ndarray and arg.ndim > 1) else (1, 1)
        if shape is None or (shape[0] * shape[1] > _WIDE and type(arg) is not np.ndarray):
            return None
        shapes.append(shape)
    return shapes


def _rows(frame: Frame, args: Sequence[Operand], shapes: list[tuple[int, int]]) -> list[Cells]:
    """Each argument as a row of cells for each lane, or as one row for all."""
    frame.afford(sum(height * width for height, width in shapes))
    return [
        boxed(dereference(frame, arg)).reshape(-1, height * width)
        for arg, (height, width) in zip(args, shapes, strict=True)
    ]


def _reduce_rows(body: Callable[..., Any], *sides: Cells) -> Cells:
    """Reduce each lane's numbers, or pairs of numbers. A lane with an error gives its first one."""
    reduce = partial(reduced, body)
    results = np.empty(len(sides[0]))
    if all(map(all_numbers, sides)):
        results[:] = reduce(*sides)
        return results
    usable = is_number(sides[0]) & is_number(sides[-1])
    counts = usable.sum(axis=1)
    for lanes in groups(counts):
        shape, keep = (len(lanes), counts[lanes[0]]), usable[lanes]
        results[lanes] = reduce(*[side[lanes][keep].reshape(shape) for side in sides])
    leading = np.where(is_error(sides[0]), sides[0], sides[-1]) if len(sides) > 1 else sides[0]
    errors = is_error(leading)
    failed = np.flatnonzero(errors.any(axis=1))
    if len(sides) > 1:
        results[failed] = [boxed(telling_error(lane)) for lane in leading[failed]]
    else:
        results[failed] = leading[failed, errors[failed].argmax(axis=1)]
    return results


def _reduce_area(area: Area, function: Declaration) -> Operand:
    kind = function.signature.fixed[0].kind
    numbers = grown_sample(area, kind)
    return from_python(function.body(sample_of([area], kind) if numbers is None else numbers))


def _single_numbers(args: Sequence[Operand], kind: ParameterKind) -> list[Any] | None:
    """The sample, if each argument is one number, or one logical where those count."""
    numbers = [arg.at(0, 0) if type(arg) is Area and arg.size == 1 else arg for arg in args]
    return numbers if set(map(type, numbers)) <= ({float, bool} if kind is KINDS["Truths"] else {float}) else None


def _overlaps(frame: Frame, area: MovingArea, shapes: list[tuple[int, int]] | None) -> bool:
    """Whether the lanes read each cell several times over."""
    size = shapes and shapes[0][0] * shapes[0][1]
    return not size or (size > _SHORT and area.hull().size * 4 < frame.size * size)


def run_sample(function: Declaration, frame: Frame, args: Sequence[Operand]) -> Operand:
    kind = function.signature.fixed[0].kind
    if not (frame.size and any(map(varies, args))):
        if len(args) == 1 and type(args[0]) is Area and args[0].size > _WORTH_KEEPING:
            return args[0].memo(_reduce_area, function)
        if function.on_floats and (numbers := _single_numbers(args, kind)):
            with suppress(*LEAVING):
                return from_python(function.on_floats(numbers))
        return from_python(function.body(sample_of(args, kind)))
    shapes = _shape_in_lanes(args)
    slides = len(args) == 1 and type(args[0]) is MovingArea and _overlaps(frame, args[0], shapes)
    if slides and (results := run_slices(function, frame, args[0])) is not None:
        return results
    if shapes is None:
        return per_lane(frame, args, partial(run_sample, function, frame))
    rows = _rows(frame, args, shapes)
    if len(rows) == 1 and len(rows[0]) == frame.size:
        return _reduce_rows(function.body, reader_for(args[0], kind)(rows[0]))
    # Column by column, since NumPy is slow along a short last axis.
    cells = np.empty((frame.size, sum(row.shape[1] for row in rows)), order="F")
    start = 0
    for arg, row in zip(args, rows, strict=True):
        cells[:, start : start + row.shape[1]] = reader_for(arg, kind)(row)
        start += row.shape[1]
    return _reduce_rows(function.body, cells)


def _prepared(area: Grid, prepare: Callable[[Cells], Any]) -> tuple[object, Any] | None:
    cells = area.used()
    return ((area.shape, cells.shape), prepare(cells.ravel())) if cells.size and all_numbers(cells) else None


def run_paired(function: Declaration, frame: Frame, args: Sequence[Operand]) -> Operand:
    if not (frame.size and any(map(varies, args))):
        if function.prepare and all(type(arg) is Area and arg.size > _WORTH_KEEPING for arg in args):
            one, other = (arg.memo(_prepared, function.prepare) for arg in args)
            if one and other and one[0] == other[0]:
                return from_python(function.body(one[1], other[1]))
        return from_python(function.body(*pairs_of(*args)))
    shapes = _shape_in_lanes(args)
    grow = shapes is None and all(type(arg) is MovingArea for arg in args)
    if grow and (results := run_growing_pairs(function, frame, *args)) is not None:
        return results
    if shapes is None or any(map(is_typed, args)):
        return per_lane(frame, args, partial(run_paired, function, frame))
    first, second = _rows(frame, args, shapes)
    if first.shape[1] != second.shape[1]:
        return NA
    return _reduce_rows(function.body, *np.broadcast_arrays(first, second))


def run_stack(function: Declaration, frame: Frame, args: Sequence[Operand]) -> Operand:
    if not (frame.size and any(map(varies, args))):
        grids = [to_grid(arg) for arg in args]
        alike = len({grid.shape for grid in grids}) == 1
        arrays = [typed_or_used(grid) if alike else grid.cells() for grid in grids]
        if alike and len({array.shape for array in arrays}) > 1:
            arrays = padded_alike(arrays)
        return from_python(function.body(*arrays))
    shapes = _shape_in_lanes(args)
    if shapes is None or any(map(is_typed, args)):
        return per_lane(frame, args, partial(run_stack, function, frame))
    rows = _rows(frame, args, shapes)
    return from_python(function.body(*[row.reshape(-1, *shape) for row, shape in zip(rows, shapes, strict=True)]))
