"""Formulas that have few copies but a common shape go in reading order, without building their graph."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import compress
from operator import attrgetter

import numpy as np

from ....model.blocks import Block, Mode
from ....model.sheet import Sheet
from ..jobs import Job, Stage
from ..scheduler import Scheduler, Strategy
from . import stepping

_MANY_ALIKE = 48
_SMALL_BLOCK, _SMALL_PIECE = 8, 64
"""The second is for the pieces of a recurrence, for which the alternative is a loop for each."""


class SameShape(Strategy):
    stage = Stage.TOGETHER

    def accepts(self, job: Job) -> bool:
        return len(job.blocks) >= _MANY_ALIKE

    def calculate(self, job: Job) -> bool:
        small, stale, plain = [], self.scheduler.stale.blocks, Mode.PLAIN
        for block in job.blocks:
            top, left, bottom, right = block.rect
            if (bottom - top) * (right - left) <= _SMALL_BLOCK and block.mode is plain and block.number in stale:
                small.append(block)
        # The blocks stay in the order in which they lie in memory, which makes each pass over them much faster.
        keys, enough = list(map(attrgetter("shape", "sheet"), small)), max(_MANY_ALIKE, stepping.WORTH_A_LOOP)
        common = {key for key, count in Counter(keys).items() if count >= enough}
        _in_reading_order(self.scheduler, list(compress(small, map(common.__contains__, keys))))
        return False


def step_through(scheduler: Scheduler, copies: list[Block]) -> None:
    """For blocks that read each other. Rows of copies are left to the graph, since each may be a batch."""
    stale = scheduler.stale.blocks
    pieces = [block for block in copies if block.number in stale and _is_piece(block)]
    if len(pieces) >= max(stepping.WORTH_A_LOOP, len(copies) // 2):
        _in_reading_order(scheduler, pieces)


def _is_piece(block: Block) -> bool:
    height, width = block.rect.shape
    return block.mode is not Mode.PLAIN or (height <= _SMALL_PIECE and width <= _SMALL_BLOCK)


def _in_reading_order(scheduler: Scheduler, all_blocks: list[Block]) -> None:
    by_sheet: dict[Sheet, list[Block]] = defaultdict(list)
    for block in all_blocks:
        by_sheet[block.sheet].append(block)
    for blocks in by_sheet.values():
        if blocks := [block for block in blocks if block.number in scheduler.stale.blocks]:
            rows, cols, numbers = scheduler.stale.pending_in(blocks)
            order = (own := np.array([block.number for block in blocks])).argsort()
            members = order[own.searchsorted(numbers, sorter=order)]
            with scheduler.running(blocks):
                stepping.calculate_in_order(
                    scheduler, blocks, members, rows, cols, lambda _, read: read.sheet.has_formulas
                )
            scheduler.stale.finish(blocks)
