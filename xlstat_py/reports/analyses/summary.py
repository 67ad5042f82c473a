"""Summary statistics, from all the numbers of each variable."""

from __future__ import annotations

import numpy as np

from ...tables import Column
from ..draft import Draft
from ..layout import theme
from ..layout.formulas import defined
from ..layout.refs import Ref
from .rows import Rows

# The key, the label, the formula, and which kind of quantity it is.
_STATISTICS = [
    ("n", "Count, n", "COUNT({x})", "count"),
    ("missing", "Blank or text", "ROWS({x})-COUNT({x})", "count"),
    ("mean", "Mean", "AVERAGE({x})", "level"),
    ("population_variance", "Population variance", "VARP({x})", "square"),
    ("population_deviation", "Population standard deviation", "STDEVP({x})", "spread"),
    ("sample_variance", "Sample variance", "VAR({x})", "square"),
    ("sample_deviation", "Sample standard deviation", "STDEV({x})", "spread"),
    ("total_variation", "Total variation", "DEVSQ({x})", "total"),
    ("coefficient_of_variation", "Coefficient of variation", "{deviation}({x})/ABS(AVERAGE({x}))", "variation"),
    ("min", "Minimum", "MIN({x})", "level"),
    ("lower_quartile", "Lower quartile", "QUARTILE({x},1)", "level"),
    ("median", "Median", "MEDIAN({x})", "level"),
    ("upper_quartile", "Upper quartile", "QUARTILE({x},3)", "level"),
    ("max", "Maximum", "MAX({x})", "level"),
    ("range", "Range", "MAX({x})-MIN({x})", "level"),
    ("skewness", "Skewness", "IF(MAX({x})>MIN({x}),SKEW({x}),NA())", "ratio"),
    ("kurtosis", "Excess kurtosis", "IF(MAX({x})>MIN({x}),KURT({x}),NA())", "ratio"),
]


def _styles(column: Column) -> dict[str, theme.Style]:
    numbers = column.numbers[np.isfinite(column.numbers)]
    spread = numbers.std() if np.ptp(numbers) else 0.0
    sizes = {"level": np.abs(numbers).max(), "spread": spread, "square": spread**2, "total": spread**2 * len(numbers)}
    variation = theme.RATIO if spread < 1e5 * abs(numbers.mean()) else theme.SCIENTIFIC
    fixed = {"count": theme.WHOLE, "ratio": theme.RATIO, "variation": variation}
    return fixed | {kind: theme.measure(size) for kind, size in sizes.items()}


def write_summary(draft: Draft, rows: Rows, variables: list[Column]) -> dict[str, Ref]:
    page, say = draft.page("Summary", "Summary statistics"), draft.say
    page.sentence(say("Each variable counts all its numbers, also in rows that other sheets leave out."))
    page.header(say("Statistic"), rows.names)
    page.freeze(1)
    styles, lines = [_styles(column) for column in variables], {}
    for key, label, formula, kind in _STATISTICS:
        lines[key] = page.labelled([say(label)], rows.m)
        for at, x in enumerate(rows.columns):
            page.fill(lines[key][at], defined(formula.format(x=x, deviation=draft.divisor.deviation)), styles[at][kind])
    page.row += 1
    if draft.options.population:
        page.sentence(say("The coefficient of variation uses the population standard deviation."))
    else:
        page.sentence(say("The coefficient of variation uses the sample standard deviation."))
    page.sentence(say("A dash marks what is not defined. Skewness needs three numbers that vary, and kurtosis four."))
    draft.publish("summary", 1, **lines)
    return lines
