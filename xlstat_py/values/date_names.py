"""The names of months, days and eras in each language, as Excel spells them."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from .region_data import locale_of


class Names(NamedTuple):
    """Days begin with Monday."""

    months: list[str]
    short_months: list[str]
    months_after_day: list[str]
    """In the genitive, where a language has one."""
    days: list[str]
    short_days: list[str]
    halves_of_day: tuple[str, str] = ("AM", "PM")
    long_date: str = "dddd, mmmm d, yyyy"
    long_time: str = "h:mm:ss AM/PM"


_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
ENGLISH = Names(_MONTHS, [month[:3] for month in _MONTHS], _MONTHS, _DAYS, [day[:3] for day in _DAYS])
_FIELDS = {"EEEE": "dddd", "cccc": "dddd", "y": "yyyy", "G": ""}
_WITH_STOPS, _WITH_OWN_HALVES = ("fr", "hu", "pl", "ro", "sl"), ("ar", "cs", "hu", "ro", "sl", "tr")

JAPANESE_ERAS = [
    ((2019, 5, 1), ("R", "令", "令和")),
    ((1989, 1, 8), ("H", "平", "平成")),
    ((1926, 12, 25), ("S", "昭", "昭和")),
    ((1912, 7, 30), ("T", "大", "大正")),
    ((1868, 1, 1), ("M", "明", "明治")),
]
"""The latest first: the day on which each began, and its names for g, gg and ggg."""


@lru_cache(maxsize=256)
def names_of(tag: str, in_format: bool = False) -> Names:
    """English for a tag that Babel does not know. One that is written in a format gives some names a full stop."""
    language = tag.partition("-")[0]
    if tag in ("", "en", "en-US") or (locale := locale_of(tag) or locale_of(language)) is None:
        return ENGLISH
    long_date = re.sub("'[^']*'|([A-Za-z])\\1*|[^A-Za-z' ]+", _code_for, locale.date_formats["full"].pattern)
    long_time = ENGLISH.long_time if re.search("h.*a$", locale.time_formats["medium"].pattern) else "hh:mm:ss"
    if language == "en":
        return ENGLISH._replace(long_date=long_date, long_time=long_time)
    alone, in_date, days = locale.months["stand-alone"], locale.months["format"], locale.days["stand-alone"]
    tables = alone["wide"], alone["abbreviated"], in_date["wide"], days["wide"], days["abbreviated"]
    plain = r"\g<0>" if in_format and language in _WITH_STOPS else r"\1"
    names = Names(*[[re.sub(r"^([^.]*)\.$", plain, table[key]) for key in sorted(table)] for table in tables])  # type: ignore[arg-type]
    if language in ("ja", "ko", "zh") or (in_format and language in _WITH_OWN_HALVES):
        halves = locale.day_periods["format"]["abbreviated"]
        names = names._replace(halves_of_day=(halves["am"], halves["pm"]))
    names = _as_in_excel(language, names._replace(long_date=long_date, long_time=long_time))
    if in_format and tag == "es-ES":
        short_months, short_days = [f"{name}." for name in names.short_months], [f"{day[:2]}." for day in names.days]
        return names._replace(short_months=short_months, short_days=short_days)
    return names._replace(short_months=names.months) if tag == "zh-TW" else names


def _code_for(found: re.Match[str]) -> str:
    """A piece of one of Babel's patterns, as a format code spells it."""
    return (
        _FIELDS.get(found[0], found[0].lower()) if found[1] else '"' + found[0].strip("'").replace("\u202f", " ") + '"'
    )


def _as_in_excel(language: str, names: Names) -> Names:
    """Windows has its own tables, which here and there differ from Babel's."""
    if language in ("es", "pt", "ru", "sv"):
        names = names._replace(short_months=[month[:3] for month in names.months])
    if language == "pt":
        return names._replace(short_days=[day[:3] for day in names.days])
    if language == "ru":
        return names._replace(months=[*map(str.title, names.months)], short_days=[*map(str.title, names.short_days)])
    if language == "uk":
        short_months = [month[:3].title() for month in names.months]
        return names._replace(short_months=short_months, short_days=[*map(str.title, names.short_days)])
    if language == "da":
        return names._replace(short_days=[day[:2] for day in names.days])
    if language == "cs":
        return names._replace(short_months=["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"])
    if language == "de":
        return names._replace(short_months=[month.replace("Mär", "Mrz") for month in names.short_months])
    if language in ("ja", "ko"):
        names = names._replace(short_months=[month[:-1] for month in names.short_months])
    if language == "zh":
        names = names._replace(months=[f"{month}月" for month in (*"一二三四五六七八九十", "十一", "十二")])
    return names._replace(long_date='yyyy"年"m"月"d"日"') if language in ("ja", "zh") else names


@lru_cache(maxsize=64)
def month_numbers(tag: str) -> dict[str, int]:
    """For all the spellings that Excel reads, in lower case. In East Asia those are the English ones."""
    names = ENGLISH if tag.partition("-")[0] in ("ja", "ko", "th", "zh") else names_of(tag)
    tables = names.months, names.months_after_day, names.short_months
    spelled = [(name.lower(), month) for table in tables for month, name in enumerate(table, 1)]
    return {name[:end]: month for name, month in reversed(spelled) for end in range(3, len(name) + 1)} | dict(spelled)
