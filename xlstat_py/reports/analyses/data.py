"""Where the data are: in the user's own cells, or on a sheet made for them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...syntax.addresses import Rect
from ...tables import Column, Dataset, Kind
from ...values.cells import Scalar
from ..draft import Draft
from ..layout import theme
from ..layout.pages import Page
from ..layout.refs import Ref


class Place(NamedTuple):
    sheet: str
    top: int
    height: int
    cols: dict[str, int]
    is_users: bool

    def cells(self, column: Column) -> Ref:
        col = self.cols[column.name]
        return Ref(self.sheet, Rect(self.top, col, self.top + self.height, col + 1))


def in_workbook(table: Dataset, sheet: str) -> Place:
    cols = {column.name: column.position for column in table.columns}
    return Place(sheet, int(table.rows[0]), len(table.rows), cols, True)


def _with_numbers(column: Column) -> list[Scalar]:
    pairs = zip(column.values, column.numbers.tolist(), strict=True)
    return [value if np.isnan(number) else number for value, number in pairs]


def data_page(draft: Draft, table: Dataset, variables: list[Column]) -> tuple[Page, Place]:
    page, height = Page(draft.free_name(draft.say("Data")), theme.ORANGE), len(table.rows)
    analysed = {column.name for column in variables}
    header = page.take(1, len(table.columns), 0)
    page.freeze()
    body = page.take(height, header.width, 0)
    for at, column in enumerate(table.columns):
        is_analysed = column.name in analysed
        values = _with_numbers(column) if is_analysed and column.kind is not Kind.NUMBERS else column.values
        if is_analysed or column.kind is Kind.NUMBERS:
            page.column_titles(header[at], [column.name])
            page.write(body.col(at), values, theme.GENERAL)
        else:
            page.write(header[at], [column.name], theme.LEFT_HEADER)
            page.write(body.col(at), values, theme.DATE_LABEL if column.kind is Kind.DATES else theme.LABEL)
            page.make_room([column.name, *(value for value in values[:1000] if isinstance(value, str))], at)
    cols = {column.name: at for at, column in enumerate(table.columns)}
    return page, Place(page.name, 1, height, cols, False)
