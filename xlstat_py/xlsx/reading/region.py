"""What a file's words and formats suggest of the computer that saved it. Its stored results may say otherwise."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...model.book import Book
from ...model.document.parts import Parts
from ...values.region_data import region_named
from ...values.regions import DAY_FIRST, MAC_WESTERN, US, WINDOWS_WESTERN, Doubt, Finding

_BY_HEADING = {
    "arbeitsblätter": "de-DE de-CH",
    "arkusze": "pl-PL",
    "darbalapiai": "lt-LT",
    "feuilles de calcul": "fr-FR fr-CA",
    "fogli di lavoro": "it-IT",
    "foi de lucru": "ro-RO",
    "folhas de cálculo": "pt-PT",
    "hojas de cálculo": "es-ES es-MX",
    "hárky": "sk-SK",
    "kalkylblad": "sv-SE",
    "laskentataulukot": "fi-FI",
    "lembar kerja": "id-ID",
    "listy": "cs-CZ",
    "munkalapok": "hu-HU",
    "planilhas": "pt-BR",
    "regneark": "da-DK nb-NO",
    "trang tính": "vi-VN",
    "werkbladen": "nl-NL",
    "çalışma sayfaları": "tr-TR",
    "φύλλα εργασίας": "el-GR",
    "аркуші": "uk-UA",
    "листы": "ru-RU",
    "работни листове": "bg-BG",
    "เวิร์กชีต": "th-TH",
    "ワークシート": "ja-JP",
    "工作表": "zh-CN zh-TW",
    "워크시트": "ko-KR",
}
"""Excel's word for "Worksheets" in each of its languages, with the regions that use it, the likeliest first."""
_BY_CURRENCY = {"£": "en-GB", "₹": "en-IN", "R$": "pt-BR", "₽": "ru-RU", "р.": "ru-RU", "₺": "tr-TR", "zł": "pl-PL"}
_BY_CURRENCY |= {"Kč": "cs-CZ", "CHF": "de-CH", "₩": "ko-KR", "NT$": "zh-TW"}
_BY_LETTERS = {"гг": "ru-RU", "rrrr": "pl-PL", r"tt?\W+m+\W+jj": "de-DE", r"dd?\W+m+\W+jj": "nl-NL"}
_BY_LETTERS |= {r"jj?\W+m+\W+aa": "fr-FR", r"gg?\W+m+\W+aa": "it-IT"}
_TAIWANESE_FONT = "新細明體"
_DATE = re.compile(r"(\d\d?)[-/](\d\d?)[-/]\d{4}")


def _orders_in(texts: Iterable[str]) -> tuple[bool, bool]:
    """Whether some of the dates written as text can only have the day first, and whether some only the month."""
    dates = [(int(found[1]), int(found[2])) for found in map(_DATE.fullmatch, texts) if found]
    return any(first > 12 >= second for first, second in dates), any(second > 12 for _, second in dates)


def _application_and_heading(parts: Parts) -> tuple[str, str]:
    for part in parts.related("", "extended-properties"):
        tree = parts.tree(part)
        return tree.findtext("{*}Application") or "", tree.findtext("{*}HeadingPairs//{*}lpstr") or ""
    return "", ""


def _styles(book: Book) -> str:
    """As the file has them, since a format that was set later says nothing of its computer."""
    archive = book.parts.archive
    parts = [part for part in book.parts.related(book.part, "styles") if part in archive]
    return archive.read(parts[0]).decode(errors="replace") if parts else ""


def hinted_region(book: Book) -> Finding:
    (application, heading), styles = _application_and_heading(book.parts), _styles(book)
    # Excel quotes its own region's currency in a number format, and puts any other in brackets.
    codes = "\n".join(re.findall('formatCode="([^"]*)"', styles)).replace("&quot;", '"')
    currencies = re.findall(r'"(?:R?\$|NT\$|[€£₹₽₺₩]|р\.|kr\.?|zł|Kč|CHF)"', codes)
    currencies = [currency.strip('"') for currency in dict.fromkeys(currencies)]
    is_wps = application.startswith("WPS")
    if tags := _BY_HEADING.get(heading.lower(), "zh-CN" * (is_wps and not heading)).split():
        found = _by_language(tags, currencies + ["NT$"] * (_TAIWANESE_FONT in styles))
    else:
        found = _by_contents(book, heading, currencies)
    region = found.region._replace(double_byte=True) if is_wps or not heading else found.region
    if "Macintosh" in application and region.code_page == WINDOWS_WESTERN:
        region = region._replace(code_page=MAC_WESTERN)
    return found._replace(region=region)


def _by_language(tags: list[str], currencies: list[str]) -> Finding:
    regions = list(map(region_named, tags))
    named = [r for r in regions for each in currencies if r.currency == each or r.tag == _BY_CURRENCY.get(each)]
    region = (named or regions)[0]
    # Spain writes a decimal comma and Mexico a point, and the dollars of Latin America go with either.
    is_divided = region.language == "es" and "€" not in currencies
    reason = "the language of the Excel that saved it" + " and its currency" * (region != regions[0])
    return Finding(region, f"that fits {reason}", frozenset({Doubt.MARKS if is_divided else Doubt.FOREIGN_NUMBER}))


def _by_contents(book: Book, heading: str, currencies: list[str]) -> Finding:
    """English Excel is used everywhere, and Excel Online names no language."""
    formulas = {block.shape.text for block in book.blocks.values() if block.stored_rect}
    codes = "\n".join(re.findall(r'"[^"]*"', "\n".join(text for text in formulas if "TEXT(" in text))).lower()
    home = [] if "$" in currencies else currencies
    tags = [
        (tag, "the letters of its date formats")
        for letters, tag in _BY_LETTERS.items()
        if codes and re.search(letters, codes)
    ]
    tags += [(_BY_CURRENCY[currency], "its currency") for currency in home if currency in _BY_CURRENCY]
    if tags:
        region = region_named(tags[0][0])
        doubt = Doubt.FOREIGN_NUMBER if region.decimal == "." else Doubt.MARKS
        region = region._replace(excel_language="en") if heading == "Worksheets" else region
        return Finding(region, f"that fits {tags[0][1]}", frozenset({doubt}))
    region, doubts = region_named(US.tag), frozenset({Doubt.FOREIGN_NUMBER, Doubt.LETTERS})
    if home or heading not in ("", "Worksheets"):
        return Finding(region._replace(order=DAY_FIRST), "its currency or its Excel is not American", doubts)
    day_first, month_first = _orders_in(book.environment.pool.texts[: book.texts_of_file])
    if day_first and not month_first and not currencies:
        return Finding(region._replace(order=DAY_FIRST), "the dates in its text can only be read so", doubts)
    return Finding(region, doubts=doubts if month_first and not day_first else doubts | {Doubt.ORDER})
