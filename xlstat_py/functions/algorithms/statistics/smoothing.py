"""Exponential smoothing with additive error, trend and season: ETS(A,A,A).

Excel does not publish its method. How it starts, which weights it tries and how it judges them follow what the projects
github.com/ChristopherVR/ooxml and github.com/drakosha/xlcalc recorded from it, and results that Excel stored.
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


# Excel tries only these, and takes the first of equals.
_PLAIN = _triples(
    ".9 .75 .5 .25 .126 .1 .002 .833333/.0833333 .166667/.0833333 .998/.099 .1/.099 .126/.125 .666667/.166667 "
    ".333333/.166667 .998/.249 .25/.249 .5/.25 .998/.499 .5/.499 .666667/.5 .998/.749 .75/.749 .833333/.75 .998/.899 "
    ".9/.899"
)
_SEASONAL = _triples(
    ".751/.001/.001 .501/.001/.001 .251/.001/.001 .126/.001/.001 .998/.099/.001 .126/.125/.001 .998/.249/.001 "
    ".5/.25/.001 .251/.25/.001 .998/.499/.001 .501/.5/.001 .998/.749/.001 .751/.75/.001 .998/.899/.001 "
    ".833333/.0833333/.0833333 .166667/.0833333/.0833333 .833333/.75/.0833333 .9/.001/.099 .9/.899/.099 "
    ".002/.001/.125 .666667/.166667/.166667 .333333/.166667/.166667 .666667/.5/.166667 .75/.001/.249 .75/.749/.249 "
    ".251/.001/.25 .002/.001/.25 .5/.25/.25 .251/.25/.25 .5/.001/.499 .5/.499/.499 .002/.001/.5 .333333/.166667/.5 "
    ".25/.001/.749 .25/.249/.749 .002/.001/.75 .166667/.0833333/.75 .1/.001/.899 .1/.099/.899"
)
_FEWEST_TO_HOLD_BACK = 11
_LONGEST_SHARE = 0.7
"""Of the series, that a season may take."""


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
    seen, unseen = np.split(values, [len(values) - _held_back(len(values), period)])

    def cost(weights: Weights) -> float:
        state, errors = _smooth(seen, start, weights)
        return float(np.square(errors).sum() + np.square(unseen - state.forecast(np.arange(len(unseen)) + 1)).sum())

    choices = _SEASONAL if period > 1 else _PLAIN
    costs = np.nan_to_num(list(map(cost, choices)), nan=np.inf)
    rounding = 1e-26 * np.square(values).sum()
    return choices[(costs <= costs.min() + rounding).argmax()]


def _wanders(trends: Cells) -> bool:
    """Whether the later trends vary by more than their mean. Excel counts one more than it adds."""
    skipped = 0 if len(trends) < _FEWEST_TO_HOLD_BACK else len(trends) // 2
    later, count = trends[skipped + 1 :], skipped or len(trends)
    variance = (later @ later - later.sum() ** 2 / (count - 1)) / (count - 1)
    return bool(abs(variance) > (later.sum() / count) ** 2 or not later.sum())


def fit(values: Cells, period: int) -> Model:
    """Where the trend wanders, the forecast goes on from the last value, along the trend that it started with."""
    period = period if 2 <= period < _LONGEST_SHARE * len(values) else 1
    longer = lengthened(values, period)
    start = _start(longer, period)
    weights = _best_weights(longer, start, period)
    state, errors = _smooth(values, start, weights)
    if _wanders(start.trend + weights.beta * errors.cumsum()):
        weights = Weights(weights.alpha, gamma=weights.gamma)
        state = State(values.item(-1) - state.season.item(-1), start.trend, state.season)
    return Model(weights, state, errors, _held_back(len(values), period))
