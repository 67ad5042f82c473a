"""Turn values and their dates into a series with one value for each step."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....values.calendar import month_length, outside_calendar, serial_of, year_month_day
from ....values.cells import Cells
from ....values.errors import DIV0, NUM, Fail

_MOST_MISSING = 0.3
_OFF_STEP = 1e-4
"""The share of a step by which rounding may displace a point."""
_AGGREGATIONS = (np.mean, np.mean, len, len, np.max, np.median, np.min, np.sum)
"""By Excel's codes: the default, AVERAGE, COUNT, COUNTA, MAX, MEDIAN, MIN and SUM."""


class Timeline(NamedTuple):
    """Evenly spaced dates. Where they keep one day of the month, `start` and `step` count months."""

    start: float
    step: float
    day_of_month: int
    last: float
    """The last date."""

    def position(self, date: float) -> float:
        """How many steps a date lies after the first."""
        place = float((_in_months(np.array([date]), self.day_of_month)[0] - self.start) / self.step)
        if self.day_of_month and date > self.last:
            place = self._months_ahead(date, place)
        return round(place) if abs(place - round(place)) < _OFF_STEP else place

    def _months_ahead(self, date: float, roughly: float) -> float:
        """Excel's future steps carry over as DATE does: from 31 March, 1 July is a quarter on, and 30 June is less."""
        if year_month_day(int(self.last))[2] != self.day_of_month:
            return roughly
        places = int(roughly) + np.arange(-1, 2)
        months = np.rint(self.start + places * self.step).astype(np.int64)
        return float(np.interp(date, serial_of(0, months, self.day_of_month), places))


def _in_months(dates: Cells, day_of_month: int) -> Cells:
    if not day_of_month:
        return dates
    if _beyond_calendar(dates):
        raise Fail(NUM)
    year, month, day = year_month_day(dates.astype(np.int64))
    length = month_length(year, month)
    return 12 * year + month + (day + dates % 1 - np.minimum(day_of_month, length)) / length


def _beyond_calendar(dates: Cells) -> bool:
    return bool(np.any(outside_calendar(dates)))


def _common_day_of_month(dates: Cells) -> int:
    """The day on which all dates fall, as far as their months are long enough, or 0."""
    if np.any(dates % 1) or _beyond_calendar(dates):
        return 0
    year, month, day = year_month_day(dates.astype(np.int64))
    length = month_length(year, month)
    common = 31 if np.array_equal(day, length) else int(day.max())
    return common if np.array_equal(day, np.minimum(common, length)) else 0


def regular_series(values: Cells, dates: Cells, completion: int, aggregation: int) -> tuple[Cells, Timeline]:
    """Values of one date are aggregated. Missing ones are interpolated, or are 0 if `completion` is 0."""
    if completion not in (0, 1) or not 0 <= aggregation < len(_AGGREGATIONS):
        raise Fail(NUM)
    order = dates.argsort(kind="stable")
    dates, firsts = np.unique(dates[order], return_index=True)
    if len(dates) < 2:
        raise Fail(DIV0)
    known = [_AGGREGATIONS[aggregation](group) for group in np.split(values[order], firsts[1:])]
    day_of_month = _common_day_of_month(dates)
    times = _in_months(dates, day_of_month)
    span = times[-1] - times[0]
    steps = np.rint(span / np.diff(times).min())
    places = (times - times[0]) / span * steps
    if not (len(dates) >= (1 - _MOST_MISSING) * (steps + 1) and np.abs(places - np.rint(places)).max() < _OFF_STEP):
        raise Fail(NUM)
    present = np.rint(places).astype(np.intp)
    series = np.interp(np.arange(steps + 1), present, known) if completion else np.zeros(int(steps) + 1)
    series[present] = known
    return series, Timeline(times[0], span / steps, day_of_month, dates.item(-1))
