"""Rows to type new cases into, and what the regression predicts for them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....values.cells import Scalar
from ...layout import theme
from ...layout.formulas import defined
from ...layout.pages import Page
from ...layout.refs import Ref
from ...rows import Rows
from .design import Term
from .linear import Regression
from .logistic import LogisticRegression
from .newton import probability

_CASES = 5


class _Cases(NamedTuple):
    page: Page
    working: Page
    x: Ref
    """Cases by terms, after a column of 1. A term that is not filled in is text."""
    results: Ref

    def fill(self, cells: Ref, formula: str, style: theme.Style) -> Ref:
        page = self.page if cells.sheet == self.page.name else self.working
        return page.fill(cells, f'IF(COUNT({self.x.down})={self.x.width},{defined(formula)},"")', style)

    def beside(self, width: int, after: Ref) -> Ref:
        return after.part(0, after.width + 1, _CASES, width)


def _cases(rows: Rows, page: Page, terms: list[Term], titles: list[str]) -> _Cases:
    draft, say = rows.draft, rows.draft.say
    working = draft.working("Prediction working")
    remark = say("Type a value for each predictor into the yellow cells. The first case starts at the means.")
    numbers = [str(case + 1) for case in range(_CASES)]
    inputs = {term.categories.name if term.categories else term.variable.name: term for term in terms}
    typed = page.matrix(say("Predictions for new cases"), numbers, list(inputs), remark)
    page.row += 1
    page.header("", [say(title) for title in titles])
    results = page.labelled(numbers, len(titles))
    x = working.matrix(say("Term"), numbers, [say("Intercept"), *(term.variable.name for term in terms)])
    working.write(x.col(0), [1.0] * _CASES, theme.WHOLE)
    for at, (name, (variable, groups, _)) in enumerate(inputs.items()):
        first: Scalar = groups.levels.values[0] if groups else float(f"{np.nanmean(variable.numbers):.4g}")
        draft.setting(page, typed.col(at), "cases", [first, *[None] * (_CASES - 1)], theme.GENERAL, [name])
        if groups:
            page.make_room([groups.longest], at + 1)
    for at, (variable, groups, level) in enumerate(terms, 1):
        cell = typed.col(list(inputs).index(groups.name if groups else variable.name)).down
        value = f'IF(ISNUMBER({cell}),{cell},"")'
        if groups:
            code = groups.code_of(f'LOWER(TRIM({cell}&""))')
            value = f'IFERROR(IF({code}>0,IF({code}={level + 1},1,0),""),"")'
        working.fill(x.col(at), value, theme.GENERAL)
    partly = "+".join(f"(COUNTA({typed.row(at)})>0)*(COUNT({x.row(at)})<{x.width})" for at in range(_CASES))
    page.warning(f"{partly}>0", say("A case has no prediction until each predictor has a number or a known level."))
    return _Cases(page, working, x, results)


def predict_linear(fit: Regression, terms: list[Term]) -> None:
    titles = ["Predicted", "Mean, lower limit", "Mean, upper limit", "One case, lower limit", "One case, upper limit"]
    cases, work = _cases(fit.rows, fit.page, terms, titles), fit.working
    style, x = theme.measure(fit.rows.sizes[fit.response]), cases.x.part(0, 1, _CASES, fit.k)
    estimate = cases.fill(cases.results.col(0), f"{fit.coefficients[0]}+SUMPRODUCT({x.down},{work.slopes})", style)
    units = cases.beside(fit.k, x)
    cases.fill(units, f"({x.each}-{work.means.across})/{work.lengths.across}", theme.GENERAL)
    leverage = cases.beside(1, units)
    cases.fill(leverage, f"1/{fit.rows.n}+SUMPRODUCT(MMULT({units.down},{work.inverse}),{units.down})", theme.GENERAL)
    for at, (sign, own) in enumerate([("-", 0), ("+", 0), ("-", 1), ("+", 1)], 1):
        margin = f"TINV(1-{fit.level},{fit.freedom[1]})*{fit.standard_error}*SQRT({own}+{leverage.down})"
        cases.fill(cases.results.col(at), f"{estimate.down}{sign}{margin}", style)
    fit.draft.publish("regression", 2, predictions=cases.results)


def predict_logistic(model: LogisticRegression, terms: list[Term]) -> None:
    cases = _cases(model.rows, model.page, terms, ["Probability", "Lower limit", "Upper limit"])
    x, logit = cases.x.down, cases.beside(1, cases.x)
    cases.fill(logit, f"SUMPRODUCT(MMULT({x},{model.coefficients}))", theme.GENERAL)
    error = cases.fill(
        cases.beside(1, logit), f"SQRT(SUMPRODUCT(MMULT({x},{model.fit.covariance}),{x}))", theme.GENERAL
    )
    for at, sign in enumerate(("+0", "-1", "+1")):
        shifted = f"{logit.down}{sign}*NORMSINV((1+{model.level})/2)*{error.down}"
        cases.fill(cases.results.col(at), probability(shifted), theme.PERCENT)
    model.draft.publish("logistic", 2, predictions=cases.results)
