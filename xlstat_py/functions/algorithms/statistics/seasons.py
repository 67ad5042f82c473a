"""The trend and the season of a regular series, from which exponential smoothing starts."""

from __future__ import annotations

import numpy as np

from ....values.cells import Cells
from .centring import Centred

LONGEST_SEASON = 8760
_LEAST_CYCLES, _CYCLES_READ = 3, 5
_CLEAR_PEAK = 0.3


def straight_slope(values: Cells) -> float:
    times = Centred(np.arange(float(len(values))))
    return float(times.products(Centred(values)) / times.squares)


def detect_season(values: Cells) -> int:
    """The lag of the highest clear peak in the autocorrelation about the trend, or 0 if there is none.

    Excel's rule is not known. It agrees on a plain season, and may also find one in noise.
    """
    size = len(values)
    wiggles = Centred(values - straight_slope(values) * np.arange(size))
    if wiggles.squares <= 1e-24 * np.square(values).sum():
        return 0
    correlations = np.fft.irfft(np.abs(np.fft.rfft(wiggles.deviations, 2 * size)) ** 2) / wiggles.squares
    lags = np.arange(2, min(size // _LEAST_CYCLES, LONGEST_SEASON) + 1)
    heights = correlations[lags]
    # A series that wanders is correlated at every lag, so a peak must also rise above the lags before it.
    rises = heights - np.maximum(np.minimum.accumulate(correlations)[lags], 0)
    peaks = (heights > correlations[lags - 1]) & (heights >= correlations[lags + 1]) & (rises >= _CLEAR_PEAK)
    return int(lags[peaks][heights[peaks].argmax()]) if peaks.any() else 0


def lengthened(values: Cells, period: int) -> Cells:
    """At least three and a half cycles, by repeating the first along the trend. No season counts as one of 2."""
    cycle = max(period, 2)
    times = np.arange(len(values), 3 * cycle + (cycle + 1) // 2)
    if not len(times) or len(values) < 2 * cycle:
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
