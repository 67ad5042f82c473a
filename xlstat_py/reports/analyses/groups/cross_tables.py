"""The groups against each other column of groups, with Pearson's χ² test of independence."""

from __future__ import annotations

from ....tables import Note
from ....values.phrases import listed
from ...categories import Categories
from ...draft import Figure, Identity
from ...layout import theme
from ...layout.formulas import defined, over_numbers
from ...layout.pages import Page
from ...layout.refs import Ref
from ...layout.wording import fixed, p_value
from ...rows import Rows

MOST_TABLES, SMALL_COUNT = 10, 5


def write_cross_tables(rows: Rows, groups: Categories) -> None:
    draft, crossed = rows.draft, rows.selection.crossed
    if crossed:
        page = draft.page("Cross tables", "Cross tables and χ² tests")
        if others := [column.name for column in crossed[MOST_TABLES:]]:
            template = "Only {limit} cross tables are made. To choose among the rest, give --columns: {names}."
            draft.explain(page, Note(template, limit=MOST_TABLES, names=listed(others)))
        for column in crossed[:MOST_TABLES]:
            _write_table(rows, page, groups, Categories(rows.source, column, follow=True))


def _grid(page: Page, title: str, down: Categories, across: Categories) -> Ref:
    page.section(title)
    heads = page.header(down.name, [*across.levels.names, ""])
    page.fill(heads, f"TRANSPOSE({across.labels})", theme.HEADER, array=True)
    page.make_room([down.longest])
    page.fill(page.at(page.row, 0, down.slots), down.labels.down, down.style)
    return page.take(down.slots, across.slots)


def _write_totals(page: Page, counts: Ref, title: str) -> None:
    bold, beside = theme.WHOLE._replace(bold=True), counts.col(counts.width)
    page.column_titles(beside.cell(-1, 0), [title])
    page.fill(beside, f'IF(COUNT({counts.down})>0,SUM({counts.down}),"")', bold)
    page.line(title, f'IF(COUNT({counts.across})>0,SUM({counts.across}),"")', bold, counts.width + 1)


def _write_table(rows: Rows, page: Page, down: Categories, across: Categories) -> None:
    draft, say, pair = rows.draft, rows.draft.say, {"first": down.name, "second": across.name}
    counts = _grid(page, say("{first} by {second}", **pair), down, across)
    _write_totals(page, counts, say("Total"))
    expected = _grid(page, say("Expected counts"), down, across)
    for at in range(across.slots):
        count = f"COUNTIFS({down.codes},{down.numbers.down},{across.codes},{at + 1})"
        page.fill(counts.col(at), f'IF(OR({down.labels.down}="",{across.labels[at]}=""),"",{count})', theme.WHOLE)
    product = f"SUM({counts.down})*SUM({counts.across})"
    page.fill(expected, f'IF({product}>0,{product}/SUM({counts}),"")', theme.STATISTIC)
    page.row += 1
    figures = {}

    def line(key: str, label: str, formula: str, style: theme.Style, when: str | None = None) -> Ref:
        figures[key] = page.fill(page.labelled([say(label)], 1), defined(formula, when), style, array=True)
        return figures[key]

    height = "+".join(f"(SUM({counts.row(at)})>0)" for at in range(down.slots))
    width = "+".join(f"(SUM({counts.col(at)})>0)" for at in range(across.slots))
    df = line("df", "Degrees of freedom", f"MAX(0,{height}-1)*({width}-1)", theme.WHOLE)
    gap = f"ABS({counts}-{expected})"
    chi2 = line(
        "chi2", "Pearson's χ²", f"SUM({over_numbers(expected, f'{gap}^2/{expected}')})", theme.STATISTIC, f"{df}>0"
    )
    p = line("p_value", "p-value", f"CHIDIST({chi2},{df})", theme.PROBABILITY)
    if down.count == across.count == 2:
        corrected = f"SUM({over_numbers(expected, f'({gap}>0.5)*({gap}-0.5)^2/{expected}')})"
        line("yates_p_value", "With Yates's correction", f"CHIDIST({corrected},1)", theme.PROBABILITY, f"{df}=1")
    v = line("cramers_v", "Cramér's V", f"SQRT({chi2}/SUM({counts})/(MIN({height},{width})-1))", theme.RATIO)
    page.warning(f"{df}=0", say("There is no test: it needs two levels of each column."))
    draft.find(
        "{first} by {second}: χ² = {chi2}, {p}, Cramér's V = {v}.", **pair, chi2=fixed(chi2), p=p_value(p), v=fixed(v)
    )
    template = "{first} by {second} has small expected counts, down to {least}, so its χ² test is unreliable."
    is_small = f"AND({df}>0,MIN({expected})<{SMALL_COUNT})"
    draft.warn(template, is_small, page, **pair, least=fixed(f"MIN({expected})", 1))
    other_way = f"SUM({over_numbers(expected, f'{counts}^2/{expected}')})-SUM({counts})"
    draft.check([Identity("χ² = Σ(O²/E) − n", chi2, other_way, f"{chi2}+SUM({counts})", across.name, f"{df}>0")])
    matrices = {"counts": counts, "expected": expected}
    draft.figures["cross_tables"][across.name] = {
        "levels": across.levels.names,
        **{key: Figure(cells.part(0, 0, down.count, across.count), 2) for key, cells in matrices.items()},
        **{key: Figure(cell, 0) for key, cell in figures.items()},
    }
