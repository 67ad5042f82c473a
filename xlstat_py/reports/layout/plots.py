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
        cells = self.listing.columns([title])
        return self.listing.page.fill(cells, f"N(INDEX({column},{self._rows.down}))", theme.RATIO)


def dots(x: Ref, y: Ref) -> Series:
    return Series(str(x), str(y), theme.BLUE, marker_size=6 if x.height <= 200 else 3)


class Labelling(NamedTuple):
    """Labels for a chart, placed once the points are known.

    Each is a series that is named by a cell, since that is the only live label that Excel 2010 has.
    A row of `x` and `y` is a point, or a line that ends in one.
    """

    chart: Chart
    labels: Ref
    x: Ref
    y: Ref

    def place(self, values: Callable[[Ref], Sequence[Scalar]]) -> None:
        points = np.array([values(ref.col(ref.width - 1)) for ref in (self.x, self.y)]).T
        labels = [str(label).removesuffix(".0") for label in values(self.labels)]
        limits = self.chart.x_axis.limits
        if points.dtype.kind != "f":
            return
        for at, side in label_sides(points, labels, self.chart.size, limits and limits[1] - limits[0]).items():
            x, y, name = str(self.x.row(at)), str(self.y.row(at)), str(self.labels[at])
            series = self.chart.series[0]._replace(
                x=x, y=y, name=name, line=self.x.width > 1, label_side=side, last_point=self.x.width - 1
            )
            self.chart.series.append(series)
