"""A draft into a calculated workbook."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..api.workbook import Workbook, workspace_of
from ..editing.names import define_name
from ..editing.page import open_on
from ..values.cells import Cells, Scalar
from ..values.errors import ExcelError
from .draft import Draft, Figure
from .labels import FONTS
from .layout.formulas import UNDEFINED
from .layout.pages import Page
from .layout.publishing import publish_cells, publish_layout
from .layout.refs import Ref
from .replacing import mark_replaceable


class Built:
    """The pages go into the workbook as formulas, and the engine calculates it like any other."""

    def __init__(
        self, book: Workbook, draft: Draft, pages: list[Page], data: Page | None, kept: dict[str, Ref]
    ) -> None:
        space = self._space = workspace_of(book)
        self._pool, face = space.environment.pool, FONTS[draft.options.lang]
        # The reader will edit the sheet of data, so a later report must not replace it.
        mark_replaceable(space.calculator, [page.name for page in pages])
        for name, cells in draft.names.items():
            define_name(space.calculator, name, str(cells))
        for name, cells in kept.items():
            define_name(space.calculator, name, str(cells), hidden=True)
        # After the names, each of which makes all the formulas that there are pending.
        pages = [*filter(None, [data]), *pages]
        sheets = publish_cells(space, [page.finished() for page in pages], face)
        open_on(space.model, sheets[bool(data)])
        self.uncalculated = [cell for cell in book.calculate() if not cell.kept]
        for labelling in draft.labellings:
            labelling.place(self._values)
        for sheet, page in zip(sheets, pages, strict=True):
            publish_layout(space, sheet, page.fitted(lambda cell: self.sentences([cell]), face))

    def cells(self, ref: Ref) -> Cells:
        return self._space.model.existing_sheet(ref.sheet).read(ref.rect)

    def _values(self, ref: Ref) -> list[Scalar]:
        return self._pool.unbox_all(self.cells(ref))

    def sentences(self, cells: list[Ref]) -> list[str]:
        return [text for cell in cells for text in self._values(cell) if isinstance(text, str) and text]

    def figure(self, figure: Any) -> Any:
        """The results in a Figure's cells, with NaN for what is not defined. Anything else stays as it is."""
        if isinstance(figure, dict):
            return {key: self.figure(each) for key, each in figure.items()}
        if not isinstance(figure, Figure):
            return figure
        cells = self.cells(figure.cells)
        if figure.dimensions == 0:
            value = self._pool.unbox(cells.item())
            return np.nan if value == UNDEFINED or isinstance(value, ExcelError) else value
        numbers = np.where(np.isnan(cells), np.nan, cells)
        return numbers.ravel() if figure.dimensions == 1 else numbers
