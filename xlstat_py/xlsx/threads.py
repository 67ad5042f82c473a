"""Share the pieces of a large sheet between threads. NumPy and the compressor let go of the interpreter's lock."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")
_MOST_THREADS = 4


def in_threads(work: Callable[[A], B], items: Sequence[A]) -> Iterator[B]:
    """Like `map`, and only a little ahead of its consumer, so that few results are held at once."""
    threads = min(len(items) // 4, os.cpu_count() or 1, _MOST_THREADS)
    if threads < 2:
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[B]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
