"""Cut a format code into sections, and each section into tokens."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from ..date_names import names_of
from ..errors import VALUE, Fail
from ..regions import US, Region
from .locale_tags import HIJRI, LocaleTag, read_tag
from .spelling import MINUTE

_SYSTEM_DATE, _SYSTEM_TIME = ("f800", "x-sysdate"), ("f400", "x-systime")
COLOUR = r"black|blue|cyan|green|magenta|red|white|yellow|(color|颜色) *[0-9]{1,2}|[黑蓝绿红白黄]色|蓝绿色|洋红色?"
_CONDITION = r"(<=|>=|<>|<|>|=) *([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?) *"


class Part(Enum):
    LITERAL = auto()
    DIGIT = auto()
    """A placeholder: 0, # or ?."""
    POINT = auto()
    COMMA = auto()
    PERCENT = auto()
    SLASH = auto()
    EXPONENT = auto()
    GENERAL = auto()
    TEXT = auto()
    DATE = auto()
    """A run of one letter, such as yyyy or mm."""
    ELAPSED = auto()
    MERIDIEM = auto()
    MINUTE = auto()
    """Minutes and parts of a second are known only from their neighbours, so date layouts make these two."""
    SUBSECOND = auto()


class FormatToken(NamedTuple):
    part: Part
    text: str


_TOKEN = re.compile(
    rf"""(?P<quoted>"[^"]*") | (?P<escaped>\\.) | (?P<space>_.) | (?P<fill>\*.) | (?P<calendar>b[12]) | (?P<end>;)
    | (?P<ELAPSED>\[(?:h+|m+|s+)\]) | (?P<bracket>\[[^\]]*\])
    | (?P<GENERAL>general|g/通用格式) | (?P<MERIDIEM>am/pm|a/p|上午/下午) | (?P<EXPONENT>e[-+])
    | (?P<DATE>y+|m+|d+|h+|s+|e+|g+|b+|a{{3,}}) | (?P<MINUTE>{MINUTE}+)
    | (?P<DIGIT>[0\#?]) | (?P<POINT>\.) | (?P<COMMA>,) | (?P<PERCENT>%) | (?P<SLASH>/) | (?P<TEXT>@)
    | (?P<invalid>["\\_*\[n]) | (?P<LITERAL>.)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.ASCII,
)


@dataclass
class Section:
    """What stands between two semicolons."""

    region: Region = US
    tokens: list[FormatToken] = field(default_factory=list)
    condition: tuple[str, float] | None = None
    locale: LocaleTag = field(default_factory=LocaleTag)
    numerals: int = 0
    """The n of [DBNumn]."""

    def has(self, *parts: Part) -> bool:
        return any(token.part in parts for token in self.tokens)


def sections_of(code: str, region: Region = US) -> list[Section]:
    """Raises #VALUE! for a code that Excel would not accept."""
    pieces: list[list[re.Match[str]]] = [[]]
    for found in _TOKEN.finditer(code):
        if found.lastgroup == "end":
            pieces.append([])
        else:
            pieces[-1].append(found)
    if len(pieces) > 4:
        raise Fail(VALUE)
    return [_section(piece, region) for piece in pieces]


def _section(matches: list[re.Match[str]], region: Region) -> Section:
    section = Section(region)
    for found in matches:
        kind, text = str(found.lastgroup), found[0]
        if kind == "invalid":
            raise Fail(VALUE)
        if kind == "bracket":
            if (system := text.lower().removeprefix("[$-")[:-1]) in _SYSTEM_DATE + _SYSTEM_TIME:
                names = names_of(region.tag)
                section.tokens = sections_of(names.long_date if system in _SYSTEM_DATE else names.long_time)[0].tokens
                section.locale = LocaleTag(region.tag, genitive=True)
                break
            _read_bracket(section, text[1:-1])
        elif kind == "calendar":
            section.locale = section.locale._replace(calendar=HIJRI) if text[1] == "2" else section.locale
        elif kind in Part.__members__:
            section.tokens.append(FormatToken(Part[kind], text))
        else:
            # There is no column to fill, so * adds nothing.
            shown = {"quoted": text[1:-1], "escaped": text[1:], "space": " "}.get(kind, "")
            section.tokens.append(FormatToken(Part.LITERAL, shown))
    if matches and not section.tokens:
        section.tokens.append(FormatToken(Part.GENERAL, ""))
    return section


def _read_bracket(section: Section, text: str) -> None:
    lower = text.lower()
    if text.startswith("$"):
        currency, _, locale = text[1:].partition("-")
        section.locale = read_tag(locale) if locale else section.locale
        if currency:
            section.tokens.append(FormatToken(Part.LITERAL, currency))
    elif condition := re.fullmatch(_CONDITION, lower):
        section.condition = condition[1], float(condition[2])
    elif re.fullmatch("dbnum[1-4]", lower):
        section.numerals = int(text[-1])
    elif not re.fullmatch(COLOUR, lower):
        raise Fail(VALUE)


def first_of(tokens: list[FormatToken], part: Part) -> int:
    """The index of the first such token, or the length if there is none."""
    return next((at for at, token in enumerate(tokens) if token.part is part), len(tokens))


def text_of(tokens: list[FormatToken]) -> str:
    return "".join(token.text for token in tokens)
