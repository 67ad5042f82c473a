"""Put a pivot table that has been drawn anew into its sheet."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

import numpy as np

from ...engine.calculator import Calculator
from ...model.document.trees import Element, is_on
from ...model.formats import COLUMNS
from ...model.pivot_layouts import Line
from ...model.sheet import Sheet
from ...syntax.address_text import required_range
from ...syntax.addresses import MAX_COLS, MAX_ROWS, Rect
from ...values.cells import BLANK_CELL, ERROR_CELLS, Cells, is_blank, is_number
from ...values.comparison import LAST_DIGITS, agree
from ...values.errors import NA
from .sources import Unsupported


def location_of(root: Element) -> Rect:
    """Without the report filters."""
    return required_range(root.findall("{*}location")[0].get("ref", ""))


def cells_in(sheet: Sheet, rect: Rect) -> Cells:
    return sheet.store.window(sheet.store.values, rect)


def put(calculator: Calculator, sheet: Sheet, rect: Rect, cells: Cells) -> None:
    """A pivot's cells are not the user's to set, so this goes round the checks of `editing.cells`."""
    if not agree(cells_in(sheet, rect), cells, LAST_DIGITS, 0.0).all():
        calculator.forget(calculator.book.fill(sheet, rect, cells))
        calculator.changed(sheet, rect)


def void(calculator: Calculator, sheet: Sheet, root: Element) -> None:
    """Its figures are out of date, and must not pass for results."""
    rect, location = location_of(root), root.find("{*}location")
    top, left = (int(location.get(name, 0)) for name in ("firstDataRow", "firstDataCol"))
    cells = cells_in(sheet, rect).copy()
    figures = cells[top:, left:]
    figures[~is_blank(figures)] = ERROR_CELLS[NA]
    if not sheet.store.window(sheet.store.owners, rect).any():
        put(calculator, sheet, rect, cells)


def _gained(old: Rect, new: Rect) -> list[Rect]:
    """They have the same first cell."""
    below, beside = new._replace(top=old.bottom), new._replace(left=old.right, bottom=min(old.bottom, new.bottom))
    return [rect for rect in (below, beside) if min(rect.shape) > 0]


def require_room(calculator: Calculator, sheet: Sheet, old: Rect, new: Rect) -> None:
    if new.bottom > MAX_ROWS or new.right > MAX_COLS:
        raise Unsupported("it would not fit on the sheet")
    taken = [table.rect for table in calculator.book.tables.values() if table.sheet is sheet]
    for rect in _gained(old, new):
        rows, cols = (~is_blank(cells_in(sheet, rect))).nonzero()
        cells = [Rect.cell(rect.top + int(row), rect.left + int(col)) for row, col in zip(rows[:1], cols, strict=False)]
        for other in (*cells, *taken, *sheet.merged, *[pivot.rect for pivot in sheet.pivots()]):
            if rect.overlap(other):
                raise Unsupported(f"it would grow to {new}, over {other}")


def place(calculator: Calculator, sheet: Sheet, old: Rect, new: Rect, cells: Cells) -> None:
    put(calculator, sheet, new, cells)
    for rect in _gained(new, old):
        put(calculator, sheet, rect, np.full(rect.shape, BLANK_CELL))


def _models(margin: int, old: Sequence[Line], new: Sequence[Line], count: int, limit: int) -> list[int]:
    """For each new row or column, the old one whose look it takes: that of the same items, or of the same role."""

    def likenesses(line: Line) -> tuple[Hashable, ...]:
        return line, (line.kind, len(line.members), line.measure), (line.kind, line.measure), line.measure, None

    # The first and the last of a kind may have borders of their own, so the second is the best model.
    known: dict[Hashable, list[int]] = {}
    for at, line in enumerate(old, margin):
        for likeness in likenesses(line):
            known.setdefault(likeness, []).append(at)
    found = [next((known[each][:2][-1] for each in likenesses(line) if each in known), margin) for line in new]
    return [min(at, limit - 1) for at in [*range(margin), *found, *[limit] * count][:count]]


def restyle(
    calculator: Calculator,
    sheet: Sheet,
    rects: tuple[Rect, Rect],
    margins: tuple[int, int],
    lines: tuple[list[list[Line]], list[list[Line]]],
) -> None:
    """`rects` and `lines` are the old and the new. `margins` are the rows and columns before the first figure."""
    (old, new), formats = rects, sheet.formats
    rows, cols = (np.array(_models(*each)) for each in zip(margins, *lines, new.shape, old.shape, strict=True))
    styles = formats.styles((rows + old.top).repeat(len(cols)), np.tile(cols + old.left, len(rows))).reshape(new.shape)
    runs = formats.edit_cell_styles()
    for rect in _gained(new, old):
        formats.restyle(rect, lambda _: 0)
    for col, column in enumerate(styles.T.tolist(), new.left):
        runs.column(col).replace(new.top, new.bottom, list(enumerate(column, new.top)))
    calculator.restyled(sheet, old.hull(new))


def widen(sheet: Sheet, root: Element, rect: Rect) -> None:
    """Where Excel would fit the columns to the table, and a number would show as ####."""
    for col in range(rect.left, rect.right) if is_on(root, "useAutoFormatting") else ():
        strip = rect._replace(left=col, right=col + 1)
        texts = zip(sheet.shown(strip), is_number(cells_in(sheet, strip)).ravel().tolist(), strict=True)
        longest = max((len(text) for text, numeric in texts if numeric), default=0)
        # A number without a format is rounded to fit.
        if 0 < sheet.width_of(col) < longest and sheet.number_format(rect.bottom - 1, col) != "General":
            stated = {"width": str(longest + 1.5), "customWidth": "1"}
            sheet.formats.edit_lines(COLUMNS).change(col, col + 1, lambda old: old | stated)  # noqa: B023
