"""Varimax with Kaiser's normalisation (Kaiser, 1958), as formulas.

A step of the climb turns all pairs of columns at once, each by most of the angle that would be best for it alone, and
by a part of its last step. That comes near the top in a few dozen steps, and Newton's method then adds the digits.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....values.cells import Cells
from ...layout import theme
from ...layout.formulas import cross_products, number_across, unit_matrix
from ...layout.pages import Page
from ...layout.refs import Ref

_SHARE, _MOMENTUM, _LONGEST_TURN = 0.7, 0.35, 0.4
_NEAR, _FEWEST_STEPS, _MOST_STEPS, _NEWTON_STEPS = 0.02, 20, 1000, 5


class Rotated(NamedTuple):
    loadings: Ref
    """In no particular order, with columns of 0 among them."""
    is_settled: str


def _steps_needed(loadings: Cells) -> int:
    """By today's data. It only decides how many steps are written out."""
    lengths = np.linalg.norm(loadings, axis=1)
    path = [loadings[lengths > 1e-9] / lengths[lengths > 1e-9, None]]
    unit = np.eye(loadings.shape[1])
    angles = 0 * unit
    while len(x := path[-1]) and len(path) < _MOST_STEPS:
        w = (x[:, :, None] + 1j * x[:, None, :]) ** 2
        best = np.triu(np.angle((w**2).sum(axis=0) - w.sum(axis=0) ** 2 / len(x) + 1e-12), 1) / 4
        if np.abs(best).max() < 1e-7:
            break
        angles = _SHARE * best + _MOMENTUM * angles
        half = (angles - angles.T) / 2 / max(1, float(np.linalg.norm(angles)) / _LONGEST_TURN)
        path.append(2 * x @ np.linalg.inv(unit + half) - x)
    return max((at + 1 for at, x in enumerate(path) if np.linalg.norm(x - path[-1]) > _NEAR), default=0)


