"""The layout of dates, times and elapsed times."""

from __future__ import annotations

from functools import cached_property
from typing import Literal, TypeAlias

from ..calendar import SECONDS_A_DAY, days_since_monday, outside_calendar, year_month_day
from ..date_names import ENGLISH, JAPANESE_ERAS, Names, names_of
from ..errors import VALUE, Fail, Uncalculable
from .locale_tags import GREGORIAN, JAPANESE, KOREAN, TAIWANESE, THAI
from .numbers import NumberLayout
from .numerals import numerals_of
from .tokens import FormatToken, Part, Section

DateKind: TypeAlias = Literal["date", "datetime", "time", "duration"]

_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_MOST_DECIMALS = 3
_YEARS_AHEAD = {GREGORIAN: 0, JAPANESE: 0, TAIWANESE: -1911, KOREAN: 2333, THAI: 543}
_ZERO = FormatToken(Part.DIGIT, "0")


class Moment(NumberLayout):
    def __init__(self, section: Section) -> None:
        region, self._locale = section.region, section.locale
        tokens = _with_elapsed_repeats(_with_minutes(_with_subseconds(section.tokens)))
        # A slash that is not quoted stands for the region's separator.
        self.tokens = [
            token._replace(text=region.date_separator) if token.part is Part.SLASH else token for token in tokens
        ]
        self._decimals = max((len(text) - 1 for part, text in tokens if part is Part.SUBSECOND), default=0)
        if self._decimals > _MOST_DECIMALS or any(part in (Part.DIGIT, Part.EXPONENT) for part, _ in tokens):
            raise Fail(VALUE)
        self._twelve_hours, self._decimal_mark = section.has(Part.MERIDIEM), region.decimal
        self._tag, self._numerals = section.locale.tag or region.tag, numerals_of(section)
        self._bare_weekdays = region.bare_weekdays and self._tag[:2] == "zh"

    @cached_property
    def _names(self) -> Names:
        """Without a tag, East Asian Excel writes English names."""
        if self._locale.tag:
            return names_of(self._tag, in_format=True)
        return ENGLISH if self._tag[:3] in ("ja-", "ko-", "zh-") else names_of(self._tag)

    @property
    def kind(self) -> DateKind:
        parts = {token.part for token in self.tokens}
        letters = {text[0] for part, text in self.tokens if part is Part.DATE}
        if Part.ELAPSED in parts:
            return "duration"
        if letters <= {"h", "s"}:
            return "time"
        return "datetime" if letters & {"h", "s"} or parts & {Part.MINUTE, Part.MERIDIEM} else "date"

    def show(self, size: float) -> str:
        if outside_calendar(size):
            raise Fail(VALUE)
        # Only the seconds are rounded: 1:59:40 shows as 1:59.
        ticks = 10**self._decimals
        seconds, subsecond = divmod(int(size % 1 * SECONDS_A_DAY * ticks + 0.5), ticks)
        seconds += int(size) * SECONDS_A_DAY
        return "".join([self.field(token, seconds, subsecond) for token in self.tokens])

    def field(self, token: FormatToken, seconds: int, subsecond: int) -> str:
        """One token, for a moment in whole seconds since day 0."""
        part, text = token
        if part is Part.SUBSECOND:
            return f"{self._decimal_mark}{subsecond:0{self._decimals}}"[: len(text)]
        if part is Part.MERIDIEM:
            return self._half_of_day(text, seconds % SECONDS_A_DAY >= SECONDS_A_DAY // 2)
        if part is Part.ELAPSED:
            return self._number(seconds // _SECONDS_IN[text[0]], len(text))
        if part is Part.MINUTE or (part is Part.DATE and text[0] in "hs"):
            return self._clock_field(text, seconds % SECONDS_A_DAY)
        return self._date_field(text, seconds // SECONDS_A_DAY) if part is Part.DATE else text

    def _number(self, number: int, width: int) -> str:
        text = str(number).zfill(width)
        return self._numerals.spell_field(text) if self._numerals else text

    def _half_of_day(self, code: str, afternoon: bool) -> str:
        return (self._names.halves_of_day if code.lower() == "am/pm" else code.split("/"))[afternoon]

    def _clock_field(self, code: str, second: int) -> str:
        number = second // _SECONDS_IN[code[0]] % 60
        if code[0] == "h" and self._twelve_hours:
            number = number % 12 or 12
        return self._number(number, min(len(code), 2))

    def _date_field(self, code: str, serial: int) -> str:
        if self._locale.calendar not in _YEARS_AHEAD:
            raise Uncalculable("its number format asks for a Hijri, Hebrew or lunar calendar", VALUE)
        letter, length = code[0], len(code)
        if letter == "a":
            names, weekday = names_of(self._tag), days_since_monday(serial)
            short = names.short_days[weekday]
            return names.days[weekday] if length > 3 else short[-1] if self._bare_weekdays else short
        if letter == "d" and length > 2:
            return (self._names.short_days if length == 3 else self._names.days)[days_since_monday(serial)]
        date = year_month_day(serial)
        if letter not in "md":
            return self._year_field(letter, length, date)
        if length <= 2:
            return self._number(date[1 if letter == "m" else 2], length)
        names = self._names
        months = (
            names.short_months if length == 3 else names.months_after_day if self._locale.genitive else names.months
        )
        return months[date[1] - 1][: 1 if length == 5 else None]

    def _year_field(self, letter: str, length: int, date: tuple[int, int, int]) -> str:
        calendar = THAI if letter == "b" else self._locale.calendar
        if (letter in "ge" and self._tag[:2] == "ja") or calendar == JAPANESE:
            start, era = next(era for era in JAPANESE_ERAS if era[0] <= date)
            if letter == "g":
                return era[min(length, 3) - 1]
            year = date[0] - start[0] + 1
            return "元" if year == 1 and self._locale.names_first_year else self._number(year, min(length, 2))
        if letter == "g":
            return ""
        calendar = TAIWANESE if letter == "e" and self._locale.tag == "zh-TW" else calendar
        digits = str(date[0] + _YEARS_AHEAD[calendar])
        digits = digits[-2:] if length <= 2 and letter != "e" and calendar != TAIWANESE else digits
        return self._numerals.transcribe(digits) if self._numerals else digits


def _with_subseconds(tokens: list[FormatToken]) -> list[FormatToken]:
    """Join a point and the zeros after it. The letters of fields also lose their case and brackets."""
    joined: list[FormatToken] = []
    for token in tokens:
        if token == _ZERO and joined and joined[-1].part in (Part.POINT, Part.SUBSECOND):
            joined[-1] = FormatToken(Part.SUBSECOND, joined[-1].text + "0")
        elif token.part is Part.MINUTE:
            joined.append(FormatToken(Part.MINUTE, "m" * len(token.text)))
        elif token.part in (Part.DATE, Part.ELAPSED):
            joined.append(FormatToken(token.part, token.text.lower().strip("[]")))
        else:
            joined.append(token)
    return joined


def _with_minutes(tokens: list[FormatToken]) -> list[FormatToken]:
    """An m or mm is minutes after hours, before seconds, or after seconds that have no minutes yet."""
    tokens = list(tokens)
    fields = [at for at, token in enumerate(tokens) if token.part in (Part.DATE, Part.ELAPSED)]
    letters = ["", *(tokens[at].text[0] for at in fields), ""]
    seen = False
    for before, at, after in zip(letters, fields, letters[2:], strict=False):
        part, text = tokens[at]
        if (
            part is Part.DATE
            and text in ("m", "mm")
            and (before == "h" or after == "s" or (before, seen) == ("s", False))
        ):
            tokens[at], seen = FormatToken(Part.MINUTE, text), True
    return tokens


def _with_elapsed_repeats(tokens: list[FormatToken]) -> list[FormatToken]:
    """Beside [h], a plain h is the elapsed hours too."""
    elapsed = {(Part.MINUTE if text[0] == "m" else Part.DATE, text[0]) for part, text in tokens if part is Part.ELAPSED}
    return [FormatToken(Part.ELAPSED if (part, text[:1]) in elapsed else part, text) for part, text in tokens]
