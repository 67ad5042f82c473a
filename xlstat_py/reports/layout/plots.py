"""Scatter charts of samples and variables, and the sheet of points that they read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...values.cells import Scalar
from . import theme
from .charts import Chart, Series
from .listing import Listing
from .point_labels import label_sides
from .refs import Ref

MOST_POINTS = 2000


class Points:
    """A chart takes text for 0, or gives up its x values. So a row that is left out repeats the first row in use."""

    def __init__(self, listing: Listing, titles: tuple[str, str], used: Ref, labels: Ref, label_style: theme.Style):
        self.listing, page = listing, listing.page
        wanted, self._rows = (listing.columns([title]) for title in titles)
        page.write(wanted, np.linspace(1, used.height, wanted.height).round().tolist(), theme.WHOLE)
        is_used = f"INDEX({used},{wanted.down})=1"
        page.fill(self._rows, f"IF({is_used},{wanted.down},IFERROR(MATCH(1,{used},0),1))", theme.WHOLE)
        self.labels = page.fill(listing.labels, f'IF({is_used},INDEX({labels},{wanted.down}),"")', label_style)

    def of(self, title: str, column: Ref) -> Ref:
        return self.made(title, f"N(INDEX({column},{self._rows.down}))")

    def made(self, title: str, formula: str) -> Ref:
        return self.listing.page.fill(self.listing.columns([title]), formula, theme.GENERAL)

    def by_class(self, x: Ref, y: Ref, classes: Ref, names: Ref) -> list[Series]:
        """A series for each name, over one of all the points. A point of another class repeats the class's first."""
        own, series = self.of("", classes), [dots(x, y)._replace(color=theme.GREY, marker_size=2)]
        for at in range(names.height):
            first, name = f"IFERROR(MATCH({at + 1},{own},0),1)", names[at]
            pair = [self.made("", f"IF({own.down}={at + 1},{each.down},INDEX({each},{first}))") for each in (x, y)]
            series.append(dots(*pair)._replace(color=class_color(at), name=str(name), in_legend=True))
        return series


def class_color(at: int) -> str:
    return theme.CLASSES[at % len(theme.CLASSES)]


def dots(x: Ref, y: Ref) -> Series:
    return Series(str(x), str(y), theme.BLUE, marker_size=6 if x.height <= 200 else 3)


class Labelling(NamedTuple):
    """Labels for a chart, placed once the points are known.

    Each is a series that is named by a cell, since that is the only live label that Excel 2010 has.
    A row of `x` and `y` is a point, or a line that ends in one. A line always has its label.
    """

    chart: Chart
    labels: Ref
    x: Ref
    y: Ref
    color: str = theme.BLUE

    def place(self, values: Callable[[Ref], Sequence[Scalar]]) -> None:
        points = np.array([values(ref.col(ref.width - 1)) for ref in (self.x, self.y)]).T
        labels = [str(label).removesuffix(".0") for label in values(self.labels)]
        limits = self.chart.x_axis.limits
        if points.dtype.kind != "f":
            return
        are_lines, span = self.x.width > 1, limits and limits[1] - limits[0]
        for at, side in label_sides(points, labels, self.chart.size, span, are_lines).items():
            x, y, name = str(self.x.row(at)), str(self.y.row(at)), str(self.labels[at])
            self.chart.series.append(Series(x, y, self.color, name, 4, are_lines, side, self.x.width - 1))
