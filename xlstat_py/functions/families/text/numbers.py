"""Write numbers as text, and read them from it."""

from __future__ import annotations

import re

import numpy as np

from ....values.cells import LARGEST, Scalar
from ....values.coercion import to_strict_number, to_text, to_value
from ....values.environment import pool, region_of_marks
from ....values.errors import VALUE, Fail
from ....values.number_text import english_number, text_to_number
from ....values.regions import EAST_ASIAN_PAGES, US
from ....values.rounding import round_half_away
from ...declaring.deferred import Deferred
from ...declaring.frame import Frame, Operand
from ...declaring.registry import function, shortcut

_batches = Deferred("xlstat_py.values.number_formats.batches")
_formats = Deferred("xlstat_py.values.number_formats")
_MOST_DECIMALS = 127
_WORTH_A_BATCH = 32


@function("TEXT")
def text(value: Scalar, format_text: Scalar) -> str:
    """A value written as a number format asks."""
    if isinstance(format_text, bool):
        raise Fail(VALUE)
    code = to_text(format_text)
    number = text_to_number(value) if isinstance(value, str) else None
    return _formats.show(value if number is None else number, _formats.typed_format(code))


@shortcut(text)
def text_of_many(frame: Frame, values: Operand, code: Operand) -> Operand:
    if not (type(values) is np.ndarray and values.ndim == 1 and len(values) >= _WORTH_A_BATCH and type(code) is str):
        return None
    try:
        shown = _batches.show_batch(_formats.typed_format(code), values)
    except Fail:
        return None
    if shown is None:
        return None
    done, results = shown[0], np.empty(len(values))
    results[done] = pool().box_texts(shown[1])

    def by_itself(value: Scalar) -> Scalar:
        try:
            return text(to_value(value), code)
        except Fail as failure:
            return failure.error

    if not done.all():
        results[~done] = pool().map(by_itself, values[~done])
    return results


def _amount(number: float, places: int, templates: tuple[str, str], currency: str = "", grouped: bool = True) -> str:
    """The templates are those of `Region.amounts`. Parentheses stay on what rounds to 0, unlike a minus."""
    if places > _MOST_DECIMALS:
        raise Fail(VALUE)
    rounded = float(round_half_away(number, places))
    code = ("#,##0" if grouped else "0") + ("." + "0" * places if places > 0 else "")
    digits = _formats.format_value(min(abs(rounded), LARGEST), code, US if code == "0" else region_of_marks())
    is_negative = bool((rounded if "-" in templates[1] else number) < 0)
    return templates[is_negative].replace("#", digits).replace("¤", currency)


@function("FIXED")
def fixed(number: float, decimals: int | None = None, no_commas: bool = False) -> str:
    """A number as text with a given number of decimals, and by default with thousands separators."""
    return _amount(number, 2 if decimals is None else decimals, ("#", "-#"), grouped=not no_commas)


@function("USDOLLAR")
def usdollar(number: float, decimals: int | None = None) -> str:
    """A number as an amount of US dollars. Outside East Asia it is the same as DOLLAR."""
    if region_of_marks().code_page not in EAST_ASIAN_PAGES:
        return dollar(number, decimals)
    return _amount(number, 2 if decimals is None else decimals, US.amounts, US.currency)


@function("DOLLAR")
def dollar(number: float, decimals: int | None = None) -> str:
    """A number as an amount in the currency of the workbook's region."""
    region = region_of_marks()
    return _amount(number, region.currency_places if decimals is None else decimals, region.amounts, region.currency)


@function("VALUE")
def value(text: Scalar) -> float:
    """The number, date or time that a text spells."""
    return to_strict_number(text.lstrip(" ") if isinstance(text, str) else text)


@function("NUMBERVALUE")
def numbervalue(text: str, decimal_separator: str | None = None, group_separator: str | None = None) -> float:
    """The number that a text spells with the given separators. Spaces are ignored."""
    point = region_of_marks().decimal if decimal_separator is None else decimal_separator[:1]
    group = region_of_marks().group if group_separator is None else group_separator[:1]
    if not point or not group or (point == group and None not in (decimal_separator, group_separator)):
        raise Fail(VALUE)
    if point == group:
        # The separator that was left out gives way, and becomes the other of the usual two.
        other = "." if point == "," else ","
        point, group = (point, other) if group_separator is None else (other, group)
    text = re.sub("[ \t\r\n]", "", text)
    bare = text.rstrip("%")
    whole, found, decimals = bare.partition(point)
    if group in decimals:
        raise Fail(VALUE)
    number = english_number(whole.replace(group, "") + "." * len(found) + decimals or "0")
    if number is None:
        raise Fail(VALUE)
    return number / 100 ** (len(text) - len(bare))
