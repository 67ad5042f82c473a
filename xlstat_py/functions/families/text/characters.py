"""Change text character by character, and convert between characters and their codes."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import groupby

from ....values.comparison import lower_case
from ....values.environment import current, has_turkish_case
from ....values.errors import NA, VALUE, Fail
from ....values.number_text import NARROW_FORMS
from ....values.regions import CHINESE, EAST_ASIAN_PAGES, JAPANESE
from ...declaring.registry import function

_CONTROL_CODES = dict.fromkeys([*range(0x20), *range(0x80, 0xA0)])
_SURROGATES = range(0xD800, 0xE000)
_NONCHARACTERS = (0xFFFE, 0xFFFF)
_HIGH_BITS = 0x8080
"""Japanese Excel counts in JIS, which is EUC-JP without them."""
_VOICING_MARKS = {"ﾞ": "゛", "ﾟ": "゜"}


def _recased(text: str, change: Callable[[str], str]) -> str:
    """Excel never makes two letters of one, so ß stays in upper case."""
    if text.isascii():
        return change(text)
    return "".join(changed if len(changed := change(letter)) == 1 else letter for letter in text)


@function("UPPER")
def upper(text: str) -> str:
    """A text in capitals."""
    return _recased(text.replace("i", "İ") if "i" in text and has_turkish_case() else text, str.upper)


@function("LOWER")
def lower(text: str) -> str:
    """A text in small letters."""
    return lower_case(text)


@function("PROPER")
def proper(text: str) -> str:
    """A text with a capital for each letter that follows no other letter, and the rest small."""
    return "".join(upper(next(run)) + "".join(run) for _, run in groupby(lower(text), str.isalpha))


@function("CLEAN")
def clean(text: str) -> str:
    """A text without its control characters."""
    return text.translate(_CONTROL_CODES)


@function("CHAR")
def char(number: int) -> str:
    """The character with a given code in the computer's code page."""
    if 1 <= number < 0x80:
        return chr(number)
    code_page = current().region.code_page
    if not 1 <= number <= (0xFFFF if code_page in EAST_ASIAN_PAGES else 0xFF):
        raise Fail(VALUE)
    if code_page == JAPANESE and number > 0xFF:
        code_page, number = "euc_jp", number ^ _HIGH_BITS
    character = number.to_bytes(1 + (number > 0xFF)).decode(code_page, "ignore")
    if number > 0xFF and (len(character) != 1 or character.isascii()):
        raise Fail(VALUE)
    # Windows maps the gaps in a code page to the same codes in Unicode.
    return character or chr(number)


@function("CODE")
def code(text: str) -> int:
    """The code of a text's first character in the computer's code page, or that of ? if it has none."""
    point = unicode(text)
    if point <= 0xFF and char(point) == text[0]:
        return point
    code_page = current().region.code_page
    if code_page == JAPANESE and len(encoded := text[0].encode("euc_jp", "ignore")) == 2 and encoded[0] > 0xA0:
        return int.from_bytes(encoded) ^ _HIGH_BITS
    return int.from_bytes(text[0].encode(code_page, "replace"))


@function("UNICHAR")
def unichar(number: int) -> str:
    """The character with a given Unicode number."""
    if not 1 <= number <= sys.maxunicode:
        raise Fail(VALUE)
    if number in _SURROGATES or number & 0xFFFF in _NONCHARACTERS:
        raise Fail(NA)
    return chr(number)


@function("UNICODE")
def unicode(text: str) -> int:
    """The Unicode number of a text's first character."""
    if not text:
        raise Fail(VALUE)
    return ord(text[0])


@cache
def _narrow_forms(with_kana: bool) -> dict[str, str]:
    """Each full-width character and its half-width spelling. A voiced kana takes two characters, and comes first."""
    forms = {chr(wide): chr(narrow) for wide, narrow in NARROW_FORMS.items()}
    if not with_kana:
        return forms
    kana = [chr(point) for point in range(0xFF61, 0xFF9E)]
    spellings = [letter + mark for mark in (*_VOICING_MARKS, "") for letter in kana]
    composed = {wide: narrow for narrow in spellings if len(wide := unicodedata.normalize("NFKC", narrow)) == 1}
    return composed | {wide: narrow for narrow, wide in _VOICING_MARKS.items()} | forms


def _width_pairs() -> dict[str, str]:
    region = current().region
    return _narrow_forms(region.code_page != CHINESE) if region.double_byte else {}


@function("ASC")
def asc(text: str) -> str:
    """A text with its full-width characters made half-width."""
    pairs = _width_pairs()
    return "".join(pairs.get(character, character) for character in text)


@function("DBCS", "JIS")
def dbcs(text: str) -> str:
    """A text with its half-width characters made full-width."""
    for wide, narrow in _width_pairs().items():
        text = text.replace(narrow, wide)
    return text
