"""Blocks that read each other in a circle. Their cells seldom do: it is usually a running balance."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ....model.blocks import Block, Mode
from ....syntax.addresses import Rect
from ....syntax.shape import Params
from ....values.distinct import groups
from ...compiling.reads import Read
from ..graph import components
from ..jobs import Job, Link, Stage
from ..scheduler import Strategy
from .batches import calculate_in_batches
from .stepping import calculate_in_order, run_steps, steps_of

_WIDE_STEP = 48
"""From this many cells of a block in each step, a batch for each step beats a loop over the cells."""
_DIRECTIONS = [(0, 1), (1, 1), (0, -1), (1, -1)]
"""Down, right, up and left, as an axis and a sign."""


def _lead(read: Read, params: Params, own: Rect, target: Rect, axis: int, sign: int) -> int:
    """How many steps ahead of itself a cell may read in the target, going in one direction."""
    leads = []
    for edge in (read.first_col, read.last_col) if axis else (read.first_row, read.last_row):
        offset = edge.offset(params)
        if edge.relative:
            leads.append(sign * offset)
        elif sign > 0:
            leads.append(min(offset, target[axis + 2] - 1) - own[axis])
        else:
            leads.append(own[axis + 2] - 1 - max(offset, target[axis]))
    return max(leads)


def _plan(links: Sequence[Link], blocks: list[Block]) -> tuple[int, int, list[Block]]:
    """The direction in which fewest reads look ahead, and the order of the blocks within one step."""
    plans: list[tuple[int, int, int, list[int]]] = []
    for axis, sign in _DIRECTIONS:
        leads = [_lead(read, block.params, block.rect, target.rect, axis, sign) for block, target, read in links]
        plans.append((sum([lead > 0 for lead in leads]), leads.count(0), len(plans), leads))
        if plans[-1][:2] == (0, 0):
            return axis, sign, blocks
    *_, best, leads = min(plans)
    needs: dict[Block, list[Block]] = {block: [] for block in blocks}
    for (block, target, _), lead in zip(links, leads, strict=True):
        if lead >= 0:
            needs[block].append(target)
    return *_DIRECTIONS[best], [block for part in components(blocks, needs.__getitem__) for block in reversed(part)]


class Recurrence(Strategy):
    stage = Stage.ORDERED

    def accepts(self, job: Job) -> bool:
        return job.is_cycle

    def calculate(self, job: Job) -> bool:
        scheduler, live = self.scheduler, {(block, read) for block, _, read in job.links}

        def is_live(block: Block, read: Read) -> bool:
            return (block, read) in live

        axis, sign, blocks = _plan(job.links, job.blocks)
        cells = [scheduler.stale.pending_cells(block) for block in blocks]
        frames = [scheduler.evaluator.frame(b, *found) for b, found in zip(blocks, cells, strict=True) if len(found[0])]
        spans = {frame.strip and (frame.strip[axis], frame.strip[axis + 2], frame.size) for frame in frames}
        if sign > 0 and len(spans) == 1 and (span := spans.pop()) and span[1] - span[0] == span[2]:
            # The usual case: the blocks run side by side, so each in turn takes one step.
            loops = [steps_of(scheduler, [frame.block], frame, is_live) for frame in frames]
            run_steps(scheduler, blocks, zip(*loops, strict=True) if len(loops) > 1 else loops[0])
            return True
        rows, cols = np.concatenate([rows for rows, _ in cells]), np.concatenate([cols for _, cols in cells])
        ranks = np.arange(len(blocks)).repeat([len(rows) for rows, _ in cells])
        slices = sign * (cols if axis else rows) * len(blocks) + ranks
        steps = sum(block.rect.shape[axis] if block.mode is Mode.PLAIN else 1 for block in blocks)
        if len(rows) >= _WIDE_STEP * steps and not scheduler.book.precision_as_displayed:
            for lanes in groups(slices):
                calculate_in_batches(scheduler, blocks[ranks[lanes[0]]], rows[lanes], cols[lanes])
        else:
            order = slices.argsort(kind="stable")
            calculate_in_order(scheduler, blocks, ranks[order], rows[order], cols[order], is_live)
        return True