class _Rotor:
    """`x` is the normalised loadings as they have been turned so far. Angles stand above the diagonal of a square."""

    def __init__(self, page: Page, x: Ref, lengths: Ref) -> None:
        self.page, self.x, self.k, m, used = page, x, x.width, x.height, f"({lengths}>1E-9)"
        self.count = self.array(1, 1, f"MAX(1,SUM(1*{used}))")
        self.ones, square = page.fill(page.take(1, m), "1", theme.RATIO), x.part(0, 0, self.k, self.k)
        self.unit = self.array(self.k, self.k, unit_matrix(square))
        self.upper = self.array(
            self.k, self.k, f"1*(ROW({square})-ROW({x.cell(0, 0)})<COLUMN({square})-COLUMN({x.cell(0, 0)}))"
        )
        self.centring = self.array(m, m, f"{unit_matrix(x.part(0, 0, m, m))}-{used}*TRANSPOSE({used})/{self.count}")

    def array(self, height: int, width: int, formula: str) -> Ref:
        return self.page.fill(self.page.take(height, width), formula, theme.RATIO, array=True)

    def centred_squares(self) -> Ref:
        return self.array(self.x.height, self.k, f"MMULT({self.centring},{self.x}*{self.x})")

    def moments(self, centred_squares: Ref) -> Ref:
        """The criterion's slope for a pair is the difference of its two entries."""
        return self.array(self.k, self.k, f"MMULT(TRANSPOSE({self.x}*{centred_squares}),{self.x})")

    def best_angles(self) -> str:
        """Each times four."""
        x, c = self.x, self.centred_squares()
        sums, moments = f"MMULT({self.ones},{c}*{c})", self.moments(c)
        products = f"MMULT(TRANSPOSE({x}*{x}),{c}/2+{x}*{x})"
        across = f"({sums}+TRANSPOSE({sums})+1E-12)/4-{products}+{cross_products(x)}^2/{self.count}"
        return f"ATAN2({across},{moments}-TRANSPOSE({moments}))*{self.upper}"

    def turn(self, angles: Ref) -> None:
        """By Cayley's transform, which is a rotation whatever the angles."""
        half = f"({angles}-TRANSPOSE({angles}))/MAX(2,SQRT(SUMSQ({angles}))*2/{_LONGEST_TURN})"
        self.x = self.array(self.x.height, self.k, f"2*MMULT({self.x},MINVERSE({self.unit}+{half}))-{self.x}")

    def climb(self, steps: int) -> None:
        angles = self.array(self.k, self.k, "0")
        for _ in range(steps):
            self.turn(angles := self.array(self.k, self.k, f"{_SHARE / 4}*{self.best_angles()}+{_MOMENTUM}*{angles}"))

    def _pairs(self) -> tuple[Ref, Ref]:
        """Matrices that pick the first and the second column of each pair, and then of each pair in reverse."""
        ends, row = np.triu_indices(self.k, 1), f"ROW({self.unit.col(0)})-ROW({self.unit.cell(0, 0)})"

        def picker(numbers: Cells) -> Ref:
            cells = self.page.write(self.page.take(1, len(numbers)), numbers.tolist(), theme.WHOLE)
            return self.array(self.k, cells.width, f"1*({row}={cells})")

        return picker(np.hstack(ends) * 1.0), picker(np.hstack(ends[::-1]) * 1.0)

    def refine(self) -> str:
        """Returns the condition that it has come to rest, and at a top rather than a saddle."""
        k, ones, (a, b) = self.k, self.ones, self._pairs()
        pairs = a.width // 2
        a1, b1 = (each.part(0, 0, k, pairs) for each in (a, b))
        # A pair's angle moves its first column one way and its second the other.
        forwards, backwards = (f"MMULT(TRANSPOSE({a1}),{p})*MMULT(TRANSPOSE({b1}),{q})" for p, q in ((a, b), (b, a)))
        fold = self.array(pairs, 2 * pairs, f"{forwards}-{backwards}")
        # A column of 0 is not to be turned, but must not make the equations singular.
        idle = f"MMULT(1*(MMULT({ones},{self.x}^2)<1E-18),{a1}+{b1})"
        padding = self.array(pairs, pairs, f"{unit_matrix(fold.part(0, 0, pairs, pairs))}*{idle}")
        angles = self.unit
        for _ in range(_NEWTON_STEPS):
            x, c = self.x, self.centred_squares()
            m, u = self.moments(c), f"MMULT({x},{b})"
            # Minus the second derivative of a column's variance, as the other columns are added to it.
            of_turning = f"MMULT(TRANSPOSE({b}),MMULT({m}+TRANSPOSE({m}),{b}))/2"
            of_means = f"2*{cross_products(f'MMULT({ones},MMULT({x},{a})*{u})')}/{self.count}"
            bends = f"({of_turning}+{of_means}-MMULT(TRANSPOSE({u}*MMULT(2*{x}^2+{c},{a})),{u}))*{cross_products(a)}"
            hessian = f"MMULT(MMULT({fold},{bends}),TRANSPOSE({fold}))+{padding}"
            slopes = f"MMULT({ones.part(0, 0, 1, k)},{a1}*MMULT({m}-TRANSPOSE({m}),{b1}))"
            step = f"MMULT({a1}*MMULT({slopes},MINVERSE({hessian})),TRANSPOSE({b1}))"
            # Each step squares the error, so after a small one there is nothing left to do.
            self.turn(angles := self.array(k, k, f"IF(SUMSQ({angles})<1E-16,0*{angles},{step})"))
        rest = f"AND(SUMSQ({angles})<1E-16,SUMSQ({self.best_angles()})<1E-12,MDETERM({hessian})>0)"
        return str(self.array(1, 1, rest))


def write_varimax(page: Page, loadings: Ref, slots: int, kept: Ref, today: Cells) -> Rotated:
    """Rotates the first `kept` columns of `loadings`, which may be up to `slots`. `today` has those that are kept."""
    m, plain, needed = loadings.height, theme.RATIO, _steps_needed(today)
    start = page.take(m, slots)
    page.fill(start, f"IF({number_across(loadings)}<={kept},{loadings.each},0)", plain)
    lengths = page.fill(start.col(slots + 1), f"SQRT(SUMSQ({start.down}))", plain)
    x = page.fill(page.take(m, slots), f"IF({lengths.down}>1E-9,{start.each}/{lengths.down},0)", plain)
    rotor = _Rotor(page, x, lengths)
    rotor.climb(max(_FEWEST_STEPS, needed + needed // 2))
    is_settled = rotor.refine()
    return Rotated(page.fill(page.take(m, slots), f"{rotor.x.each}*{lengths.down}", plain), is_settled)
