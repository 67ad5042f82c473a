"""Bessel functions of whole order. Higher orders come from orders 0 and 1 by recurrence, as in Excel."""

from __future__ import annotations

import math
from collections.abc import Callable

from ....values.errors import NUM, Fail
from ...algorithms.engineering.bessel_orders import low_i, low_j, low_k, low_y
from ...declaring.registry import function

_HIGHEST_ORDER = 100_000
_HEADROOM = 40
"""Sets how far above the wanted order a downward recurrence starts."""
_RESCALE = 1e10


def _order(n: float, x: float) -> int:
    if n < 0 or (x and n > _HIGHEST_ORDER):
        raise Fail(NUM)
    return int(n)


def _upward(low: Callable[[float, int], float], x: float, order: int, sign: int) -> float:
    """`sign` is -1 for the ordinary functions and 1 for the modified ones."""
    if x <= 0:
        raise Fail(NUM)
    if order < 2:
        return low(x, order)
    before, value = low(x, 0), low(x, 1)
    for step in range(1, order):
        before, value = value, step * (2 / x) * value + sign * before
    return value


def _downward(x: float, order: int, start: int, sign: int) -> tuple[float, float, float]:
    """Miller's method: the wanted order, order 0 and the sum of the even orders, all to one unknown scale."""
    above, value, wanted, evens = 0.0, 1.0, 0.0, 0.0
    for step in range(start, 0, -1):
        above, value = value, step * (2 / x) * value + sign * above
        if abs(value) > _RESCALE:
            above, value, wanted, evens = (each / abs(value) for each in (above, value, wanted, evens))
        if step % 2:
            evens += value
        if step == order:
            wanted = above
    return wanted, value, evens


def _with_parity(value: float, x: float, order: int) -> float:
    return -value if x < 0 and order % 2 else value


@function("BESSELJ", toolpak=True)
def besselj(x: float, n: float) -> float:
    """The Bessel function of the first kind."""
    order, size = _order(n, x), abs(x)
    if not size:
        return 0.0 if order else low_j(size, 0)
    if order < 2 or size > order:
        return _with_parity(_upward(low_j, size, order, -1), x, order)
    wanted, lowest, evens = _downward(size, order, (order + math.isqrt(_HEADROOM * order)) // 2 * 2, -1)
    return _with_parity(wanted / (2 * evens - lowest), x, order)


@function("BESSELI", toolpak=True)
def besseli(x: float, n: float) -> float:
    """The modified Bessel function of the first kind."""
    order, size = _order(n, x), abs(x)
    if order < 2 or not size:
        return _with_parity(low_i(size, min(order, 1)), x, order)
    wanted, lowest, _ = _downward(size, order, 2 * (order + math.isqrt(_HEADROOM * order)), 1)
    return _with_parity(wanted / lowest * low_i(size, 0), x, order)


@function("BESSELY", toolpak=True)
def bessely(x: float, n: float) -> float:
    """The Bessel function of the second kind."""
    return _upward(low_y, x, _order(n, x), -1)


@function("BESSELK", toolpak=True)
def besselk(x: float, n: float) -> float:
    """The modified Bessel function of the second kind."""
    return _upward(low_k, x, _order(n, x), 1)
