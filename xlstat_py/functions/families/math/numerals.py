"""Numbers written as Roman numerals or in another base."""

from __future__ import annotations

from functools import cache
from string import ascii_uppercase, digits

import numpy as np

from ....values.cells import EXACT_LIMIT, Scalar
from ....values.coercion import to_number
from ....values.errors import NUM, VALUE, Fail
from ...declaring.registry import function

_LETTERS = {"M": 1000, "D": 500, "C": 100, "L": 50, "X": 10, "V": 5, "I": 1}
_MOST_CONCISE = 4
_DIGITS = digits + ascii_uppercase
_MOST_CHARACTERS = 255


@cache
def _roman_terms(form: int) -> list[tuple[int, str]]:
    """The letters and subtractive pairs, largest first. Each form lets a smaller letter stand in front."""
    letters = list(_LETTERS)
    terms = {value: letter for letter, value in _LETTERS.items()}
    for at, letter in enumerate(letters):
        classic = at + 2 - at % 2
        for prefix in letters[classic : classic + form + 1]:
            terms[_LETTERS[letter] - _LETTERS[prefix]] = prefix + letter
    return sorted(terms.items(), reverse=True)


@function("ROMAN")
def roman(number: float, form: Scalar = None) -> str:
    """A number as a Roman numeral, from the classic form 0 to the most concise form 4."""
    level = (0 if form else _MOST_CONCISE) if isinstance(form, bool) else int(to_number(form))
    if not (0 <= number < 4000 and 0 <= level <= _MOST_CONCISE):
        raise Fail(VALUE)
    numeral, rest = "", int(number)
    for value, term in _roman_terms(level):
        count, rest = divmod(rest, value)
        numeral += term * count
    return numeral


@function("ARABIC")
def arabic(text: str) -> int:
    """The number that a Roman numeral spells."""
    signed = text.strip(" ").upper()
    numeral = signed.removeprefix("-")
    if len(text) > _MOST_CHARACTERS or not _LETTERS.keys() >= set(numeral):
        raise Fail(VALUE)
    total = largest = 0
    for letter in reversed(numeral):
        value = _LETTERS[letter]
        total += value if value >= largest else -value
        largest = max(largest, value)
    return total if numeral == signed else -total


@function("BASE")
def base(number: float, radix: int, min_length: float = 0) -> str:
    """A number written in a base from 2 to 36, padded with zeros."""
    if not (0 <= number <= EXACT_LIMIT and 2 <= radix <= len(_DIGITS) and 0 <= min_length <= _MOST_CHARACTERS):
        raise Fail(NUM)
    return np.base_repr(int(number), radix).zfill(int(min_length))


@function("DECIMAL")
def decimal(text: str, radix: int) -> int:
    """The number that a text spells in a base from 2 to 36."""
    if len(text) > _MOST_CHARACTERS:
        raise Fail(VALUE)
    numeral = text.lstrip(" ").upper()
    if radix == 16:
        numeral = numeral.removeprefix("0X")
    if not 2 <= radix <= len(_DIGITS) or not set(_DIGITS[:radix]) >= set(numeral):
        raise Fail(NUM)
    return int(numeral or "0", radix)
