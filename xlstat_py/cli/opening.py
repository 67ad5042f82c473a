"""Open a workbook as the options say: with new rows, cells set, a fixed clock, and the user's functions."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from ..files import naming
from ..values.errors import InputError
from ..values.phrases import printable

if TYPE_CHECKING:
    from ..api.workbook import Workbook
    from ..tables import Dataset

_LIKE_A_NUMBER = re.compile(r"[-+]?[\d. ]*\d,\d+ ?[%€]?|\d\d?[./]\d\d?[./]\d{4}")
"""A decimal comma, or a date in another order, which would otherwise be set as text without a word."""
_LIKE_A_DATE = re.compile(r"^\d+[-/]\d|\d\. ?\d\d?\.|[A-Za-z]{3}|[年月]")


def split_assignment(text: str, example: str = "Inputs!B2=0.05") -> tuple[str, str]:
    """A quoted sheet name may itself hold an `=`."""
    start = text.find("'!") if text.startswith("'") else 0
    at = text.find("=", max(start, 0))
    if at < 1:
        raise InputError(f"{text!r} should look like {example}")
    return text[:at], text[at + 1 :]


class Setup(NamedTuple):
    """How to open a workbook. It holds no open file, so that it can be sent to another machine."""

    settings: tuple[tuple[str, str], ...] = ()
    now: datetime | None = None
    seed: int | None = None
    functions: tuple[str, bytes] | None = None
    day_first: bool | None = None
    limit: float = 1
    region: str | None = None
    links: tuple[tuple[str, bytes], ...] = ()
    new_rows: tuple[tuple[str, Dataset, bool], ...] = ()
    """For each: where they go, the rows, and whether they are appended."""

    @classmethod
    def of(
        cls,
        settings: tuple[str, ...] = (),
        now: datetime | None = None,
        seed: int | None = None,
        functions: str | None = None,
        day_first: bool | None = None,
        limit: float = 1,
        region: str | None = None,
        links: tuple[str, ...] = (),
        replace: tuple[str, ...] = (),
        append: tuple[str, ...] = (),
        **reading: Any,
    ) -> Setup:
        edits = [(text, False) for text in replace] + [(text, True) for text in append]
        with naming(functions):
            script = (functions, Path(functions).read_bytes()) if functions else None
        return cls(
            tuple(map(split_assignment, settings)),
            now,
            seed,
            script,
            day_first,
            limit,
            region,
            tuple(map(_linked, links)),
            tuple((*_new_rows(text, region=region, **reading), appends) for text, appends in edits),
        )

    def for_links(self) -> Setup:
        """A linked workbook is calculated in the same way, but not edited."""
        return Setup((), self.now, self.seed, self.functions, self.day_first, self.limit, self.region)

    def open(self, name: str, data: bytes | None = None) -> Workbook:
        from ..api.workbook import load

        source, links = name if data is None else data, [self.for_links().open(*each) for each in self.links]
        return self.prepare(
            load(
                source,
                now=self.now,
                seed=self.seed,
                region=self.region,
                day_first=self.day_first,
                limit=self.limit,
                name=name,
                links=links,
            )
        )

    def prepare(self, book: Workbook) -> Workbook:
        from ..api.workbook import workspace_of

        for function in _defined_in(*self.functions) if self.functions else ():
            book.function(function)
        for ref, table, appends in self.new_rows:
            from ..tables.table_rows import put_table

            put_table(workspace_of(book), ref, table, appends)
        for ref, text in self.settings:
            with workspace_of(book).working(ref):
                value = _typed(text)
            book.set(ref, value, formulas=not text.startswith("'"))
        return book


def _linked(path: str) -> tuple[str, bytes]:
    with naming(path):
        return path, Path(path).read_bytes()


def _new_rows(text: str, **reading: Any) -> tuple[str, Dataset]:
    from ..tables import read_table

    ref, path = split_assignment(text, "Sales=march.csv")
    table = read_table(path, **reading)
    for note in table.notes:
        click.echo(printable(f"xlstat: {path}: {note}"), err=True)
    return ref, table


def _typed(text: str) -> Any:
    """A date or a time comes as one, so that a cell without a format gets one."""
    from ..api.conversion import as_moment
    from ..values.coercion import typed_value
    from ..values.environment import current

    value = typed_value(text)
    if value is text and _LIKE_A_NUMBER.fullmatch(text):
        raise InputError(f"{text!r} is no number or date; write 1234.5 or 2027-01-31, or start text with '")
    if type(value) is float and (has_date := _LIKE_A_DATE.search(text), ":" in text) != (None, False):
        return as_moment(value, "date" if has_date else "time" if value < 1 else "duration", current().date1904)
    return value


def _defined_in(path: str, source: bytes) -> list[Callable[..., Any]]:
    import inspect

    module: dict[str, Any] = {"__name__": __name__ + ".user", "__file__": path}
    try:
        exec(compile(source, path, "exec", dont_inherit=True), module)
    except Exception as error:
        raise InputError(f"{path}: {type(error).__name__}: {error}") from None
    public = [value for name, value in module.items() if not name.startswith("_") and callable(value)]
    return [
        value
        for value in public
        if inspect.isfunction(inspect.unwrap(value)) and value.__module__ == module["__name__"]
    ]
