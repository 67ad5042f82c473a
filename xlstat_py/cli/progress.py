"""A line on the terminal that says what a slow command is doing. No command has to know of it."""

from __future__ import annotations

import os
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

QUIET_SECONDS, _SECONDS_BETWEEN = 2.0, 0.25
_STAGES = {
    "xlsx.reading": "reading the workbook",
    "xlsx.writing": "writing the workbook",
    "tables": "reading the data",
    "engine": "calculating",
    "reports": "building the report",
    "audit": "checking",
}
"""By the package that is running."""
_PREFIX = f"{__name__.partition('.')[0]}."


class _Status:
    """It shows once the command has been silent for a while, and gives way to any output."""

    def __init__(self, terminal: Any) -> None:
        self.lock, self.done = threading.RLock(), threading.Event()
        self._terminal, self._worker, self._shown = terminal, threading.get_ident(), ""
        self._start = self._last_output = time.monotonic()
        self._is_mid_line = False

    def _stage(self) -> str:
        for frame, _ in traceback.walk_stack(sys._current_frames()[self._worker]):
            module = frame.f_globals.get("__name__", "")
            for package, stage in _STAGES.items():
                if module.startswith(f"{_PREFIX}{package}."):
                    return stage
        return "working"

    def show(self, line: str) -> None:
        if line != self._shown:
            with suppress(OSError):
                self._terminal.write(f"\r{'':{len(self._shown)}}\r{line}")
                self._terminal.flush()
            self._shown = line

    def give_way(self, output: str | bytes) -> None:
        self.show("")
        self._last_output, self._is_mid_line = time.monotonic(), output[-1:] not in ("\n", b"\n")

    def run(self) -> None:
        while not self.done.wait(_SECONDS_BETWEEN):
            with self.lock:
                if (now := time.monotonic()) - self._last_output >= QUIET_SECONDS and not self._is_mid_line:
                    self.show(f"xlstat: {self._stage()}... {now - self._start:.0f} s")


class _Output:
    """A stream that takes the status off the terminal before anything is written."""

    def __init__(self, stream: Any, status: _Status) -> None:
        self._stream, self._status = stream, status

    def write(self, output: Any) -> Any:
        with self._status.lock:
            if output:
                self._status.give_way(output)
            return self._stream.write(output)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._stream, name)
        return _Output(found, self._status) if name == "buffer" else found


@contextmanager
def showing_progress() -> Iterator[None]:
    """For a program whose standard error is a terminal."""
    streams, status = (sys.stdout, sys.stderr), _Status(sys.stderr)

    def restore() -> None:
        sys.stdout, sys.stderr = streams

    if hasattr(os, "register_at_fork"):
        # A worker process has no status, and might inherit its lock while it is held.
        os.register_at_fork(after_in_child=restore)
    sys.stdout, sys.stderr = (stream and _Output(stream, status) for stream in streams)
    thread = threading.Thread(target=status.run, daemon=True)
    thread.start()
    try:
        yield
    finally:
        status.done.set()
        thread.join()
        status.show("")
        restore()
