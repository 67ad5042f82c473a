import io
import sys
import time

import click
import pytest

from tests.support import book_with
from xlstat_py.cli import progress


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN", 0.005)
    return io.StringIO()


def on_screen(terminal):
    """What is left once each carriage return has let the next text overwrite its line."""
    lines = []
    for line in terminal.getvalue().split("\n"):
        lines.append("")
        for text in line.split("\r"):
            lines[-1] = text + lines[-1][len(text) :]
    return [line.rstrip() for line in lines]


def test_a_slow_calculation_shows_and_then_gives_way_to_the_result(terminal, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stdout", terminal)
    monkeypatch.setattr(sys, "stderr", terminal)
    book = book_with()

    @book.function
    def seen() -> str:
        deadline = time.monotonic() + 20
        while "calculating" not in on_screen(terminal)[-1] and time.monotonic() < deadline:
            time.sleep(0.005)
        return on_screen(terminal)[-1].partition("...")[0].upper()

    with progress.showing_progress():
        click.echo(book.evaluate("=SEEN()")[-11:])
    assert on_screen(terminal) == ["CALCULATING", ""]
    assert sys.stdout is sys.stderr is terminal


def test_a_quick_command_shows_nothing(terminal, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 600)
    monkeypatch.setattr(sys, "stderr", terminal)
    with progress.showing_progress():
        time.sleep(0.03)
        click.echo("done", err=True)
    assert terminal.getvalue() == "done\n"
