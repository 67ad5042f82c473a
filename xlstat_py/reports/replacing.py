"""Replace the sheets of an earlier report, without breaking the formulas that read them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..editing.names import define_name
from ..engine.calculator import Calculator
from ..model.book import Book
from ..model.scope import DefinedName
from ..model.sheet import Sheet
from ..syntax import tree
from ..syntax.address_text import split_sheet
from ..syntax.addresses import Rect, quote_sheet
from ..syntax.parser import parse_stored
from ..syntax.shape import Shape
from ..values.errors import InputError
from .remembering import KEPT

_MARK = "xlstat_sheet_"
"""A hidden name of this kind points at each sheet that may be replaced. It follows the sheet when that is renamed."""
_MARKS = _MARK, f"_{_MARK}"
"""Version 0.1 wrote the second, but Office reserves the names that start with _xl."""


def mark_replaceable(calculator: Calculator, sheets: Iterable[str]) -> None:
    for number, sheet in enumerate(sheets, 1):
        define_name(calculator, f"{_MARK}{number}", f"{quote_sheet(sheet)}!$A$1", hidden=True)


def remove_earlier_report(calculator: Calculator, own_names: Iterable[str]) -> tuple[list[str], list[str]]:
    """Returns the sheets and the names that it had. `own_names` go with the sheets that they point at."""
    book, ours = calculator.book, set(map(str.lower, own_names))

    def sheet_of(name: DefinedName) -> Sheet | None:
        return book.sheet(split_sheet(name.formula)[0] or "")

    # The copy of a sheet gets local copies of the names, and belongs to the user.
    names = [name for (owner, _), name in book.names.items() if owner is None]
    marks = [name for name in names if name.name.startswith(_MARKS)]
    if not marks:
        return [], []
    sheets = set(filter(None, map(sheet_of, marks)))
    names = [
        name for name in names if name.name.lower() in ours and (sheet_of(name) in sheets or "#REF!" in name.formula)
    ]
    book.remove_names(lambda owner, name: owner is None and (name in marks + names or name.name.startswith(KEPT)))
    calculator.forget(book.remove_sheets(sheets))
    calculator.restart()
    return [sheet.name for sheet in sheets], [name.name for name in names]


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
