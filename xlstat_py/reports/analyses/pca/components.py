"""Principal components of the correlation or covariance matrix."""

from __future__ import annotations

from typing import Any

import numpy as np

from ....tables import Note
from ....values.errors import InputError
from ....values.phrases import quoted
from ...eigenvectors import ALL_LIVE, MOST_LIVE, Eigenpair, decomposed, live_components, write_eigenpairs
from ...layout import theme
from ...layout.formulas import defined, diagonal_of, position_in
from ...layout.pages import Page
from ...layout.refs import Ref
from ...layout.widths import text_width
from ...rows import Rows
from ..correlation import Matrices

MOST_ARROWS, _LEGIBLE = 60, 150


class Pca:
    def __init__(self, rows: Rows, page: Page, matrices: Matrices) -> None:
        draft = rows.draft
        self.draft, self.rows, self.page = draft, rows, page
        live, on_covariances = live_components(rows.m), draft.options.covariance
        self.k = live or max(2, min(rows.m, len(rows.numbers) - 1))
        self.titles = [draft.say("PC{number}", number=at + 1) for at in range(self.k)]
        scales = 1.0 if on_covariances else np.where(rows.spreads, rows.spreads, np.inf)
        self.by_numpy = decomposed(np.cov(rows.numbers / scales, rowvar=False, ddof=draft.divisor.lost), self.k)
        self._total = float(np.sum((rows.spreads / scales) ** 2))
        self.size = float(self.by_numpy[0][0]) if on_covariances else 1.0
        self.sizes = np.maximum(self.by_numpy[0], 1e-12 * self.size) if on_covariances else np.ones(self.k)
        """Of the first eigenvalue and of each, for number formats."""
        self.working = draft.working("PCA working")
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
        self.charts_row = page.chart_rows(spaced=False)
        self.is_crowded = sum(map(text_width, rows.names)) > _LEGIBLE
        """Whether the variables' names would cover one another in a chart."""
        if self.is_crowded and rows.m <= MOST_ARROWS:
            key = ", ".join(f"{at} {name}" for at, name in enumerate(rows.names, 1))
            page.sentence(draft.say("The charts number the variables: {key}.", key=key))
        rows.note_on_points(page)
        self._write_variables()
        if status is None:
            self._link_formulas()
        else:
            self._paste_values(status)
        draft.names |= {"PCA_Eigenvalues": self.values, "PCA_Eigenvectors": self.vectors}
        draft.names |= {"PCA_Loadings": self.loadings}
        draft.figures["pca"] |= {"live": bool(live)}

    def _write_omega(self, matrix: Ref) -> None:
        page, names, say = self.working, self.rows.names, self.draft.say
        self.omega = page.matrix(say("The matrix Ω, with 0 for a constant variable"), names, names)
        page.fill(self.omega, f"N({matrix.each})", theme.measure(self.size))
        self.diagonal = page.line(say("Diagonal"), diagonal_of(self.omega), theme.measure(self.size), len(names))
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
        cumulative = self.cumulative = page.line(say("Cumulative share"), running, theme.PERCENT, k)
        self._write_rule()
        page.highlight(
            self.values.part(0, 0, 3, k),
            f"COLUMNS({self.values[0]}:{page.local(self.values.across)})<={self.kept}",
            theme.KEPT,
        )
        text = "An eigenvalue of 0 comes from a constant variable, collinear variables or too few rows."
        page.warning(f"MIN({self.values})=0", say(text))
        self.draft.publish("pca", 1, eigenvalues=self.values, shares=self.shares, cumulative_shares=cumulative)

    def _write_rule(self) -> None:
        """How many components are kept: as a formula, and in `kept_now` as the formula will find."""
        draft, page, say, k, values = self.draft, self.page, self.draft.say, self.k, self.by_numpy[0]
        rule, varying = draft.options.keep, int(np.count_nonzero(self.rows.spreads)) or 1
        labels = ["Threshold" if isinstance(rule, float) else "Share kept", "Components kept", "Kaiser's count"]
        share, self.kept, self.kaiser = (page.labelled([say(label)], 1) for label in labels)
        mean = f'{self.trace}/MAX(1,COUNTIF({self.diagonal},">0"))'
        page.fill(self.kaiser, f"SUMPRODUCT(--({self.values}>{mean}*(1+1E-12)))", theme.WHOLE)
        self.share_kept = f"INDEX({self.cumulative},{self.kept})"
        self.falls_short = "FALSE"
        if isinstance(rule, float):
            draft.setting(page, share, "keep", [rule], theme.PERCENT)
            short = f"SUMPRODUCT(--({self.cumulative}<{share}-1E-12))"
            page.fill(self.kept, f"MIN({short}+1,{k})", theme.WHOLE)
            self.falls_short = f"{short}={k}"
            count: Any = np.sum(values.cumsum() < (draft.number_set("keep", rule) - 1e-12) * self._total) + 1
            draft.publish("pca", 0, threshold=share)
        elif isinstance(rule, int):
            if rule > k:
                raise InputError(f"--keep asks for {rule} components, and this report has {k}")
            draft.setting(page, self.kept, "keep", [float(rule)], theme.WHOLE)
            count = draft.number_set("keep", rule)
        else:
            page.fill(self.kept, f"MAX(1,{self.kaiser})", theme.WHOLE)
            self.falls_short = f"{self.kaiser}={k}"
            count = np.sum(values > self._total / varying * (1 + 1e-12))
        if not isinstance(rule, float):
            page.fill(share, defined(self.share_kept), theme.PERCENT)
        self.kept_now, self.is_kept = int(np.clip(count, 1, k)), f"({position_in(self.values)}<={self.kept})"
        if k < self.rows.m:
            template = "Only {count} components are calculated, and the rule for keeping them asks for more."
            draft.warn(template, self.falls_short, page, count=k)
        draft.publish("pca", 0, kept=self.kept, kaiser=self.kaiser)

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
        self.correlations = correlations
        page.shade(correlations, theme.CORRELATION_SCALE)
        shares = matrix("Contributions of the variables", "The share of a component that comes from each variable.")
        page.shade(page.fill(shares, f"{self.vectors.each}^2", theme.PERCENT), theme.SHARE_SCALE)
        cosines = matrix("Squared cosines", "The share of a variable's variance that each component explains.")
        page.shade(page.fill(cosines, defined(f"{correlations.each}^2"), theme.RATIO), theme.SHARE_SCALE)
        remark = say("The share of a variable's variance that the kept components explain.")
        communalities = self.communalities = page.matrix(say("Communalities"), rows.names, [say("Communality")], remark)
        page.fill(communalities, f"SUMPRODUCT(--{self.is_kept},{cosines.down})", theme.RATIO)
        self.draft.publish("pca", 2, eigenvectors=self.vectors, loadings=self.loadings, correlations=correlations)
        self.draft.publish("pca", 2, contributions=shares, squared_cosines=cosines)
        self.draft.publish("pca", 1, communalities=communalities)

    def _link_formulas(self) -> None:
        pairs = write_eigenpairs(self.draft, self.working, self.rows.names, self.omega, self.trace, self.k)
        if not self.draft.options.covariance:
            self.draft.shared[Eigenpair] = pairs
        for at, (value, vector) in enumerate(pairs):
            self.page.fill(self.values[at], value, theme.measure(self.sizes[at]))
            self.page.fill(self.vectors.col(at), vector.down, theme.RATIO)

    def _paste_values(self, status: Ref) -> None:
        page, say, (values, vectors) = self.page, self.draft.say, self.by_numpy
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
