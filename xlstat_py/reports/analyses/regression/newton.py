"""The working of logistic regression: Newton's method, with one array formula for each step.

It works on z-scores, after a column that is 1 in the rows in use. A row that is left out is 0 throughout.
"""

from __future__ import annotations

from typing import NamedTuple

from ...layout import theme
from ...layout.formulas import cross_products, defined
from ...layout.refs import Ref
from ...rows import Rows

_STEPS = 24
"""Data that have a best fit need 4 to 15. With separation each step adds about 1, and so never settles."""


class Steps(NamedTuple):
    """By terms, from the intercept."""

    x: Ref
    weights: Ref
    """The row of coefficients for `x`."""
    coefficients: Ref
    covariance: Ref
    """These two are for the data's own units."""
    inflations: Ref
    settled: Ref


def probability(logit: object) -> str:
    """1/(1+EXP(-x)) in a form that cannot overflow."""
    return f"(1+TANH(({logit})/2))/2"


def write_steps(rows: Rows, predictors: list[int], response: int) -> Steps:
    page, say, plain = rows.draft.working("Regression working"), rows.draft.say, theme.SCIENTIFIC
    terms = [say("Intercept"), *(rows.names[at] for at in predictors)]
    settled = page.labelled([say("Settled")], 1)
    steps = page.matrix(say("Newton's steps, on z-scores"), terms, [str(step) for step in range(_STEPS + 1)])
    last, weights = steps.col(_STEPS), page.matrix(say("Coefficient"), [""], terms)
    to_units, scaled, covariance, inflations = (
        page.matrix(say(title), terms, terms)
        for title in ("From z-scores to the data's units", "Covariance on z-scores", "Covariance", "VIF")
    )
    coefficients = page.matrix(say("Coefficient"), terms, [""])
    page.row += 1
    listing = rows.listing(page)
    page.sheet.frozen = (1, 0)
    x, y = listing.columns(terms), listing.columns([rows.names[response]])
    page.fill(x.col(0), rows.used.down, theme.WHOLE)
    page.fill(y, f"N({rows.x.col(response).down})", theme.WHOLE)
    for col in range(len(terms)):
        page.write(to_units.col(col), [float(row == col == 0) for row in range(len(terms))], plain)
    for place, at in enumerate(predictors, 1):
        page.fill(x.col(place), rows.z_score(at), theme.RATIO)
        page.fill(to_units.cell(place, place), defined(f"1/{rows.deviations[at]}"), plain)
        page.fill(to_units.cell(0, place), defined(f"-{rows.means[at]}/{rows.deviations[at]}"), plain)

    def inverse_information(b: Ref) -> str:
        return f"MINVERSE(MMULT(TRANSPOSE({x}*(1-TANH(MMULT({x},{b})/2)^2)/4),{x}))"

    page.write(steps.col(0), [0.0] * len(terms), plain)
    for step in range(_STEPS):
        b = steps.col(step)
        gradient = f"MMULT(TRANSPOSE({x}),{y}-{probability(f'MMULT({x},{b})')})"
        page.fill(steps.col(step + 1), defined(f"{b}+MMULT({inverse_information(b)},{gradient})"), plain, array=True)
    for cells, formula in [
        (weights, f"TRANSPOSE({last})"),
        (coefficients, f"MMULT({to_units},{last})"),
        (scaled, inverse_information(last)),
        (covariance, f"MMULT(MMULT({to_units},{scaled}),TRANSPOSE({to_units}))"),
        (inflations, f"MINVERSE({cross_products(x)}/{rows.divisor})"),
    ]:
        page.fill(cells, defined(formula), plain, array=True)
    is_still = f"MAX(ABS({last}-{steps.col(_STEPS - 1)}))<1E-8*(1+MAX(ABS({last})))"
    page.fill(settled, f"IFERROR(AND({is_still},MAX(ABS({scaled}))<1E+8),FALSE)", theme.GENERAL, array=True)
    return Steps(x, weights, coefficients, covariance, inflations, settled)
