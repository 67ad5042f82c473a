"""Principal components of the correlation or covariance matrix."""

from __future__ import annotations

import numpy as np

from ...tables import Note
from ...values.phrases import quoted
from ..draft import Draft
from ..layout import theme
from ..layout.formulas import defined
from ..layout.pages import Page
from ..layout.refs import Ref
from .adequacy import write_adequacy
from .component_charts import component_charts
from .correlation import Matrices
from .eigenvectors import ALL_LIVE, MOST_LIVE, decomposed, live_components, write_eigenpairs
from .rows import Rows
from .scores import write_scores

THRESHOLD = 0.95


def write_pca(draft: Draft, rows: Rows, matrices: Matrices) -> Pca | None:
    if draft.options.covariance:
        page = rows.page("PCA", "Principal components of the covariance matrix")
    else:
        page = rows.page("PCA", "Principal components of the correlation matrix")
    page.freeze()
    if rows.m < 2:
        draft.explain(page, Note("There are no principal components: they need two variables or more."))
        return None
    return Pca(draft, rows, page, matrices)


class Pca:
    def __init__(self, draft: Draft, rows: Rows, page: Page, matrices: Matrices) -> None:
        self.draft, self.rows, self.page = draft, rows, page
        live, on_covariances = live_components(rows.m), draft.options.covariance
        self.k = live or max(2, min(rows.m, len(rows.numbers) - 1))
        self.titles = [draft.say("PC{number}", number=at + 1) for at in range(self.k)]
        scales = 1.0 if on_covariances else np.where(rows.spreads, rows.spreads, np.inf)
        self._by_numpy = decomposed(np.cov(rows.numbers / scales, rowvar=False, ddof=draft.divisor.lost), self.k)
        self.size = float(self._by_numpy[0][0]) if on_covariances else 1.0
        self.sizes = np.maximum(self._by_numpy[0], 1e-12 * self.size) if on_covariances else np.ones(self.k)
        """Of the first eigenvalue and of each, for number formats."""
        self.working = draft.page("PCA working", "The working of the principal components", working=True)
        self.working.freeze()
        self._write_omega(matrices.covariance if on_covariances else matrices.correlation)
        if 0 < live < rows.m:
            template = "Past {limit} variables only the leading components are calculated: here {count}."
            draft.explain(page, Note(template, limit=ALL_LIVE, count=live))
        elif not live:
            template = "Past {limit} variables the eigenvalues and eigenvectors are values from NumPy, not formulas."
            draft.explain(page, Note(template, limit=MOST_LIVE))
        status = None if live else page.take(1, 1, 0)
        self._write_variances()
        charts_row = page.chart_rows()
        rows.note_on_points(page)
        self._write_variables()
        self.scores = write_scores(self)
        write_adequacy(draft, rows, page, self.working, matrices.correlation)
        page.place(charts_row, *component_charts(self))
        if status is None:
            self._link_formulas()
        else:
            self._paste_values(status)
        draft.names |= {"PCA_Eigenvalues": self.values, "PCA_Eigenvectors": self.vectors}
        draft.names |= {"PCA_Loadings": self.loadings, "PCA_Scores": self.scores}
        draft.figures["pca"] |= {"live": bool(live)}

    def _write_omega(self, matrix: Ref) -> None:
        page, names, say = self.working, self.rows.names, self.draft.say
        self.omega = page.matrix(say("The matrix Ω, with 0 for a constant variable"), names, names)
        page.fill(self.omega, f"N({matrix.each})", theme.measure(self.size))
        self.diagonal = page.labelled([say("Diagonal")], len(names))
        for at in range(len(names)):
            page.fill(self.diagonal[at], self.omega.cell(at, at), theme.measure(self.size))
        self.trace = page.line(say("Trace"), f"SUM({self.diagonal})", theme.measure(self.size))

    def _write_variances(self) -> None:
        page, say, k = self.page, self.draft.say, self.k
        page.section(say("Variance explained"))
        self.heads = page.header("", self.titles)
        self.values = page.labelled([say("Eigenvalue, λ")], k)
        self.shares = page.line(
            say("Share of the variance"), defined(f"{self.values.each}/{self.trace}"), theme.PERCENT, k
        )
        running = defined(f"SUM({self.values[0]}:{page.local(self.values.each)})/{self.trace}")
        cumulative = page.line(say("Cumulative share"), running, theme.PERCENT, k)
        threshold = page.setting(say("Threshold"), THRESHOLD, theme.PERCENT)
        short = f"SUMPRODUCT(--({cumulative}<{threshold}-1E-12))"
        self.kept = page.line(say("Components kept"), f"MIN({short}+1,{k})", theme.WHOLE)
        page.highlight(
            self.values.part(0, 0, 3, k),
            f"COLUMNS({self.values[0]}:{page.local(self.values.across)})<={self.kept}",
            theme.KEPT,
        )
        if k < self.rows.m:
            page.warning(f"{short}={k}", say("The components that are shown do not reach the threshold."))
        text = "An eigenvalue of 0 comes from a constant variable, collinear variables or too few rows."
        page.warning(f"MIN({self.values})=0", say(text))
        self.draft.publish("pca", 1, eigenvalues=self.values, shares=self.shares, cumulative_shares=cumulative)
        self.draft.publish("pca", 0, threshold=threshold, kept=self.kept)

    def _write_variables(self) -> None:
        page, say, rows = self.page, self.draft.say, self.rows

        def matrix(title: str, remark: str) -> Ref:
            return page.matrix(say(title), rows.names, self.titles, say(remark))

        self.vectors = matrix("Eigenvectors", "Each has length 1, and its largest entry is positive.")
        self.loadings = correlations = matrix("Loadings", "The eigenvector times the root of its eigenvalue.")
        page.fill(self.loadings, f"{self.vectors.each}*SQRT({self.values.across})", theme.measure(self.size**0.5))
        if self.draft.options.covariance:
            correlations = matrix("Correlations with the components", "The loading over the standard deviation.")
            for at in range(rows.m):
                page.fill(
                    correlations.row(at), defined(f"{self.loadings.row(at).each}/{rows.deviations[at]}"), theme.RATIO
                )
        page.shade(correlations, theme.CORRELATION_SCALE)
        shares = matrix("Contributions", "The share of a component that comes from each variable.")
        page.shade(page.fill(shares, f"{self.vectors.each}^2", theme.PERCENT), theme.SHARE_SCALE)
        cosines = matrix("Squared cosines", "The share of a variable's variance that each component explains.")
        page.shade(page.fill(cosines, defined(f"{correlations.each}^2"), theme.RATIO), theme.SHARE_SCALE)
        remark = say("The share of a variable's variance that the kept components explain.")
        communalities = page.matrix(say("Communalities"), rows.names, [say("Communality")], remark)
        is_kept = f"--(COLUMN({self.values})-COLUMN({self.values[0]})<{self.kept})"
        page.fill(communalities, f"SUMPRODUCT({is_kept},{cosines.down})", theme.RATIO)
        self.draft.publish("pca", 2, eigenvectors=self.vectors, loadings=self.loadings, correlations=correlations)
        self.draft.publish("pca", 2, contributions=shares, squared_cosines=cosines)
        self.draft.publish("pca", 1, communalities=communalities)

    def _link_formulas(self) -> None:
        pairs = write_eigenpairs(self.draft, self.working, self.rows.names, self.omega, self.trace, self.k)
        for at, (value, vector) in enumerate(pairs):
            self.page.fill(self.values[at], value, theme.measure(self.sizes[at]))
            self.page.fill(self.vectors.col(at), vector.down, theme.RATIO)

    def _paste_values(self, status: Ref) -> None:
        page, say, (values, vectors) = self.page, self.draft.say, self._by_numpy
        page.write(self.values, values.tolist(), theme.measure(self.size))
        for at in range(self.k):
            page.write(self.vectors.col(at), vectors[:, at].tolist(), theme.RATIO)
        residual = f"MAX(ABS(MMULT({self.omega},{self.vectors})-{self.vectors}*{self.values}))"
        matches = f"{residual}+ABS(SUM({self.values})-{self.trace})<=1E-9*{self.trace}"
        fresh, stale = (
            say("The values match the data."),
            say("The data no longer match the values. Run the report again."),
        )
        page.fill(status, f"IF({matches},{quoted(fresh)},{quoted(stale)})", theme.VERDICT, array=True)
        page.highlight(status, f"{status}={quoted(stale)}", theme.BAD)
        page.make_room([stale])
        self.draft.publish("pca", 0, status=status)
