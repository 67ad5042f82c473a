"""Shortcuts over plain floats, written as Python expressions in the functions' declarations.

They serve only ordinary numbers. Anything near one of Excel's special rules calls `leave`, and the general
path takes over.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NoReturn

from ...values import rounding
from ...values.comparison import NEAR

SNAP_UNITS = 8
"""A last addition that cancels to fewer units in the last place than this is 0."""
CLEAR = SNAP_UNITS * 2.0**-52
"""A sum of at least this share of its left operand is never snapped."""
LEAVING = ArithmeticError, ValueError


def leave() -> NoReturn:
    raise ArithmeticError


def number(value: Any) -> float:
    return value if type(value) is float else leave()


def logical(value: Any) -> bool:
    return value if type(value) is bool else leave()


def clear_of_zero(total: float, left: float) -> float:
    return total if abs(total) >= CLEAR * abs(left) or total == 0 else leave()


def clear_difference(left: float, right: float) -> float:
    difference = left - right
    return difference if abs(difference) > NEAR * abs(left) or difference == 0 else leave()


def sum_in_order(*numbers: float) -> float:
    total = 0.0
    for each in numbers[:-1]:
        total += each
    return clear_of_zero(total + numbers[-1], total)


def short_mean(*numbers: float) -> float:
    """Longer samples are added in pairs, and one that cancels is left to the general path."""
    return sum_in_order(*numbers) / len(numbers) if len(numbers) <= 32 else leave()


@lru_cache(maxsize=4096)
def compiled(source: str) -> Callable[..., Any]:
    """The function `run` that the source defines. The source must hold nothing that a workbook said."""
    helpers = leave, number, logical, clear_of_zero, clear_difference, sum_in_order, short_mean
    names: dict[str, Any] = {helper.__name__: helper for helper in helpers}
    names.update(math=math, rounding=rounding, LEAVING=LEAVING)
    exec(source, names)
    return names["run"]


def over_floats(template: str, count: int) -> Callable[..., Any]:
    names = [f"x{at}" for at in range(count)]
    return compiled(f"def run({', '.join(names)}): return {template.format(*names, all=', '.join(names))}")
