"""The principal components, sample by sample."""

from __future__ import annotations

from ...layout import theme
from ...layout.formulas import defined
from ...layout.refs import Ref
from .components import Pca

_MOST_DETAILED = 20_000
"""Past so many scores, contributions and squared cosines are given for the first two components only."""


def write_scores(pca: Pca) -> Ref:
    draft, rows, working, say = pca.draft, pca.rows, pca.working, pca.draft.say
    table = working.matrix(say("Weights of the centred data in the scores"), [say("Scale"), *pca.titles], rows.names)
    scales, weights = table.row(0), table.part(1, 0, pca.k, rows.m)
    deviation = rows.deviations.each
    working.fill(
        scales, f"IF({deviation}>0,{'1' if draft.options.covariance else f'1/{deviation}'},0)", theme.SCIENTIFIC
    )
    working.fill(weights, f"TRANSPOSE({pca.vectors})*{scales}", theme.SCIENTIFIC, array=True)

    page = rows.page("Scores", "Scores on the principal components")
    listing, centred = rows.listing(page, grouped=True), f"{rows.x.down}-{rows.means}"
    scores = listing.columns(pca.titles, say("Scores"))
    for at in range(pca.k):
        score = rows.if_used(f"SUMPRODUCT({centred},{weights.row(at)})")
        page.fill(scores.col(at), score, theme.measure(pca.sizes[at] ** 0.5))
    titles = pca.titles if scores.rect.size <= _MOST_DETAILED else pca.titles[:2]
    shares = listing.columns(titles, say("Contributions"))
    page.fill(shares, rows.if_used(defined(f"{scores.each}^2/({pca.values.across}*{rows.divisor})")), theme.PERCENT)
    cosines = listing.columns(titles, say("Squared cosines"))
    distances = listing.columns([say("Squared distance")], say("From the centre"))
    page.fill(distances, rows.if_used(f"SUMPRODUCT((({centred})*{scales})^2)"), theme.measure(pca.size))
    page.fill(cosines, rows.if_used(defined(f"{scores.each}^2/{distances.down}")), theme.RATIO)
    draft.publish("pca", 2, scores=scores, row_contributions=shares, row_squared_cosines=cosines)
    return scores
