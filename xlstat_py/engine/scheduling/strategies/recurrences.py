"""Blocks that read each other in a circle. Their cells seldom do: it is usually a running balance."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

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
_FEW = 20
"""Reads are few if they are less than one in this many."""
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


class _Plan(NamedTuple):
    axis: int
    sign: int
    blocks: list[Block]
    """In their order within one step."""
    has_chains: bool
    """Whether a block's cells may read each other within one step."""


def _plan(links: Sequence[Link], blocks: list[Block]) -> _Plan:
    """The direction in which fewest reads look ahead. A few small blocks must not decide it for the large ones."""
    plans: list[tuple[int, int, int, int, list[int]]] = []
    weights = [min(block.rect.size, target.rect.size) for block, target, _ in links]
    for axis, sign in _DIRECTIONS:
        leads = [_lead(read, block.params, block.rect, target.rect, axis, sign) for block, target, read in links]
        ahead = chained = 0
        for (block, target, _), lead, weight in zip(links, leads, weights, strict=True):
            ahead += weight * (lead > 0)
            chained += weight * (lead == 0 and block is target)
        plans.append((ahead, chained, leads.count(0), len(plans), leads))
        if max(leads, default=-1) < 0:
            return _Plan(axis, sign, blocks, False)
    total = sum(weights)
    _, chained, _, best, leads = min(plans, key=lambda plan: (plan[0] * _FEW // total, plan[1] * _FEW // total, plan))
    needs: dict[Block, list[Block]] = {block: [] for block in blocks}
    for (block, target, _), lead in zip(links, leads, strict=True):
        if lead >= 0:
            needs[block].append(target)
    order = [block for part in components(blocks, needs.__getitem__) for block in reversed(part)]
    return _Plan(*_DIRECTIONS[best], order, chained * _FEW >= total)


class Recurrence(Strategy):
    stage = Stage.ORDERED

    def accepts(self, job: Job) -> bool:
        return job.is_cycle

    def calculate(self, job: Job) -> bool:
        scheduler, live = self.scheduler, {(block, read) for block, _, read in job.links}

        def is_live(block: Block, read: Read) -> bool:
            return (block, read) in live

        axis, sign, blocks, has_chains = _plan(job.links, job.blocks)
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
        if len(rows) >= _WIDE_STEP * steps and not has_chains and not scheduler.book.precision_as_displayed:
            for lanes in groups(slices):
                calculate_in_batches(scheduler, blocks[ranks[lanes[0]]], rows[lanes], cols[lanes])
        else:
            order = slices.argsort(kind="stable")
            calculate_in_order(scheduler, blocks, ranks[order], rows[order], cols[order], is_live)
        return True
