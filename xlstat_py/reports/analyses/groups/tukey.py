"""Tukey's test of each pair of groups, in Kramer's form for unequal sizes.

A spreadsheet has no studentised range, so its distribution is a sum over a grid of z and of ln s:
P(Q ≤ q) = k ∬ φ(z) [Φ(z) − Φ(z − qs)]^(k − 1) f(s) dz ds, where νs² is χ² with ν degrees of freedom.
"""

from __future__ import annotations

import numpy as np

from ....tables import Note
from ...layout import theme
from ...layout.formulas import defined
from ...layout.pages import Page
from ...layout.refs import Ref
from .summaries import Groups

MOST_COMPARISONS = 2000
_Z, _STEPS, _REACH = np.linspace(-8, 8, 65), 64, 23
"""The grid of ln s ends where its density has fallen by e to the power of `_REACH`."""


def _range_tail(groups: Groups, q: str, freedom: Ref, present: Ref) -> str:
    page, say, m, plain = groups.working, groups.draft.say, groups.rows.m, theme.GENERAL
    page.section(say("The grid for the studentised range"))
    z = page.labelled(["z"], len(_Z))
    page.fill(z, f"{_Z[0]}+(COLUMN({z.each})-COLUMN({z[0]}))*{_Z[1] - _Z[0]}", plain)
    density = page.line("φ(z)·dz", f"NORMDIST({z.each},0,1,FALSE)*{_Z[1] - _Z[0]}", plain, z.width)
    below = page.line("Φ(z)", f"NORMSDIST({z.each})", plain, z.width)
    a = page.line("", f"{_REACH}/MAX(1,N({freedom.each}))", plain, m).across
    low = page.line(say("Minimum"), f"-{a}-SQRT({a})/(1+SQRT({a}))", plain, m).across
    high = page.line(say("Maximum"), f"LN(1+2*{a}+2*SQRT({a}))/2", plain, m).across
    s, weights = page.take(_STEPS, m), page.take(_STEPS, m)
    page.fill(s, f"EXP({low}+({high}-{low})*(ROW({s.col(-1).down})-ROW({s.cell(0, -1)}))/{_STEPS - 1})", plain)
    page.fill(weights, f"EXP({_REACH}/{a}*(LN({s.each})-({s.each}^2-1)/2))", plain)
    k, w = present.across, weights.across
    inside = f"SUMPRODUCT({w}*{density}*({below}-NORMSDIST({z}-{q}*{s.across}))^({k}-1))"
    return f"MAX(0,MIN(1,1-{k}*{inside}/SUM({w})))"


def write_tukey(groups: Groups, page: Page, within: Ref, freedom: Ref, present: Ref) -> None:
    draft, say, categories, names = groups.draft, groups.draft.say, groups.categories, groups.rows.names
    pairs = [(first, second) for second in range(categories.slots) for first in range(second)]
    today = categories.count * (categories.count - 1) // 2
    if today * len(names) > MOST_COMPARISONS:
        template = "Tukey's test is left out: it takes at most {limit:,} comparisons. Choose fewer with --columns."
        return draft.explain(page, Note(template, limit=MOST_COMPARISONS))
    working = groups.working
    working.section("q")
    q = working.take(len(pairs), len(names))
    tables = []
    for title in ("Tukey's test: differences between means", "Tukey's test: p-values"):
        page.section(say(title))
        page.header(categories.name, names)
        tables.append(page.take(len(pairs), len(names)))
    differences, p_values = tables
    page.make_room([f"{categories.longest} − {categories.longest}"])
    for at, pair in enumerate(pairs):
        (a, b), label = (categories.labels[side] for side in pair), differences.cell(at, -1)
        (n1, n2), (m1, m2) = ([cells.row(side).each for side in pair] for cells in (groups.n, groups.means))
        page.fill(label, f'IF({b}="","",{a}&" − "&{b})', theme.LABEL)
        difference = f'IF({label}="","",{defined(f"{m1}-{m2}", f"{n1}*{n2}>0")})'
        page.fill(differences.row(at), difference, groups.spread_styles)
        error = f"SQRT({within.each}/{freedom.each}*(1/{n1}+1/{n2})/2)"
        working.fill(q.row(at), defined(f"ABS({m1}-{m2})/{error}"), theme.GENERAL)
    page.fill(p_values.col(-1), differences.col(-1).down, theme.LABEL)
    tail = defined(_range_tail(groups, q.each, freedom, present), f"ISNUMBER({q.each})")
    page.fill(p_values, f'IF({p_values.col(-1).down}="","",{tail})', theme.PROBABILITY)
    draft.figures["groups"]["pairs"] = [[categories.levels.names[side] for side in pair] for pair in pairs[:today]]
    shown = [table.part(0, 0, today, table.width) for table in tables]
    draft.publish("groups", 2, tukey_differences=shown[0], tukey_p=shown[1])
