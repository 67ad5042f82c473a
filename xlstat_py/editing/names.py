"""Add sheets and defined names, under names that Excel accepts."""

from __future__ import annotations

import re

from ..engine.calculator import Calculator
from ..model.book import Book
from ..model.sheet import Sheet
from ..syntax import tree
from ..syntax.parser import parse_stored
from ..values.errors import InputError

_SHEET_NAME = re.compile(r"(?!')[^\x00-\x1f\[\]:*?/\\]{1,31}(?<!')")
_R1C1 = re.compile(r"R\d*(C\d*)?|C\d*", re.IGNORECASE)
_LONGEST_NAME = 255


def check_sheet_name(book: Book, name: str, but: Sheet | None = None) -> None:
    if not _SHEET_NAME.fullmatch(name):
        raise InputError("a sheet's name has 1 to 31 characters, none of []:*?/\\ and no ' at either end")
    if book.sheet(name) not in (None, but):
        raise InputError("there is already a sheet of that name")


def check_name(book: Book, name: str) -> None:
    """For a defined name or a table."""
    if name.lower().startswith("_xl"):
        raise InputError("Excel reserves the names that start with _xl")
    if name.lower() in book.tables:
        raise InputError("a table has that name, so this cannot be a defined name or another table's")
    if parse_stored(name).tree != tree.Name(None, name) or _R1C1.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise InputError("this cannot be a defined name")


def add_sheets(calculator: Calculator, *names: str) -> list[Sheet]:
    sheets = []
    for name in names:
        check_sheet_name(calculator.book, name)
        sheets.append(calculator.book.add_sheet(name))
    calculator.restart()
    return sheets


def define_name(calculator: Calculator, name: str, formula: str, *, hidden: bool = False) -> None:
    """For the whole workbook. The formula is as the file stores it."""
    book = calculator.book
    old = book.name(name, None)
    if old is None or old.formula != formula:
        book.redefined.add(name.lower())
    book.define_name(name, formula, hidden=hidden)
    book.edited = True
    calculator.restart()
