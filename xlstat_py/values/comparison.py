"""Excel's ordering of values: number < text < logical, text without case, numbers to 15 digits."""

from __future__ import annotations

import operator
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from .cells import Cells, Mask, Scalar, bits
from .environment import has_turkish_case

LAST_DIGITS = 1e-13
"""Our results may differ from Excel's by this share without any input having changed."""
NEAR = 1.1e-14
"""Two numbers further apart than this share of either cannot agree to 15 digits."""

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

# Windows sorts punctuation before digits, in this order, and looks at hyphens and apostrophes last.
_PUNCTUATION = ' !"#$%&()*,./:;?@[\\]^_`{|}~+<=>'
_PRIMARY = {ord(mark): rank for rank, mark in enumerate(_PUNCTUATION, 1)} | {ord("-"): None, ord("'"): None}


def lower_case(text: str) -> str:
    """Small letters, one for each. The exact search of MATCH and VLOOKUP compares these."""
    if "I" in text and has_turkish_case():
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower()


def fold(text: str) -> str:
    """The form in which two texts are equal if the operators, criteria, XMATCH or UNIQUE find them so."""
    if text.isascii() and not ("I" in text and has_turkish_case()):
        return text.lower()
    return lower_case(text).replace("ß", "ss").replace("æ", "ae").replace("œ", "oe").replace("ς", "σ")


def collation_key(text: Any) -> tuple[str, str, str]:
    """Sorts text as Excel's English locale does: letters first, then accents, then hyphens."""
    return _collation_key(fold(text))


@lru_cache(maxsize=1 << 16)
def _collation_key(folded: str) -> tuple[str, str, str]:
    accented = letters = folded
    if not folded.isascii():
        accented = unicodedata.normalize("NFD", folded)
        letters = "".join(letter for letter in accented if not unicodedata.combining(letter))
    marks_last = folded.replace("-", "\uffff").replace("'", "\ufffe")
    return letters.translate(_PRIMARY), accented.translate(_PRIMARY), marks_last


def sort_key(value: Scalar) -> tuple[int, object]:
    """Orders numbers (exactly), text, logicals, errors and blanks, as sorting and approximate look-ups do."""
    if isinstance(value, bool):
        return 2, value
    if isinstance(value, float):
        return 0, value
    if isinstance(value, str):
        return 1, _collation_key(fold(value))
    return (4, 0) if value is None else (3, 0)


def compare_numbers(left: float, right: float) -> int:
    if left == right or (abs(left - right) <= NEAR * abs(left) and f"{left:.14e}" == f"{right:.14e}"):
        return 0
    return -1 if left < right else 1


def compare(left: Scalar, right: Scalar) -> int:
    """-1, 0 or 1, as the comparison operators see two values that are not errors."""
    if left is None:
        left = 0.0 if right is None else type(right)()  # type: ignore[call-arg]
    if right is None:
        right = type(left)()  # type: ignore[call-arg]
    if type(left) is float and type(right) is float:
        return compare_numbers(left, right)
    first, second = sort_key(left), sort_key(right)
    return (first > second) - (first < second)


def agree(first: Cells, second: Cells, relative: float | Cells, absolute: float) -> Mask:
    """Where two arrays hold the same value, or numbers within the tolerances."""
    limit = np.maximum(relative * np.maximum(np.abs(first), np.abs(second)), absolute)
    return (bits(first) == bits(second)) | (np.abs(first - second) <= limit)


def compare_number_arrays(left: Cells, right: Cells) -> tuple[Cells, Mask]:
    """The sign of left - right, and a mask of the places where that settles the comparison."""
    difference = left - right
    return np.sign(difference), (np.abs(difference) > NEAR * np.abs(left)) | (difference == 0)
