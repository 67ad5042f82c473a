"""A draft into a calculated workbook."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..api.workbook import load
from ..syntax.address_text import required_range
from ..syntax.addresses import unquote_sheet
from ..values.cells import Cells, Scalar
from ..values.errors import ExcelError
from ..xlsx.additions.adding import Addition
from .draft import Draft, Figure
from .labels import FONTS
from .layout.formulas import UNDEFINED
from .layout.pages import Page
from .layout.refs import Ref


class Built:
    """The pages go into the package as bare formulas, and the engine calculates it like any other workbook."""

    def __init__(self, package: bytes, draft: Draft, pages: list[Page], data: Page | None, limit: float = 1) -> None:
        addition = Addition(package, FONTS[draft.options.lang])
        if data:
            # The reader will edit this sheet, so a later report must not replace it.
            addition.add_sheet(data.finished(), replaceable=False)
        for page in pages:
            addition.add_sheet(page.finished(), replaceable=True, selected=data is not None and page is pages[0])
        addition.define_names({name: str(cells) for name, cells in draft.names.items()})
        self._book = load(addition.uncalculated(), limit=limit)
        self._pool = self._book.environment.pool
        self.uncalculated = [cell for cell in self._book.calculate() if not cell.kept]
        for labelling in draft.labellings:
            labelling.place(self._values)
        self.content = addition.with_charts(self._book.to_bytes(), self._values)

    def cells(self, ref: Ref) -> Cells:
        return self._book.model.existing_sheet(ref.sheet).read(ref.rect)

    def _values(self, address: str) -> list[Scalar]:
        sheet, _, cells = address.rpartition("!")
        return self._pool.unbox_all(self.cells(Ref(unquote_sheet(sheet), required_range(cells))))

    def figure(self, figure: Any) -> Any:
        """The results in a Figure's cells, with NaN for what is not defined. Anything else stays as it is."""
        if not isinstance(figure, Figure):
            return figure
        cells = self.cells(figure.cells)
        if figure.dimensions == 0:
            value = self._pool.unbox(cells.item())
            return np.nan if value == UNDEFINED or isinstance(value, ExcelError) else value
        numbers = np.where(np.isnan(cells), np.nan, cells)
        return numbers.ravel() if figure.dimensions == 1 else numbers
