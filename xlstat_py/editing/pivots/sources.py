"""Where a pivot cache takes its data from, and whether that has changed."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ...engine.calculator import Calculator
from ...model.book import Book
from ...model.document.parts import Parts, part_key, relationship_id
from ...model.document.trees import Element, parse_streaming
from ...model.document.units import decode_units
from ...model.grids import Area
from ...model.sheet import Sheet
from ...syntax.addresses import quote_sheet
from ...values.cells import PENDING_CELL, Cells, blank_cells, is_blank, is_pending
from ...values.comparison import LAST_DIGITS, agree

_MODEL_TABLE = "_xlcn."
"""Starts the hidden names of the ranges that feed the data model."""


class Unsupported(Exception):
    """Why a pivot table cannot be refreshed, as a clause."""


class Placed(NamedTuple):
    """A pivot table."""

    sheet: Sheet
    part: str


class _Found(Exception):
    pass


def pivots_by_cache(book: Book) -> dict[str, list[Placed]]:
    found = defaultdict(list)
    for sheet in book.sheets:
        for part in book.parts.related(sheet.part, "pivotTable") if sheet.part else ():
            for cache in book.parts.related(part, "pivotCacheDefinition")[:1]:
                found[part_key(cache)].append((cache, Placed(sheet, part)))
    return {pivots[0][0]: [placed for _, placed in pivots] for pivots in found.values()}


def _cache_source(parts: Parts, cache: str) -> Element:
    """The items that follow it may be many, so they are not parsed."""

    def stop(element: Element) -> None:
        raise _Found(element)

    if parts.is_changed(cache):
        return parts.tree(cache).find("{*}cacheSource")
    try:
        parse_streaming(parts.read(cache), cache, "cacheSource", stop)
    except _Found as found:
        return found.args[0]
    return None


def source_formulas(book: Book, cache: str) -> list[str]:
    """Those of the ranges of this workbook that feed the cache."""
    source = _cache_source(book.parts, cache)
    if source is None:
        return []
    if source.get("type") == "external":
        names = [name.formula for (_, key), name in book.names.items() if key.startswith(_MODEL_TABLE)]
        return names if names and b"cacheHierarchy" in book.parts.read(cache) else []
    formulas = []
    for each in source.iter("{*}worksheetSource", "{*}rangeSet"):
        cells, sheet = decode_units(each.get("name") or each.get("ref", "")), decode_units(each.get("sheet", ""))
        if not relationship_id(each):
            formulas.append(f"{quote_sheet(sheet)}!{cells}" if sheet and cells.lower() not in book.tables else cells)
    return formulas


def source_areas(calculator: Calculator, formulas: list[str], home: Sheet) -> list[Area]:
    """With their headers. A table's totals are no data."""
    areas = [area for formula in formulas for area in calculator.areas_of(formula, home)]
    for table in calculator.book.tables.values():
        whole = table.rect._replace(bottom=table.rect.bottom - table.totals_rows)
        same = table.rect, whole._replace(top=whole.top + table.header_rows)
        areas = [Area(a.sheet, whole) if a.sheet is table.sheet and a.rect in same else a for a in areas]
    return areas


def data_of(area: Area, layer: Cells) -> Cells:
    """A copy of the cells. One blank row stands for all those at the end."""
    store = area.sheet.store
    cells = store.window(layer, store.clip(area.rect))
    height = int(np.flatnonzero((~is_blank(cells)).any(axis=1)).max(initial=0)) + 1
    data = blank_cells((min(height + 1, area.shape[0]), max(cells.shape[1], 1)))
    data[: min(height, len(cells)), : cells.shape[1]] = cells[:height]
    return data


def stored_data(book: Book, area: Area) -> Cells:
    """Cells for which the file has no result are pending."""
    store = area.sheet.store
    if not book.has_placeholders:
        return data_of(area, store.stored)
    return data_of(area, np.where((store.owners != 0) & (store.stored == 0), PENDING_CELL, store.stored))


def _filled(cells: Cells) -> Cells:
    filled = ~is_blank(cells)
    return cells[filled.any(axis=1)][:, filled.any(axis=0)]


def same_data(old: list[Cells], new: list[Cells], lenient: bool) -> bool:
    """Empty rows and columns make no difference. If `lenient`, nor does a result where the file had none."""

    def same(first: Cells, second: Cells) -> bool:
        return first.shape == second.shape and bool(
            (agree(first, second, LAST_DIGITS, 0.0) | (is_pending(first) & lenient)).all()
        )

    return len(old) == len(new) and all(
        same(a, b) or same(_filled(a), _filled(b)) for a, b in zip(old, new, strict=True)
    )
