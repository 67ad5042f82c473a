"""Growth over a number of periods, and what payments add up to."""

from __future__ import annotations

import numpy as np

from ....values.integers import choose
from ....values.powers import raised
from ...declaring.parameters import Numbers

_SERIES_BELOW = 0.375
_SERIES_WEIGHTS = [1 / odd for odd in range(23, 1, -2)]


def growth(rate: Numbers, periods: Numbers) -> Numbers:
    return raised(1 + rate, periods)


def timing(rate: Numbers, type_: Numbers) -> Numbers:
    """What a payment gains by falling at the start of its period, which any type but 0 asks for."""
    return 1 + rate * (type_ != 0)


def annuity(rate: Numbers, periods: Numbers, grown: Numbers, type_: Numbers) -> Numbers:
    """The final value of 1 paid each period, given the growth over all periods."""
    return choose(rate != 0, timing(rate, type_) * np.divide(grown - 1, rate), periods)


def left_to_pay(rate: Numbers, periods: Numbers, pmt: Numbers, pv: Numbers, fv: Numbers, type_: Numbers) -> Numbers:
    """What is 0 at a loan's true rate."""
    grown = growth(rate, periods)
    return pv * grown + pmt * annuity(rate, periods, grown, type_) + fv


def force_of(rate: Numbers) -> Numbers:
    """ln(1 + rate) with the last bit that Excel's loan functions give it: by the series of atanh for a small rate."""
    half = rate / (2 + rate)
    square, tail = half * half, 0 * half
    for weight in _SERIES_WEIGHTS:
        tail = (tail + weight) * square
    return choose(abs(rate) < _SERIES_BELOW, 2 * (half + half * tail), np.log(1 + rate))


def gain(force: Numbers) -> Numbers:
    """exp(force) - 1 with Excel's last bit: by Kahan's correction for a small force."""
    grown = np.exp(force)
    corrected = choose(grown == 1, force, (grown - 1) * force / np.log(grown))
    return choose(abs(force) < 1, corrected, grown - 1)
