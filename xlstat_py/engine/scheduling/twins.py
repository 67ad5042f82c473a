"""Copies of a one-cell array formula. The file makes each a formula of its own, but they can share a batch."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from ...functions.declaring.frame import Frame, Split
from ...functions.declaring.operands import boxed
from ...model.blocks import Block, Mode
from ...model.sheet import Pending
from ...values.cells import is_pending
from ...values.errors import Uncalculable
from ..evaluator import parts_of

if TYPE_CHECKING:
    from ..calculator import Calculator

_FEWEST = 8


def find_twins(calculator: Calculator) -> dict[int, list[Block]]:
    """For each stale block that has enough twins, by number, the list of them all."""
    alike = defaultdict(list)
    for block in map(calculator.book.blocks.__getitem__, calculator.stale.blocks):
        if block.mode is not Mode.PLAIN and block.mode is not Mode.DATA_TABLE and block.rect.size == 1:
            alike[block.sheet, block.shape, block.params, block.mode].append(block)
    many = [twins for twins in alike.values() if len(twins) >= _FEWEST]
    # Random numbers belong to a block, and a batch has only one.
    steady = [twins for twins in many if "volatile" not in calculator.evaluator.program(twins[0]).traits]
    return {block.number: twins for twins in steady for block in twins}


def calculate_twins(calculator: Calculator, twins: list[Block]) -> None:
    """Calculate those that are ready and do not spill. The others stay pending, to be taken one by one."""
    first, evaluator = twins[0], calculator.evaluator
    store, work = first.sheet.store, [np.array([(*block.rect[:2], block.number) for block in twins])]
    while work:
        places = work.pop()
        addresses = store.addresses(places[:, 0], places[:, 1])
        places = places[is_pending(store.values[addresses]) & (store.owners[addresses] == places[:, 2])]
        rows, cols, numbers = np.ascontiguousarray(places.T)
        if len(rows) < _FEWEST:
            continue
        try:
            result = boxed(evaluator.run(Frame(evaluator, first, rows, cols, first.params, len(rows))))
        except Split as split:
            if len(parts := parts_of(split, len(rows), _FEWEST)) > 1:
                work += [places[part] for part in parts]
            continue
        except Pending as pending:
            own = pending.sheet is first.sheet and np.isin(store.owners[pending.addresses], numbers).any()
            if not own and calculator.supply(pending):
                work.append(places)
            continue
        except Uncalculable:
            continue
        if result.ndim < 2 or first.mode is Mode.ARRAY or result.shape[-2:] == (1, 1):
            store.put(store.addresses(rows, cols), result[..., 0, 0] if result.ndim > 1 else result)
            for number in numbers.tolist():
                calculator.stale.blocks.pop(number, None)
                calculator.stale.blocked_spills.pop(calculator.book.blocks[number], None)
    if first in evaluator.reaching:
        evaluator.reaching.update(twins)
