"""The layout of dates, times and elapsed times."""

from __future__ import annotations

from typing import Literal, TypeAlias

from ..calendar import SECONDS_A_DAY, days_since_monday, outside_calendar, year_month_day
from ..errors import VALUE, Fail
from .languages import JAPANESE_ERAS, NAMES
from .numbers import NumberLayout
from .numerals import numerals_of
from .tokens import FormatToken, Part, Section

DateKind: TypeAlias = Literal["date", "datetime", "time", "duration"]

_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_MOST_DECIMALS = 3
_BUDDHIST_YEARS = 543
_ZERO = FormatToken(Part.DIGIT, "0")


class Moment(NumberLayout):
    def __init__(self, section: Section) -> None:
        self._tokens = _with_elapsed_repeats(_with_minutes(_with_subseconds(section.tokens)))
        self._decimals = max((len(text) - 1 for part, text in self._tokens if part is Part.SUBSECOND), default=0)
        if self._decimals > _MOST_DECIMALS or any(part in (Part.DIGIT, Part.EXPONENT) for part, _ in self._tokens):
            raise Fail(VALUE)
        self._twelve_hours = section.has(Part.MERIDIEM)
        self._japanese = section.language == "ja"
        self._names, self._numerals = NAMES[section.language or "en"], numerals_of(section)

    @property
    def kind(self) -> DateKind:
        parts = {token.part for token in self._tokens}
        letters = {text[0] for part, text in self._tokens if part is Part.DATE}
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
        serial = seconds // SECONDS_A_DAY
        date = year_month_day(serial)
        shown = []
        for part, text in self._tokens:
            if part is Part.SUBSECOND:
                text = f".{subsecond:0{self._decimals}}"[: len(text)]
            elif part is Part.MERIDIEM:
                text = self._half_of_day(text, seconds % SECONDS_A_DAY >= SECONDS_A_DAY // 2)
            elif part is Part.ELAPSED:
                text = self._number(seconds // _SECONDS_IN[text[0]], len(text))
            elif part is Part.MINUTE or (part is Part.DATE and text[0] in "hs"):
                text = self._clock_field(text, seconds % SECONDS_A_DAY)
            elif part is Part.DATE:
                text = self._date_field(text, serial, date)
            shown.append(text)
        return "".join(shown)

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

    def _date_field(self, code: str, serial: int, date: tuple[int, int, int]) -> str:
        letter, length, names = code[0], len(code), self._names
        if letter in "md" and length <= 2:
            return self._number(date[1 if letter == "m" else 2], length)
        if letter == "m":
            month = (names.short_months if length == 3 else names.months)[date[1] - 1]
            return month[0] if length == 5 else month
        if letter == "d":
            return (names.short_days if length == 3 else names.days)[days_since_monday(serial)]
        if letter == "a":
            names, weekday = NAMES["ja" if self._japanese else "zh"], days_since_monday(serial)
            return names.short_days[weekday][-1] if length == 3 else names.days[weekday]
        return self._year_field(letter, length, date)

    def _year_field(self, letter: str, length: int, date: tuple[int, int, int]) -> str:
        if letter in "ge" and self._japanese:
            start, era = next(era for era in JAPANESE_ERAS if era[0] <= date)
            return era[min(length, 3) - 1] if letter == "g" else self._number(date[0] - start[0] + 1, min(length, 2))
        if letter == "g":
            return ""
        year = str(date[0] + _BUDDHIST_YEARS * (letter == "b"))
        year = year[-2:] if length <= 2 and letter != "e" else year
        return self._numerals.transcribe(year) if self._numerals else year


def _with_subseconds(tokens: list[FormatToken]) -> list[FormatToken]:
    """Join a point and the zeros after it. The letters of fields also lose their case and brackets."""
    joined: list[FormatToken] = []
    for token in tokens:
        if token == _ZERO and joined and joined[-1].part in (Part.POINT, Part.SUBSECOND):
            joined[-1] = FormatToken(Part.SUBSECOND, joined[-1].text + "0")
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
