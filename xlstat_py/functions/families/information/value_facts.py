"""What kind of value something is."""

from __future__ import annotations

import numpy as np

from ....model.grids import Area, Areas, MovingArea
from ....values import cells as cell
from ....values.cells import Cells, bits, fail_where
from ....values.errors import NA, ExcelError
from ...declaring.frame import Frame, Operand
from ...declaring.operands import boxed, dereference, unboxed
from ...declaring.parameters import Logicals, Numbers
from ...declaring.registry import function


@function("ISBLANK", of_kind=True)
def isblank(value: Cells) -> Logicals:
    """Whether a cell is empty."""
    return cell.is_blank(value)


@function("ISNUMBER", of_kind=True)
def isnumber(value: Cells) -> Logicals:
    """Whether a value is a number."""
    return cell.is_number(value)


@function("ISTEXT", of_kind=True)
def istext(value: Cells) -> Logicals:
    """Whether a value is text."""
    return cell.is_text(value)


@function("ISNONTEXT", of_kind=True)
def isnontext(value: Cells) -> Logicals:
    """Whether a value is anything but text."""
    return ~cell.is_text(value)


@function("ISLOGICAL", of_kind=True)
def islogical(value: Cells) -> Logicals:
    """Whether a value is TRUE or FALSE."""
    return cell.is_logical(value)


@function("ISERROR", of_kind=True)
def iserror(value: Cells) -> Logicals:
    """Whether a value is an error."""
    return cell.is_error(value)


@function("ISNA", of_kind=True)
def isna(value: Cells) -> Logicals:
    """Whether a value is #N/A."""
    return bits(value) == bits(boxed(NA))


@function("ISERR", of_kind=True)
def iserr(value: Cells) -> Logicals:
    """Whether a value is an error other than #N/A."""
    return cell.is_error(value) & ~isna(value)


@function("ISREF", reads=False)
def isref(value: Operand) -> bool:
    """Whether the argument is a reference."""
    return isinstance(value, Area | MovingArea) or (isinstance(value, Areas) and not value.across_sheets)


@function("ISEVEN", toolpak=True)
def iseven(number: Numbers) -> Logicals:
    """Whether a number's integer part is even."""
    return np.trunc(number) % 2 == 0


@function("ISODD", toolpak=True)
def isodd(number: Numbers) -> Logicals:
    """Whether a number's integer part is odd."""
    return ~iseven(number)


@function("ERROR.TYPE")
def error_type(error_val: Cells) -> Numbers:
    """The number of an error value."""
    return fail_where(~cell.is_error(error_val), NA, (bits(error_val) & 0xFF) + 1.0)


@function("NA")
def na() -> ExcelError:
    """The error #N/A."""
    return NA


@function("TYPE", asks_place=False)
def type_(frame: Frame, value: Operand) -> Numbers:
    """1 for a number, 2 for text, 4 for a logical, 16 for an error, 64 for an array and 128 for a LAMBDA."""
    value = boxed(dereference(frame, value))
    codes = 64.0 if value.ndim > 1 else np.array([1.0, 1.0, 4.0, 2.0, 16.0, 0.0, 128.0])[cell.kinds(value)]
    return codes if np.ndim(codes) else float(codes)


def _first_of_reference(frame: Frame, value: Operand) -> Cells:
    """N and T look only at a reference's first cell, but at each element of an array."""
    if type(value) is MovingArea:
        return value.sheet.take(value.top, value.left)
    return boxed(value.at(0, 0) if type(value) is Area else dereference(frame, value))


@function("N", picks="first if a number", asks_place=False)
def n(frame: Frame, value: Operand) -> Operand:
    """A number as it is, a logical as 0 or 1, and text as 0."""
    if type(value) in (float, bool):
        return float(value)
    cells = _first_of_reference(frame, value)
    return unboxed(np.where(cell.is_number(cells) | cell.is_error(cells), cells, cell.is_true(cells)))


@function("T", listed_under="text", asks_place=False)
def t(frame: Frame, value: Operand) -> Operand:
    """Text as it is, and empty text for any other value."""
    cells = _first_of_reference(frame, value)
    return unboxed(np.where(cell.is_text(cells) | cell.is_error(cells), cells, boxed("")))
