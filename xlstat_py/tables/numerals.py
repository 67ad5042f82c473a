"""Numbers as people write them: decimal commas, thousands separators, percent and currency signs."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_SPACES = " \u00a0\u202f\u2009\u3000\t"
_INVISIBLE = "\u200b\u200e\u200f\u202a\u202c\u202d\ufeff"
_CURRENCIES = "$€£¥￥₹₽₺₩元"
_CURRENCY_CODES = "EUR|USD|GBP|CHF|CNY|RMB|JPY|SEK|NOK|DKK|PLN|CZK|HUF|zł|Kč|Ft|kr\\.?"
_CURRENCY_WORD = re.compile(
    rf"(?:R|US|HK)\$|(?<![^\s(-])(?:{_CURRENCY_CODES})(?=\s)|(?<=\s)(?:{_CURRENCY_CODES})(?![^\s)])"
)
_HAS_CURRENCY_WORD = re.compile(rf"\$|{_CURRENCY_CODES}")
# The Accounting and Comma formats show 0 so, and Excel saves a CSV as it is shown.
_ACCOUNTING_ZERO = re.compile(rf" *(?:[{_CURRENCIES}] *- *|- *[{_CURRENCIES}] *|- {{3,4}})")
_APOSTROPHES = "'’"
_LOOKALIKES = dict(zip("−－–‐‑＋％．，０１２３４５６７８９", "-----+%.,0123456789", strict=True))
_TO_ASCII = str.maketrans(_LOOKALIKES | dict.fromkeys(_SPACES, " ") | dict.fromkeys(_CURRENCIES + _INVISIBLE, ""))
_OTHER_MARK = {".": ",", ",": "."}
_PLAIN = re.compile(r"-?[0-9]{1,99}(?:\.[0-9]+)?")
_PLAIN_LINES = {mark: re.compile(rf"(?:-?[0-9]{{1,99}}(?:[{mark}][0-9]+)?\n)*+") for mark in _OTHER_MARK}
_RUN = 1024
_MISSING = {"na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "nan", "null", "none", "nil", "missing", "\\n", "#nv"}
_MISSING |= {"#n/d", "#n/b", "#i/t", "#н/д", ":"}
_MISSING |= {"k.a.", "k. a.", "n.d.", "-", "--", "–", "—", "——", ".", "..", "...", "…", "?", "/", "无", "缺失", "空"}


def _grammar(decimal: str) -> re.Pattern[str]:
    mark, group = re.escape(decimal), f"[{_OTHER_MARK[decimal]} {_APOSTROPHES}]"
    # Groups of two come before the last group in Indian numbers.
    whole = rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:,\d\d)+{group}\d{{3}}|\d+)"
    digits = rf"(?P<digits>{whole}(?:{mark}\d*)?|{mark}\d+)(?:[eE](?P<power>[+-]?\d{{1,3}}))?"
    closing = r"(?(open)\)(?(percent)|(?P<percent_outside>%)?)|(?(sign)|(?P<minus>-)?))"
    return re.compile(rf"'?(?:(?P<open>\()|(?P<sign>[+-]))? ?{digits} ?(?P<percent>%)?{closing}", re.ASCII)


_GRAMMARS = {decimal: _grammar(decimal) for decimal in _OTHER_MARK}


class Spelling(NamedTuple):
    decimal: str
    replacements: dict[str, str]
    """The characters to replace before a spreadsheet's VALUE can read the numbers."""
    minus_last: bool
    """Whether any is written like 12.5-, as accounting systems do."""

    @classmethod
    def of(cls, texts: list[str], decimal: str) -> Spelling:
        joined = "\n".join([*texts, ""])
        has_words = _HAS_CURRENCY_WORD.search(joined)
        words = sorted(set(_CURRENCY_WORD.findall(joined) if has_words else ()), key=lambda word: (-len(word), word))
        dropped = [*words, *_SPACES, *_INVISIBLE, *_CURRENCIES, *_APOSTROPHES, _OTHER_MARK[decimal]]
        swaps = dict.fromkeys(dropped, "") | _LOOKALIKES
        return cls(decimal, {old: new for old, new in swaps.items() if old in joined}, "-\n" in joined)


def is_missing(text: str) -> bool:
    return text.strip().casefold() in _MISSING


def read_number(text: str, decimal: str) -> float | None:
    if decimal == "." and _PLAIN.fullmatch(text):
        return float(text)
    if text[:1].isalpha() and text[0] not in _CURRENCIES and not _CURRENCY_WORD.match(text):
        return None
    grammar = _GRAMMARS[decimal]
    match = grammar.fullmatch(text.translate(_TO_ASCII).strip())
    if not match and _HAS_CURRENCY_WORD.search(text):
        match = grammar.fullmatch(_CURRENCY_WORD.sub("", text).translate(_TO_ASCII).strip())
    if not match:
        return 0.0 if _ACCOUNTING_ZERO.fullmatch(text) else None
    digits = re.sub(rf"[^\d{decimal}]", "", match["digits"]).replace(",", ".")
    # Moving the exponent keeps 7.1% exactly what 0.071 is.
    number = float(f"{digits}e{int(match['power'] or 0) - 2 * bool(match['percent'] or match['percent_outside'])}")
    if math.isinf(number):
        return None
    return -number if match["open"] or match["minus"] or match["sign"] == "-" else number


def in_lines(values: list[Any]) -> str:
    """Nothing unless they are all text."""
    try:
        return "\n".join(values) + "\n"
    except TypeError:
        return ""


def plain_runs(values: list[Any], marks: str) -> Iterator[tuple[list[Any], str]]:
    """The values in runs. Where a run is all text such as -12.5, with one of the marks, also that text in lines.

    Long tables are mostly such runs.
    """
    for start in range(0, len(values), _RUN):
        run = values[start : start + _RUN]
        lines = in_lines(run)
        is_plain = lines.count("\n") == len(run) and any(_PLAIN_LINES[mark].fullmatch(lines) for mark in marks)
        yield run, lines * is_plain


def is_numeral(text: str) -> bool:
    may_have_mark = "," in text or "." in text or not text.isascii()
    return read_number(text, ".") is not None or (may_have_mark and read_number(text, ",") is not None)


def decimal_evidence(values: list[Any]) -> dict[str, int]:
    """The place of the first text that can be read with only a point ("."), only a comma (","), or both ("?")."""
    found: dict[str, int] = {}
    texts = values if (lines := in_lines(values)) else [value if isinstance(value, str) else "" for value in values]
    marks = set(filter((lines or "".join(texts)).__contains__, _OTHER_MARK))
    for at, text in enumerate(texts):
        if len(marks) < 2 and marks <= found.keys():
            break
        if "," in text or ("." in text and "." not in found):
            with_point, with_comma = read_number(text, "."), read_number(text, ",")
            if with_point != with_comma:
                found.setdefault("." if with_comma is None else "," if with_point is None else "?", at)
    return found
