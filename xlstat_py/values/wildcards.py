"""Excel's wildcards: * is any text, ? is any character, and ~ makes the next of these three plain."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate, groupby
from operator import contains

_SPECIAL = frozenset("*?~")
_QUICK_TESTS: dict[str, Callable[[str, str], bool]] = {"x*": str.startswith, "*x": str.endswith, "*x*": contains}


def has_wildcards(text: str) -> bool:
    """Whether the text means anything but itself as a pattern."""
    return not _SPECIAL.isdisjoint(text)


def as_pattern(criterion: str) -> str:
    """In a criterion with neither * nor ?, such as 10~19, a tilde is itself."""
    return criterion if "*" in criterion or "?" in criterion else criterion.replace("~", "~~")


class Pattern:
    """A pattern that ignores case.

    The pieces between stars have fixed lengths, so the earliest place for each is the best one, and nothing is
    tried twice.
    """

    def __init__(self, pattern: str) -> None:
        pieces: list[list[str]] = [[]]
        for token in re.findall(r"~[*?~]|.", pattern, re.DOTALL):
            if token == "*":
                pieces.append([])
            elif token != "~":
                pieces[-1].append("." if token == "?" else re.escape(token[-1]))
        self._pieces = [re.compile(_expression(piece), re.DOTALL | re.IGNORECASE) for piece in pieces]
        self._last_length = len(pieces[-1])

    def matches(self, text: str) -> bool:
        """Whether the pattern covers the whole text."""
        pieces = self._pieces
        if len(pieces) == 1:
            return pieces[0].fullmatch(text) is not None
        tail = len(text) - self._last_length
        head = pieces[0].match(text, 0, tail) if tail >= 0 else None
        return bool(head and pieces[-1].match(text, tail) and _follow(pieces[1:-1], text, head.end(), tail))

    def search(self, text: str, start: int = 0) -> int:
        """The first index from `start` on at which the pattern begins, or -1."""
        head = self._pieces[0].search(text, start)
        return head.start() if head and _follow(self._pieces[1:], text, head.end(), len(text)) else -1


def _expression(piece: list[str]) -> str:
    """A run of question marks is one step, however long it is."""
    runs = ["".join(run) for _, run in groupby(piece, ".".__eq__)]
    return "".join(f".{{{len(run)}}}" if run.startswith("..") else run for run in runs)


def _follow(pieces: list[re.Pattern[str]], text: str, start: int, end: int) -> bool:
    for piece in pieces:
        found = piece.search(text, start, end)
        if not found:
            return False
        start = found.end()
    return True


@lru_cache(maxsize=1024)
def wildcard(pattern: str) -> Pattern:
    return Pattern(pattern)


def _caseless(text: str) -> str:
    """Equal wherever a pattern finds letters equal, and it takes the Turkish ones for an i."""
    return text.lower() if text.isascii() else text.replace("İ", "i").replace("ı", "i").casefold()


class SearchableTexts:
    """Many texts to try patterns on. One scan for a pattern's longest plain part rules out most of them."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        folded = list(map(_caseless, texts))
        self._joined = "\n".join(folded) + "\n" * bool(texts)
        self._starts = [0, *accumulate(len(text) + 1 for text in folded)]

    def matching(self, pattern: str) -> Iterator[int]:
        """The indexes of the texts that the pattern covers, in order."""
        plain = _caseless(max(re.split(r"[*?~]", pattern), key=len))
        # Compiling a pattern costs more than the scan, and the usual ones need only a test of the text's ends.
        quick = _QUICK_TESTS.get(pattern.lower().replace(plain, "x", 1)) if plain and pattern.isascii() else None
        found = self._joined.find(plain)
        while 0 <= found < len(self._joined):
            index = bisect_right(self._starts, found) - 1
            text = self.texts[index]
            if quick(text.lower(), plain) if quick and text.isascii() else wildcard(pattern).matches(text):
                yield index
            found = self._joined.find(plain, self._starts[index + 1])
