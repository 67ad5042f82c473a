"""Apply a function to as few rows of its array arguments as give the same result as all of them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ....model.grids import Area
from ....values.cells import Cells, blank_cells
from ....values.errors import ExcelError
from ...declaring.frame import Frame, Lambda, Operand, Split
from ...declaring.operands import boxed, from_python
from ...declaring.registry import Function
from ...declaring.runners.lanes import merged
from ...declaring.skipping import NOTHING, Skips
from .lanes import LaneCalls
from .narrowing import Narrowing
from .table import Table
from .terms import Applied, Column, Term, Unsuited, Use, are_steady, evaluated, has_rows, leaves


def apply_to_rows(
    function: Function, skips: Skips, frame: Frame, args: list[Term], use: Use, read: Callable[[Area], Operand]
) -> Operand:
    """Some of the arguments are terms with rows. Raises `Unsuited` if there is nothing to gain."""
    if Lambda in map(type, leaves(args)):
        raise Unsuited
    table = Table(frame, list(filter(has_rows, args)), read)
    args = args if table.varies else list(map(table.folded, args))
    carried = {at: arg for at, arg in enumerate(args) if at in skips.carried}
    deciding = [arg for at, arg in enumerate(args) if at in skips.deciding]
    if not (all(map(has_rows, carried.values())) and any(map(has_rows, deciding))):
        skips, carried = NOTHING, {}
    references: dict[int, Area] = {}
    if function.gives_reference and use != "value":
        references = {at: arg.area for at, arg in carried.items() if type(arg) is Column and arg.area}
    if table.varies:
        return _apply_to_scenarios(function, skips, frame, table, args, references)
    if table.bounds is None and are_steady(args) and Applied not in map(type, args):
        return _apply_once(function, skips, frame, table, args, references)
    calls = LaneCalls(function, skips, frame, table, args, references)
    try:
        left = _apply_in_lanes(calls)
    except Split:
        raise Unsuited from None
    if left is None and use == "sample" and frame.size and set(map(type, calls.results)) <= {np.ndarray, ExcelError}:
        return _padded(frame, calls.results)[calls.codes]
    if left is None:
        return merged(frame, calls.results, calls.codes)
    raise Unsuited if left.all() else frame.split(left[calls.codes])


def _padded(frame: Frame, results: list[Operand]) -> Cells:
    """Arrays of any sizes as columns of one size, so that their lanes can stay together."""
    columns = [np.ravel(boxed(result)) for result in results]
    frame.afford(height := max(map(len, columns)))
    padded = blank_cells((len(columns), height, 1))
    for own, column in zip(padded, columns, strict=True):
        own[: len(column), 0] = column
    return padded


def _apply_once(
    function: Function, skips: Skips, frame: Frame, table: Table, args: list[Term], references: dict[int, Area]
) -> Operand:
    """For arrays that all lanes share."""
    arrays = {at: arg.cells[None] for at, arg in enumerate(args) if type(arg) is Column}
    if table.has_tail and not skips.spared(args, arrays, -1).all():
        return function.apply(frame, [table.in_full(arg, arg.cells) if has_rows(arg) else arg for arg in args])
    short = [arg.cells if has_rows(arg) else arg for arg in args]
    for at, area in references.items():
        short[at] = area.part(0, 0, table.size, area.shape[1])
    return _with_real_position(function.apply(frame, short), skips, table)


def _apply_to_scenarios(
    function: Function, skips: Skips, frame: Frame, table: Table, args: list[Term], references: dict[int, Area]
) -> Operand:
    """Where the cells themselves differ between lanes, only the blank rows can be left out."""
    if references or not (table.has_tail and are_steady(args)):
        raise Unsuited
    short = [evaluated(arg, frame, np.arange(frame.size), slice(None)) for arg in args]
    arrays = {at: short[at] for at, arg in enumerate(args) if has_rows(arg)}
    if any(np.shape(cells)[-2:-1] != (table.size,) for cells in arrays.values()):
        raise Unsuited
    arrays = {at: np.broadcast_to(cells, (frame.size, *cells.shape[-2:])) for at, cells in arrays.items()}
    if not skips.spared(short, arrays, -1).all():
        raise Unsuited
    return _with_real_position(function.apply(frame, short), skips, table)


def _with_real_position(result: Operand, skips: Skips, table: Table) -> Operand:
    if not skips.gives_position:
        return result
    return from_python(np.where(boxed(result) == table.size, table.height, boxed(result)))


def _apply_in_lanes(calls: LaneCalls) -> np.ndarray | None:
    """Returns the lanes that cannot be served, if there are any."""
    table, narrowing = calls.table, Narrowing(calls)
    can_take_all = table.bounds is None and are_steady(calls.deciding)
    if not (can_take_all or narrowing.usable.all()):
        return ~narrowing.usable
    left = narrowing.apply(can_take_all and are_steady(calls.args))
    if can_take_all and not are_steady(calls.args):
        return left if (left := calls.apply_without_the_tail(left)).any() else None
    if can_take_all:
        calls.apply_to_all(left.nonzero()[0])
    return None if can_take_all or not left.any() else left
