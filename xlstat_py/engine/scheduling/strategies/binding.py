"""Give a generated loop the addresses and the values that it needs for the cells of a frame."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from ....functions.declaring.frame import Frame, Split, varies
from ....functions.declaring.operands import boxed
from ....model.blocks import Block, Mode
from ....model.grids import Area, MovingArea
from ....model.sheet import Pending
from ....syntax.addresses import MAX_ROWS
from ....values.cells import all_numbers, bits, is_logical
from ....values.coercion import numbers_of
from ....values.errors import Uncalculable
from ....values.meter import Exhausted
from ...compiling import loop_values
from ...compiling.compiler import Compiler
from ...compiling.loop_searches import remembering
from ...compiling.loop_writer import write_loop
from ...compiling.loops import GROWING, STRIP, Hoisted, Loop, Unsuited
from ...compiling.reads import Read
from ...recursion import TooDeep
from ..scheduler import Scheduler

_LARGEST_RANGE = 24
_WORK_OF_A_CHARACTER = 30


class Bound(NamedTuple):
    loop: Loop
    shared: list[Any]
    columns: list[Any]
    """For each of the arguments that differ between cells, an iterable."""


def _addresses(read: Read, frame: Frame, grows: bool) -> tuple[int, list[Any]]:
    """What a `Loop` is told of a range, and for each lane its cells' addresses, or its ends and its step."""
    if frame.strip and read.is_cell and (run := read.addresses_along(frame.params, frame.strip)) is not None:
        return 1, [run]
    area, store = read.area(frame.params, frame.row, frame.col), read.sheet.store
    shape, (top, left, bottom, right) = area.shape if isinstance(area, Area) else area.common_shape(), area.edges
    if shape and (size := shape[0] * shape[1]) <= _LARGEST_RANGE:
        return size, [store.addresses(top + row, left + col) for row in range(shape[0]) for col in range(shape[1])]
    # One range for all lanes is better left to the general path, which keeps what it derives from it.
    if type(area) is not Area and store.width and np.all(right - left == 1):
        # The cells above those that are stored are blank.
        top, step, start = np.maximum(top, store.spans()[1].take(left, mode="clip")), 1, read.first_row
    elif type(area) is not Area and np.all(bottom - top == 1) and store.dense:
        step, start = store.height, read.first_col
    else:
        return 0, []
    return GROWING if grows and not start.relative else STRIP, [
        store.addresses(top, left),
        store.addresses(bottom - 1, right - 1),
        step,
    ]


def _hoisted_values(part: Hoisted, frame: Frame) -> Any:
    values = boxed(part.run(frame))
    if values.ndim > 1:
        raise Unsuited
    if part.logical:
        return np.where(is_logical(values), bits(values) & 1, np.nan)
    return (
        numbers_of(np.atleast_1d(values)).reshape(values.shape) if part.coerced and not all_numbers(values) else values
    )


def _one_cell(reference: Any) -> Area | MovingArea:
    shape = reference.shape if type(reference) is Area else type(reference) is MovingArea and reference.common_shape()
    if shape != (1, 1) or reference.sheet.pictures or reference.sheet.position < 0:
        raise Unsuited
    return reference


def column(values: Any) -> Any:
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
            loops[key] = write_loop(Compiler(programs, scheduler.book, block.sheet, False), block.shape.tree, live)
        except Unsuited:
            loops[key] = None
    return loops[key]


def _has_rows(loop: Loop, frame: Frame) -> bool:
    return len(loop.rows) == MAX_ROWS or bool(np.all((frame.row >= loop.rows.start) & (frame.row < loop.rows.stop)))


def _is_as_plain(scheduler: Scheduler, block: Block) -> bool:
    """Excel marks many formulas as arrays that can give only one value."""
    if block.mode is not Mode.DYNAMIC:
        return block.mode is Mode.PLAIN
    return (
        block.rect.size == 1
        and not scheduler.evaluator.programs.formula(block.shape, block.sheet, Mode.PLAIN).may_spill
    )


def bound(scheduler: Scheduler, frame: Frame, is_live: Callable[[Read], bool], grows: bool = True) -> Bound | None:
    """None if no loop can serve the frame. With `grows`, a cell that has a result must keep it while the loop runs."""
    evaluator, block, lend = scheduler.evaluator, frame.block, scheduler.results.lend
    program, store, blocks = evaluator.program(block), block.sheet.store, scheduler.book.blocks
    if not _is_as_plain(scheduler, block) or scheduler.book.precision_as_displayed:
        return None
    if block.shape.tree is None or block.sheet.pictures or any(read.sheet.pictures for read in program.reads):
        return None
    live = {read: _addresses(read, frame, grows) for read in program.reads if is_live(read)}
    loop = _loop(scheduler, block, {read: size for read, (size, _) in live.items()})
    try:
        if loop is None or not _has_rows(loop, frame) or any(map(varies, fixed := [run(frame) for run in loop.fixed])):
            return None
        evaluator.meter.work(frame.size * len(block.shape.text) * _WORK_OF_A_CHARACTER)
        # The copy counts the random numbers that each lane draws, as one run of the whole formula would.
        frame.host = copy(evaluator) if program.traits else evaluator
        reached = [_one_cell(run(frame)) for run in loop.references]
        hoisted = [_hoisted_values(part, frame) for part in loop.hoisted]
    except Exhausted as exhausted:
        exhausted.place = block.sheet.label(block.rect)
        raise
    except (Unsuited, Pending, Split, Uncalculable, TooDeep):
        return None

    def frame_at(address: int) -> Frame:
        evaluator.meter.work(program.work)
        owner = blocks[store.owners.item(address)]
        return Frame(evaluator, owner, *store.position(address), owner.params)

    columns = [found for read in [*loop.reads, *[read for _, read, _ in loop.strips]] for found in live[read][1]]
    columns += [area.sheet.store.addresses(*area.edges[:2]) for area in reached]
    columns += [frame.params[param] for param in loop.numbers] + hoisted
    shared = [Frame(evaluator, block, *block.rect[:2], block.params), frame_at, *loop_values.boxing(block.sheet.pool)]
    shared += [lend(read.sheet) for read in loop.reads]
    for aggregate, read, folds in loop.strips:
        cells = lend(read.sheet)
        shared.append(
            loop_values.growing(aggregate, cells) if folds else loop_values.sliced(aggregate, cells, evaluator.meter)
        )
    shared += [lend(area.sheet) for area in reached]
    for at, function in enumerate(loop.functions):
        shared.append(remembering(function, loop.searches[at]) if at in loop.searches else function)
    return Bound(loop, [*shared, *fixed], list(map(column, columns)))
