"""Keep a new report from breaking the formulas that read the one it replaces."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..model.book import Book
from ..syntax import tree
from ..syntax.addresses import Rect
from ..syntax.parser import parse_stored
from ..syntax.shape import Shape
from ..values.errors import InputError


def _named_by(shape: Shape) -> Iterator[str]:
    """Its sheets, each with `!`, and its defined names."""
    for node in tree.walk(shape.tree) if shape.tree is not None else ():
        prefix = getattr(node, "prefix", None)
        if prefix and not prefix.book:
            yield from (f"{sheet}!" for sheet in (prefix.sheet, prefix.last_sheet) if sheet)
        if isinstance(node, tree.Name):
            yield node.name


def refuse_broken_references(book: Book, sheets: Iterable[str], names: Iterable[str]) -> None:
    """`sheets` and `names` are those of the old report that the new one lacks, and `book` is without both reports."""
    lost = {f"{sheet}!".lower() for sheet in sheets} | {name.lower() for name in names}
    if not lost:
        return
    users = {b.shape: b.sheet.label(Rect.cell(*b.rect[:2])) for b in reversed(book.blocks.values())}
    users |= {parse_stored(name.formula): f"the name {name.name}" for name in book.names.values()}
    for shape, user in users.items():
        for named in _named_by(shape):
            if named.lower() in lost:
                raise InputError(
                    f"{user} reads {named.removesuffix('!')}, which the new report would not have; "
                    "keep that part in --only, or change the formula"
                )
