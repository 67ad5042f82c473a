"""Evaluate formulas with a lane for each scenario, in place of a lane for each cell, or as well."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from ...functions.declaring.frame import Frame, Lazy, Operand
from ...functions.declaring.operands import intersect
from ...functions.declaring.parameters import CallStyle, ParameterKind
from ...functions.declaring.registry import Function
from ...model.grids import Area, MovingArea
from ...model.sheet import Pending, Sheet
from ...syntax.addresses import MAX_COLS
from ...values.cells import Cells, Ints, is_error, is_number, is_pending
from ...values.distinct import factorize
from ..compiling.compiler import Compiler
from ..compiling.lotus_rules import Applier
from ..compiling.reads import Read
from ..evaluator import Abandon, Evaluator
from ..scheduling.scheduler import Scheduler

Key: TypeAlias = tuple[Sheet, int]
"""A cell by its address."""
_LARGEST_RANGE = 1 << 18
_WORTH_REMEMBERING, _RECENT_STEPS = 4000, 8


class LaneEvaluator(Evaluator):
    """Cells that vary are pending in the sheets, and have their lanes here.

    A frame has a lane for each of `size` scenarios, or that many for each of several cells in turn.
    """

    def __init__(self, scheduler: Scheduler, renewals: dict[int, Ints]) -> None:
        """`renewals` are those of the random numbers before the inputs changed."""
        super().__init__(scheduler.book)
        self.programs.custom, self.programs.compiler = scheduler.evaluator.programs.custom, _LaneCompiler
        self.varying: dict[Key, Cells] = {}
        self.size = self.first = self.step = 0
        self.last_reads: dict[Key, int] = {}
        """The `step` at which each varying cell was last read."""
        self.recent: dict[tuple[Any, ...], tuple[list[Operand], Operand]] = {}
        """The latest steps of arithmetic, which neighbouring formulas often repeat."""
        self._renewals_before = renewals

    def renewals(self, frame: Frame) -> Any:
        """What the change of inputs has renewed once is renewed again for each further scenario."""
        now = super().renewals(frame)
        step = now - self.book.draws.count(frame.block, frame.row, frame.col, self._renewals_before)
        return now + step * (self.first + self._scenarios(frame))

    def _scenarios(self, frame: Frame) -> Ints:
        return (np.arange(frame.size) if frame.lanes is None else frame.lanes) % self.size

    def lanes_of(self, sheet: Sheet, addresses: Ints) -> list[Cells]:
        keys = [(sheet, address) for address in addresses.tolist()]
        if missing := [key[1] for key in keys if key not in self.varying]:
            raise Pending(sheet, np.array(missing))
        self.last_reads.update(dict.fromkeys(keys, self.step))
        return list(map(self.varying.__getitem__, keys))

    def _in_frame(self, frame: Frame, cells: list[Cells]) -> Cells:
        """An array of (cells, lanes)."""
        if frame.lanes is None and frame.size == self.size:
            return np.array(cells)
        first, last = (0, frame.size) if frame.lanes is None else (frame.lanes.item(0), frame.lanes.item(-1) + 1)
        if last - first == frame.size and last <= self.size:
            return np.array([lanes[first:last] for lanes in cells])
        scenarios = self._scenarios(frame)
        return np.array([lanes.take(scenarios) for lanes in cells])

    def cell_lanes(self, frame: Frame, sheet: Sheet, row: Any, col: Any) -> Operand:
        if type(row) is not int or type(col) is not int:
            return self._gathered(frame, sheet, sheet.store.addresses(row, col))
        found = self.varying.get(key := (sheet, sheet.store.address(row, col)))
        if found is None:
            return sheet.value(row, col)
        self.last_reads[key] = self.step
        return found if frame.lanes is None and frame.size == self.size else found.take(self._scenarios(frame))

    def _gathered(self, frame: Frame, sheet: Sheet, addresses: Ints) -> Cells:
        """Cells that differ from lane to lane, which is the first axis."""
        cells = sheet.store.values.take(addresses)
        if np.count_nonzero(pending := is_pending(cells)):
            examples, codes = factorize([wanted := addresses[pending]])
            table = np.array(self.lanes_of(sheet, wanted[examples]))
            cells[pending] = table[codes, self._scenarios(frame)[pending.nonzero()[0]]]
        return cells

    def _moving_lanes(self, frame: Frame, area: MovingArea, kind: ParameterKind | None) -> Operand:
        if not len(area.sheet.pending_in(area.hull())) or (kind and kind.blanks_of_arrays):
            return area
        if not (shape := area.common_shape()):
            raise frame.split((area.bottom - area.top) * MAX_COLS + area.right - area.left)
        if shape[0] * shape[1] > _LARGEST_RANGE:
            raise Abandon
        frame.afford(shape[0] * shape[1])
        rows = np.reshape(area.top, (-1, 1, 1)) + np.arange(shape[0])[:, None]
        addresses = area.sheet.store.addresses(rows, np.reshape(area.left, (-1, 1, 1)) + np.arange(shape[1]))
        return self._gathered(frame, area.sheet, np.broadcast_to(addresses, (frame.size, *shape)))

    def range_lanes(self, frame: Frame, operand: Operand, kind: ParameterKind | None = None) -> Operand:
        """A range in which some cells vary becomes an array for each lane, less what a sample of this kind skips."""
        if type(operand) is MovingArea:
            return self._moving_lanes(frame, operand, kind)
        if type(operand) is not Area or not len(addresses := operand.sheet.pending_in(operand.rect)):
            return operand
        store, is_sample = operand.sheet.store, kind is not None and kind.style is CallStyle.SAMPLE
        rect = store.clip(operand.rect) if is_sample else operand.rect
        if rect.size > _LARGEST_RANGE:
            raise Abandon
        if kind and kind.blanks_of_arrays:
            return operand
        lanes, fixed = self.lanes_of(operand.sheet, addresses), store.window(store.values, rect)
        if kind and is_sample and len(lanes) < fixed.size:
            counted = kind.convert(fixed)
            fixed = fixed[is_number(counted) | is_error(counted) | is_pending(fixed)][:, None]
        frame.afford(fixed.size)
        return with_lanes(fixed, self._in_frame(frame, lanes))


def with_lanes(fixed: Cells, lanes: Cells) -> Cells:
    """An array of (lanes, rows, columns), in which `lanes` take the place of the pending cells."""
    if len(lanes) == fixed.size:
        return lanes.reshape(*fixed.shape, -1).transpose(2, 0, 1)
    cells = np.repeat(fixed[..., None], lanes.shape[1], axis=2)
    cells[is_pending(fixed)] = lanes
    return cells.transpose(2, 0, 1)


class _LaneCompiler(Compiler):
    def read(self, read: Read, array: bool, as_value: bool) -> Lazy:
        if not (as_value and read.is_cell):
            return super().read(read, array, as_value)
        sheet, corner = read.sheet, read.corner
        return lambda frame: _host(frame).cell_lanes(frame, sheet, *corner(frame.params, frame.row, frame.col))

    def valued(self, operand: Lazy, array: bool, as_value: bool) -> Lazy:
        def lanes(frame: Frame) -> Operand:
            found = operand(frame) if array else intersect(frame, operand(frame))
            if (type(found) is Area and found.size == 1) or (
                type(found) is MovingArea and found.common_shape() == (1, 1)
            ):
                return _host(frame).cell_lanes(frame, found.sheet, *found.edges[:2])
            return _host(frame).range_lanes(frame, found)

        return super().valued(lanes if as_value else operand, array, as_value)

    def by_sheet_rules(self, function: Function, count: int, apply: Applier) -> Applier:
        apply = super().by_sheet_rules(function, count, apply)
        if not function.arithmetic or self.sheet.lotus_rules:
            return apply

        def apply_once(frame: Frame, args: list[Operand]) -> Operand:
            if frame.size < _WORTH_REMEMBERING or any(type(arg) is np.ndarray and arg.ndim > 1 for arg in args):
                return apply(frame, args)
            # Arrays are never changed, and the entry holds them, so none can take the identity of another.
            recent, key = (
                _host(frame).recent,
                (function, frame.size, *[arg if type(arg) is float else id(arg) for arg in args]),
            )
            recent[key] = found = recent.pop(key, None) or (args, apply(frame, args))
            if len(recent) > _RECENT_STEPS:
                del recent[next(iter(recent))]
            return found[1]

        return apply_once

    def applier(self, function: Function, count: int, as_value: bool) -> Callable[[Frame, list[Operand]], Operand]:
        signature = function.signature
        # An array can stand in for a range only where nothing needs its place, here or in the result.
        needs_place = signature.style is CallStyle.SPECIAL or signature.needs_places
        if needs_place or function.indirect or not function.reads or not (as_value or signature.single_result):
            return function.apply
        kinds = [parameter.kind for parameter in signature.parameters(count)]

        def apply(frame: Frame, args: list[Operand]) -> Operand:
            return function.apply(frame, list(map(partial(_host(frame).range_lanes, frame), args, kinds)))

        return apply


def _host(frame: Frame) -> LaneEvaluator:
    assert isinstance(frame.host, LaneEvaluator)
    return frame.host
