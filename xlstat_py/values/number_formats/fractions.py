"""The layout of fractions, such as `# ?/?` and `0/16`."""

from __future__ import annotations

from ..errors import VALUE, Fail
from .digits import fill_whole, placeholders, shifted
from .numbers import NumberLayout
from .tokens import FormatToken, Part, Section, first_of, text_of

_MOST_DENOMINATOR_DIGITS = 7


class Fraction(NumberLayout):
    """In order: whole number, separator, numerator, bar, denominator and suffix."""

    def __init__(self, section: Section) -> None:
        tokens = [token for token in section.tokens if token.part is not Part.COMMA]
        self._group = section.region.group * (len(tokens) < len(section.tokens))
        self._scale = 100 ** sum(token.part is Part.PERCENT for token in tokens)
        slash = first_of(tokens, Part.SLASH)
        digits = [at for at in range(slash) if tokens[at].part is Part.DIGIT]
        below = [at for at in range(slash, len(tokens)) if _is_digit(tokens[at])]
        if not digits or not below or section.has(Part.POINT, Part.EXPONENT) or tokens.count(tokens[slash]) > 1:
            raise Fail(VALUE)
        start, end = digits[-1], below[0]
        while start - 1 in digits:
            start -= 1
        while end in below:
            end += 1
        whole_end = max((at + 1 for at in digits if at < start), default=start)
        self._whole, self._separator = tokens[:whole_end], text_of(tokens[whole_end:start])
        self._numerator, self._bar = tokens[start : digits[-1] + 1], text_of(tokens[digits[-1] + 1 : below[0]])
        self._denominator = text_of(tokens[below[0] : end])
        self._suffix = "".join(text if part is not Part.DIGIT else text.strip("#?") for part, text in tokens[end:])
        self._fixed = int(self._denominator) if self._denominator.isdigit() else 0

    def _parts(self, size: float) -> tuple[int, int, int]:
        """The whole number, which is 0 if the format has no place for one, the numerator and the denominator."""
        whole, rest = int(size) * self._scale, size % 1 * self._scale
        if self._fixed:
            numerator, denominator = shifted(rest * self._fixed, 0), self._fixed
        else:
            numerator, denominator = _convergent(rest, 10 ** min(len(self._denominator), _MOST_DENOMINATOR_DIGITS))
        numerator += whole * denominator
        whole, numerator = divmod(numerator, denominator) if placeholders(self._whole) else (0, numerator)
        return whole, numerator, denominator

    def rounded(self, size: float) -> float:
        whole, numerator, denominator = self._parts(size)
        return (whole * denominator + numerator) / (denominator * self._scale)

    def show(self, size: float) -> str:
        whole, numerator, denominator = self._parts(size)
        fraction = fill_whole(self._numerator, str(numerator)) + self._bar + self._show_denominator(denominator)
        whole_marks, numerator_marks = placeholders(self._whole), placeholders(self._numerator)
        if not whole_marks:
            return text_of(self._whole) + fraction + self._suffix
        # What is left out keeps its room only in a format that aligns with question marks.
        aligned = "?" in whole_marks + numerator_marks
        digits, separator = str(whole or ""), self._separator
        if not numerator and "0" not in numerator_marks:
            room = len(separator + numerator_marks + self._bar + self._denominator)
            digits, separator, fraction = str(whole), "", " " * room * (aligned or "?" in self._denominator)
        elif not numerator and "?" in whole_marks:
            digits = str(whole)
        elif not whole and "0" not in whole_marks:
            separator = " " * len(separator) * aligned
        return fill_whole(self._whole, digits, group=self._group) + separator + fraction + self._suffix

    def _show_denominator(self, denominator: int) -> str:
        unused = self._denominator[len(str(denominator)) :]
        return "0" * unused.count("0") + str(denominator) + " " * unused.count("?")


def _is_digit(token: FormatToken) -> bool:
    return token.part is Part.DIGIT or token.text in tuple("123456789")


def _convergent(number: float, limit: int) -> tuple[int, int]:
    """The last convergent of the continued fraction with a denominator below the limit. It may not be the nearest."""
    previous, latest = (1, 0), (int(number), 1)
    while number % 1 * limit >= 1:
        number = 1 / (number % 1)
        following = int(number) * latest[0] + previous[0], int(number) * latest[1] + previous[1]
        if following[1] >= limit:
            break
        previous, latest = latest, following
    return latest
