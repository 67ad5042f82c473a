"""The results of a sweep, as a text table or a workbook."""

from __future__ import annotations

import csv
import io
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from ..api.conversion import as_moment, to_scalar
from ..files import replacing
from ..model.grids import Area
from ..syntax.addresses import MAX_COLS, MAX_ROWS, Rect
from ..values.errors import InputError
from ..values.number_formats import date_kind
from ..xlsx.additions.adding import Addition
from ..xlsx.additions.cell_styles import Style
from ..xlsx.additions.worksheets import Constants, NewSheet
from ..xlsx.blank import blank_package
from .labels import FONTS
from .layout import theme
from .layout.pages import COLUMN_WIDTH, text_width

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}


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
            code = theme.DATE_LABEL.number_format
        return cls(name, values, code)


def check_results_name(path: str) -> None:
    if Path(path).suffix.lower() not in (*_DELIMITERS, ".xlsx"):
        raise InputError(f"{path}: the results go to a .csv, .tsv or .xlsx file")


def _field(value: Any) -> str:
    """A spreadsheet program would run text that starts like a formula, so an apostrophe goes before it."""
    if isinstance(value, str):
        return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
    if isinstance(value, timedelta):
        value = value / timedelta(days=1)
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value) if isinstance(value, date | time) else str(value).upper()


def _as_text(columns: list[ResultColumn], delimiter: str) -> bytes:
    rows = zip(*[[column.name, *column.values] for column in columns], strict=True)
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(map(_field, row) for row in rows)
    # Without a byte order mark, Excel takes UTF-8 for a legacy encoding.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig", "replace")


def _as_workbook(columns: list[ResultColumn]) -> bytes:
    height, sheet = len(columns[0].values), NewSheet("Sweep", theme.NAVY, frozen=(1, 0))
    if height >= MAX_ROWS or len(columns) > MAX_COLS:
        raise InputError("the results do not fit on a sheet; write them to a .csv file")
    for col, (name, values, code) in enumerate(columns):
        cells = [to_scalar(value, False) for value in values]
        sheet.contents += [
            Constants(Rect.cell(0, col), theme.HEADER, [name]),
            Constants(Rect(1, col, height + 1, col + 1), Style(code, "right", rule=theme.LIGHT), cells),
        ]
        sheet.widths[col] = max(COLUMN_WIDTH + 4, min(text_width(name) + 2, 60))
    addition = Addition(blank_package(), FONTS["en"])
    addition.add_sheet(sheet, replaceable=False, selected=True)
    return addition.uncalculated()


def write_results(path: str, columns: list[ResultColumn]) -> None:
    delimiter = _DELIMITERS.get(Path(path).suffix.lower())
    with replacing(path) as file:
        file.write(_as_text(columns, delimiter) if delimiter else _as_workbook(columns))
