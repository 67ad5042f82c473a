"""Securities without coupons: those sold at a discount, those that pay interest at maturity, and Treasury bills."""

from __future__ import annotations

import math

from ....values.calendar import add_months
from ....values.day_counts import days_between, year_fraction, year_length
from ....values.errors import DIV0, Fail
from ...algorithms.finance.coupons import require, require_terms
from ...declaring.registry import function

_HALF_YEAR = 182


def _years(start: int, end: int, basis: int, *amounts: float) -> float:
    """The years between the dates, once they and the amounts, which must be positive, are checked."""
    require_terms(start, end, basis=basis)
    require(min(amounts) > 0)
    return year_fraction(start, end, basis)


def _per_year(gain: float, years: float) -> float:
    """From the 30th to the 31st is no time at all in months of 30 days."""
    if not years:
        raise Fail(DIV0)
    return gain / years


@function("DISC", toolpak=True, options_first=True)
def disc(settlement: int, maturity: int, pr: float, redemption: float, basis: int = 0) -> float:
    """The discount rate of a security."""
    years = _years(settlement, maturity, basis, pr, redemption)
    return _per_year(1 - pr / redemption, years)


@function("PRICEDISC", toolpak=True, options_first=True)
def pricedisc(settlement: int, maturity: int, discount: float, redemption: float, basis: int = 0) -> float:
    """The price of a security sold at a discount."""
    return redemption * (1 - discount * _years(settlement, maturity, basis, discount, redemption))


@function("INTRATE", toolpak=True, options_first=True)
def intrate(settlement: int, maturity: int, investment: float, redemption: float, basis: int = 0) -> float:
    """The simple yearly interest that an investment earns by its redemption."""
    years = _years(settlement, maturity, basis, investment, redemption)
    return _per_year((redemption - investment) / investment, years)


@function("YIELDDISC", toolpak=True, options_first=True)
def yielddisc(settlement: int, maturity: int, pr: float, redemption: float, basis: int = 0) -> float:
    """The yield of a security sold at a discount."""
    return intrate(settlement, maturity, pr, redemption, basis)


@function("RECEIVED", toolpak=True, options_first=True)
def received(settlement: int, maturity: int, investment: float, discount: float, basis: int = 0) -> float:
    """What an investment at a discount pays at maturity."""
    share = 1 - discount * _years(settlement, maturity, basis, investment, discount)
    require(share > 0)
    return investment / share


@function("ACCRINTM", toolpak=True, options_first=True)
def accrintm(issue: int, settlement: int, rate: float, par: float | None, basis: int = 0) -> float:
    """The interest accrued on a security that pays it at maturity."""
    par = 1000.0 if par is None else par
    return par * rate * _years(issue, settlement, basis, rate, par)


def _years_gone_and_left(settlement: int, maturity: int, issue: int, basis: int) -> tuple[float, float]:
    """Both are measured with the year of the time before the settlement."""
    require_terms(settlement, maturity, basis=basis)
    require(0 <= issue <= settlement)
    year, gone = year_length(issue, settlement, basis), days_between(issue, settlement, basis)
    return gone / year, (days_between(issue, maturity, basis) - gone) / year


@function("PRICEMAT", toolpak=True, options_first=True)
def pricemat(settlement: int, maturity: int, issue: int, rate: float, yld: float, basis: int = 0) -> float:
    """The price of a security that pays interest at maturity."""
    gone, left = _years_gone_and_left(settlement, maturity, issue, basis)
    require(rate >= 0 and yld >= 0)
    return 100 * ((1 + (gone + left) * rate) / (1 + left * yld) - gone * rate)


@function("YIELDMAT", toolpak=True, options_first=True)
def yieldmat(settlement: int, maturity: int, issue: int, rate: float, pr: float, basis: int = 0) -> float:
    """The yield of a security that pays interest at maturity."""
    gone, left = _years_gone_and_left(settlement, maturity, issue, basis)
    require(rate >= 0 and pr > 0)
    return _per_year(100 * (1 + (gone + left) * rate) / (pr + 100 * gone * rate) - 1, left)


def _bill_days(settlement: int, maturity: int) -> int:
    require_terms(settlement, maturity)
    require(maturity <= add_months(settlement, 12))
    return maturity - settlement


@function("TBILLPRICE", toolpak=True)
def tbillprice(settlement: int, maturity: int, discount: float) -> float:
    """The price of a Treasury bill."""
    price = 100 * (1 - discount * _bill_days(settlement, maturity) / 360)
    require(discount > 0 and price > 0)
    return price


@function("TBILLYIELD", toolpak=True)
def tbillyield(settlement: int, maturity: int, pr: float) -> float:
    """The yield of a Treasury bill."""
    require(pr > 0)
    return (100 - pr) / pr * 360 / _bill_days(settlement, maturity)


@function("TBILLEQ", toolpak=True)
def tbilleq(settlement: int, maturity: int, discount: float) -> float:
    """The yield of a Treasury bill, stated as that of a bond with half-yearly coupons."""
    gain, days = 100 / tbillprice(settlement, maturity, discount) - 1, maturity - settlement
    years = days / max(days, 365)
    if days <= _HALF_YEAR:
        return gain / years
    # The bond would have paid a coupon that then earns interest, which makes the equation quadratic.
    return 2 * gain / (years + math.sqrt(years * years + (2 * years - 1) * gain))
