"""The time between two dates."""

from __future__ import annotations

from ....values.calendar import day_and_second, outside_calendar, serial_of, year_month_day
from ....values.cells import fail_where
from ....values.day_counts import EUROPEAN_30_360, days_360, year_fraction
from ....values.errors import NUM, Fail
from ....values.integers import whole
from ...declaring.parameters import Logicals, Numbers
from ...declaring.registry import function


@function("DAYS")
def days(end_date: Numbers, start_date: Numbers) -> Numbers:
    """The days from one date to another."""
    invalid = outside_calendar(start_date) | outside_calendar(end_date)
    return fail_where(invalid, NUM, whole(end_date) - whole(start_date))


@function("DAYS360")
def days360(start_date: Numbers, end_date: Numbers, method: Logicals = False) -> Numbers:
    """The days from one date to another in months of 30 days, by the US rule or with TRUE the European one."""
    count = days_360(day_and_second(start_date)[0], day_and_second(end_date)[0], method, securities=False)
    return fail_where(outside_calendar(start_date) | outside_calendar(end_date), NUM, count)


@function("YEARFRAC", toolpak=True, options_first=True)
def yearfrac(start_date: Numbers, end_date: Numbers, basis: Numbers = 0) -> Numbers:
    """The years between two dates, by one of five ways to count days."""
    invalid = outside_calendar(start_date) | outside_calendar(end_date) | (basis < 0) | (basis >= EUROPEAN_30_360 + 1)
    start, end = day_and_second(start_date)[0], day_and_second(end_date)[0]
    return fail_where(invalid, NUM, year_fraction(start, end, whole(basis)))


@function("DATEDIF")
def datedif(start_date: float, end_date: float, unit: str) -> int:
    """The complete years (Y), months (M) or days (D) between two dates, or what is left over (YM, YD, MD)."""
    start, end = whole(start_date), whole(end_date)
    if outside_calendar(start_date) or outside_calendar(end_date) or start > end:
        raise Fail(NUM)
    (year1, month1, day1), (year2, month2, day2) = year_month_day(start), year_month_day(end)
    months = 12 * (year2 - year1) + month2 - month1 - (day2 < day1)
    match unit.upper():
        case "Y":
            return months // 12
        case "M":
            return months
        case "D":
            return end - start
        case "YM":
            return months % 12
        case "MD":
            # After a short month this is negative, as it is in Excel.
            return end - serial_of(year2, month2 - (day2 < day1), day1)
        case "YD":
            # Both dates move back until the first is a 1st, and the days are counted in the year that follows it.
            _, month, day = year_month_day(end - day1 + 1)
            return serial_of(year1 + (month < month1), month, day) - serial_of(year1, month1, 1)
    raise Fail(NUM)
