"""What CELL says of a number format, in the terms of Lotus 1-2-3."""

from __future__ import annotations

import re

from .tokens import COLOUR

_LITERALS = r'"[^"]*"|[\\_*].'
_DATE_CODES = {"dmmmy": "D1", "dmmm": "D2", "mmmy": "D3", "mdy": "D4", "mdyhm": "D4", "ymd": "D4", "md": "D5"}
_TIME_CODES = {"hmsa": "D6", "hma": "D7", "hms": "D8", "hm": "D9"}


def _sections(number_format: str) -> list[str]:
    """The format's sections in lower case, without literal text other than brackets and currency signs."""
    return re.sub(_LITERALS, _kept_literal, number_format.lower()).split(";")


def _kept_literal(found: re.Match[str]) -> str:
    return "" if found[0][0] in "_*" else "".join(sign for sign in found[0] if sign in "($€£¥")


def colours_negatives(number_format: str) -> bool:
    return any(re.search(rf"\[({COLOUR})\]", section) for section in _sections(number_format)[1:2])


def brackets_positives(number_format: str) -> bool:
    return "(" in _sections(number_format)[0]


def format_code(number_format: str) -> str:
    """The name that Lotus 1-2-3 had for such a format."""
    section = re.sub(r"\[(?!\$[^-])[^\]]*\]", "", _sections(number_format)[0])
    if re.search("[0#]", section) and not re.search("[/hs]", section):
        marks = {"e+": "S", "e-": "S", "%": "P", "$": "C", "€": "C", "£": "C", "¥": "C", ",": ","}
        decimals = re.search(r"\.([0#?]*)", section)
        code = next((code for mark, code in marks.items() if mark in section), "F")
        code += str(len(decimals[1]) if decimals else 0)
    else:
        parts = re.findall("m{3,}|m+|d+|y+|h+|s+|am/pm|a/p", section)
        letters = "".join("mmm" if part.startswith("mmm") else part[0] for part in parts)
        code = (_DATE_CODES | _TIME_CODES).get(letters, "G")
    return code + "()" * brackets_positives(number_format) + "-" * colours_negatives(number_format)
