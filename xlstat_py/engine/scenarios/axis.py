"""The order in which the cells between inputs and outputs get their lanes, for a chunk of scenarios at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeAlias

import numpy as np

from ...functions.declaring.frame import Frame
from ...model.blocks import Block, Mode
from ...model.grids import Area
from ...model.sheet import Pending
from ...values.cells import Cells, Ints, is_error
from ...values.comparison import agree
from ..evaluator import Abandon
from ..scheduling.problems import Cell, cells_of
from ..scheduling.scheduler import Scheduler
from ..scheduling.strategies.iteration import SETTLED, first_guess
from .lane_results import OneAtATime, in_lanes
from .lanes import Key, LaneEvaluator, with_lanes

Input: TypeAlias = tuple[Area, Cells]
"""One cell, and its value in each scenario."""
_LANES_OF_A_BATCH, _FEWEST_CELLS = 1 << 14, 6
_SAME_POINT = 1e-3
"""Two iterations have found the same point if they differ by this share of the tolerance."""


def _key(cell: Cell) -> Key:
    return cell[0].sheet, cell[0].sheet.store.address(cell[1], cell[2])


class ScenarioAxis:
    def __init__(self, trial: Scheduler, renewals: dict[int, Ints]) -> None:
        self._trial, self._book, self._lanes = trial, trial.book, LaneEvaluator(trial, renewals)
        # A spill may grow into cells that the outputs read as blank, so each has to be seen to keep its size.
        spills = map(self._book.blocks.__getitem__, trial.stale.spills())
        self._order: dict[Cell, int] = {(block, *block.rect[:2]): at for at, block in enumerate(spills)}
        self._slow: dict[Cell, OneAtATime] = {}
        self._kept: set[Key] = set()

    def start(self, inputs: Sequence[Input], first: int) -> None:
        """Begin a chunk, with the cells that the chunk before needed. Each is let go after its last read then."""
        lanes, order, unused = self._lanes, list(self._order), defaultdict(list)
        lanes.size, lanes.first, self._slow = len(inputs[0][1]), first, {}
        lanes.varying = {(a.sheet, a.sheet.store.address(*a.rect[:2])): np.array(values) for a, values in inputs}
        for key, step in lanes.last_reads.items():
            if key not in lanes.varying and key not in self._kept and not self._book.iteration:
                unused[step].append(key)
        for step, cell in enumerate(order):
            self.calculate([cell])
            for key in unused.get(step, ()):
                lanes.varying.pop(key, None)

    def calculate_block(self, block: Block) -> None:
        """With few scenarios, it pays to have the lanes of many cells in one batch."""
        lanes, (rows, cols) = self._lanes, self._trial.stale.pending_cells(block)
        at_once = _LANES_OF_A_BATCH // lanes.size
        if min(len(rows), at_once) < _FEWEST_CELLS or block.mode is not Mode.PLAIN or lanes.program(block).traits:
            return
        for start in range(0, len(rows), at_once):
            part = rows[start : start + at_once], cols[start : start + at_once]
            row, col = (each.item(0) if (each == each[0]).all() else each.repeat(lanes.size) for each in part)
            frame = Frame(lanes, block, row, col, block.params, len(part[0]) * lanes.size)
            while True:
                try:
                    results = in_lanes(lanes, frame).reshape(-1, lanes.size)
                    break
                except Pending as pending:
                    if not (needed := self._missing(pending)):
                        return
                    self.calculate(needed)
            keys = [(block.sheet, address) for address in block.sheet.store.addresses(*part).tolist()]
            lanes.varying.update(zip(keys, results, strict=True))

    def _missing(self, pending: Pending) -> list[Cell]:
        """None is missing if a function has read them from the sheet, where it cannot see lanes."""
        missing = [at for at in pending.addresses.tolist() if (pending.sheet, at) not in self._lanes.varying]
        return cells_of(self._book, Pending(pending.sheet, np.array(missing))) if missing else []

    def _calculate_formula(self, cell: Cell) -> None:
        (block, row, col), lanes = cell, self._lanes
        if block.mode is Mode.DATA_TABLE:
            raise Abandon
        if cell in self._slow:
            results = self._slow[cell].results()
            self._slow[cell] = OneAtATime(lanes, self._trial.evaluator, cell)
        else:
            results = in_lanes(lanes, Frame(lanes, block, row, col, block.params, lanes.size))
        if len(results) == 1:
            lanes.varying[_key(cell)] = results[0]
        else:
            keys = [(block.sheet, address) for address in block.sheet.store.rect_addresses(block.rect).ravel().tolist()]
            lanes.varying.update(zip(keys, results, strict=True))

    def _go_slowly(self, cell: Cell) -> None:
        """More such formulas than there are blocks cost more than a calculation of all the blocks for each scenario."""
        if len(self._slow) > len(self._trial.stale.blocks) or "volatile" in self._lanes.program(cell[0]).traits:
            raise Abandon
        self._slow[cell] = OneAtATime(self._lanes, self._trial.evaluator, cell)

    def calculate(self, cells: Sequence[Cell]) -> None:
        stack, lanes, order = list(reversed(cells)), self._lanes, self._order
        waiting: dict[Cell, int] = {}
        guessed: list[Cell] = []
        cycle: list[Cell] = []
        cycle_start = 0
        while stack:
            cell, place = stack[-1], len(stack) - 1
            if waiting.get(cell) == place or _key(cell) not in lanes.varying:
                lanes.step = order.get(cell, len(order))
                try:
                    self._calculate_formula(cell)
                except Pending as pending:
                    waiting[cell] = place
                    if not (needed := self._missing(pending)):
                        self._go_slowly(cell)
                    elif looped := [other for other in needed if other in waiting]:
                        cycle_start = min([waiting[other] for other in looped] + [cycle_start] * bool(guessed))
                        guessed += map(self._guess, looped)
                    else:
                        stack += reversed(needed)
                    continue
                waiting.pop(cell, None)
                order.setdefault(cell, len(order))
                cycle += [cell] * bool(guessed)
            stack.pop()
            if guessed and len(stack) == cycle_start:
                self._iterate(cycle, guessed)
                cycle, guessed = [], []

    def _guess(self, cell: Cell) -> Cell:
        if not self._book.iteration or cell[0].mode is not Mode.PLAIN:
            raise Abandon
        self._lanes.varying[_key(cell)] = np.full(self._lanes.size, first_guess(cell))
        return cell

    def _iterate(self, cycle: list[Cell], guessed: list[Cell]) -> None:
        """In a loop each scenario starts from the one before, so the lanes must settle at the same point from there."""
        assert self._book.iteration
        varying, (rounds, tolerance) = self._lanes.varying, self._book.iteration
        settled = self._settle(cycle, rounds, tolerance)
        varying.update({key: np.roll(varying[key], 1) for key in map(_key, guessed)})
        if not agree(self._settle(cycle, rounds, tolerance), settled, 0.0, tolerance * _SAME_POINT).all():
            raise Abandon

    def _settle(self, cycle: list[Cell], rounds: int, tolerance: float) -> Cells:
        keys, before = list(map(_key, cycle)), None
        with suppress(Pending):
            for _ in range(rounds):
                for cell in cycle:
                    self._calculate_formula(cell)
                after = np.array(list(map(self._lanes.varying.__getitem__, keys)))
                if is_error(after).any():
                    break
                if before is not None and agree(after, before, 0.0, tolerance * SETTLED).all():
                    return after
                before = after
        raise Abandon

    def read(self, area: Area) -> Cells:
        """An array of (scenarios, rows, columns)."""
        sheet, addresses = area.sheet, area.sheet.pending_in(area.rect)
        self.calculate(self._missing(Pending(sheet, addresses)))
        self._kept.update((sheet, address) for address in addresses.tolist())
        lanes = np.array(self._lanes.lanes_of(sheet, addresses)).reshape(len(addresses), self._lanes.size)
        return with_lanes(sheet.store.window(sheet.store.values, area.rect), lanes)
