"""The limit on the work and the memory that one call may take for a whole workbook.

Work is counted, never timed, so a busy machine refuses nothing. A unit is about a nanosecond of an idle one.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable

from .errors import InputError

WORK, WORK_PER_CELL = 4e9, 100_000
BYTES, BYTES_PER_CELL = 2e9, 400
_TEMPORARIES = 8
"""How many arrays of its argument's size a function may hold at once."""


class Exhausted(Exception):
    """Becomes an InputError when it leaves the meter. As a ValueError, a function might take it for its own."""

    def __init__(self, what: str) -> None:
        self.what, self.place = what, ""


class Meter:
    """It counts inside `with meter:`, and from nothing each time that the outermost of those begins."""

    def __init__(self, limit: float = 1) -> None:
        if not isinstance(limit, int | float) or not limit > 0:
            raise InputError(f"the limit is a number above 0, such as 10 for ten times the usual, not {limit!r}")
        self.limit = float(limit)
        self.work_left = self.bytes_left = math.inf
        self.depth = 0
        """How many LAMBDAs are running, each of which may hold arrays."""
        self._entered = 0
        self._count_cells: Callable[[], int] | None = None
        self._kept: dict[Hashable, int] = {}

    def allowing(self, count_cells: Callable[[], int]) -> Meter:
        """The limit grows with the cells that the workbook holds. Few calls get far enough to count them."""
        if not self._entered:
            self._count_cells = count_cells
        return self

    def __enter__(self) -> None:
        if not self._entered:
            self.work_left, self.bytes_left = WORK * self.limit, BYTES * self.limit
        self._entered += 1

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._entered -= 1
        if self._entered:
            return
        self.work_left = self.bytes_left = math.inf
        self._count_cells, self._kept = None, {}
        if isinstance(error, Exhausted):
            more = f"{self.limit * 10:g}"
            raise InputError(
                f"{error.place}{': ' * bool(error.place)}the workbook needs more {error.what} than the limit allows; "
                f"if you trust it, raise the limit with --limit {more}, or limit={more} in Python"
            ) from None

    def work(self, units: float) -> None:
        self.work_left -= units
        if self.work_left < 0:
            self._overdrawn(0)

    def take(self, size: int) -> None:
        """Bytes that stay in use."""
        self.bytes_left -= size
        if self.bytes_left < 0:
            self._overdrawn(0)

    def keep(self, owner: Hashable, size: int) -> None:
        """Bytes that take the place of those which the owner had."""
        if self._entered:
            before, self._kept[owner] = self._kept.get(owner, 0), size
            self.take(size - before)

    def room(self, size: int) -> None:
        """Bytes that are needed for a moment."""
        if size > self.bytes_left:
            self._overdrawn(size)

    def array(self, values: int, units: int) -> None:
        """An array that lives only while a formula runs, and the work for each of its values."""
        self.work_left -= values * units
        if self.work_left < 0 or values * 8 * (_TEMPORARIES + self.depth) > self.bytes_left:
            self._overdrawn(values * 8 * (_TEMPORARIES + self.depth))

    def _overdrawn(self, needed: int) -> None:
        if self._count_cells:
            cells, self._count_cells = self._count_cells() * self.limit, None
            self.work_left += cells and cells * WORK_PER_CELL
            self.bytes_left += cells and cells * BYTES_PER_CELL
        if self.bytes_left < needed:
            raise Exhausted("memory")
        if self.work_left < 0:
            raise Exhausted("work")
