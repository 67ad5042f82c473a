"""The limits on LAMBDAs and names that call themselves."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from ..functions.declaring.frame import Frame, Lazy, Operand
from ..values.errors import NUM, Uncalculable
from ..values.meter import Meter

MAX_DEPTH = 2500
MAX_REENTRIES = 300_000
"""For a recursion that branches, and so could run for ever within the depth."""
_MOST_IN_A_BATCH = 2 * MAX_DEPTH
_WORK_OF_A_CALL, _WORK_OF_A_LANE = 10_000, 30
_PLAIN = {float, str, bool}


class TooDeep(Exception):
    """Ends the whole formula with #NUM! in the frame's lanes, so that a runaway recursion does not go on branching."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame


class _Running:
    """A body, from its outermost call until that returns."""

    __slots__ = ("frame", "reentries", "results")

    def __init__(self, frame: Frame) -> None:
        self.frame, self.reentries = frame, 0
        self.results: dict[Hashable, Operand] = {}


class Recursion:
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._running: dict[Lazy, _Running] = {}
        self.deepest = 0
        """The greatest depth since this was last set."""

    def call(self, body: Lazy, frame: Frame, arguments: Sequence[Operand] | None) -> Operand:
        """`arguments` are given if nothing else decides the result. A recursion then takes each set of them once."""
        meter = self._meter
        meter.work(_WORK_OF_A_CALL + _WORK_OF_A_LANE * frame.size)
        if meter.depth >= MAX_DEPTH:
            raise TooDeep(frame)
        running = self._running.get(body)
        meter.depth += 1
        if meter.depth > self.deepest:
            self.deepest = meter.depth
        try:
            if running is None:
                self._running[body] = _Running(frame)
                return body(frame)
            running.reentries += 1
            if frame.size and running.reentries > _MOST_IN_A_BATCH:
                raise (running.frame if running.frame.size else frame).split()
            if running.reentries > MAX_REENTRIES:
                raise Uncalculable(f"a LAMBDA calls itself more than {MAX_REENTRIES:,} times for one result", NUM)
            if arguments is None or frame.size or not _PLAIN.issuperset(types := tuple(map(type, arguments))):
                return body(frame)
            # Python takes TRUE for 1, so the types are part of the key.
            key = *arguments, types
            if key in running.results:
                return running.results[key]
            if type(result := body(frame)) in _PLAIN:
                running.results[key] = result
            return result
        finally:
            meter.depth -= 1
            if running is None:
                del self._running[body]
