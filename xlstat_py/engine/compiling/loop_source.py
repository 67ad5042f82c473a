"""The Python text of a generated loop, and how it becomes a function."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ...values.cells import LARGEST, SMALLEST
from .loop_values import NAMES

# Only a number equals itself. This is the hottest code there is, so it does not call `is_number`.
LOOP = """
def run(columns, out, general, {shared}):
    for here, {varying} in columns:
        if out[here] != out[here]:
            {loads}
            try:
                out[here] = {result}
            except Exception:
                general(here)
        yield
"""
"""Each step passes over a cell that has a number already, and hands it to `general` if anything is unusual."""
ONE_CELL = """
def run({shared}):
    def cell(lane):
        here, {varying} = lane
        {loads}
        try:
            return {result}
        except Waiting as waiting:
            return [{loaded}].index(waiting.args[0])
    return cell
"""
"""Gives the result, or as an integer the position among its loads of a pending cell that it needs."""


class _Term:
    """Stands in for a float, and writes down the arithmetic that is done with it. Each may be used once."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text

    def __add__(self, other: _Term | float) -> _Term:
        return _Term(f"({self} + {other})")

    def __sub__(self, other: _Term | float) -> _Term:
        return _Term(f"({self} - {other})")

    def __mul__(self, other: _Term | float) -> _Term:
        return _Term(f"({self} * {other})")

    def __truediv__(self, other: _Term | float) -> _Term:
        return _Term(f"({self} / {other})")

    def __neg__(self) -> _Term:
        return _Term(f"(-{self})")

    def __bool__(self) -> bool:
        raise TypeError("a function that is declared as arithmetic cannot test its arguments")

    def __eq__(self, other: object) -> bool:
        return bool(self)


def spelled_out(arithmetic: Callable[..., Any], args: list[str]) -> str:
    """What a Python function does to its arguments, as an expression, which saves the loop a call."""
    return str(arithmetic(*map(_Term, args)))


def unless_number(expression: str, name: str, helper: str) -> str:
    """A cell that is a number, or else what one of `loop_values.NAMES` makes of it."""
    if expression.isidentifier():
        return f"({expression} if {expression} == {expression} else {helper}({expression}))"
    return f"({name} if ({name} := {expression}) == {name} else {helper}({name}))"


def tidied(expression: str, name: str, keep_infinity: bool = False) -> str:
    """A step's result as Excel has it, with no subnormal or negative zero. A later step may see to infinity."""
    first = f"({name} := {expression})"
    positive, negative = f"{first} >= {SMALLEST}", f"{name} <= -{SMALLEST}"
    if not keep_infinity:
        positive, negative = f"{positive} and {name} <= {LARGEST}", f"{negative} and {name} >= -{LARGEST}"
    return f"({name} if {positive} or {negative} else 0.0 if {name} < 1.0 and {name} > -1.0 else leave())"


@lru_cache(maxsize=4096)
def compiled(source: str) -> Callable[..., Any]:
    """The function `run` that the source defines. The source must hold nothing that a workbook said."""
    names: dict[str, Any] = dict(NAMES)
    exec(source, names)
    return names["run"]
