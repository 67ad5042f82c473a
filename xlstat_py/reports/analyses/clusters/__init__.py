"""k-means: the clusters' sizes and centres, and each row's cluster."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypedDict

import numpy as np

from ....tables import Note
from ....values.cells import Cells
from ...analysis import Analysis
from ...draft import Identity
from ...eigenvectors import MOST_LIVE
from ...layout import theme
from ...layout.charts import Axis, Chart
from ...layout.formulas import defined
from ...layout.pages import Page
from ...layout.refs import Ref
from ...layout.wording import percent, whole
from ...rows import Rows
from .lloyd import Rounds, write_rounds


class Figures(TypedDict, total=False):
    settled: bool
    clusters: Cells
    """Each row's, counted from 1."""
    sizes: Cells
    centres: Cells
    """Clusters by variables, in the data's units."""
    standardized_centres: Cells
    within: float
    """The sum of the squared distances of the rows' z-scores from their centres."""
    explained: float


def _write(rows: Rows) -> None:
    draft, say, k = rows.draft, rows.draft.say, rows.draft.options.clusters
    page = rows.page("Clusters", "Clusters by k-means on z-scores")
    if len(np.unique(rows.numbers, axis=0)) < k:
        return draft.explain(page, Note("There are no clusters: {k} of them need as many different rows.", k=k))
    if rows.m > MOST_LIVE:
        return draft.explain(page, Note("There are no clusters: they take at most {limit} variables.", limit=MOST_LIVE))
    work, titles = write_rounds(rows, k), [say("Cluster {number}", number=at + 1) for at in range(k)]
    settled = work.settled
    draft.warn("No clusters: k-means has not converged on these data. Run the report again.", f"NOT({settled})", page)
    members_page = rows.page("Members", "The cluster of each row")
    own, distances = map(rows.listing(members_page).columns([say("Cluster"), say("Squared distance")]).col, (0, 1))
    members_page.fill(own, rows.if_used(defined(work.clusters.down, settled)), theme.WHOLE)
    distance = f"SUMXMY2({work.z.down},INDEX({work.centres},{own.down}+0,0))"
    members_page.fill(distances, rows.if_used(defined(distance)), theme.RATIO)

    sizes = page.matrix(say("Size"), titles, [say("Rows")])
    centres = page.matrix(say("Centres"), titles, rows.names)
    scaled = page.matrix(say("Centres, as z-scores"), titles, rows.names)
    for at in range(k):
        page.fill(sizes[at], defined(f"COUNTIF({own},{at + 1})", settled), theme.WHOLE)
    page.fill(scaled, defined(work.centres.each, f"N({sizes.down})>0"), theme.STATISTIC)
    page.shade(scaled, theme.CORRELATION_SCALE)
    in_units = defined(f"{rows.means.across}+{scaled.each}*{rows.deviations.across}")
    page.fill(centres, in_units, [theme.measure(size) for size in rows.sizes])
    page.row += 1
    within = page.line(say("Sum of squares within"), defined(f"SUM({distances})", settled), theme.STATISTIC)
    explained = page.line(say("Share between clusters"), defined(f"1-{within}/SUMSQ({work.z})"), theme.PERCENT)
    page.sentence(say("The rounds start from equal shares of the first component. Another start may end elsewhere."))
    _plot(rows, page, work, sizes.col(-1))
    template = "{k} clusters of {least} to {most} rows account for {share} of the variance of the z-scores."
    draft.find(template, k=k, least=whole(f"MIN({sizes})"), most=whole(f"MAX({sizes})"), share=percent(explained))
    draft.check(_identities(rows, work, sizes, within))
    draft.names["Clusters"] = own
    draft.publish("clusters", 0, settled=settled, within=within, explained=explained)
    draft.publish("clusters", 1, clusters=own, sizes=sizes)
    draft.publish("clusters", 2, centres=centres, standardized_centres=scaled)


def _plot(rows: Rows, page: Page, work: Rounds, names: Ref) -> None:
    if rows.m > 1:
        say, points = rows.draft.say, rows.points
        titles = [say("PC{number}", number=at + 1) for at in (0, 1)]
        x, y = (points.of(titles[at], work.plane.col(at)) for at in (0, 1))
        series = points.by_class(x, y, work.clusters, names)
        chart = rows.draft.current.chart = Chart(say("Clusters"), Axis(titles[0]), Axis(titles[1]), series)
        page.place(page.chart_rows(), chart)
        rows.note_on_points(page)


def _identities(rows: Rows, work: Rounds, sizes: Ref, within: Ref) -> Iterator[Identity]:
    total, parts = f"SUMSQ({work.z})", f"{within}+SUMPRODUCT({sizes}*{work.centres}^2)"
    yield Identity("Sums of squares: total = between + within", total, parts, total, when=work.settled)
    yield Identity("The sizes sum to the number of rows", f"SUM({sizes})", rows.n, 0, when=work.settled)


ANALYSIS = Analysis("clusters", "Clusters", _write, ("Clusters",), "clusters", lambda chosen: chosen.choices.clusters)
