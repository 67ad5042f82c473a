"""Where a settlement falls among a bond's coupons, and the interest accrued by then."""

from __future__ import annotations

from ....values.day_counts import ACTUAL_360, US_30_360, days_between
from ...algorithms.finance.coupons import CouponPeriod, Schedule, normal_days, period_days, require, require_terms
from ...declaring.registry import function


@function("COUPPCD", toolpak=True, options_first=True)
def couppcd(settlement: int, maturity: int, frequency: int, basis: int = 0) -> int:
    """The last coupon date on or before the settlement."""
    return max(CouponPeriod(settlement, maturity, frequency, basis).start, 0)


@function("COUPNCD", toolpak=True, options_first=True)
def coupncd(settlement: int, maturity: int, frequency: int, basis: int = 0) -> int:
    """The first coupon date after the settlement."""
    return CouponPeriod(settlement, maturity, frequency, basis).end


@function("COUPNUM", toolpak=True, options_first=True)
def coupnum(settlement: int, maturity: int, frequency: int, basis: int = 0) -> int:
    """How many coupons are paid after the settlement."""
    return CouponPeriod(settlement, maturity, frequency, basis).coupons_left


@function("COUPDAYS", toolpak=True, options_first=True)
def coupdays(settlement: int, maturity: int, frequency: int, basis: int = 0) -> float:
    """The days in the coupon period of the settlement."""
    return CouponPeriod(settlement, maturity, frequency, basis).days


@function("COUPDAYBS", toolpak=True, options_first=True)
def coupdaybs(settlement: int, maturity: int, frequency: int, basis: int = 0) -> int:
    """The days from the last coupon to the settlement."""
    return CouponPeriod(settlement, maturity, frequency, basis).days_gone


@function("COUPDAYSNC", toolpak=True, options_first=True)
def coupdaysnc(settlement: int, maturity: int, frequency: int, basis: int = 0) -> int:
    """The days from the settlement to the next coupon."""
    period = CouponPeriod(settlement, maturity, frequency, basis)
    if basis == US_30_360:
        return period_days(period.start, period.end, basis) - period.days_gone
    return days_between(settlement, period.end, basis)


@function("ACCRINT", toolpak=True, options_first=True)
def accrint(
    issue: int,
    first_interest: int,
    settlement: int,
    rate: float,
    par: float | None,
    frequency: int,
    basis: int = 0,
    calc_method: bool | None = None,
) -> float:
    """The interest accrued on a security that pays coupons."""
    require_terms(issue, settlement, basis=basis, frequency=frequency)
    require_terms(first_interest)
    par, from_issue = 1000.0 if par is None else par, calc_method is not False
    require(rate > 0 and par > 0)
    schedule = Schedule(first_interest, frequency)
    # Excel counts to the settlement, backwards if need be, from a coupon date, and then adds what came before that.
    pivot = schedule.index_at(settlement) if from_issue and settlement > first_interest else -1
    start = schedule.date(pivot)
    length = normal_days(schedule.date(-1), first_interest, frequency, basis)
    periods = days_between(max(issue, start), settlement, basis) / length
    if issue < start:
        first = schedule.index_at(issue - 1) + 1
        before, after = schedule.date(first - 1), schedule.date(first)
        periods += days_between(issue, after, basis) / _quasi_days(before, after, frequency, basis)
        periods += (pivot - first) * from_issue
    return par * rate / frequency * periods


def _quasi_days(start: int, end: int, frequency: int, basis: int) -> float:
    """The length of the coupon period in which a security was issued."""
    if basis in (US_30_360, ACTUAL_360):
        return period_days(start, end, US_30_360)
    return normal_days(start, end, frequency, basis)
