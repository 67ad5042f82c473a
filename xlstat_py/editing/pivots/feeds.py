"""One cache's source, and what a change in it does to the cache's tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...engine.calculator import Calculator
from ...model.grids import Area
from ...values.cells import Cells, is_pending
from . import placing
from .sources import Placed, Unsupported, data_of, same_data, source_areas, source_formulas, stored_data

if TYPE_CHECKING:
    from .captions import Wording
    from .refreshing import Refresher


class Feed:
    """It holds plain data and changes none of it in place, so a shallow copy serves a copy of the workbook."""

    def __init__(self, calculator: Calculator, part: str, formulas: list[str], pivots: list[Placed]) -> None:
        areas = source_areas(calculator, formulas, pivots[0].sheet)
        self.part, self._formulas, self._sheets = part, formulas, [area.sheet.part for area in areas]
        self.first = [stored_data(calculator.book, area) for area in areas]
        """The source as the file had it."""
        self.seen = self.first
        """As it was at the last look."""
        self.recorded: list[Cells] = []
        """As it was at the last refresh, if any."""
        self.failures: dict[str, str] = {}
        """Why each table that is out of date is so, by its part."""
        self.shapes: dict[str, tuple[int, int]] = {}
        """The size that each table had before its source first changed."""
        self._verdicts: dict[str, Wording | str] = {}

    def formulas(self, calculator: Calculator) -> list[str]:
        return source_formulas(calculator.book, self.part) if calculator.book.edited else self._formulas

    def areas(self, calculator: Calculator, pivots: list[Placed]) -> list[Area]:
        return source_areas(calculator, self.formulas(calculator), pivots[0].sheet)

    def refresher(self, calculator: Calculator, pivots: list[Placed]) -> Refresher:
        from .refreshing import Refresher

        return Refresher(calculator, self.part, pivots, self.first[0])

    def follow(self, calculator: Calculator, pivots: list[Placed], retry: bool) -> bool:
        """Says whether it did anything. With `retry`, a table whose way was blocked gets another try."""
        if not (areas := self.areas(calculator, pivots)):
            return self._lose_source(calculator, pivots)
        for area in areas:
            calculator.calculate((area.sheet, area.rect))
        data = [data_of(area, area.sheet.store.values) for area in areas]
        self._sheets = [area.sheet.part for area in areas]
        if same_data(self.seen, data, lenient=not calculator.book.edited):
            if any(is_pending(cells).any() for cells in self.seen):
                self.first = self.seen = data
            if not (retry and any(not isinstance(self._verdicts.get(part), str) for part in self.failures)):
                return False
        self.first = self.first or data
        self.conclude(calculator, pivots, self._refresh(calculator, pivots, areas[0], data))
        self.seen = data
        return True

    def _refresh(self, calculator: Calculator, pivots: list[Placed], source: Area, data: list[Cells]) -> dict[str, str]:
        refresher = self.refresher(calculator, pivots)
        places = {part: placing.location_of(calculator.book.parts.tree(part)) for _, part in pivots}
        if unproved := [pivot for pivot in pivots if pivot.part not in self._verdicts]:
            self._verdicts = self._verdicts | refresher.prove(unproved, (self.recorded or self.first)[0])
            self.shapes = {part: rect.shape for part, rect in places.items()} | self.shapes
        verdicts = {part: self._verdicts[part] for part in places}
        failures = {part: verdict for part, verdict in verdicts.items() if isinstance(verdict, str)}
        wordings = {part: verdict for part, verdict in verdicts.items() if not isinstance(verdict, str)}
        if failures and same_data(self.first, data, lenient=False):
            # The edit has been undone, so what the file had stands again.
            for sheet, part in (pivot for pivot in pivots if pivot.part in failures):
                placing.put(calculator, sheet, places[part], sheet.store.window(sheet.store.stored, places[part]))
            failures = {}
        try:
            if wordings:
                failures |= refresher.refresh(source, data[0], wordings)
                self.recorded = data
        except Unsupported as cause:
            failures |= dict.fromkeys(wordings, str(cause))
        return failures

    def _lose_source(self, calculator: Calculator, pivots: list[Placed]) -> bool:
        """People delete the sheet of data to pass on only its summary, which Excel goes on showing."""
        if not self.seen:
            return False
        self.seen, book = [], calculator.book
        if any(sheet.part in self._sheets for sheet in book.sheets):
            self.conclude(calculator, pivots, {pivot.part: "its source is gone" for pivot in pivots})
        elif book.parts.is_changed(self.part):
            book.parts.edit(self.part).attrib.pop("refreshOnLoad", None)
        return True

    def conclude(self, calculator: Calculator, pivots: list[Placed], failures: dict[str, str]) -> None:
        self.failures, parts = failures, calculator.book.parts
        parts.edit(self.part).set("refreshOnLoad", "1")
        for pivot in pivots:
            if pivot.part in failures:
                placing.void(calculator, pivot.sheet, parts.tree(pivot.part))
