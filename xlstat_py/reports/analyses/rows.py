"""The rows that have a number for every variable. All multivariate sheets read the data through this one.

A row that is left out holds empty text, which statistical functions skip and arithmetic refuses: it never counts as 0.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...syntax.addresses import Rect
from ...tables import Column, Kind
from ...values.errors import ExcelError
from ...values.phrases import quoted
from ..draft import Draft
from ..layout import theme
from ..layout.listing import Listing
from ..layout.pages import Page
from ..layout.plots import MOST_POINTS, Points
from ..layout.refs import Ref
from ..selection import Selection
from .data import Place

_MOST_RUNS = 20


def _runs(columns: Sequence[Ref]) -> list[Ref]:
    """The columns, with neighbours joined."""
    runs: list[Ref] = []
    for column in sorted(columns, key=lambda ref: ref.rect.left):
        if runs and runs[-1].rect.right == column.rect.left:
            runs[-1] = Ref(column.sheet, Rect.hull(runs[-1].rect, column.rect))
        else:
            runs.append(column)
    return runs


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


class Rows:
    def __init__(self, draft: Draft, selection: Selection, place: Place) -> None:
        self.draft, self.numbers, say = draft, selection.numbers, draft.say
        self.names = [column.name for column in selection.variables]
        self.m, self.height = len(self.names), place.height
        self.spreads = np.where(np.ptp(self.numbers, axis=0), self.numbers.std(axis=0, ddof=draft.divisor.lost), 0)
        self.sizes = np.abs(self.numbers).max(axis=0)
        """With `spreads`, what the number formats are chosen by."""
        page = draft.page("Rows used", "The rows that have a number for every variable", working=True)
        self.n, self.left_out = page.labelled([say("Rows used")], 1), page.labelled([say("Rows left out")], 1)
        self.label_title = selection.labels.name if selection.labels else say("Sample")
        listing = Listing(page, self.label_title, self.height, lines=[say("Mean"), say("Standard deviation")])
        self.used, self.x = listing.columns([say("Used (1 = yes)")]), listing.columns(self.names)
        self.originals = [place.cells(column) for column in selection.variables]
        self.columns = self._readable(listing, selection.variables, place)
        """Each variable's numbers, from all rows."""
        self._write_labels(page, listing.labels, selection.labels, place)
        counts = "+".join(f"COUNT({run.down})" for run in _runs(self.columns))
        page.fill(self.used, f"IF({counts}={self.m},1,0)", theme.WHOLE)
        page.fill(self.n, f"SUM({self.used})", theme.WHOLE)
        page.fill(self.left_out, f"ROWS({self.used})-{self.n}", theme.WHOLE)
        self.means, self.deviations = listing.line(self.x, 0), listing.line(self.x, 1)
        for at, column in enumerate(self.columns):
            x, style = self.x.col(at), theme.measure(self.sizes[at])
            page.fill(x, self.if_used(column.down), style)
            page.fill(self.means[at], f"IF({self.n}>0,AVERAGE({x}),0)", style)
            # Rounding would give a constant such as 0.1 a deviation just above 0.
            deviation = f"IF(MAX({x})>MIN({x}),{draft.divisor.deviation}({x}),0)"
            page.fill(self.deviations[at], deviation, theme.measure(self.spreads[at]))
        self.divisor = f"({self.n}-1)" if draft.divisor.lost else str(self.n)

    def _readable(self, listing: Listing, variables: list[Column], place: Place) -> list[Ref]:
        """The original cells, unless they hold errors or numbers as text, or lie too scattered for one formula."""
        awkward = any(
            (place.is_users and column.spelling) or ExcelError in set(map(type, column.values)) for column in variables
        )
        if not awkward and len(_runs(self.originals)) <= _MOST_RUNS:
            return self.originals
        cells = listing.columns([self.draft.say("{name}, as numbers", name=name) for name in self.names])
        return [
            listing.page.fill(cells.col(at), _as_number(column, self.originals[at].down), theme.GENERAL)
            for at, column in enumerate(variables)
        ]

    def _write_labels(self, page: Page, cells: Ref, column: Column | None, place: Place) -> None:
        self.labels = cells
        self.label_style = theme.DATE_LABEL if column and column.kind is Kind.DATES else theme.LABEL
        self.longest_labels = [self.label_title]
        if column is None:
            page.write(cells, np.arange(1.0, self.height + 1).tolist(), self.label_style)
        else:
            self.longest_labels.append(
                max((value for value in column.values if type(value) is str), key=len, default="")
            )
            label = place.cells(column).down
            page.fill(cells, f'IFERROR(IF(ISBLANK({label}),"",{label}),"")', self.label_style)
        page.make_room(self.longest_labels)

    def if_used(self, formula: str) -> str:
        return f'IF({self.used.down}=1,{formula},"")'

    def page(self, name: str, title: str) -> Page:
        """A page that says under its title how many rows it rests on."""
        page = self.draft.page(name, title)
        text = self.draft.say(
            "Rows used: {used}. Rows left out for a blank or text: {left_out}. Variances divide by {divisor}.",
            used=f'"&{self.n}&"',
            left_out=f'"&{self.left_out}&"',
            divisor="n − 1" if self.draft.divisor.lost else "n",
        )
        page.sentence(re.sub('"&.*?&"', "0000", text), formula=f'"{text}"')
        return page

    def listing(self, page: Page, *, grouped: bool = False, lines: Sequence[str] = ()) -> Listing:
        listing = Listing(page, self.label_title, self.height, grouped=grouped, lines=lines)
        page.fill(listing.labels, self.labels.down, self.label_style)
        page.make_room(self.longest_labels)
        return listing

    def warn_of_constants(self, page: Page) -> None:
        text = "A constant variable has no z-scores and no correlations. A dash marks what is not defined."
        page.warning(f"MIN({self.deviations})=0", self.draft.say(text))

    def note_on_points(self, page: Page) -> None:
        if self.height > MOST_POINTS:
            page.sentence(self.draft.say("Charts show {count:,} evenly spaced rows.", count=MOST_POINTS))

    @cached_property
    def points(self) -> Points:
        say = self.draft.say
        page = self.draft.page("Chart points", "The points of the charts", working=True)
        page.sentence(say("A row that is left out repeats the first row in use, so that it adds no point."))
        listing = Listing(page, self.label_title, min(self.height, MOST_POINTS))
        page.make_room(self.longest_labels)
        return Points(listing, (say("Sample"), say("Sample shown")), self.used, self.labels, self.label_style)
