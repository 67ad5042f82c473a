"""The coupon calendar of a bond, and the checks that the securities functions share."""

from __future__ import annotations

from itertools import pairwise

from ....values.calendar import add_months, month_length, outside_calendar, year_month_day
from ....values.day_counts import ACTUAL_ACTUAL, EUROPEAN_30_360, US_30_360, days_between, year_length
from ....values.errors import NUM, Fail


def require(condition: bool) -> None:
    if not condition:
        raise Fail(NUM)


def require_terms(*dates: int, basis: int = 0, frequency: int = 1) -> None:
    """The dates must be valid and each later than the one before."""
    require(not any(map(outside_calendar, dates)) and all(before < after for before, after in pairwise(dates)))
    require(US_30_360 <= basis <= EUROPEAN_30_360 and frequency in (1, 2, 4))


def is_month_end(serial: int) -> bool:
    year, month, day = year_month_day(serial)
    return day >= month_length(year, month)


def period_days(start: int, end: int, basis: int) -> int:
    """The days between two coupon dates. Under US 30/360, every month's end then counts as its 30th."""
    if basis != US_30_360:
        return days_between(start, end, basis)
    return _place_in_months_of_30(end) - _place_in_months_of_30(start)


def _place_in_months_of_30(serial: int) -> int:
    year, month, day = year_month_day(serial)
    return 360 * year + 30 * month + (30 if is_month_end(serial) else day)


def normal_days(start: int, end: int, frequency: int, basis: int) -> float:
    """The length of a coupon period, which only actual/actual takes from its dates."""
    return end - start if basis == ACTUAL_ACTUAL else year_length(start, end, basis) / frequency


class Schedule:
    """Coupon dates at equal steps either side of one of them. If that one ends its month, they all do."""

    def __init__(self, anchor: int, frequency: int) -> None:
        self._anchor, self._months, self._at_month_end = anchor, 12 // frequency, is_month_end(anchor)

    def date(self, index: int) -> int:
        """The anchor is coupon 0, and earlier ones are negative."""
        return add_months(self._anchor, index * self._months, self._at_month_end) if index else self._anchor

    def index_at(self, serial: int) -> int:
        """The last coupon on or before the date."""
        (year, month, _), (anchor_year, anchor_month, _) = year_month_day(serial), year_month_day(self._anchor)
        index = (12 * (year - anchor_year) + month - anchor_month) // self._months
        return index - (self.date(index) > serial)

    def has(self, serial: int) -> bool:
        return self.date(self.index_at(serial)) == serial


class CouponPeriod:
    """The coupon period in which a bond is settled."""

    def __init__(self, settlement: int, maturity: int, frequency: int, basis: int) -> None:
        require_terms(settlement, maturity, basis=basis, frequency=frequency)
        schedule = Schedule(maturity, frequency)
        index = schedule.index_at(settlement)
        self.coupons_left = -index
        self.start, self.end = schedule.date(index), schedule.date(index + 1)
        self.days = normal_days(self.start, self.end, frequency, basis)
        self.days_gone: int = days_between(self.start, settlement, basis)
