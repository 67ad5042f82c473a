"""The numbers that aggregates find in their arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ...model.grids import Area, AreaArray, Areas, Array, Grid, MovingArea
from ...values.cells import BLANK_CELL, Cells, all_numbers, first_error, is_error, is_number, telling_error
from ...values.errors import NA, VALUE, Fail
from .frame import Lambda, Operand
from .operands import boxed
from .parameters import KINDS, ParameterKind, to_grid


def sample_of(operands: Sequence[Operand], kind: ParameterKind = KINDS["Sample"]) -> Cells:
    """The numbers that an aggregate such as SUM finds in its arguments. Raises the first error."""
    pieces = [piece.ravel() for operand in operands for piece in _pieces(operand, kind)]
    return numbers_among(pieces[0] if len(pieces) == 1 else np.concatenate(pieces))


def numbers_among(cells: Cells) -> Cells:
    """Raises the first error."""
    if all_numbers(cells):
        return cells
    if error := first_error(cells):
        raise Fail(error)
    return cells[is_number(cells)]


def _pieces(operand: Operand, kind: ParameterKind) -> Iterator[Cells]:
    if isinstance(operand, Grid):
        yield reader_for(operand, kind)(operand.used())
    elif type(operand) is np.ndarray:
        yield reader_for(Array(operand), kind)(operand)
    elif type(operand) is Areas:
        yield from (kind.convert(area.used()) for area in operand.areas)
    elif type(operand) is AreaArray:
        yield from _pieces(operand.items.item(0), kind)
    else:
        yield kind.convert_typed(np.full(1, boxed(VALUE if type(operand) is Lambda else operand)))


def pairs_of(first: Operand, second: Operand) -> tuple[Cells, Cells]:
    """The positions at which two ranges both hold a number. Raises the first error, or #N/A for unequal sizes."""
    grids = [to_grid(first), to_grid(second)]
    if grids[0].size != grids[1].size:
        raise Fail(NA)
    if grids[0].shape == grids[1].shape or all(1 in grid.shape for grid in grids):
        sides = [typed_or_used(grid) for grid in grids]
        if sides[0].shape != sides[1].shape:
            sides = padded_alike([side.reshape(-1, 1) for side in sides] if 1 in grids[0].shape else sides)
    else:
        sides = [grid.cells() for grid in grids]
    x, y = sides[0].ravel(), sides[1].ravel()
    if all_numbers(x) and all_numbers(y):
        return x, y
    if error := telling_error(np.where(is_error(x), x, y)):
        raise Fail(error)
    both = is_number(x) & is_number(y)
    return x[both], y[both]


def typed_or_used(grid: Grid) -> Cells:
    """A larger range is never clipped to one cell, for which SUMPRODUCT has a rule of its own."""
    if grid.typed:
        return KINDS["Sample"].convert_typed(grid.cells())
    cells, (height, width) = grid.used(), grid.shape
    return grid.part(0, 0, min(height, 2), min(width, 2)).cells() if cells.size == 1 < grid.size else cells


def padded_alike(arrays: list[Cells]) -> list[Cells]:
    """Ranges of one shape that were clipped differently, filled out to one shape again."""
    shape = max(len(array) for array in arrays), max(array.shape[1] for array in arrays)
    padded = [np.full(shape, BLANK_CELL) for _ in arrays]
    for full, array in zip(padded, arrays, strict=True):
        full[: len(array), : array.shape[1]] = array
    return padded


def is_typed(arg: Operand) -> bool:
    if isinstance(arg, Grid):
        return arg.typed
    return type(arg) is not MovingArea and not (type(arg) is np.ndarray and arg.ndim > 1)


def reader_for(arg: Operand, kind: ParameterKind) -> Callable[[Cells], Cells]:
    """How a sample reads an argument's cells: as a range's, or as values that were typed."""
    as_typed = type(arg) not in (Area, MovingArea) if kind.blanks_of_arrays else is_typed(arg)
    return kind.convert_typed if as_typed else kind.convert
