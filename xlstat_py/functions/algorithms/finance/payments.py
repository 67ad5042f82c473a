"""What a bond has yet to pay, and the link between its price and its yield."""

from __future__ import annotations

import math

import numpy as np

from ....values.cells import Cells
from .coupons import require
from .roots import FIRST_STEP, secant

_YIELD_ROUNDS = 100
_LAST_STEP = 1e-6


class Payments:
    """`count` coupons per 100 of face value, the last with the redemption. Times are in coupon periods.

    `wait` is the time to the first of them, `gone` the time for which interest has accrued, and `first_share` the
    size of the first coupon next to a regular one.
    """

    def __init__(
        self,
        rate: float,
        redemption: float,
        frequency: int,
        count: int,
        wait: float,
        gone: float,
        first_share: float = 1,
    ) -> None:
        require(rate >= 0 and redemption > 0)
        coupon = 100 * rate / frequency
        self.frequency, self.accrued = frequency, coupon * gone
        self.times, self.amounts = wait + np.arange(count), np.full(count, coupon)
        self.amounts[0] *= first_share
        self.amounts[-1] += redemption

    def present_values(self, yld: float) -> Cells:
        return self.amounts / (1 + yld / self.frequency) ** self.times

    def price(self, yld: float) -> float:
        if len(self.times) == 1:
            # The last period earns simple interest.
            return float(self.amounts[0] / (1 + self.times[0] * yld / self.frequency)) - self.accrued
        return float(self.present_values(yld).sum()) - self.accrued

    def yield_at(self, price: float) -> float:
        require(price > 0)
        paid = price + self.accrued
        if len(self.times) == 1:
            return float((self.amounts[0] / paid - 1) * self.frequency / self.times[0])

        def excess(force: float) -> float:
            # In logarithms the curve is almost straight, so the search cannot stray.
            return float(np.log((self.amounts * np.exp(-force * self.times)).sum() / paid))

        rough = secant(excess, 0.0, FIRST_STEP, _YIELD_ROUNDS)
        return math.expm1(secant(excess, rough, _LAST_STEP, _YIELD_ROUNDS)) * self.frequency
