"""One call for each distinct lane, on the rows that were chosen for it."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

import numpy as np

from ....model.grids import Area, Grid
from ....values.cells import Cells, Ints, Mask, is_number
from ....values.environment import pool
from ....values.errors import Fail
from ...declaring.frame import BATCH_BUDGET, Frame, Operand, Split, take_lanes, varies
from ...declaring.operands import boxed
from ...declaring.parameters import CallStyle
from ...declaring.registry import Function
from ...declaring.runners.lanes import distinct_lanes, each_lane
from ...declaring.skipping import Skips
from .choosing import Chosen
from .table import Table
from .terms import Term, Unsuited, evaluated, has_rows, leaves, mapped


class _RowsOfArea(Grid):
    """For a function that gives one of these rows as a reference."""

    def __init__(self, area: Area, rows: Ints) -> None:
        self._area, self._rows = area, rows

    @property
    def shape(self) -> tuple[int, int]:
        return len(self._rows), self._area.shape[1]

    def part(self, row: int, col: int, height: int, width: int) -> Area:
        return self._area.part(self._rows.item(row), col, height, width)


class LaneCalls:
    """A single cell counts as one lane. `references` are the arguments that have to stay references."""

    def __init__(
        self,
        function: Function,
        skips: Skips,
        frame: Frame,
        table: Table,
        args: list[Term],
        references: dict[int, Area],
    ) -> None:
        self.function, self.skips, self.table, self._references = function, skips, table, references
        varying = [*filter(varies, leaves(args)), *[each.astype(np.float64) for each in table.bounds or ()]]
        examples, self.codes = distinct_lanes(max(frame.size, 1), varying)
        self.count, self._frame = len(examples), frame.subset(examples)
        self.args = [mapped(arg, partial(take_lanes, lanes=examples)) for arg in args]
        self.deciding = [arg for at, arg in enumerate(self.args) if at in skips.deciding and has_rows(arg)]
        tops, bottoms = table.bounds or (np.zeros(len(self.codes), np.intp), np.full(len(self.codes), table.size))
        self.bounds = tops[examples], bottoms[examples]
        self.results: list[Operand] = [None] * self.count

    def keep(self, lanes: Ints, results: list[Operand]) -> None:
        for lane, result in zip(lanes.tolist(), results, strict=True):
            self.results[lane] = result

    def _operands(self, frame: Frame, lanes: Ints, rows: Ints | slice) -> tuple[list[Operand], dict[int, Cells]]:
        """The arguments, and by position those that have rows, each with an array for each lane."""
        args, arrays = [evaluated(arg, frame, lanes, rows) for arg in self.args], {}
        height = self.table.size if isinstance(rows, slice) else rows.shape[1]
        for at, (term, cells) in enumerate(zip(self.args, args, strict=True)):
            if has_rows(term):
                if np.ndim(cells) < 2 or cells.shape[-2] != height:
                    raise Unsuited
                arrays[at] = np.broadcast_to(cells, (len(lanes), *cells.shape[-2:]))
        return args, arrays

    def _together(self, frame: Frame, args: list[Operand]) -> Cells | None:
        """A value for each lane, if the function can work on all of them at once."""
        if self.function.signature.style is not CallStyle.GENERAL:
            return np.broadcast_to(boxed(self.function.apply(frame, args)), frame.size)
        if self.function.shortcut and not self._references:
            with suppress(Fail, Split):
                results = self.function.shortcut(frame, *args)
                return results if type(results) is np.ndarray and results.shape == (frame.size,) else None
        return None

    def _results(self, frame: Frame, lanes: Ints, args: list[Operand], rows: Ints) -> list[Operand]:
        rows = np.broadcast_to(self.table.rows_of(rows), (frame.size, rows.shape[-1]))
        if (together := self._together(frame, args)) is not None:
            results = pool().unbox_all(together)
        else:
            calls = list(map(list, each_lane(frame.size, args)))
            for at, area in self._references.items():
                for own, own_rows in zip(calls, rows, strict=True):
                    own[at] = _RowsOfArea(area, own_rows)
            alone = frame.subset(np.zeros(1, np.intp))
            results = [self.function.apply(alone, own) for own in calls]
        if not self.skips.gives_position:
            return results
        return list(map(_position, results, rows, self.bounds[0][lanes].tolist()))

    def apply(self, chosen: Chosen) -> Mask:
        """Returns for which of the lanes these rows were enough."""
        frame = self._frame.subset(chosen.lanes)
        args, arrays = self._operands(frame, chosen.lanes, chosen.rows)
        spared = self.skips.spared(args, arrays, chosen.repeated)
        spared = spared if self.skips.ends_suffice else spared | (chosen.repeated < 0)
        if spared.any():
            self.keep(chosen.lanes, self._results(frame, chosen.lanes, args, chosen.rows))
        return np.broadcast_to(spared, frame.size)

    def apply_without_the_tail(self, left: Mask) -> Mask:
        """For LOOKUP(2,1/(A:A<>""),ROW(A:A)), where only what is carried differs among the blank rows."""
        rows, first_blank = np.arange(self.table.size)[None], np.array([self.table.size - 2])
        for lane in left.nonzero()[0]:
            left[lane] = not self.apply(Chosen(np.array([lane]), rows, first_blank))[0]
        return left

    def apply_to_all(self, lanes: Ints) -> None:
        """With every row of the table, and where that is not enough with all that they stand for."""
        table, at_once = self.table, max(1, BATCH_BUDGET // (self.table.size * self.table.width))
        for start in range(0, len(lanes), at_once):
            frame = self._frame.subset(own := lanes[start : start + at_once])
            args, arrays = self._operands(frame, own, slice(None))
            results = self._results(frame, own, args, np.arange(table.size))
            if table.has_tail:
                failed = np.broadcast_to(~self.skips.spared(args, arrays, -1), frame.size)
                for lane, values in zip(failed.nonzero()[0], each_lane(frame.size, args, failed), strict=True):
                    results[lane] = self.function.apply(frame, list(map(table.in_full, self.args, values)))
            self.keep(own, results)


def _position(found: Operand, rows: Ints, top: int) -> Operand:
    """From a position among these rows to one among all from `top` on."""
    if type(found) is float:
        return rows.item(int(found) - 1) - top + 1.0
    if type(found) is not np.ndarray:
        return found
    places = np.where(is_number(found), found, 1).astype(np.intp) - 1
    return np.where(is_number(found), rows[places] - top + 1.0, found)
