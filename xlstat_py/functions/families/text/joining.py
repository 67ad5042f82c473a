"""Join values into one text."""

from __future__ import annotations

from itertools import cycle, islice

from ....model.grids import Area, Areas, Grid, grids_of
from ....values.cells import Cells, is_blank
from ....values.coercion import to_text
from ....values.environment import pool
from ....values.errors import VALUE, ExcelError, Fail
from ....values.phrases import quoted
from ...algorithms.characters import check_length, switched_on
from ...algorithms.joining import join_lanes
from ...declaring.frame import Frame, Operand
from ...declaring.parameters import AnyGrid, AnyValue
from ...declaring.registry import function, shortcut
from ...declaring.skipping import EMPTY_TEXTS, EMPTY_TEXTS_IF_ASKED
from .furigana import readings


def _joined(texts: list[str], delimiter: str = "") -> str:
    check_length(sum(map(len, texts)) + len(delimiter) * (len(texts) - 1))
    return delimiter.join(texts)


def _texts(cells: Cells) -> list[str]:
    return list(map(to_text, pool().unbox_all(cells)))


def _grids(arguments: tuple[Grid | Areas, ...]) -> list[Grid]:
    return [grid for argument in arguments for grid in grids_of(argument)]


def _filled_texts(grids: list[Grid]) -> list[str]:
    ranges = [grid.used() for grid in grids]
    return [text for cells in ranges for text in _texts(cells[~is_blank(cells)]) if text]


@function("CONCATENATE")
def concatenate(*text: str) -> str:
    """Values joined into one text."""
    return _joined(list(text))


@function("_LONGTEXT")
def long_text(*pieces: str) -> str:
    """How a file stores a text of over 255 characters in a formula."""
    return concatenate(*pieces)


@function("CONCAT", skips=EMPTY_TEXTS)
def concat(*text: Grid | Areas) -> str:
    """Values and the cells of ranges joined into one text."""
    return _joined(_filled_texts(_grids(text)))


@function("TEXTJOIN", skips=EMPTY_TEXTS_IF_ASKED)
def textjoin(delimiter: Grid, ignore_empty: bool | None, text1: Grid | Areas, *text: Grid | Areas) -> str:
    """Values and the cells of ranges joined with a delimiter, or with several in turn."""
    delimiters, grids = _texts(delimiter.cells()), _grids((text1, *text))
    if ignore_empty is False and any(delimiters):
        check_length(sum(grid.size for grid in grids) // len(delimiters) - 1)
        texts = [each for grid in grids for each in _texts(grid.cells())]
    else:
        texts = _filled_texts(grids)
    pieces = [""] * (2 * len(texts) - 1)
    pieces[::2], pieces[1::2] = texts, list(islice(cycle(delimiters), len(pieces) // 2))
    return _joined(pieces)


@shortcut(concat)
def _concat_all(frame: Frame, *texts: Operand) -> Cells | None:
    return join_lanes(frame, "", True, texts)


@shortcut(textjoin)
def _textjoin_all(frame: Frame, delimiter: Operand, ignore_empty: Operand, *texts: Operand) -> Cells | None:
    is_plain = type(delimiter) is str and type(ignore_empty) in (bool, float)
    return join_lanes(frame, delimiter, bool(ignore_empty), texts) if is_plain else None


@function("PHONETIC")
def phonetic(frame: Frame, reference: Area) -> str:
    """The text cells of a range joined, each by its phonetic guide if it has one."""
    return _joined(readings(frame.host.book, reference))


@function("VALUETOTEXT")
def valuetotext(value: AnyValue, format: int = 0) -> str:
    """Any value as text. Format 1 puts text in quotes, as a formula would."""
    if switched_on(format) and isinstance(value, str):
        return quoted(value)
    return str(value) if isinstance(value, ExcelError) else to_text(value)


@function("ARRAYTOTEXT")
def arraytotext(array: AnyGrid, format: int = 0) -> str:
    """The values of an array as a list, or with format 1 as an array constant."""
    strict = switched_on(format)
    check_length(array.size)
    rows = pool().unbox_rows(array.cells())
    if rows == [[None]]:
        raise Fail(VALUE)
    texts = [[valuetotext(value, format) for value in row] for row in rows]
    if strict:
        return "{" + _joined([_joined(row, ",") for row in texts], ";") + "}"
    return _joined([text for row in texts for text in row], ", ")
