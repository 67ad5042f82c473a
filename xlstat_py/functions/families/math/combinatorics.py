"""Counting, divisors and series. Counts are made with exact integers and rounded once."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import accumulate

import numpy as np

from ....model.grids import Grid
from ....values.cells import EXACT_LIMIT
from ....values.coercion import to_strict_number
from ....values.errors import NUM, VALUE, Fail
from ...algorithms.statistics.centring import add_in_order
from ...declaring.parameters import Numbers
from ...declaring.registry import function

_MOST_BITS = 1024


def _whole(number: float) -> int:
    if number < 0:
        raise Fail(NUM)
    return int(number)


def _product(factors: Iterable[int]) -> float:
    """Stops as soon as the product overflows, however many factors are left."""
    total = 1
    for factor in factors:
        total *= factor
        if total.bit_length() > _MOST_BITS:
            raise Fail(NUM)
    return float(total)


def _ways(items: int, chosen: int) -> int:
    if chosen > items:
        raise Fail(NUM)
    fewer = min(chosen, items - chosen)
    # There are at least (items / fewer) ** fewer ways, so an overflow is known before the work is done.
    if fewer and fewer * math.log2(items / fewer) > _MOST_BITS:
        raise Fail(NUM)
    return math.comb(items, fewer)


def _whole_numbers(grids: Iterable[Grid]) -> list[int]:
    """Unlike in SUM, text in a range is converted and a logical is refused."""
    numbers = [to_strict_number(value) for grid in grids for value in grid.values() if value is not None]
    return [_whole(number) for number in numbers]


@function("FACT")
def fact(number: float) -> float:
    """The factorial."""
    return _product(range(_whole(number), 1, -1))


@function("FACTDOUBLE", toolpak=True)
def factdouble(number: float) -> float:
    """The product of every second integer from a number down."""
    if number < -1:
        raise Fail(NUM)
    return _product(range(int(number), 1, -2))


@function("COMBIN")
def combin(number: float, number_chosen: float) -> float:
    """The number of ways to choose items, in any order."""
    return float(_ways(_whole(number), _whole(number_chosen)))


@function("COMBINA")
def combina(number: float, number_chosen: float) -> float:
    """The number of ways to choose items, in any order and with repetition."""
    items, chosen = _whole(number), _whole(number_chosen)
    return float(_ways(max(items + chosen - 1, 0), chosen))


@function("PERMUT", listed_under="statistical")
def permut(number: float, number_chosen: float) -> float:
    """The number of ways to choose items in order."""
    items, chosen = _whole(number), _whole(number_chosen)
    if chosen > items:
        raise Fail(NUM)
    return _product(range(items, items - chosen, -1))


@function("PERMUTATIONA", listed_under="statistical")
def permutationa(number: float, number_chosen: float) -> float:
    """The number of ways to choose items in order, with repetition."""
    return math.pow(_whole(number), _whole(number_chosen))


@function("MULTINOMIAL", toolpak=True)
def multinomial(number1: Grid, *numbers: Grid) -> float:
    """The factorial of a sum, divided by the factorials of its terms."""
    terms = _whole_numbers((number1, *numbers))
    return _product(map(_ways, accumulate(terms), terms))


def _exact_integers(grids: tuple[Grid, ...]) -> list[int]:
    """A blank range counts as 0 if there is nothing else, but a single blank cell does not."""
    numbers = _whole_numbers(grids)
    if not numbers:
        if all(grid.size == 1 for grid in grids):
            raise Fail(VALUE)
        return [0]
    if max(numbers) > EXACT_LIMIT:
        raise Fail(NUM)
    return numbers


@function("GCD", toolpak=True)
def gcd(number1: Grid, *numbers: Grid) -> int:
    """The greatest common divisor."""
    return math.gcd(*_exact_integers((number1, *numbers)))


@function("LCM", toolpak=True)
def lcm(number1: Grid, *numbers: Grid) -> int:
    """The least common multiple."""
    multiple = 1
    for number in sorted(_exact_integers((number1, *numbers))):
        multiple = math.lcm(multiple, number)
        if multiple > EXACT_LIMIT:
            raise Fail(NUM)
    return multiple


@function("SERIESSUM", toolpak=True)
def seriessum(x: float, n: float, m: float, coefficients: Grid) -> Numbers:
    """The sum of a power series whose powers start at n and rise by m."""
    factors = np.array([to_strict_number(value) for value in coefficients.values() if value is not None])
    powers = n + m * np.arange(len(factors))
    if x == 0 and np.any(powers <= 0):
        raise Fail(NUM)
    return add_in_order(factors * np.power(x, powers))
