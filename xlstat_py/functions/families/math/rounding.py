"""Rounding to digits and to multiples."""

from __future__ import annotations

import numpy as np

from ....values.cells import fail_where
from ....values.errors import DIV0, NUM
from ....values.rounding import round_away_from_zero, round_half_away, round_to_floor, round_toward_zero
from ...declaring.parameters import Numbers
from ...declaring.registry import function

_ALMOST_HALF = 0.5 - 5e-15
"""MROUND judges the fraction alone. In Excel 0.35/0.1, short by 4E-16, goes up, and 6.05/0.1, short by 7E-15, down."""


@function("ROUND", on_floats=round_half_away)
def round_(number: Numbers, num_digits: Numbers) -> Numbers:
    """A number rounded to a count of decimal places. Halves go away from zero."""
    return round_half_away(number, num_digits)


@function("ROUNDUP", on_floats=round_away_from_zero)
def roundup(number: Numbers, num_digits: Numbers) -> Numbers:
    """A number rounded away from zero."""
    return round_away_from_zero(number, num_digits)


@function("ROUNDDOWN", on_floats=round_toward_zero)
def rounddown(number: Numbers, num_digits: Numbers) -> Numbers:
    """A number rounded toward zero."""
    return round_toward_zero(number, num_digits)


@function("TRUNC", on_floats=round_toward_zero)
def trunc(number: Numbers, num_digits: Numbers = 0) -> Numbers:
    """A number without its fraction, or without the digits after a decimal place."""
    return round_toward_zero(number, num_digits)


@function("INT", on_floats=round_to_floor)
def int_(number: Numbers) -> Numbers:
    """The largest integer that is not above a number."""
    return round_to_floor(number)


def _unless_zero(step: Numbers, multiple: Numbers) -> Numbers:
    return np.where(step == 0, 0.0, multiple)


def _multiple_below(number: Numbers, step: Numbers) -> Numbers:
    """A whole count of steps, rounded down. So a negative step moves the number up."""
    return _unless_zero(step, round_to_floor(number / step) * step)


@function("MROUND", toolpak=True)
def mround(number: Numbers, multiple: Numbers) -> Numbers:
    """The nearest multiple. Halves go away from zero."""
    steps = np.floor(quotient := number / multiple)
    nearest = _unless_zero(multiple, (steps + (quotient - steps >= _ALMOST_HALF)) * multiple)
    return fail_where(np.sign(number) * multiple < 0, NUM, nearest)


@function("CEILING", "ECMA.CEILING")
def ceiling(number: Numbers, significance: Numbers) -> Numbers:
    """A number rounded up to a multiple, or away from zero if both are negative."""
    return fail_where((number > 0) & (significance < 0), NUM, _multiple_below(number, -significance))


@function("FLOOR")
def floor(number: Numbers, significance: Numbers) -> Numbers:
    """A number rounded down to a multiple, or toward zero if both are negative."""
    multiple = fail_where((number > 0) & (significance < 0), NUM, _multiple_below(number, significance))
    return fail_where((number != 0) & (significance == 0), DIV0, multiple)


@function("FLOOR.MATH")
def floor_math(number: Numbers, significance: Numbers | None = None, mode: Numbers = 0) -> Numbers:
    """A number rounded down to a multiple. With a mode, negative numbers go toward zero."""
    step = 1.0 if significance is None else abs(significance)
    return _multiple_below(number, np.where((number < 0) & (mode != 0), -step, step))


@function("CEILING.MATH")
def ceiling_math(number: Numbers, significance: Numbers | None = None, mode: Numbers = 0) -> Numbers:
    """A number rounded up to a multiple. With a mode, negative numbers go away from zero."""
    return np.where((number < 0) & (mode != 0), floor_math(number, significance), -floor_math(-number, significance))


@function("FLOOR.PRECISE")
def floor_precise(number: Numbers, significance: Numbers | None = None) -> Numbers:
    """A number rounded down to a multiple, whatever the signs."""
    return floor_math(number, significance)


@function("CEILING.PRECISE", "ISO.CEILING")
def ceiling_precise(number: Numbers, significance: Numbers | None = None) -> Numbers:
    """A number rounded up to a multiple, whatever the signs."""
    return -floor_math(-number, significance)


@function("EVEN")
def even(number: Numbers) -> Numbers:
    """A number rounded away from zero to an even integer."""
    return round_away_from_zero(number / 2) * 2


@function("ODD")
def odd(number: Numbers) -> Numbers:
    """A number rounded away from zero to an odd integer."""
    size = 2 * np.floor(round_away_from_zero(abs(number)) / 2) + 1
    return np.where(number < 0, -size, size)
