"""Numbers and dates in the words of Chinese and Japanese Excel."""

from __future__ import annotations

from ....values.calendar import outside_calendar
from ....values.environment import current
from ....values.errors import NUM, Fail
from ...declaring.deferred import Deferred
from ...declaring.registry import function
from .numbers import fixed

_formats = Deferred("xlstat_py.values.number_formats")
_numerals = Deferred("xlstat_py.values.number_formats.numerals")
_PLAIN, _CHEQUE, _DIGITS = 1, 2, 3


def in_chinese_excel() -> bool:
    return current().region.language == "zh"


@function("NUMBERSTRING")
def numberstring(number: float, type_: int) -> str:
    """A whole number in Japanese or Chinese numerals: plain (1), as on a cheque (2) or digit by digit (3)."""
    if number < 0 or type_ not in (_PLAIN, _CHEQUE, _DIGITS):
        raise Fail(NUM)
    styles, digits = _numerals.CHINESE if in_chinese_excel() else _numerals.JAPANESE, fixed(number, 0, no_commas=True)
    return styles[_PLAIN].transcribe(digits) if type_ == _DIGITS else styles[type_].spell(digits)


@function("DATESTRING")
def datestring(serial_number: float) -> str:
    """A date with the year of its Japanese era or, in a workbook from Chinese Excel, of its century."""
    if outside_calendar(serial_number):
        raise Fail(NUM)
    return _formats.format_value(serial_number, ("yy" if in_chinese_excel() else "[$-411]gggee") + '"年"mm"月"dd"日"')
