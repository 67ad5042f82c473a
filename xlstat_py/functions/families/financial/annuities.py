"""Loans and savings with equal payments. Money paid out is negative."""

from __future__ import annotations

import numpy as np

from ....values.cells import fail_where
from ....values.errors import DIV0, NUM, VALUE, Fail
from ....values.integers import choose
from ...algorithms.finance.compounding import annuity, force_of, gain, growth, left_to_pay, timing
from ...algorithms.finance.many_rates import rates_of_loans
from ...algorithms.finance.roots import FIRST_STEP, USUAL_GUESS, is_true_rate, nearest_rate, secant
from ...declaring.parameters import Logicals, Numbers
from ...declaring.registry import function, shortcut

_RATE_ROUNDS = 150


@function("FV")
def fv(rate: Numbers, nper: Numbers, pmt: Numbers, pv: Numbers = 0.0, type_: Numbers = 0.0) -> Numbers:
    """What an investment with equal payments is worth at its end."""
    grown = growth(rate, nper)
    return fail_where((rate == -1) & (nper < 0), DIV0, -(pv * grown + pmt * annuity(rate, nper, grown, type_)))


@function("PV")
def pv(rate: Numbers, nper: Numbers, pmt: Numbers, fv: Numbers = 0.0, type_: Numbers = 0.0) -> Numbers:
    """What a series of equal payments is worth now."""
    grown = growth(rate, nper)
    return fail_where(rate == -1, DIV0, -(fv + pmt * annuity(rate, nper, grown, type_)) / grown)


def _per_period(amount: Numbers, rate: Numbers, type_: Numbers) -> Numbers:
    """The interest on an amount, paid at the end of a period or in advance."""
    return choose(type_ == 0, amount * rate, amount / (np.divide(1, rate) + 1))


def _payment(rate: Numbers, nper: Numbers, pv: Numbers, fv: Numbers, type_: Numbers) -> Numbers:
    """Here and below the steps are in Excel's order, so that a loan's schedule ends on the same residue."""
    usual = _per_period((pv + fv) / gain(-nper * force_of(rate)) + fv, rate, type_)
    return choose(rate != 0, usual, np.divide(-(pv + fv), nper))


def _bears_interest(rate: Numbers, per: Numbers, type_: Numbers) -> Logicals:
    return (rate != 0) & ((per != 1) | (type_ == 0))


def _is_no_payment(rate: Numbers, per: Numbers, nper: Numbers) -> Logicals:
    return (rate <= -1) | (per < 1) | (per >= nper + 1)


@function("PMT")
def pmt(rate: Numbers, nper: Numbers, pv: Numbers, fv: Numbers = 0.0, type_: Numbers = 0.0) -> Numbers:
    """The equal payment that pays off a loan."""
    return fail_where(rate <= -1, NUM, _payment(rate, nper, pv, fv, type_))


@function("PPMT")
def ppmt(rate: Numbers, per: Numbers, nper: Numbers, pv: Numbers, fv: Numbers = 0.0, type_: Numbers = 0.0) -> Numbers:
    """The principal in one payment of a loan."""
    force = force_of(rate)
    usual = _per_period((pv + fv) / gain(-nper * force) * np.exp((per - 1 - nper) * force), rate, type_)
    principal = choose(_bears_interest(rate, per, type_), usual, _payment(rate, nper, pv, fv, type_))
    return fail_where(_is_no_payment(rate, per, nper), NUM, principal)


@function("IPMT")
def ipmt(rate: Numbers, per: Numbers, nper: Numbers, pv: Numbers, fv: Numbers = 0.0, type_: Numbers = 0.0) -> Numbers:
    """The interest in one payment of a loan."""
    force = force_of(rate)
    owed = fv - (pv + fv) / gain(-nper * force) * gain((per - 1 - nper) * force)
    interest = choose(_bears_interest(rate, per, type_), _per_period(owed, rate, type_), 0.0)
    return fail_where(_is_no_payment(rate, per, nper), NUM, interest)


def _paid_between(
    rate: Numbers, nper: Numbers, pv: Numbers, start: Numbers, end: Numbers, type_: Numbers
) -> tuple[Numbers, Numbers, Logicals]:
    """The interest and the principal in a run of payments, and where Excel refuses the arguments."""
    refused = (rate <= 0) | (pv <= 0) | (start < 1) | (start > end) | (end > nper) | ((type_ != 0) & (type_ != 1))
    first, last, payment = np.ceil(start), np.floor(end), _payment(rate, nper, pv, 0.0, type_)
    in_advance = (first == 1) & (type_ == 1)
    count, force = last - first + 1 - in_advance, force_of(rate)
    principal = -gain(-count * force) * np.exp((last - nper - type_) * force) * pv / gain(-nper * force)
    return count * payment - principal, principal + in_advance * payment, refused


@function("CUMIPMT", toolpak=True)
def cumipmt(
    rate: Numbers, nper: Numbers, pv: Numbers, start_period: Numbers, end_period: Numbers, type_: Numbers
) -> Numbers:
    """The interest paid on a loan from one period to another."""
    interest, _, refused = _paid_between(rate, nper, pv, start_period, end_period, type_)
    return fail_where(refused, NUM, interest)


@function("CUMPRINC", toolpak=True)
def cumprinc(
    rate: Numbers, nper: Numbers, pv: Numbers, start_period: Numbers, end_period: Numbers, type_: Numbers
) -> Numbers:
    """The principal paid on a loan from one period to another."""
    _, principal, refused = _paid_between(rate, nper, pv, start_period, end_period, type_)
    return fail_where(refused, NUM, principal)


@function("ISPMT")
def ispmt(rate: Numbers, per: Numbers, nper: Numbers, pv: Numbers) -> Numbers:
    """The interest in one period, counted from 0, of a loan repaid in equal parts of principal."""
    return fail_where(nper == 0, DIV0, pv * rate / nper * (per - nper))


@function("NPER")
def nper(rate: Numbers, pmt: Numbers, pv: Numbers, fv: Numbers = 0.0, type_: Numbers = 0.0) -> Numbers:
    """How many equal payments pay off a loan."""
    payment = pmt * timing(rate, type_)
    usual = np.log((payment - fv * rate) / (payment + pv * rate)) / np.log(1 + rate)
    periods = fail_where(rate <= -1, NUM, choose(rate != 0, usual, -(pv + fv) / pmt))
    return fail_where((rate == 0) & (pmt == 0), DIV0, periods)


@function("RATE")
def rate(nper: float, pmt: float, pv: float, fv: float = 0.0, type_: float = 0.0, guess: float | None = None) -> float:
    """The interest rate per period at which equal payments pay off a loan."""
    guess = USUAL_GUESS if guess is None else guess
    if guess <= -1:
        raise Fail(VALUE)
    if nper <= 0 or not min(pmt, pv, fv) < 0 < max(pmt, pv, fv):
        raise Fail(NUM)

    tried = []

    def balance(rate: float) -> float:
        tried.append(rate)
        return float(left_to_pay(rate, nper, pmt, pv, fv, type_))

    found = secant(balance, guess, FIRST_STEP if balance(guess) < 0 else -FIRST_STEP, _RATE_ROUNDS)
    overshot = max(tried) > guess + FIRST_STEP
    if is_true_rate(balance, found):
        return found
    # Excel's stored results are #NUM! where the search heads down and fails, even if there is a rate.
    if not overshot:
        raise Fail(NUM)
    return nearest_rate(lambda rates: left_to_pay(rates, nper, pmt, pv, fv, type_), guess)


shortcut(rate)(rates_of_loans)
