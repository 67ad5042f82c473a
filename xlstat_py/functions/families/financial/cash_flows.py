"""Present values and rates of return of uneven cash flows."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ....model.grids import Areas, Grid
from ....values.calendar import outside_calendar
from ....values.cells import Cells, blank_cells, is_blank
from ....values.errors import DIV0, NA, NUM, VALUE, Fail
from ...algorithms.finance.many_rates import dated_rates, internal_rates
from ...algorithms.finance.roots import FIRST_STEP, USUAL_GUESS, bisect, doubled_past, secant
from ...algorithms.statistics.centring import add_in_order
from ...declaring.array_arguments import strict_numbers
from ...declaring.deferred import optimize
from ...declaring.gathering import sample_of
from ...declaring.registry import function, shortcut

_IRR_ROUNDS = 1000
_SMALLEST_GUESS = 1e-5


@function("NPV")
def npv(rate: float, value1: Grid | Areas, *values: Grid | Areas) -> float:
    """The present value of cash flows at the ends of equal periods."""
    flows = sample_of([value1, *values])
    if rate == -1:
        raise Fail(DIV0)
    return float(add_in_order(flows / np.full(len(flows), 1 + rate).cumprod()))


def _require_both_signs(flows: Cells) -> None:
    if not flows.min(initial=0) < 0 < flows.max(initial=0):
        raise Fail(NUM)


@function("IRR", arrays=True)
def irr(values: Grid | Areas, guess: float | None = None) -> float:
    """The rate per period at which the cash flows have no present value."""
    try:
        flows = sample_of([values])
    except Fail:
        raise Fail(VALUE) from None
    guess = USUAL_GUESS if guess is None else guess
    if guess <= -1:
        raise Fail(VALUE)
    _require_both_signs(flows)
    # Leading zeros would make an infinite rate a root too.
    amounts = flows[flows.nonzero()[0][0] :].tolist()

    def present_value(discount: float) -> float:
        total, factor = 0.0, 1.0
        for amount in amounts:
            total += amount * factor
            factor *= discount
        return total

    # Excel searches for the discount factor, and starts again from the usual guess if the given one fails.
    for rate in dict.fromkeys([guess, USUAL_GUESS]):
        start = 1 / (1 + rate)
        discount = secant(present_value, start, FIRST_STEP if present_value(start) > 0 else -FIRST_STEP, _IRR_ROUNDS)
        if discount > 0:
            return 1 / discount - 1
    # Years of saving before one payout lead the search astray, yet Excel finds their only rate.
    if np.count_nonzero(np.diff(np.sign(flows[flows != 0]))) == 1 and amounts[0] * present_value(1.0) < 0:
        return 1 / float(optimize.brentq(present_value, 0.0, 1.0, xtol=1e-16)) - 1
    raise Fail(NUM)


@function("MIRR", arrays=True)
def mirr(values: Grid | Areas, finance_rate: float, reinvest_rate: float) -> float:
    """The rate of return when outlays are financed at one rate and income is reinvested at another."""
    flows = sample_of([values])
    last, (paid,), (earned,) = len(flows) - 1, (flows < 0).nonzero(), (flows > 0).nonzero()
    financing = (1 + finance_rate) ** paid
    if last < 1 or not len(paid) or not financing.all():
        raise Fail(DIV0)
    cost = -add_in_order(flows[paid] / financing)
    proceeds = add_in_order(flows[earned] * (1 + reinvest_rate) ** (last - earned))
    return float((proceeds / cost) ** (1 / last) - 1)


def _dated_flows(values: Grid, dates: Grid) -> tuple[Cells, Cells]:
    """The amounts, and the years from the first date to each. Rows that are wholly blank are left out."""
    if values.size != dates.size or min(values.shape) > 1 or min(dates.shape) > 1:
        raise Fail(NUM)
    used = [values.used().ravel(), dates.used().ravel()]
    table = blank_cells((2, max(1, *map(len, used))))
    for row, cells in zip(table, used, strict=True):
        row[: len(cells)] = cells
    kept = ~(is_blank(table[0]) & is_blank(table[1]))
    kept[0] = True
    days = np.floor(strict_numbers(table[1][kept]))
    flows = strict_numbers(table[0][kept])
    if outside_calendar(days).any():
        raise Fail(NUM)
    return flows, (days - days[0]) / 365


def _discounted(flows: Cells, years: Cells, rate: float) -> float:
    return float(add_in_order(flows / (1 + rate) ** years))


@function("XNPV", toolpak=True)
def xnpv(rate: float, values: Grid, dates: Grid) -> float:
    """The present value, at the first date, of cash flows on given dates."""
    flows, years = _dated_flows(values, dates)
    # Unlike XIRR, this refuses a blank.
    has_blanks = np.count_nonzero(~is_blank(values.used())) < values.size
    if rate <= 0 or years.min() < 0 or has_blanks:
        raise Fail(NUM)
    return _discounted(flows, years, rate)


@function("XIRR", toolpak=True)
def xirr(values: Grid, dates: Grid, guess: float | None = None) -> float:
    """The yearly rate at which cash flows on given dates have no present value."""
    flows, years = _dated_flows(values, dates)
    if values.size < 2:
        raise Fail(NA)
    guess = USUAL_GUESS if guess is None else guess or _SMALLEST_GUESS
    _require_both_signs(flows)
    if guess <= -1:
        raise Fail(NUM)
    first, rest = flows.item(0), math.fsum(flows[1:])

    def is_below_root(rate: float) -> bool:
        # Above the root the first flow outweighs the others, so the present value has its sign.
        return _discounted(flows, years, rate) * first < 0

    # Excel looks below 0 unasked only where the first flow outweighs the sum of the others.
    if guess < 0 or abs(first) > abs(rest):
        return _rate_of_loss(is_below_root, -abs(guess) if guess < 1 else -USUAL_GUESS)
    # If the first flow is 0, or the root is negative after all, this ends just above 0: Excel's 2.98E-09.
    return bisect(is_below_root, 0.0, doubled_past(is_below_root, guess))


shortcut(irr)(internal_rates)
shortcut(xirr)(dated_rates)


def _rate_of_loss(is_below_root: Callable[[float], bool], guess: float) -> float:
    if is_below_root(0.0):
        raise Fail(NUM)
    rate = bisect(is_below_root, guess, 0.0) if is_below_root(guess) else bisect(is_below_root, -1.0, guess)
    if rate < -1 + 1e-8:
        raise Fail(NUM)
    return rate


@function("FVSCHEDULE", toolpak=True)
def fvschedule(principal: float, schedule: Grid) -> float:
    """What a principal grows to under a series of interest rates."""
    return math.prod((1 + strict_numbers(schedule.used().ravel())).tolist(), start=principal)
