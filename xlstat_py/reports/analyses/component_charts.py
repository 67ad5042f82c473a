"""The scree plot, the loading plot and the score plot."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..layout import theme
from ..layout.charts import CHART_HEIGHT, Axis, Chart, Series
from ..layout.plots import Labelling, dots

if TYPE_CHECKING:
    from .pca import Pca

_MOST_BARS = 20
_BEYOND_ONE = (-1.2, 1.2)
"""Loadings on correlations lie within 1, and their labels need a little more."""


def _scree(pca: Pca) -> Chart:
    say, shown = pca.draft.say, min(pca.k, _MOST_BARS)
    bars = Series(str(pca.heads.part(0, 0, 1, shown)), str(pca.values.part(0, 0, 1, shown)), theme.BLUE)
    axes = Axis(say("Component")), Axis(say("Eigenvalue"))
    return Chart(say("Scree plot"), *axes, [bars], columns=True, size=(340, CHART_HEIGHT))


def _loadings(pca: Pca) -> Chart:
    say, working, m, (first, second) = pca.draft.say, pca.working, pca.rows.m, pca.titles[:2]
    titles = [say("Origin"), first, say("Origin"), second]
    lines = working.matrix(say("Lines of the loading plot"), pca.rows.names, titles)
    for at in (0, 1):
        working.write(lines.col(2 * at), [0.0] * m, theme.RATIO)
        working.fill(lines.col(2 * at + 1), pca.loadings.col(at).down, theme.measure(pca.size**0.5))
    limits = None if pca.draft.options.covariance else _BEYOND_ONE
    tips = dots(pca.loadings.col(0), pca.loadings.col(1))
    chart = Chart(say("Loadings"), Axis(first, limits), Axis(second, limits), [tips], size=(CHART_HEIGHT, CHART_HEIGHT))
    pca.draft.labellings.append(Labelling(chart, lines.col(-1), lines.part(0, 0, m, 2), lines.part(0, 2, m, 2)))
    return chart


def _scores(pca: Pca) -> Chart:
    points = pca.rows.points
    x, y = (points.of(pca.titles[at], pca.scores.col(at)) for at in (0, 1))
    axes = Axis(pca.titles[0]), Axis(pca.titles[1])
    chart = Chart(pca.draft.say("Scores"), *axes, [dots(x, y)], size=(560, CHART_HEIGHT))
    pca.draft.labellings.append(Labelling(chart, points.labels, x, y))
    return chart


def component_charts(pca: Pca) -> tuple[Chart, ...]:
    return _scree(pca), _loadings(pca), _scores(pca)
