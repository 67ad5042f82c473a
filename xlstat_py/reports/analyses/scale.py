"""The reliability of a scale: Cronbach's α, and what each item does for it."""

from __future__ import annotations

from typing import TypedDict

from ...tables import Note
from ...values.cells import Cells
from ..analysis import Analysis
from ..draft import Identity
from ..layout import theme
from ..layout.charts import Axis, Chart, Series
from ..layout.formulas import defined
from ..layout.wording import fixed, name_of, whole
from ..rows import Rows, complete_rows

LOW_ALPHA, _UNEVEN = 0.7, 3


class Figures(TypedDict, total=False):
    items: list[str]
    alpha: float
    standardized_alpha: float
    alpha_if_deleted: Cells
    item_rest_correlations: Cells
    """Of each item with the sum of the others."""


def _write(all_rows: Rows) -> None:
    draft, say, items = all_rows.draft, all_rows.draft.say, all_rows.source.readable(all_rows.selection.scale)
    if len(complete_rows(items)) < 2:
        problem = Note("There is no α: fewer than two rows have a number for every item.")
        return draft.explain(draft.page("Reliability", "Reliability of the scale"), problem)
    rows, k = Rows(all_rows.source, "Scale rows", items), len(items)
    page, working = rows.page("Reliability", "Reliability of the scale"), draft.working("Scale working")
    covariance = working.matrix(say("Covariance"), rows.names, rows.names)
    for at in range(k):
        pair = f"{draft.divisor.covariance}({rows.x.col(at)},{rows.x.across})"
        working.fill(covariance.row(at), defined(pair), theme.GENERAL)
    trace = working.line(say("Trace"), f"SUMSQ({rows.deviations})", theme.GENERAL)
    total = working.line(say("Variance of the sum"), f"SUM({covariance})", theme.GENERAL)
    working.row += 1
    sums = working.fill(
        rows.listing(working).columns([say("Total")]), rows.if_used(f"SUM({rows.x.down})"), theme.GENERAL
    )
    working.sheet.frozen = (1, 0)

    formula = defined(f"{k}/{k - 1}*(1-{trace}/{total})", f"{total}>1E-12*{trace}")
    alpha = draft.names["Cronbach_Alpha"] = page.line(say("Cronbach's α"), formula, theme.RATIO._replace(bold=True))
    r_sum = f"SUMPRODUCT({covariance}/MMULT(TRANSPOSE({rows.deviations}),{rows.deviations}))"
    standardised = page.labelled([say("α of the standardised items")], 1)
    page.fill(
        standardised, defined(f"{k}/{k - 1}*(1-{k}/{r_sum})", f"IFERROR({r_sum},0)>1E-12"), theme.RATIO, array=True
    )
    draft.warn("There is no α: the sum of the items does not vary.", f"ISTEXT({alpha})", page)
    template = "The items differ widely in spread, so {name} dominates their sum. Standardised, they have α = {alpha}."
    widest = name_of("MAX", rows.deviations, rows.heads, rows.longest_name)
    is_uneven = f"MAX({rows.deviations})>{_UNEVEN}*MIN({rows.deviations})"
    draft.warn(template, is_uneven, name=widest, alpha=fixed(standardised, 3))
    titles = ["Mean", "Standard deviation", "Correlation with the other items", "α if deleted"]
    table = page.matrix(say("Items"), rows.names, [say(title) for title in titles])
    for at in range(k):
        own, shared = f"{rows.deviations[at]}^2", f"SUM({covariance.row(at)})"
        rest = f"({total}-2*{shared}+{own})"
        varies = f"{rest}>1E-12*{trace}"
        page.fill(table.cell(at, 0), rows.means[at], theme.measure(rows.sizes.max()))
        page.fill(table.cell(at, 1), rows.deviations[at], theme.measure(rows.spreads.max()))
        page.fill(table.cell(at, 2), defined(f"({shared}-{own})/SQRT({own}*{rest})", varies), theme.RATIO)
        page.fill(table.cell(at, 3), defined(f"{k - 1}/{k - 2}*(1-({trace}-{own})/{rest})", varies), theme.RATIO)
    names, r, without = table.col(-1), table.col(2), table.col(3)
    bars = Series(str(names), str(r), theme.BLUE)
    chart = draft.current.chart = Chart(say(titles[2]), Axis(""), Axis("r"), [bars], columns=True)
    page.place(page.chart_rows(), chart)

    draft.find("Cronbach's α is {alpha} for {k} items and {n} rows.", alpha=fixed(alpha, 3), k=k, n=whole(rows.n))
    if k > 2:
        name, best = name_of("MAX", without, names, rows.longest_name), fixed(f"MAX({without})", 3)
        draft.find("The highest α with one item deleted is {alpha}, without {name}.", alpha=best, name=name)
    draft.warn(
        "α is below {limit}: the sum of the items is not a reliable measure.", f"{alpha}+0<{LOW_ALPHA}", limit=LOW_ALPHA
    )
    template = "{name} correlates negatively with the other items. Should it be scored in reverse?"
    draft.warn(template, f"MIN({r})<0", name=name_of("MIN", r, names, rows.longest_name))
    spread, claim = f"{draft.divisor.variance}({sums})", "The variance of a sum is the sum of all covariances"
    enough = f"{rows.n}>1"
    right = f"{k}/{k - 1}*(1-{trace}/{spread})"
    draft.check([Identity(claim, spread, total, f"{k}*{trace}", when=enough)])
    draft.check(
        [
            Identity(
                "α from the rows' sums is the same",
                alpha,
                right,
                f"1+{k}*{trace}/{total}",
                when=f"{total}>1E-12*{trace}",
            )
        ]
    )
    draft.figures["scale"]["items"] = rows.names
    draft.publish("scale", 0, alpha=alpha, standardized_alpha=standardised)
    draft.publish("scale", 1, alpha_if_deleted=without, item_rest_correlations=r)


ANALYSIS = Analysis(
    "scale", "Reliability of the scale", _write, ("Cronbach_Alpha",), "scale", lambda selection: selection.scale
)
