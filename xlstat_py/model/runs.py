"""Integers for the rows, columns or cells of a sheet, stored as runs, since neighbours mostly look alike."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterator
from typing import Any, Generic, TypeVar

import numpy as np

from ..syntax.addresses import MAX_ROWS, Rect
from ..values.cells import Ints

T = TypeVar("T", bound=Hashable)
UNSET = -1


class Numbering(Generic[T]):
    """Gives each distinct thing a number, by which runs can hold it."""

    def __init__(self, items: list[T] | None = None) -> None:
        self.items = list(items or ())
        self._numbers = {item: number for number, item in enumerate(self.items)}

    def number(self, item: T) -> int:
        number = self._numbers.setdefault(item, len(self.items))
        if number == len(self.items):
            self.items.append(item)
        return number


def _runs_of(keys: Ints, values: Ints) -> tuple[Ints, Ints]:
    """The starts and values of runs, from ascending positions. What lies between them is UNSET."""
    gaps = np.append(keys[1:] != keys[:-1] + 1, True)
    firsts = np.append(True, gaps[:-1] | (values[1:] != values[:-1]))
    starts = np.concatenate((keys[firsts], keys[gaps] + 1))
    order = starts.argsort()
    return starts[order], np.append(values[firsts], np.full(np.count_nonzero(gaps), UNSET))[order]


class Runs:
    """A value for each position from 0 on. Each holds from its start to the next, and the last is UNSET."""

    __slots__ = ("starts", "values")

    def __init__(self, starts: Any = (0,), values: Any = (UNSET,)) -> None:
        self.starts, self.values = array("i", starts), array("i", values)
        if self.starts[0]:
            self.starts.insert(0, 0)
            self.values.insert(0, UNSET)

    @classmethod
    def of(cls, positions: Ints, values: Ints) -> Runs:
        return cls(*[each.tolist() for each in _runs_of(positions, values)]) if len(positions) else cls()

    def copy(self) -> Runs:
        return Runs(self.starts, self.values)

    def at(self, position: int) -> int:
        return self.values[bisect_right(self.starts, position) - 1]

    def take(self, positions: Ints) -> Ints:
        return np.array(self.values)[np.array(self.starts).searchsorted(positions, "right") - 1]

    def spans(self, start: int = 0, end: int = MAX_ROWS) -> Iterator[tuple[int, int, int]]:
        """(start, end, value) of each run between two positions."""
        first, last = bisect_right(self.starts, start), bisect_left(self.starts, end)
        edges = [start, *self.starts[first:last], end]
        return zip(edges, edges[1:], self.values[first - 1 : last], strict=False) if start < end else iter(())

    def replace(self, start: int, end: int, spans: list[tuple[int, int]], shift: int = 0) -> None:
        """Put runs, as (start, value), in the place of those between two positions, and shift all that follow."""
        first, last = bisect_left(self.starts, start), bisect_right(self.starts, end)
        starts, values, previous = array("i"), array("i"), self.values[first - 1] if first else None
        for position, value in [*spans, (end + shift, self.values[last - 1])]:
            if value != previous:
                starts.append(position)
                values.append(previous := value)
        if shift:
            self.starts[last:] = array("i", [position + shift for position in self.starts[last:]])
        self.starts[first:last], self.values[first:last] = starts, values

    def fill(self, start: int, end: int, value: int) -> None:
        self.replace(start, end, [(start, value)])

    def change(self, start: int, end: int, new: Callable[[int], int]) -> None:
        self.replace(start, end, [(position, new(value)) for position, _, value in self.spans(start, end)])


class CellRuns:
    """Runs down each column."""

    def __init__(self, columns: dict[int, Runs] | None = None) -> None:
        self.columns = columns or {}

    @classmethod
    def of(cls, rows: Ints, cols: Ints, values: Ints) -> CellRuns:
        """From cells in reading order."""
        if not len(rows):
            return cls()
        order = cols.astype(np.uint16).argsort(kind="stable")
        keys, values = _runs_of((cols[order].astype(np.int64) << 32) | rows[order], values[order])
        used, firsts = np.unique(keys >> 32, return_index=True)
        parts = zip(used.tolist(), np.split(keys & 0xFFFFFFFF, firsts[1:]), np.split(values, firsts[1:]), strict=True)
        return cls({col: Runs(starts.tolist(), found.tolist()) for col, starts, found in parts})

    def copy(self) -> CellRuns:
        return CellRuns({col: runs.copy() for col, runs in self.columns.items()})

    def column(self, col: int) -> Runs:
        """To change."""
        return self.columns.get(col) or self.columns.setdefault(col, Runs())

    def at(self, row: int, col: int) -> int:
        return self.columns[col].at(row) if col in self.columns else UNSET

    def flattened(self, within: Rect | None = None) -> FlatRuns:
        wanted = range(within.left, within.right) if within else sorted(self.columns)
        return FlatRuns({col: self.columns[col] for col in wanted if col in self.columns})


class FlatRuns:
    """The runs of many columns as they are now, in arrays, for questions about many cells."""

    def __init__(self, columns: dict[int, Runs]) -> None:
        everything = {-1: Runs(), **columns}
        self.cols = np.repeat(list(everything), [len(runs.starts) for runs in everything.values()])
        self.starts = np.frombuffer(b"".join(runs.starts for runs in everything.values()), np.intc)
        self.values = np.frombuffer(b"".join(runs.values for runs in everything.values()), np.intc)
        self._keys = (self.cols.astype(np.int64) << 32) + self.starts

    def take(self, rows: Ints, cols: Ints) -> Ints:
        return self.values[self._keys.searchsorted((np.asarray(cols, np.int64) << 32) + rows, "right") - 1]

    def set_spans(self) -> tuple[Ints, Ints, Ints]:
        """The column, top and bottom of each run that is not UNSET."""
        at = (self.values != UNSET).nonzero()[0]
        return self.cols[at], self.starts[at], np.minimum(self.starts[at + 1], MAX_ROWS)
