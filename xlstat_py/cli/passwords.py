"""The password of encrypted workbooks. It is never an argument, which other users of the machine could see."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from ..xlsx.encryption import Password, ask, is_encrypted


class Asker:
    """It asks once for a whole run. Its copy in a worker has the answer, if there has been one, and never asks."""

    def __init__(self, password: Password | None = None, may_ask: bool = True) -> None:
        self._password, self._may_ask = password, may_ask

    def __reduce__(self) -> tuple[type[Asker], tuple[Password | None, bool]]:
        return Asker, (self._password, False)

    def __call__(self) -> Password | None:
        if self._password is None:
            text = os.environ.get("XLSTAT_PASSWORD")
            if not text and self._may_ask and sys.stdin and sys.stdin.isatty():
                self._may_ask = False
                text = click.prompt("Password", default="", show_default=False, hide_input=True, err=True)
            self._password = Password(text) if text else None
        return self._password


@contextmanager
def asking(asker: Callable[[], Password | None] | None) -> Iterator[None]:
    token = ask.set(asker)
    try:
        yield
    finally:
        ask.reset(token)


def ask_ahead(data: bytes) -> bytes:
    """Before the file goes to a worker, which has no terminal."""
    if is_encrypted(data) and (asker := ask.get()):
        asker()
    return data
