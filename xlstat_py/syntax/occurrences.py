"""Where a formula's text names cells, sheets, tables or defined names, so that those places alone can be changed."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from ..values.errors import REF
from . import tree
from .parser import parse_stored
from .shape import COL, ROW, Shape
from .tokens import tokenize

_ADDRESSES = ("cells", "rows", "cols")


class Occurrence(NamedTuple):
    start: int
    """In the shape's text, with the prefix."""
    middle: int
    end: int
    prefix: tree.Prefix | None
    slots: tuple[tuple[int, ...], tuple[int, ...]]
    """Those of its rows, and of its columns. A cell has one of each, and whole columns have no rows."""
    node: tree.Node | None
    """What it is, unless it is an address."""

    @property
    def is_own(self) -> bool:
        """Whether it is in this workbook, which a file may also call [0]."""
        return self.prefix is None or self.prefix.book in (None, "0")


@lru_cache(maxsize=1 << 13)
def occurrences(shape: Shape) -> list[Occurrence]:
    found = []
    tokens = tokenize(shape.text) if shape.tree is not None else []
    starts = {slot.start: at for at, slot in enumerate(shape.slots)}
    for before, token in zip(tokens[-1:] + tokens, tokens, strict=False):
        has_prefix, end = before.kind == "prefix", token.start + len(token.text)
        # A reference to a deleted sheet may be stored as #REF!A1.
        is_lost = before.text.upper() == REF.value and not token.after_space
        if (has_prefix or token.kind in (*_ADDRESSES, "table", "name")) and not is_lost:
            prefix = getattr(parse_stored(f"{before.text}A1").tree, "prefix", None) if has_prefix else None
            own = [starts[at] for at in range(token.start, end) if at in starts]
            rows, cols = (tuple(at for at in own if shape.slots[at].kind == kind) for kind in (ROW, COL))
            node = parse_stored(token.text).tree if token.kind in ("table", "name") else None
            found.append(
                Occurrence(before.start if has_prefix else token.start, token.start, end, prefix, (rows, cols), node)
            )
    return found


@lru_cache(maxsize=1 << 13)
def replaced(shape: Shape, replacements: tuple[tuple[int, int, str], ...]) -> tuple[Shape, list[int]]:
    """The shape with spans of its text replaced by text without addresses or numbers, and the slots that it keeps."""
    text = shape.text
    for start, end, new in sorted(replacements, reverse=True):
        text = text[:start] + new + text[end:]
    kept = [at for at, slot in enumerate(shape.slots) if not any(a <= slot.start < b for a, b, _ in replacements)]
    return parse_stored(text), kept
