"""What we ask of Python itself: deep recursion, and garbage collection at the right times."""

from __future__ import annotations

import gc
import sys
from threading import Lock

_RECURSION_LIMIT = 30_000
"""Room for the deepest LAMBDA recursion that we allow. Chains of cells use no recursion."""
_OBJECTS_BEFORE_COLLECTING = 100_000
"""Loading and compiling make many objects and little garbage. At Python's 700, collecting takes up to half the time."""
_BYTES_BEFORE_COLLECTING = 32 << 20


class _Settings:
    """They hold while any thread works on a workbook, and are then put back."""

    def __init__(self) -> None:
        self._lock, self._users = Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit, self._thresholds = sys.getrecursionlimit(), gc.get_threshold()
                sys.setrecursionlimit(max(self._limit, _RECURSION_LIMIT))
                # 0 turns collection off.
                gc.set_threshold(self._thresholds[0] and max(self._thresholds[0], _OBJECTS_BEFORE_COLLECTING))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                sys.setrecursionlimit(self._limit)
                gc.set_threshold(*self._thresholds)


SETTINGS = _Settings()
_bytes_loaded = 0


def make_room_for(size: int) -> None:
    """Before a workbook of this unpacked size is read, free those that were dropped, if they may be large.

    Their arrays hang on few objects, so the collector would let many of them pile up.
    """
    global _bytes_loaded
    if _bytes_loaded > _BYTES_BEFORE_COLLECTING and gc.isenabled():
        gc.collect()
        _bytes_loaded = 0
    _bytes_loaded += size
