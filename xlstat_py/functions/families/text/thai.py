"""Amounts in Thai words."""

from __future__ import annotations

from ...declaring.registry import function
from .numbers import fixed

_THAI_DIGITS = ["ศูนย์", "หนึ่ง", "สอง", "สาม", "สี่", "ห้า", "หก", "เจ็ด", "แปด", "เก้า"]
_THAI_PLACES = ["", "สิบ", "ร้อย", "พัน", "หมื่น", "แสน"]
_THAI_IRREGULAR_TENS = {1: "", 2: "ยี่"}


def _thai_words(number: int) -> str:
    millions, rest = divmod(number, 1_000_000)
    words = _thai_words(millions) + "ล้าน" if millions else ""
    for place in reversed(range(len(_THAI_PLACES))):
        digit = rest // 10**place % 10
        if place == 0 and digit == 1 and number > 1:
            words += "เอ็ด"
        elif digit:
            words += (_THAI_IRREGULAR_TENS if place == 1 else {}).get(digit, _THAI_DIGITS[digit]) + _THAI_PLACES[place]
    return words


@function("BAHTTEXT")
def bahttext(number: float) -> str:
    """An amount of baht and satang in Thai words."""
    baht, satang = map(int, fixed(abs(number), 2, no_commas=True).split("."))
    if not baht and not satang:
        return _THAI_DIGITS[0] + "บาทถ้วน"
    words = (_thai_words(baht) + "บาท" if baht else "") + (_thai_words(satang) + "สตางค์" if satang else "ถ้วน")
    return "ลบ" + words if number < 0 else words
