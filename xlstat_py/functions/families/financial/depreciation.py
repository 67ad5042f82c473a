"""The depreciation of an asset, period by period."""

from __future__ import annotations

import numpy as np

from ....values.cells import fail_where
from ....values.errors import DIV0, NUM, Fail
from ....values.integers import choose
from ....values.rounding import round_half_away
from ...declaring.parameters import Numbers
from ...declaring.registry import function

MOST_PERIODS = 1_000_000
"""Where each period is stepped through, a later one is #NUM!."""


@function("SLN")
def sln(cost: Numbers, salvage: Numbers, life: Numbers) -> Numbers:
    """Straight-line depreciation for one period."""
    return fail_where(life == 0, DIV0, (cost - salvage) / life)


@function("SYD")
def syd(cost: Numbers, salvage: Numbers, life: Numbers, per: Numbers) -> Numbers:
    """Depreciation for one period by the sum of the years' digits."""
    amount = (cost - salvage) * (life - per + 1) * 2 / (life * (life + 1))
    return fail_where((salvage < 0) | (per <= 0) | (per > life), NUM, amount)


@function("DB")
def db(cost: Numbers, salvage: Numbers, life: Numbers, period: Numbers, month: Numbers | None = None) -> Numbers:
    """Depreciation for one period at a fixed rate on the declining balance. The first year may be a part year."""
    months, year = np.trunc(12.0 if month is None else month), np.trunc(period)
    rate = round_half_away(choose(cost != 0, 1 - np.power(salvage / cost, 1 / life), 0.0), 3)
    first = cost * rate * months / 12
    later = (cost - first) * np.power(1 - rate, year - 2) * rate
    amount = np.where(year <= 1, first, np.where(year > life, later * (12 - months) / 12, later))
    refused = (cost < 0) | (salvage < 0) | (life <= 0) | (period <= 0) | (period > life + 1)
    return fail_where(refused | (months < 1) | (months > 12), NUM, amount)


@function("DDB")
def ddb(cost: Numbers, salvage: Numbers, life: Numbers, period: Numbers, factor: Numbers | None = None) -> Numbers:
    """Depreciation for one period on the declining balance, at a multiple of the straight-line rate."""
    factor = 2.0 if factor is None else factor
    rate = np.minimum(factor / life, 1)
    book_value = cost * np.power(1 - rate, np.maximum(period - 1, 0))
    amount = np.maximum(np.minimum(book_value * rate, book_value - salvage), 0)
    return fail_where((cost < 0) | (salvage < 0) | (period <= 0) | (period > life) | (factor <= 0), NUM, amount)


@function("VDB")
def vdb(
    cost: float,
    salvage: float,
    life: float,
    start_period: float,
    end_period: float,
    factor: float | None = None,
    no_switch: bool = False,
) -> float:
    """Declining-balance depreciation between two times, changing to straight line once that is greater."""
    factor = 2.0 if factor is None else factor
    if cost < 0 or factor < 0 or not 0 <= start_period <= end_period <= min(life, MOST_PERIODS):
        raise Fail(NUM)
    if life == 0:
        raise Fail(DIV0)

    def written_off(book_value: float, start: float, end: float) -> float:
        total = 0.0
        while start < end:
            left = book_value - total - salvage
            declining, straight = min((book_value - total) * factor / life, left), left / (life - start)
            if left > 0 and straight > declining and not no_switch:
                return total + straight * (end - start)
            total += declining * min(1, end - start)
            start += 1
        return total

    # A part period comes first, so that whole periods line up with the start. The half-year convention needs this.
    part = start_period % 1
    book_value = cost - written_off(cost, 0, part)
    book_value -= written_off(book_value, part, start_period)
    return written_off(book_value, start_period, end_period)
