"""The rows that have a number for every variable. All multivariate sheets read the data through such a sheet.

A row that is left out holds empty text, which statistical functions skip and arithmetic refuses: it never counts as 0.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..tables import Kind
from ..values.cells import Cells
from .layout import theme
from .layout.listing import Listing
from .layout.pages import Page
from .layout.plots import MOST_POINTS, Points
from .layout.refs import placed_runs, runs
from .layout.wording import whole
from .source import Source, Variable


def complete_rows(variables: Sequence[Variable]) -> Cells:
    numbers = np.column_stack([variable.numbers for variable in variables])
    return numbers[~np.isnan(numbers).any(axis=1)]


class Rows:
    def __init__(self, source: Source, name: str, variables: Sequence[Variable]) -> None:
        """At least two rows have to be complete."""
        self.source, self.selection, self.draft, self.variables = source, source.selection, source.draft, variables
        draft, say, labels = self.draft, self.draft.say, self.selection.labels
        self.numbers, self.names = complete_rows(variables), [variable.name for variable in variables]
        self.m, self.height, self.longest_name = len(self.names), source.place.height, max(self.names, key=len)
        self.spreads = np.where(np.ptp(self.numbers, axis=0), self.numbers.std(axis=0, ddof=draft.divisor.lost), 0)
        self.sizes = np.abs(self.numbers).max(axis=0)
        """With `spreads`, what the number formats are chosen by."""
        page = draft.working(name)
        self.n, self.left_out = page.labelled([say("Rows used")], 1), page.labelled([say("Rows left out")], 1)
        self.label_title = labels.name if labels else say("Sample")
        listing = Listing(page, self.label_title, self.height, lines=[say("Mean"), say("Standard deviation")])
        self.used, self.x = listing.columns([say("Used (1 = yes)")]), listing.columns(self.names)
        self.labels, self.heads = listing.labels, listing.line(self.x, -1)
        self._write_labels(page)
        counts = "+".join(f"COUNT({run.down})" for run in runs([variable.cells for variable in variables]))
        page.fill(self.used, f"IF({counts}={self.m},1,0)", theme.WHOLE)
        page.fill(self.n, f"SUM({self.used})", theme.WHOLE)
        page.fill(self.left_out, f"{source.total}-{self.n}", theme.WHOLE)
        for at, run in placed_runs([variable.cells for variable in variables]):
            page.fill(self.x.part(0, at, self.height, run.width), self.if_used(run.each), theme.GENERAL)
        x = self.x.across
        self.means = page.fill(listing.line(self.x, 0), f"IF({self.n}>0,AVERAGE({x}),0)", theme.GENERAL)
        # Rounding would give a constant such as 0.1 a deviation just above 0.
        deviation = f"IF(MAX({x})>MIN({x}),{draft.divisor.deviation}({x}),0)"
        self.deviations = page.fill(listing.line(self.x, 1), deviation, theme.GENERAL)
        self.divisor = f"({self.n}-1)" if draft.divisor.lost else str(self.n)

    def _write_labels(self, page: Page) -> None:
        column = self.selection.labels
        self.label_style = theme.DATE_LABEL if column and column.kind is Kind.DATES else theme.LABEL
        self.longest_labels = [self.label_title]
        if column is None:
            page.write(self.labels, np.arange(1.0, self.height + 1).tolist(), self.label_style)
        else:
            texts = (value for value in column.values if type(value) is str)
            self.longest_labels.append(max(texts, key=len, default=""))
            label = self.source.place.cells(column).down
            page.fill(self.labels, f'IFERROR(IF(ISBLANK({label}),"",{label}),"")', self.label_style)
        page.make_room(self.longest_labels)

    def if_used(self, formula: str) -> str:
        return f'IF({self.used.down}=1,{formula},"")'

    def z_score(self, at: int) -> str:
        """To be copied down and across. It is 0 in a row that is left out, and for a constant."""
        x, mean, deviation = self.x.col(at).each, self.means.col(at).across, self.deviations.col(at).across
        return f"IF({self.used.down}*{deviation}>0,({x}-{mean})/{deviation},0)"

    def page(self, name: str, title: str) -> Page:
        """A page that says under its title how many rows it rests on."""
        page = self.draft.page(name, title)
        template = "Rows used: {used}. Rows left out for a blank or text: {left_out}. Variances divide by {divisor}."
        divisor = "n − 1" if self.draft.divisor.lost else "n"
        page.sentence(self.draft.live(template, used=whole(self.n), left_out=whole(self.left_out), divisor=divisor))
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
        say, page = self.draft.say, self.draft.working("Chart points")
        page.sentence(say("A row that is left out repeats the first row in use, so that it adds no point."))
        listing = Listing(page, self.label_title, min(self.height, MOST_POINTS))
        return Points(listing, (say("Sample"), say("Sample shown")), self.used, self.labels, self.label_style)
