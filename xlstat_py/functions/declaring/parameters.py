"""The kinds of parameter that a function may declare, and how an argument is converted to each.

A function's annotations choose the kinds by name, and the kinds choose how it is run. docs/architecture.md
has the table.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...model.grids import Area, AreaArray, Areas, Array, Grid
from ...syntax.addresses import MAX_ROWS
from ...values.cells import (
    BLANK_CELL,
    Cells,
    Scalar,
    bits,
    first_error,
    is_blank,
    is_error,
    is_logical,
    is_number,
    is_text,
)
from ...values.coercion import numbers_of, to_integer, to_logical, to_number, to_text, to_value
from ...values.environment import pool
from ...values.errors import VALUE, ExcelError, Fail
from .frame import Lambda, Operand
from .operands import array_of_one, first_value

AnyValue: TypeAlias = Scalar
"""One value. Unlike with `Scalar`, an error reaches the function."""
Numbers: TypeAlias = Any
"""A float64 scalar or array of plain numbers."""
Logicals: TypeAlias = Any
Sample: TypeAlias = Cells
"""The numbers of all arguments along the last axis. Text and logicals count only when typed in."""
SampleA: TypeAlias = Cells
"""A Sample in which a range's text counts as 0 and its logicals as 0 and 1."""
Truths: TypeAlias = Cells
"""A Sample in which logicals count as 0 and 1."""
Counted: TypeAlias = Cells
"""A Sample that skips errors."""
Filled: TypeAlias = Cells
"""A Sample with an entry for everything that is not blank."""
Paired: TypeAlias = Cells
"""One of two samples along the last axis, without the positions at which either has no number."""
Stack: TypeAlias = Cells
"""Boxed cells whose last two axes are the argument's rows and columns."""
Value: TypeAlias = Any
"""A dereferenced operand, which may be an array or differ between lanes."""


class CallStyle(Enum):
    GENERAL = "Python values, once per distinct set of arguments"
    KERNEL = "NumPy arrays, element by element"
    SAMPLE = "a reduction of numbers"
    PAIRED = "a reduction of pairs of numbers"
    STACK = "a reduction of whole arrays"
    SPECIAL = "raw operands"


def _same(operand: Any) -> Any:
    return operand


class ParameterKind(NamedTuple):
    style: CallStyle
    takes_value: bool
    """A range is dereferenced first, and the function is lifted over an array."""
    convert: Callable[[Any], Any] = _same
    convert_typed: Callable[[Cells], Cells] = _same
    """For a sample, `convert` reads a range's cells and this reads values typed as arguments."""
    blanks_of_arrays: bool = False
    """An array's elements are read as if typed, so that its blanks count."""


def to_grid(operand: Operand) -> Grid:
    if type(operand) is np.ndarray:
        return Array(operand)
    if isinstance(operand, Grid):
        return operand
    if isinstance(operand, ExcelError):
        raise Fail(operand)
    if isinstance(operand, Areas | AreaArray):
        raise Fail(VALUE)
    return Array(array_of_one(first_value(operand)), typed=True)


def _to_any_grid(operand: Operand) -> Grid:
    return Array(array_of_one(operand), typed=True) if isinstance(operand, ExcelError) else to_grid(operand)


def _to_areas(operand: Operand) -> Grid | Areas:
    return operand if type(operand) is Areas else to_grid(operand)


def _only(kind: type) -> Callable[[Operand], Any]:
    def convert(operand: Operand) -> Any:
        if type(operand) is kind:
            return operand
        raise Fail(operand if isinstance(operand, ExcelError) else VALUE)

    return convert


def _trimmed(operand: Operand) -> Cells:
    grid = to_grid(operand)
    return grid.used() if grid.shape[0] == MAX_ROWS else grid.cells()


def _to_floats(operand: Operand) -> Cells:
    """A copy, with a plain NaN for whatever is not a number."""
    cells = _trimmed(operand)
    if error := first_error(cells):
        raise Fail(error)
    return np.where(is_number(cells), cells, np.nan)


def _with_logicals(cells: Cells) -> Cells:
    return np.where(is_logical(cells), bits(cells) & 1, cells)


def _typed_truths(cells: Cells) -> Cells:
    """Text that spells no logical is skipped."""
    truths = numbers_of(cells, to_logical)
    return np.where(is_text(cells) & is_error(truths), BLANK_CELL, truths)


def _without_errors(cells: Cells) -> Cells:
    return np.where(is_error(cells), BLANK_CELL, cells)


AnyGrid: TypeAlias = Grid
"""A Grid that may be a lone error."""

KINDS: dict[str, ParameterKind] = {
    "float": ParameterKind(CallStyle.GENERAL, True, to_number),
    "int": ParameterKind(CallStyle.GENERAL, True, to_integer),
    "str": ParameterKind(CallStyle.GENERAL, True, to_text),
    "bool": ParameterKind(CallStyle.GENERAL, True, to_logical),
    "Scalar": ParameterKind(CallStyle.GENERAL, True, to_value),
    "AnyValue": ParameterKind(CallStyle.GENERAL, True),
    "Grid": ParameterKind(CallStyle.GENERAL, False, to_grid),
    "AnyGrid": ParameterKind(CallStyle.GENERAL, False, _to_any_grid),
    "Grid | Areas": ParameterKind(CallStyle.GENERAL, False, _to_areas),
    "Area": ParameterKind(CallStyle.GENERAL, False, _only(Area)),
    "list": ParameterKind(CallStyle.GENERAL, False, lambda operand: pool().unbox_rows(_trimmed(operand))),
    "ndarray": ParameterKind(CallStyle.GENERAL, False, _to_floats),
    "Lambda": ParameterKind(CallStyle.GENERAL, False, _only(Lambda)),
    "Numbers": ParameterKind(CallStyle.KERNEL, True, to_number),
    "Logicals": ParameterKind(CallStyle.KERNEL, True, to_logical),
    "Cells": ParameterKind(CallStyle.KERNEL, True),
    "Sample": ParameterKind(CallStyle.SAMPLE, False, _same, numbers_of),
    "SampleA": ParameterKind(
        CallStyle.SAMPLE, False, lambda c: np.where(is_text(c), 0.0, _with_logicals(c)), numbers_of
    ),
    "Truths": ParameterKind(CallStyle.SAMPLE, False, _with_logicals, _typed_truths),
    "Counted": ParameterKind(CallStyle.SAMPLE, False, _without_errors, lambda c: _without_errors(numbers_of(c))),
    "Filled": ParameterKind(
        CallStyle.SAMPLE, False, lambda c: np.where(is_blank(c), BLANK_CELL, 1.0), np.ones_like, True
    ),
    "Paired": ParameterKind(CallStyle.PAIRED, False),
    "Stack": ParameterKind(CallStyle.STACK, False),
    "Value": ParameterKind(CallStyle.SPECIAL, True),
    "Operand": ParameterKind(CallStyle.SPECIAL, False),
    "Lazy": ParameterKind(CallStyle.SPECIAL, False),
}
