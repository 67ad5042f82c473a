"""Calculate many cells of different formulas in a given order, with a generated loop for each shape."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np

from ....functions.declaring.frame import Frame
from ....model.blocks import Block, Mode
from ....syntax.shape import NUMBER, Params
from ....values.cells import Ints
from ....values.distinct import factorize, groups
from ...compiling.loop_source import LOOP
from ...compiling.reads import Read
from ..scheduler import Scheduler
from .binding import bound, column
from .cell_by_cell import calculate_with_inputs

WORTH_A_LOOP = 20
IsLive = Callable[[Block, Read], bool]
"""Whether a range that a block reads may hold cells that are being calculated along with it."""


class _Moved(Exception):
    """A spill has made a sheet grow, so the addresses that the loops hold are out of date."""


def calculate_in_order(
    scheduler: Scheduler, blocks: list[Block], members: Ints, rows: Ints, cols: Ints, is_live: IsLive
) -> None:
    """`members` gives each cell's index in `blocks`. The order should be that of dependency, but need not be."""
    if not len(rows):
        return
    keys: dict[tuple[Any, ...], int] = {}
    plain, dynamic = Mode.PLAIN, Mode.DYNAMIC  # An enum's member is slow to look up.
    forms = [0 if b.mode is plain else 1 if b.mode is dynamic and b.rect.size == 1 else 2 for b in blocks]
    labels = [keys.setdefault((b.shape, b.sheet, form), len(keys)) for b, form in zip(blocks, forms, strict=True)]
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
    columns = np.fromiter(chain.from_iterable(map(attrgetter("params"), blocks)), np.float64).reshape(len(blocks), -1).T
    return tuple(
        column[places] if slot.kind == NUMBER else column.astype(np.int64)[places]
        for slot, column in zip(first.shape.slots, columns, strict=True)
    )


def steps_of(scheduler: Scheduler, blocks: list[Block], frame: Frame, is_live: IsLive) -> Iterator[None]:
    """An iterator that calculates the frame's next cell each time it is advanced. The blocks share a shape."""
    sheet, all_blocks, results = frame.block.sheet, scheduler.book.blocks, scheduler.results
    resize_count, store = results.resize_count, sheet.store

    def general(address: int) -> None:
        if owner := store.owners.item(address):
            calculate_with_inputs(scheduler, (all_blocks[owner], *store.position(address)))
        if results.resize_count != resize_count:
            raise _Moved

    own = column((frame.strip and store.run(frame.strip)) or store.addresses(frame.row, frame.col))
    # Random numbers belong to a block, and a frame has only one.
    is_suited = len(blocks) == 1 or "volatile" not in scheduler.evaluator.program(frame.block).traits
    found = (
        is_suited
        and frame.size >= WORTH_A_LOOP
        and bound(scheduler, frame, lambda read: any(is_live(b, read) for b in blocks))
    )
    if not found:
        return map(general, own)
    results.expect(blocks)
    if found.loop.references:
        scheduler.evaluator.indirect_readers.update(blocks)
    cells = zip(own, *found.columns, strict=False)
    return found.loop.run(LOOP)(cells, results.lend(sheet), general, *found.shared)
