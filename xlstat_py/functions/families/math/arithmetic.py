"""Signs, roots, logarithms and division."""

from __future__ import annotations

import math

import numpy as np

from ....model.grids import Areas, Grid
from ....values.cells import fail_where
from ....values.errors import DIV0, NUM, Fail
from ...declaring.floats import leave
from ...declaring.gathering import sample_of
from ...declaring.parameters import Numbers
from ...declaring.registry import function
from .totals import sum_

_MOD_LIMIT = 1_125_900_000_000
"""Excel refuses a remainder once the quotient is this large."""


@function("ABS", on_floats=abs)
def abs_(number: Numbers) -> Numbers:
    """A number without its sign."""
    return abs(number)


def _sign_of_float(number: float) -> float:
    return float((number > 0) - (number < 0))


@function("SIGN", on_floats=_sign_of_float)
def sign(number: Numbers) -> Numbers:
    """1 for a positive number, -1 for a negative one, and 0 for 0."""
    return np.sign(number)


@function("SQRT", on_floats=math.sqrt)
def sqrt(number: Numbers) -> Numbers:
    """The square root."""
    return np.sqrt(number)


@function("SQRTPI", toolpak=True)
def sqrtpi(number: Numbers) -> Numbers:
    """The square root of a number times pi."""
    return np.sqrt(number * math.pi)


@function("PI", arithmetic=True)
def pi() -> float:
    """The ratio of a circle's circumference to its diameter."""
    return math.pi


@function("EXP")
def exp(number: Numbers) -> Numbers:
    """e raised to a power."""
    return np.exp(number)


@function("LN")
def ln(number: Numbers) -> Numbers:
    """The natural logarithm."""
    return np.log(number)


@function("LOG10")
def log10(number: Numbers) -> Numbers:
    """The logarithm to base 10."""
    return np.log10(number)


@function("LOG")
def log(number: Numbers, base: Numbers = None) -> Numbers:
    """The logarithm to a base, which is 10 unless given."""
    if base is None:
        return np.log10(number)
    return fail_where((number <= 0) | (base <= 0), NUM, fail_where(base == 1, DIV0, np.log(number) / np.log(base)))


def _mod_of_floats(number: float, divisor: float) -> float:
    return number % divisor if abs(number / divisor) < _MOD_LIMIT else leave()


@function("MOD", on_floats=_mod_of_floats, lotus="lotus MOD")
def mod(number: Numbers, divisor: Numbers) -> Numbers:
    """The remainder of a division, with the divisor's sign."""
    return fail_where(divisor == 0, DIV0, fail_where(abs(number / divisor) >= _MOD_LIMIT, NUM, number % divisor))


@function("QUOTIENT", toolpak=True)
def quotient(numerator: Numbers, denominator: Numbers) -> Numbers:
    """The whole part of a division."""
    return fail_where(denominator == 0, DIV0, np.trunc(numerator / denominator))


@function("PERCENTOF", arrays=True)
def percentof(data_subset: Grid | Areas, data_all: Grid | Areas) -> float:
    """The sum of a subset as a share of the sum of all the data."""
    try:
        part, whole = (float(sum_(sample_of([data]))) for data in (data_subset, data_all))
    except Fail:
        # Whichever error the data holds, Excel answers with this one.
        raise Fail(NUM) from None
    if not whole:
        raise Fail(DIV0)
    return part / whole
