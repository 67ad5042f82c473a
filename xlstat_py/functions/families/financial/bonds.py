"""The price, yield and duration of bonds with regular coupons. Prices are per 100 of face value."""

from __future__ import annotations

from ....values.day_counts import ACTUAL_360, ACTUAL_365, ACTUAL_ACTUAL, days_between
from ...algorithms.finance.coupons import CouponPeriod, require
from ...algorithms.finance.payments import Payments
from ...declaring.registry import function


def _bond(settlement: int, maturity: int, rate: float, redemption: float, frequency: int, basis: int) -> Payments:
    period = CouponPeriod(settlement, maturity, frequency, basis)
    gone = period.days_gone / period.days
    return Payments(rate, redemption, frequency, period.coupons_left, 1 - gone, gone)


@function("PRICE", toolpak=True, options_first=True)
def price(
    settlement: int, maturity: int, rate: float, yld: float, redemption: float, frequency: int, basis: int = 0
) -> float:
    """The price of a bond, without accrued interest."""
    require(yld >= 0)
    return _bond(settlement, maturity, rate, redemption, frequency, basis).price(yld)


@function("YIELD", toolpak=True, options_first=True)
def yield_(
    settlement: int, maturity: int, rate: float, pr: float, redemption: float, frequency: int, basis: int = 0
) -> float:
    """The yield of a bond."""
    if CouponPeriod(settlement, maturity, frequency, basis).coupons_left > 1:
        return _bond(settlement, maturity, rate, redemption, frequency, basis).yield_at(pr)
    # Unlike PRICE, this takes the last period at its actual length, and counts the days left in it for themselves.
    basis = ACTUAL_ACTUAL if basis in (ACTUAL_360, ACTUAL_365) else basis
    period = CouponPeriod(settlement, maturity, frequency, basis)
    left = days_between(settlement, maturity, basis)
    require(left > 0)
    return Payments(rate, redemption, frequency, 1, left / period.days, period.days_gone / period.days).yield_at(pr)


@function("DURATION", toolpak=True, options_first=True)
def duration(settlement: int, maturity: int, coupon: float, yld: float, frequency: int, basis: int = 0) -> float:
    """The Macaulay duration: the mean time to a bond's payments, weighted by their present values."""
    require(yld >= 0)
    bond = _bond(settlement, maturity, coupon, 100, frequency, basis)
    worth = bond.present_values(yld)
    return float((bond.times * worth).sum() / worth.sum()) / frequency


@function("MDURATION", toolpak=True, options_first=True)
def mduration(settlement: int, maturity: int, coupon: float, yld: float, frequency: int, basis: int = 0) -> float:
    """The modified duration: how fast a bond's price falls, in proportion, as its yield rises."""
    return duration(settlement, maturity, coupon, yld, frequency, basis) / (1 + yld / frequency)
