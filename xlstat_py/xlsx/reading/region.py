"""The regional settings of the computer that saved a workbook, as far as the file shows them."""

from __future__ import annotations

import re

from ...model.document.parts import Parts
from ...values.regions import CHINESE, MAC_WESTERN, WINDOWS_WESTERN, Region

# Excel quotes its own region's currency in a number format, and puts any other in brackets.
_DAY_FIRST_CURRENCY = re.compile(r'"(?:[€£₹₽₺]|R\$|kr\.?|zł|Kč|CHF)"')
_DATE = re.compile(r"(\d\d?)[-/](\d\d?)[-/]\d{4}")
_EAST_ASIAN = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
_YEAR_OR_MONTH_FIRST = {"", "Worksheets", "Munkalapok", "Darbalapiai"}


def _only_day_first(texts: list[str]) -> bool:
    """Whether some of the dates written as text can only have the day first, and none only the month."""
    dates = [(int(found[1]), int(found[2])) for found in map(_DATE.fullmatch, texts) if found]
    return any(first > 12 >= second for first, second in dates) and not any(second > 12 for _, second in dates)


def region_of(parts: Parts, workbook_part: str, texts: list[str]) -> Region:
    application, heading, currencies = "", "", []
    for part in parts.related("", "extended-properties")[:1]:
        properties = parts.tree(part)
        application = properties.findtext("{*}Application") or ""
        # Excel's word for "Worksheets", in its own language.
        heading = properties.findtext("{*}HeadingPairs//{*}lpstr") or ""
    for part in parts.related(workbook_part, "styles")[:1]:
        formats = parts.tree(part).iterfind("{*}numFmts/{*}numFmt")
        currencies = [found.get("formatCode", "") for found in formats]
    if _EAST_ASIAN.search(heading) or application.startswith("WPS"):
        return Region(False, CHINESE if "工作表" in heading or not heading else WINDOWS_WESTERN, True)
    day_first = heading not in _YEAR_OR_MONTH_FIRST
    if not day_first and not any('"$"' in code for code in currencies):
        day_first = any(map(_DAY_FIRST_CURRENCY.search, currencies)) or _only_day_first(texts)
    return Region(day_first, MAC_WESTERN if "Macintosh" in application else WINDOWS_WESTERN, not heading)
