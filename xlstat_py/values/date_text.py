"""Read the dates and times that Excel recognises in text."""

from __future__ import annotations

import re

from .calendar import LAST_YEAR, SECONDS_A_DAY, serial_of
from .date_names import JAPANESE_ERAS, month_numbers
from .environment import current
from .regions import DAY_FIRST, YEAR_FIRST, Doubt

MONTH_STARTS = """jan feb mar apr may jun jul aug sep oct nov dec mär mrz mai okt dez fév avr jui aoû déc ene abr ago
    dic fev set out gen mag giu lug ott maa mrt mei sty lut kwi maj cze lip sie wrz paź lis gru oca şub nis haz tem
    ağu eyl eki kas ara янв фев мар апр май мая июн июл авг сен окт ноя дек"""
"""Beside one number, only a word that starts so may be a month. A label such as "Item 12" thus needs no region."""
_LAST_SHORT_YEAR_OF_2000S = 29
_LONGEST_MONTH = 31

# The patterns are compiled on first use, since most workbooks read no date from text.
_FIELD = "([0-9]{1,4})"
_CLOCK = (
    r"(?<![^ 日])(?P<half>[上下]午|오[전후])? *(?P<first>[0-9]{1,4})"
    r"(?: *[:时時] *(?P<second>[0-9]{1,4})?(?: *[:分] *(?P<third>[0-9]{1,4})?秒?)?(?P<fraction>\.[0-9]*|,[0-9]+)?"
    r"|(?= +[ap]m?\b))"
    r"(?: +(?P<meridiem>[ap])m?)?(?![^ ])"
)
_NUMERIC_DATE = rf"{_FIELD} *[-/.] *{_FIELD}(?: *[-/.] *{_FIELD}\.?)?"
_EAST_ASIAN_DATE = rf"(?:{_FIELD}[年년] *)?{_FIELD}[月월](?: *{_FIELD}[日일])?"
_ERA_DATE = r"([mtshr]|[明大昭平令].?(?=[0-9]+年))([0-9]{1,2})[-/.年]([0-9]{1,2})[-/.月]([0-9]{1,2})日?"
_NAMED_DATE = rf"(?:{_FIELD}(\.?)[-/ ]*)?([^\W\d_]{{3,12}})(?:[-/., ]*{_FIELD}(?:[-/, ]+{_FIELD})?)?(?: ?г\.?)?"

_Reading = tuple[str | None, str, str]
"""A year, month and day as they were written. No year means this year."""


def text_to_moment(text: str) -> float | None:
    """The serial number of a date, a time or both, or None. Spaces may follow it, but not go before.

    That is how operators read it. VALUE, DATEVALUE and TIMEVALUE drop the spaces first.
    """
    if text.startswith(" "):
        return None
    text = text.rstrip(" ").lower()
    clock = re.search(_CLOCK, text)
    if not clock:
        return _date(text)
    before, after = text[: clock.start()].rstrip(" "), text[clock.end() :].lstrip(" ")
    if before.endswith(",") and not _is_british():
        before = before.rstrip(", ")
    if before and after:
        return None
    day, time = _date(before or after) if before or after else 0.0, _time(clock)
    return None if day is None or time is None else day + time


def _time(clock: re.Match[str]) -> float | None:
    hours, minutes, seconds = (int(clock[field] or 0) for field in ("first", "second", "third"))
    fraction = clock["fraction"] or ""
    if fraction and fraction[0] != current().region.decimal:
        return None
    if fraction and not clock["third"]:
        hours, minutes, seconds = 0, hours, minutes
    # One field may run over, as in 25:00 or 0:90.
    overruns = (hours > 23) + (minutes > 59) + (seconds > 59)
    half = clock["meridiem"] or clock["half"]
    if overruns > 1 or (half and (overruns or hours > 12)):
        return None
    if half:
        hours = hours % 12 + 12 * (half in ("p", "下午", "오후"))
    return (3600 * hours + 60 * minutes + seconds + round(float("0." + fraction[1:]), 3)) / SECONDS_A_DAY


