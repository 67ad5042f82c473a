"""Formulas that have few copies but a common shape go in reading order, without building their graph."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ....model.blocks import Block, Mode
from ....model.sheet import Sheet
from ....values.cells import is_pending
from ..jobs import Job, Stage
from ..scheduler import Strategy
from . import stepping

_MANY_ALIKE = 48
_SMALL_BLOCK = 8


class SameShape(Strategy):
    stage = Stage.WORKBOOK

    def accepts(self, job: Job) -> bool:
        return len(job.blocks) >= _MANY_ALIKE

    def calculate(self, job: Job) -> bool:
        for sheet, blocks in _alike_by_sheet(job.blocks).items():
            store, places = sheet.store, np.full(self.scheduler.book.last_block + 1, -1)
            places[[block.number for block in blocks]] = np.arange(len(blocks))
            addresses = ((places[store.owners] >= 0) & is_pending(store.values)).nonzero()[0]
            rows, cols = store.positions(addresses)
            order = rows.argsort(kind="stable")
            members = places[store.owners[addresses[order]]]
            stepping.calculate_in_order(
                self.scheduler, blocks, members, rows[order], cols[order], lambda _, read: read.sheet.has_formulas
            )
            self.scheduler.stale.finish(blocks)
        return False


def _alike_by_sheet(blocks: list[Block]) -> dict[Sheet, list[Block]]:
    by_shape = defaultdict(list)
    for block in blocks:
        top, left, bottom, right = block.rect
        if (bottom - top) * (right - left) <= _SMALL_BLOCK and block.mode is Mode.PLAIN:
            by_shape[block.shape, block.sheet].append(block)
    by_sheet: dict[Sheet, list[Block]] = defaultdict(list)
    for (_, sheet), alike in by_shape.items():
        if len(alike) >= max(_MANY_ALIKE, stepping.WORTH_A_LOOP):
            by_sheet[sheet] += alike
    return by_sheet
