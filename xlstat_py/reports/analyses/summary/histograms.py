"""The summary's histograms, in bins of a round width that follows the data."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...layout import theme
from ...layout.charts import Axis, Chart, Series
from ...layout.pages import Page
from ...layout.refs import Ref
from ...layout.sheets import DIGIT_PIXELS
from ...rows import Rows

_MOST_SHOWN, _MOST_BINS = 12, 14
_ROUND_WIDTHS = "{1,1.5,2,2.5,3,4,5,6,8,10}"


def write_histograms(rows: Rows, page: Page, lowest: Ref, highest: Ref) -> None:
    draft, say, shown = rows.draft, rows.draft.say, rows.variables[:_MOST_SHOWN]
    working = draft.working("Bins")
    heading = len(page.sheet.blocks)
    page.section(say("Histograms"))
    page.sentence(say("A bar counts the rows in a bin, and is labelled with the bin's upper end, which it includes."))
    if len(shown) < rows.m:
        page.sentence(say("The charts show the first {count} variables.", count=len(shown)))
    # Sturges' rule, and one more because the first edge is round.
    bins, m = min(math.ceil(math.log2(len(rows.numbers))) + 2, _MOST_BINS), len(shown)
    names, low, high = rows.names[:m], lowest.across, highest.across
    working.header("", names)
    # Bins of whole numbers must each hold equally many of them, so fewer may do.
    are_whole = [not np.nansum(variable.numbers % 1) for variable in shown]
    ranges = [max(1, np.nanmax(variable.numbers) - np.nanmin(variable.numbers)) for variable in shown]
    needed = [math.ceil(span / math.ceil(span / (bins - 1))) + 1 for span in ranges]
    drawn = [min(count, bins) if is_whole else bins for count, is_whole in zip(needed, are_whole, strict=True)]
    own = working.write(working.labelled([say("Bins")], m), list(map(float, drawn)), theme.GENERAL).across
    least = working.line(say("Least width"), f"IF({high}>{low},({high}-{low})/({own}-1),1)", theme.GENERAL, m)
    power = working.line(say("Power of ten"), f"INT(LOG10({least.across}))", theme.GENERAL, m)
    step = f"INDEX({_ROUND_WIDTHS},MIN(10,1+SUMPRODUCT(--({_ROUND_WIDTHS}<{least.across}/10^{power.across}))))"
    whole = working.write(working.labelled([say("Whole numbers")], m), are_whole, theme.GENERAL)
    nice = f"{step}*10^{power.across}"
    width = working.line(say("Width"), f"IF({whole.across},-INT(-{nice}),{nice})", theme.GENERAL, m).across
    numbers = [str(at) for at in range(bins)]
    edges, counts = (working.matrix(say(title), numbers, names) for title in ("Up to", "Count"))
    index = f"(ROW({edges.col(0).down})-ROW({edges.cell(0, 0)}))"
    working.fill(edges, f"ROUND(({index}-INT(-{low}/{width}))*{width},2-{power.across})", theme.GENERAL)
    charts = []
    for at, (name, cells, _) in enumerate(shown):
        # The last bin is open, so that rounding loses no number.
        working.fill(counts.col(at), f"FREQUENCY({cells},{edges.part(0, at, bins - 1, 1)})", theme.WHOLE, array=True)
        bars = Series(str(edges.part(0, at, drawn[at], 1)), str(counts.part(0, at, drawn[at], 1)), theme.BLUE)
        charts.append(Chart(name, Axis(""), Axis(""), [bars], columns=True, gap=6, size=(264, 192)))
    page.gallery(charts, 3, left=round(DIGIT_PIXELS * page.sheet.widths[0]) + 2)
    del page.sheet.blocks[heading + 1]  # The first charts stay with their heading.
    draft.current.chart = replace(charts[0], y_axis=Axis(say("Count")))
    draft.publish("summary", 2, histogram_edges=edges, histogram_counts=counts)
