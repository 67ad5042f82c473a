"""An edit is planned whole before any of it is done, so that a refusal changes nothing."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial

from ...model.book import Book
from ...model.document.trees import Element, local_name
from ...model.document.units import decode_units, encode_units
from ...model.sheet import Sheet
from ...syntax.parser import parse_stored
from ...syntax.rewriting import Change, Rewriter
from ...syntax.shape import Shape
from ...values.errors import InputError

_NEVER_EMPTY = {
    *("mergeCells", "hyperlinks", "ignoredErrors", "protectedRanges", "cellWatches", "rowBreaks", "colBreaks"),
    *("dataValidations", "conditionalFormattings", "sparklines", "sparklineGroups", "ext", "extLst", "tableParts"),
    *("sortState", "scenario", "scenarios", "smartTags", "dataRefs"),
}
parsed = lru_cache(maxsize=1 << 12)(parse_stored)


def remove_element(element: Element) -> None:
    """With any list that it leaves empty, which the schema does not allow."""
    parent = element.getparent()
    if parent is None:
        return
    parent.remove(element)
    if not len(parent) and local_name(parent) in _NEVER_EMPTY:
        remove_element(parent.getparent() if local_name(parent) == "sparklines" else parent)
    recount(parent)


def recount(parent: Element) -> None:
    if parent.get("count"):
        parent.set("count", str(len(parent)))
    if parent.get("manualBreakCount"):
        parent.set("manualBreakCount", str(len(parent.findall("*[@man]"))))


class Plan:
    def __init__(self, book: Book, change: Change) -> None:
        self.book, self.parts, self.change = book, book.parts, change
        self._steps: list[tuple[str, Callable[[], object]]] = []

    def rewriter(self, home: Sheet | None, table: str = "") -> Rewriter:
        """For formulas on a sheet, or for those of the whole workbook."""
        return Rewriter(self.change, home.name.lower() if home else "/", table)

    def require_readable(self, shape: Shape, home: Sheet | None, where: str) -> None:
        """Refuse the edit if a formula that we cannot read may have to follow it."""
        if shape.tree is not None or not shape.text:
            return
        change, text = self.change, shape.text.lower().replace("''", "'")
        renamed = [old for old, new in change.renaming.sheets.items() if new is None or new.lower() != old]
        names = filter(None, [change.sheet, *renamed, *change.renaming.tables, *change.renaming.columns])
        if (home and home.name.lower() == change.sheet) or any(name in text for name in names):
            raise InputError(f"{where} could not follow this edit, since {shape.problem}")

    def rewritten(self, text: str, home: Sheet | None, where: str, floats: bool = False) -> str:
        """A formula that stands in no cell, as the file stores it."""
        shape, rewriter = parsed(decode_units(text)), self.rewriter(home)
        self.require_readable(shape, home, where)
        if not rewriter.concerns(shape):
            return text
        old = shape, shape.params_at(0, 0)
        new, params = rewriter.formula(old, (0, 0), (0, 0), floats=floats)
        return text if (new, params) == old else encode_units(new.render(params, 0, 0))

    def later(self, part: str, step: Callable[[], object]) -> None:
        """`part` is the one whose tree the step changes, if any."""
        self._steps.append((part, step))

    def set(self, part: str, element: Element, attribute: str, value: str) -> None:
        """An empty `attribute` stands for the element's text."""
        if value != (element.get(attribute) if attribute else element.text):
            self.later(
                part, partial(element.set, attribute, value) if attribute else partial(setattr, element, "text", value)
            )

    def remove(self, part: str, element: Element) -> None:
        self.later(part, partial(remove_element, element))

    def carry_out(self) -> None:
        for part, step in self._steps:
            if part:
                self.parts.edit(part)
            step()
        if any(part == self.book.part for part, _ in self._steps):
            self.book.read_names()
