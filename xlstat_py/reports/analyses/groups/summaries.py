"""Each variable in each group. A variable uses all the rows that have it and a group."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...categories import Categories
from ...layout import theme
from ...layout.formulas import defined
from ...layout.pages import Page
from ...layout.refs import Ref, placed_runs
from ...rows import Rows


class Groups:
    """Matrices are groups by variables, and have a last row for a group that an edit may add."""

    def __init__(self, rows: Rows, categories: Categories) -> None:
        self.rows, self.categories, self.draft, say = rows, categories, rows.draft, rows.draft.say
        self.working, self.codes, self.id = (
            self.draft.working("Group working"),
            categories.codes,
            categories.numbers.down,
        )
        numbers = [variable.numbers[np.isfinite(variable.numbers)] for variable in rows.variables]
        self.level_styles = [theme.measure(np.abs(own).max()) for own in numbers]
        self.spread_styles = [theme.measure(own.std() if np.ptp(own) else 0) for own in numbers]
        self._long = self.draft.working("Group rows")
        self._listing = rows.listing(self._long, grouped=True)
        self.x = self._listing.columns(rows.names, say("Data"))
        for at, run in placed_runs([variable.cells for variable in rows.variables]):
            value = f'IF(N({self.codes.down})*COUNT({run.each})>0,{run.each},"")'
            self._long.fill(self.x.part(0, at, run.height, run.width), value, theme.GENERAL)
        count = f"SUMPRODUCT(({self.codes}={self.id})*ISNUMBER({self.x.across}))"
        self.n = self.worked("Count, n", count)
        self.means, self.squares = self.moments(self.x)
        self.medians = self.worked("Median", f"IFERROR(MEDIAN({self.members}),0)", each=True)
        self._write_page()

    @property
    def members(self) -> str:
        """For an array formula in a matrix: the numbers of its group and its variable."""
        return f'IF(({self.codes}={self.id})*ISNUMBER({self.x.across}),{self.x.across},"")'

    def matrix(self, page: Page, title: str) -> Ref:
        categories = self.categories
        page.section(self.draft.say(title))
        page.header(categories.name, self.rows.names)
        page.make_room([categories.longest])
        page.fill(page.at(page.row, 0, categories.slots), categories.labels.down, categories.style)
        return page.take(categories.slots, self.rows.m)

    def worked(self, title: str, formula: str, *, each: bool = False) -> Ref:
        return self.working.fill(self.matrix(self.working, title), formula, theme.GENERAL, each=each)

    def by_row(self, title: str, formula: str) -> Ref:
        """Rows by variables, with text where `x` has text."""
        cells = self._listing.columns(self.rows.names, self.draft.say(title))
        return self._long.fill(cells, f'IF(ISNUMBER({self.x.each}),{formula},"")', theme.GENERAL)

    def own(self, matrix: Ref) -> str:
        """For `by_row`: the entry for the row's group."""
        return f"INDEX({matrix.across},{self.codes.down})"

    def means_of(self, values: Ref) -> Ref:
        """0 for a group without numbers."""
        return self.worked("Mean", f"SUMIF({self.codes},{self.id},{values.across})/MAX(1,{self.n.each})")

    def moments(self, values: Ref) -> tuple[Ref, Ref]:
        """The means, and the sums of squares about them. What rounding leaves in a constant group is taken for 0."""
        means = self.means_of(values)
        squares = self.by_row("Squared deviation", f"({values.each}-{self.own(means)})^2")
        total = f"SUMIF({self.codes},{self.id},{squares.across})"
        return means, self.worked("Sum of squares", f"IF({total}>1E-28*{self.n.each}*{means.each}^2,{total},0)")

    def _write_page(self) -> None:
        draft, categories, say, n = self.draft, self.categories, self.draft.say, self.n.each
        page = draft.page("Groups", "Summaries by group")
        page.sentence(say("Each variable uses all the rows that have it and a group."))
        page.freeze()
        self.level = draft.confidence_level(page, "group_level")
        shown = {}

        def show(key: str, title: str, formula: str, least: int, styles: Sequence[theme.Style]) -> Ref:
            text = f'IF({categories.labels.down}="","",{defined(formula, f"{n}>={least}")})'
            cells = page.fill(self.matrix(page, title), text, styles)
            shown[key] = cells.part(0, 0, categories.count, cells.width)
            return cells

        show("n", "Count, n", n, 0, [theme.WHOLE])
        self.shown_means = show("means", "Mean", self.means.each, 1, self.level_styles)
        deviations = show(
            "deviations", "Standard deviation", f"SQRT({self.squares.each}/({n}-1))", 2, self.spread_styles
        )
        margin = f"TINV(1-{self.level},{n}-1)*{deviations.each}/SQRT({n})"
        show("lower", "Lower confidence limit of the mean", f"{self.means.each}-{margin}", 2, self.level_styles)
        show("upper", "Upper confidence limit of the mean", f"{self.means.each}+{margin}", 2, self.level_styles)
        show("medians", "Median", self.medians.each, 1, self.level_styles)
        text = "A group has only one value of some variable, and so no standard deviation or interval."
        draft.warn(text, f"COUNTIF({self.n},1)>0", page)
        draft.names["Group_Means"] = shown["means"]
        draft.figures["groups"] |= {"by": categories.name, "names": categories.levels.names}
        draft.publish("groups", 2, **shown)
