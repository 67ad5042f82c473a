"""Numbers to text and back, as Excel's operators do it."""

from __future__ import annotations

import re

from .cells import SMALLEST
from .date_text import text_to_moment
from .environment import current, region_of_marks
from .regions import EAST_ASIAN_PAGES, NO_BREAK_SPACE, Doubt, Region

SIGNIFICANT_DIGITS = 15
_WIDEST = 20
"""The characters, without the sign, that a number may take."""
_LONGEST_NUMBER_TEXT = 255
_TOO_LARGE = 1e308

_PLAIN = re.compile(r"-?[0-9]+(\.[0-9]*)?").fullmatch
_HAS_DIGIT = re.compile(r"\d").search
_AMOUNT = (
    r"(?P<before>[-+($€£¥% ]*)"
    r"(?:(?P<digits>(?!0+,)[0-9]+(?:,[0-9]{3,})*(?:\.[0-9]*)?|\.[0-9]+)(?:[eE](?P<exponent>[-+]?[0-9]+))?"
    r"|(?P<whole>[0-9]+) +(?P<numerator>[0-9]{1,5})/(?P<denominator>[0-9]{1,5}))"
    r"(?P<after>[)%€ ]*)"
)
_CURRENCY = r"[A-Z]{0,2}\$|zł|kr\.?|Kč|Ft|CHF|RON|Rp|грн|р\.|[£¥฿₠-₫₭-₿]"
_BESIDE_DIGITS = rf"(?:[-+()%€\s]|{_CURRENCY})*"
_LIKE_AN_AMOUNT = rf"{_BESIDE_DIGITS}[.,]?[0-9][-+0-9.,'eE\s]*+(?:/[0-9]+)?{_BESIDE_DIGITS}"
"""What some region may read as one."""
_REGIONAL = r"[^-+()%€/0-9eE ]|[0-9] [0-9]{3}"
_SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
NARROW_FORMS = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {0xFFE5: ord("¥"), 0x3000: ord(" ")}
"""From the full-width characters of East Asian keyboards to the ordinary ones."""


def significant_digits(number: float, count: int = SIGNIFICANT_DIGITS) -> tuple[str, int]:
    """The first decimal digits of the number's size, and the power of ten of the first of them."""
    mantissa, _, exponent = f"{abs(number):.{count - 1}e}".partition("e")
    return mantissa.replace(".", ""), int(exponent)


def positional(digits: str, exponent: int) -> str:
    """Significant digits written out in full, without zeros at the end of a fraction."""
    digits = digits.rstrip("0")
    if exponent < 0:
        return "0." + "0" * (-exponent - 1) + digits
    return f"{digits[: exponent + 1].ljust(exponent + 1, '0')}.{digits[exponent + 1 :]}".rstrip(".")


def scientific(digits: str, exponent: int) -> str:
    return f"{positional(digits, 0)}E{exponent:+03}"


def number_to_text(number: float) -> str:
    """At most 15 digits, and an exponent only where 20 characters are too few without one."""
    text = f"{number:.15g}" if number else "0"
    if "e" in text:
        text = positional(*significant_digits(number))
        if len(text) > _WIDEST:
            is_long = abs(significant_digits(number)[1]) >= 99
            text = scientific(*significant_digits(number, SIGNIFICANT_DIGITS - is_long))
        text = "-" + text if number < 0 else text
    return with_decimal_mark(text)


def numbers_to_texts(numbers: list[float]) -> list[str]:
    lines = "\n".join([f"{number + 0.0:.15g}" for number in numbers])
    return list(map(number_to_text, numbers)) if "e" in lines else with_decimal_mark(lines).splitlines()


def with_decimal_mark(text: str) -> str:
    """A number that is written with a point, as the region writes it."""
    return text.replace(".", region_of_marks().decimal) if "." in text else text


def text_to_number(text: str) -> float | None:
    """The number, amount, percentage, fraction, date or time that the text spells, or None."""
    if len(text) <= SIGNIFICANT_DIGITS and _PLAIN(text) and ("." not in text or region_of_marks().decimal == "."):
        return float(text) + 0.0
    if len(text) > _LONGEST_NUMBER_TEXT or not _HAS_DIGIT(text):
        return None
    if not text.isascii():
        text = text.translate(NARROW_FORMS)
    if not re.fullmatch(_LIKE_AN_AMOUNT, text):
        return text_to_moment(text)
    if not re.search(_REGIONAL, text):
        amount = re.fullmatch(_AMOUNT, text)
        return _amount(amount) if amount else text_to_moment(text)
    region = region_of_marks()
    if amount := re.fullmatch(_AMOUNT, _in_english(text, region)):
        return _amount(amount)
    if re.fullmatch(_AMOUNT, _in_english(text, region.with_other_marks())):
        current().doubt(Doubt.FOREIGN_NUMBER, text)
    return text_to_moment(text)


def english_number(text: str) -> float | None:
    """`text_to_number` for text whose separators are known to be a point and a comma."""
    narrow = text.translate(NARROW_FORMS)
    if "$" in narrow:
        narrow = _in_english(narrow, current().region._replace(decimal=".", group=","))
    amount = re.fullmatch(_AMOUNT, narrow) if len(text) <= _LONGEST_NUMBER_TEXT else None
    return _amount(amount) if amount else text_to_number(text)


def _in_english(text: str, region: Region) -> str:
    """An amount with the marks that `_AMOUNT` knows. A mark that the region does not have spoils it."""
    if region.currency != "$":
        text = text.replace(region.currency, "€")
    if region[1:3] == (".", ","):
        has_dollars = "$" in region.currency or region.code_page in EAST_ASIAN_PAGES
        return text if has_dollars else text.replace("$", "!")
    if region.group.isspace():
        text = re.sub(r"(?<=[0-9])\s(?=[0-9]{3}(?![0-9]*/))", NO_BREAK_SPACE, text)
        text = re.sub(r"(?<![0-9])\s|\s(?![0-9])", " ", text)
    foreign = {mark: "!" for mark in ".,$£¥" if mark != region.currency}
    group = NO_BREAK_SPACE if region.group.isspace() else region.group
    return text.translate(str.maketrans(foreign | {group: ",", region.decimal: "."}))


def _amount(found: re.Match[str]) -> float | None:
    marks = (found["before"] + found["after"]).replace(" ", "")
    sign = "".join(mark for mark in marks if mark in "+-()")
    if sign not in _SIGNS or len(marks) - len(sign) > 1:
        return None
    if found["digits"]:
        size = _decimal(found["digits"].replace(",", ""), int(found["exponent"] or 0))
    elif int(found["denominator"]):
        size = int(found["whole"]) + int(found["numerator"]) / int(found["denominator"])
    else:
        return None
    if "%" in marks:
        size /= 100
    if size >= _TOO_LARGE:
        return None
    return _SIGNS[sign] * size if size >= SMALLEST else 0.0


def _decimal(digits: str, exponent: int) -> float:
    """Digits after the fifteenth are dropped, not rounded."""
    before, _, after = digits.partition(".")
    significant = (before + after).lstrip("0")
    return float(f"0.{significant[:SIGNIFICANT_DIGITS]}e{exponent + len(significant) - len(after)}")
