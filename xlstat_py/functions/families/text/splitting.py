"""Split text at delimiters."""

from __future__ import annotations

import re
from itertools import chain, repeat

import numpy as np

from ....model.grids import Grid, check_array_size
from ....values.cells import Cells, Scalar, bits
from ....values.coercion import to_text
from ....values.environment import pool
from ....values.errors import CALC, NA, VALUE, Fail
from ....values.integers import floored
from ...algorithms.characters import switched_on
from ...algorithms.slicing import texts_in_lanes
from ...declaring.frame import OMITTED, Frame, Operand
from ...declaring.operands import boxed
from ...declaring.parameters import AnyValue, to_grid
from ...declaring.registry import function, shortcut


def _delimiters(grid: Grid) -> list[str]:
    if grid.size == 1:
        return [to_text(grid.at(0, 0))]
    # Of several that start at one place, the longest counts.
    return sorted(dict.fromkeys(map(to_text, pool().unbox_all(grid.cells()))), key=len, reverse=True)


def _any_of(delimiters: list[str], match_mode: int) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, delimiters)), re.IGNORECASE if switched_on(match_mode) else 0)


def _sides(text: str, grid: Grid, instance: float | None, match_mode: int, match_end: int) -> tuple[str, str] | None:
    """The text before and after one occurrence of a delimiter, or None if there are too few."""
    delimiters, count = _delimiters(grid), 1 if instance is None else floored(instance)
    if instance is not None and not 1 <= abs(count) <= len(text) - min(map(len, delimiters)) + 1:
        raise Fail(VALUE)
    # To count from the end is to count from the start with everything reversed.
    step = 1 if count > 0 else -1
    text, count = text[::step], abs(count)
    pattern = _any_of([delimiter[::step] for delimiter in delimiters], match_mode)
    spans = [found.span() for found in pattern.finditer(text)] if any(delimiters) else [(0, 0)] * count
    if switched_on(match_end):
        spans.append((len(text), len(text)))
    if count > len(spans):
        return None
    start, end = spans[count - 1]
    return (text[:start], text[end:]) if step > 0 else (text[end:][::-1], text[:start][::-1])


def _side(sides: tuple[str, str] | None, which: int, if_not_found: Scalar) -> Scalar:
    if sides:
        return sides[which]
    return "" if if_not_found is None else if_not_found


@function("TEXTBEFORE")
def textbefore(
    text: str,
    delimiter: Grid,
    instance_num: float | None = None,
    match_mode: int = 0,
    match_end: int = 0,
    if_not_found: AnyValue = NA,
) -> Scalar:
    """The text before an occurrence of a delimiter. A negative instance counts from the end."""
    return _side(_sides(text, delimiter, instance_num, match_mode, match_end), 0, if_not_found)


@function("TEXTAFTER")
def textafter(
    text: str,
    delimiter: Grid,
    instance_num: float | None = None,
    match_mode: int = 0,
    match_end: int = 0,
    if_not_found: AnyValue = NA,
) -> Scalar:
    """The text after an occurrence of a delimiter. A negative instance counts from the end."""
    return _side(_sides(text, delimiter, instance_num, match_mode, match_end), 1, if_not_found)


def _split(texts: list[str], grid: Grid | None, ignore_empty: bool, match_mode: int) -> list[list[str]]:
    if grid is None:
        return [[text] for text in texts]
    delimiters = _delimiters(grid)
    if not all(delimiters):
        raise Fail(VALUE)
    if len(delimiters) == 1 and not match_mode:
        rows = list(map(str.split, texts, repeat(delimiters[0])))
    else:
        rows = list(map(_any_of(delimiters, match_mode).split, texts))
    return [list(filter(None, row)) for row in rows] if ignore_empty else rows


@function("TEXTSPLIT")
def textsplit(
    text: str,
    col_delimiter: Grid | None,
    row_delimiter: Grid | None = None,
    ignore_empty: bool = False,
    match_mode: int = 0,
    pad_with: AnyValue | None = None,
) -> list[list[Scalar]]:
    """A text split into columns, rows or both."""
    if not text or (col_delimiter is None and row_delimiter is None):
        raise Fail(VALUE)
    lines = _split([text], row_delimiter, ignore_empty, match_mode)[0]
    rows = [row for row in _split(lines, col_delimiter, ignore_empty, match_mode) if row]
    if not rows:
        raise Fail(CALC)
    width, padding = max(map(len, rows)), NA if pad_with is None else pad_with
    check_array_size(len(rows), width)
    return [[*row, *[padding] * (width - len(row))] for row in rows]


@shortcut(textsplit)
def _split_all(
    frame: Frame, text: Operand, across: Operand, down: Operand = OMITTED, *options: Operand
) -> Cells | None:
    """Each lane's text into one row or one column."""
    delimiter = across if down is OMITTED else down if across is OMITTED else None
    if (
        type(delimiter) is not str
        or not delimiter
        or len(options) > 1
        or not {bool, float}.issuperset(map(type, options))
    ):
        return None
    if (texts := texts_in_lanes(text)) is None:
        return None
    frame.afford(sum(map(str.count, texts, repeat(delimiter))) // len(texts) + 1)
    rows = _split(texts, to_grid(delimiter), any(options), 0)
    counts = np.fromiter(map(len, rows), np.intp, len(rows)) * (bits(text) != bits(boxed("")))
    if np.ptp(counts):
        raise frame.split(counts)
    shape = (1, -1) if down is OMITTED else (-1, 1)
    return pool().box_texts(list(chain.from_iterable(rows))).reshape(len(rows), *shape) if counts[0] else None
