"""The data as formulas can use them, and whether the report still covers them all."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ..syntax.addresses import MAX_ROWS, Rect
from ..tables import Column
from ..values.cells import Cells
from ..values.errors import ExcelError
from ..values.phrases import quoted
from .draft import Draft, Identity
from .layout import theme
from .layout.listing import Listing
from .layout.refs import Ref, runs
from .place import Place
from .selection import Selection

_MOST_RUNS = 20


class Variable(NamedTuple):
    name: str
    cells: Ref
    """They hold a number, or else text or nothing."""
    numbers: Cells
    """What they hold now, with NaN for the rest."""


def _as_number(column: Column, cell: str) -> str:
    if column.spelling is None:
        return f'IF(ISNUMBER({cell}),{cell},"")'
    text = cell
    for old, new in column.spelling.replacements.items():
        text = f"SUBSTITUTE({text},{quoted(old)},{quoted(new)})"
    # MID(1/2,2,1) is the decimal mark of whoever opens the workbook.
    text = f'SUBSTITUTE({text},"{column.spelling.decimal}",MID(1/2,2,1))'
    if column.spelling.minus_last:
        text = f'IF(RIGHT({cell})="-","-"&SUBSTITUTE({text},"-",""),{text})'
    return f'IF(ISNUMBER({cell}),{cell},IF(ISTEXT({cell}),IFERROR(VALUE({text}),""),""))'


class Source:
    def __init__(self, draft: Draft, selection: Selection, place: Place) -> None:
        self.draft, self.selection, self.place, say = draft, selection, place, draft.say
        page = self.page = draft.working("Data working")
        self.choices = page.labelled([say("Choices")], 1)
        self.total, self._spanned, self._outside = (
            page.labelled([say(label)], 1)
            for label in ("Rows of data", "Rows spanned", "Filled cells outside the data")
        )
        self.watched = runs([place.cells(column) for column in selection.variables])[:_MOST_RUNS]
        self.variables = self.readable(selection.variables)
        self._count_rows()
        self._watch()

    @cached_property
    def listing(self) -> Listing:
        return Listing(self.page, "", self.place.height)

    def derived(self, title: str, formula: str) -> Ref:
        """A column with a formula for each row of the data."""
        return self.page.fill(self.listing.columns([title]), formula, theme.GENERAL)

    def readable(self, columns: Sequence[Column]) -> list[Variable]:
        """The original cells, unless they hold errors or numbers as text, or lie too scattered for one formula."""
        cells = [self.place.cells(column) for column in columns]
        awkward = any((self.place.is_users and c.spelling) or ExcelError in set(map(type, c.values)) for c in columns)
        if awkward or len(runs(cells)) > _MOST_RUNS:
            cells = [self.derived(c.name, _as_number(c, own.down)) for c, own in zip(columns, cells, strict=True)]
        return [Variable(column.name, own, column.numbers) for column, own in zip(columns, cells, strict=True)]

    def _count_rows(self) -> None:
        """A spare row counts once something is typed into it."""
        spare, height = self.draft.options.spare, self.place.height
        total = str(height - spare)
        if spare:
            filled = self.listing.columns([self.draft.say("Spare row in use")]).part(height - spare, 0, spare, 1)
            cells = ",".join(run.row(height - spare).down for run in self.watched)
            total += f"+SUM({self.page.fill(filled, f'IF(COUNTA({cells})>0,1,0)', theme.WHOLE)})"
        self.page.fill(self.total, total, theme.WHOLE)

    def _watch(self) -> None:
        """Rows that are added amid the data stretch its ranges. Others change the count of cells around it."""
        place, page = self.place, self.page
        top = max(place.top - 1, 0)
        strips = [Ref(run.sheet, Rect(top, run.rect.left, MAX_ROWS, run.rect.right)) for run in self.watched]
        known = sum(place.filled(strip) - place.filled(run) for strip, run in zip(strips, self.watched, strict=True))
        around, within = (",".join(map(str, refs)) for refs in (strips, self.watched))
        page.fill(self._outside, f"COUNTA({around})-COUNTA({within})", theme.WHOLE)
        page.fill(self._spanned, f"ROWS({self.watched[0]})", theme.WHOLE)
        self.is_outgrown = f"IFERROR(OR({self._outside}<>{known},{self._spanned}<>{place.height}),TRUE)"
        self.draft.check(
            [
                Identity("The report covers every row of the data", self._spanned, place.height, 0),
                Identity("No row was added below the data", self._outside, known, 0),
            ]
        )
