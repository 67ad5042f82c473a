"""Workbooks of plain lists: a header, and a row for each entry. Sweeps and checks write their results so."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..api.conversion import to_scalar
from ..api.workbook import Workbook, workspace_of
from ..editing.page import open_on
from ..files import PathLike
from ..syntax.addresses import MAX_COLS, MAX_ROWS, Rect
from ..values.cells import MAX_TEXT_LENGTH
from ..values.errors import InputError
from .labels import FONTS
from .layout import theme
from .layout.publishing import publish
from .layout.sheets import Constants, NewSheet, Style
from .layout.widths import text_width

PROSE = Style(rule=theme.LIGHT, align="left", wrap=True)
_LINE_POINTS, _MOST_LINES = 15, 25


class ListColumn(NamedTuple):
    title: str
    values: Sequence[Any]
    width: float
    style: Style = PROSE


def columns_of(widths: Mapping[str, float], rows: Sequence[Sequence[Any]]) -> list[ListColumn]:
    return [ListColumn(title, [row[at] for row in rows], width) for at, (title, width) in enumerate(widths.items())]


def _drafted(name: str, columns: Sequence[ListColumn]) -> NewSheet:
    height, sheet = len(columns[0].values), NewSheet(name, theme.NAVY, frozen=(1, 0))
    if height >= MAX_ROWS or len(columns) > MAX_COLS:
        raise InputError("the results do not fit on a sheet")
    for col, (title, values, width, style) in enumerate(columns):
        cells = [value[:MAX_TEXT_LENGTH] if isinstance(value, str) else to_scalar(value, False) for value in values]
        sheet.widths[col] = width
        sheet.contents.append(Constants(Rect.cell(0, col), theme.HEADER._replace(align=style.align), [title]))
        sheet.contents += [Constants(Rect(1, col, height + 1, col + 1), style, cells)] * bool(height)
        for row, text in enumerate(cells if style.wrap else (), 1):
            lines = (
                sum(1 + int(text_width(line) // (width - 1)) for line in text.split("\n"))
                if isinstance(text, str)
                else 1
            )
            if lines > 1:
                sheet.heights[row] = max(sheet.heights.get(row, 0), min(lines, _MOST_LINES) * _LINE_POINTS + 3)
    return sheet


def write_lists(path: PathLike, lists: Mapping[str, Sequence[ListColumn]]) -> None:
    """A sheet for each. Text stays text, whatever it starts with."""
    space = workspace_of(book := Workbook())
    sheets = publish(space, [_drafted(name, columns) for name, columns in lists.items()], FONTS["en"])
    open_on(space.model, sheets[0])
    book.save(path)
