"""Summary statistics, from all the numbers of each variable."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypedDict

import numpy as np

from ....values.cells import Cells
from ...analysis import Analysis
from ...draft import Identity
from ...layout import theme
from ...layout.formulas import defined, over_numbers
from ...layout.refs import Ref, placed_runs
from ...layout.wording import fixed, name_of, rounded
from ...rows import Rows
from .histograms import write_histograms


class Figures(TypedDict, total=False):
    """Each has an entry for each variable."""

    n: Cells
    missing: Cells
    mean: Cells
    population_variance: Cells
    population_deviation: Cells
    sample_variance: Cells
    sample_deviation: Cells
    total_variation: Cells
    coefficient_of_variation: Cells
    min: Cells
    lower_quartile: Cells
    median: Cells
    upper_quartile: Cells
    max: Cells
    range: Cells
    skewness: Cells
    kurtosis: Cells
    standard_error: Cells
    histogram_edges: Cells
    histogram_counts: Cells
    """Bins by the first variables. A bin ends at its edge, and includes it."""


_MOST_SPELLED_OUT = 3
# The key, the label, the formula, and which kind of quantity it is.
_STATISTICS = [
    ("n", "Count, n", "COUNT({x})", "count"),
    ("missing", "Blank or text", "{total}-COUNT({x})", "count"),
    ("mean", "Mean", "AVERAGE({x})", "level"),
    ("population_variance", "Population variance", "VARP({x})", "square"),
    ("population_deviation", "Population standard deviation", "STDEVP({x})", "spread"),
    ("sample_variance", "Sample variance", "VAR({x})", "square"),
    ("sample_deviation", "Sample standard deviation", "STDEV({x})", "spread"),
    ("total_variation", "Total variation", "DEVSQ({x})", "total"),
    ("coefficient_of_variation", "Coefficient of variation", "STDEV({x})/ABS(AVERAGE({x}))", "variation"),
    ("min", "Minimum", "MIN({x})", "datum"),
    ("lower_quartile", "Lower quartile", "QUARTILE({x},1)", "level"),
    ("median", "Median", "MEDIAN({x})", "level"),
    ("upper_quartile", "Upper quartile", "QUARTILE({x},3)", "level"),
    ("max", "Maximum", "MAX({x})", "datum"),
    ("range", "Range", "MAX({x})-MIN({x})", "datum"),
    ("skewness", "Skewness", "IF(MAX({x})>MIN({x}),SKEW({x}),NA())", "ratio"),
    ("kurtosis", "Excess kurtosis", "IF(MAX({x})>MIN({x}),KURT({x}),NA())", "ratio"),
    ("standard_error", "Standard error of the mean", "STDEV({x})/SQRT(COUNT({x}))", "spread"),
]


def _styles(numbers: Cells) -> dict[str, theme.Style]:
    numbers = numbers[np.isfinite(numbers)]
    spread = numbers.std() if np.ptp(numbers) else 0.0
    sizes = {"level": np.abs(numbers).max(), "spread": spread, "square": spread**2, "total": spread**2 * len(numbers)}
    variation = theme.RATIO if spread < 1e5 * abs(numbers.mean()) else theme.SCIENTIFIC
    plain = {"count": theme.WHOLE, "datum": theme.as_typed(numbers), "ratio": theme.RATIO, "variation": variation}
    return plain | {kind: theme.measure(size) for kind, size in sizes.items()}


def _write(rows: Rows) -> None:
    draft, say = rows.draft, rows.draft.say
    page = draft.page("Summary", "Summary statistics")
    page.sentence(say("Each variable counts all its numbers, also in rows that other sheets leave out."))
    page.header(say("Statistic"), rows.names)
    page.freeze(1)
    styles, lines = [_styles(variable.numbers) for variable in rows.variables], {}
    for key, label, formula, kind in _STATISTICS:
        lines[key] = page.labelled([say(label)], rows.m)
        for at, run in placed_runs([variable.cells for variable in rows.variables]):
            text = defined(formula.format(x=run.across, total=rows.source.total))
            page.fill(lines[key].part(0, at, 1, run.width), text, [own[kind] for own in styles[at : at + run.width]])
    page.row += 1
    page.sentence(say("The coefficient of variation uses the sample standard deviation."))
    page.sentence(say("A dash marks what is not defined. Skewness needs three numbers that vary, and kurtosis four."))
    draft.publish("summary", 1, **lines)
    write_histograms(rows, page, lines["min"], lines["max"])
    _find(rows, lines)
    draft.check(_identities(rows, lines))


def _find(rows: Rows, lines: dict[str, Ref]) -> None:
    for at, name in enumerate(rows.names if rows.m <= _MOST_SPELLED_OUT else ()):
        figures = {key: rounded(lines[key][at]) for key in ("mean", "sample_deviation", "min", "max")}
        template = "{name} has mean {mean} and standard deviation {sample_deviation}, from {min} to {max}."
        rows.draft.find(template, name=name, **figures)
    if rows.m > _MOST_SPELLED_OUT:
        skewness = lines["skewness"]
        names = [name_of(end, skewness, rows.heads, rows.longest_name) for end in ("MIN", "MAX")]
        low, high = fixed(f"MIN({skewness})"), fixed(f"MAX({skewness})")
        template = "Skewness runs from {low} ({first}) to {high} ({last})."
        rows.draft.find(template, low=low, high=high, first=names[0], last=names[1])


def _identities(rows: Rows, summary: dict[str, Ref]) -> Iterator[Identity]:
    a, b, c = rows.draft.trials
    for at, run in placed_runs([variable.cells for variable in rows.variables]):
        x, names = run.across, rows.names[at : at + run.width]
        n, mean, sxx = (summary[key].col(at).across for key in ("n", "mean", "total_variation"))
        squares, y = f"SUMSQ({x})", over_numbers(x, f"{b}*{x}-{a}")
        about_c, parts = f"SUM({over_numbers(x, f'({x}-{c})^2')})", f"{sxx}+{n}*({mean}-{c})^2"
        y_squares = f"{b}^2*{squares}+{n}*{a}^2"
        for claim, left, right, scale in [
            ("Σ(x − x̄) = 0", f"SUM({over_numbers(x, f'{x}-{mean}')})", 0, f"SQRT({n}*{squares})"),
            ("Σ(x − c)² = Σ(x − x̄)² + n(x̄ − c)²", about_c, parts, f"{squares}+{n}*{c}^2"),
            ("For y = bx − a: ȳ = b·x̄ − a", f"AVERAGE({y})", f"{b}*{mean}-{a}", f"SQRT(({y_squares})/{n})"),
            ("For y = bx − a: Syy = b²·Sxx", f"DEVSQ({y})", f"{b}^2*{sxx}", y_squares),
            ("Sxx = Σx² − n·x̄²", sxx, f"{squares}-{n}*{mean}^2", squares),
        ]:
            yield Identity(claim, left, right, scale, names, f"COUNT({x})>0", left_is_array=left != sxx)


ANALYSIS = Analysis("summary", "Summary statistics", _write)
