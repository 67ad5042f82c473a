"""An expression in which each row comes from the same row of some columns, held until its rows are chosen.

A term is a `Column`, an `Applied`, or any operand that is the same for all rows.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from ....model.grids import Area, MovingArea, reference
from ....model.sheet import Sheet
from ....values.cells import Cells, Ints, bits
from ...declaring.frame import OMITTED, Frame, Lazy, Operand, take_lanes
from ...declaring.operands import dereference
from ...declaring.registry import Function

Term: TypeAlias = Any
Use: TypeAlias = Literal["value", "sample", "any"]
"""What a call's result is wanted for. In a sample, its shape and any blanks do not matter."""


class Unsuited(Exception):
    """The call has to be evaluated in full."""


@dataclass(eq=False)
class Column:
    """A range or an array of several rows, and of any width."""

    source: Operand
    cells: Cells = None  # type: ignore[assignment]
    """Its rows, once the `Table` has read them."""
    steady: bool = True
    """False if the rows that the table leaves out differ, as those of ROW(A:A) do. They are numbers then."""
    origin: tuple[Sheet, Hashable] | None = None
    """If its cells follow from those of one sheet alone, that sheet and a key that says how."""

    @property
    def area(self) -> Area | None:
        """All the cells that it has in any lane, if it is a reference."""
        if type(self.source) is MovingArea:
            return Area(self.source.sheet, self.source.hull())
        return self.source if type(self.source) is Area else None


@dataclass(eq=False)
class Applied:
    function: Function
    args: list[Term]


def has_rows(term: Term) -> bool:
    return type(term) is Column or type(term) is Applied


def leaves(terms: Sequence[Term]) -> Iterator[Term]:
    for term in terms:
        yield from leaves(term.args) if type(term) is Applied else [term]


def are_steady(terms: Sequence[Term]) -> bool:
    return all(each.steady for each in leaves(terms) if type(each) is Column)


def mapped(term: Term, change: Callable[[Term], Term]) -> Term:
    """With `change` applied to each leaf."""
    return Applied(term.function, [mapped(arg, change) for arg in term.args]) if type(term) is Applied else change(term)


def evaluated(term: Term, frame: Frame, lanes: Ints, rows: Ints | slice) -> Operand:
    """`frame` is that of the `lanes`. `rows` has a line for each of them, or is one slice for all."""
    if type(term) is Applied:
        return term.function.apply(frame, [evaluated(arg, frame, lanes, rows) for arg in term.args])
    return term.cells[rows] if type(term) is Column else take_lanes(term, lanes)


def leaf(operand: Lazy, as_value: bool) -> Lazy:
    """Without `as_value`, a reference to one row or cell stays a reference."""

    def term(frame: Frame) -> Term:
        found = operand(frame)
        if type(found) is MovingArea:
            found = reference(found.sheet, *[_settled(edge) for edge in found.edges])
        if type(found) is MovingArea:
            is_tall = np.max(found.bottom - found.top) > 1
        else:
            is_tall = (type(found) is Area or np.ndim(found) > 1) and found.shape[-2] > 1
        return Column(found) if is_tall else dereference(frame, found) if as_value else found

    return term


def _settled(edge: Any) -> Any:
    return edge if type(edge) is int or np.count_nonzero(edge != edge[0]) else edge.item(0)


def step(function: Function, args: Sequence[Lazy]) -> Lazy:
    """A function that works element by element. It is applied at once unless it has columns to work on."""

    def term(frame: Frame) -> Term:
        return _applied(function, frame, [arg(frame) for arg in args])

    return term


def _applied(function: Function, frame: Frame, values: list[Term]) -> Term:
    return Applied(function, values) if any(map(has_rows, values)) else function.apply(frame, values)


def choice(function: Function, test: Lazy, branches: Sequence[Lazy]) -> Lazy:
    """IF and its like. As ever, a single value leaves the other branches unevaluated."""

    def term(frame: Frame) -> Term:
        tested = test(frame)
        if has_rows(tested) or np.ndim(tested) > 1:
            return _applied(function, frame, [tested, *[branch(frame) for branch in branches]])
        if function.picks == "first" and np.ndim(tested) and np.ptp(bits(tested)):
            raise Unsuited  # Its values would each become a batch of their own.
        return function.apply(frame, [tested, *branches])

    return term


def if_all_zero(array: Lazy, numbers: Sequence[Lazy]) -> Lazy:
    """INDEX(array,0), which people write so that a plain formula calculates an array."""

    def term(frame: Frame) -> Term:
        values = [number(frame) for number in numbers]
        if len(values) > 2 or not all(value is OMITTED or (type(value) is float and not value) for value in values):
            raise Unsuited
        found = array(frame)
        if type(found) is not Applied:
            raise Unsuited
        return found

    return term
