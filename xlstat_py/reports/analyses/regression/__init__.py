"""Regression: least squares, or logistic for an outcome with two values."""

from __future__ import annotations

from ....tables import Note
from ....values.phrases import listed
from ...analysis import Analysis
from ...layout.pages import Page
from ...rows import Rows, complete_rows
from .design import design_of
from .figures import Figures, Line, Logistic
from .findings import find_linear
from .identities import of_regression
from .least_squares import MOST_PREDICTORS, independent
from .linear import Regression
from .logistic import LogisticRegression
from .predictions import predict_linear, predict_logistic

__all__ = ["ANALYSIS", "Figures", "Line", "Logistic"]


def _predictors(rows: Rows, page: Page, candidates: list[int]) -> list[int]:
    """Those that can be used. If there are none, the page says why."""
    varying = [at for at in candidates if rows.spreads[at]]
    if not varying:
        problem = Note("There is no regression: it needs a second variable that is not constant.")
    elif len(varying) >= len(rows.numbers):
        problem = Note("There is no regression: it needs more rows than predictors. Choose fewer with --columns.")
    elif len(varying) > MOST_PREDICTORS:
        template = "There is no regression: LINEST takes at most {count} predictors. Choose fewer with --columns."
        problem = Note(template, count=MOST_PREDICTORS)
    else:
        predictors = independent(rows.numbers, candidates)
        if dropped := [rows.names[at] for at in candidates if at not in predictors]:
            template = "Left out of the regression, as constant or a linear combination of earlier predictors: {names}."
            rows.draft.explain(page, Note(template, names=listed(dropped)))
        return predictors
    rows.draft.explain(page, problem)
    return []


def _write(rows: Rows) -> None:
    draft, is_binary, design = rows.draft, rows.selection.is_binary, design_of(rows)
    title = "Logistic regression" if is_binary else "Least-squares regression"
    variables = [*(term.variable for term in design.terms), design.y]
    if len(complete_rows(variables)) < 2:
        problem = Note("There is no regression: it needs more rows than predictors. Choose fewer with --columns.")
        return draft.explain(draft.page("Regression", title), problem)
    if {variable.cells for variable in variables} != {variable.cells for variable in rows.variables}:
        rows = Rows(rows.source, "Regression rows", variables)
    page, places = rows.page("Regression", title), [variable.cells for variable in rows.variables]
    page.freeze()
    *candidates, response = (places.index(variable.cells) for variable in variables)
    if not (predictors := _predictors(rows, page, candidates)):
        return None
    terms = [design.terms[candidates.index(at)] for at in predictors]
    if is_binary:
        predict_logistic(LogisticRegression(rows, page, predictors, response), terms)
    else:
        fit = Regression(rows, page, predictors, response)
        find_linear(fit)
        predict_linear(fit, terms)
        draft.check(of_regression(fit))
    for name, baseline in design.baselines.items():
        draft.find("The levels of {name} are compared with {baseline}.", name=name, baseline=baseline)
        page.sentence(draft.current.findings[-1])


ANALYSIS = Analysis(
    "regression",
    "Regression",
    _write,
    ("Regression_Coefficients", "Regression_StdErrors", "Logistic_Coefficients"),
    option="y",
    has_columns=lambda selection: selection.y,
)
