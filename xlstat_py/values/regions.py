"""The settings of the computer that Excel runs on which change what formulas give."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

WINDOWS_WESTERN, MAC_WESTERN = "cp1252", "mac_roman"
CHINESE, TRADITIONAL_CHINESE, JAPANESE, KOREAN = EAST_ASIAN_PAGES = "gbk", "cp950", "cp932", "cp949"
MONTH_FIRST, DAY_FIRST, YEAR_FIRST = "mdy", "dmy", "ymd"
NO_BREAK_SPACE = "\xa0"

LOGICAL_WORDS = {
    "en": ("FALSE", "TRUE"),
    "cs": ("NEPRAVDA", "PRAVDA"),
    "da": ("FALSK", "SAND"),
    "de": ("FALSCH", "WAHR"),
    "es": ("FALSO", "VERDADERO"),
    "fi": ("EPÄTOSI", "TOSI"),
    "fr": ("FAUX", "VRAI"),
    "hu": ("HAMIS", "IGAZ"),
    "it": ("FALSO", "VERO"),
    "nb": ("USANN", "SANN"),
    "nl": ("ONWAAR", "WAAR"),
    "pl": ("FAŁSZ", "PRAWDA"),
    "pt": ("FALSO", "VERDADEIRO"),
    "ru": ("ЛОЖЬ", "ИСТИНА"),
    "sv": ("FALSKT", "SANT"),
    "tr": ("YANLIŞ", "DOĞRU"),
}
ANY_LOGICAL = {word: bool(at) for words in LOGICAL_WORDS.values() for at, word in enumerate(words)}


class Region(NamedTuple):
    """The defaults are those of English (US) Windows with East Asian editing turned on."""

    tag: str = "en-US"
    """It also gives the names of months and days."""
    decimal: str = "."
    group: str = ","
    order: str = MONTH_FIRST
    date_separator: str = "/"
    letters: str = "ymdhms"
    """What TEXT takes for a year, a month, a day, an hour, a minute and a second."""
    currency: str = "$"
    amounts: tuple[str, str] = ("¤#", "(¤#)")
    """How DOLLAR places the currency and the digits, for a positive and for a negative number."""
    currency_places: int = 2
    code_page: str = WINDOWS_WESTERN
    """Python's name for the encoding that CHAR and CODE count in."""
    double_byte: bool = True
    """Whether LENB and the other byte functions count an East Asian character as two."""
    excel_language: str = "en"
    """That of Excel's menus, which need not be the computer's. It gives the words for TRUE and FALSE."""
    bare_weekdays: bool = True
    """Whether the format `aaa` gives a Chinese Monday as 一, as older Excels do, or as 周一."""

    @property
    def language(self) -> str:
        return self.tag.partition("-")[0]

    @property
    def logicals(self) -> tuple[str, str]:
        return LOGICAL_WORDS.get(self.excel_language, LOGICAL_WORDS["en"])

    @property
    def short_date(self) -> str:
        """The code of a cell with Excel's plain date format."""
        if self.order == YEAR_FIRST:
            return "yyyy/m/d" if self.language == "zh" else "yyyy/mm/dd"
        return "dd/mm/yyyy" if self.order == DAY_FIRST else "m/d/yyyy"

    def with_other_marks(self) -> Region:
        """Users may change the separators, in Windows or in Excel."""
        return self._replace(decimal=",", group=".") if self.decimal == "." else self._replace(decimal=".", group=",")

    def with_other_order(self) -> Region:
        return self._replace(order=MONTH_FIRST if self.order == DAY_FIRST else DAY_FIRST)

    def __str__(self) -> str:
        order = {MONTH_FIRST: "month", DAY_FIRST: "day", YEAR_FIRST: "year"}[self.order]
        return f"{self.tag} (decimal {'point' if self.decimal == '.' else 'comma'}, {order} first)"


US = Region()


class Doubt(Enum):
    """A question that a file may leave open. Each is raised only by a value whose result hangs on it."""

    ORDER = "which of the day and the month comes first"
    FOREIGN_NUMBER = "whether it has a decimal comma"
    """Raised by text that is a number only with the other decimal mark."""
    MARKS = "whether it has a decimal point or a decimal comma"
    """Raised by any use of the marks, where both are likely."""
    LETTERS = "which letters its date formats have"


class Finding(NamedTuple):
    region: Region = US
    reason: str = "nothing shows another"
    doubts: frozenset[Doubt] = frozenset()
