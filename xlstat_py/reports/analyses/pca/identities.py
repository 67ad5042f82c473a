"""The identities of principal components."""

from __future__ import annotations

from collections.abc import Iterator

from ...draft import Identity
from ...layout.formulas import cross_products, unit_matrix, zero_filled
from ...layout.refs import Ref
from .components import Pca


def of_components(pca: Pca, all_scores: Ref) -> Iterator[Identity]:
    rows, omega, e, values, trace = pca.rows, pca.omega, pca.vectors, pca.values, pca.trace
    unit, scores, enough = unit_matrix(omega.part(0, 0, pca.k, pca.k)), zero_filled(all_scores), f"{rows.n}>1"
    covariances = f"{cross_products(scores)}/{rows.divisor}"
    matrices = [
        ("Ωa = λa for every component", f"MMULT({omega},{e})", f"{e}*{values}", trace),
        ("EᵀE = I", cross_products(e), unit, 1),
        ("Loadings = a·√λ", pca.loadings, f"{e}*SQRT({values})", f"SQRT({trace})"),
        ("Scores have no covariance", covariances, f"{unit}*{values}", trace),
    ]
    if pca.k == rows.m:
        matrices += [
            ("EEᵀ = I", f"MMULT({e},TRANSPOSE({e}))", unit, 1),
            ("Ω = Σλ·eeᵀ", omega, f"MMULT({e}*{values},TRANSPOSE({e}))", trace),
        ]
        yield Identity("The eigenvalues sum to the trace", f"SUM({values})", trace, trace)
        claim = "Of m + m(m + 1)/2 parameters, only the m variances are not 0"
        remaining = f"SUM(1*(ABS({covariances})>{trace}/10^7))"
        yield Identity(claim, remaining, f"SUM(1*({values}>{trace}/10^7))", 0, when=enough)
    for claim, left, right, scale in matrices:
        yield Identity(claim, left, right, scale, when=enough, of_matrices=True)
    column, variance = all_scores.across, rows.draft.divisor.variance
    yield Identity("Scores have mean 0", f"AVERAGE({column})", 0, f"SQRT({trace})", pca.titles, enough)
    yield Identity("Scores have variance λ", f"{variance}({column})", values.across, trace, pca.titles, enough)
