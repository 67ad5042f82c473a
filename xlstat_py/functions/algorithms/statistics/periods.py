"""The length of the season that FORECAST.ETS detects.

The periodogram suggests periods, and the autocorrelation confirms and refines them (Vlachos, Yu and Castelli, 2005).
Excel does not publish its thresholds. These are the ones that github.com/drakosha/xlcalc measured from it.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....values.cells import Cells
from .seasons import straight_slope

LONGEST_SEASON = 8784
_READ_WHOLE, _MOST_READ = 2048, 1 << 17
_LEAST_CYCLES = 2.5
_LONGEST_SHORT = 5
_LEAST_CORRELATION = 0.45


class _Period(NamedTuple):
    length: int
    power: float
    correlation: float


def _about_line(values: Cells) -> Cells:
    rest = values - straight_slope(values) * np.arange(len(values))
    return rest - rest.mean()


def _periodogram(wiggles: Cells) -> Cells:
    """The power of one cycle in the series, of two, and so on. A cosine bell tapers a tenth at either end."""
    size, edge = len(wiggles), len(wiggles) // 10
    bell = np.sin(np.pi * (np.arange(edge) + 0.5) / (2 * edge or 1)) ** 2
    taper = np.concatenate([bell, np.ones(size - 2 * edge), bell[::-1]])
    return np.abs(np.fft.rfft(wiggles * taper)[1:]) ** 2 / (0.875 * size)


def _dominant(size: int, power: Cells) -> int:
    """The period of the highest peak if it stands out, or 0. A short one need only beat the next highest."""
    length, (second, first) = int(np.ceil(size / (power.argmax() + 1) - 0.5)), np.sort(power)[-2:]
    if size < _LEAST_CYCLES * length:
        return 0
    if length <= _LONGEST_SHORT:
        return length if first > (2 - 3 / size) * second else 0
    spread = np.sqrt(np.square(power).sum() / (len(power) - 1) - power.mean() ** 2)
    return length if first > power.mean() + 2.5 * spread else 0


def _suggested(size: int, power: Cells) -> list[int]:
    """The periods of the three highest powers, and of any that is four times its neighbours'."""
    lengths = (size / np.arange(1, len(power) + 1) + 0.5).astype(np.intp)
    places = ((power > power.mean()) & (lengths >= 4) & (2 * lengths < size)).nonzero()[0]
    padded = np.concatenate([[np.inf], power, [np.inf]])
    lone = places[power[places] > 4 * np.maximum(padded[places], padded[places + 2])]
    highest = places[(-power[places]).argsort(kind="stable")[:3]]
    return list(dict.fromkeys(lengths[np.append(highest, lone)].tolist()))


def _is_hill(correlations: Cells, low: int, high: int) -> bool:
    """Whether the two lines that fit these lags best rise and then fall, against the line through their edges."""
    edges = np.r_[max(low - 2, 3) : low + 1, high : min(high + 2, len(correlations)) + 1]
    ground, heights = np.polyfit(edges, correlations[edges - 1], 1)[0], correlations[low : high + 1]
    cuts = range(2, len(heights) - 2, (len(heights) + 95) // 100)
    cut = min(cuts, key=lambda at: _about_line(heights[: at + 1]).var() + _about_line(heights[at:]).var())
    return straight_slope(heights[: cut + 1]) > ground > straight_slope(heights[cut:])


def _summit(correlations: Cells, guess: int, cycles: int) -> int:
    """The period near the guess whose multiple tops a hill of the autocorrelation, or 0."""
    size = len(correlations)
    low = cycles * max(int(size / (size / guess + 1) - 0.5), guess // 2, 3)
    high = cycles * int(size / (size / guess - 1) + 1.5)
    top = low + int(correlations[low : high + 1].argmax()) if high < size else low
    if not low < top < high or size < _LEAST_CYCLES * (top // cycles):
        return 0
    if top // cycles <= _LONGEST_SHORT:
        reach = 4 if top == _LONGEST_SHORT else 2
        before, after = correlations[top - reach : top + 1], correlations[top + 1 : top + reach + 1]
        found = straight_slope(before) > 0 > straight_slope(after)
    else:
        found = high - low >= 4 and _is_hill(correlations, low, high)
    return top // cycles if found else 0


def _confirmed(wiggles: Cells, power: Cells, dominant: int) -> int:
    """Of the periods with about the most power, the one with the highest correlation. 0 if there is none."""
    size, variance = len(wiggles), wiggles.var(ddof=1)
    correlations = np.fft.irfft(np.abs(np.fft.rfft(wiggles, 2 * size)) ** 2)[:size] / np.arange(size, 0, -1)
    correlations /= correlations[0]
    powers = {}
    for guess in _suggested(size, power):
        length = _summit(correlations, guess, 1) or _summit(correlations, guess, 2)
        if length and correlations[length] > _LEAST_CORRELATION:
            powers[length] = power[np.abs(np.arange(1, len(power) + 1) / size - 1 / length).argmin()] / variance
    if len(powers) > 1 and 0 < dominant <= _LONGEST_SHORT:
        # Excel does not scale this power as it does the others.
        powers[dominant] = max(power.max(), powers.get(dominant, 0))
    rivals: list[_Period] = []
    for length in sorted(powers, key=lambda length: -powers[length]):
        if rivals and rivals[-1].power > 2 * powers[length]:
            break
        rivals.append(_Period(length, powers[length], correlations[length]))
    return max(reversed(rivals), key=lambda period: period.correlation).length if rivals else 0


def _amplitude(values: Cells, length: int) -> float:
    """Of a wave with this period, in the last whole cycles."""
    cycle = values[len(values) % length :].reshape(-1, length).mean(axis=0)
    return float(abs(np.fft.rfft(cycle)[1])) / length


def detect_season(values: Cells) -> int:
    """0 if there is none. Of a long series only the last points count, as many as a power of two."""
    if len(values) > _READ_WHOLE:
        values = values[-min(1 << (len(values).bit_length() - 1), _MOST_READ) :]
    wiggles = _about_line(values)
    if len(values) < 2 * _LEAST_CYCLES or not np.square(wiggles).sum() > 1e-24 * np.square(values).sum():
        return 0
    power = _periodogram(wiggles)
    dominant = _dominant(len(values), power)
    length = _confirmed(wiggles, power, dominant) or dominant
    if dominant and length <= _LONGEST_SHORT and _amplitude(values, dominant) > _amplitude(values, length):
        length = dominant
    return length if length <= LONGEST_SEASON else 0
