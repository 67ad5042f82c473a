"""Principal components, with their scores, a composite ranking and, on request, a varimax rotation."""

from __future__ import annotations

from typing import TypedDict

from ....tables import Note
from ....values.cells import Cells
from ...analysis import Analysis
from ...layout.wording import Live, fixed, percent, whole
from ...rows import Rows
from ..correlation import matrices_of
from .adequacy import write_adequacy
from .charts import place_charts
from .components import Pca
from .directions import write_equations, write_trial
from .identities import of_components
from .ranking import write_ranking
from .rotation import write_rotation
from .scores import write_scores


class Figures(TypedDict, total=False):
    live: bool
    eigenvalues: Cells
    shares: Cells
    cumulative_shares: Cells
    threshold: float
    kept: float
    kaiser: float
    eigenvectors: Cells
    """Variables by components, as are the next four."""
    loadings: Cells
    correlations: Cells
    contributions: Cells
    squared_cosines: Cells
    communalities: Cells
    kmo: float
    kmo_per_variable: Cells
    bartlett_chi2: float
    bartlett_df: float
    bartlett_p_value: float
    trial_variance: float
    scores: Cells
    """Rows by components, as are the next two."""
    row_contributions: Cells
    row_squared_cosines: Cells
    composite_scores: Cells
    ranks: Cells
    rotated_loadings: Cells
    """Variables by kept components, largest first."""
    rotated_variances: Cells
    rotated_scores: Cells
    """Rows by kept components, each of variance 1."""
    status: str


def _find(pca: Pca) -> None:
    draft, rows, first = pca.draft, pca.rows, pca.vectors.col(0)
    figures = {"kept": whole(pca.kept), "share": percent(pca.share_kept), "kaiser": whole(pca.kaiser), "m": rows.m}
    sentence = draft.live(
        "Components kept: {kept} of {m}, with {share} of the variance. Kaiser's rule keeps {kaiser}.", **figures
    )
    if pca.k < rows.m:
        short = draft.live("The first {count} of {m} components hold {share} of the variance.", count=pca.k, **figures)
        sentence = Live(f"IF({pca.falls_short},{short.formula},{sentence.formula})", sentence.sample)
    draft.current.findings.append(sentence)
    at = f"MATCH(MAX({first}),{first},0)"
    draft.find(
        "The first component holds {share}. {name} weighs most in it, and correlates with it at {r}.",
        share=percent(pca.shares[0]),
        name=Live(f"INDEX({rows.heads},{at})", rows.longest_name),
        r=fixed(f"INDEX({pca.correlations.col(0)},{at})"),
    )


def _write(rows: Rows) -> None:
    draft = rows.draft
    if draft.options.covariance:
        page = rows.page("PCA", "Principal components of the covariance matrix")
    else:
        page = rows.page("PCA", "Principal components of the correlation matrix")
    page.freeze()
    if rows.m < 2:
        return draft.explain(page, Note("There are no principal components: they need two variables or more."))
    matrices = matrices_of(rows)
    pca = Pca(rows, page, matrices)
    scores = draft.names["PCA_Scores"] = write_scores(pca)
    _find(pca)
    write_adequacy(draft, rows, page, pca.working, matrices.correlation)
    write_equations(pca)
    write_trial(pca)
    place_charts(pca, scores)
    draft.check(of_components(pca, scores))
    write_ranking(pca, scores)
    if draft.options.rotate:
        write_rotation(pca, scores)


_NAMES = ("PCA_Eigenvalues", "PCA_Eigenvectors", "PCA_Loadings", "PCA_Scores", "Composite_Scores", "Rotated_Loadings")
ANALYSIS = Analysis("pca", "Principal components", _write, _NAMES, option="rotate")