def _date(text: str) -> float | None:
    serials = (_serial(*reading) for reading in _readings(text))
    return next((float(serial) for serial in serials if serial is not None), None)


def _readings(text: str) -> list[_Reading]:
    """What the text may mean, in the order in which Excel tries it."""
    if found := re.fullmatch(_NUMERIC_DATE, text):
        return _numeric_readings(text, *found.groups())
    if found := re.fullmatch(_NAMED_DATE, text):
        return _named_readings(text, found)
    if (found := re.fullmatch(_EAST_ASIAN_DATE, text)) and (found[1] or found[3]):
        return [(found[1], found[2], found[3] or "1")] if "월" not in text or current().region.language == "ko" else []
    if (found := re.fullmatch(_ERA_DATE, text)) and current().region.language == "ja":
        year = int(found[2])
        starts = [start for start, names in JAPANESE_ERAS if found[1].upper() in names and year]
        return [(str(start[0] + year - 1), found[3], found[4]) for start in starts]
    return []


def _is_british() -> bool:
    """There Excel refuses "Mar 1, 2024", which it reads on some other computers that put the day first."""
    region = current().region
    return region.tag == "en-GB" and region.order == DAY_FIRST


def _reads_dots() -> bool:
    region = current().region
    return region.date_separator == "." or region.language == "ko"


def _named_readings(text: str, found: re.Match[str]) -> list[_Reading]:
    fields = [field for field in found.group(1, 4, 5) if field]
    if not (len(fields) == 2 or (len(fields) == 1 and found[3][:3] in MONTH_STARTS)):
        return []
    month = str(month_numbers(current().region.tag).get(found[3], ""))
    if not month or (found[2] and not _reads_dots()):
        return []
    if len(fields) == 2:
        if len(found[1] or "") in (0, 4) and _is_british():
            current().doubt(Doubt.ORDER, text)
            return []
        if re.search(r"[a-z] +[0-9]+ +[0-9]", text):
            return []  # "Jan 2 2026" wants its comma.
        return [(fields[1], month, fields[0]), (fields[0], month, fields[1])][: 1 + (len(found[1] or "") == 4)]
    if found[1] and int(found[1]) <= _LONGEST_MONTH:
        return [(None, month, found[1])]  # "31-Apr" is no date, though "Apr-31" is in 1931.
    if len(fields[0]) <= 2 and current().region.order == DAY_FIRST:
        if fields != ["1"]:  # MONTH("Mar"&1) is right in either order.
            current().doubt(Doubt.ORDER, text)
        return [(fields[0], month, "1")]  # Here "Mar 15" is in 2015.
    return [(None, month, fields[0]), (fields[0], month, "1")]


def _numeric_readings(text: str, first: str, second: str, third: str | None) -> list[_Reading]:
    if "." in text and not _reads_dots():
        return []
    if len(first) == 4:
        return [(first, second, third or "1")] if third or not _is_british() else []
    if len(first) == 3 or len(second) > 2:
        return [] if third else [(second, first, "1")]
    environment = current()
    order = environment.region.order
    if third and int(first) != int(second) and min(int(first), int(second)) <= 12:
        environment.doubt(Doubt.ORDER, text)
    month, day = (second, first) if order == DAY_FIRST else (first, second)
    if third is None:
        return [(None, month, day), (second, first, "1")]
    return [(first, second, third)] if order == YEAR_FIRST else [(third, month, day)]


def full_year(short_year: int) -> int:
    """The year that Excel takes two digits for."""
    return short_year + (2000 if short_year <= _LAST_SHORT_YEAR_OF_2000S else 1900)


def _serial(year_text: str | None, month_text: str, day_text: str) -> int | None:
    year, month, day = int(year_text) if year_text else current().now.year, int(month_text), int(day_text)
    if year_text and len(year_text) <= 2:
        year = full_year(year)
    if not (1900 <= year <= LAST_YEAR and 1 <= month <= 12 and day >= 1) or max(len(month_text), len(day_text)) > 2:
        return None
    serial = serial_of(year, month, day)
    return serial if 0 <= serial < serial_of(year, month + 1, 1) else None
