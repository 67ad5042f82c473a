"""Typed storage: any cell value in one float64.

A number is itself. Blanks, logicals, text and errors are quiet NaNs whose spare bits hold a kind and a
payload (for text, an index into the workbook's pool). So one array holds a range, one `take` moves it, and
`isnan` finds everything that is not a number. While a formula runs, an array may also hold LAMBDAs.
"""

from __future__ import annotations

import math
import struct
from typing import Any, TypeAlias

import numpy as np

from .errors import ERRORS, NUM, ExcelError

Scalar: TypeAlias = float | str | bool | ExcelError | None
"""One value as Python sees it. None is a blank."""
Cells: TypeAlias = np.ndarray[Any, Any]
"""A float64 array of boxed values."""
Mask: TypeAlias = np.ndarray[Any, Any]
Ints: TypeAlias = np.ndarray[Any, Any]

NUMBER, BLANK, LOGICAL, TEXT, ERROR, PENDING, FUNCTION = range(7)
BLANK_BITS, LOGICAL_BITS, TEXT_BITS, ERROR_BITS, PENDING_BITS = ((0x7FF8 + kind) << 48 for kind in range(1, 6))
FUNCTION_BITS = (0x7FF8 + FUNCTION) << 48
PAYLOAD = (1 << 48) - 1
SMALLEST, LARGEST = 2.2250738585072014e-308, 1.7976931348623157e308
EXACT_LIMIT = 2**53
"""Every integer up to this one is a float."""
MAX_TEXT_LENGTH = 32767

_pack_float, _unpack_float = struct.Struct("d").pack, struct.Struct("d").unpack
_pack_int, _unpack_int = struct.Struct("q").pack, struct.Struct("q").unpack


def cell_from_bits(pattern: int) -> float:
    return _unpack_float(_pack_int(pattern))[0]


def bits_of_cell(cell: float) -> int:
    return _unpack_int(_pack_float(cell))[0]


BLANK_CELL = cell_from_bits(BLANK_BITS)
PENDING_CELL = cell_from_bits(PENDING_BITS)
"""A formula cell that has no result yet."""
FALSE_CELL, TRUE_CELL = cell_from_bits(LOGICAL_BITS), cell_from_bits(LOGICAL_BITS + 1)
ERROR_CELLS = {error: cell_from_bits(ERROR_BITS + code) for code, error in enumerate(ERRORS)}
FIXED_VALUES: dict[int, Scalar] = {BLANK_BITS: None, LOGICAL_BITS: False, LOGICAL_BITS + 1: True}
FIXED_VALUES.update({ERROR_BITS + code: error for code, error in enumerate(ERRORS)})

# NumPy would convert a type or a Python integer at each use, which costs more than the work on a short range.
_INTEGERS = np.dtype(np.int64)
_BLANK, _PENDING, _KIND_SHIFT = (np.array(number, _INTEGERS) for number in (BLANK_BITS, PENDING_BITS, 48))
_FIRST_KIND, _TEXT_KIND, _ERROR_KIND, _FUNCTION_KIND = (
    np.array(0x7FF8 + kind, _INTEGERS) for kind in (NUMBER, TEXT, ERROR, FUNCTION)
)


def bits(cells: Cells) -> Ints:
    """The cells as integers, which are equal exactly where the values are identical."""
    return cells.view(_INTEGERS)


def kinds(cells: Cells) -> Ints:
    return np.maximum((cells.view(_INTEGERS) >> _KIND_SHIFT) - _FIRST_KIND, 0)


def is_number(cells: Cells) -> Mask:
    """Everything else is a NaN, which does not equal itself."""
    return cells == cells


def is_blank(cells: Cells) -> Mask:
    return cells.view(_INTEGERS) == _BLANK


def is_logical(cells: Cells) -> Mask:
    return (bits(cells) | 1) == LOGICAL_BITS + 1


def is_text(cells: Cells) -> Mask:
    return (cells.view(_INTEGERS) >> _KIND_SHIFT) == _TEXT_KIND


def is_error(cells: Cells) -> Mask:
    return (cells.view(_INTEGERS) >> _KIND_SHIFT) == _ERROR_KIND


def is_pending(cells: Cells) -> Mask:
    return cells.view(_INTEGERS) == _PENDING


def is_function(cells: Cells) -> Mask:
    return (cells.view(_INTEGERS) >> _KIND_SHIFT) == _FUNCTION_KIND


def is_true(cells: Cells) -> Mask:
    return bits(cells) == LOGICAL_BITS + 1


def all_numbers(cells: Cells) -> bool:
    # argmax stops at the first NaN, and makes no array on the way.
    if cells.ndim > 1 and cells.flags.f_contiguous:
        cells = cells.T
    if cells.flags.c_contiguous and cells.size:
        return not math.isnan(cells.item(cells.argmax()))
    return bool(np.count_nonzero(is_number(cells)) == cells.size)


def first_error(cells: Cells) -> ExcelError | None:
    """The first error in reading order."""
    errors = bits(cells)[is_error(cells)]
    return ERRORS[errors[0] - ERROR_BITS] if errors.size else None


def telling_error(cells: Cells) -> ExcelError | None:
    """The error that a function of two samples reports: the first, but #NULL! only if there is no other."""
    return first_error(cells[bits(cells) != ERROR_BITS]) or first_error(cells)


def logical_cells(flags: Mask) -> Cells:
    return np.add(flags, LOGICAL_BITS, dtype=np.int64).view(np.float64)


def text_cells(indexes: Ints) -> Cells:
    return np.add(indexes, TEXT_BITS, dtype=np.int64).view(np.float64)


def blank_cells(shape: int | tuple[int, ...]) -> Cells:
    return np.full(shape, BLANK_CELL)


def fail_where(condition: Any, error: ExcelError, result: Any) -> Any:
    """`result`, with `error` where the condition holds. Apply it last: arithmetic does not respect errors."""
    if condition is np.False_ or condition is False:
        return result
    return np.where(condition, ERROR_CELLS[error], result)


def tidy_number(number: float) -> float | ExcelError:
    """Excel has no infinity, NaN, negative zero or subnormal."""
    size = abs(number)
    if size < SMALLEST:
        return 0.0
    if size <= LARGEST:
        return number
    error = FIXED_VALUES.get(bits_of_cell(number))
    return error if isinstance(error, ExcelError) else NUM


def all_ordinary(cells: Cells) -> bool:
    """Whether all are numbers within Excel's range, and none is 0."""
    if not cells.size:
        return True
    low = cells.item(cells.argmin())
    if low < 0:
        cells = np.abs(cells)
        low = cells.item(cells.argmin())
    return bool(low >= SMALLEST and cells.item(cells.argmax()) <= LARGEST)


def tidy_cells(numbers: Cells) -> Cells:
    """`tidy_number` over an array. Values that are not numbers stay as they are."""
    if all_ordinary(numbers):
        return numbers
    size = np.abs(numbers)
    if np.count_nonzero(tiny := size < SMALLEST):
        numbers = np.where(tiny, 0.0, numbers)
    if np.count_nonzero(finite := size <= LARGEST) < numbers.size:
        numbers = np.where(finite | (bits(numbers) >= BLANK_BITS), numbers, ERROR_CELLS[NUM])
    return numbers
