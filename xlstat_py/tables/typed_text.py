"""The dates, times and logicals in a column of text, read as if they were typed into cells."""

from __future__ import annotations

import re
from typing import Any

from ..values.coercion import typed_value
from ..values.date_text import full_year
from ..values.environment import Environment
from ..values.errors import InputError
from ..values.regions import ANY_LOGICAL, DAY_FIRST, YEAR_FIRST
from .table import Column

_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)(.*)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:T(?=\d)|(?= |$))")


def _is_day_first(column: Column, texts: list[str], given: bool | None) -> bool:
    dates = [found for found in map(_DAY_AND_MONTH.fullmatch, texts) if found]
    if given is not None or not dates:
        return bool(given)
    if any(found[2] == "." or int(found[1]) > 12 for found in dates):
        return True
    doubtful = [found[0] for found in dates if int(found[1]) != int(found[3])]
    if doubtful and not any(int(found[3]) > 12 for found in dates):
        raise InputError(f"{doubtful[0]!r} under {column.name} reads both ways; give --day-first or --month-first")
    return False


def _year_first(text: str, day_first: bool) -> str:
    """A date in the one order that every region reads alike. Other text stays as it is."""
    if found := _DAY_AND_MONTH.fullmatch(text):
        day, month = found.group(1, 3) if day_first else found.group(3, 1)
        year = found[4] if len(found[4]) == 4 else full_year(int(found[4]))
        return f"{year}-{month}-{day}{found[5]}"
    found = _YEAR_FIRST.match(text)
    return f"{'-'.join(found.groups())} {text[found.end() :]}".strip() if found else text


def as_typed(column: Column, values: list[Any], environment: Environment) -> list[Any]:
    """Dates and times become serial numbers. Other text stays as it is."""
    texts = [value.strip() for value in dict.fromkeys(values) if isinstance(value, str)]
    given, region = environment.day_first, environment.given_region
    if given is None and region and region.order != YEAR_FIRST:
        given = region.order == DAY_FIRST
    day_first = _is_day_first(column, texts, given)
    read = {
        text: ANY_LOGICAL[text.upper()] if text.upper() in ANY_LOGICAL else typed_value(_year_first(text, day_first))
        for text in texts
    }
    return [
        value if not isinstance(value, str) or isinstance(read[value.strip()], str) else read[value.strip()]
        for value in values
    ]
