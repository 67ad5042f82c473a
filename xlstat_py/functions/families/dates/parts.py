"""Build dates and times, and take them apart."""

from __future__ import annotations

from typing import Any

import numpy as np

from ....values.calendar import (
    LAST_YEAR,
    SECONDS_A_DAY,
    add_months,
    day_and_second,
    days_since_monday,
    outside_calendar,
    serial_of,
    year_month_day,
)
from ....values.cells import fail_where
from ....values.date_text import text_to_moment
from ....values.environment import current
from ....values.errors import NUM, VALUE, Fail
from ....values.integers import Whole, choose, floored, whole
from ....values.number_text import NARROW_FORMS
from ....values.serials import to_serial
from ...declaring.parameters import Numbers
from ...declaring.registry import function

_LARGEST_FIELD = 32767
"""DATE and TIME hold their arguments in 16 bits."""
_ISO_WEEKS = 21


@function("DATE")
def date(year: Numbers, month: Numbers, day: Numbers) -> Numbers:
    """The date with a given year, month and day. Months and days past their ends carry over."""
    years, months, days = floored(year), floored(month), floored(day)
    years = years + 1900 * (years < 1900)
    serial = serial_of(
        years, months, choose((days > _LARGEST_FIELD) | (days < -_LARGEST_FIELD - 1), _LARGEST_FIELD, days)
    )
    carried = years + (months - 1) // 12
    bad_year = (years < 1900) | (years > LAST_YEAR) | (carried < 1900) | (carried > LAST_YEAR)
    bad_month = (months >= _LARGEST_FIELD) | (months < -_LARGEST_FIELD)
    return fail_where(bad_year | bad_month | outside_calendar(serial), NUM, serial)


@function("TIME")
def time(hour: Numbers, minute: Numbers, second: Numbers) -> Numbers:
    """The fraction of a day that has passed at a given hour, minute and second."""
    hours, minutes, seconds = floored(hour), floored(minute), floored(second)
    total = 3600 * hours + 60 * minutes + seconds
    too_large = (hours > _LARGEST_FIELD) | (minutes > _LARGEST_FIELD) | (seconds > _LARGEST_FIELD)
    return fail_where(too_large | (total < 0), NUM, total / SECONDS_A_DAY % 1)


def _date_field(serial: Numbers, field: int) -> Numbers:
    return fail_where(outside_calendar(serial), NUM, year_month_day(day_and_second(serial)[0])[field])


def _time_field(serial: Numbers, seconds_in_unit: int) -> Numbers:
    return fail_where(outside_calendar(serial), NUM, day_and_second(serial)[1] // seconds_in_unit % 60)


@function("YEAR")
def year(serial_number: Numbers) -> Numbers:
    """The year of a date."""
    return _date_field(serial_number, 0)


@function("MONTH")
def month(serial_number: Numbers) -> Numbers:
    """The month of a date, from 1 to 12."""
    return _date_field(serial_number, 1)


@function("DAY")
def day(serial_number: Numbers) -> Numbers:
    """A date's day of the month."""
    return _date_field(serial_number, 2)


@function("HOUR")
def hour(serial_number: Numbers) -> Numbers:
    """The hour of a time, from 0 to 23."""
    return _time_field(serial_number, 3600)


@function("MINUTE")
def minute(serial_number: Numbers) -> Numbers:
    """The minute of a time, from 0 to 59."""
    return _time_field(serial_number, 60)


@function("SECOND")
def second(serial_number: Numbers) -> Numbers:
    """The second of a time, from 0 to 59."""
    return _time_field(serial_number, 1)


def _months_later(start: Numbers, months: Numbers, to_month_end: bool) -> Numbers:
    serial = add_months(whole(start), whole(months), to_month_end)
    before_calendar = to_month_end and serial == 0
    return fail_where(outside_calendar(start) | outside_calendar(serial) | before_calendar, NUM, serial)


@function("EDATE", toolpak=True)
def edate(start_date: Numbers, months: Numbers) -> Numbers:
    """The same day of the month, a number of months later."""
    return _months_later(start_date, months, to_month_end=False)


@function("EOMONTH", toolpak=True)
def eomonth(start_date: Numbers, months: Numbers) -> Numbers:
    """The last day of the month, a number of months later."""
    return _months_later(start_date, months, to_month_end=True)


def _week_start(return_type: Whole) -> tuple[Whole, Any]:
    """The days from Monday to the first day of the week, and whether the type is none of 1, 2 and 11 to 17."""
    unknown = (return_type < 1) | (return_type > 17) | ((return_type > 2) & (return_type < 11))
    return choose(return_type > 2, return_type - 11, 6 * (return_type == 1)), unknown


@function("WEEKDAY")
def weekday(serial_number: Numbers, return_type: Numbers = 1) -> Numbers:
    """A date's day of the week, by default from 1 for Sunday to 7 for Saturday."""
    kind = floored(return_type)
    from_zero = kind == 3
    start, unknown = _week_start(kind - from_zero)
    number = (days_since_monday(day_and_second(serial_number)[0]) - start) % 7 + 1 - from_zero
    return fail_where(unknown | outside_calendar(serial_number), NUM, number)


def _iso_week(serial: Whole) -> Whole:
    thursday = serial - days_since_monday(serial) + 3
    return (thursday - serial_of(year_month_day(thursday)[0], 1, 1)) // 7 + 1


@function("WEEKNUM", toolpak=True)
def weeknum(serial_number: Numbers, return_type: Numbers | None = None) -> Numbers:
    """A date's week of the year. Week 1 holds 1 January, or with type 21 the first Thursday."""
    serial, kind = day_and_second(serial_number)[0], 1 if return_type is None else whole(return_type)
    start, unknown = _week_start(kind)
    new_year = serial_of(year_month_day(serial)[0], 1, 1)
    week = (serial - new_year + (days_since_monday(new_year) - start) % 7) // 7 + 1
    if np.count_nonzero(iso := kind == _ISO_WEEKS):
        week = choose(iso, _iso_week(serial), week)
    return fail_where((unknown & (kind != _ISO_WEEKS)) | outside_calendar(serial_number), NUM, week)


@function("ISOWEEKNUM")
def isoweeknum(date: Numbers) -> Numbers:
    """A date's week of the year by ISO 8601."""
    return fail_where(outside_calendar(date), NUM, _iso_week(day_and_second(date)[0]))


def _moment(text: str) -> float:
    serial = text_to_moment(text.translate(NARROW_FORMS).lstrip(" "))
    if serial is None:
        raise Fail(VALUE)
    return serial


@function("DATEVALUE")
def datevalue(date_text: str) -> int:
    """The date that a text spells, without its time."""
    return int(_moment(date_text))


@function("TIMEVALUE")
def timevalue(time_text: str) -> float:
    """The time of day that a text spells, without its date."""
    return _moment(time_text) % 1


@function("NOW", volatile=True)
def now() -> float:
    """The date and time of the calculation."""
    return to_serial(current().now, current().date1904)


@function("TODAY", volatile=True)
def today() -> int:
    """The date of the calculation."""
    return int(now())
