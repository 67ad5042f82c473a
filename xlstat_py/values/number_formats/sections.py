"""A whole format code: which of its sections shows a value, and whether a minus sign comes first."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from ..comparison import COMPARISONS
from ..environment import current
from ..errors import VALUE, Fail
from ..regions import US, Region
from .fractions import Fraction
from .moments import Moment
from .numbers import Fixed, General, NumberLayout, Scientific
from .tokens import Part, Section, sections_of


class Choice(NamedTuple):
    condition: tuple[str, float] | None
    layout: NumberLayout
    signed: bool
    """False for a section that is meant for negative numbers, and so writes its own sign."""


class NumberFormat:
    def __init__(self, code: str, region: Region) -> None:
        sections = self.sections = sections_of(code, region)
        self._text = sections[-1] if len(sections) == 4 or sections[-1].has(Part.TEXT) else None
        # In a code such as 0.0;@ the minus sign stays on what rounds to zero.
        self._signs_zero = bool(self._text) and len(sections) == 2 and not sections[0].condition
        if self._text:
            if self._text.has(Part.DATE, Part.ELAPSED, Part.DIGIT) and self._text.has(Part.TEXT):
                raise Fail(VALUE)
            sections = sections[:-1] or sections_of("General", region)
        self.choices = _choices(sections)

    def choice(self, number: float) -> Choice:
        for choice in self.choices[:-1]:
            if choice.condition and COMPARISONS[choice.condition[0]](number, choice.condition[1]):
                return choice
        return self.choices[-1]

    def show_number(self, number: float) -> str:
        _, layout, signed = self.choice(number)
        shown = layout.show(abs(number))
        if number >= 0 or not signed or not (self._signs_zero or layout.rounded(-number)):
            return shown
        if isinstance(layout, Moment) and not current().date1904:
            raise Fail(VALUE)
        return "-" + shown

    def show_text(self, value: str) -> str:
        if self._text is None:
            return value
        return "".join(value if part in (Part.TEXT, Part.GENERAL) else text for part, text in self._text.tokens)


@lru_cache(maxsize=1024)
def parse(code: str, region: Region = US) -> NumberFormat:
    """The code is in English. The region gives the marks and the names that are shown."""
    return NumberFormat(code, region)


def _layout(section: Section) -> NumberLayout:
    has_digits = section.has(Part.DIGIT)
    if section.has(Part.TEXT) or (has_digits and section.has(Part.GENERAL)):
        raise Fail(VALUE)
    if section.has(Part.DATE, Part.ELAPSED, Part.MERIDIEM, Part.MINUTE):
        return Moment(section)
    if has_digits and section.has(Part.SLASH):
        return Fraction(section)
    if section.has(Part.EXPONENT):
        return Scientific(section)
    return Fixed(section) if has_digits else General(section)


def _choices(sections: list[Section]) -> list[Choice]:
    """The sections for numbers, with the conditions that their places imply. The last takes whatever is left."""
    signed = True
    if sections[-1].condition:
        if len(sections) == 3:
            raise Fail(VALUE)
        sections = sections + sections_of("General", sections[0].region)
    elif len(sections) == 2:
        test, limit = sections[0].condition or (">=", 0)
        signed = test == "=" or (test in (">", ">=") and limit > 0)
    implied = [(">=", 0.0)] if len(sections) == 2 else [(">", 0.0), ("<", 0.0)]
    return [*map(_conditional, sections[:-1], implied), Choice(None, _layout(sections[-1]), signed)]


def _conditional(section: Section, implied: tuple[str, float]) -> Choice:
    test, limit = section.condition or implied
    only_negatives = (test, limit) == ("<", 0) or (test in ("<", "<=", "=") and limit < 0)
    return Choice((test, limit), _layout(section), not only_negatives)
