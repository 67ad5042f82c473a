"""What a calculation needs besides its cells: the text pool, the date system, the clock and the meter."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from datetime import datetime
from functools import cached_property
from threading import Lock

import numpy as np

from .meter import Meter
from .regions import Region
from .text_pool import TextPool

# Room for the deepest LAMBDA recursion that we allow. Chains of cells use no recursion.
_RECURSION_LIMIT = 30_000


class _DeepRecursion:
    """Raises the interpreter's recursion limit while any thread calculates, and then puts it back."""

    def __init__(self) -> None:
        self._lock, self._users, self._usual = Lock(), 0, 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._usual = sys.getrecursionlimit()
                sys.setrecursionlimit(max(self._usual, _RECURSION_LIMIT))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                sys.setrecursionlimit(self._usual)


_DEEP_RECURSION = _DeepRecursion()


class Environment:
    def __init__(self, now: datetime | None = None, day_first: bool | None = None, limit: float = 1) -> None:
        self.meter = Meter(limit)
        self.pool = TextPool(self.meter)
        self.date1904 = False
        self.fixed_now = now
        self.now = now or datetime.now()
        self.day_first = day_first
        self.pattern_seconds = 0.0
        """How far regular expressions have overrun the time that ordinary ones take."""
        self.find_region: Callable[[], Region] = Region

    def fork(self) -> Environment:
        other = copy(self)
        other.meter = Meter(self.meter.limit)
        other.pool = self.pool.fork(other.meter)
        return other

    @cached_property
    def region(self) -> Region:
        """Few formulas depend on it, so the file is not searched for it until one does."""
        region = self.find_region()
        return region if self.day_first is None else region._replace(day_first=self.day_first)

    @contextmanager
    def active(self) -> Iterator[None]:
        """Make this the environment that `current` returns."""
        token = _CURRENT.set(self)
        try:
            # Overflow and invalid operations are results here: they become #NUM!.
            with np.errstate(all="ignore"), _DEEP_RECURSION:
                yield
        finally:
            _CURRENT.reset(token)
            if token.old_value is not self:
                self.pool.functions.clear()


_CURRENT: ContextVar[Environment] = ContextVar("environment")
current = _CURRENT.get


def pool() -> TextPool:
    return current().pool
