"""The columns of one call, read side by side.

Below the stored rows every row of a range is the same. The first and the last of those stand for them all.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ....model.grids import Area, MovingArea, check_array_size
from ....model.sheet import Sheet
from ....values.cells import Ints, all_numbers
from ....values.distinct import factorize
from ...declaring.frame import BATCH_BUDGET, Frame, Operand, varies
from ...declaring.parameters import CallStyle
from ...declaring.registry import Function
from .terms import Applied, Column, Term, Unsuited, has_rows, leaves

_LANES_WORTH_A_BATCH = 8
_TALL = 1 << 14
_WEIGHT_OF_A_KEPT_CELL = 4


def _origin(function: Function, args: Sequence[Term]) -> tuple[Sheet, Hashable] | None:
    sheets: set[Sheet] = set()
    keys: list[Any] = []
    for arg in args:
        if origin := (arg.sheet, arg.rect) if type(arg) is Area else type(arg) is Column and arg.origin:
            sheets.add(origin[0])
        elif type(arg) not in (float, str, bool):
            return None
        keys.append(origin[1] if origin else (type(arg), arg))
    return (sheets.pop(), (function, *keys)) if len(sheets) == 1 and not function.signature.takes_frame else None


def _kept(sheet: Sheet, key: Hashable, size: int, work: Callable[[], Operand]) -> Operand:
    """What formulas have in common, such as A:A&B:B, is kept from the second time that it is needed."""
    asked: list[bool] = sheet.memo((list, key), 0, list)
    if asked:
        return sheet.memo(key, size * _WEIGHT_OF_A_KEPT_CELL, work)
    asked.append(True)
    return work()


class Table:
    def __init__(self, frame: Frame, terms: Sequence[Term], read: Callable[[Area], Operand]) -> None:
        """`read` gives a range's cells. In a sweep it may give them for each lane."""
        self._frame, self._read = frame, read
        columns = [each for each in leaves(terms) if type(each) is Column]
        self.bounds: tuple[Ints, Ints] | None = None
        """Each lane's own rows, where the ranges grow or move."""
        self.has_tail = False
        """Whether its last two rows stand for more."""
        if any(type(each.source) is MovingArea for each in columns):
            self._read_moving(columns)
        else:
            self._read_fixed(columns)
        if any(np.ndim(each.cells) < 2 for each in columns):
            raise Unsuited
        self.size = columns[0].cells.shape[-2]
        self.varies = any(varies(each.cells) for each in columns)
        shapes = [each.cells.shape if type(each) is Column else np.shape(each) for each in leaves(terms)]
        self.width = max(shape[-1] for shape in shapes if len(shape) > 1)

    def _read_fixed(self, columns: list[Column]) -> None:
        sources = [each.source for each in columns]
        if any(map(varies, sources)) or len({source.shape[0] for source in sources}) > 1:
            raise Unsuited
        self.height = height = sources[0].shape[0]
        used = [source.sheet.store.clip(source.rect).shape[0] for source in sources if type(source) is Area]
        stored = max(used, default=height)
        self.has_tail = height > stored * 5 // 4 + 2
        size = stored + 2 if self.has_tail else height
        for column, source in zip(columns, sources, strict=True):
            if type(source) is Area:
                column.cells = self._read(source.part(0, 0, size, source.shape[1]))
                column.origin = source.sheet, (source.rect, size)
            elif not self.has_tail:
                column.cells = source
            elif all_numbers(source[stored:]):
                column.cells, column.steady = np.vstack((source[: size - 1], source[-1:])), False
            else:
                raise Unsuited

    def _read_moving(self, columns: list[Column]) -> None:
        frame, areas = self._frame, [each.source for each in columns if type(each.source) is MovingArea]
        if sides := [edge for area in areas for edge in (area.left, area.right) if type(edge) is not int]:
            # Copied across as well. Each column of copies then has ranges of its own.
            examples, places = factorize(sides)
            if len(examples) * _LANES_WORTH_A_BATCH <= frame.size or areas[0].hull().shape[0] > _TALL:
                raise frame.split(places)
            raise Unsuited
        first, hull = areas[0], areas[0].hull()
        if len(areas) < len(columns) or not all(first.moves_with(area) for area in areas):
            raise Unsuited
        if max(area.hull().size for area in areas) > min(BATCH_BUDGET, np.sum(first.bottom - first.top)):
            raise Unsuited
        for column in columns:
            column.cells = Area(column.source.sheet, column.source.hull()).cells()
        top, bottom = (np.broadcast_to(edge - hull.top, frame.size) for edge in (first.top, first.bottom))
        self.height, self.bounds = hull.shape[0], (top, bottom)

    def folded(self, term: Term) -> Term:
        """With the parts that are the same for all lanes calculated, once."""
        if type(term) is not Applied:
            return term
        args = [self.folded(arg) for arg in term.args]
        if any(not arg.steady if type(arg) is Column else type(arg) is Applied or varies(arg) for arg in args):
            return Applied(term.function, args)
        function, origin = term.function, _origin(term.function, args)
        work = partial(function.apply, self._frame, [arg.cells if type(arg) is Column else arg for arg in args])
        is_costly = function.signature.style is CallStyle.GENERAL and not function.compares
        cells = _kept(*origin, self.size, work) if origin and is_costly else work()
        if np.ndim(cells) != 2 or len(cells) != self.size:
            raise Unsuited
        return Column(None, cells, origin=origin)

    def rows_of(self, rows: Ints) -> Ints:
        """Where some of the table's rows stand in the columns."""
        return np.where(rows == self.size - 1, self.height - 1, rows)

    def in_full(self, term: Term, cells: Operand) -> Operand:
        """All the rows that a term's value stands for."""
        if type(term) is Column and term.source is not None:
            return term.source
        if not has_rows(term):
            return cells
        check_array_size(self.height, cells.shape[1])
        full = np.empty((self.height, cells.shape[1]))
        full[: self.size], full[self.size :] = cells, cells[-1]
        return full
