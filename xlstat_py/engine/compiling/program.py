"""A compiled formula, and what is known of it before it runs."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from ...functions.declaring.frame import Frame, Lazy, Operand
from ...values.errors import NAME, ExcelError, Uncalculable
from .reads import Read


class Program:
    run: Lazy

    def __init__(self) -> None:
        self.own_reads: dict[Read, None] = {}
        self.own_traits: set[str] = set()
        self.has_place = False
        """Whether it has references, or calls what may ask where the formula stands."""
        self.names: dict[Program, None] = {}
        self.expansions = 1
        """How many formulas one evaluation runs: its own, and those of the names that it uses, each time."""
        self.work = self.work_of_a_lane = 0
        """What the meter is charged for each run of a cell's formula."""
        self.reference: Read | None = None
        """For a defined name that is only a reference, that reference."""
        self.loops: dict[object, Any] = {}
        """The loops that have been generated for it."""
        self.may_spill = False
        """Whether it could give another result as a dynamic array formula than as a plain one."""

    def _with_names(self) -> list[Program]:
        found, seen = [self], {self}
        for program in found:
            found += [name for name in program.names if name not in seen]
            seen.update(program.names)
        return found

    @cached_property
    def is_self_contained(self) -> bool:
        """Whether nothing but its text and its arguments decides its result."""
        return not any(each.has_place or each.own_reads or each.own_traits for each in self._with_names())

    @cached_property
    def reads(self) -> list[Read]:
        """Every range that it names, directly or through defined names."""
        return list({read: None for program in self._with_names() for read in program.own_reads})

    @cached_property
    def traits(self) -> set[str]:
        """`volatile` if it uses the clock or random numbers, `indirect` if it may read cells it does not name."""
        return {trait for program in self._with_names() for trait in program.own_traits}


def constant(value: Operand) -> Lazy:
    return lambda frame: value


def uncalculable(reason: str, error: ExcelError = NAME) -> Lazy:
    def refuse(frame: Frame) -> Operand:
        raise Uncalculable(reason, error)

    return refuse
