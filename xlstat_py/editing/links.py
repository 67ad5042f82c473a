"""Fresh values from linked workbooks: taking them, and renewing the copy that the file keeps (ECMA-376, 18.14)."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from ..engine.calculator import Calculator
from ..model.document.parts import Parts
from ..model.document.trees import Element, add_child, child_in_order
from ..model.document.units import encode_units
from ..model.grids import Area
from ..model.links import Supply
from ..model.scope import Scope
from ..model.sheet import Sheet
from ..syntax.addresses import Rect, cell_name
from ..values.cells import Scalar, is_blank
from ..values.errors import ExcelError

_ORDER = "alternateUrls", "sheetNames", "definedNames", "sheetDataSet"


def take_supplies(calculator: Calculator, supplies: dict[str, Supply]) -> None:
    """By the number that formulas give each link."""
    book = calculator.book
    book.supplies = book.supplies | supplies
    book.links.clear()
    calculator.restart()
    # A stored result that cannot be calculated again stands only while nothing has changed.
    book.edited |= any(area.sheet.has_changed(area.rect) for _, areas in _reads(calculator) for area in areas)


def _reads(calculator: Calculator) -> Iterator[tuple[str, list[Area]]]:
    """What formulas read of each workbook that has been supplied."""
    book, read = calculator.book, dict[Sheet, set[Rect]]()
    for block in book.blocks.values() if book.supplies else ():
        for _, sheet, rect in calculator.evaluator.inputs(block, block.rect):
            if sheet.position < 0:
                read.setdefault(sheet, set()).add(sheet.store.clip(rect))
    for number in book.supplies:
        scope = book.link(number) or Scope()
        yield number, [Area(sheet, rect) for sheet in scope.sheets for rect in read.get(sheet, ()) if rect.size]


def uncalculated_inputs(calculator: Calculator) -> list[tuple[str, str, str, bool]]:
    """The cells that formulas read in other workbooks, and that could not be calculated there."""
    supplies = calculator.book.supplies
    if not any(supply.uncalculated for supply in supplies.values()):
        return []
    return [
        described
        for number, areas in _reads(calculator)
        for sheet, rect, described in supplies[number].uncalculated
        if any(area.sheet.name == sheet and area.rect.overlap(rect) for area in areas)
    ]


def _add_cell(row: Element, name: str, value: Scalar) -> None:
    kind = {bool: "b", str: "str", ExcelError: "e"}.get(type(value))
    text = str(int(value)) if isinstance(value, bool) else encode_units(str(value))
    cell = add_child(row, "cell", r=name, **({"t": kind} if kind else {}))
    add_child(cell, "v").text = text if kind else text.removesuffix(".0")


def _add_cells(data: Element, sheet: Sheet, areas: list[Area]) -> None:
    """Those that it had, for charts and validations, and those that formulas read. The rest are not ours to pass on."""
    store = sheet.store
    wanted = ~is_blank(store.stored)
    for area in areas:
        wanted[store.rect_addresses(area.rect)] = True
    addresses = (wanted & ~is_blank(store.values)).nonzero()[0]
    rows, cols = store.positions(addresses)
    order = np.lexsort((cols, rows))
    cells = zip(
        rows[order].tolist(), cols[order].tolist(), sheet.pool.unbox_all(store.values[addresses[order]]), strict=True
    )
    for number, found in groupby(cells, lambda cell: cell[0]):
        row = add_child(data, "row", r=str(number + 1))
        for _, col, value in found:
            _add_cell(row, cell_name(number, col), value)


def _emptied(link: Element, name: str) -> Element:
    section = child_in_order(link, name, _ORDER[: _ORDER.index(name)])
    section[:] = []
    return section


def renew_stored_links(calculator: Calculator, parts: Parts) -> None:
    """In `parts`, a copy of the workbook's."""
    book = calculator.book
    for number, areas in _reads(calculator):
        scope, link = book.link(number), parts.edit(book.link_parts()[number]).find("{*}externalBook")
        if scope is None or link is None:
            continue
        old = [each.get("val", "") for each in link.iterfind("{*}sheetNames/{*}sheetName")]
        for name in link.iterfind("{*}definedNames/{*}definedName"):
            owner = scope.sheet(old[int(name.get("sheetId"))]) if name.get("sheetId") else None
            if owner:
                name.set("sheetId", str(scope.sheets.index(owner)))
            # The format can hold only a range here.
            name.attrib.pop("refersTo", None)
            if (defined := scope.name(name.get("name", ""), owner)) and defined.formula.startswith(("'", "#REF!")):
                name.set("refersTo", f"={defined.formula}")
        names, cells = _emptied(link, "sheetNames"), _emptied(link, "sheetDataSet")
        for at, sheet in enumerate(scope.sheets):
            add_child(names, "sheetName", val=sheet.name)
            data = add_child(cells, "sheetData", sheetId=str(at), **({"refreshError": "1"} if sheet.link_state else {}))
            _add_cells(data, sheet, [area for area in areas if area.sheet is sheet])
