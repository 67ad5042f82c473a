"""Measure, cut and search text. The functions that end in B count an East Asian character as two."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from ....values.cells import MAX_TEXT_LENGTH, Scalar
from ....values.coercion import to_strict_number
from ....values.errors import VALUE, Fail
from ....values.integers import floored
from ....values.wildcards import wildcard
from ...algorithms.characters import CODE_UNITS, Units, byte_units, check_length
from ...algorithms.searching.substrings import locate_all
from ...algorithms.slicing import left_of_all, middle_of_all, right_of_all
from ...declaring.registry import declaration, function, shortcut

_EVERY_INSTANCE: Any = object()


def _count(number: float) -> int:
    count = int(number) if 0 <= number <= MAX_TEXT_LENGTH and not number % 1 else floored(number)
    if count < 0:
        raise Fail(VALUE)
    return count


def _index(position: float) -> int:
    return _count(position - 1)


@function("LEN")
def length(text: str) -> int:
    """The number of characters in a text."""
    return len(CODE_UNITS.spread(text))


@function("LENB")
def lenb(text: str) -> int:
    """The number of bytes in a text."""
    return len(byte_units().spread(text))


@function("LEFT")
def left(text: str, num_chars: float = 1) -> str:
    """The first characters of a text."""
    return text[: _count(num_chars)]


@function("LEFTB")
def leftb(text: str, num_bytes: float = 1) -> str:
    """The first bytes of a text."""
    return midb(text, 1, num_bytes)


@function("RIGHT")
def right(text: str, num_chars: float = 1) -> str:
    """The last characters of a text."""
    count = _count(num_chars)
    return text[-count:] if count else ""


@function("RIGHTB")
def rightb(text: str, num_bytes: float = 1) -> str:
    """The last bytes of a text."""
    count = _count(num_bytes)
    return byte_units().cut(text, -count) if count else ""


def _middle(units: Units, text: str, position: float, count: float) -> str:
    start = _index(position)
    return units.cut(text, start, start + _count(count))


@function("MID")
def mid(text: str, start_num: float, num_chars: float) -> str:
    """Some characters of a text, from a given position on."""
    return _middle(CODE_UNITS, text, start_num, num_chars)


@function("MIDB")
def midb(text: str, start_num: float, num_bytes: float) -> str:
    """Some bytes of a text, from a given position on."""
    return _middle(byte_units(), text, start_num, num_bytes)


def _replaced(units: Units, text: str, position: float, count: float, new_text: str) -> str:
    start = _index(position)
    return units.cut(text, 0, start) + new_text + units.cut(text, start + _count(count))


@function("REPLACE")
def replace(old_text: str, start_num: float, num_chars: float, new_text: str) -> str:
    """A text with the characters at a given position replaced."""
    return _replaced(CODE_UNITS, old_text, start_num, num_chars, new_text)


@function("REPLACEB")
def replaceb(old_text: str, start_num: float, num_bytes: float, new_text: str) -> str:
    """A text with the bytes at a given position replaced."""
    return _replaced(byte_units(), old_text, start_num, num_bytes, new_text)


def _position(units: Units, locate: Callable[[str, str, int], int], sought: str, text: str, position: float) -> int:
    """`locate` takes the text, what is sought and where to start, and counts in Python's characters."""
    start = _index(position)
    if text.isascii() and start <= len(text) and (found := locate(text, sought, start)) >= 0:
        return found + 1
    if start > len(units.spread(text)):
        raise Fail(VALUE)
    found = locate(text, sought, len(units.cut(text, 0, start)))
    if found < 0:
        raise Fail(VALUE)
    return len(units.spread(text[:found])) + 1


def _locate_pattern(text: str, pattern: str, start: int) -> int:
    """Unlike FIND, SEARCH cannot start after the last character."""
    return -1 if 0 < len(text) <= start else wildcard(pattern).search(text, start)


@function("FIND")
def find(find_text: str, within_text: str, start_num: float = 1) -> int:
    """Where one text first occurs in another. Case matters."""
    return _position(CODE_UNITS, str.find, find_text, within_text, start_num)


@function("FINDB")
def findb(find_text: str, within_text: str, start_num: float = 1) -> int:
    """The byte at which one text first occurs in another. Case matters."""
    return _position(byte_units(), str.find, find_text, within_text, start_num)


@function("SEARCH")
def search(find_text: str, within_text: str, start_num: float = 1) -> int:
    """Where a pattern with wildcards first occurs in a text, whatever the case."""
    return _position(CODE_UNITS, _locate_pattern, find_text, within_text, start_num)


shortcut(left)(left_of_all)
shortcut(right)(right_of_all)
shortcut(mid)(middle_of_all)
shortcut(find)(partial(locate_all, declaration(find), False))
shortcut(search)(partial(locate_all, declaration(search), True))


@function("SEARCHB")
def searchb(find_text: str, within_text: str, start_num: float = 1) -> int:
    """The byte at which a pattern with wildcards first occurs in a text, whatever the case."""
    return _position(byte_units(), _locate_pattern, find_text, within_text, start_num)


@function("SUBSTITUTE")
def substitute(text: str, old_text: str, new_text: str, instance_num: Scalar = _EVERY_INSTANCE) -> str:
    """A text with every occurrence of a part replaced, or only one of them."""
    passed_over = None if instance_num is _EVERY_INSTANCE else _index(to_strict_number(instance_num))
    occurrences = text.count(old_text) if old_text else 0
    if not occurrences:
        return text
    if passed_over is None:
        check_length(len(text) + occurrences * (len(new_text) - len(old_text)))
        return text.replace(old_text, new_text)
    # Instances are counted even where they overlap.
    at = -1
    for _ in range(passed_over + 1):
        if (at := text.find(old_text, at + 1)) < 0:
            return text
    return text[:at] + new_text + text[at + len(old_text) :]


@function("REPT")
def rept(text: str, number_times: float) -> str:
    """A text repeated."""
    times = _count(number_times)
    check_length(len(text) * times)
    return text and text * times


@function("TRIM")
def trim(text: str) -> str:
    """A text without spaces at its ends, and with only one between words."""
    return " ".join(filter(None, text.split(" "))) if "  " in text else text.strip(" ")


@function("EXACT")
def exact(text1: str, text2: str) -> bool:
    """Whether two texts are the same, case included."""
    return text1 == text2
