"""One job for each of many workbooks. Files are read and written here, so that workers need no shared disk."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from ..files import naming
from ..values.errors import InputError
from ..values.phrases import printable
from .parallel import run_tasks
from .passwords import ask_ahead

T = TypeVar("T")
_PASSED_OVER = {
    **dict.fromkeys((".xls", ".xlt", ".xlsb", ".ods", ".numbers"), "save it as .xlsx to have it included"),
    **dict.fromkeys((".xltx", ".xltm", ".xlam"), "name a template or an add-in by itself to have it included"),
}


class Found(NamedTuple):
    path: Path
    relative: Path
    """Its place under the folder that was named, or just its name."""


def _matches(pattern: str) -> list[str]:
    """The shells of Windows leave `*.xlsx` and `~` to the program."""
    if os.path.exists(pattern):
        return [pattern]
    from glob import glob

    return sorted(glob(os.path.expanduser(pattern), recursive=True)) or [pattern]


def find_workbooks(given: Sequence[str], leave_out: Path | None = None) -> list[Found]:
    """Folders are searched to any depth, without Excel's lock files and without the folder `leave_out`."""
    found: dict[Path, Found] = {}
    for path in map(Path, chain.from_iterable(map(_matches, given))):
        if not path.is_dir():
            found.setdefault(path.resolve(), Found(path, Path(path.name)))
            continue
        inside = [p for p in sorted(path.rglob("*")) if p.is_file() and not p.name.startswith(("~$", "._"))]
        if leave_out and leave_out.resolve() != path.resolve() and leave_out.resolve().is_relative_to(path.resolve()):
            inside = [p for p in inside if not p.resolve().is_relative_to(leave_out.resolve())]
        for other in inside:
            if cause := _PASSED_OVER.get(other.suffix.lower()):
                click.echo(printable(f"xlstat: {other}: passed over; {cause}"), err=True)
        inside = [p for p in inside if p.suffix.lower() in (".xlsx", ".xlsm")]
        if not inside:
            raise InputError(f"{path}: there is no .xlsx or .xlsm workbook in this folder")
        for each in inside:
            found.setdefault(each.resolve(), Found(each, each.relative_to(path)))
    return list(found.values())


def names_one_file(given: Sequence[str]) -> bool:
    """Then the result is shown by itself. A folder gives a list, even if it holds only one workbook."""
    return len(given) == 1 and len(paths := _matches(given[0])) == 1 and not Path(paths[0]).is_dir()


def _read(path: Path) -> tuple[str, bytes | InputError]:
    try:
        with naming(path):
            return str(path), ask_ahead(path.read_bytes())
    except InputError as error:
        return str(path), error


def _work_on(work: Callable[[str, bytes], T], has_others: bool, task: tuple[str, bytes | InputError]) -> T:
    name, data = task
    if isinstance(data, InputError):
        raise data
    if has_others:
        # `main` has made collections rare, and even a small file may have filled large arrays.
        gc.collect(1)
    return work(name, data)


def for_each(
    work: Callable[[str, bytes], T], books: Sequence[Found], jobs: int | None, scheduler: str | None
) -> Iterator[T | InputError]:
    """The result for each workbook, in order, with progress on a terminal."""
    results = run_tasks(
        partial(_work_on, work, len(books) > 1), (_read(book.path) for book in books), len(books), jobs, scheduler
    )
    quiet = len(books) == 1 or not sys.stderr.isatty()
    bar: Any = None if quiet else click.progressbar(length=len(books), show_pos=True, file=sys.stderr)
    for (name, _), result in results:
        if bar:
            bar.update(1)
        unnamed = isinstance(result, InputError) and name not in str(result)
        yield InputError(f"{name}: {result}") if unnamed else result
    if bar:
        bar.render_finish()
