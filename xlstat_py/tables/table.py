"""What reading a table takes and gives."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from ..syntax.address_text import parse_range
from ..syntax.addresses import Rect, column_letters, quote_sheet
from ..values.cells import Cells, Ints, Scalar
from ..values.errors import InputError
from ..values.phrases import listed, nearest
from .numerals import Spelling

MOST_CELLS = 20_000_000
RowsRead = Callable[[int, int], range]
"""The rows of its own column that a cell's formula reads, if the cells above and below have no copy of it."""


class Reading(NamedTuple):
    """The options that settle what a file leaves open. None means that it is worked out from the file."""

    range: str | None = None
    header: bool | None = None
    decimal: str | None = None
    encoding: str | None = None
    region: str | None = None


class Note:
    """A sentence for the user. Its template is kept apart from its values, so that it can be translated."""

    def __init__(self, template: str, **values: Any) -> None:
        self.template, self.values = template, values

    def __str__(self) -> str:
        return self.template.format(**self.values)

    __repr__ = __str__


class Kind(Enum):
    NUMBERS = "numbers"
    TEXT = "text"
    DATES = "dates"
    EMPTY = "empty"


class Column(NamedTuple):
    name: str
    kind: Kind
    values: list[Scalar]
    """In a column of numbers, markers such as NA have become None. Any other text is as it was."""
    numbers: Cells
    """NaN where a cell is not a number."""
    position: int
    """Its column in the source, counted from 0."""
    spelling: Spelling | None = None
    """How its numbers are written, if the source holds any as text."""
    written: list[Scalar] | None = None
    """The values as the source has them, if it has numbers as text."""

    def part(self, rows: slice) -> Column:
        written = self.written and self.written[rows]
        part = self._replace(values=self.values[rows], numbers=self.numbers[rows], written=written)
        if part.kind is Kind.NUMBERS and np.isnan(part.numbers).all():
            return part._replace(kind=Kind.TEXT if any(part.values) else Kind.EMPTY)
        return part


def are_row_numbers(numbers: Cells) -> bool:
    """Whether they count up from 0 or 1, as a saved index does."""
    return numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


@dataclass
class Dataset:
    columns: list[Column]
    rows: Ints
    """Each row's place in the source, counted from 0. In a workbook they follow one another."""
    header_row: int | None
    sheet: str | None = None
    notes: list[Note] = field(default_factory=list)
    date1904: bool = False

    @property
    def range(self) -> str:
        """The cells that were read, header included. A text file counts as a sheet without a name."""
        top = int(self.rows[0]) if self.header_row is None else self.header_row
        rect = Rect(top, self.columns[0].position, int(self.rows[-1]) + 1, self.columns[-1].position + 1)
        return str(rect) if self.sheet is None else f"{quote_sheet(self.sheet)}!{rect}"

    def note_numbers_as_text(self) -> None:
        if names := [column.name for column in self.columns if column.kind is Kind.NUMBERS and column.spelling]:
            self.notes.append(Note("Numbers stored as text were read as numbers in: {names}.", names=listed(names)))

    def column(self, name: str) -> Column:
        """By its name, failing that by its name in any case, and failing that by its letter."""
        typed = name.strip().casefold()
        found = (
            [column for column in self.columns if column.name == name]
            or [column for column in self.columns if column.name.casefold() == typed]
            or [column for column in self.columns if column_letters(column.position).casefold() == typed]
        )
        if not found:
            names = [column.name for column in self.columns]
            hint = nearest(name, names) or f"; the columns are {listed(names)}"
            raise InputError(f"there is no column {name!r}{hint}")
        return found[0]

    def span(self, typed: str) -> list[Column]:
        """One column, or those from one to another as in B:Z or age:income. Letters may reach past the table."""
        ends = typed.split(":")
        if len(ends) != 2 or any(column.name.casefold() == typed.strip().casefold() for column in self.columns):
            return [self.column(typed)]
        names = {column.name.casefold() for column in self.columns}
        letters = parse_range(typed.replace(" ", "").upper()) if all(end.strip().isalpha() for end in ends) else None
        if letters and not {end.strip().casefold() for end in ends} <= names:
            first, last = letters.left, letters.right - 1
        else:
            first, last = sorted(self.column(end).position for end in ends)
        return [column for column in self.columns if first <= column.position <= last] or [self.column(typed)]


@dataclass
class RawCells:
    """Cells before a table has been found in them. Long runs of empty rows and columns may have been cut short."""

    values: np.ndarray
    """A 2-D array of Python's values."""
    rows: Ints
    cols: Ints
    separator: str = ""
    """Between the fields of a text file. It hints at the decimal mark."""
    rows_read: RowsRead = lambda row, col: range(0)

    @classmethod
    def of(cls, values: np.ndarray, separator: str = "") -> RawCells:
        return cls(values, np.arange(values.shape[0]), np.arange(values.shape[1]), separator)

    def within(self, rect: Rect) -> RawCells:
        rows = slice(*self.rows.searchsorted([rect.top, rect.bottom]))
        cols = slice(*self.cols.searchsorted([rect.left, rect.right]))
        return self.part(rows, cols)

    def part(self, rows: Any, cols: Any) -> RawCells:
        return replace(self, values=self.values[rows][:, cols], rows=self.rows[rows], cols=self.cols[cols])

    def without_gaps(self) -> RawCells:
        """With the empty rows that were cut out."""
        rows = np.arange(self.rows[0], self.rows[-1] + 1)
        if len(rows) * len(self.cols) > MOST_CELLS:
            raise InputError(f"the table spans more than {MOST_CELLS:,} cells; give --range")
        values = np.full((len(rows), len(self.cols)), None, object)
        values[self.rows - rows[0]] = self.values
        return replace(self, values=values, rows=rows)
