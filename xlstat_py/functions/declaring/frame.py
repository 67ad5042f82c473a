"""Where a formula is being evaluated: in one cell, or in a batch of cells at once.

Each cell of a batch is a *lane*. An expression evaluates to one of these operands:

    scalar                  the same value in every lane
    1-D cells               one value per lane
    2-D cells               an Excel array, the same in every lane
    3-D cells               an Excel array per lane
    Area, Areas, AreaArray  a reference, the same in every lane
    MovingArea              a reference per lane
    Lambda, OMITTED
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import Any, Protocol, TypeAlias

import numpy as np

from ...model.blocks import Block
from ...model.book import Book
from ...model.grids import MovingArea
from ...syntax.addresses import Rect
from ...syntax.shape import Params
from ...values.cells import Ints
from ...values.meter import Meter

Operand: TypeAlias = Any
Lazy: TypeAlias = Callable[["Frame"], Operand]
"""An expression that has not been evaluated."""

BATCH_BUDGET = 1 << 20
"""The most values that one step may hold for all lanes together."""
_WORK_OF_A_VALUE = 2


class Omitted(Enum):
    OMITTED = "omitted"


OMITTED = Omitted.OMITTED


class Split(Exception):
    """These lanes cannot be evaluated together. The engine starts again on each group of equal labels."""

    def __init__(self, lanes: Ints | None, labels: Ints) -> None:
        self.lanes, self.labels = lanes, labels


class Host(Protocol):
    """What functions may ask of the engine."""

    book: Book
    meter: Meter
    nested: Callable[[Lazy, Frame, list[Operand] | None], Operand]
    """Evaluates the body of a LAMBDA or a name that may call itself, given the arguments that decide it."""
    remembered: Callable[[Lazy, Frame, list[Operand], dict[str, Operand] | None], Operand]
    """The same where no cell has a say either, given the arguments and the variables that hold them."""

    def resolve(self, frame: Frame, text: str) -> Operand:
        """What a reference, name or table reference in A1 style stands for, or #REF!."""

    def cell(self, block: Block, row: int, col: int) -> float:
        """The boxed result of a block's formula, as if it were copied to this cell."""

    def random(self, frame: Frame, shape: tuple[int, ...]) -> Any:
        """The formula's next numbers from 0 up to 1. In a batch the shape is that of the lanes."""

    def reached(self, block: Block) -> None:
        """Note that the block reads cells which its formula does not name."""


class Frame:
    """`row` and `col` are integers, or arrays where the lanes differ in them. `size` is 0 for one cell."""

    __slots__ = ("block", "col", "host", "lanes", "params", "row", "size", "strip", "variables")

    def __init__(
        self,
        host: Host,
        block: Block,
        row: Any,
        col: Any,
        params: Params,
        size: int = 0,
        lanes: Ints | None = None,
        variables: dict[str, Operand] | None = None,
    ) -> None:
        self.host, self.block, self.row, self.col, self.params = host, block, row, col, params
        self.size, self.lanes, self.variables = size, lanes, variables
        self.strip: Rect | None = None
        """Set where the lanes are all the cells of one row or one column, so that reading can be slicing."""

    def cell(self) -> tuple[int, int]:
        """The formula's own row and column, for a function that can serve only one cell at a time."""
        if self.size:
            raise self.split()
        return self.row, self.col

    def split(self, labels: Ints | None = None) -> Split:
        """The exception that regroups the lanes by label, or takes them one by one."""
        return Split(self.lanes, np.arange(self.size) if labels is None else labels)

    def afford(self, values_per_lane: int) -> None:
        """Ask for smaller batches if this one would take too much memory."""
        if self.size * values_per_lane > BATCH_BUDGET:
            raise self.split(np.arange(self.size) // max(1, BATCH_BUDGET // values_per_lane))
        self.host.meter.work(self.size * values_per_lane * _WORK_OF_A_VALUE)

    def subset(self, lanes: Ints) -> Frame:
        row, col, *params = [take_lanes(value, lanes) for value in (self.row, self.col, *self.params)]
        variables = self.variables and {name: take_lanes(value, lanes) for name, value in self.variables.items()}
        in_batch = lanes if self.lanes is None else self.lanes[lanes]
        return Frame(self.host, self.block, row, col, tuple(params), len(lanes), in_batch, variables)

    def with_variables(self, variables: dict[str, Operand] | None) -> Frame:
        return Frame(self.host, self.block, self.row, self.col, self.params, self.size, self.lanes, variables)


class Lambda:
    """A LAMBDA as a value: `body` takes the frame in which it was made, and the arguments."""

    __slots__ = ("body", "counts", "frame", "name")

    def __init__(
        self, body: Callable[[Frame, list[Operand]], Operand], frame: Frame, counts: range, name: str = ""
    ) -> None:
        self.body, self.frame = body, frame
        self.counts = counts
        """How many arguments it takes."""
        self.name = name
        """The name of a built-in function that was passed as a value."""

    def call(self, args: list[Operand]) -> Operand:
        return self.body(self.frame, args)


def varies(operand: Operand) -> bool:
    """Whether the operand differs from lane to lane."""
    kind = type(operand)
    return kind is MovingArea or (kind is np.ndarray and operand.ndim != 2)


def take_lanes(operand: Operand, lanes: Ints) -> Operand:
    kind = type(operand)
    if kind is np.ndarray:
        return operand if operand.ndim == 2 else operand[lanes]
    if kind is MovingArea:
        return operand.subset(lanes)
    if kind is Lambda:
        return Lambda(operand.body, operand.frame.subset(lanes), operand.counts, operand.name)
    return operand
