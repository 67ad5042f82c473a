"""What a generated loop calls for a cell that is not a number, and for a long range."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ...functions.declaring.floats import leave
from ...functions.declaring.gathering import sample_of
from ...functions.declaring.registry import Function
from ...model.grids import Area, Array
from ...values.cells import (
    BLANK_BITS,
    ERROR_BITS,
    FALSE_CELL,
    LOGICAL_BITS,
    PENDING_BITS,
    TRUE_CELL,
    Scalar,
    all_numbers,
    is_pending,
)
from ...values.cells import bits_of_cell as _bits
from ...values.errors import ExcelError
from ...values.meter import Meter
from ...values.text_pool import TextPool

_WORK_OF_A_SLICE, _WORK_OF_A_VALUE = 5000, 4
_SCALARS = {str, bool, type(None), ExcelError}


class Waiting(ArithmeticError):
    """Its argument is the very float that was pending."""


def _refuse(cell: float) -> Any:
    raise Waiting(cell) if _bits(cell) == PENDING_BITS else ArithmeticError


def _zero(cell: float) -> float:
    """Where a number is wanted, and at the end of a formula, a blank is 0."""
    if (pattern := _bits(cell)) == BLANK_BITS:
        return 0.0
    raise Waiting(cell) if pattern == PENDING_BITS else ArithmeticError


def _sound(cell: float) -> float:
    return cell if BLANK_BITS <= _bits(cell) < ERROR_BITS else _refuse(cell)


def _result(cell: float) -> float:
    return cell if BLANK_BITS < _bits(cell) < PENDING_BITS else _zero(cell)


def _truth(cell: float) -> bool:
    return pattern > LOGICAL_BITS if BLANK_BITS <= (pattern := _bits(cell)) <= LOGICAL_BITS + 1 else _refuse(cell)


def _logical(value: Any) -> bool:
    return value if type(value) is bool else leave()


NAMES = {
    **{helper.__name__[1:]: helper for helper in (_refuse, _zero, _sound, _result, _truth, _logical)},
    **{"leave": leave, "F64": np.float64, "Waiting": Waiting, "TRUE": TRUE_CELL, "FALSE": FALSE_CELL},
}
"""The globals of generated code."""


def boxing(pool: TextPool) -> tuple[Callable[[float], Scalar], Callable[[Any], float]]:
    """`unbox` and `box`, by which values go to and from a function that is not written for floats."""

    def unbox(cell: float) -> Scalar:
        if cell == cell:
            return cell
        return pool.from_bits(pattern) if BLANK_BITS <= (pattern := _bits(cell)) < PENDING_BITS else _refuse(cell)

    def box(value: Any) -> float:
        if type(value) is Area and value.size == 1:
            value = value.at(0, 0)
        return value if type(value) is float else pool.box(value) if type(value) in _SCALARS else leave()

    return unbox, box


def sliced(function: Function, cells: memoryview, meter: Meter) -> Callable[[int, int, int], float]:
    """An aggregate of the cells from one address to another."""
    values, kind = np.asarray(cells), function.signature.fixed[0].kind

    def reduce(first: int, last: int, step: int) -> float:
        sample = values[first : last + 1 : step].copy() if 0 < first <= last else leave()
        meter.work(_WORK_OF_A_SLICE + _WORK_OF_A_VALUE * len(sample))
        if not all_numbers(sample):
            sample = leave() if np.count_nonzero(is_pending(sample)) else sample_of([Array(sample[:, None])], kind)
        return float(function.body(sample))

    return reduce


def growing(function: Function, cells: memoryview) -> Callable[[int, int, int], float]:
    """`sliced` for a reduction such as MAX, which goes on from where it last ended."""
    fold, reached = function.on_floats, dict[int, tuple[int, Any]]()
    of_nothing = float(function.body(np.empty(0)))
    assert fold

    def reduce(first: int, last: int, step: int) -> float:
        start, total = reached.get(first) or (first, None)
        if not (first and last) or last + step < start:
            leave()
        at = start
        try:
            while at <= last:
                if (cell := cells[at]) == cell:
                    total = cell if total is None else fold((total, cell))
                else:
                    _sound(cell)
                at += step
        finally:
            reached[first] = at, total
        return of_nothing if total is None else total

    return reduce
