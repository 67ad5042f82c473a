"""Count and step through working days."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from ....model.grids import Grid
from ....values.calendar import days_since_monday, outside_calendar
from ....values.cells import all_numbers, fail_where, is_blank
from ....values.coercion import to_integer
from ....values.errors import NUM, VALUE, Fail
from ....values.integers import choose, whole
from ...declaring.array_arguments import strict_numbers
from ...declaring.frame import OMITTED, Frame, Operand, varies
from ...declaring.operands import align, boxed, from_python
from ...declaring.parameters import Numbers, to_grid
from ...declaring.registry import function, shortcut

# A weekend is seven digits from Monday on, with 1 for a day off.
_SATURDAY_AND_SUNDAY, _WHOLE_WEEK = "0000011", "1111111"
_WEEKENDS = {
    first_code + shift: days_off[-shift:] + days_off[:-shift]
    for first_code, days_off in ((1, _SATURDAY_AND_SUNDAY), (11, "0000001"))
    for shift in range(7)
}
_MORE_THAN_ALL_DAYS = 3_000_000


def _weekend(weekend: Grid | None) -> str:
    """It comes as a grid so that a blank cell, which is no valid code, differs from an empty argument."""
    if weekend is None:
        return _SATURDAY_AND_SUNDAY
    if weekend.size > 1:
        raise Fail(VALUE)
    value = weekend.at(0, 0)
    if isinstance(value, str):
        if len(value) != 7 or value.strip("01"):
            raise Fail(VALUE)
        return value
    code = to_integer(value)
    if code not in _WEEKENDS:
        raise Fail(NUM)
    return _WEEKENDS[code]


def _numpy_shift() -> int:
    """What to add to a serial for a NumPy date on the same day of the week. NumPy's day 0 is a Thursday."""
    return days_since_monday(0) - 3


def _numpy_days(serials: Numbers) -> np.ndarray:
    if np.count_nonzero(outside_calendar(serials)):
        raise Fail(NUM)
    return np.asarray(whole(serials) + _numpy_shift(), "M8[D]")


@lru_cache(maxsize=128)
def _plain_calendar(weekend: str) -> np.busdaycalendar:
    return np.busdaycalendar([day == "0" for day in weekend])


def _holiday_calendar(holidays: Grid, weekend: str) -> np.busdaycalendar:
    cells = holidays.used()
    serials = strict_numbers(cells[~is_blank(cells)])
    return np.busdaycalendar(_plain_calendar(weekend).weekmask, _numpy_days(serials))


def _calendar(weekend: str, holidays: Grid | None) -> np.busdaycalendar:
    return _plain_calendar(weekend) if holidays is None else holidays.memo(_holiday_calendar, weekend)


def _days_between(start_date: Numbers, end_date: Numbers, weekend: Grid | None, holidays: Grid | None) -> Numbers:
    days_off = _weekend(weekend)
    start, end = _numpy_days(start_date), _numpy_days(end_date)
    sign = np.where(start <= end, 1, -1)
    if days_off == _WHOLE_WEEK:
        return 0 * sign
    first, last = np.minimum(start, end), np.maximum(start, end)
    return sign * np.busday_count(first, last + 1, busdaycal=_calendar(days_off, holidays))


def _days_later(start_date: Numbers, days: Numbers, weekend: Grid | None, holidays: Grid | None) -> Numbers:
    days_off = _weekend(weekend)
    if days_off == _WHOLE_WEEK:
        raise Fail(VALUE)
    start, calendar, steps = _numpy_days(start_date), _calendar(days_off, holidays), whole(days // 1)
    if np.count_nonzero(abs(steps) > _MORE_THAN_ALL_DAYS):
        raise Fail(NUM)
    # The first step is to the nearest working day beyond the start, whether or not the start is one.
    forward = np.busday_offset(start, steps, roll="backward", busdaycal=calendar)
    backward = np.busday_offset(start, steps, roll="forward", busdaycal=calendar)
    serial = choose(steps == 0, start, choose(steps > 0, forward, backward)).astype(np.int64) - _numpy_shift()
    return fail_where(outside_calendar(serial), NUM, serial)


@function("NETWORKDAYS", toolpak=True)
def networkdays(start_date: float, end_date: float, holidays: Grid | None = None) -> int:
    """The days from one date to another, both included, that are not Saturdays, Sundays or holidays."""
    return _days_between(start_date, end_date, None, holidays)


@function("NETWORKDAYS.INTL", toolpak=True)
def networkdays_intl(
    start_date: float, end_date: float, weekend: Grid | None = None, holidays: Grid | None = None
) -> int:
    """The working days from one date to another, both included, with a choice of weekend."""
    return _days_between(start_date, end_date, weekend, holidays)


@function("WORKDAY", toolpak=True)
def workday(start_date: float, days: float, holidays: Grid | None = None) -> int:
    """The date a number of days later, not counting Saturdays, Sundays and holidays."""
    return _days_later(start_date, days, None, holidays)


@function("WORKDAY.INTL", toolpak=True)
def workday_intl(start_date: float, days: float, weekend: Grid | None = None, holidays: Grid | None = None) -> int:
    """The date a number of working days later, with a choice of weekend."""
    return _days_later(start_date, days, weekend, holidays)


def _declare_shortcut(body: Callable[..., Any]) -> None:
    @shortcut(body)
    def all_at_once(frame: Frame, first: Operand, second: Operand, *options: Operand) -> Operand:
        """The bodies take arrays of numbers as they are, if all share one calendar."""
        if np.ndarray not in (type(first), type(second)) or any(map(varies, options)):
            return None
        numbers = list(map(boxed, align(frame, (first, second))))
        if not all(map(all_numbers, numbers)):
            return None
        try:
            return from_python(body(*numbers, *[None if each is OMITTED else to_grid(each) for each in options]))
        except Fail:
            return None


for _body in (networkdays, networkdays_intl, workday, workday_intl):
    _declare_shortcut(_body)
