"""Excel's number formats: show a value as a format code asks, and say what a code is for."""

from __future__ import annotations

import math
import re

from ..cells import Scalar
from ..coercion import to_text
from ..environment import current, region_of_marks
from ..errors import VALUE, ExcelError, Fail, Uncalculable
from ..regions import US, Doubt, Region
from .moments import DateKind, Moment
from .sections import NumberFormat, parse
from .spelling import in_english

_LONGEST_CODE = 255
_SAME_EVERYWHERE = re.compile(r'(?:[-+0#?%@();]|"[^"]*")*').fullmatch
_FOREIGN_YEAR = re.compile(r'(?i)(?:[^"]|"[^"]*")*?(jj|гг|rrrr|åå|[-/.]aaaa)').match


def format_value(value: Scalar, code: str, region: Region = US) -> str:
    """For a code as a file stores it. A blank counts as 0.

    Raises `Fail` for an invalid code, and for a date outside the calendar.
    """
    if len(code) > _LONGEST_CODE:
        raise Fail(VALUE)
    return show(value, parse(code, region))


def show(value: Scalar, number_format: NumberFormat) -> str:
    if isinstance(value, ExcelError):
        return str(value)
    if isinstance(value, str | bool):
        return number_format.show_text(to_text(value))
    return number_format.show_number(value or 0.0)


def typed_format(code: str) -> NumberFormat:
    """For a code as TEXT takes it, in the letters and marks of the workbook's region."""
    if len(code) > _LONGEST_CODE:
        raise Fail(VALUE)
    if _SAME_EVERYWHERE(code):
        return parse(code)
    environment = current()
    region = region_of_marks() if re.search("[0#][.,]|[.,][0#]", code) else environment.region
    if region.letters == US.letters and _FOREIGN_YEAR(code):
        environment.doubt(Doubt.LETTERS, code)
    return parse(in_english(code, region), region)


def shown_in_cell(value: Scalar, code: str) -> str:
    """Unlike TEXT, a cell shows a blank as nothing and a logical as it is, and fills with # what it cannot show."""
    if value is None or isinstance(value, bool):
        return to_text(value)
    region = current().region if type(value) is float else US
    if code in (US.short_date, f"{US.short_date} h:mm"):
        # These two are built in, and follow the computer's settings.
        code = code.replace(US.short_date, region.short_date)
    try:
        return format_value(value, code, region)
    except (Fail, Uncalculable):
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
