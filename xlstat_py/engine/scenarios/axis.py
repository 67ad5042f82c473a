"""Evaluate formulas with a lane for each scenario, in place of a lane for each cell."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from ...functions.declaring.frame import Frame, Lazy, Operand, Split
from ...functions.declaring.operands import boxed, intersect, stretch
from ...functions.declaring.parameters import CallStyle, ParameterKind
from ...functions.declaring.registry import Function
from ...model.blocks import Mode
from ...model.grids import Area
from ...model.sheet import Pending, Sheet
from ...values.cells import Cells, Ints, is_error, is_number, is_pending
from ..batching import Lanes, in_batches
from ..compiling.compiler import Compiler
from ..compiling.reads import Read
from ..evaluator import Abandon, Evaluator
from ..scheduling.problems import Cell, cells_of, extent
from ..scheduling.scheduler import Scheduler

Input: TypeAlias = tuple[Area, Cells]
"""One cell, and its value in each scenario."""
_LARGEST_RANGE = 1 << 18


class ScenarioAxis(Evaluator):
    """Evaluates formulas over scenarios. Cells that vary are pending in the sheets, and have their lanes here."""

    def __init__(self, scheduler: Scheduler, cells: int, lanes: int, renewals: dict[int, Ints]) -> None:
        """`renewals` are those of the random numbers before the inputs changed."""
        super().__init__(scheduler.book)
        self.programs.custom, self.programs.compiler = scheduler.evaluator.programs.custom, _AxisCompiler
        self._memory = self.table = np.empty((cells, lanes))
        self.varying: dict[tuple[Sheet, int], int] = {}
        """For each cell that has been calculated, by address, its row in `table`."""
        self.order: dict[Cell, None] = {}
        self.size = self._first = 0
        self._renewals_before = renewals

    def start(self, inputs: Sequence[Input], first: int) -> None:
        """Begin a chunk of scenarios, in the memory of the one before."""
        self.size, self._first = len(inputs[0][1]), first
        self.table = self._memory[:, : self.size]
        self.varying = {(a.sheet, a.sheet.store.address(*a.rect[:2])): row for row, (a, _) in enumerate(inputs)}
        self.table[: len(inputs)] = [values for _, values in inputs]

    def renewals(self, frame: Frame) -> Any:
        """What the change of inputs has renewed once is renewed again for each further scenario."""
        now = super().renewals(frame)
        step = now - self.book.draws.count(frame.block, frame.row, frame.col, self._renewals_before)
        return now + step * (self._first + (np.arange(self.size) if frame.lanes is None else frame.lanes))

    def cell_lanes(self, frame: Frame, sheet: Sheet, row: int, col: int) -> Operand:
        found = self.varying.get((sheet, sheet.store.address(row, col)))
        if found is None:
            return sheet.value(row, col)
        return self.table[found] if frame.lanes is None else self.table[found].take(frame.lanes)

    def _lanes_of(self, sheet: Sheet, addresses: Ints, lanes: Ints | None) -> Cells:
        if missing := [address for address in addresses.tolist() if (sheet, address) not in self.varying]:
            raise Pending(sheet, np.array(missing))
        rows = [self.varying[sheet, address] for address in addresses.tolist()]
        if lanes is not None and lanes[-1] - lanes[0] >= len(lanes):
            return self.table[np.array(rows)[:, None], lanes]
        return self.table[rows] if lanes is None else self.table[rows, lanes[0] : lanes[-1] + 1]

    def range_lanes(self, frame: Frame, operand: Operand, kind: ParameterKind | None = None) -> Operand:
        """A range in which some cells vary becomes an array for each lane, less what a sample of this kind skips."""
        if type(operand) is not Area or not len(addresses := operand.sheet.pending_in(operand.rect)):
            return operand
        store, is_sample = operand.sheet.store, kind is not None and kind.style is CallStyle.SAMPLE
        rect = store.clip(operand.rect) if is_sample else operand.rect
        if rect.size > _LARGEST_RANGE or (kind and kind.blanks_of_arrays):
            raise Abandon
        fixed = store.window(store.values, rect)
        if kind and is_sample:
            counted = kind.convert(fixed)
            fixed = fixed[is_number(counted) | is_error(counted) | is_pending(fixed)][:, None]
        frame.afford(fixed.size)
        return self._with_lanes(fixed, self._lanes_of(operand.sheet, addresses, frame.lanes))

    def _with_lanes(self, fixed: Cells, lanes: Cells) -> Cells:
        """An array of (scenarios, rows, columns), in which `lanes` take the place of the pending cells."""
        if len(lanes) == fixed.size:
            return lanes.reshape(*fixed.shape, -1).transpose(2, 0, 1)
        cells = np.repeat(fixed[..., None], lanes.shape[1], axis=2)
        cells[is_pending(fixed)] = lanes
        return cells.transpose(2, 0, 1)

    def _gather(self, frame: Frame, results: Cells) -> None:
        """Fill an array of (rows, columns, scenarios), in as few batches as will do."""

        def evaluate(lanes: Lanes) -> Cells:
            if isinstance(lanes, slice):
                return self._result(frame)
            try:
                return self._result(frame.subset(lanes))
            except Split as split:
                # A subset's lanes keep their numbers, which say whose scenario they are.
                raise Split(None if split.lanes is None else lanes.searchsorted(split.lanes), split.labels) from None

        for lanes, result in in_batches(self.size, evaluate, _leave_to_caller, 1, self.size):
            if result is None:
                raise Abandon
            results[..., lanes] = result

    def _result(self, frame: Frame) -> Cells:
        block, result = frame.block, boxed(self.run(frame))
        if result.ndim == 1 and block.mode is Mode.PLAIN:
            return result.reshape(1, 1, -1)
        if result.ndim < 2:
            result = result[..., None, None]
        if block.mode is Mode.PLAIN:
            result = result[..., :1, :1]
        elif block.mode is Mode.ARRAY:
            result = stretch(result, *block.rect.shape)
        elif result.shape[-2:] != block.rect.shape:
            raise Abandon
        return np.moveaxis(result, 0, 2) if result.ndim == 3 else result[..., None]

    def _calculate_formula(self, cell: Cell) -> None:
        block, row, col = cell
        if block.mode is Mode.DATA_TABLE:
            raise Abandon
        rect, store, first = extent(cell), block.sheet.store, len(self.varying)
        results = self.table[first : first + rect.size].reshape(*rect.shape, self.size)
        self._gather(Frame(self, block, row, col, block.params, self.size), results)
        addresses = [store.address(row, col)] if rect.size == 1 else store.rect_addresses(rect).ravel().tolist()
        self.varying.update({(block.sheet, address): at for at, address in enumerate(addresses, first)})
        self.order[cell] = None

    def calculate(self, cells: Sequence[Cell]) -> None:
        stack, waiting = list(reversed(cells)), set()
        while stack:
            block, row, col = cell = stack[-1]
            try:
                if (block.sheet, block.sheet.store.address(row, col)) not in self.varying:
                    self._calculate_formula(cell)
                waiting.discard(stack.pop())
            except Pending as pending:
                waiting.add(cell)
                stack += reversed(self.needed(pending, waiting))

    def needed(self, pending: Pending, waiting: set[Cell]) -> list[Cell]:
        """If the cells are known already, a function has read them from the sheet, where it cannot see lanes."""
        missing = [address for address in pending.addresses.tolist() if (pending.sheet, address) not in self.varying]
        cells = cells_of(self.book, Pending(pending.sheet, np.array(missing))) if missing else []
        if not cells or not waiting.isdisjoint(cells):
            raise Abandon
        return cells

    def read(self, area: Area) -> Cells:
        """An array of (scenarios, rows, columns)."""
        sheet, addresses = area.sheet, area.sheet.pending_in(area.rect)
        self.calculate(cells_of(self.book, Pending(sheet, addresses[sheet.store.owners[addresses] != 0])))
        return self._with_lanes(
            sheet.store.window(sheet.store.values, area.rect), self._lanes_of(sheet, addresses, None)
        )


class _AxisCompiler(Compiler):
    def read(self, read: Read, array: bool, as_value: bool) -> Lazy:
        if not (as_value and read.is_cell):
            return super().read(read, array, as_value)
        return lambda frame: _axis(frame).cell_lanes(
            frame, read.sheet, *read.corner(frame.params, frame.row, frame.col)
        )

    def valued(self, operand: Lazy, array: bool, as_value: bool) -> Lazy:
        def lanes(frame: Frame) -> Operand:
            found = operand(frame) if array else intersect(frame, operand(frame))
            if type(found) is Area and found.size == 1:
                return _axis(frame).cell_lanes(frame, found.sheet, *found.rect[:2])
            return _axis(frame).range_lanes(frame, found)

        return super().valued(lanes if as_value else operand, array, as_value)

    def applier(self, function: Function, count: int, as_value: bool) -> Callable[[Frame, list[Operand]], Operand]:
        signature = function.signature
        # An array can stand in for a range only where nothing needs its place, here or in the result.
        needs_place = signature.style is CallStyle.SPECIAL or signature.needs_places
        if needs_place or function.indirect or not function.reads or not (as_value or signature.single_result):
            return function.apply
        kinds = [parameter.kind for parameter in signature.parameters(count)]

        def apply(frame: Frame, args: list[Operand]) -> Operand:
            return function.apply(frame, list(map(partial(_axis(frame).range_lanes, frame), args, kinds)))

        return apply


def _leave_to_caller(pending: Pending) -> bool:
    raise pending


def _axis(frame: Frame) -> ScenarioAxis:
    assert isinstance(frame.host, ScenarioAxis)
    return frame.host
