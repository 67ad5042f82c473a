"""Exponential smoothing with additive error, trend and season: ETS(A,A,A).

Excel does not publish its method. How it starts, which weights it tries and how it judges them follow what the project
github.com/ChristopherVR/ooxml recorded from it, and results that Excel stored in public workbooks.
"""

from __future__ import annotations

import sys
from typing import NamedTuple

import numpy as np

from ....values.cells import Cells
from .seasons import first_season, lengthened, straight_slope


class Weights(NamedTuple):
    """The shares of each error that go to the level, the trend and the season."""

    alpha: float
    beta: float = 0.001
    gamma: float = sys.float_info.epsilon


def _triples(text: str) -> list[Weights]:
    return [Weights(*map(float, weights.split("/"))) for weights in text.split()]


# Excel has been seen to choose only these. Where all fit exactly, it takes the first.
_STEADY = _triples(
    ".9 .002 .1 .126 .25 .5 .75 .126/.125 .333333/.166667 .666667/.166667 .75/.749 .998/.099 .998/.249 .998/.499"
)
_ERRATIC = _triples(
    ".1/.099 .166667/.0833333 .25/.249 .5/.25 .5/.499 .666667/.5 .833333/.0833333 .833333/.75 .9/.899 .998/.749 "
    ".998/.899"
)
"""Where one of these fits best, Excel mostly forecasts from the last value and the trend that it started with."""
_SEASONAL = _triples(
    ".126/.001/.001 .251/.001/.001 .501/.001/.001 .751/.001/.001 .002/.001/.125 .002/.001/.25 .002/.001/.5 "
    ".002/.001/.75 .1/.001/.899 .25/.001/.749 .251/.001/.25 .5/.001/.499 .75/.001/.249 .9/.001/.099 .126/.125/.001 "
    ".25/.249/.749 .251/.25/.001 .251/.25/.25 .5/.25/.001 .501/.5/.001 .998/.099/.001"
)
_FEWEST_TO_SEARCH, _FEWEST_TO_HOLD_BACK = 4, 11


class State(NamedTuple):
    level: float
    trend: float
    season: Cells
    """It begins with the next step."""

    def forecast(self, steps: np.ndarray | int) -> Cells:
        return self.level + steps * self.trend + self.season[(steps - 1) % len(self.season)]


class Model(NamedTuple):
    weights: Weights
    state: State
    errors: Cells
    """Of the forecast of each point from those before it."""
    held_back: int
    """How many of the last points judged the weights."""

    def variance(self, steps: int) -> float:
        """An error made j steps before carries into the forecast by alpha + j * beta, and by gamma each season."""
        (alpha, beta, gamma), period = self.weights, len(self.state.season)
        j, seasons = steps - 1, (steps - 1) // period
        carried = j * (alpha**2 + alpha * beta * steps + beta**2 * steps * (2 * j + 1) / 6)
        carried += gamma * seasons * (2 * alpha + gamma + beta * period * (seasons + 1))
        return float(np.mean(self.errors**2) * (1 + carried))


def _start(values: Cells, period: int) -> State:
    """The state from which the first point is forecast without error."""
    season = first_season(values, period)
    trend = straight_slope(values - np.resize(season, len(values)))
    return State(values.item(0) - trend - season.item(0), trend, season)


def _smooth(values: Cells, start: State, weights: Weights) -> tuple[State, Cells]:
    alpha, beta, gamma = weights
    level, trend, season, errors = start.level, start.trend, start.season.tolist(), []
    period = len(season)
    for at, value in enumerate(values.tolist()):
        errors.append(error := value - level - trend - season[at % period])
        level += trend + alpha * error
        trend += beta * error
        season[at % period] += gamma * error
    return State(level, trend, np.roll(season, -len(values))), np.array(errors)


def _held_back(size: int, period: int) -> int:
    return 0 if size < _FEWEST_TO_HOLD_BACK else min(2 * size // 5, max(10, 2 * period, (size + 4) // 5))


def _best_weights(values: Cells, start: State, period: int) -> Weights:
    """The least squared error, with the last points forecast from before them all."""
    if len(values) < _FEWEST_TO_SEARCH:
        return _ERRATIC[0]
    seen, unseen = np.split(values, [len(values) - _held_back(len(values), period)])

    def cost(weights: Weights) -> float:
        state, errors = _smooth(seen, start, weights)
        return float(np.square(errors).sum() + np.square(unseen - state.forecast(np.arange(len(unseen)) + 1)).sum())

    choices = _SEASONAL if period > 1 else _STEADY + _ERRATIC
    costs = np.nan_to_num(list(map(cost, choices)), nan=np.inf)
    rounding = 1e-26 * np.square(values).sum()
    return choices[(costs <= costs.min() + rounding).argmax()]


def fit(values: Cells, period: int) -> Model:
    """A season needs two whole cycles."""
    period = period if 2 <= period <= len(values) // 2 else 1
    longer, held_back = lengthened(values, period), _held_back(len(values), period)
    start = _start(longer, period)
    weights = _best_weights(longer, start, period)
    state, errors = _smooth(values, start, weights)
    if held_back and weights in _ERRATIC:
        weights, state = Weights(weights.alpha), State(values.item(-1), start.trend, start.season)
    return Model(weights, state, errors, held_back)
