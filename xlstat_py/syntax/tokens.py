"""Formula text to tokens."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..values.errors import ERRORS_BY_TEXT, InputError
from .addresses import MAX_COLS, MAX_ROWS, column_index

# Names may hold any character beyond ASCII, symbols included.
_LETTER = r"[^\x00-\x40\[\]^`{-\x7f]"
_WORD = r"[^\x00-\x2d/:->@\[\]^`{-\x7f]"
_COL, _ROW = r"\$?[A-Za-z]{1,3}", r"\$?[0-9]{1,7}"
_END = rf"(?!{_WORD}|[(\[!])"
_BRACKETS = r"\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*+\])*+\]"
# Excel stores a column whose name starts with a space as `Table [ Name ]`.
_TOKEN = re.compile(
    rf"""(?P<space>[ \t\r\n]+)
    |(?P<operator><[>=]?|>=?|[-+*/^&=%:@(),;{{}}])
    |(?P<cells>{_COL}{_ROW}(?::{_COL}{_ROW})?{_END})
    |(?P<prefix>(?:'(?:[^']|'')++'|(?:\[[^\[\]]+\])?(?:{_WORD}++(?::{_WORD}++)?)?)!)
    |(?P<rows>{_ROW}:{_ROW}{_END})
    |(?P<cols>{_COL}:{_COL}{_END})
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
    |(?P<text>"(?:[^"]|"")*+")
    |(?P<function>{_LETTER}{_WORD}*+\()
    |(?P<table>(?:{_LETTER}{_WORD}*+(?:\ (?=\[\ ))?)?{_BRACKETS})
    |(?P<name>{_LETTER}{_WORD}*+)
    |(?P<error>(?i:{"|".join(map(re.escape, ERRORS_BY_TEXT))}))
    |(?P<spill>\#)""",
    re.VERBOSE,
)
_NAME = rf"(?P<name>{_LETTER}{_WORD}*)"
COORDINATE = re.compile(r"(\$?)(?:([A-Za-z]+)|([0-9]+))")


class FormulaError(InputError):
    """Text that is not a formula."""


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    after_space: bool


@lru_cache(maxsize=4096)
def _on_the_sheet(reference: str) -> bool:
    return all(
        column_index(letters) < MAX_COLS if letters else 0 < int(digits) <= MAX_ROWS
        for _, letters, digits in COORDINATE.findall(reference)
    )


def tokenize(text: str) -> list[Token]:
    """The tokens, closed by one of kind `end`. An operator's kind is its own text."""
    tokens: list[Token] = []
    at, spaced = 0, False
    while at < len(text):
        match = _TOKEN.match(text, at)
        if match and match.lastgroup in ("cells", "rows", "cols") and not _on_the_sheet(match[0]):
            match = re.compile(_NAME).match(text, at)
        if not match:
            what = "a quote that is not closed" if text[at] in "\"'" else f"unexpected {text[at]!r}"
            raise FormulaError(f"{what} at character {at + 1}")
        kind = match.lastgroup or ""
        if kind != "space":
            tokens.append(Token(match[0] if kind == "operator" else kind, match[0], at, spaced))
        at, spaced = match.end(), kind == "space"
    tokens.append(Token("end", "", at, False))
    return tokens
