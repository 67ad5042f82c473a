"""Excel's number formats: show a value as a format code asks, and say what a code is for."""

from __future__ import annotations

import math

from ..cells import Scalar
from ..coercion import to_text
from ..errors import ExcelError, Fail
from .moments import DateKind, Moment
from .sections import parse


def format_value(value: Scalar, code: str) -> str:
    """A blank counts as 0. Raises `Fail` for an invalid code, and for a date outside the calendar."""
    if isinstance(value, ExcelError):
        return str(value)
    if isinstance(value, str | bool):
        return parse(code).show_text(to_text(value))
    return parse(code).show_number(value or 0.0)


def shown_in_cell(value: Scalar, code: str) -> str:
    """Unlike TEXT, a cell shows a blank as nothing and a logical as it is, and fills with # what it cannot show."""
    if value is None or isinstance(value, bool):
        return to_text(value)
    try:
        return format_value(value, code)
    except Fail:
        return value if isinstance(value, str) else "#" * 8


def date_kind(code: str) -> DateKind | None:
    """What the code makes of a positive number, if that is a date or a time."""
    try:
        layout = parse(code).choices[0].layout
    except Fail:
        return None
    return layout.kind if isinstance(layout, Moment) else None


def round_as_displayed(number: float, code: str) -> float:
    """The number that the code shows. General, dates and invalid codes leave it as it is."""
    try:
        size = parse(code).choice(number).layout.rounded(abs(number))
    except Fail:
        return number
    return math.copysign(size, number) + 0.0 if math.isfinite(size) else number
