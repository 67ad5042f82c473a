"""Count and cut text in the units that Excel does: UTF-16 code units, or the bytes of an East Asian code page."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from ...values.cells import MAX_TEXT_LENGTH
from ...values.environment import current
from ...values.errors import VALUE, Fail
from ...values.regions import EAST_ASIAN_PAGES

_SECOND_BYTE = "\uffff"
"""Unicode keeps this code from ever being a character."""


class Units(NamedTuple):
    spread: Callable[[str], str]
    """Text with one Python character for each unit."""
    gather: Callable[[str], str]
    """The reverse, for any slice of that."""

    def cut(self, text: str, start: int, end: int | None = None) -> str:
        return text[start:end] if text.isascii() else self.gather(self.spread(text)[start:end])


def _spread_pairs(text: str) -> str:
    return text if text.isascii() else re.sub("[\U00010000-\U0010ffff]", _surrogate_pair, text)


def _surrogate_pair(found: re.Match[str]) -> str:
    high, low = divmod(ord(found[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


def _gather_pairs(text: str) -> str:
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _is_wide(character: str) -> bool:
    code_page = current().region.code_page
    if code_page in EAST_ASIAN_PAGES and len(character.encode(code_page, "ignore")) == 2:
        return True
    return character < _SECOND_BYTE and unicodedata.east_asian_width(character) in "WF"


def _spread_bytes(text: str) -> str:
    return "".join(character + _SECOND_BYTE * _is_wide(character) for character in _spread_pairs(text))


def _gather_bytes(text: str) -> str:
    """Half a character becomes a space."""
    if text.startswith(_SECOND_BYTE):
        text = " " + text[1:]
    if text and _is_wide(text[-1]):
        text = text[:-1] + " "
    return _gather_pairs(text.replace(_SECOND_BYTE, ""))


CODE_UNITS = Units(_spread_pairs, _gather_pairs)
_BYTES = Units(_spread_bytes, _gather_bytes)


def byte_units() -> Units:
    return _BYTES if current().region.double_byte else CODE_UNITS


def check_length(length: int) -> None:
    """Call before making a text whose length a formula chose."""
    if length > MAX_TEXT_LENGTH:
        raise Fail(VALUE)


def switched_on(option: int) -> bool:
    """An option of the newer text functions, which take only 0 and 1."""
    if option not in (0, 1):
        raise Fail(VALUE)
    return option == 1
