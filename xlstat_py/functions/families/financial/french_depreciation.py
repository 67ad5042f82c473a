"""Depreciation under French accounting rules, where period 0 runs from the purchase to the end of that year."""

from __future__ import annotations

import math

from ....values.calendar import is_leap_year, year_month_day
from ....values.day_counts import ACTUAL_360, ACTUAL_365, ACTUAL_ACTUAL, days_between
from ....values.rounding import round_half_away
from ...algorithms.finance.coupons import require, require_terms
from ...declaring.registry import function
from .depreciation import MOST_PERIODS


def _first_years(purchased: int, first_period: int, basis: int) -> float:
    """The length of period 0 in years."""
    require_terms(purchased, first_period + (purchased == first_period), basis=basis)
    require(basis != ACTUAL_360)
    if basis not in (ACTUAL_ACTUAL, ACTUAL_365):
        return days_between(purchased, first_period, basis) / 360
    start, end = (date - (year_month_day(date)[1:] == (2, 29)) for date in (purchased, first_period))
    return (end - start) / (365 + (basis == ACTUAL_ACTUAL and is_leap_year(year_month_day(purchased)[0])))


@function("AMORLINC", toolpak=True, options_first=True)
def amorlinc(
    cost: float, date_purchased: int, first_period: int, salvage: float, period: float, rate: float, basis: int = 0
) -> float:
    """Straight-line depreciation for one accounting period."""
    require(0 <= salvage <= cost and period >= 0 and rate > 0)
    yearly = cost * rate
    first = min(yearly * (_first_years(date_purchased, first_period, basis) or 1), cost - salvage)
    if period == 0:
        return first
    return max(min(yearly, cost - salvage - first - yearly * max(int(period) - 1, 0)), 0.0)


@function("AMORDEGRC", toolpak=True, options_first=True)
def amordegrc(
    cost: float, date_purchased: int, first_period: int, salvage: float, period: float, rate: float, basis: int = 0
) -> float:
    """Declining-balance depreciation for one accounting period, in whole units, at a rate raised for longer lives."""
    require(0 <= salvage <= cost and 0 <= period <= MOST_PERIODS and rate > 0)
    require(1 / rate > 2 and not 4 < 1 / rate < 5)
    life, years = math.ceil(1 / rate), _first_years(date_purchased, first_period, basis)
    rate *= 1.5 if life < 5 else 2 if life < 7 else 2.5
    amount = round_half_away(min(cost * rate * (years or 1), cost - salvage))
    if 0 < period < 1 or period > life or cost == salvage:
        return 0.0
    # What is left is written off in two halves at the end. A part year at the start puts that off by one period.
    first_half = life - 2 if years else life - 3
    for number in range(1, int(period) + 1):
        cost -= amount
        share = rate if number < first_half or first_half < 1 else 0.5 if number == first_half else 1
        amount = cost * share if cost >= salvage else 0.0
    return round_half_away(amount)
