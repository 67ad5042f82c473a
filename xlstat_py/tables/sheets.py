"""The table in a workbook."""

from __future__ import annotations

import re
from functools import partial

import numpy as np

from ..api.locating import locate, sheet_named
from ..api.workbook import Workbook, workspace_of
from ..api.workspace import Workspace
from ..model.sheet import Sheet
from ..syntax.addresses import MAX_COLS, MAX_ROWS, Rect
from ..values.cells import is_blank, is_number
from ..values.errors import InputError
from ..values.number_formats import date_kind
from ..values.phrases import listed
from .assembly import assemble
from .bounds import LONGEST_GAP
from .table import MOST_CELLS, Dataset, Kind, Note, RawCells, Reading

_WHOLE_SHEET = Rect(0, 0, MAX_ROWS, MAX_COLS)


def _rows_read(book: Workspace, sheet: Sheet, row: int, col: int) -> range:
    block = book.model.block_at(sheet, row, col)
    if block is None or block.rect.shape[0] > 1:
        return range(0)
    inputs = book.calculator.evaluator.inputs(block, Rect.cell(row, col))
    spans = [range(rect.top, rect.bottom) for _, own, rect in inputs if own is sheet and rect.left <= col < rect.right]
    return max(spans, key=len, default=range(0))


def _source(book: Workspace, sheet: Sheet, rect: Rect) -> RawCells:
    rows, cols = sheet.store.positions(np.flatnonzero(~is_blank(sheet.store.values)))
    inside = (rows >= rect.top) & (rows < rect.bottom) & (cols >= rect.left) & (cols < rect.right)
    # Keeping only the start of each gap makes a stray cell in a far corner cheap.
    rows = np.unique(np.unique(rows[inside])[:, None] + np.arange(LONGEST_GAP + 1))
    cols = np.unique(np.unique(cols[inside])[:, None] + np.arange(2))
    rows, cols = rows[rows < rect.bottom], cols[cols < rect.right]
    if len(rows) * len(cols) > MOST_CELLS:
        raise InputError(f"sheet {sheet.name!r} spans more than {MOST_CELLS:,} cells; give --range")
    values = np.empty(len(rows) * len(cols), object)
    values[:] = sheet.pool.unbox_all(sheet.take(rows[:, None], cols))
    return RawCells(values.reshape(len(rows), len(cols)), rows, cols, rows_read=partial(_rows_read, book, sheet))


def _fullest_sheet(book: Workspace) -> tuple[Sheet, list[Note]]:
    def weight(sheet: Sheet) -> tuple[int, int]:
        return int(is_number(sheet.store.values).sum()), int((~is_blank(sheet.store.values)).sum())

    weights = {sheet: weight(sheet) for sheet in book.model.sheets if sheet.is_worksheet}
    if not weights:
        raise InputError("the workbook has no worksheet")
    best = max(weights, key=weights.__getitem__)
    return best, note_other_sheets([sheet.name for sheet in weights if sheet is not best and weights[sheet][0]])


def note_other_sheets(names: list[str]) -> list[Note]:
    return [Note("Other sheets have numbers too: {names}. To choose one, give --range.", names=listed(names))] * bool(
        names
    )


def _place(book: Workspace, wanted: str | None) -> tuple[Sheet, Rect, bool | None, list[Note]]:
    """The sheet, the cells to look in, and whether they are known to start with a header."""
    notes: list[Note] = []
    if wanted is None:
        sheet, notes = _fullest_sheet(book)
    else:
        named = sheet_named(book.model, wanted)
        if named is None:
            return _reference(book, wanted)
        sheet = named
    tables = [table for table in book.model.tables.values() if table.sheet is sheet]
    numbers = [int(is_number(sheet.read(table.rect)).sum()) for table in tables]
    if tables and 2 * max(numbers) > is_number(sheet.store.values).sum():
        name = tables[np.argmax(numbers)].name
        return *_reference(book, name)[:3], [*notes, Note("The data are the table {name}.", name=name)]
    return sheet, _WHOLE_SHEET, None, notes


def _reference(book: Workspace, wanted: str) -> tuple[Sheet, Rect, bool | None, list[Note]]:
    if table := book.model.tables.get(wanted.lower()):
        return table.sheet, table.rect._replace(bottom=table.rect.bottom - table.totals_rows), table.header_rows > 0, []
    if not re.search(r"[!:\[]", wanted) and not book.model.name(wanted, None):
        book.model.existing_sheet(wanted)
    area = locate(book.calculator, wanted)
    return area.sheet, area.rect, None, []


def read_sheet(workbook: Workbook, reading: Reading) -> Dataset:
    workbook.calculate()
    book = workspace_of(workbook)
    with book.working(reading.range or ""):
        sheet, rect, header, notes = _place(book, reading.range)
        reading = reading._replace(header=header if reading.header is None else reading.header)
        table = assemble(_source(book, sheet, rect), reading, search=rect.bottom == MAX_ROWS, keep_gaps=True)
    table.sheet, table.notes, table.date1904 = sheet.name, notes + table.notes, book.environment.date1904
    for at, column in enumerate(table.columns):
        if column.kind is Kind.NUMBERS:
            first = table.rows[np.isfinite(column.numbers).argmax()]
            if date_kind(sheet.number_format(int(first), column.position)):
                table.columns[at] = column._replace(kind=Kind.DATES)
    table.note_numbers_as_text()
    if hidden := int(np.isin(table.rows, sheet.hidden_rows).sum()):
        table.notes.append(Note("Hidden rows were read like the others: {count}.", count=hidden))
    return table
