"""Bonds whose first or last coupon period is short or long. Prices are per 100 of face value."""

from __future__ import annotations

from ....values.calendar import add_months, year_month_day
from ....values.day_counts import ACTUAL_360, ACTUAL_365, days_between
from ....values.errors import DIV0, Fail
from ...algorithms.finance.coupons import (
    CouponPeriod,
    Schedule,
    is_month_end,
    normal_days,
    period_days,
    require,
    require_terms,
)
from ...algorithms.finance.payments import Payments
from ...declaring.registry import function


def _odd_first_bond(
    settlement: int, maturity: int, issue: int, first: int, rate: float, redemption: float, frequency: int, basis: int
) -> Payments:
    require_terms(issue, settlement, first, maturity, basis=basis, frequency=frequency)
    # At a month's end, either date may be the one that shows which day the coupons fall on.
    require(Schedule(maturity, frequency).has(first) or Schedule(first, frequency).has(maturity))
    period = CouponPeriod(settlement, first, frequency, basis)
    whole = days_between(issue, first, basis) / period.days
    if whole < 1:
        gone, wait = (days_between(*span, basis) / period.days for span in ((issue, settlement), (settlement, first)))
    else:
        whole, gone = _long_first_period(settlement, issue, first, frequency, basis)
        days_left = period.end - settlement if basis in (ACTUAL_360, ACTUAL_365) else period.days - period.days_gone
        wait = days_left / period.days + _whole_periods(settlement, first, 12 // frequency)
    count = CouponPeriod(first, maturity, frequency, basis).coupons_left + 1
    return Payments(rate, redemption, frequency, count, wait, gone, first_share=whole)


def _long_first_period(settlement: int, issue: int, first: int, frequency: int, basis: int) -> tuple[float, float]:
    """In regular periods: the whole of the odd one, and the part before the settlement."""
    whole = gone = 0.0
    end = first
    for number in range(CouponPeriod(issue, first, frequency, basis).coupons_left, 0, -1):
        start = add_months(end, -12 // frequency)
        length = normal_days(start, end, frequency, basis)
        whole += 1 if number > 1 else max(days_between(issue, end, basis), 0) / length
        gone += max(days_between(max(issue, start), min(settlement, end), basis), 0) / length
        end = start
    return whole, gone


def _whole_periods(settlement: int, first: int, months: int) -> int:
    """Where coupons fall at the end of a month, Excel counts the rest of the settlement's month as a period too."""
    at_month_end = is_month_end(first) or (year_month_day(first)[2] > 28 and is_month_end(settlement))
    date = add_months(settlement, 0, at_month_end)
    count = int(date > settlement)
    while (date := add_months(date, months, at_month_end)) < first:
        count += 1
    return count


@function("ODDFPRICE", toolpak=True, options_first=True)
def oddfprice(
    settlement: int,
    maturity: int,
    issue: int,
    first_coupon: int,
    rate: float,
    yld: float,
    redemption: float,
    frequency: int,
    basis: int = 0,
) -> float:
    """The price of a bond whose first period is short or long."""
    bond = _odd_first_bond(settlement, maturity, issue, first_coupon, rate, redemption, frequency, basis)
    require(yld >= 0)
    return bond.price(yld)


@function("ODDFYIELD", toolpak=True, options_first=True)
def oddfyield(
    settlement: int,
    maturity: int,
    issue: int,
    first_coupon: int,
    rate: float,
    pr: float,
    redemption: float,
    frequency: int,
    basis: int = 0,
) -> float:
    """The yield of a bond whose first period is short or long."""
    return _odd_first_bond(settlement, maturity, issue, first_coupon, rate, redemption, frequency, basis).yield_at(pr)


def _odd_last_period(
    settlement: int, maturity: int, last_interest: int, frequency: int, basis: int
) -> tuple[float, float, float]:
    """In regular periods: the whole of the odd one, the part before the settlement and the part after it."""
    require_terms(last_interest, settlement, maturity, basis=basis, frequency=frequency)
    whole = gone = left = 0.0
    start, count = last_interest, CouponPeriod(last_interest, maturity, frequency, basis).coupons_left
    for number in range(1, count + 1):
        end = add_months(start, 12 // frequency)
        length = period_days(start, end, basis)
        part = 1 if number < count else max(period_days(start, maturity, basis), 0) / length
        whole += part
        gone += part if end < settlement else max(days_between(start, settlement, basis), 0) / length
        left += max(days_between(max(start, settlement), min(end, maturity), basis), 0) / length
        start = end
    return whole, gone, left


@function("ODDLPRICE", toolpak=True, options_first=True)
def oddlprice(
    settlement: int,
    maturity: int,
    last_interest: int,
    rate: float,
    yld: float,
    redemption: float,
    frequency: int,
    basis: int = 0,
) -> float:
    """The price of a bond in a last period that is short or long."""
    whole, gone, left = _odd_last_period(settlement, maturity, last_interest, frequency, basis)
    require(rate >= 0 and yld >= 0 and redemption > 0)
    coupon = 100 * rate / frequency
    return (redemption + whole * coupon) / (1 + left * yld / frequency) - gone * coupon


@function("ODDLYIELD", toolpak=True, options_first=True)
def oddlyield(
    settlement: int,
    maturity: int,
    last_interest: int,
    rate: float,
    pr: float,
    redemption: float,
    frequency: int,
    basis: int = 0,
) -> float:
    """The yield of a bond in a last period that is short or long."""
    whole, gone, left = _odd_last_period(settlement, maturity, last_interest, frequency, basis)
    require(rate >= 0 and pr > 0 and redemption > 0)
    if not left:
        raise Fail(DIV0)
    coupon = 100 * rate / frequency
    return ((redemption + whole * coupon) / (pr + gone * coupon) - 1) * frequency / left
