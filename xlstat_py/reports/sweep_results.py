"""The results of a sweep, as a text table or a workbook."""

from __future__ import annotations

from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from ..api.conversion import as_moment
from ..files import replacing
from ..model.grids import Area
from ..tables.csv_output import DELIMITERS, delimited, field
from ..values.errors import InputError
from ..values.number_formats import date_kind


class ResultColumn(NamedTuple):
    name: str
    values: list[Any]
    number_format: str

    @classmethod
    def of(cls, name: str, values: list[Any], cell: Area | None, date1904: bool) -> ResultColumn:
        """It looks as the model's cell does, so that a date stays a date."""
        code = "General" if cell is None else cell.sheet.number_format(*cell.rect[:2])
        if kind := date_kind(code):
            values = [as_moment(value, kind, date1904) if type(value) is float else value for value in values]
        elif isinstance(values[0], date):
            code = "yyyy-mm-dd"
        return cls(name, values, code)


def check_results_name(path: str) -> None:
    if Path(path).suffix.lower() not in (*DELIMITERS, ".xlsx"):
        raise InputError(f"{path}: the results go to a .csv, .tsv or .xlsx file")


def write_results(path: str, columns: list[ResultColumn]) -> None:
    if delimiter := DELIMITERS.get(Path(path).suffix.lower()):
        rows = zip(*[[column.name, *column.values] for column in columns], strict=True)
        with replacing(path) as file:
            file.write(delimited((map(field, row) for row in rows), delimiter))
        return
    from .layout import theme
    from .layout.pages import COLUMN_WIDTH
    from .layout.widths import text_width
    from .lists import ListColumn, write_lists

    listed = [
        ListColumn(name, values, max(COLUMN_WIDTH + 4, min(text_width(name) + 2, 60)), theme.number(code))
        for name, values, code in columns
    ]
    write_lists(path, {"Sweep": listed})
