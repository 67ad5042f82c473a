"""Run independent tasks here, in worker processes, or on a Dask cluster."""

from __future__ import annotations

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from ..values.errors import InputError
from ..xlsx.encryption import ask
from .passwords import asking

A = TypeVar("A")
B = TypeVar("B")
_WORKER_DIED = "its worker process died, perhaps for lack of memory"
_SECONDS_TO_CONNECT = 10
_MOST_ON_WINDOWS = 61
"""ProcessPoolExecutor refuses more there."""


def _attempt(work: Callable[[A], B], task: A) -> B | InputError:
    try:
        return work(task)
    except InputError as error:
        return error
    except MemoryError:
        return InputError("there is not enough memory")


def _in_a_worker(asker: Any, work: Callable[[A], B], task: A) -> B | InputError:
    with asking(asker):
        return _attempt(work, task)


def run_tasks(
    work: Callable[[A], B], tasks: Iterable[A], count: int, jobs: int | None, scheduler: str | None
) -> Iterator[tuple[A, B | InputError]]:
    """Each task with its result, or with the reason that it has none, in order. Few tasks are held at once."""
    jobs = min(count, jobs or os.cpu_count() or 1, _MOST_ON_WINDOWS if sys.platform == "win32" else count)
    if scheduler:
        return _on_cluster(work, iter(tasks), scheduler)
    return _in_processes(work, iter(tasks), jobs) if jobs > 1 else ((task, _attempt(work, task)) for task in tasks)


@contextmanager
def _processes(jobs: int) -> Iterator[Any]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children

    # Ctrl-C is for this process to handle, and it then ends the workers.
    pool = ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield pool
    except BaseException:
        for child in active_children():
            child.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _ahead(
    pool: Any, work: Callable[[A], B], tasks: Iterator[A], running: deque[list[Any]], most: int
) -> Iterator[Any]:
    """Keep `running` filled with [task, future] and yield its first entry, which the caller removes."""
    while True:
        for task in islice(tasks, most - len(running)):
            running.append([task, None])
            running[-1][1] = pool.submit(_in_a_worker, ask.get(), work, task)
        if not running:
            return
        yield running[0]


def _in_processes(work: Callable[[A], B], tasks: Iterator[A], jobs: int) -> Iterator[tuple[A, B | InputError]]:
    from concurrent.futures import BrokenExecutor

    running: deque[list[Any]] = deque()
    while True:
        try:
            with _processes(jobs) as pool:
                for task, future in _ahead(pool, work, tasks, running, 4 * jobs):
                    yield task, future.result()
                    running.popleft()
            return
        except BrokenExecutor:
            # A dead worker fails every task in hand. Alone, each shows whether it was the cause.
            while running:
                task = running.popleft()[0]
                try:
                    with _processes(1) as pool:
                        yield task, pool.submit(_in_a_worker, ask.get(), work, task).result()
                except BrokenExecutor:
                    yield task, InputError(_WORKER_DIED)


def _on_cluster(work: Callable[[A], B], tasks: Iterator[A], address: str) -> Iterator[tuple[A, B | InputError]]:
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask: install xlstat-py with its [dask] extra") from None
    try:
        client = distributed.Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        client.wait_for_workers(1, timeout=6 * _SECONDS_TO_CONNECT)
    except (OSError, ValueError):
        raise InputError(f"{address}: no Dask scheduler with a worker answers there") from None
    running: deque[list[Any]] = deque()
    with client:
        most = 2 * sum(client.nthreads().values()) + 2
        for task, future in _ahead(client.get_executor(pure=False), work, tasks, running, most):
            try:
                yield task, future.result()
            except distributed.KilledWorker:
                yield task, InputError(_WORKER_DIED)
            running.popleft()
