"""A region's settings from its tag: Babel's data, and what is particular to Windows and Excel."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from .errors import InputError
from .regions import (
    CHINESE,
    EAST_ASIAN_PAGES,
    JAPANESE,
    KOREAN,
    NO_BREAK_SPACE,
    TRADITIONAL_CHINESE,
    US,
    WINDOWS_WESTERN,
    Region,
)

_LETTERS = {
    **dict.fromkeys(("es", "pt"), "amdhms"),
    **dict.fromkeys(("da", "nb"), "åmdtms"),
    "cs": "rmdhms",
    "de": "jMthms",
    "fi": "vkptms",
    "fr": "amjhms",
    "hu": "éhnópm",
    "it": "amghms",
    "nl": "jmdums",
    "pl": "rmdgms",
    "ru": "гмдчмс",
    "sv": "åMdtms",
    "tr": "yagsdn",
}
"""A capital M means that only the capital is a month, and the small letter always a minute."""
_PAGES_OF_SCRIPTS = {"Hans": CHINESE, "Hant": TRADITIONAL_CHINESE, "Jpan": JAPANESE, "Kore": KOREAN, "Thai": "cp874"}
_PAGES_OF_SCRIPTS |= {"Cyrl": "cp1251", "Grek": "cp1253", "Hebr": "cp1255", "Arab": "cp1256"}
_PAGES_OF_LANGUAGES = {
    **dict.fromkeys(("bs", "cs", "hr", "hu", "pl", "ro", "sk", "sl", "sq", "sr"), "cp1250"),
    **dict.fromkeys(("et", "lt", "lv"), "cp1257"),
    **dict.fromkeys(("az", "tr"), "cp1254"),
    "vi": "cp1258",
}
CODE_PAGES = {WINDOWS_WESTERN, *_PAGES_OF_SCRIPTS.values(), *_PAGES_OF_LANGUAGES.values()}
_IN_PARENTHESES = {"fr-FR", "ko-KR", "nl-NL", "th-TH", "zh-CN", "zh-TW"}
_SIGN_AFTER_CURRENCY = {"en-IN", "ja-JP"}
_SPACED_ON_WINDOWS = {"en-IN"}


@lru_cache(maxsize=256)
def locale_of(tag: str) -> Any:
    """Babel's locale, or None if it has none."""
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(tag, sep="-") if re.fullmatch("[A-Za-z]{2,3}(-[A-Za-z0-9]{2,4}){0,2}", tag) else None
    except (UnknownLocaleError, ValueError):
        return None


def region_named(tag: str) -> Region:
    """For a tag such as de-DE, de_DE or de."""
    spelled = re.sub(r"^no\b", "nb", tag.replace("_", "-").lower()) if isinstance(tag, str) else ""
    if spelled in ("en", "en-us"):
        return US._replace(double_byte=False)
    if region := _region(spelled):
        return region
    raise InputError(f"there is no region {tag!r}; give a language and a country, such as en-GB, de-DE or pt-BR")


@lru_cache(maxsize=256)
def _region(tag: str) -> Region | None:
    from babel.core import get_global, parse_locale
    from babel.numbers import get_currency_precision, get_currency_symbol, get_territory_currencies

    if (locale := locale_of(tag)) is None:
        return None
    language, likely = locale.language, get_global("likely_subtags")
    _, territory, script, *_ = parse_locale(likely.get(f"{language}_{locale.script}") or likely.get(language, "und"))
    territory, script = locale.territory or territory, locale.script or script
    tag = f"{language}-{territory}"
    if territory is None or (language != "zh" and locale_of(tag) is None):
        return None
    symbols, date = locale.number_symbols["latn"], re.sub("'[^']*'", "", locale.date_formats["short"].pattern).lower()
    currency = next(iter(get_territory_currencies(territory)), "USD")
    code_page = _PAGES_OF_SCRIPTS.get(script or "") or _PAGES_OF_LANGUAGES.get(language, WINDOWS_WESTERN)
    return Region(
        tag,
        symbols["decimal"],
        NO_BREAK_SPACE if symbols["group"].isspace() else symbols["group"].replace("’", "'"),
        "".join(sorted("dmy", key=date.find)),
        "-" if language == "ko" else next((mark for mark in date if mark in "-./"), "/"),
        _LETTERS.get(language, US.letters),
        get_currency_symbol(currency, locale).replace("￥", "¥"),
        _amounts(tag, locale.currency_formats["standard"].pattern),
        get_currency_precision(currency),
        code_page,
        code_page in EAST_ASIAN_PAGES,
        language,
        language != "zh",
    )


def _amounts(tag: str, pattern: str) -> tuple[str, str]:
    positive = re.sub(r"[^¤# ]", "", re.sub(r"[#0][#0,.]*", "#", re.sub(r"\s", " ", pattern.partition(";")[0])))
    positive = "¤ #" if tag in _SPACED_ON_WINDOWS else positive
    if tag in _SIGN_AFTER_CURRENCY:
        return positive, positive.replace("#", "-#")
    return positive, f"({positive})" if tag in _IN_PARENTHESES else f"-{positive}"
