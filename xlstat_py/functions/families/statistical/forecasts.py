"""Forecasts by exponential smoothing."""

from __future__ import annotations

import math
from functools import cached_property, lru_cache

import numpy as np

from ....model.grids import Grid
from ....values.environment import current
from ....values.errors import NUM, Fail
from ...algorithms.statistics import periods, smoothing
from ...algorithms.statistics.timelines import regular_series
from ...declaring.deferred import special
from ...declaring.gathering import pairs_of
from ...declaring.parameters import Numbers
from ...declaring.registry import function

_DETECT = 1
_DAYS_IN_MONTH = 365.25 / 12


class _History:
    """A regular series with its season and its model."""

    def __init__(self, pairs: bytes, seasonality: int, completion: int, aggregation: int) -> None:
        if not 0 <= seasonality <= periods.LONGEST_SEASON:
            raise Fail(NUM)
        values, dates = np.frombuffer(pairs).reshape(2, len(pairs) // 16)
        self.values, self.timeline = regular_series(values, dates, completion, aggregation)
        self.period = periods.detect_season(self.values) if seasonality == _DETECT else seasonality

    @cached_property
    def model(self) -> smoothing.Model:
        return smoothing.fit(self.values, self.period)

    def value(self, position: int) -> float:
        ahead = position - len(self.values) + 1
        return float(self.model.state.forecast(ahead)) if ahead > 0 else self.values.item(position)


@lru_cache(maxsize=16)
def _shared_history(pairs: bytes, options: tuple[int, int, int], date1904: bool) -> _History:
    """A column of forecasts needs one fit. The date system is in the key because it decides the months."""
    return _History(pairs, *options)


def _history(
    values: Grid, timeline: Grid, seasonality: int | None, completion: int | None, aggregation: int
) -> _History:
    options = _DETECT if seasonality is None else seasonality, 1 if completion is None else completion, aggregation
    return _shared_history(np.array(pairs_of(values, timeline)).tobytes(), options, current().date1904)


@function("FORECAST.ETS")
def forecast_ets(
    target_date: float,
    values: Grid,
    timeline: Grid,
    seasonality: int | None = None,
    data_completion: int | None = None,
    aggregation: int = 0,
) -> float:
    """The value at a date, forecast by exponential smoothing with a trend and a season."""
    history = _history(values, timeline, seasonality, data_completion, aggregation)
    position = history.timeline.position(target_date)
    whole = int(position)
    if whole < 0:
        raise Fail(NUM)
    before = history.value(whole)
    return before + (position - whole) * (history.value(whole + 1) - before)


@function("FORECAST.ETS.CONFINT")
def forecast_ets_confint(
    target_date: float,
    values: Grid,
    timeline: Grid,
    confidence_level: float | None = None,
    seasonality: int | None = None,
    data_completion: int | None = None,
    aggregation: int = 0,
) -> Numbers:
    """Half the width of the prediction interval around FORECAST.ETS, at 95% unless another level is given."""
    history = _history(values, timeline, seasonality, data_completion, aggregation)
    level = 0.95 if confidence_level is None else confidence_level
    ahead = history.timeline.position(target_date) - len(history.values) + 1
    if ahead < 0 or not 0 <= level < 1:
        raise Fail(NUM)
    steps = max(1, int(ahead))
    variance = np.interp(ahead, [steps, steps + 1], list(map(history.model.variance, [steps, steps + 1])))
    return special.ndtri((1 + level) / 2) * np.sqrt(variance)


@function("FORECAST.ETS.SEASONALITY")
def forecast_ets_seasonality(
    values: Grid, timeline: Grid, data_completion: int | None = None, aggregation: int = 0
) -> int:
    """The length of the season that FORECAST.ETS detects, or 0 for none."""
    return _history(values, timeline, _DETECT, data_completion, aggregation).period


@function("FORECAST.ETS.STAT")
def forecast_ets_stat(
    values: Grid,
    timeline: Grid,
    statistic_type: int,
    seasonality: int | None = None,
    data_completion: int | None = None,
    aggregation: int = 0,
) -> Numbers:
    """A statistic of the model: 1 alpha, 2 beta, 3 gamma, 4 MASE, 5 SMAPE, 6 MAE, 7 RMSE, 8 the step."""
    history = _history(values, timeline, seasonality, data_completion, aggregation)
    if not 1 <= statistic_type <= 8:
        raise Fail(NUM)
    # The errors are those of the points held back, if there are any.
    model, first = history.model, -history.model.held_back
    errors, actual = model.errors[first:], history.values[first:]
    misses = np.abs(errors)
    sizes = (np.abs(actual) + np.abs(actual - errors)) / 2
    naive_miss = np.abs(np.diff(history.values[: first or None])).mean()
    mase = misses.mean() / naive_miss if naive_miss else 0.0
    smape = np.mean(misses / np.where(sizes, sizes, 1))
    step = history.timeline.step
    step = math.ceil(step * _DAYS_IN_MONTH) if history.timeline.day_of_month else step
    statistics = *model.weights, mase, smape, misses.mean(), np.sqrt(np.mean(errors**2)), step
    return statistics[statistic_type - 1]
