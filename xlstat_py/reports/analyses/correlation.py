"""Covariance and correlation between variables."""

from __future__ import annotations

from typing import NamedTuple

from ..draft import Draft
from ..layout import theme
from ..layout.charts import CHART_HEIGHT, Axis, Chart
from ..layout.formulas import DASH, defined
from ..layout.pages import Page
from ..layout.plots import Labelling, dots
from ..layout.refs import Ref
from .rows import Rows


class Matrices(NamedTuple):
    covariance: Ref
    correlation: Ref


def write_matrices(draft: Draft, rows: Rows, page: Page) -> Matrices:
    x, deviations = rows.x, rows.deviations
    covariance = page.matrix(draft.say("Covariance"), rows.names, rows.names)
    correlation = page.matrix(draft.say("Correlation"), rows.names, rows.names)
    for at in range(rows.m):
        pair, style = f"({x.col(at)},{x.across})", theme.measure(rows.spreads[at] * rows.spreads.max())
        page.fill(covariance.row(at), defined(draft.divisor.covariance + pair), style)
        page.fill(correlation.row(at), f"IF({deviations[at]}*{deviations.across}>0,CORREL{pair},{DASH})", theme.RATIO)
    page.shade(correlation, theme.CORRELATION_SCALE)
    draft.names["Correlation_Matrix"] = correlation
    draft.publish("correlation", 2, covariance=covariance, correlation=correlation)
    return Matrices(covariance, correlation)


def write_correlation(draft: Draft, rows: Rows) -> Matrices:
    page, say, names = rows.page("Correlation", "Covariance and correlation between variables"), draft.say, rows.names
    page.freeze()
    matrices = write_matrices(draft, rows, page)
    r, n = matrices.correlation.each, rows.n
    p_values = page.matrix(say("p-value of the correlation (two-sided t test)"), names, names)
    off_diagonal = f"NOT(EXACT({p_values.part(0, -1, 1, 1).down},{p_values.part(-1, 0, 1, 1).across}))"
    p_value = f"IF({r}^2>=1,0,TDIST(ABS({r})*SQRT(({n}-2)/(1-{r}^2)),{n}-2,2))"
    page.fill(p_values, defined(p_value, f"AND({n}>2,{off_diagonal})"), theme.PROBABILITY)
    angles = page.matrix(say("Angle between the centred columns, whose cosine is the correlation"), names, names)
    page.fill(angles, f"IF(ISNUMBER({r}),DEGREES(ACOS(MAX(-1,MIN(1,{r})))),{DASH})", theme.DEGREES)
    rows.warn_of_constants(page)
    draft.publish("correlation", 2, p_values=p_values, angles=angles)
    if rows.m > 1:
        x, y = (rows.points.of(names[at], rows.x.col(at)) for at in (0, 1))
        title = say("The samples in the plane of the first two variables")
        chart = Chart(title, Axis(names[0]), Axis(names[1]), [dots(x, y)], size=(720, CHART_HEIGHT))
        draft.labellings.append(Labelling(chart, rows.points.labels, x, y))
        page.place(page.chart_rows(), chart)
        rows.note_on_points(page)
    return matrices
