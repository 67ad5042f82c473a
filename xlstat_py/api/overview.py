"""What a workbook has in it, for people who look inside."""

from __future__ import annotations

import numpy as np

from ..model.blocks import Mode, owners_in
from ..model.book import Book
from ..model.grids import Area
from ..model.sheet import Sheet
from ..syntax.addresses import MAX_COLS, MAX_ROWS, Rect, cell_name, quote_sheet
from ..syntax.spelling import displayed
from ..values.phrases import listed

WHOLE_SHEET = Rect(0, 0, MAX_ROWS, MAX_COLS)
_MOST_LISTED = 30


def visible_names(book: Book) -> dict[str, str]:
    return {
        (f"{quote_sheet(owner.name)}!" if owner else "") + name.name: displayed(name.formula)
        for (owner, _), name in book.names.items()
        if not name.hidden
    }


def formula_count(sheet: Sheet) -> int:
    return int(np.count_nonzero(sheet.store.owners))


def formulas_in(book: Book, area: Area) -> dict[str, str]:
    """In reading order. An array formula stands under its first cell."""
    found, (top, left, bottom, right) = [], area.rect
    blocks = (
        book.blocks_of(area.sheet)
        if area.rect == WHOLE_SHEET
        else map(book.blocks.get, owners_in(area.sheet, area.rect))
    )
    for block in filter(None, blocks):
        rows, cols = block.cells()
        inside = (rows >= top) & (rows < bottom) & (cols >= left) & (cols < right)
        places = zip(rows[inside].tolist(), cols[inside].tolist(), strict=True)
        found += [(place, block.text(*place)) for place in (places if block.mode is Mode.PLAIN else [block.rect[:2]])]
    sheet = quote_sheet(area.sheet.name)
    return {f"{sheet}!{cell_name(*place)}": displayed(text) for place, text in sorted(found)}


def as_html(book: Book, name: str) -> str:
    """It calculates nothing, so a spill counts as the file has it."""
    from html import escape

    rows = [["Sheet", "Used range", "Formulas", "Tables"]]
    for sheet in book.sheets[:_MOST_LISTED]:
        tables = [table.name for table in book.tables.values() if table.sheet is sheet]
        rows.append([sheet.name, str(sheet.used_rect() or ""), f"{formula_count(sheet):,}", listed(tables)])
    tags = ["th"] + ["td"] * len(rows)
    lines = ["".join(f"<{tag}>{escape(text)}</{tag}>" for text in row) for tag, row in zip(tags, rows, strict=False)]
    more = len(book.sheets) - _MOST_LISTED
    notes = [f"and {more} more sheets"] * (more > 0) + [
        f"Names: {listed(names)}" for names in [list(visible_names(book))] if names
    ]
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"<b>{escape(name or 'Workbook')}</b><table>{table}</table>" + "".join(f"<p>{escape(n)}</p>" for n in notes)
