"""Where the data are: in the user's own cells, or on a sheet made for them."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..model.sheet import Sheet
from ..syntax.addresses import MAX_ROWS, Rect
from ..tables import Column, Dataset, Kind
from ..values.cells import Scalar, is_blank
from ..values.errors import InputError
from .draft import Draft
from .layout import theme
from .layout.pages import Page
from .layout.refs import Ref
from .selection import Selection


class Place(NamedTuple):
    sheet: str
    top: int
    height: int
    """With the spare rows."""
    cols: dict[str, int]
    is_users: bool
    filled: Callable[[Ref], int]
    """How many cells of a range hold something. On a sheet of ours, only the header is counted."""

    def cells(self, column: Column) -> Ref:
        col = self.cols[column.name]
        return Ref(self.sheet, Rect(self.top, col, self.top + self.height, col + 1))


def filled_cells(sheet: Sheet, rect: Rect) -> int:
    return int(np.sum(~is_blank(sheet.read(sheet.store.clip(rect)))))


def in_workbook(table: Dataset, sheet: Sheet, spare: int) -> Place:
    cols, top = {column.name: column.position for column in table.columns}, int(table.rows[0])
    end = top + len(table.rows)
    room = Rect(end, min(cols.values()), end + spare, max(cols.values()) + 1)
    if spare and (room.bottom > MAX_ROWS or filled_cells(sheet, room)):
        raise InputError(f"--spare needs {sheet.label(room)} to be empty; make room there, or give --spare 0")
    return Place(sheet.name, top, len(table.rows) + spare, cols, True, lambda ref: filled_cells(sheet, ref.rect))


def _with_numbers(column: Column) -> list[Scalar]:
    pairs = zip(column.values, column.numbers.tolist(), strict=True)
    return [value if np.isnan(number) else number for value, number in pairs]


def data_page(draft: Draft, table: Dataset, selection: Selection) -> tuple[Page, Place]:
    page, height = Page(draft.free_name(draft.say("Data")), theme.ORANGE), len(table.rows)
    analysed, spare = {column.name for column in [*selection.variables, *selection.scale]}, draft.options.spare
    header = page.take(1, len(table.columns), 0)
    page.freeze(repeat=True)
    body, room = page.take(height, header.width, 0), page.take(spare, header.width, 0)
    for at, column in enumerate(table.columns):
        is_analysed = column.name in analysed
        values = _with_numbers(column) if is_analysed and column.kind is not Kind.NUMBERS else column.values
        if is_analysed or column.kind is Kind.NUMBERS:
            page.column_titles(header[at], [column.name])
            page.make_room([f"{value:.8g}" for value in values[:100] if isinstance(value, float)], at)
            style = theme.GENERAL
        else:
            page.write(header[at], [column.name], theme.LEFT_HEADER._replace(indent=int(at > 0)))
            style = theme.DATE_LABEL if column.kind is Kind.DATES else theme.LABEL
            style = style._replace(indent=int(at > 0))
            page.make_room([column.name, *(value for value in values[:1000] if isinstance(value, str))], at)
        page.write(body.col(at), values, style)
        if spare:
            page.write(room.col(at), [None] * spare, theme.editable(style))
    cols = {column.name: at for at, column in enumerate(table.columns)}
    return page, Place(page.name, 1, height + spare, cols, False, lambda ref: ref.width * (ref.rect.top == 0))
