"""Lloyd's rounds of k-means on z-scores, as formulas. They start from equal shares of the first component."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....values.errors import InputError
from ...eigenvectors import Eigenpair, decomposed, write_eigenpairs
from ...layout import theme
from ...layout.formulas import cross_products
from ...layout.pages import Page
from ...layout.refs import Ref
from ...rows import Rows

_MOST_ROUNDS, _MOST_CELLS = 300, 5_000_000


class Rounds(NamedTuple):
    z: Ref
    plane: Ref
    """The rows on the first two components, or on the only one."""
    clusters: Ref
    """0 in a row that is left out."""
    centres: Ref
    settled: Ref


def _rounds_needed(rows: Rows, k: int) -> int:
    """By today's data. It only decides how many rounds are written out."""
    z = (rows.numbers - rows.numbers.mean(axis=0)) / np.where(rows.spreads, rows.spreads, np.inf)
    first = (z @ decomposed(z.T @ z, 1)[1]).round(9)
    own, centres = (first > np.quantile(first, np.arange(1, k) / k) + 1e-10).sum(axis=1), np.zeros((k, rows.m))
    for done in range(1, _MOST_ROUNDS):
        members = own == np.arange(k)[:, None]
        sizes = members.sum(axis=1, keepdims=True)
        centres = np.where(sizes, members @ z / sizes.clip(1), centres)
        own, before = ((centres**2).sum(axis=1) - 2 * z @ centres.T).argmin(axis=1), own
        if (own == before).all():
            return done
    return _MOST_ROUNDS


def _components(rows: Rows, page: Page, z: Ref) -> list[Eigenpair]:
    """Those of the correlation matrix, which the report may have already."""
    if Eigenpair in rows.draft.shared:
        return rows.draft.shared[Eigenpair]
    omega = page.fill(page.matrix("ZᵀZ", rows.names, rows.names), cross_products(z), theme.RATIO, array=True)
    trace = page.line(rows.draft.say("Trace"), f"SUMSQ({z})", theme.RATIO)
    return write_eigenpairs(rows.draft, page, rows.names, omega, trace, min(rows.m, 2))


def write_rounds(rows: Rows, k: int) -> Rounds:
    draft, say, m, plain = rows.draft, rows.draft.say, rows.m, theme.RATIO
    needed = _rounds_needed(rows, k)
    rounds, affordable = needed + needed // 2 + 12, _MOST_CELLS // (rows.height * (k + 1))
    if affordable <= needed:
        raise InputError(
            f"{k} clusters of {rows.height:,} rows take more than {_MOST_CELLS:,} cells; choose fewer of either"
        )
    page, long = draft.working("Cluster working"), draft.working("Cluster rounds")
    listing, numbers = rows.listing(long), [str(at + 1) for at in range(k)]
    z = listing.columns(rows.names)
    long.fill(z, rows.z_score(0), plain)
    settled, ids = page.labelled([say("Settled")], 1), page.labelled([say("Cluster")], k)
    page.write(ids, np.arange(1.0, k + 1).tolist(), theme.WHOLE)
    plane = listing.columns([say("PC{number}", number=at + 1) for at in range(min(m, 2))])
    for at, (_, vector) in enumerate(_components(rows, page, z)[: plane.width]):
        long.fill(plane.col(at), f'IF({rows.used}=1,ROUND(MMULT({z},{vector}),9),"")', plain, array=True)
    page.row += 1
    cuts = page.line(say("Up to"), f"IFERROR(PERCENTILE({plane.col(0)},{ids.each}/{k})+1E-10,0)", plain, k - 1)
    own = listing.untitled(1)
    long.fill(own, f"IF({rows.used.down}=1,1+SUMPRODUCT(--({cuts}<{plane.col(0).down})),0)", theme.WHOLE)
    ones = page.line("1", "1", plain, m)
    centres = page.fill(page.labelled(numbers, m), "0", plain)
    for _ in range(min(rounds, affordable)):
        # A cluster that has lost its rows keeps its centre.
        members, before = f"TRANSPOSE(1*({own}={ids}))", own
        means = f"IFERROR(MMULT({members},{z})/MMULT({members},{rows.used}),{centres})"
        centres = page.fill(page.take(k, m), means, plain, array=True)
        # The squared distance, less the part that is the same for every centre.
        squares = f"MMULT({ones},TRANSPOSE({centres}^2))"
        far = long.fill(listing.untitled(k), f"{squares}-2*MMULT({z},TRANSPOSE({centres}))", plain, array=True)
        own = listing.untitled(1)
        long.fill(own, f"{rows.used.down}*MATCH(MIN({far.down}),{far.down},0)", theme.WHOLE)
    page.fill(settled, f"IFERROR(AND({rows.n}>={k},SUMXMY2({own},{before})=0),FALSE)", theme.GENERAL)
    return Rounds(z, plane, own, centres, settled)
