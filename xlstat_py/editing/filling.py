"""Add sheets and fill them. Nothing has read them and they have no formats, so no edit needs care by itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..engine.calculator import Calculator
from ..model.blocks import Mode
from ..model.book import Book
from ..model.sheet import Sheet
from ..model.styles import Look
from ..syntax.addresses import Rect
from ..syntax.shape import Params, Shape
from ..values.cells import PENDING_CELL, Cells
from .names import add_sheets


class EmptySheet:
    def __init__(self, book: Book, sheet: Sheet, extent: Rect) -> None:
        self._book, self.sheet, self._styles = book, sheet, sheet.formats.edit_cell_styles()
        sheet.store.cover(extent)

    def values(self, line: Rect, cells: Cells) -> None:
        """Into a row or a column that has no formulas yet."""
        run = self.sheet.store.run(line)
        assert run is not None
        self.sheet.store.put(slice(run.start, run.stop, run.step), cells)

    def formula(self, rect: Rect, shape: Shape, params: Params, mode: Mode) -> None:
        block = self._book.new_block(self.sheet, rect, shape, params, mode)
        self._book.fill(self.sheet, rect, PENDING_CELL, block.number)

    def style(self, rect: Rect, look: Look) -> None:
        """It replaces the cells' style whole."""
        style = self._book.styles.derived(0, look)
        for col in range(rect.left, rect.right):
            self._styles.column(col).fill(rect.top, rect.bottom, style)


@contextmanager
def new_sheets(calculator: Calculator, extents: Sequence[tuple[str, Rect]]) -> Iterator[list[EmptySheet]]:
    """Each has a name, and a rectangle from A1 in which all that is written has to lie."""
    book, rects = calculator.book, [rect for _, rect in extents]
    sheets = add_sheets(calculator, *[name for name, _ in extents])
    yield [EmptySheet(book, sheet, rect) for sheet, rect in zip(sheets, rects, strict=True)]
    for sheet, rect in zip(sheets, rects, strict=True) if book.precision_as_displayed else ():
        sheet.round_as_displayed(rect)
    book.edited = True
    calculator.restart()
