"""The searches by which Excel finds a rate.

Cash flows may have several rates or none, and the search decides which one is found. The starting points and
stopping rules here are inferred from the last digits of results that Excel stored.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ....values.errors import NUM, Fail
from ....values.integers import choose
from ...declaring.deferred import optimize
from ...declaring.parameters import Logicals, Numbers

Curve = Callable[[float], float]
USUAL_GUESS = 0.1
FIRST_STEP = 0.001
SECANT_TOLERANCE = 1e-7
_MOST_DOUBLINGS = 200
_TOUCHING = 1e-6
_SCANNED_FORCES = np.linspace(-10, 25, 701)
"""Logarithms of 1 + rate."""


def next_secant(before: Numbers, at: Numbers, height_before: Numbers, height: Numbers) -> Numbers:
    return at - height * (at - before) / (height - height_before)


def secant(curve: Curve, start: float, step: float, rounds: int) -> float:
    """A zero of the curve, by secants from `start` and `start + step`. NaN if none is reached."""
    before, at = start, start + step
    height_before, height = curve(before), curve(at)
    for _ in range(rounds):
        if height == height_before or not math.isfinite(height):
            break
        before, at = at, next_secant(before, at, height_before, height)
        height_before, height = height, curve(at)
        if abs(at - before) < SECANT_TOLERANCE and abs(height) < SECANT_TOLERANCE:
            return at
    # With large amounts, rounding keeps the height above the tolerance even at the zero.
    return at if crosses_zero(curve, at) else math.nan


def crosses_zero(curve: Callable[[Numbers], Numbers], at: Numbers) -> Logicals:
    return curve(at - SECANT_TOLERANCE) * curve(at + SECANT_TOLERANCE) < 0


def is_true_rate(curve: Curve, rate: float) -> bool:
    """Whether the curve crosses or touches zero there. Next to -100% it may vanish without doing either."""
    if not rate - SECANT_TOLERANCE > -1:
        return False
    return crosses_zero(curve, rate) or abs(curve(rate)) <= _TOUCHING * abs(curve(rate + FIRST_STEP))


def nearest_rate(curve: Callable[[Numbers], Numbers], guess: float) -> float:
    """The rate nearest to the guess at which the curve changes sign, by a scan that cannot stray."""
    rates = np.expm1(_SCANNED_FORCES)
    heights = curve(rates)
    signs = np.where(np.isfinite(heights), np.sign(heights), np.nan)
    crossings = (signs[:-1] * signs[1:] <= 0).nonzero()[0]
    if not len(crossings):
        raise Fail(NUM)
    at = crossings[np.abs(rates[crossings] - guess).argmin()]
    return float(optimize.brentq(curve, rates[at], rates[at + 1], xtol=1e-15))


def doubled_past(is_below_root: Callable[[float], bool], rate: float) -> float:
    """The first doubling of a positive rate that is not below the root."""
    for _ in range(_MOST_DOUBLINGS):
        if not is_below_root(rate):
            return rate
        rate *= 2
    raise Fail(NUM)


def is_narrow(low: Numbers, high: Numbers, middle: Numbers) -> Logicals:
    return high - low < 1e-8 * choose(middle > 0, 1 + 2 * middle, 2)


def bisect(is_below_root: Callable[[float], bool], low: float, high: float) -> float:
    """Halve the range to about eight places. With no root inside, this ends next to one of its ends."""
    while True:
        middle = (low + high) / 2
        if is_narrow(low, high, middle):
            return middle
        low, high = (middle, high) if is_below_root(middle) else (low, middle)
