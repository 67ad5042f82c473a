"""What a calculation needs besides its cells: the text pool, the date system, the region, the clock and the meter."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np

from . import interpreter
from .meter import Meter
from .region_data import region_named
from .regions import DAY_FIRST, MONTH_FIRST, US, Doubt, Finding, Region
from .text_pool import TextPool


class Environment:
    def __init__(
        self, now: datetime | None = None, day_first: bool | None = None, limit: float = 1, region: str | None = None
    ) -> None:
        self.meter = Meter(limit)
        self.pool = TextPool(self.meter)
        self.date1904 = False
        self.fixed_now = now
        self.now = now or datetime.now()
        self.day_first = day_first
        self.given_region = None if region is None else region_named(region)
        self.pattern_seconds = 0.0
        """How far regular expressions have overrun the time that ordinary ones take."""
        self.find_region: Callable[[], Finding] = Finding
        self.on_doubt: Callable[[Doubt, str], None] | None = None
        self.read_in_region: dict[str, Any] = {}
        """The criteria read so far. Like the pool's derived values, they hold only for this region."""

    def fork(self) -> Environment:
        """Whoever owns the fork gives it its own `find_region` and `on_doubt`."""
        other = copy(self)
        other.meter = Meter(self.meter.limit)
        other.pool = self.pool.fork(other.meter)
        other.find_region, other.on_doubt, other.read_in_region = Finding, None, {}
        return other

    @cached_property
    def finding(self) -> Finding:
        """Few formulas depend on the region, so the file is not searched for it until one does."""
        found = Finding(self.given_region, "it was given") if self.given_region else self.find_region()
        if self.day_first is None:
            return found
        region = found.region._replace(order=DAY_FIRST if self.day_first else MONTH_FIRST)
        return Finding(region, found.reason, found.doubts - {Doubt.ORDER})

    @cached_property
    def region(self) -> Region:
        return self.finding.region

    @cached_property
    def turkish_case(self) -> bool:
        """Whether the capital of i is İ, and I that of ı. Only a workbook with those letters asks for its region."""
        may_be = self.given_region or any(map("".join(self.pool.texts).__contains__, "ıİ"))
        return bool(may_be) and (self.given_region or self.region).language in ("tr", "az")

    @property
    def region_was_needed(self) -> bool:
        return "region" in vars(self)

    def give_region(self, region: Region | None) -> None:
        """Forget the region and all that was read in it. The results that cells hold are the caller's to renew."""
        self.given_region = region
        self.read_in_region.clear()
        self.pool.derived.clear()
        for cached in ("finding", "region", "turkish_case"):
            vars(self).pop(cached, None)

    def doubt(self, doubt: Doubt, text: str = "") -> None:
        """Say that the result in hand would be another if the question had another answer."""
        if self.on_doubt and doubt in self.finding.doubts:
            self.on_doubt(doubt, text)

    def for_typing(self, is_date: bool) -> Environment:
        """A value that the user types is in the region that the user gave. The file decides only the order of dates."""
        other = copy(self)
        other.on_doubt = None
        if not self.given_region:
            other.find_region = lambda: Finding(US._replace(order=self.region.order) if is_date else US)
            for cached in ("finding", "region"):
                vars(other).pop(cached, None)
        return other

    @contextmanager
    def active(self) -> Iterator[None]:
        """Make this the environment that `current` returns."""
        token = _CURRENT.set(self)
        try:
            # Overflow and invalid operations are results here: they become #NUM!.
            with np.errstate(all="ignore"), interpreter.SETTINGS:
                yield
        finally:
            _CURRENT.reset(token)
            if token.old_value is not self:
                self.pool.functions.clear()


_CURRENT: ContextVar[Environment] = ContextVar("environment")
current = _CURRENT.get


def pool() -> TextPool:
    return current().pool


def has_turkish_case() -> bool:
    environment = _CURRENT.get(None)
    return environment is not None and environment.turkish_case


def region_of_marks() -> Region:
    """The region, for a result that rests on its decimal and thousands separators."""
    environment = _CURRENT.get(None)
    if environment is None:
        return US
    if environment.finding.doubts:
        environment.doubt(Doubt.MARKS)
    return environment.region
