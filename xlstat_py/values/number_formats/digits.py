"""Round a number to decimal digits, and put digits into placeholders."""

from __future__ import annotations

from ..number_text import SIGNIFICANT_DIGITS, positional, scientific, significant_digits
from .numerals import Numerals
from .tokens import FormatToken, Part

PADDING = {"0": "0", "?": " ", "#": ""}
"""What each placeholder shows when there is no digit for it."""
_GENERAL_WIDTH = 11


def shifted(number: float, places: int) -> int:
    """The number's size times 10 ** places, rounded half up on its 15 digits. It is exact for any size."""
    digits, exponent = significant_digits(number)
    shift = exponent + places - SIGNIFICANT_DIGITS + 1
    if shift >= 0:
        return int(digits) * 10**shift
    return (int(digits) // 10 ** (-shift - 1) + 5) // 10 if shift >= -SIGNIFICANT_DIGITS else 0


def general(number: float) -> str:
    """The number's size in at most 11 characters, as the General format shows it."""
    if not number:
        return "0"
    exponent = significant_digits(number)[1]
    if -4 <= exponent < _GENERAL_WIDTH:
        count = _GENERAL_WIDTH if exponent == _GENERAL_WIDTH - 1 else _GENERAL_WIDTH - 1 + min(exponent, 0)
        text = positional(*_leading_digits(number, exponent, count))
        if len(text) <= _GENERAL_WIDTH:
            return text
    leading = _leading_digits(number, exponent, 6 if abs(exponent) < 100 else 5)
    text = positional(*leading)
    return text if len(text) <= _GENERAL_WIDTH else scientific(*leading)


def _leading_digits(number: float, exponent: int, count: int) -> tuple[str, int]:
    digits = str(shifted(number, count - 1 - exponent))
    return digits, exponent + len(digits) - count


def placeholders(tokens: list[FormatToken]) -> str:
    return "".join(text for part, text in tokens if part is Part.DIGIT)


def fill_whole(tokens: list[FormatToken], digits: str, numerals: Numerals | None = None, group: str = "") -> str:
    """From the right. The first placeholder takes all the digits for which there is no other."""
    marks = placeholders(tokens)
    shown = [PADDING[mark] for mark in marks[: max(0, len(marks) - len(digits))]] + list(digits)
    if group:
        for at in range(len(shown) - 4, -1, -3):
            shown[at] += group if shown[at].isdigit() else shown[at]
    extra = len(shown) - len(marks) + 1
    return _fill(tokens, ["".join(shown[:extra]), *shown[extra:]], numerals)


def fill_decimals(tokens: list[FormatToken], digits: str, numerals: Numerals | None = None) -> str:
    """From the left. Zeros at the end are shown only where a placeholder asks for them."""
    digits = digits.rstrip("0")
    return _fill(tokens, [*digits, *(PADDING[mark] for mark in placeholders(tokens)[len(digits) :])], numerals)


def _fill(tokens: list[FormatToken], shown: list[str], numerals: Numerals | None) -> str:
    pieces = map(numerals.transcribe, shown) if numerals else iter(shown)
    return "".join([next(pieces) if part is Part.DIGIT else text for part, text in tokens])
