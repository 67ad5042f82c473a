"""The values of the workbooks that this one links to: those that it stores, or fresh ones that the user supplied."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..syntax.address_text import parse_cell
from ..syntax.addresses import Rect
from ..values.cells import Cells, Ints, Scalar, is_blank, tidy_number
from ..values.errors import ERRORS_BY_TEXT, ExcelError
from ..values.text_pool import TextPool
from .document.parts import Parts, relationship_id
from .document.trees import Element, is_on
from .document.units import decode_units
from .scope import DefinedName, Scope, Table
from .sheet import Sheet


class SuppliedSheet(NamedTuple):
    rows: Ints
    cols: Ints
    cells: Cells


class Supply(NamedTuple):
    """A calculated workbook, as plain data that never changes. Sheets go by their names."""

    pool: TextPool
    sheets: dict[str, SuppliedSheet]
    names: list[tuple[str | None, DefinedName]]
    tables: list[tuple[str, Table]]
    uncalculated: Sequence[tuple[str, Rect, tuple[str, str, str, bool]]]
    """Each with its label, formula and reason, and whether it kept its stored result."""


def link_parts(parts: Parts, workbook_part: str) -> dict[str, str]:
    """The part that holds the stored values of each linked workbook, by the number that formulas give it."""
    found = {link.id: link.part for link in parts.relationships(workbook_part) if link.part in parts}
    listed = parts.tree(workbook_part).iterfind("{*}externalReferences/{*}externalReference") if found else ()
    return {str(number): found[key] for number, key in enumerate(map(relationship_id, listed), 1) if key in found}


def supplied_link(supply: Supply, stored: Scope, pool: TextPool) -> Scope:
    """Its sheets' stored values are those of the link, so that a change can be seen."""
    scope = Scope()
    for name, (rows, cols, cells) in supply.sheets.items():
        store = scope.add(Sheet(name, pool)).store
        store.cover_cells(rows, cols)
        store.put(store.addresses(rows, cols), pool.adopted(cells, supply.pool))
    for old in stored.sheets:
        if (sheet := scope.sheet(old.name)) is None:
            scope.add(Sheet(old.name, pool)).link_state = "unreadable"
            continue
        filled = (~is_blank(old.store.stored)).nonzero()[0]
        sheet.store.cover_cells(*(places := old.store.positions(filled)))
        sheet.store.put_stored(sheet.store.addresses(*places), old.store.stored[filled])
    scope.names = {
        (owner and scope.sheet(owner.name), key): name._replace(formula="#REF!")
        for (owner, key), name in stored.names.items()
    }
    scope.names |= {(scope.sheet(owner) if owner else None, name.name.lower()): name for owner, name in supply.names}
    scope.tables = {t.name.lower(): t._replace(sheet=scope.existing_sheet(home)) for home, t in supply.tables}
    return scope


def _value(cell: Element) -> Scalar:
    kind, text = cell.get("t", "n"), (cell[0].text or "") if len(cell) else None
    if text is None or kind in ("str", "s"):
        return text and decode_units(text)
    if kind == "e":
        return ERRORS_BY_TEXT.get(text, ExcelError.UNKNOWN)
    return text in ("1", "true") if kind == "b" else tidy_number(float(text)) if text else None


def read_link(root: Element, pool: TextPool) -> Scope | None:
    book = root.find("{*}externalBook")
    if book is None:
        return None
    scope, stored = Scope(), {found.get("sheetId"): found for found in book.iterfind("{*}sheetDataSet/{*}sheetData")}
    sheets = [Sheet(found.get("val", ""), pool) for found in book.iterfind("{*}sheetNames/{*}sheetName")]
    for number, sheet in enumerate(sheets):
        data = stored.get(str(number))
        cells = [] if data is None else [cell for cell in data.iter("{*}cell") if cell.get("r")]
        scope.add(sheet)
        if not cells:
            sheet.link_state = "not stored" if data is None else "unreadable" if is_on(data, "refreshError") else None
        if cells:
            rows, cols = np.array([parse_cell(cell.get("r")) for cell in cells]).T
            sheet.store.cover_cells(rows, cols)
            sheet.store.put(sheet.store.addresses(rows, cols), pool.box_all(map(_value, cells)))
            sheet.store.put_stored(slice(None), sheet.store.values)
    for found in book.iterfind("{*}definedNames/{*}definedName"):
        owner = sheets[int(found.get("sheetId"))] if found.get("sheetId") else None
        name = DefinedName(found.get("name", ""), found.get("refersTo", "#NAME?").removeprefix("="))
        scope.names[owner, name.name.lower()] = name
    return scope
