"""The values that a workbook stores of the workbooks it links to. The linked files are never opened."""

from __future__ import annotations

import numpy as np

from ..syntax.address_text import parse_cell
from ..values.cells import Scalar, tidy_number
from ..values.errors import ERRORS_BY_TEXT, ExcelError
from ..values.text_pool import TextPool
from .document.trees import Element, is_on
from .document.units import decode_units
from .scope import DefinedName, Scope
from .sheet import Sheet


def _value(cell: Element) -> Scalar:
    kind, text = cell.get("t", "n"), cell.findtext("{*}v")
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
        cells = [] if data is None else data.findall("{*}row/{*}cell[@r]")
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
