"""Where a reference is and how large, and the references that stand for a part of another."""

from __future__ import annotations

from typing import Any

import numpy as np

from ....model.blocks import Mode
from ....model.grids import Area, AreaArray, Areas, Grid, MovingArea
from ....values.cells import ERROR_CELLS, Cells, fail_where, is_blank, is_error
from ....values.environment import pool
from ....values.errors import REF, VALUE, ExcelError, Fail
from ...declaring.frame import OMITTED, Frame, Operand
from ...declaring.operands import align, first_value, intersect
from ...declaring.range_lanes import sizes_of
from ...declaring.registry import function, shortcut

_LEADING, _TRAILING = 1, 2


def _refusal(operand: Operand) -> Operand:
    """The error for something that is no reference."""
    if type(operand) is np.ndarray and operand.ndim == 1:
        return fail_where(~is_error(operand), VALUE, operand)
    return operand if isinstance(operand, ExcelError) else VALUE


def _line_numbers(frame: Frame, reference: Operand, axis: int) -> Operand:
    """The numbers of a reference's rows (axis 0) or columns (axis 1)."""
    if type(reference) is AreaArray:
        firsts = [[first_value(_line_numbers(frame, each, axis)) for each in row] for row in reference.items]
        return pool().box_rows(firsts)
    if reference is OMITTED and frame.block.mode is Mode.ARRAY and frame.block.rect.size > 1:
        reference = Area(frame.block.sheet, frame.block.rect)
    if reference is OMITTED:
        return (frame.row, frame.col)[axis] + 1.0
    if type(reference) not in (Area, MovingArea):
        return _refusal(reference)
    start, sizes = reference.edges[axis], sizes_of(reference)[axis]
    if type(sizes) is not int and np.ptp(sizes):
        raise frame.split(sizes)
    size: int = sizes if type(sizes) is int else sizes.item(0)
    if size == 1:
        return start + 1.0
    steps = np.arange(1.0, size + 1).reshape((1, size) if axis else (size, 1))
    if type(start) is int:
        return start + steps
    frame.afford(size)
    return start[:, None, None] + steps


@function("ROW", reads=False, first_cell=True, references=(0,))
def row(frame: Frame, reference: Operand = OMITTED) -> Operand:
    """The numbers of a reference's rows, or of the formula's own."""
    return _line_numbers(frame, reference, 0)


@function("COLUMN", reads=False, first_cell=True, references=(0,))
def column(frame: Frame, reference: Operand = OMITTED) -> Operand:
    """The numbers of a reference's columns, or of the formula's own."""
    return _line_numbers(frame, reference, 1)


def _shape(array: Grid | Areas) -> tuple[int, int]:
    if isinstance(array, Areas):
        raise Fail(VALUE if array.across_sheets else REF)
    return array.shape


@function("ROWS", reads=False, arrays=True)
def rows(array: Grid | Areas) -> int:
    """How many rows a range or array has."""
    return _shape(array)[0]


@function("COLUMNS", reads=False, arrays=True)
def columns(array: Grid | Areas) -> int:
    """How many columns a range or array has."""
    return _shape(array)[1]


@shortcut(rows)
def _all_rows(frame: Frame, array: Operand) -> Any:
    return sizes_of(array)[0] + 0.0 if type(array) is MovingArea else None


@shortcut(columns)
def _all_columns(frame: Frame, array: Operand) -> Any:
    return sizes_of(array)[1] + 0.0 if type(array) is MovingArea else None


@function("AREAS", reads=False, references=(0,))
def areas(reference: Grid | Areas) -> int:
    """How many rectangles a reference consists of."""
    if isinstance(reference, Areas) and not reference.across_sheets:
        return len(reference.areas)
    if not isinstance(reference, Area):
        raise Fail(VALUE)
    return 1


@function("SINGLE", arrays=True, gives_reference=True)
def single(frame: Frame, value: Operand) -> Operand:
    """The @ operator: a range's cell in the formula's own row or column, or an array's first element."""
    if type(value) is np.ndarray and value.ndim > 1:
        return first_value(value) if value.ndim == 2 else value[:, 0, 0]
    return intersect(frame, value.items.item(0) if type(value) is AreaArray else value)


@function("ANCHORARRAY", gives_reference=True, spills_from=True)
def anchorarray(frame: Frame, reference: Area) -> Grid:
    """The # operator: the range that a cell's array formula fills."""
    sheet, (top, left, _, _) = reference.sheet, reference.rect
    # Only a cell that has been calculated knows how far it spills.
    reference.at(0, 0)
    block = frame.host.book.block_at(sheet, top, left)
    if block is None or reference.size > 1:
        raise Fail(REF)
    if block.mode is Mode.PLAIN:
        return reference
    if block.rect[:2] != (top, left):
        raise Fail(REF)
    return Area(sheet, block.rect)


def _kept(filled: Any, size: int, mode: int) -> tuple[int, int]:
    """The start and the length of what is left along one axis."""
    places = filled.nonzero()[0]
    if mode and not len(places):
        raise Fail(REF)
    start = places.item(0) if mode & _LEADING else 0
    return start, (places.item(-1) + 1 if mode & _TRAILING else size) - start


@function("TRIMRANGE", arrays=True, gives_reference=True)
def trimrange(range: Grid, trim_rows: float | None = None, trim_cols: float | None = None) -> Grid:
    """A range without the empty rows and columns at its start (1), its end (2) or both (3)."""
    modes = [_LEADING | _TRAILING if mode is None else mode for mode in (trim_rows, trim_cols)]
    if not set(modes) <= {0, _LEADING, _TRAILING, _LEADING | _TRAILING}:
        raise Fail(VALUE)
    filled = ~is_blank(range.used())
    top, height = _kept(filled.any(axis=1), range.shape[0], int(modes[0]))
    left, width = _kept(filled.any(axis=0), range.shape[1], int(modes[1]))
    return range.part(top, left, height, width)


@shortcut(trimrange)
def _trim_with_arrays(frame: Frame, range: Operand, *modes: Operand) -> Cells | None:
    """An element of an array cannot hold a range."""
    shapes = [mode.shape for mode in align(frame, modes) if np.ndim(mode) > 1]
    return np.full(np.broadcast_shapes(*shapes), ERROR_CELLS[VALUE]) if shapes else None


@function("_TRO_ALL", gives_reference=True)
def trim_all(range: Grid) -> Grid:
    """The .:. operator, which trims a range at both ends."""
    return trimrange(range)


@function("_TRO_LEADING", gives_reference=True)
def trim_leading(range: Grid) -> Grid:
    """The .: operator, which trims a range at its start."""
    return trimrange(range, _LEADING, _LEADING)


@function("_TRO_TRAILING", gives_reference=True)
def trim_trailing(range: Grid) -> Grid:
    """The :. operator, which trims a range at its end."""
    return trimrange(range, _TRAILING, _TRAILING)
