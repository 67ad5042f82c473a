"""Three ways to put variables on one scale."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, TypedDict

import numpy as np

from ...tables import Note
from ...values.cells import Cells
from ..analysis import Analysis
from ..draft import Identity
from ..layout import theme
from ..layout.formulas import cross_products, defined, zero_filled
from ..layout.refs import Ref
from ..rows import Rows
from ..selection import Selection
from .correlation import matrices_of

MOST_VALUES = 50_000
"""The sheet is three times the size of the data, so a larger table gets it only on request."""


class Figures(TypedDict, total=False):
    """Each is rows by variables."""

    z_scores: Cells
    range_standardized: Cells
    range_normalized: Cells


class Standardized(NamedTuple):
    z_scores: Ref
    range_standardized: Ref
    range_normalized: Ref


def _is_short(selection: Selection) -> bool:
    return len(selection.complete) * len(selection.variables) <= MOST_VALUES


def _in_place_of_the_sheet(rows: Rows) -> None:
    """The caller still gets the figures."""
    template = "Past {limit:,} values the sheet of standardised data is made only if --only names it."
    rows.draft.notes.append(Note(template, limit=MOST_VALUES))
    x, varies = np.full((rows.height, rows.m), np.nan), np.where(rows.spreads, 1, np.nan)
    x[rows.selection.complete.nonzero()] = rows.numbers
    centred, extent = x - rows.numbers.mean(axis=0), np.ptp(rows.numbers, axis=0) * varies
    scaled = centred / (rows.spreads * varies), centred / extent, (x - rows.numbers.min(axis=0)) / extent
    rows.draft.figures["standardized"] = dict(zip(Standardized._fields, scaled, strict=True))


def _write(rows: Rows) -> None:
    draft = rows.draft
    if not draft.options.only and not _is_short(rows.selection):
        return _in_place_of_the_sheet(rows)
    page, say, x = rows.page("Standardized", "Standardised data"), draft.say, rows.x
    rows.warn_of_constants(page)
    listing = rows.listing(page, grouped=True, lines=[say("Subtracted"), say("Divided by")])
    extent, linear = "MAX({x})-MIN({x})", "({x}-{centre})/{scale}"
    methods = [
        (say("z-score: (x − mean) / σ"), "{mean}", "{deviation}", "STANDARDIZE({x},{centre},{scale})"),
        (say("Range standardisation: (x − mean) / range"), "{mean}", extent, linear),
        (say("Range normalisation: (x − min) / range"), "MIN({x})", extent, linear),
    ]
    blocks = []
    for title, centre, scale, formula in methods:
        cells = listing.columns(rows.names, title)
        centres, scales = listing.line(cells, 0), listing.line(cells, 1)
        moments = {"x": x.across, "mean": rows.means.across, "deviation": rows.deviations.across}
        styles = [theme.measure(size)._replace(bold=True) for size in rows.sizes]
        page.fill(centres, centre.format(**moments), styles)
        page.fill(scales, scale.format(**moments), styles)
        scaled = formula.format(x=x.each, centre=centres.across, scale=scales.across)
        blocks.append(page.fill(cells, rows.if_used(defined(scaled)), theme.RATIO))
    result = Standardized(*blocks)
    draft.publish("standardized", 2, **result._asdict())
    draft.check(_identities(rows, result))


def _identities(rows: Rows, scaled: Standardized) -> Iterator[Identity]:
    divisor, z, matrices = rows.draft.divisor, scaled.z_scores, matrices_of(rows)
    column, normalised = z.across, scaled.range_normalized.across
    for claim, left, right, scale in [
        ("z-scores have mean 0", f"AVERAGE({column})", 0, 1),
        ("z-scores have variance 1", f"{divisor.variance}({column})", 1, 1),
        ("Range-normalised values start at exactly 0", f"MIN({normalised})", 0, 0),
        ("Range-normalised values end at exactly 1", f"MAX({normalised})", 1, 0),
    ]:
        yield Identity(claim, left, right, scale, rows.names, f"{rows.deviations.across}>0")
    varying = [at for at in range(rows.m) if rows.spreads[at]]
    for at in varying[:1]:
        x, deviation = rows.x.col(at), rows.deviations[at]
        entered = f"IF(ISNUMBER({x}),STANDARDIZE({x},{rows.means[at]},{deviation}),0)"
        claim = "STANDARDIZE as one array formula gives the same z-scores"
        yield Identity(claim, entered, zero_filled(z.col(at)), 1, rows.names[at], f"{deviation}>0", True)
    for i, j in pairwise(varying[:2]):
        r, u, v = matrices.correlation.cell(i, j), z.col(i), z.col(j)
        for claim, side in [
            ("z-scores keep the correlation", f"CORREL({u},{v})"),
            ("The covariance of z-scores is the correlation", f"{divisor.covariance}({u},{v})"),
            ("The cosine of z-scores is the correlation", f"SUMPRODUCT({u},{v})/SQRT(SUMSQ({u})*SUMSQ({v}))"),
        ]:
            yield Identity(claim, side, r, 1, f"{rows.names[i]}, {rows.names[j]}", _both_vary(rows, i, j))
    covariances = f"{cross_products(zero_filled(z))}/{rows.divisor}"
    claim = "The covariance matrix of z-scores is the correlation matrix"
    yield Identity(claim, covariances, zero_filled(matrices.correlation), when=f"{rows.n}>1", of_matrices=True)


def _both_vary(rows: Rows, i: int, j: int) -> str:
    return f"{rows.deviations[i]}*{rows.deviations[j]}>0"


ANALYSIS = Analysis("standardized", "Standardised data", _write)
