"""The names and functions that a formula uses, itself or through defined names."""

from __future__ import annotations

from ...model.book import Book
from ...model.sheet import Sheet
from ...syntax import tree
from ...syntax.parser import parse_stored
from ...syntax.shape import Shape


def mentions(book: Book, shape: Shape, sheet: Sheet) -> set[str]:
    """In lower case."""
    seen: set[tuple[str, Sheet]] = set()
    work = [(shape, sheet)]
    while work:
        shape, sheet = work.pop()
        for node in tree.walk(shape.tree) if shape.tree is not None else ():
            if isinstance(node, tree.Name | tree.Call):
                prefix = getattr(node, "prefix", None)
                key = node.name.lower(), (prefix and book.sheet(prefix.sheet or "")) or sheet
                if key not in seen and (defined := book.name(*key)):
                    work.append((parse_stored(defined.formula), key[1]))
                seen.add(key)
    return {name for name, _ in seen}
