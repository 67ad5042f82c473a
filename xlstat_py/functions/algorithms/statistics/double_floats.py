"""Arrays of numbers with about 31 digits, each the sum of two floats (Dekker, 1971)."""

from __future__ import annotations

from typing import Any

import numpy as np

from ....values.cells import Cells, Mask

_SPLITTER = 2.0**27 + 1


def _halves(number: Cells) -> tuple[Cells, Cells]:
    spread = _SPLITTER * number
    high = spread - (spread - number)
    return high, number - high


def _exact_sum(one: Cells, other: Cells) -> Doubled:
    high = one + other
    added = high - one
    return Doubled(high, (one - (high - added)) + (other - added))


class Doubled:
    """`high` is the nearest float."""

    def __init__(self, high: Any, low: Any = None) -> None:
        self.high, self.low = high, high * 0.0 if low is None else low

    def __getitem__(self, at: Any) -> Doubled:
        return Doubled(self.high[at].copy(), self.low[at].copy())

    def __setitem__(self, at: Any, value: Doubled) -> None:
        self.high[at], self.low[at] = value.high, value.low

    def __neg__(self) -> Doubled:
        return Doubled(-self.high, -self.low)

    def __add__(self, other: Doubled) -> Doubled:
        rough = _exact_sum(self.high, other.high)
        return _exact_sum(rough.high, rough.low + (self.low + other.low))

    def __sub__(self, other: Doubled) -> Doubled:
        return self + -other

    def __mul__(self, other: Doubled) -> Doubled:
        (a, b), (c, d), high = _halves(self.high), _halves(other.high), self.high * other.high
        lost = a * c - high + a * d + b * c + b * d
        return _exact_sum(high, lost + (self.high * other.low + self.low * other.high))

    def __truediv__(self, other: Doubled) -> Doubled:
        guess = self.high / other.high
        return _exact_sum(guess, (self - other * Doubled(guess)).high / other.high)

    def sqrt(self) -> Doubled:
        guess = Doubled(np.sqrt(self.high))
        return _exact_sum(guess.high, (self - guess * guess).high / (2 * guess.high))

    def rounds_alike(self, error: Cells) -> Mask:
        """Whether all numbers within the error have `high` as their nearest float."""
        return (self.high + (self.low + error) == self.high) & (self.high + (self.low - error) == self.high)
