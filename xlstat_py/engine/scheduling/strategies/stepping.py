"""Calculate many cells of different formulas in a given order, with a generated loop for each shape."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import Any

import numpy as np

from ....functions.declaring.frame import Frame, Split, varies
from ....functions.declaring.operands import boxed
from ....model.blocks import Block, Mode
from ....model.grids import Area
from ....model.sheet import Pending
from ....syntax.shape import NUMBER, Params
from ....values.cells import FALSE_CELL, TRUE_CELL, Ints, bits, is_logical
from ....values.coercion import numbers_of
from ....values.distinct import factorize, groups
from ....values.errors import Uncalculable
from ...compiling.compiler import Compiler
from ...compiling.loops import Hoisted, Loop, Unsuited
from ...compiling.reads import Read
from ...recursion import TooDeep
from ..scheduler import Scheduler
from .cell_by_cell import calculate_with_inputs

WORTH_A_LOOP = 12
_LARGEST_RANGE = 24
IsLive = Callable[[Block, Read], bool]
"""Whether a range that a block reads may hold cells that are being calculated along with it."""


class _Moved(Exception):
    """A spill has made a sheet grow, so the addresses that the loops hold are out of date."""


def calculate_in_order(
    scheduler: Scheduler, blocks: list[Block], members: Ints, rows: Ints, cols: Ints, is_live: IsLive
) -> None:
    """`members` gives each cell's index in `blocks`. The order should be that of dependency, but need not be."""
    keys: dict[tuple[Any, ...], int] = {}
    labels = [keys.setdefault((block.shape, block.sheet, block.mode is Mode.PLAIN), len(keys)) for block in blocks]
    kinds = np.array(labels, np.min_scalar_type(len(keys)))[members]
    steps = {}
    for lanes in groups(kinds):
        examples, places = factorize([members[lanes]])
        alike = [blocks[member] for member in members[lanes[examples]].tolist()]
        frame = Frame(scheduler.evaluator, alike[0], rows[lanes], cols[lanes], _params(alike, places), len(lanes))
        steps[kinds.item(lanes[0])] = steps_of(scheduler, alike, frame, is_live)
    run_steps(scheduler, blocks, map(next, map(steps.__getitem__, kinds.data)))


def run_steps(scheduler: Scheduler, blocks: list[Block], steps: Iterator[Any]) -> None:
    try:
        deque(steps, maxlen=0)
    except _Moved:
        for block in blocks:
            for row, col in zip(*[each.tolist() for each in block.cells()], strict=True):
                calculate_with_inputs(scheduler, (block, row, col))


def _params(blocks: list[Block], places: Ints) -> Params:
    first = blocks[0]
    if len(blocks) == 1 or not first.params:
        return first.params
    columns = np.array([block.params for block in blocks], np.float64).T
    return tuple(
        column[places] if slot.kind == NUMBER else column.astype(np.int64)[places]
        for slot, column in zip(first.shape.slots, columns, strict=True)
    )


def _addresses(read: Read, frame: Frame) -> list[Any]:
    """The address of each cell of a small range, for each lane. Nothing if the range is large or changes size."""
    if frame.strip and read.is_cell and (run := read.addresses_along(frame.params, frame.strip)) is not None:
        return [run]
    area = read.area(frame.params, frame.row, frame.col)
    shape, (top, left, _, _) = area.shape if isinstance(area, Area) else area.common_shape(), area.edges
    if shape is None or shape[0] * shape[1] > _LARGEST_RANGE:
        return []
    return [read.sheet.store.addresses(top + row, left + col) for row in range(shape[0]) for col in range(shape[1])]


def _hoisted_values(part: Hoisted, frame: Frame) -> Any:
    values = boxed(part.run(frame))
    if values.ndim > 1:
        raise Unsuited
    if part.logical:
        return np.where(is_logical(values), bits(values) & 1, np.nan)
    return numbers_of(np.atleast_1d(values)).reshape(values.shape) if part.coerced else values


def _column(values: Any) -> Any:
    if type(values) is range:
        return values
    if type(values) is np.ndarray and values.ndim:
        return np.ascontiguousarray(values).data
    return repeat(values if type(values) in (int, float) else values.item())


def _loop(scheduler: Scheduler, block: Block, live: dict[Read, int]) -> Loop | None:
    programs = scheduler.evaluator.programs
    loops, key = scheduler.evaluator.program(block).loops, tuple(live.items())
    if key not in loops:
        try:
            assert block.shape.tree is not None
            loops[key] = Loop(Compiler(programs, scheduler.book, block.sheet, False), block.shape.tree, live)
        except Unsuited:
            loops[key] = None
    return loops[key]


def steps_of(scheduler: Scheduler, blocks: list[Block], frame: Frame, is_live: IsLive) -> Iterator[None]:
    """An iterator that calculates the frame's next cell each time it is advanced. The blocks share a shape."""
    block, all_blocks, results = frame.block, scheduler.book.blocks, scheduler.results
    resize_count = results.resize_count
    store, program = block.sheet.store, scheduler.evaluator.program(block)

    def general(address: int) -> None:
        if owner := store.owners.item(address):
            calculate_with_inputs(scheduler, (all_blocks[owner], *store.position(address)))
        if results.resize_count != resize_count:
            raise _Moved

    own = _column((frame.strip and store.run(frame.strip)) or store.addresses(frame.row, frame.col))
    unsuited = program.traits or block.mode is not Mode.PLAIN or scheduler.book.precision_as_displayed
    if unsuited or frame.size < WORTH_A_LOOP:
        return map(general, own)
    addresses = {read: _addresses(read, frame) for read in program.reads if any(is_live(each, read) for each in blocks)}
    loop = _loop(scheduler, block, {read: len(found) for read, found in addresses.items()})
    try:
        if loop is None or any(map(varies, fixed := [run(frame) for run in loop.fixed])):
            raise Unsuited
        hoisted = [_hoisted_values(part, frame) for part in loop.hoisted]
    except (Unsuited, Pending, Split, Uncalculable, TooDeep):
        return map(general, own)
    columns = [found for read in loop.reads for found in addresses[read]]
    columns += [frame.params[param] for param in loop.numbers] + hoisted
    shared = [*[results.lend(read.sheet) for read in loop.reads], *loop.functions, *fixed]
    one_cell = Frame(scheduler.evaluator, block, block.rect.top, block.rect.left, block.params)
    cells = zip(own, *map(_column, columns), strict=False)
    return loop.run(cells, results.lend(block.sheet), general, one_cell, TRUE_CELL, FALSE_CELL, *shared)
