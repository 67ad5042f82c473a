"""The language and the calendar that a tag such as [$-804], [$-107041E] or [$-de-DE] asks for."""

from __future__ import annotations

import re
from locale import windows_locale
from typing import NamedTuple

GREGORIAN, JAPANESE, TAIWANESE, KOREAN, HIJRI, THAI = 1, 3, 4, 5, 6, 7
_ALSO_GREGORIAN = (0, 2, 9, 10, 11, 12)
_LANGUAGE_BITS, _FIRST_COUNTRY, _GENITIVE_RUSSIAN = 0x3FF, 0x400, 0xFC19


class LocaleTag(NamedTuple):
    tag: str = ""
    calendar: int = GREGORIAN
    """As Windows numbers them."""
    genitive: bool = False
    names_first_year: bool = False
    """Whether the first year of a Japanese era is 元."""

    @property
    def language(self) -> str:
        return self.tag.partition("-")[0]


def read_tag(text: str) -> LocaleTag:
    """A number has the calendar in its third byte, and a name has it in the number after a comma."""
    name, _, extra = text.lower().partition(",")
    if re.fullmatch("[0-9a-f]{1,8}", name) and not (len(name) == 2 and name.isalpha()):
        calendar, number = divmod(int(name, 16), 0x10000)
        known = windows_locale.get(number) or windows_locale.get(number & _LANGUAGE_BITS | _FIRST_COUNTRY, "")
        name = known.replace("_", "-") + "-x-genlower" * (number == _GENITIVE_RUSSIAN)
    else:
        calendar = int(extra, 16) if re.fullmatch("[0-9a-f]{1,4}", extra) else 0
    name, _, variant = name.partition("-x-")
    language, dash, rest = name.partition("-")
    calendar = GREGORIAN if calendar & 0x7F in _ALSO_GREGORIAN else calendar & 0x7F
    return LocaleTag(language + dash + rest.upper(), calendar, variant == "genlower", variant == "gannen")
