"""The trend and the season of a regular series, from which exponential smoothing starts."""

from __future__ import annotations

import numpy as np

from ....values.cells import Cells
from .centring import Centred

_CYCLES_READ = 5


def straight_slope(values: Cells) -> float:
    times = Centred(np.arange(float(len(values))))
    return float(times.products(Centred(values)) / times.squares) if len(values) > 1 else 0.0


def lengthened(values: Cells, period: int) -> Cells:
    """At least three and a half cycles, by repeating the first along the trend. No season counts as one of 2."""
    cycle = max(period, 2)
    times = np.arange(len(values), 3 * cycle + (cycle + 1) // 2)
    if not len(times):
        return values
    slope = np.mean([straight_slope(values[place::period]) for place in range(period)]) / period
    return np.concatenate([values, values[times % cycle] + (times - times % cycle) * slope])


def first_season(values: Cells, period: int) -> Cells:
    """How far each place of the cycle lies from a moving average of two cycles, in the first five."""
    if period == 1:
        return np.zeros(1)
    head, width = values[: _CYCLES_READ * period], 2 * period
    averages = np.convolve(head[:-1], np.full(width, 1 / width), "valid")
    # Excel sets each average against a point early in its window, not the middle one.
    times = np.arange(len(averages)) + period // 2 - 1
    return np.bincount(times % period, head[times] - averages) / np.bincount(times % period)
