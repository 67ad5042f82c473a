"""Values as a CSV or TSV file that a spreadsheet program can safely open."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable
from datetime import date, time, timedelta
from typing import Any

DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
_RUNS_AS_FORMULA = re.compile(r"\s*(?:[=@]|[-+].*[^\W\d].*[(|!])", re.DOTALL)


def field(value: Any) -> str:
    """A spreadsheet program would run text that starts like a formula, so an apostrophe goes before it."""
    if isinstance(value, str):
        return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
    if isinstance(value, timedelta):
        value = value / timedelta(days=1)
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value) if isinstance(value, date | time) else str(value).upper()


def shown_field(text: str, is_text: bool) -> str:
    """A negative number stays one, unless its format has made a formula of it."""
    return field(text) if is_text else f"'{text}" if _RUNS_AS_FORMULA.match(text) else text


def delimited(rows: Iterable[Iterable[str]], delimiter: str) -> bytes:
    csv.writer(buffer := io.StringIO(), delimiter=delimiter).writerows(rows)
    text = buffer.getvalue()
    # Without a byte order mark, Excel takes UTF-8 for a legacy encoding.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")
