"""One criterion, such as 5, ">=2024-01-01" or "<>a*"."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ....values.cells import Cells, Mask, Scalar, bits, is_blank, is_logical, is_text, is_true
from ....values.coercion import logical_named
from ....values.comparison import COMPARISONS, NEAR, collation_key, fold
from ....values.environment import current, pool
from ....values.errors import ERRORS_BY_TEXT
from ....values.number_text import text_to_number
from ....values.significant import significant, significant_cells
from ....values.text_conversion import TextConversion
from ....values.wildcards import as_pattern, wildcard
from ...declaring.operands import boxed

ORDERINGS = {sign: COMPARISONS[sign] for sign in ("<", "<=", ">", ">=")}
_SOFT_HYPHEN = "\xad"
"""Criteria ignore it, but with one they spell no number. That is how users match ID numbers of over 15 digits."""


def visible(text: str) -> str:
    return text.replace(_SOFT_HYPHEN, "")


def equality_key(text: str) -> Scalar:
    number = text_to_number(text)
    return fold(visible(text)) if number is None else number + 0.0


_text_keys = TextConversion(equality_key)


def equality_keys(cells: Cells) -> Cells:
    """Cells as equality sees them: numbers have 15 digits, and text has no case or is the number that it spells."""
    return significant_cells(_text_keys(cells))


class Criterion(NamedTuple):
    sign: str
    """A comparison operator. It is empty only for empty text, which blanks meet as well."""
    operand: Scalar
    """A number has 15 digits, and so has each number that is compared with it."""

    @classmethod
    def _of(cls, sign: str, operand: Scalar) -> Criterion:
        return cls(sign, significant(operand) if type(operand) is float else operand)

    @classmethod
    def parse(cls, value: Scalar) -> Criterion:
        if not isinstance(value, str):
            return cls._of("=", 0.0 if value is None else value)
        known: dict[str, Criterion] = current().read_in_region
        if value not in known:
            known[value] = cls._read(value)
        return known[value]

    @classmethod
    def _read(cls, value: str) -> Criterion:
        sign = value[:2] if value.startswith(("<=", ">=", "<>")) else value[:1] * value.startswith(("<", ">", "="))
        text = value[len(sign) :]
        if not text:
            return cls(sign, "" if sign in ORDERINGS else None)
        if _is_pattern(text):
            return cls(sign or "=", text)
        word = ERRORS_BY_TEXT.get(text.upper(), logical_named(text))
        return cls._of(sign or "=", equality_key(text) if word is None else word)

    @property
    def is_pattern(self) -> bool:
        return isinstance(self.operand, str) and _is_pattern(self.operand)

    @property
    def pattern(self) -> str:
        return as_pattern(visible(str(self.operand)))

    @property
    def is_equality(self) -> bool:
        """Whether it is met by the cells of one equality key."""
        return self.sign == "=" and not self.is_pattern

    @property
    def is_keyed(self) -> bool:
        """Whether it is an equality that no blank meets."""
        return self.is_equality and self.operand is not None

    @property
    def accepts_blank(self) -> bool:
        return self.sign == "<>" if self.operand is not None else self.sign != "<>"

    def test(self, cells: Cells) -> Mask:
        """Which of the cells meet it."""
        sign, operand = self
        if sign in ORDERINGS:
            return self._ordered(cells, ORDERINGS[sign])
        if not sign:
            return is_blank(cells) | (bits(cells) == bits(boxed("")))
        if self.is_pattern:
            matches = wildcard(self.pattern).matches
            equal = _texts_that(lambda text: matches(visible(text)), cells)
        else:
            # "=5" is met by the text "5", and so is "<>5".
            converts = isinstance(operand, str) or (sign == "=" and type(operand) is float)
            equal = bits(equality_keys(cells) if converts else significant_cells(cells)) == bits(boxed(operand))
        return equal if sign == "=" else ~equal

    def _ordered(self, cells: Cells, holds: Callable[[Any, Any], Any]) -> Mask:
        """Only values of the operand's own kind are greater or less."""
        operand = self.operand
        if isinstance(operand, str):
            key = collation_key(visible(operand))
            return _texts_that(lambda text: bool(operand) and holds(collation_key(visible(text)), key), cells)
        if isinstance(operand, bool):
            return is_logical(cells) & holds(is_true(cells), operand)
        if isinstance(operand, float):
            return _numbers_that(holds, cells, operand)
        own = bits(boxed(operand))
        return (bits(cells) >> 48 == own >> 48) & holds(bits(cells), own)


def _is_pattern(text: str) -> bool:
    """Whether it is matched against text as it stands, and never against a number."""
    return "*" in text or "?" in text or _SOFT_HYPHEN in text


def _numbers_that(holds: Callable[[Any, Any], Any], cells: Cells, limit: float) -> Mask:
    """Only the numbers next to the limit need rounding."""
    margin = NEAR * abs(limit)
    meets = holds(cells, limit - margin)
    near = meets != holds(cells, limit + margin)
    if np.count_nonzero(near):
        meets[near] = holds(significant_cells(cells[near]), limit)
    return meets


def _texts_that(fits: Callable[[str], bool], cells: Cells) -> Mask:
    texts = is_text(cells)
    if np.count_nonzero(texts):
        texts[texts.copy()] = is_true(pool().map(fits, cells[texts]))
    return texts
