"""What Excel does for a person who types into cells, besides changing them, and what it does not let them do."""

from __future__ import annotations

import numpy as np

from ..engine.calculator import Calculator
from ..model.scope import Table
from ..model.sheet import Sheet
from ..syntax.addresses import Rect
from ..values.cells import Cells, is_blank, is_pending
from ..values.errors import InputError
from .cells import copy_formula
from .following.everything import planned
from .following.ranges import pivot_locations
from .growth import declared_formulas, extend_table
from .structure import holds_anything
from .tables import column_names, column_renaming, declare_totals, obstacle, rename_columns


def _part(cells: Cells, rect: Rect, inner: Rect) -> Cells:
    return cells[inner.top - rect.top : inner.bottom - rect.top, inner.left - rect.left : inner.right - rect.left]


def check_not_pivot(sheet: Sheet, rect: Rect) -> None:
    for *_, place in pivot_locations(sheet):
        if place.overlap(rect):
            raise InputError(f"{place} is a pivot table; change its source instead, as with `replace`")


def check_visible(sheet: Sheet, rect: Rect, cells: Cells, merges: list[Rect]) -> None:
    for merged in merges:
        if inner := merged.overlap(rect):
            filled = ~is_blank(_part(cells, rect, inner))
            if np.count_nonzero(filled) > (inner[:2] == merged[:2] and filled[0, 0]):
                first = sheet.label(Rect.cell(*merged[:2]))
                raise InputError(
                    f"only the first of the merged cells {merged} shows: set {first}, or make room with `replace`"
                )


class Entry:
    """Making one refuses what Excel would. Then call `before`, set the cells to `cells`, and call `after`.

    Where a formula is to go, `cells` holds PENDING.
    """

    def __init__(self, calculator: Calculator, sheet: Sheet, rect: Rect, cells: Cells) -> None:
        self._calculator, self._sheet, self._rect, self.cells = calculator, sheet, rect, cells
        self._renamed: dict[str, list[str]] = {}
        self._extended: dict[str, Rect] = {}
        check_not_pivot(sheet, rect)
        check_visible(sheet, rect, cells, sheet.merged)
        for table in calculator.book.tables_of(sheet):
            if table.totals.overlap(rect) and table.body.overlap(rect):
                raise InputError(
                    f"it runs over the totals row of table {table.name}; "
                    f'use replace("{table.name}", rows) or append("{table.name}", rows), which move it'
                )
            if header := table.header.overlap(rect):
                self._rename(table, header)
            if not table.totals_rows and (rows := self._rows_under(table)):
                self._extended[table.name.lower()] = rows

    def _rename(self, table: Table, header: Rect) -> None:
        if is_pending(_part(self.cells, self._rect, header)).any():
            raise InputError(f"the header of table {table.name} cannot hold a formula")
        pool, place = self._sheet.pool, slice(header.left - table.rect.left, header.right - table.rect.left)
        typed = pool.unbox_all(_part(self.cells, self._rect, header)[0])
        names = column_names([*table.columns[: place.start], *typed, *table.columns[place.stop :]])
        self.cells = self.cells.copy()
        _part(self.cells, self._rect, header)[:] = pool.box_texts(names[place])
        if names != table.columns:
            planned(self._calculator.book, column_renaming(table, names))
            self._renamed[table.name.lower()] = names

    def _rows_under(self, table: Table) -> Rect | None:
        """Those that the table takes in. A formula alone is more likely a total, and what is there stays out."""
        under = table.rect._replace(top=table.rect.bottom, bottom=self._rect.bottom)
        if not table.rect.top <= self._rect.top <= under.top or not (inner := under.overlap(self._rect)):
            return None
        cells = _part(self.cells, self._rect, inner)
        rows = np.flatnonzero((~(is_blank(cells) | is_pending(cells))).any(axis=1))
        if not len(rows) or is_blank(cells[0]).all():
            return None
        under = under._replace(bottom=under.top + int(rows[-1]) + 1)
        return None if holds_anything(self._sheet, under) or obstacle(self._calculator, self._sheet, under) else under

    def reach(self, cell: Rect) -> Rect:
        """The cell, stretched up into the table that is about to take it in, whose columns its formula may name."""
        return next((cell._replace(top=rows.top - 1) for rows in self._extended.values() if rows.overlap(cell)), cell)

    def before(self) -> None:
        for key, rows in self._extended.items():
            extend_table(self._calculator, self._calculator.book.tables[key], rows.shape[0])

    def after(self) -> None:
        calculator, sheet, tables = self._calculator, self._sheet, self._calculator.book.tables
        for key, rows in self._extended.items():
            for col, formula in declared_formulas(calculator, tables[key]).items():
                if not holds_anything(sheet, cells := rows._replace(left=col, right=col + 1)):
                    copy_formula(calculator, sheet, cells, formula)
        for key, names in self._renamed.items():
            rename_columns(calculator, tables[key], names)
        for table in calculator.book.tables_of(sheet):
            if totals := table.totals.overlap(self._rect):
                declare_totals(calculator, table, totals)
