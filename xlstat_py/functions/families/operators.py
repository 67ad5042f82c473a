"""The operators on values. They are declared like functions, under their own signs."""

from __future__ import annotations

from collections.abc import Callable
from operator import truediv
from typing import Any

import numpy as np

from ...values.cells import (
    ERROR,
    MAX_TEXT_LENGTH,
    NUMBER,
    Cells,
    Mask,
    Scalar,
    all_numbers,
    bits,
    fail_where,
    is_blank,
    is_number,
    kinds,
    logical_cells,
)
from ...values.comparison import COMPARISONS, NEAR, compare, compare_number_arrays
from ...values.environment import pool
from ...values.errors import DIV0, NUM, VALUE, ExcelError, Fail
from ...values.powers import raised
from ...values.sorting import equals_blank, folded
from ..declaring.floats import leave
from ..declaring.frame import Frame, Operand
from ..declaring.operands import align, boxed
from ..declaring.parameters import Numbers, Value
from ..declaring.registry import declaration, function, shortcut
from ..declaring.runners.general import run_general

_FEW = 32
_SNAP_UNITS = 8
"""A last addition that cancels to fewer units in the last place than this is 0."""
_CLEAR = _SNAP_UNITS * 2.0**-52
"""A sum of at least this share of its left operand is never snapped."""


def snap_to_zero(total: Numbers, left: Numbers) -> Numbers:
    """Excel makes 0 of a last addition that cancels to a few units in the last place."""
    size, limit = abs(total), abs(left)
    if type(total) is np.ndarray and not np.count_nonzero(size < limit * _CLEAR):
        return total
    return total * (size >= _SNAP_UNITS * np.spacing(limit))


def add_unsnapped(left: float, right: float) -> float:
    """A last addition of floats, unless `snap_to_zero` might have a say."""
    total = left + right
    return total if abs(total) >= _CLEAR * abs(left) or total == 0.0 else leave()


def _subtract_unsnapped(left: float, right: float) -> float:
    total = left - right
    return total if abs(total) >= _CLEAR * abs(left) else add_unsnapped(left, -right)


@function("+", keeps_nan=True, of_zero="adds nothing", arithmetic=True, keeps_infinity=True)
def add(left: Numbers, right: Numbers) -> Numbers:
    return left + right


@function("-", keeps_nan=True, arithmetic=True, keeps_infinity=True)
def subtract(left: Numbers, right: Numbers) -> Numbers:
    return left - right


@function("last +", keeps_nan=True, on_floats=add_unsnapped, keeps_infinity=True)
def add_last(left: Numbers, right: Numbers) -> Numbers:
    return snap_to_zero(left + right, left)


@function("last -", keeps_nan=True, on_floats=_subtract_unsnapped, keeps_infinity=True)
def subtract_last(left: Numbers, right: Numbers) -> Numbers:
    return snap_to_zero(left - right, left)


@function("*", keeps_nan=True, of_zero="is zero", arithmetic=True, keeps_infinity=True)
def multiply(left: Numbers, right: Numbers) -> Numbers:
    return left * right


@function("/", keeps_nan=True, of_zero="fails", arithmetic=True, on_floats=truediv)
def divide(left: Numbers, right: Numbers) -> Numbers:
    return fail_where(right == 0, DIV0, left / right)


@function("^", "POWER", listed_under="math")
def power(number: Numbers, power: Numbers) -> Numbers:
    """A number raised to a power."""
    result = raised(number, power)
    if np.count_nonzero(np.isnan(result)):
        # Excel takes odd roots of negative numbers.
        result = np.where((number < 0) & (np.mod(1 / power, 2) == 1), -raised(-number, power), result)
    zero = number == 0
    return fail_where(zero & (power == 0), NUM, fail_where(zero & (power < 0), DIV0, result))


@function("unary -", keeps_nan=True, of_zero="is zero", arithmetic=True, keeps_infinity=True)
def negate(number: Numbers) -> Numbers:
    return -number


@function("unary +", picks="first")
def unchanged(value: Value) -> Scalar:
    return value


@function("unary %", keeps_nan=True, arithmetic=True, keeps_infinity=True)
def percent(number: Numbers) -> Numbers:
    return number / 100


@function("&")
def join(*texts: str) -> str:
    """A whole chain at once, so that the texts on the way need not be kept."""
    text = "".join(texts)
    if len(text) > MAX_TEXT_LENGTH:
        raise Fail(VALUE)
    return text


def _are_equal(left: Cells, right: Cells) -> Mask:
    """Right wherever one of the two is text, a logical or a blank, and the other is no error."""
    equal = bits(folded(left)) == bits(folded(right))
    for one, other in ((left, right), (right, left)):
        if np.count_nonzero(blanks := is_blank(one)):
            equal |= blanks & equals_blank(other)
    return equal


def _few_compared(holds: Callable[[int, int], bool], left: Cells, right: Cells) -> Cells:
    """For so few that array operations would cost more. None of them is a LAMBDA."""
    left, right = np.broadcast_arrays(left, right)
    results = [
        one if type(one) is ExcelError else other if type(other) is ExcelError else holds(compare(one, other), 0)
        for one, other in zip(pool().unbox_all(left), pool().unbox_all(right), strict=True)
    ]
    return pool().box_all(results).reshape(left.shape)


def _declare_comparison(sign: str) -> None:
    holds = COMPARISONS[sign]

    def compare_floats(left: float, right: float) -> bool:
        difference = left - right
        return holds(difference, 0.0) if abs(difference) > NEAR * abs(left) or difference == 0.0 else leave()

    @function(sign, compares=sign, on_floats=compare_floats)
    def comparison(left: Scalar, right: Scalar) -> bool:
        return holds(compare(left, right), 0)

    @shortcut(comparison)
    def compare_arrays(frame: Frame, *operands: Operand) -> Operand:
        left, right = map(boxed, align(frame, operands))
        settled: Any = None
        if not (all_numbers(left) and all_numbers(right)):
            if np.broadcast(left, right).size <= _FEW and not pool().functions:
                return _few_compared(holds, left, right)
            if sign in ("=", "<>"):
                equal, left_kinds, right_kinds = _are_equal(*np.atleast_1d(left, right)), kinds(left), kinds(right)
                if max(left_kinds.max(), right_kinds.max()) < ERROR and (left_kinds.all() or right_kinds.all()):
                    return logical_cells(equal if sign == "=" else ~equal)
                settled = (left_kinds < ERROR) & (right_kinds < ERROR) & (left_kinds + right_kinds > NUMBER)
        signs, by_size = compare_number_arrays(left, right)
        if settled is None:
            settled = by_size
        else:
            signs, settled = np.where(settled, ~equal, signs), settled | by_size
        results = logical_cells(holds(signs, 0))
        if np.count_nonzero(settled) < settled.size:
            left, right = (np.broadcast_to(side, settled.shape)[~settled] for side in (left, right))
            # Against anything but a number only a number's sign can matter, which leaves few distinct pairs.
            left = np.where(is_number(left) & ~is_number(right), np.sign(left), left)
            right = np.where(is_number(right) & ~is_number(left), np.sign(right), right)
            rest = run_general(declaration(comparison), frame, [left[None, :], right[None, :]])
            results[~settled] = np.ravel(boxed(rest))
        return results


for _sign in COMPARISONS:
    _declare_comparison(_sign)
