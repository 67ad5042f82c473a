"""Excel's conversions between numbers, text and logicals. Each raises `Fail` where Excel gives an error."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np

from .cells import ERROR_CELLS, Cells, Scalar, bits, is_blank, is_function, is_logical, is_number, is_text
from .environment import current, pool
from .errors import ERRORS_BY_TEXT, VALUE, ExcelError, Fail, InputError
from .number_text import number_to_text, text_to_number
from .regions import ANY_LOGICAL

_WITH_A_POINT = r"[-+]?(?:0?\.\d+|\d+\.(?:\d\d?|\d{4,})) ?%?"
LOGICALS = {"TRUE": True, "FALSE": False}
WORDS: dict[str, Scalar] = {**LOGICALS, **ERRORS_BY_TEXT}
"""The values that are spelled as words, in capitals."""


def logical_named(text: str) -> bool | None:
    """The logical that the text is in the language of the workbook's Excel."""
    word = text.upper()
    return ANY_LOGICAL[word] if word in ANY_LOGICAL and word in current().region.logicals else None


def _plain(value: float) -> float:
    """A LAMBDA taken from an array converts to nothing."""
    if not hasattr(value, "__float__"):
        raise Fail(VALUE)
    return value


def typed_value(text: str) -> Scalar:
    """What Excel makes of text that is typed into a cell."""
    if text.startswith("'") or not text:
        return text[1:] if text else None
    environment = current().for_typing(is_date=bool(re.match(r"\d\d?[-/]\d", text)))
    with environment.active():
        if re.fullmatch(_WITH_A_POINT, text) and environment.given_region and environment.region.decimal == ",":
            # Excel would make a date or text of it, which is never what was meant.
            raise InputError(f"{text!r} is no number in {environment.region.tag}; write {text.replace('.', ',')}")
        number = text_to_number(text)
        logical = logical_named(text)
    return number if number is not None else WORDS.get(text.upper(), text) if logical is None else logical


def to_number(value: Scalar) -> float:
    if type(value) is float:
        return value
    if value is None:
        return 0.0
    if isinstance(value, ExcelError):
        raise Fail(value)
    number = text_to_number(value) if isinstance(value, str) else float(_plain(value))
    if number is None:
        raise Fail(VALUE)
    return number


def to_integer(value: Scalar) -> int:
    return int(to_number(value))


def to_text(value: Scalar) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool):
        return current().region.logicals[value]
    if isinstance(value, ExcelError):
        raise Fail(value)
    return number_to_text(_plain(value))


def to_logical(value: Scalar) -> bool:
    if isinstance(value, ExcelError):
        raise Fail(value)
    if isinstance(value, str):
        if (logical := logical_named(value)) is None:
            raise Fail(VALUE)
        return logical
    return value is not None and bool(_plain(value))


def to_value(value: Scalar) -> Scalar:
    """Any value but an error."""
    if isinstance(value, ExcelError):
        raise Fail(value)
    return value


def numbers_of(cells: Cells, convert: Callable[[Scalar], float] = to_number) -> Cells:
    """Convert an array to numbers, leaving errors in place. `convert` decides what text becomes."""
    others = ~is_number(cells)
    if not np.count_nonzero(others):
        return cells
    numbers = np.where(is_blank(cells) | is_logical(cells), bits(cells) & 1, cells)
    numbers[is_function(cells)] = ERROR_CELLS[VALUE]
    if np.count_nonzero(texts := is_text(cells)):

        def attempt(text: str) -> Scalar:
            try:
                return float(convert(text))
            except Fail as failure:
                return failure.error

        numbers[texts] = pool().map(attempt, cells[texts])
    return numbers


def to_strict_number(value: Scalar) -> float:
    """`to_number`, but a logical is refused."""
    if isinstance(value, bool):
        raise Fail(VALUE)
    return to_number(value)
