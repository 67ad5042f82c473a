"""Exponential smoothing with additive error, trend and season: Holt-Winters, or ETS(A,A,A).

Excel does not publish how it starts the model, fits its weights or detects a season. The choices here are the
textbook ones, so results agree with Excel's only on series that the model fits exactly.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....values.cells import Cells
from .centring import Centred

LONGEST_SEASON = 8760
_LEAST_WEIGHT, _MOST_WEIGHT = 0.001, 0.999
_GRID = np.linspace(-1, 1, 5)
_REFINEMENTS = 8
_POINTS_FOR_TREND = 10
_POINTS_FOR_WEIGHTS = 2 * LONGEST_SEASON
_Z_95 = 1.96


class Model(NamedTuple):
    """The weights, the state after the last point, and the error of each forecast one step ahead."""

    alpha: float
    beta: float
    gamma: float
    level: float
    trend: float
    season: Cells
    """It begins with the step after the last point."""
    errors: Cells

    def forecast(self, steps: int) -> float:
        return self.level + steps * self.trend + self.season.item((steps - 1) % len(self.season))

    def standard_error(self, steps: int) -> float:
        """An error made j steps before carries into the forecast by alpha + j * drift, and by `echo` each season."""
        drift, echo, period = self.alpha * self.beta, (1 - self.alpha) * self.gamma, len(self.season)
        j, seasons = steps - 1, (steps - 1) // period
        carried = j * (self.alpha**2 + self.alpha * drift * steps + drift**2 * steps * (2 * j + 1) / 6)
        carried += echo * seasons * (2 * self.alpha + echo + drift * period * (seasons + 1))
        return float(np.sqrt(np.mean(self.errors**2) * (1 + carried)))


def _straight_slope(values: Cells) -> float:
    times = Centred(np.arange(float(len(values))))
    return times.products(Centred(values)) / times.squares


def detect_season(values: Cells) -> int:
    """The lag of the highest significant peak in the autocorrelation about the trend, or 0 if there is none."""
    size = len(values)
    wiggles = Centred(values - _straight_slope(values) * np.arange(size))
    if wiggles.squares <= 1e-24 * np.square(values).sum():
        return 0
    correlations = np.fft.irfft(np.abs(np.fft.rfft(wiggles.deviations, 2 * size)) ** 2) / wiggles.squares
    lags = np.arange(2, min(size // 2, LONGEST_SEASON) + 1)
    heights = correlations[lags]
    peaks = (heights > correlations[lags - 1]) & (heights >= correlations[lags + 1]) & (heights > _Z_95 / size**0.5)
    return int(lags[peaks][heights[peaks].argmax()]) if peaks.any() else 0


def _start(values: Cells, period: int) -> tuple[float, float, Cells]:
    """The level, trend and season one step before the first point, judged from the first points."""
    head = values[: 2 * period if period > 1 else _POINTS_FOR_TREND]
    trend = (head[period:] - head[:period]).mean() / period if period > 1 else _straight_slope(head)
    offsets = (head - trend * np.arange(1, len(head) + 1)).reshape(-1, period).mean(axis=0)
    return offsets.mean(), trend, offsets - offsets.mean()


def _smooth(values: Cells, period: int, weights: Cells) -> tuple[Cells, Cells, Cells, Cells]:
    """Run the model for each column of weights. Returns the last level, trend and season, and all errors."""
    alpha, beta, gamma = weights
    drift, echo = alpha * beta, (1 - alpha) * gamma
    level, trend, season = (np.multiply.outer(state, np.ones(len(alpha))) for state in _start(values, period))
    errors = np.empty((len(values), len(alpha)))
    for at, value in enumerate(values.tolist()):
        level += trend
        error = errors[at] = value - level - season[at % period]
        level += alpha * error
        trend += drift * error
        season[at % period] += echo * error
    return level, trend, np.roll(season, -len(values), axis=0), errors


def fit(values: Cells, period: int) -> Model:
    """The model with the least squared error, from ever finer grids. A season needs two whole cycles."""
    seasonal = 2 <= period <= len(values) // 2
    period, best = period if seasonal else 1, np.full(3, 0.5)
    recent = values[-_POINTS_FOR_WEIGHTS:]
    for refinement in range(1, _REFINEMENTS + 1):
        alphas, betas, gammas = np.clip(best[:, None] + _GRID / 2**refinement, _LEAST_WEIGHT, _MOST_WEIGHT)
        weights = np.reshape(np.meshgrid(alphas, betas, gammas if seasonal else [0.0]), (3, -1))
        *_, errors = _smooth(recent, period, weights)
        best = weights[:, np.nan_to_num(np.square(errors).sum(axis=0), nan=np.inf).argmin()]
    level, trend, season, errors = _smooth(values, period, best[:, None])
    alpha, beta, gamma = best.tolist()
    return Model(alpha, beta, gamma, level.item(), trend.item(), season.ravel(), errors.ravel())
