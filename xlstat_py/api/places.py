"""The sheets, rows and columns that users name in structural edits."""

from __future__ import annotations

import re

from ..engine.calculator import Calculator
from ..model.book import Book
from ..model.grids import Area
from ..model.sheet import Sheet
from ..syntax.moves import LIMITS
from ..values.errors import InputError
from .locating import locate, sheet_named

_ONE_LINE = re.compile(r"(?<![^!])\$?[0-9]+$"), re.compile(r"(?<=!)\$?[A-Za-z]{1,3}$")


def existing_sheet(book: Book, name: str) -> Sheet:
    return sheet_named(book, name) or book.existing_sheet(name)


def locate_lines(calculator: Calculator, ref: str, axis: int) -> Area:
    """`Plan!8:9`, `Plan!8`, or the rows of any range. Likewise for columns."""
    area = locate(calculator, _ONE_LINE[axis].sub(r"\g<0>:\g<0>", ref))
    if area.shape[axis] == LIMITS[axis]:
        raise InputError("name the columns, as in Plan!C:D" if axis else "name the rows, as in Plan!8:9")
    return area
