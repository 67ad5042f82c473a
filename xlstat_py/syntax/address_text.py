"""Read text that is nothing but an address, in A1 or R1C1 style, without the cost of parsing a formula."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TypeAlias

from .addresses import MAX_COLS, MAX_ROWS, Rect, column_index, unquote_sheet

_Corner: TypeAlias = tuple[int | None, int | None]
"""A row and a column. A whole column has no row, and the reverse."""

_A1 = re.compile(r"(?:\$?([A-Za-z]{1,3}))?(?:\$?([0-9]{1,7}))?")
_R1C1 = re.compile(r"(?:R([0-9]{1,7}|\[[+-]?[0-9]{1,7}\]|))?(?:C([0-9]{1,7}|\[[+-]?[0-9]{1,7}\]|))?", re.IGNORECASE)
_UNQUOTED_SHEET = re.compile(r"[\w.]+")


def split_sheet(text: str, lenient: bool = False) -> tuple[str | None, str]:
    """The name of the sheet, if the text starts with one, and the rest. With `lenient` no name needs quotes."""
    sheet, mark, rest = text.rpartition("!")
    name = unquote_sheet(sheet)
    is_bare = ("[" not in sheet and not sheet.startswith("'")) if lenient else _UNQUOTED_SHEET.fullmatch(sheet)
    return (name, rest) if name != sheet or (mark and is_bare) else (None, text)


def _corner(text: str) -> _Corner | None:
    found = _A1.fullmatch(text)
    return found and (int(found[2]) - 1 if found[2] else None, column_index(found[1]) if found[1] else None)


def parse_range(text: str) -> Rect | None:
    """`B7`, `$B$7:D9`, `B:D` or `7:9`."""
    first, colon, last = text.partition(":")
    start = _corner(first)
    end = _corner(last) if colon else start
    return _between((start, end)) if start and end and (colon or None not in start) else None


def required_range(text: str) -> Rect:
    """`parse_range`, raising ValueError for anything else."""
    rect = parse_range(text)
    if rect is None:
        raise ValueError(f"{text!r} is not a cell address")
    return rect


def parse_cell(text: str) -> tuple[int, int]:
    """The row and the column of `B7`. Raises ValueError for anything else."""
    corner = _corner(text)
    if not corner or corner[0] is None or corner[1] is None or not (0 <= corner[0] < MAX_ROWS and corner[1] < MAX_COLS):
        raise ValueError(f"{text!r} is not a cell address")
    return corner[0], corner[1]


def is_relative_r1c1(text: str) -> bool:
    parts = [_R1C1.fullmatch(part) for part in text.split(":", 1)]
    return any(each is not None and not each.isdigit() for found in parts if found for each in found.groups())


def parse_r1c1(text: str, row: int, col: int) -> Rect | None:
    """`R7C2`, `R[-1]C:RC[2]`, `R7` or `C2:C4`, as a formula in this cell means it."""
    corners: list[_Corner] = []
    for part in text.split(":", 1):
        found = _R1C1.fullmatch(part)
        if not found:
            return None
        corners.append((_coordinate(found[1], row, MAX_ROWS), _coordinate(found[2], col, MAX_COLS)))
    return _between(corners)


def _coordinate(text: str | None, own: int, limit: int) -> int | None:
    if text is None:
        return None
    return int(text) - 1 if text.isdigit() else (own + int(text[1:-1] or 0)) % limit


def _between(corners: Sequence[_Corner]) -> Rect | None:
    (first_row, first_col), (last_row, last_col) = corners[0], corners[-1]
    rows, cols = _span(first_row, last_row, MAX_ROWS), _span(first_col, last_col, MAX_COLS)
    return Rect(rows[0], cols[0], rows[1], cols[1]) if rows and cols and corners[0] != (None, None) else None


def _span(first: int | None, last: int | None, limit: int) -> tuple[int, int] | None:
    if first is None or last is None:
        return (0, limit) if first == last else None
    if first > last:
        first, last = last, first
    return (first, last + 1) if first >= 0 and last < limit else None
