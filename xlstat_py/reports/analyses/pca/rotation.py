"""The kept components after a varimax rotation, and the rows' scores on them."""

from __future__ import annotations

from collections.abc import Iterator

from ....tables import Note
from ...draft import Identity
from ...layout import theme
from ...layout.formulas import cross_products, defined, position_in, unit_matrix, zero_filled
from ...layout.pages import Page
from ...layout.refs import Ref
from ...layout.wording import name_of, percent
from .components import Pca
from .varimax import write_varimax

MOST_ROTATED = 15


def _sorted(pca: Pca, working: Page, loose: Ref, shown: Ref, settled: Ref, page: Page) -> None:
    """Largest first, each with its largest entry positive."""
    say, width = pca.draft.say, loose.width
    sums = working.line(say("Variance"), f"SUMSQ({loose.across})", theme.RATIO, width)
    # The position breaks a tie.
    keys = working.line("", f"ROUND({sums.each}/SUM({sums},1E-300),9)-COLUMN({sums.each})*1E-12", theme.RATIO, width)
    order, signs = (working.labelled([say(label)], shown.width) for label in ("Column", "Sign"))
    working.fill(order, f"MATCH(LARGE({keys},{position_in(order)}),{keys},0)", theme.WHOLE, array=True)
    column = f"INDEX({loose},0,{order.across})"
    working.fill(signs, f"IF(MAX({column})*(1+1E-9)>=-MIN({column}),1,-1)", theme.WHOLE)
    for at in range(shown.width):
        entry = defined(f"INDEX({loose.down},{order[at]})*{signs[at]}", settled)
        page.fill(shown.col(at), f'IF({at + 1}<={pca.kept},{entry},"")', theme.measure(pca.size**0.5))


def write_rotation(pca: Pca, scores: Ref) -> None:
    draft, rows, say, kept = pca.draft, pca.rows, pca.draft.say, pca.kept_now
    page = rows.page("Rotation", "Varimax rotation of the kept components")
    if kept > MOST_ROTATED:
        template = "There is no rotation: it takes at most {limit} components. Keep fewer with --keep."
        return draft.explain(page, Note(template, limit=MOST_ROTATED))
    # One more than today, so that an edit may change how many are kept.
    slots, (values, vectors), working = min(kept + 1, pca.k), pca.by_numpy, draft.working("Rotation working")
    loose, is_settled = write_varimax(working, pca.loadings, slots, pca.kept, (vectors * values**0.5)[:, :kept])
    settled = working.line(say("Settled"), f"IFERROR(AND({pca.kept}<={slots},{is_settled}),FALSE)", theme.GENERAL)
    text = "No rotation: it has not settled, or more components are kept than it has room for. Run the report again."
    draft.warn(text, f"NOT({settled})", page)
    page.warning(f"{pca.kept}=1", say("Only one component is kept, so there is nothing to rotate."))
    titles = [say("RC{number}", number=at + 1) for at in range(slots)]
    loadings = page.matrix(say("Rotated loadings"), rows.names, titles, say("With Kaiser's normalisation."))
    _sorted(pca, working, loose, loadings, settled, page)
    page.fill(loadings.cell(-1, slots - 1), f'IF({slots}<={pca.kept},"{titles[-1]}","")', theme.HEADER)
    if not draft.options.covariance:
        page.shade(loadings, theme.CORRELATION_SCALE)
    is_number = f"ISNUMBER({loadings.row(0).across})"
    total = f"IF({is_number},SUMSQ({loadings.across}),{loadings.row(0).across})"
    variances = page.line(say("Variance"), total, theme.measure(pca.size)._replace(bold=True), slots)
    share = f"IF({is_number},{defined(f'{variances.each}/{pca.trace}')},{variances.each})"
    shares = page.line(say("Share of the variance"), share, theme.PERCENT._replace(bold=True), slots)

    # With L = E·√λ, the rotation is λ⁻¹·Lᵀ·rotated, and it applies to the scores over √λ.
    weights = working.matrix(say("Weight"), titles, pca.titles[:slots])
    e, lam = pca.vectors.part(0, 0, rows.m, slots), pca.values.part(0, 0, 1, slots)
    product = f"MMULT(TRANSPOSE({zero_filled(loadings)}),{e})*IF({lam}>0,1/{lam},0)"
    working.fill(weights, product, theme.RATIO, array=True)
    page.section(say("Rotated scores, each with variance 1"))
    turned = rows.listing(page).columns(titles)
    page.sheet.frozen = (1, 0)
    page.fill(turned.cell(-1, slots - 1), loadings.cell(-1, slots - 1), theme.HEADER)
    for at in range(slots):
        score = f"SUMPRODUCT({scores.part(0, 0, 1, slots).down},{weights.row(at)})"
        page.fill(turned.col(at), rows.if_used(f"IF(ISNUMBER({variances[at]}),{score},{variances[at]})"), theme.RATIO)
    draft.names["Rotated_Loadings"] = today = loadings.part(0, 0, rows.m, kept)
    draft.publish("pca", 2, rotated_loadings=today, rotated_scores=turned.part(0, 0, rows.height, kept))
    draft.publish("pca", 1, rotated_variances=variances.part(0, 0, 1, kept))
    if kept > 1:
        first, second = (name_of("MAX", loadings.col(at), rows.heads, rows.longest_name) for at in (0, 1))
        template = "After varimax, {first} leads the first component ({one}) and {second} the second ({two})."
        draft.find(template, first=first, second=second, one=percent(shares[0]), two=percent(shares[1]))
    draft.check(_identities(pca, loadings, turned, variances, settled))


def _identities(pca: Pca, loadings: Ref, scores: Ref, variances: Ref, settled: Ref) -> Iterator[Identity]:
    after, before = zero_filled(loadings), f"{pca.loadings}*{pca.is_kept}"
    sides = [f"MMULT({side},TRANSPOSE({side}))" for side in (after, before)]
    yield Identity("Rotation keeps LLᵀ, and so the communalities", sides[0], sides[1], pca.trace, "", settled, True)
    covariances = f"{cross_products(zero_filled(scores))}/{pca.rows.divisor}"
    unit = f"{unit_matrix(pca.omega.part(0, 0, scores.width, scores.width))}*ISNUMBER({variances})"
    when = f"AND({settled},INDEX({pca.values},{pca.kept})>{pca.trace}/10^6)"
    yield Identity("Rotated scores have variance 1 and no covariance", covariances, unit, 1, "", when, True)
