"""The composite score: the kept components' scores, weighted by their shares of the variance."""

from __future__ import annotations

from ...draft import Identity
from ...layout import theme
from ...layout.refs import Ref
from ...layout.wording import name_of
from .components import Pca

_MOST_RANKED = 20_000
"""A spreadsheet's RANK takes time with the square of the rows."""


def write_ranking(pca: Pca, scores: Ref) -> None:
    draft, rows, say = pca.draft, pca.rows, pca.draft.say
    page = rows.page("Ranking", "Composite score and ranking")
    page.sentence(say("A component's sign is arbitrary, and the ranks depend on it. Type −1 to turn one round."))
    page.header(say("Component"), [say("Sign"), say("Weight")])
    table = page.labelled(pca.titles, 2)
    signs = draft.setting(page, table.col(0), "signs", [1.0] * pca.k, theme.GENERAL, rows.names)
    for at in range(pca.k):
        weight = f"IF({at + 1}<={pca.kept},IF(N({signs[at]})<0,-1,1)*N({pca.shares[at]}),0)"
        page.fill(table.cell(at, 1), weight, theme.PERCENT)
    weights = pca.working.matrix(say("Weight"), [say("Composite score")], pca.titles)
    pca.working.fill(weights, f"TRANSPOSE({table.col(1)})", theme.PERCENT, array=True)
    page.row += 1
    listing = rows.listing(page)
    page.sheet.frozen = (1, 0)
    composite = draft.names["Composite_Scores"] = listing.columns([say("Composite score")])
    page.fill(composite, rows.if_used(f"SUMPRODUCT({scores.down},{weights})"), theme.measure(pca.size**0.5))
    draft.publish("pca", 1, composite_scores=composite)
    if rows.height <= _MOST_RANKED:
        ranks = listing.columns([say("Rank")])
        draft.publish(
            "pca", 1, ranks=page.fill(ranks, rows.if_used(f"RANK({composite.down},{composite})"), theme.WHOLE)
        )
    if rows.selection.labels and rows.label_style is theme.LABEL:
        first, last = (name_of(end, composite, rows.labels, rows.longest_labels[-1]) for end in ("MAX", "MIN"))
        template = "By composite score, {first} ranks first and {last} last. The ranks depend on the components' signs."
        draft.find(template, first=first, last=last)
    variance, parts = f"{draft.divisor.variance}({composite})", f"SUMPRODUCT({weights}^2,{pca.values})"
    draft.check([Identity("The composite score has variance Σw²λ", variance, parts, pca.trace, when=f"{rows.n}>1")])
