"""A table as the inputs of a sweep: its header names cells, and each row is a scenario."""

from __future__ import annotations

import re
from typing import Any

from ..api.conversion import as_moment
from ..api.locating import locate_cell
from ..api.workspace import Workspace
from ..model.grids import Area
from ..values.cells import Scalar
from ..values.coercion import typed_value
from ..values.date_text import full_year
from ..values.errors import InputError
from ..values.regions import ANY_LOGICAL, DAY_FIRST, YEAR_FIRST
from . import Column, Dataset, Kind, Note, are_row_numbers

_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)(.*)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:T(?=\d)|(?= |$))")


def _is_day_first(column: Column, texts: list[str], given: bool | None) -> bool:
    dates = [found for found in map(_DAY_AND_MONTH.fullmatch, texts) if found]
    if given is not None or not dates:
        return bool(given)
    if any(found[2] == "." or int(found[1]) > 12 for found in dates):
        return True
    doubtful = [found[0] for found in dates if int(found[1]) != int(found[3])]
    if doubtful and not any(int(found[3]) > 12 for found in dates):
        raise InputError(f"{doubtful[0]!r} under {column.name} reads both ways; give --day-first or --month-first")
    return False


def _year_first(text: str, day_first: bool) -> str:
    """A date in the one order that every region reads alike. Other text stays as it is."""
    if found := _DAY_AND_MONTH.fullmatch(text):
        day, month = found.group(1, 3) if day_first else found.group(3, 1)
        year = found[4] if len(found[4]) == 4 else full_year(int(found[4]))
        return f"{year}-{month}-{day}{found[5]}"
    found = _YEAR_FIRST.match(text)
    return f"{'-'.join(found.groups())} {text[found.end() :]}".strip() if found else text


class ScenarioInputs:
    """`columns` has the whole table, and `cells` the columns that name a cell. Notes are added to the table's."""

    def __init__(self, table: Dataset, book: Workspace) -> None:
        self._table, self._book = table, book
        rows = zip(*[column.values for column in table.columns], strict=True)
        self._rows = [row for row, values in enumerate(rows) if values.count(None) < len(values)]
        if skipped := len(table.rows) - len(self._rows):
            table.notes.append(Note("Empty rows were skipped: {count}.", count=skipped))
        self.columns: dict[str, list[Any]] = {}
        self.cells: dict[str, Area] = {}
        with book.environment.active():
            for column in table.columns:
                self._add(column)
        if not self.cells or not self._rows:
            raise InputError("it needs a header that names cells, and a row for each scenario")

    def _add(self, column: Column) -> None:
        values: list[Any] = [column.values[row] for row in self._rows]
        try:
            cell = self.cells[column.name] = locate_cell(self._book.calculator, column.name)
        except InputError as error:
            if "!" in column.name or not (column.kind in (Kind.TEXT, Kind.EMPTY) or self._counts_rows(column)):
                raise InputError(f"its header has to name the cells to set: {column.name}: {error}") from None
            self._table.notes.append(Note("{name!r} is only copied: {cause}", name=column.name, cause=error))
        else:
            values = self._for_cell(column, values, self._book.calculator.answer(lambda: cell.at(0, 0)))
        if column.kind is Kind.DATES:
            values = [as_moment(v, "date", self._table.date1904) if type(v) is float else v for v in values]
        self.columns[column.name] = values

    def _for_cell(self, column: Column, values: list[Any], held: Scalar) -> list[Any]:
        if column.kind is Kind.TEXT and not isinstance(held, str):
            values = self._as_typed(column, values)
        if column.kind is not Kind.TEXT or (type(held) is float and float in map(type, values)):
            self._require_numbers(column, values)
        elif type(held) is float and str in map(type, values):
            self._table.notes.append(Note("{name} holds a number, but is set to text.", name=column.name))
        return values

    def _counts_rows(self, column: Column) -> bool:
        return column is self._table.columns[0] and are_row_numbers(column.numbers[self._rows])

    def _as_typed(self, column: Column, values: list[Any]) -> list[Any]:
        """Dates, times and logicals, for a cell that does not hold text."""
        texts = [value.strip() for value in dict.fromkeys(values) if isinstance(value, str)]
        environment = self._book.environment
        given, region = environment.day_first, environment.given_region
        if given is None and region and region.order != YEAR_FIRST:
            given = region.order == DAY_FIRST
        day_first = _is_day_first(column, texts, given)
        read = {
            text: ANY_LOGICAL[text.upper()]
            if text.upper() in ANY_LOGICAL
            else typed_value(_year_first(text, day_first))
            for text in texts
        }
        return [
            value if not isinstance(value, str) or isinstance(read[value.strip()], str) else read[value.strip()]
            for value in values
        ]

    def _require_numbers(self, column: Column, values: list[Any]) -> None:
        """As a blank, a missing number would count as 0."""
        for row, value in zip(self._rows, values, strict=True):
            if not isinstance(value, float | bool):
                found = f", but {value!r}" if isinstance(value, str) else ""
                raise InputError(f"row {self._table.rows[row] + 1} has no number for {column.name}{found}")
