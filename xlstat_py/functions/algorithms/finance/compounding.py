"""Growth over a number of periods, and what payments add up to."""

from __future__ import annotations

import numpy as np

from ....values.integers import choose
from ....values.powers import raised
from ...declaring.parameters import Numbers


def growth(rate: Numbers, periods: Numbers) -> Numbers:
    return raised(1 + rate, periods)


def timing(rate: Numbers, type_: Numbers) -> Numbers:
    """What a payment gains by falling at the start of its period, which any type but 0 asks for."""
    return 1 + rate * (type_ != 0)


def annuity(rate: Numbers, periods: Numbers, grown: Numbers, type_: Numbers) -> Numbers:
    """The final value of 1 paid each period, given the growth over all periods."""
    return choose(rate != 0, timing(rate, type_) * np.divide(grown - 1, rate), periods)
