"""Which input cells can have no effect on some outputs."""

from __future__ import annotations

from collections.abc import Sequence

from ...model.blocks import Block, Mode
from ...model.grids import Area
from ...syntax.addresses import Rect
from ...values.cells import is_blank
from ..scheduling.scheduler import Scheduler


def _may_grow_into(spill: Block, area: Area) -> bool:
    (top, left, _, _), (_, _, bottom, right), store = spill.rect, area.rect, area.sheet.store
    if spill.sheet is not area.sheet or top >= bottom or left >= right:
        return False
    return store.clip(area.rect) != area.rect or bool(is_blank(store.window(store.values, area.rect)).any())


def idle_inputs(scheduler: Scheduler, inputs: Sequence[Area], outputs: Sequence[Area | Block]) -> list[Area]:
    """Only those that are surely idle: a formula that reaches cells which it does not name may read any."""
    evaluator, blocks = scheduler.evaluator, scheduler.book.blocks
    idle, work = list(inputs), [output for output in outputs if isinstance(output, Area)]
    spills = [block for block in blocks.values() if block.mode is Mode.DYNAMIC]
    seen: dict[Block, Rect] = {}

    def visit(block: Block, cells: Rect) -> None:
        if block in seen:
            if seen[block].holds(cells):
                return
            cells = block.rect  # A recurrence would be followed one row at a time.
        seen[block] = cells
        if block.mode is not Mode.DATA_TABLE and "indirect" in evaluator.program(block).traits:
            idle.clear()
        work.extend(Area(sheet, rect) for _, sheet, rect in evaluator.inputs(block, cells))
        if block.mode is Mode.DYNAMIC and block.number:
            work.append(Area(block.sheet, scheduler.stale.blocked_spills.get(block, block.rect)))

    for output in outputs:
        if isinstance(output, Block):
            visit(output, output.rect)
    while work and idle:
        area = work.pop()
        idle[:] = [each for each in idle if not (each.sheet is area.sheet and each.rect.overlap(area.rect))]
        for block in filter(None, map(blocks.get, scheduler.owners.within(area.sheet, area.rect))):
            visit(block, block.rect.overlap(area.rect) or block.rect)
        spills = [spill for spill in spills if spill not in seen]
        for spill in spills:
            if _may_grow_into(spill, area):
                visit(spill, spill.rect)
    return idle
