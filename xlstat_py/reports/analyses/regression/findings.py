"""A regression in words."""

from __future__ import annotations

from ...layout import theme
from ...layout.pages import Page
from ...layout.refs import Ref
from ...layout.wording import Live, fixed, literal, name_of, p_value, percent, rounded, term, whole
from ...rows import Rows
from .linear import Regression

HIGH_VIF, HIGH_COOK = 10, 0.5
_MOST_TERMS = 30


def write_equation(rows: Rows, page: Page, left: str, coefficients: Ref, names: list[str]) -> None:
    shown = names[:_MOST_TERMS]
    pieces = [literal(f"{left} = "), f'IF({coefficients[0]}<0,"−","")', rounded(f"ABS({coefficients[0]})").formula]
    pieces += [term(coefficients[at], name) for at, name in enumerate(shown, 1)] + ['" + …"'] * (shown != names)
    sample = f"{left} = 000.000" + "".join(f" + 000.000 × {name}" for name in shown)
    page.section(rows.draft.say("The fitted equation"))
    cell = page.sentence(Live(f'IFERROR({page.local("&".join(pieces))},"")', sample), theme.FINDING)
    rows.draft.current.findings.append(Live(str(cell), sample))


def find_predictors(rows: Rows, p_values: Ref, statistics: Ref, inflations: Ref) -> None:
    """From the columns of the table of coefficients, which start with the intercept."""
    draft, k = rows.draft, p_values.height - 1
    p, sizes, vif = (column.part(1, 0, k, 1) for column in (p_values, statistics, inflations))
    names = Ref(p.sheet, p.rect._replace(left=0, right=1))
    if k > 1:
        at = f"MATCH(IF(MAX({sizes})>=-MIN({sizes}),MAX({sizes}),MIN({sizes})),{sizes},0)"
        draft.find(
            "Predictors with p < 0.05: {count} of {k}. The evidence is strongest for {name} ({p}).",
            count=whole(f"SUMPRODUCT(--({p}<0.05))"),
            k=k,
            name=Live(f"INDEX({names},{at})", rows.longest_name),
            p=p_value(f"INDEX({p},{at})"),
        )
        template = "{name} has a VIF of {vif}: the predictors overlap, so their separate effects are uncertain."
        name = name_of("MAX", vif, names, rows.longest_name)
        draft.warn(template, f"MAX({vif})>{HIGH_VIF}", name=name, vif=fixed(f"MAX({vif})", 1))


def find_linear(fit: Regression) -> None:
    draft, rows, y, cook = fit.draft, fit.rows, fit.rows.names[fit.response], fit.residuals.cook
    draft.find(
        "The model explains {share} of the variance of {y} (F = {f}, {p}), with a standard error of {error}.",
        share=percent(fit.r2),
        y=y,
        f=fixed(fit.f),
        p=p_value(fit.p),
        error=rounded(fit.standard_error),
    )
    write_equation(rows, fit.page, y, fit.coefficients, [rows.names[at] for at in fit.predictors])
    find_predictors(rows, fit.p_values, fit.t, fit.inflations)
    # Without autocorrelation the statistic is about 2, with a standard error of 2/√n.
    is_far = f"ABS({fit.watson}-2)>MAX(0.5,4/SQRT({rows.n}))"
    template = "Durbin-Watson is {value}: autocorrelation. If the rows' order matters, do not trust the p-values."
    draft.warn(template, is_far, value=fixed(fit.watson))
    draft.warn(
        "Influential rows: {count}. Sample {name} pulls the fit most, with a Cook's distance of {value}.",
        f"MAX({cook})>{HIGH_COOK}",
        count=whole(f'COUNTIF({cook},">"&{HIGH_COOK})'),
        name=name_of("MAX", cook, rows.labels, rows.longest_labels[-1]),
        value=fixed(f"MAX({cook})"),
    )
