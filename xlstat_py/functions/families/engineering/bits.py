"""Operations on the bits of whole numbers below 2^48, and tests that give 1 or 0."""

from __future__ import annotations

import numpy as np

from ....values.cells import fail_where
from ....values.errors import NUM
from ...declaring.parameters import Logicals, Numbers
from ...declaring.registry import function

_LIMIT = 2.0**48
_LONGEST_SHIFT = 53


def _has_no_bits(number: Numbers) -> Logicals:
    return (number < 0) | (number >= _LIMIT) | (number % 1 != 0)


def _bitwise(operation: np.ufunc, first: Numbers, second: Numbers) -> Numbers:
    result = operation(first.astype(np.int64), second.astype(np.int64)).astype(np.float64)
    return fail_where(_has_no_bits(first) | _has_no_bits(second), NUM, result)


@function("BITAND")
def bitand(number1: Numbers, number2: Numbers) -> Numbers:
    """The bits that are set in both numbers."""
    return _bitwise(np.bitwise_and, number1, number2)


@function("BITOR")
def bitor(number1: Numbers, number2: Numbers) -> Numbers:
    """The bits that are set in either number."""
    return _bitwise(np.bitwise_or, number1, number2)


@function("BITXOR")
def bitxor(number1: Numbers, number2: Numbers) -> Numbers:
    """The bits that are set in just one of the numbers."""
    return _bitwise(np.bitwise_xor, number1, number2)


@function("BITLSHIFT")
def bitlshift(number: Numbers, shift_amount: Numbers) -> Numbers:
    """A number with its bits moved to the left."""
    shift = np.trunc(shift_amount)
    result = np.floor(np.ldexp(number, shift.astype(np.int32)))
    return fail_where(_has_no_bits(number) | (abs(shift) > _LONGEST_SHIFT) | (result >= _LIMIT), NUM, result)


@function("BITRSHIFT")
def bitrshift(number: Numbers, shift_amount: Numbers) -> Numbers:
    """A number with its bits moved to the right."""
    return bitlshift(number, -shift_amount)


@function("DELTA", toolpak=True)
def delta(number1: Numbers, number2: Numbers = 0.0) -> Numbers:
    """1 if the numbers are exactly equal, else 0."""
    return (number1 == number2) * 1.0


@function("GESTEP", toolpak=True)
def gestep(number: Numbers, step: Numbers = 0.0) -> Numbers:
    """1 if the number is at least the step, else 0."""
    return (number >= step) * 1.0
