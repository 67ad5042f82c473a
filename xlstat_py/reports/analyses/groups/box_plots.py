"""Box plots. Excel 2010 has no such chart, so each box is one line of a scatter chart."""

from __future__ import annotations

from dataclasses import replace

from ...layout import theme
from ...layout.charts import Axis, Chart, Series
from ...layout.plots import class_color
from ...layout.refs import Ref
from ...layout.widths import text_width
from .summaries import Groups

_MOST_SHOWN, _NARROW, _HALF_WIDTH = 12, 48, 0.3
_PATH = [
    (0, 0),
    (0, 1),
    (-1, 1),
    (-1, 2),
    (1, 2),
    (-1, 2),
    (-1, 3),
    (0, 3),
    (1, 3),
    (1, 1),
    (0, 1),
    (1, 1),
    (1, 3),
    (0, 3),
    (0, 4),
]
"""Each corner's side of the box, and its quartile."""


def write_box_plots(groups: Groups, leading: Ref) -> None:
    """`leading` holds the number of the variable that the first sheet is to show."""
    draft, say, categories, working = groups.draft, groups.draft.say, groups.categories, groups.working
    names, slots, corners = groups.rows.names[:_MOST_SHOWN], categories.slots, len(_PATH)
    page = draft.page("Box plots", "The distribution in each group")
    page.sentence(say("A box runs between the quartiles, with a line at the median. The whiskers reach the extremes."))
    if len(names) < groups.rows.m:
        page.sentence(say("The charts show the first {count} variables.", count=len(names)))
    working.section(say("Box plots"))
    table = working.take(slots * corners, len(names) + 3, 0)
    quartiles, x, y = table.col(0), table.col(1), table.part(0, 2, table.height, len(names) + 1)
    working.write(quartiles, [float(quartile) for _, quartile in _PATH] * slots, theme.WHOLE)
    boxes = [(x.part(at * corners, 0, corners, 1), y.part(at * corners, 0, corners, y.width)) for at in range(slots)]
    for at, (across, up) in enumerate(boxes):
        # A group without numbers shrinks to a point, which a line does not show.
        own = quartiles.part(at * corners, 0, corners, 1)
        for col in range(up.width):
            values, n = str(groups.x.col(col)), str(groups.n.cell(at, col))
            if col == len(names):
                values, n = f"INDEX({groups.x},0,{leading})", f"INDEX({groups.n.row(at)},{leading})"
            members = f'IF(({groups.codes}={at + 1})*ISNUMBER({values}),{values},"")'
            heights = f"IF({n}>0,QUARTILE({members},{own}),SUM({values})/MAX(1,COUNT({values})))"
            working.fill(up.col(col), heights, theme.GENERAL, array=True)
        sides = ";".join(f"{side * _HALF_WIDTH:g}" for side, _ in _PATH)
        working.fill(across, f"{at + 1}+{{{sides}}}*(SUM({groups.n.row(at)})>0)", theme.GENERAL, array=True)
    # LibreOffice makes up a name for a series whose own is empty.
    labels = working.fill(working.take(slots, 1), f'{categories.labels.down}&" "', theme.LABEL)
    is_narrow, charts = slots * (text_width(categories.longest)) <= _NARROW, []
    for col, name in enumerate([*names, ""]):
        series = [
            Series(str(across), str(up.col(col)), class_color(at), str(labels[at]), 0, True, "t", corners - 1)
            for at, (across, up) in enumerate(boxes)
        ]
        x_axis = Axis("", (0.4, slots + 0.35), is_shown=False)
        charts.append(Chart(name, x_axis, Axis(""), series, size=(336 if is_narrow else 684, 240)))
    title = working.line("", f"INDEX({groups.rows.heads},{leading})", theme.LABEL)
    draft.current.chart = replace(charts.pop(), live_title=str(title))
    page.gallery(charts, 1 + is_narrow)
