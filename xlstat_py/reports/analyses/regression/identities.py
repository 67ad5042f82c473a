"""The identities of least squares."""

from __future__ import annotations

from collections.abc import Iterator

from ...draft import Identity
from ...layout.formulas import number_across, over_numbers
from .linear import Regression


def of_regression(fit: Regression) -> Iterator[Identity]:
    rows, work, (a, b, _) = fit.rows, fit.working, fit.draft.trials
    n, y, y_mean, squares, freedom = rows.n, fit.y, fit.y_mean, fit.squares, fit.freedom
    x, x_mean = rows.x.col(fit.predictors[0]), rows.means[fit.predictors[0]]
    pair = f"{rows.names[fit.predictors[0]]}, {rows.names[fit.response]}"
    sxx, sxy, syy = f"DEVSQ({x})", f"SUMPRODUCT({work.x.col(0)},{work.y})", f"DEVSQ({y})"
    q = f"SUM({over_numbers(x, f'({y}-{a}-{b}*{x})^2')})"
    completed = f"{n}*({a}-({y_mean}-{b}*{x_mean}))^2+{sxx}*({b}-{sxy}/{sxx})^2+{syy}-{sxy}^2/{sxx}"
    raw = f"SUMPRODUCT({x},{y})-{n}*{x_mean}*{y_mean}"
    # Rounding errors grow as the predictors come close to collinear.
    slack = f"(1+MAX({work.inflations})/10^5)"
    through_means = f"{fit.coefficients[0]}+SUMPRODUCT({work.slopes},{work.means})"
    terms = f"SQRT(SUMSQ({y})/{n})+SUMPRODUCT(ABS({work.slopes}*{work.means}))"
    for claim, left, right, scale, subject in [
        ("Sxy = Σxy − n·x̄·ȳ", sxy, raw, f"SQRT(SUMSQ({x})*SUMSQ({y}))", pair),
        ("Q(a, b) = n(a − (ȳ − b·x̄))² + Sxx(b − Sxy/Sxx)² + Syy − Sxy²/Sxx", q, completed, f"{q}+{syy}", pair),
        (
            "Sums of squares: total = regression + residual",
            squares[2],
            f"{squares[0]}+{squares[1]}",
            f"{syy}*{slack}+SUMSQ({y})/10^15",
            "",
        ),
        ("Degrees of freedom: total = regression + residual", freedom[2], f"{freedom[0]}+{freedom[1]}", 0, ""),
        ("The fit passes through the means", through_means, y_mean, terms, ""),
        (
            "Leverages sum to the number of coefficients",
            f"SUM({fit.residuals.leverage})",
            fit.k + 1,
            f"{fit.k}*{slack}",
            "",
        ),
    ]:
        yield Identity(claim, left, right, scale, subject, work.solvable)
    length, inflation, names = work.lengths.across, work.inflations.across, [rows.names[at] for at in fit.predictors]
    product = f"SUMPRODUCT({work.x.across},{fit.residuals.residuals})/{length}"
    scale = f"SQRT({syy})*{slack}+SQRT(SUMSQ({y}))/10^6"
    yield Identity("Residuals are uncorrelated with the predictor", product, 0, scale, names, work.solvable)
    shown = f"INDEX({fit.errors},1+{number_across(work.lengths)})"
    error, scale = f"{fit.standard_error}*SQRT({inflation})/{length}", f"({scale})*SQRT({inflation})/{length}"
    when = f"AND({work.solvable},{freedom[1]}>0)"
    yield Identity("Standard error of a slope = s·√(VIF / Sxx)", shown, error, scale, names, when)
