"""The working of the regression.

LINEST drops no rows. So it is given deviations from the means, with 0 throughout a row that is left out, and no
constant. Such a row adds nothing to any sum, and only the degrees of freedom need correcting.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....values.cells import Cells
from ...draft import Draft
from ...layout import theme
from ...layout.formulas import LARGEST_INFLATION, cross_products, defined, diagonal_of, is_invertible, number_across
from ...layout.refs import Ref, placed_runs
from ...rows import Rows

MOST_PREDICTORS = 64
"""The limit of Excel's LINEST."""


class Working(NamedTuple):
    """Rows have an entry for each predictor."""

    x: Ref
    y: Ref
    """With `x`, the deviations."""
    means: Ref
    lengths: Ref
    """The root of each predictor's total variation."""
    inverse: Ref
    """Of the predictors' correlations."""
    inflations: Ref
    linest: Ref
    slopes: Ref
    """Copied from the coefficients as they are shown, so that the checks test those."""
    solvable: Ref


def independent(numbers: Cells, candidates: list[int]) -> list[int]:
    """Those columns that are neither constant nor a linear combination of earlier ones."""
    centred = numbers - numbers.mean(axis=0)
    varying = [at for at in candidates if np.ptp(numbers[:, at])]
    units = centred[:, varying] / np.linalg.norm(centred[:, varying], axis=0)
    correlation = units.T @ units
    kept: list[int] = []
    for at in range(len(varying)):
        values, vectors = np.linalg.eigh(correlation[np.ix_([*kept, at], [*kept, at])])
        # A tenth of the sheet's own limit, so that what is kept here is also solved there.
        if values[0] > 0 and (vectors**2 / values).sum(axis=1).max() < LARGEST_INFLATION / 10:
            kept.append(at)
    return [varying[at] for at in kept]


def write_working(draft: Draft, rows: Rows, predictors: list[int], response: int, shown_slopes: Ref) -> Working:
    page, say = draft.working("Regression working"), draft.say
    names, k, plain = [rows.names[at] for at in predictors], len(predictors), theme.SCIENTIFIC
    solvable = page.labelled([say("Can be solved")], 1)
    lines = [say("Mean"), say("Root of the total variation"), say("VIF"), say("Slope")]
    table = page.matrix(say("Predictors"), lines, names)
    means, lengths, inflations, slopes = map(table.row, range(len(lines)))
    correlation = page.matrix(say("Correlation"), names, names)
    inverse = page.matrix(say("Inverse of the correlation matrix"), names, names)
    linest = page.matrix(say("LINEST, last predictor first"), [say("Slope"), say("Standard error")], names[::-1])
    page.section(say("Deviations from the mean, with 0 in a row that is left out"))
    listing = rows.listing(page)
    page.sheet.frozen = (1, 0)
    x, y = listing.columns(names), listing.columns([rows.names[response]])
    both, order = x.part(0, 0, x.height, k + 1), [*predictors, response]
    for place, run in placed_runs([rows.x.col(at) for at in order]):
        mean, spread = (line.col(order[place]).across for line in (rows.means, rows.deviations))
        styles = [theme.measure(rows.spreads[at]) for at in order[place : place + run.width]]
        page.fill(
            both.part(0, place, run.height, run.width), f"IF({rows.used.down}*{spread}>0,{run.each}-{mean},0)", styles
        )
    for place, run in placed_runs([rows.means[at] for at in predictors]):
        page.fill(means.part(0, place, 1, run.width), run.each, plain)
    page.fill(slopes, f"INDEX({shown_slopes},{number_across(lengths)})", plain)
    page.fill(inflations, diagonal_of(inverse), plain)
    page.fill(lengths, f"SQRT(SUMSQ({x.across}))", plain)
    page.fill(correlation, defined(f"{cross_products(x)}/{cross_products(lengths)}"), plain, array=True)
    page.fill(inverse, defined(f"MINVERSE({correlation})"), plain, array=True)
    page.fill(linest, defined(f"LINEST({y},{x},FALSE,TRUE)"), plain, array=True)
    page.fill(solvable, f"AND({rows.n}>{k},{is_invertible(inflations)})", theme.GENERAL)
    return Working(x, y, means, lengths, inverse, inflations, linest, slopes, solvable)
