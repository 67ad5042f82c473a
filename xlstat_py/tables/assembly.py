"""Cells into a table, with a note on everything that was left out or reinterpreted."""

from __future__ import annotations

import numpy as np

from ..syntax.addresses import Rect, cell_name
from ..values.cells import Ints
from ..values.errors import InputError
from .bounds import Bounds, find_bounds, given_bounds
from .columns import column_names, typed_columns
from .looks import EMPTY, FIGURE, WORDS, looks_of
from .table import Column, Dataset, Kind, Note, RawCells, Reading, RowsRead
from .totals import Totals


def assemble(source: RawCells, reading: Reading, *, search: bool, keep_gaps: bool) -> Dataset:
    """With `search` the table is looked for among the cells, and otherwise it is all of them."""
    looks = looks_of(source.values)
    bounds = (find_bounds if search else given_bounds)(source.values, looks, reading.header)
    if bounds is None:
        raise InputError("there are no rows of data")
    notes = _surroundings(source, looks, bounds)
    rows = np.array(bounds.rows)
    if not keep_gaps and not (filled := looks[np.ix_(rows, bounds.cols)].any(axis=1)).all():
        notes.append(Note("Empty rows were skipped: {count}.", count=int((~filled).sum())))
        rows = rows[filled]
    body, body_looks = source.part(rows, bounds.cols), looks[np.ix_(rows, bounds.cols)]
    if keep_gaps and body.rows[-1] - body.rows[0] >= len(rows):
        body = body.without_gaps()
        body_looks = looks_of(body.values)
    header = None if bounds.header is None else source.values[bounds.header, bounds.cols].tolist()
    if reading.header is None and bounds.header is None:
        notes.append(Note("The first row was read as data. If it is a header, give --header."))
    elif reading.header is None and (looks[bounds.header, bounds.cols] == FIGURE).any():
        notes.append(Note("The first row has numbers, but was read as the header. If it is data, give --no-header."))
    columns = typed_columns(column_names(header, body.cols, notes), body, body_looks, reading.decimal)
    table = Dataset(columns, body.rows, None if bounds.header is None else int(source.rows[bounds.header]), None, notes)
    if search:
        _drop_totals(table, source.rows_read)
    for column in table.columns:
        _note_strays(table, column)
    return table


def _surroundings(source: RawCells, looks: Ints, bounds: Bounds) -> list[Note]:
    outside = looks != EMPTY
    outside[bounds.rows.start : bounds.rows.stop, bounds.cols] = False
    if bounds.header is not None:
        outside[bounds.header, bounds.cols] = False
    notes = []
    for look, template in (
        (WORDS, "Text outside the table, in {cells}, was not read."),
        (FIGURE, "Numbers outside the table, in {cells}, were not read. To choose other cells, give --range."),
    ):
        rows, cols = (outside & (looks == look)).nonzero()
        if len(rows):
            notes.append(Note(template, cells=Rect.around(source.rows[rows], source.cols[cols])))
    return notes


@np.errstate(all="ignore")
def _drop_totals(table: Dataset, rows_read: RowsRead) -> None:
    kept = Totals(table, rows_read).data_rows()
    for row in [*range(kept.start), *range(kept.stop, len(table.rows))]:
        if any(column.values[row] is not None for column in table.columns):
            template = "Row {row} sums up or annotates the others, and was left out. To keep it, give --range."
            table.notes.append(Note(template, row=int(table.rows[row]) + 1))
    cut = slice(kept.start, kept.stop)
    table.rows = table.rows[cut]
    table.columns = [column.part(cut) for column in table.columns]
    if (subtotal := Totals(table, rows_read).first_subtotal()) is not None:
        raise InputError(
            f"row {table.rows[subtotal] + 1} is a subtotal amid the data; remove such rows, or give --range to use them"
        )


def _note_strays(table: Dataset, column: Column) -> None:
    if column.kind is Kind.NUMBERS:
        strays = [row for row in np.flatnonzero(np.isnan(column.numbers)).tolist() if column.values[row] is not None]
        if strays:
            note = Note(
                "Cells of {name} that are not numbers: {count}, such as “{value}” in {cell}.",
                name=column.name,
                count=len(strays),
                value=str(column.values[strays[0]])[:40],
                cell=cell_name(table.rows[strays[0]], column.position),
            )
            table.notes.append(note)
