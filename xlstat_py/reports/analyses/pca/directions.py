"""The components written out as equations, and a direction for the reader to try against the first."""

from __future__ import annotations

from ...draft import Identity
from ...layout import theme
from ...layout.formulas import defined, zero_filled
from ...layout.wording import Live, literal, times
from .components import Pca

_MOST_TERMS, _MOST_EQUATIONS = 20, 8


def write_equations(pca: Pca) -> None:
    page, say, names = pca.page, pca.draft.say, pca.rows.names
    if len(names) > _MOST_TERMS:
        return
    page.section(say("The components as equations"))
    if pca.draft.options.covariance:
        page.sentence(say("Each variable stands for its deviation from its mean."))
    else:
        page.sentence(say("Each variable stands for its z-score."))
    for at, title in enumerate(pca.titles[: min(max(pca.kept_now, 2), _MOST_EQUATIONS)]):
        pieces = [literal(f"{title} =")]
        for row, name in enumerate(names):
            weight, plus = pca.vectors.cell(row, at), '" + "' if row else '" "'
            pieces += [f'IF({weight}<0," − ",{plus})', f"FIXED(ABS({weight}),3)", literal(times(name))]
        sample = title + "".join(f" + 0.000 × {name}" for name in names)
        page.sentence(Live(f'IFERROR({"&".join(pieces)},"")', sample), theme.FINDING)


def write_trial(pca: Pca) -> None:
    draft, page, say, names = pca.draft, pca.page, pca.draft.say, pca.rows.names
    remark = say("Type any weights. Scaled to length 1, they never give more variance than the first component.")
    weights = page.matrix(say("A direction to try"), names, [say("Weight")], remark)
    draft.setting(page, weights, "direction", [1.0] * len(names), theme.GENERAL, names)
    a, style = zero_filled(weights), theme.measure(pca.size)
    variance = page.labelled([say("Its variance, aᵀΩa")], 1)
    page.fill(variance, defined(f"SUMPRODUCT({a},MMULT({pca.omega},{a}))/SUMSQ({weights})"), style, array=True)
    page.line(say("The first eigenvalue, λ₁"), pca.values[0], style)
    draft.publish("pca", 0, trial_variance=variance)
    largest, claim = f"MAX({variance},{pca.values[0]})", "No direction has more variance: max(aᵀΩa, λ₁) = λ₁"
    draft.check([Identity(claim, largest, pca.values[0], pca.trace, when=f"ISNUMBER({variance})")])
