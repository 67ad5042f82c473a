"""A table as the inputs of a sweep: its header names cells, and each row is a scenario."""

from __future__ import annotations

from typing import Any

from ..api.conversion import as_moment
from ..api.locating import locate_cell
from ..api.workspace import Workspace
from ..model.grids import Area
from ..values.cells import Scalar
from ..values.errors import InputError
from . import Column, Dataset, Kind, Note, are_row_numbers
from .typed_text import as_typed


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
            values = as_typed(column, values, self._book.environment)
        if column.kind is not Kind.TEXT or (type(held) is float and float in map(type, values)):
            self._require_numbers(column, values)
        elif type(held) is float and str in map(type, values):
            self._table.notes.append(Note("{name} holds a number, but is set to text.", name=column.name))
        return values

    def _counts_rows(self, column: Column) -> bool:
        return column is self._table.columns[0] and are_row_numbers(column.numbers[self._rows])

    def _require_numbers(self, column: Column, values: list[Any]) -> None:
        """As a blank, a missing number would count as 0."""
        for row, value in zip(self._rows, values, strict=True):
            if not isinstance(value, float | bool):
                found = f", but {value!r}" if isinstance(value, str) else ""
                raise InputError(f"row {self._table.rows[row] + 1} has no number for {column.name}{found}")
