"""Comparisons between samples, which are the rows of the table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypedDict

from ...values.cells import Cells
from ..analysis import Analysis
from ..draft import Identity
from ..layout import theme
from ..layout.formulas import defined
from ..layout.refs import Ref
from ..rows import Rows
from ..selection import Selection

MOST_COMPARED = 30


class Figures(TypedDict, total=False):
    """Two vectors by rows, and matrices of the first rows by the first rows."""

    mean: Cells
    variance: Cells
    covariance: Cells
    similarity: Cells
    cosine: Cells
    distance: Cells


def _suits(selection: Selection) -> bool:
    return selection.labels is not None and len(selection.complete) <= MOST_COMPARED


def _write(rows: Rows) -> None:
    draft = rows.draft
    page, say, x, divisor = rows.page("Samples", "Similarity between samples"), draft.say, rows.x, draft.divisor
    compared = min(rows.height, MOST_COMPARED)
    if compared < rows.height:
        page.sentence(say("The matrices compare the first {count} samples.", count=compared))
    if rows.m == 2:
        page.sentence(say("With two variables, every similarity is 1 or −1."))
    listing = rows.listing(page, grouped=True)
    moments = listing.columns([say("Row mean"), say("Row variance")], say("Each sample"))
    squares = theme.measure(rows.numbers.var(axis=1, ddof=divisor.lost).max())
    means = page.fill(moments.col(0), rows.if_used(f"AVERAGE({x.down})"), theme.measure(rows.sizes.mean()))
    variances = page.fill(moments.col(1), rows.if_used(f"{divisor.variance}({x.down})"), squares)
    draft.publish("samples", 1, mean=means, variance=variances)
    measures = [
        ("covariance", say("Covariance"), divisor.covariance + "({a},{b})", squares),
        ("similarity", say("Similarity: the correlation of two rows"), "CORREL({a},{b})", theme.FINE_RATIO),
        (
            "cosine",
            say("Cosine, without centring"),
            "SUMPRODUCT({a},{b})/SQRT(SUMSQ({a})*SUMSQ({b}))",
            theme.FINE_RATIO,
        ),
        ("distance", say("Distance"), "SQRT(SUMXMY2({a},{b}))", theme.measure(rows.spreads.max())),
    ]
    matrices = {}
    heading = theme.HEADER._replace(number_format=rows.label_style.number_format)
    labels = rows.selection.labels.values[:compared] if rows.selection.labels else []
    for key, title, formula, style in measures:
        cells = matrices[key] = listing.untitled(compared, title).part(0, 0, compared, compared)
        # Today's labels only size the columns, and then give way to formulas.
        page.column_titles(
            listing.line(cells, -1), [str(each or "") for each in [*labels, *[""] * compared][:compared]]
        )
        for at in range(compared):
            page.fill(listing.line(cells, -1)[at], listing.labels[at], heading)
            pair = defined(formula.format(a=x.down, b=x.row(at)))
            page.fill(cells.col(at), f'IF({rows.used.down}*{rows.used[at]}=1,{pair},"")', style)
    draft.publish("samples", 2, **matrices)
    draft.check(_identities(rows, matrices))


def _identities(rows: Rows, matrices: dict[str, Ref]) -> Iterator[Identity]:
    a, b = rows.x.row(0), rows.x.row(1)
    distance, cosine, r = (matrices[key].cell(0, 1) for key in ("distance", "cosine", "similarity"))
    subject, size = rows.draft.say("The first two samples"), f"SUMSQ({a},{b})"
    right = f"{size}-2*SQRT(SUMSQ({a})*SUMSQ({b}))*{cosine}"
    yield Identity(
        "The law of cosines: d² = |a|² + |b|² − 2|a||b|·cos θ",
        f"{distance}^2",
        right,
        size,
        subject,
        f"ISNUMBER({cosine})",
    )
    centred = f"SUMSQ({a}-AVERAGE({a})-{b}+AVERAGE({b}))"
    right = f"DEVSQ({a})+DEVSQ({b})-2*SQRT(DEVSQ({a})*DEVSQ({b}))*{r}"
    yield Identity("For centred rows, cos θ is the correlation", centred, right, size, subject, f"ISNUMBER({r})")


ANALYSIS = Analysis(
    "samples", "Similarity between samples", _write, has_columns=lambda chosen: len(chosen.variables) > 1, suits=_suits
)
