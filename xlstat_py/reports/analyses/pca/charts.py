"""The scree plot, the correlation circle, the score plot and the biplot."""

from __future__ import annotations

import numpy as np

from ...layout import theme
from ...layout.charts import CHART_HEIGHT, Axis, Chart, Series
from ...layout.plots import Labelling, dots
from ...layout.refs import Ref
from ...layout.wording import filled_in, percent
from ..groups import groups_of
from .components import MOST_ARROWS, Pca

_MOST_BARS, _CIRCLE_POINTS = 20, 49
_BEYOND_ONE = (-1.2, 1.2)
"""Correlations lie within 1, and their labels need a little more."""
_SQUARE = (CHART_HEIGHT, CHART_HEIGHT)


def _scree(pca: Pca) -> Chart:
    say, shown = pca.draft.say, min(pca.k, _MOST_BARS)
    bars = Series(str(pca.heads.part(0, 0, 1, shown)), str(pca.values.part(0, 0, 1, shown)), theme.BLUE)
    axes = Axis(say("Component")), Axis(say("Eigenvalue"))
    return Chart(say("Scree plot"), *axes, [bars], columns=True, size=_SQUARE)


def _axes(pca: Pca) -> list[Axis]:
    """Their titles give the components' shares of the variance."""
    pca.working.row += 1
    texts = [filled_in("{name} ({share})", {"name": pca.titles[at], "share": percent(pca.shares[at])}) for at in (0, 1)]
    cells = [pca.working.line(pca.titles[at], f'IFERROR({texts[at].formula},"")', theme.LABEL) for at in (0, 1)]
    return [Axis(pca.titles[at], live_title=str(cells[at])) for at in (0, 1)]


def _add_arrows(pca: Pca, chart: Chart, tips: Ref, stretch: str, color: str) -> None:
    """A labelled line from the origin for each variable."""
    say, working, m = pca.draft.say, pca.working, pca.rows.m
    lines = working.matrix(chart.title, pca.rows.names, [say("Origin"), pca.titles[0], say("Origin"), pca.titles[1]])
    for at in (0, 1):
        working.write(lines.col(2 * at), [0.0] * m, theme.RATIO)
        working.fill(lines.col(2 * at + 1), f"N({tips.col(at).down})*{stretch}", theme.RATIO)
    chart.series.append(dots(lines.col(1), lines.col(3))._replace(color=color, marker_size=4))
    if m <= MOST_ARROWS:
        labels = lines.col(-1)
        if pca.is_crowded:
            labels = working.write(lines.col(4), [str(at + 1) for at in range(m)], theme.LABEL)
        pca.draft.labellings.append(Labelling(chart, labels, lines.part(0, 0, m, 2), lines.part(0, 2, m, 2), color))


def _circle(pca: Pca, axes: list[Axis]) -> Chart:
    title, working = pca.draft.say("Correlation circle"), pca.working
    working.section(title)
    ring, turns = working.take(_CIRCLE_POINTS, 2), np.linspace(0, 2 * np.pi, _CIRCLE_POINTS)
    for at, side in enumerate((np.cos, np.sin)):
        working.write(ring.col(at), side(turns).round(4).tolist(), theme.RATIO)
    outline = Series(str(ring.col(0)), str(ring.col(1)), theme.GREY, marker_size=0, line=True)
    x_axis, y_axis = (axis._replace(limits=_BEYOND_ONE) for axis in axes)
    chart = Chart(title, x_axis, y_axis, [outline], size=_SQUARE)
    _add_arrows(pca, chart, pca.correlations, "1", theme.BLUE)
    return chart


def place_charts(pca: Pca, scores: Ref) -> None:
    draft, rows, page, points, axes = pca.draft, pca.rows, pca.page, pca.rows.points, _axes(pca)
    page.place(pca.charts_row, _scree(pca), _circle(pca, axes))
    x, y = (points.of(pca.titles[at], scores.col(at)) for at in (0, 1))
    groups = groups_of(rows)
    series = points.by_class(x, y, groups.codes, groups.labels.part(0, 0, groups.count, 1)) if groups else [dots(x, y)]
    plot = Chart(draft.say("Scores"), axes[0], axes[1], list(series), size=(480, CHART_HEIGHT))
    if rows.selection.labels and not groups:
        draft.labellings.append(Labelling(plot, points.labels, x, y))
    biplot = Chart(draft.say("Biplot"), axes[0], axes[1], list(series), size=(480, CHART_HEIGHT))
    reach = [f"MAX(MAX({cells}),-MIN({cells}))" for cells in (x, y, pca.loadings.part(0, 0, rows.m, 2))]
    stretch = pca.working.line(draft.say("Scale"), f"IFERROR(0.8*MIN({reach[0]},{reach[1]})/{reach[2]},1)", theme.RATIO)
    _add_arrows(pca, biplot, pca.loadings, str(stretch), theme.NAVY if groups else theme.ORANGE)
    page.place(page.chart_rows(), plot, biplot)
    page.sentence(draft.say("The biplot's lines are the loadings, all stretched by one factor."))
    draft.current.chart = plot if pca.is_crowded else biplot
