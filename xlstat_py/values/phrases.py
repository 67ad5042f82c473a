"""Small pieces of text, for messages and formulas."""

from __future__ import annotations

from collections.abc import Sequence


def nearest(typed: str, known: list[str]) -> str:
    """The end of a message about a name that does not exist."""
    from difflib import get_close_matches

    spellings = {name.lower(): name for name in known}
    close = get_close_matches(typed.lower(), spellings, 1, 0.6)
    return f"; did you mean {spellings[close[0]]!r}?" if close else ""


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Sequence[object], most: int = 12) -> str:
    return ", ".join(map(str, names[:most])) + ", …" * (len(names) > most)


def quoted(text: str) -> str:
    """Text as a formula spells it."""
    return '"' + text.replace('"', '""') + '"'
