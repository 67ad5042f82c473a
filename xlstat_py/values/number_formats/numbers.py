"""The layouts of plain numbers: General, fixed and scientific."""

from __future__ import annotations

from itertools import dropwhile

from ..errors import VALUE, Fail
from ..number_text import significant_digits
from .digits import fill_decimals, fill_whole, general, placeholders, shifted
from .numerals import numerals_of
from .tokens import FormatToken, Part, Section, first_of


class NumberLayout:
    """How one section shows a number. The sign is left to the whole format."""

    def show(self, size: float) -> str:
        raise NotImplementedError

    def rounded(self, size: float) -> float:
        """The number that is shown."""
        return size


class General(NumberLayout):
    """Also the layout of a section that has only literals, or that is meant for text."""

    def __init__(self, section: Section) -> None:
        self._tokens, self._numerals, self._decimal = section.tokens, numerals_of(section), section.region.decimal

    def show(self, size: float) -> str:
        number = self._numerals.spell(general(size)) if self._numerals else general(size)
        number = number.replace(".", self._decimal)
        return "".join(number if part in (Part.GENERAL, Part.TEXT) else text for part, text in self._tokens)


class Fixed(NumberLayout):
    def __init__(self, section: Section, end: int | None = None) -> None:
        tokens = section.tokens[:end]
        point = first_of(tokens, Part.POINT)
        self._whole, grouped, thousands = _without_commas(tokens[:point])
        self._decimals, _, more_thousands = _without_commas(tokens[point:])
        self._group = section.region.group * grouped
        if self._decimals:
            self._decimals[0] = FormatToken(Part.POINT, section.region.decimal)
        self.whole_places, self.places = len(placeholders(self._whole)), len(placeholders(self._decimals))
        if not self.whole_places:
            self._whole.append(FormatToken(Part.DIGIT, "#"))
        percents = sum(token.part is Part.PERCENT for token in tokens)
        self.shift = self.places + 2 * percents - 3 * (thousands + more_thousands)
        self.numerals = numerals_of(section)

    def show(self, size: float) -> str:
        return self.show_units(shifted(size, self.shift))

    def show_units(self, units: int, least_whole_digits: int = 0) -> str:
        """Show a count of units of the last decimal place."""
        digits = str(units or "").zfill(self.places + least_whole_digits)
        point = len(digits) - self.places
        whole = fill_whole(self._whole, digits[:point], self.numerals, self._group)
        return whole + fill_decimals(self._decimals, digits[point:], self.numerals)

    def rounded(self, size: float) -> float:
        return float(f"{shifted(size, self.shift)}e{-self.shift}")


def _without_commas(tokens: list[FormatToken]) -> tuple[list[FormatToken], bool, int]:
    """The rest, whether a comma between placeholders groups digits, and how many after them divide by 1000."""
    kept: list[FormatToken] = []
    grouped, thousands = False, 0
    for at, token in enumerate(tokens):
        if token.part is not Part.COMMA or not kept or kept[-1].part not in (Part.DIGIT, Part.POINT):
            kept.append(token)
        elif not placeholders(tokens[at:]):
            thousands += 1
        elif tokens[at + 1].part is Part.DIGIT:
            grouped = True
    return kept, grouped, thousands


class Scientific(NumberLayout):
    """The exponent is a multiple of the number of placeholders before the point. Nothing scales the number."""

    def __init__(self, section: Section) -> None:
        at = first_of(section.tokens, Part.EXPONENT)
        self._mantissa = Fixed(section, at)
        self._letter, self._plus = section.tokens[at].text[0], section.tokens[at].text[1].strip("-")
        after = [token for token in section.tokens[at + 1 :] if token.part is not Part.COMMA]
        self._exponent = list(dropwhile(lambda token: token.part is not Part.DIGIT, after))
        self._before_sign = "".join(token.text for token in after[: len(after) - len(self._exponent)])
        if not self._exponent or any(token.part in (Part.EXPONENT, Part.POINT) for token in after):
            raise Fail(VALUE)

    def _units_and_exponent(self, size: float) -> tuple[int, int]:
        if not size:
            return 0, 0
        whole_places, places = self._mantissa.whole_places, self._mantissa.places
        magnitude = significant_digits(size)[1]
        exponent = magnitude - magnitude % whole_places if whole_places else magnitude + 1
        if shifted(size, places - exponent) >= 10 ** (whole_places + places):
            exponent += max(whole_places, 1)
        return shifted(size, places - exponent), exponent

    def show(self, size: float) -> str:
        units, exponent = self._units_and_exponent(size)
        mantissa = self._mantissa.show_units(units, 0 if size else self._mantissa.whole_places)
        power = fill_whole(self._exponent, str(abs(exponent)), self._mantissa.numerals)
        return mantissa + self._letter + self._before_sign + ("-" if exponent < 0 else self._plus) + power

    def rounded(self, size: float) -> float:
        units, exponent = self._units_and_exponent(size)
        return float(f"{units}e{exponent - self._mantissa.places}")
