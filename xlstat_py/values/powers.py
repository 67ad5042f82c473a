"""Powers, rounded as Excel rounds them, so that a loan ends on the same residue and 1000^(1/3) falls short of 10."""

from __future__ import annotations

from typing import Any

import numpy as np

_MOST_SQUARED = 2**31


def _by_squaring(base: Any, count: int) -> Any:
    result = base if count & 1 else base**0
    while count := count >> 1:
        base = base * base
        if count & 1:
            result = result * base
    return result


def _each_by_squaring(base: Any, counts: Any) -> Any:
    result = np.where(counts & 1, base, 1.0)
    while (counts := counts >> 1).any():
        base = base * base
        result = np.where(counts & 1, result * base, result)
    return result


def raised(base: Any, exponent: Any) -> Any:
    """A whole power by repeated squaring, 0.5 as a square root, and any other through logarithms."""
    size = abs(exponent)
    whole = (size % 1 == 0) & (size < _MOST_SQUARED)
    if type(exponent) is not np.ndarray:
        if whole:
            power = _by_squaring(base, int(size))
        else:
            power = np.sqrt(base) if exponent == 0.5 else np.exp(size * np.log(base))
        return np.divide(1, power) if exponent < 0 else power
    power = _each_by_squaring(base, np.where(whole, size, 0).astype(np.int64))
    if not whole.all():
        power = np.where(whole, power, np.where(exponent == 0.5, np.sqrt(base), np.exp(size * np.log(base))))
    return np.where(exponent < 0, np.divide(1, power), power)
