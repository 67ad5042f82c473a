"""Varimax with Kaiser's normalisation (Kaiser, 1958), as formulas.

Each round turns every column against one partner, by the angle that is best for that pair, and then reseats the
columns as in a round-robin tournament. So a round takes two array formulas, however many columns there are.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....values.cells import Cells
from ...layout import theme
from ...layout.pages import Page
from ...layout.refs import Ref

_SETTLED, _MOST_SWEEPS = 1e-10, 200


class Rotated(NamedTuple):
    loadings: Ref
    """In no particular order, with columns of 0 among them."""
    is_settled: str


def _seating(width: int) -> Cells:
    """The permutation after a round. The first half of the columns face the second, and the first stays put."""
    half, seats = width // 2, np.arange(width)
    ring = [*range(1, half), *range(width - 1, half - 1, -1)]
    seats[ring] = np.roll(ring, 1)
    return np.eye(width)[:, seats]


def _sweeps_needed(loadings: Cells, width: int) -> int:
    """By today's data. It only decides how many rounds are written out."""
    lengths = np.linalg.norm(loadings, axis=1)
    x = np.pad(loadings[lengths > 1e-9] / lengths[lengths > 1e-9, None], [(0, 0), (0, width - loadings.shape[1])])
    seating = _seating(width)
    for sweep in range(1, _MOST_SWEEPS if len(x) else 1):
        largest = 0.0
        for _ in range(width - 1):
            a, b = np.hsplit(x, 2)
            w = (a + 1j * b) ** 2
            angles = np.angle((w**2).sum(axis=0) - w.sum(axis=0) ** 2 / len(x) + 1e-12) / 4
            turned, largest = (a + 1j * b) * np.exp(-1j * angles), max(largest, np.abs(angles).max())
            x = np.hstack([turned.real, turned.imag]) @ seating
        if largest < _SETTLED:
            return sweep
    return _MOST_SWEEPS if len(x) else 1


def write_varimax(page: Page, loadings: Ref, slots: int, kept: Ref, today: Cells) -> Rotated:
    """Rotates the first `kept` columns of `loadings`, which may be up to `slots`. `today` has those that are kept."""
    m, width, plain = loadings.height, slots + slots % 2, theme.RATIO
    half, needed = width // 2, _sweeps_needed(today, width)
    seating, ones, start = page.take(width, width), page.take(1, m), page.take(m, width)
    for at, column in enumerate(_seating(width).T):
        page.write(seating.col(at), column.tolist(), theme.WHOLE)
        page.fill(start.col(at), f"IF({at + 1}<={kept},{loadings.col(at).down},0)" if at < slots else "0", plain)
    page.fill(ones, "1", theme.WHOLE)
    lengths = page.fill(start.col(width + 1), f"SQRT(SUMSQ({start.down}))", plain)
    count = page.fill(page.take(1, 1), f"MAX(1,SUMPRODUCT(--({lengths}>1E-9)))", theme.WHOLE)
    x = page.fill(page.take(m, width), f"IF({lengths.down}>1E-9,{start.each}/{lengths.down},0)", plain)
    for _ in range((needed + needed // 2 + 6) * (width - 1)):
        a, b = x.part(0, 0, m, half), x.part(0, half, m, half)
        u, v = f"({a}^2-{b}^2)", f"({a}*{b})"
        su, sv = f"MMULT({ones},{u})", f"MMULT({ones},{v})"
        across = f"MMULT({ones},{u}^2-4*{v}^2)-({su}^2-4*{sv}^2)/{count}+1E-12"
        up = f"4*(MMULT({ones},{u}*{v})-{su}*{sv}/{count})"
        angles = page.fill(page.take(1, half), f"ATAN2({across},{up})/4", theme.TINY, array=True)
        first = f"MMULT({a}*COS({angles})+{b}*SIN({angles}),{seating.part(0, 0, half, width)})"
        second = f"MMULT({b}*COS({angles})-{a}*SIN({angles}),{seating.part(half, 0, half, width)})"
        x = page.fill(page.take(m, width), f"{first}+{second}", plain, array=True)
    # A sweep puts the columns back in their seats.
    moved = f"SUMXMY2({x},{x.part(-(m + 1) * (width - 1), 0, m, width)})"
    return Rotated(page.fill(page.take(m, width), f"{x.each}*{lengths.down}", plain), f"{moved}<1E-17")
