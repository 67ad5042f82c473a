"""Covariance and correlation between variables."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, TypedDict

import numpy as np

from ...values.cells import Cells
from ..analysis import Analysis
from ..draft import Identity
from ..layout import theme
from ..layout.charts import CHART_HEIGHT, Axis, Chart, Series
from ..layout.formulas import DASH, cross_products, defined, zero_filled
from ..layout.pages import Page
from ..layout.plots import Labelling, dots
from ..layout.refs import Ref
from ..layout.wording import fixed, name_at, p_value
from ..rows import Rows


class Figures(TypedDict, total=False):
    """Each is variables by variables."""

    covariance: Cells
    correlation: Cells
    p_values: Cells
    angles: Cells
    """In degrees."""


class Matrices(NamedTuple):
    covariance: Ref
    correlation: Ref


def matrices_of(rows: Rows) -> Matrices:
    """Those of the Correlation sheet, or of a working sheet if the report has none."""
    return rows.draft.shared.get(Matrices) or _write_matrices(rows, rows.draft.working("Correlation"))


def _write_matrices(rows: Rows, page: Page) -> Matrices:
    draft, x, deviations = rows.draft, rows.x, rows.deviations
    covariance = page.matrix(draft.say("Covariance"), rows.names, rows.names)
    correlation = page.matrix(draft.say("Correlation"), rows.names, rows.names)
    # Only the order of magnitude counts, and a matrix may have a million entries.
    measure, sizes = cache(theme.measure), np.outer(rows.spreads, rows.spreads)
    sizes = np.where(sizes > 0, 2 * 10 ** np.floor(np.log10(sizes.clip(1e-300))), 0)
    for at in range(rows.m):
        pair = f"({x.col(at)},{x.across})"
        page.fill(covariance.row(at), defined(draft.divisor.covariance + pair), list(map(measure, sizes[at].tolist())))
        page.fill(correlation.row(at), f"IF({deviations[at]}*{deviations.across}>0,CORREL{pair},{DASH})", theme.RATIO)
    page.shade(correlation, theme.CORRELATION_SCALE)
    draft.names["Correlation_Matrix"] = correlation
    draft.publish("correlation", 2, covariance=covariance, correlation=correlation)
    matrices = draft.shared[Matrices] = Matrices(covariance, correlation)
    return matrices


def _write(rows: Rows) -> None:
    draft, say, names = rows.draft, rows.draft.say, rows.names
    page = rows.page("Correlation", "Covariance and correlation between variables")
    page.freeze()
    matrices = _write_matrices(rows, page)
    r, n = matrices.correlation.each, rows.n
    p_values = page.matrix(say("p-value (two-sided t test)"), names, names)
    off_diagonal = f"NOT(EXACT({p_values.part(0, -1, 1, 1).down},{p_values.part(-1, 0, 1, 1).across}))"
    tail = f"IF({r}^2>=1,0,TDIST(ABS({r})*SQRT(({n}-2)/(1-{r}^2)),{n}-2,2))"
    page.fill(p_values, defined(tail, f"AND({n}>2,{off_diagonal})"), theme.PROBABILITY)
    angles = page.matrix(say("Angle between the centred columns"), names, names)
    page.fill(angles, f"IF(ISNUMBER({r}),DEGREES(ACOS(MAX(-1,MIN(1,{r})))),{DASH})", theme.DEGREES)
    rows.warn_of_constants(page)
    draft.publish("correlation", 2, p_values=p_values, angles=angles)
    draft.check(_identities(rows, matrices))
    if rows.m > 1:
        working = draft.working("Correlation working")
        _find_strongest(rows, working, matrices.correlation, p_values)
        chart = draft.current.chart = _plane(rows, working, matrices)
        page.place(page.chart_rows(), chart)
        page.sentence(say("The line through the centroid is the first principal component of these two variables."))
        rows.note_on_points(page)


def _find_strongest(rows: Rows, page: Page, r: Ref, p_values: Ref) -> None:
    say = rows.draft.say
    sizes = f"IF(ISNUMBER({r})*(ROW({r})-ROW({r.cell(0, 0)})>COLUMN({r})-COLUMN({r.cell(0, 0)})),ABS({r}),-1)"
    largest, row, col = (page.labelled([say(label)], 1) for label in ("Maximum", "Row", "Column"))
    page.fill(largest, f"MAX(0,{sizes})", theme.RATIO, array=True)
    page.fill(row, f"MAX(({sizes}={largest})*ROW({r}))-ROW({r.cell(-1, 0)})", theme.WHOLE, array=True)
    in_row = f"({sizes}={largest})*(ROW({r})-ROW({r.cell(-1, 0)})={row})"
    page.fill(col, f"MAX({in_row}*COLUMN({r}))-COLUMN({r.cell(0, -1)})", theme.WHOLE, array=True)
    first, second = (name_at(rows.heads, at, rows.longest_name) for at in (col, row))
    figures = {"r": fixed(f"INDEX({r},{row},{col})"), "p": p_value(f"INDEX({p_values},{row},{col})")}
    template = "The strongest correlation is between {first} and {second}: r = {r}, {p}."
    if rows.m == 2:
        template = "The correlation of {first} and {second} is r = {r}, {p}."
    rows.draft.find(template, first=first, second=second, **figures)


def _plane(rows: Rows, page: Page, matrices: Matrices) -> Chart:
    """The samples on the first two variables, with their centroid and the direction of greatest variance."""
    draft, say, names, c = rows.draft, rows.draft.say, rows.names, matrices.covariance
    on_covariances = draft.options.covariance
    turn = (
        f"ATAN2({c.cell(0, 0)}-{c.cell(1, 1)},2*{c.cell(0, 1)})/2" if on_covariances else f"SIGN({c.cell(0, 1)})*PI()/4"
    )
    angle = page.line(say("Direction"), f"IFERROR({turn},0)", theme.RATIO)
    ends = page.matrix(say("Direction"), [say("Centroid"), "−", "+"], names[:2])
    for at, side in enumerate(("COS", "SIN")):
        length = (
            f"SQRT(SUMSQ({rows.deviations.part(0, 0, 1, 2)}))" if on_covariances else f"SQRT(2)*{rows.deviations[at]}"
        )
        for row, steps in enumerate(("+0", "-1.5", "+1.5")):
            page.fill(ends.cell(row, at), f"{rows.means[at]}{steps}*{length}*{side}({angle})", theme.GENERAL)
    x, y = (rows.points.of(names[at], rows.x.col(at)) for at in (0, 1))
    axis = Series(str(ends.part(1, 0, 2, 1)), str(ends.part(1, 1, 2, 1)), theme.ORANGE, marker_size=0, line=True)
    centre = Series(str(ends.cell(0, 0)), str(ends.cell(0, 1)), theme.ORANGE, str(ends.cell(0, -1)), 10, in_legend=True)
    title = say("The samples in the plane of the first two variables")
    chart = Chart(title, Axis(names[0]), Axis(names[1]), [dots(x, y), axis, centre], size=(600, CHART_HEIGHT))
    if rows.selection.labels:
        draft.labellings.append(Labelling(chart, rows.points.labels, x, y))
    return chart


def _identities(rows: Rows, matrices: Matrices) -> Iterator[Identity]:
    scales = cross_products(rows.deviations)
    left, right = f"IF({scales}>0,{matrices.covariance}/{scales},0)", zero_filled(matrices.correlation)
    yield Identity("Correlation = covariance / (σx·σy)", left, right, of_matrices=True)


ANALYSIS = Analysis("correlation", "Correlation", _write, ("Correlation_Matrix",))
