"""Write numbers as text, and read them from it."""

from __future__ import annotations

import re

from ....values.cells import LARGEST, Scalar
from ....values.coercion import to_number, to_strict_number, to_text
from ....values.environment import current
from ....values.errors import VALUE, Fail
from ....values.number_text import text_to_number
from ....values.regions import CHINESE
from ....values.rounding import round_half_away
from ...declaring.deferred import Deferred
from ...declaring.registry import function

_formats = Deferred("xlstat_py.values.number_formats")
_MOST_DECIMALS = 127


def in_chinese_excel() -> bool:
    return current().region.code_page == CHINESE


@function("TEXT")
def text(value: Scalar, format_text: Scalar) -> str:
    """A value written as a number format asks."""
    if isinstance(format_text, bool):
        raise Fail(VALUE)
    code = to_text(format_text)
    if "!" in code and in_chinese_excel():
        # There an exclamation mark does the work of a backslash.
        code = re.sub(r'("[^"]*"|\\.)|!(.)', lambda found: found[1] or "\\" + found[2], code)
    number = text_to_number(value) if isinstance(value, str) else None
    return _formats.format_value(value if number is None else number, code)


def _amount(number: float, decimals: int | None, positive: str, negative: str, grouped: bool = True) -> str:
    """`positive` and `negative` are templates for the digits. Parentheses stay on what rounds to 0, unlike a minus."""
    places = 2 if decimals is None else decimals
    if places > _MOST_DECIMALS:
        raise Fail(VALUE)
    rounded = float(round_half_away(number, places))
    code = ("#,##0" if grouped else "0") + ("." + "0" * places if places > 0 else "")
    is_negative = (rounded if "-" in negative else number) < 0
    return (negative if is_negative else positive).format(_formats.format_value(min(abs(rounded), LARGEST), code))


@function("FIXED")
def fixed(number: float, decimals: int | None = None, no_commas: bool = False) -> str:
    """A number as text with a given number of decimals, and by default with thousands separators."""
    return _amount(number, decimals, "{}", "-{}", grouped=not no_commas)


@function("USDOLLAR")
def usdollar(number: float, decimals: int | None = None) -> str:
    """A number as an amount of US dollars."""
    return _amount(number, decimals, "${}", "(${})")


@function("DOLLAR")
def dollar(number: float, decimals: int | None = None) -> str:
    """A number as an amount of money: yuan in a workbook from Chinese Excel, and otherwise dollars."""
    return _amount(number, decimals, "¥{}", "¥-{}") if in_chinese_excel() else usdollar(number, decimals)


@function("VALUE")
def value(text: Scalar) -> float:
    """The number, date or time that a text spells."""
    return to_strict_number(text)


@function("NUMBERVALUE")
def numbervalue(text: str, decimal_separator: str | None = None, group_separator: str | None = None) -> float:
    """The number that a text spells with the given separators. Spaces are ignored."""
    point = "." if decimal_separator is None else decimal_separator[:1]
    group = "," if group_separator is None else group_separator[:1]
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
    return to_number(whole.replace(group, "") + "." * len(found) + decimals or "0") / 100 ** (len(text) - len(bare))
