"""Whether the variables are correlated enough for components: the KMO measure and Bartlett's test."""

from __future__ import annotations

from ....tables import Note
from ...draft import Draft
from ...layout import theme
from ...layout.formulas import cross_products, defined, diagonal_of, is_invertible
from ...layout.pages import Page
from ...layout.refs import Ref
from ...layout.wording import fixed
from ...rows import Rows

LOW_KMO = 0.6


def write_adequacy(draft: Draft, rows: Rows, page: Page, working: Page, correlation: Ref) -> None:
    say, names, n = draft.say, rows.names, rows.n
    page.section(say("Sampling adequacy"))
    if (rows.spreads > 0).sum() >= len(rows.numbers):
        draft.explain(page, Note("KMO and Bartlett's test need more rows than variables."))
        return
    padded = working.matrix(say("Correlation, with a constant variable as unrelated to the others"), names, names)
    on_diagonal = f"EXACT({padded.cell(0, -1).down},{padded.cell(-1, 0).across})"
    working.fill(padded, f"IF({on_diagonal},1,N({correlation.each}))", theme.RATIO)
    inverse = working.matrix(say("Inverse of the correlation matrix"), names, names)
    working.fill(inverse, defined(f"MINVERSE({padded})"), theme.RATIO, array=True)
    diagonal = working.line(say("Diagonal"), diagonal_of(inverse), theme.RATIO, rows.m)
    partial = working.matrix(say("Partial correlations, with their signs reversed"), names, names)
    working.fill(partial, defined(f"{inverse}/SQRT({cross_products(diagonal)})"), theme.RATIO, array=True)
    working.row += 1
    p = working.line(say("Variables that vary"), f'COUNTIF({rows.deviations},">0")', theme.WHOLE)
    solvable = working.line(say("Can be solved"), f"AND({n}>{p},{p}>1,{is_invertible(diagonal)})", theme.GENERAL)

    def measure(simple: object, partials: object, ones: int) -> str:
        return defined(f"(SUMSQ({simple})-{ones})/(SUMSQ({simple})+SUMSQ({partials})-{2 * ones})", solvable)

    kmo = page.line(say("Kaiser-Meyer-Olkin (KMO)"), measure(padded, partial, rows.m), theme.RATIO)
    statistic = defined(f"-({n}-1-(2*{p}+5)/6)*LN(MIN(1,MDETERM({padded})))", solvable)
    chi2 = page.line(say("Bartlett's test, χ²"), statistic, theme.STATISTIC)
    freedom = page.line(say("Degrees of freedom"), f"{p}*({p}-1)/2", theme.WHOLE)
    p_value = page.line(say("p-value"), defined(f"CHIDIST({chi2},{freedom})"), theme.PROBABILITY)
    text = "KMO and Bartlett's test are not defined: the variables are collinear, or too many for the rows."
    page.warning(f"NOT({solvable})", say(text))
    page.header(say("Variable"), [say("KMO")])
    each = page.fill(page.labelled(names, 1), measure(padded.down, partial.down, 1), theme.RATIO)
    template = "KMO is only {kmo}: the variables share too little for components to sum them up well."
    draft.warn(template, f"AND({p}>2,{kmo}+0<{LOW_KMO})", kmo=fixed(kmo, 3))
    draft.publish("pca", 0, kmo=kmo, bartlett_chi2=chi2, bartlett_df=freedom, bartlett_p_value=p_value)
    draft.publish("pca", 1, kmo_per_variable=each)
