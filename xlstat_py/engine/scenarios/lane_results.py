"""A formula's results in all the scenarios of a chunk, by the fastest way that suits it."""

from __future__ import annotations

import numpy as np

from ...functions.declaring.frame import Frame, Operand, Split
from ...functions.declaring.operands import boxed, stretch
from ...model.blocks import Block, Mode
from ...model.sheet import Pending, Sheet
from ...values.cells import PENDING_CELL, Cells, Ints
from ..batching import Lanes, in_batches, leave_to_caller
from ..evaluator import Abandon, Evaluator
from ..scheduling.problems import Cell, extent
from .lanes import LaneEvaluator


def _arranged(block: Block, operand: Operand) -> Cells:
    """An array that broadcasts to (rows, columns, lanes)."""
    result = boxed(operand)
    if result.ndim < 2:
        result = result[..., None, None]
    if block.mode is Mode.PLAIN:
        result = result[..., :1, :1]
    elif block.mode is Mode.ARRAY:
        result = stretch(result, *block.rect.shape)
    elif result.shape[-2:] != block.rect.shape:
        raise Abandon
    return result.transpose(1, 2, 0) if result.ndim == 3 else result[..., None]


def in_lanes(evaluator: LaneEvaluator, frame: Frame) -> Cells:
    """An array of (cells of the formula, lanes), from as few batches as will do."""
    block, is_plain = frame.block, frame.block.mode is Mode.PLAIN
    try:
        whole = evaluator.run(frame)
        if is_plain and type(whole) is np.ndarray and whole.shape == (frame.size,):
            # A view would hold on to all of a larger array.
            return (whole if whole.base is None or whole.base.size == whole.size else whole.copy())[None]
    except Split as split:
        whole = split

    def evaluate(lanes: Lanes) -> Cells:
        if isinstance(lanes, slice):
            if isinstance(whole, Split):
                raise whole
            return _arranged(block, whole)
        try:
            return _arranged(block, evaluator.run(frame.subset(lanes)))
        except Split as split:
            # A subset's lanes keep their numbers, which say whose scenario they are.
            raise Split(None if split.lanes is None else lanes.searchsorted(split.lanes), split.labels) from None

    results = np.empty((*((1, 1) if is_plain else block.rect.shape), frame.size))
    for lanes, result in in_batches(frame.size, evaluate, leave_to_caller, 1, frame.size):
        if result is None:
            raise Abandon
        results[..., lanes] = result
    return results.reshape(-1, frame.size)


class OneAtATime:
    """For a formula whose function reads the sheet itself, as SUMIF does: each scenario's values are put there."""

    def __init__(self, lanes: LaneEvaluator, plain: Evaluator, cell: Cell) -> None:
        self._lanes, self._plain, self._cell = lanes, plain, cell
        self._results, self._done = np.empty((*extent(cell).shape, lanes.size)), 0

    def results(self) -> Cells:
        """As `in_lanes` gives them. After a `Pending`, the next call goes on where this one stopped."""
        (block, row, col), lent = self._cell, list[tuple[Sheet, Ints, Cells]]()
        frame = Frame(self._plain, block, row, col, block.params)
        try:
            while self._done < self._lanes.size:
                for sheet, addresses, values in lent:
                    sheet.store.put(addresses, values[:, self._done])
                    sheet.forget()
                try:
                    self._results[..., self._done] = _arranged(block, self._plain.run(frame))[..., 0]
                    self._done += 1
                except Pending as pending:
                    values = np.array(self._lanes.lanes_of(pending.sheet, pending.addresses))
                    lent.append((pending.sheet, pending.addresses, values))
        finally:
            for sheet, addresses, _ in lent:
                sheet.store.put(addresses, PENDING_CELL)
                sheet.forget()
        return self._results.reshape(-1, self._lanes.size)
