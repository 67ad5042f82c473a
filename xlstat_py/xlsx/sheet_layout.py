"""The facts about a sheet's layout that formulas can see: merged cells, filters, widths and rules of calculation."""

from __future__ import annotations

from collections.abc import Iterable

from ..model.document.trees import Element, is_on
from ..model.sheet import Sheet
from ..syntax.address_text import parse_range
from ..syntax.addresses import Rect


def _read_widths(sheet: Sheet, root: Element) -> None:
    """A stored width includes the padding, which is 5 pixels of the usual font's 7."""
    for found in root.iterfind("{*}sheetFormatPr"):
        stated = found.get("defaultColWidth")
        sheet.default_width = float(stated) - 5 / 7 if stated else float(found.get("baseColWidth", 8))
    for found in root.iterfind("{*}cols/{*}col[@width]"):
        width = 0.0 if is_on(found, "hidden") else max(float(found.get("width")) - 5 / 7, 0.0)
        sheet.column_widths.append((int(found.get("min", 1)) - 1, int(found.get("max", 1)), width))


def _ranges(elements: Iterable[Element]) -> list[Rect]:
    """Libraries write whatever their users give them, whole columns included."""
    return [rect for found in elements if (rect := parse_range(found.get("ref", "")))]


def filtered_ranges(root: Element) -> list[Rect]:
    """The range of a sheet's or a table's filter, if it is set on any column."""
    return _ranges(found for found in root.iterfind("{*}autoFilter") if found.find("{*}filterColumn/*") is not None)


def read_layout(sheet: Sheet, root: Element) -> None:
    sheet.merged, sheet.filtered = _ranges(root.iterfind("{*}mergeCells/{*}mergeCell")), filtered_ranges(root)
    sheet.lotus_rules = is_on(root.find("{*}sheetPr"), "transitionEvaluation")
    _read_widths(sheet, root)
