"""A worksheet's part: its rows, spliced or written whole, inside its outline."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from itertools import chain

from lxml import etree

from ...model.book import Book
from ...model.document.order import section
from ...model.document.parts import Parts
from ...model.document.trees import Element, add_child, namespace_of, serialize
from ...model.formats import Lines
from ...model.runs import UNSET
from ...model.sheet import Sheet
from ...syntax.address_text import parse_range
from ...syntax.addresses import MAX_COLS, Rect
from ...syntax.shape import Shape
from ..package import Deflated, deflate
from ..reading.sources import SheetSource, Source
from .metadata import dynamic_array_index
from .shared_strings import first_shared_strings
from .speller import Saving
from .splicing import Changes, Splicer
from .whole_sheet import whole_rows

_DIMENSION = re.compile(rb'(<(?:\w+:)?dimension ref=")([A-Z0-9:]+)')


def _write_columns(outline: Element, columns: Lines) -> None:
    etree.strip_elements(outline, "{*}cols")
    default = outline.xpath("*[local-name()='sheetFormatPr']/@defaultColWidth") or ["9.140625"]
    for left, right, kind in columns.runs.spans(0, MAX_COLS):
        if kind != UNSET:
            # Excel hides a column that states no width.
            attributes = {"width": default[0]} | columns.of_kind(kind)
            add_child(section(outline, "cols"), "col", min=str(left + 1), max=str(right), **attributes)


def _around_rows(outline: Element) -> tuple[bytes, bytes]:
    """What stands before the rows and after them. The rows have no prefix, whatever the rest has."""
    body, marker = outline.find("{*}sheetData"), etree.ProcessingInstruction("rows", "here")
    declaration = "" if outline.nsmap.get(None) == namespace_of(body) else f' xmlns="{namespace_of(body)}"'
    outline.replace(body, marker)
    head, _, tail = serialize(outline).partition(etree.tostring(marker))
    return head + f"<sheetData{declaration}>".encode(), b"</sheetData>" + tail


def sheet_parts(
    book: Book, parts: Parts, source: Source, sheets: list[Sheet], unprefixed: set[Shape]
) -> dict[str, Iterable[Deflated]]:
    """By name, those that differ from the file's. `parts` are this save's own, and may be changed."""
    strings = source.strings if len(source.strings.cells) or not book.edited else first_shared_strings(book, parts)
    saving = Saving(book, strings, cache(lambda: b' cm="%d"' % dynamic_array_index(parts, book.part)), unprefixed)
    found = {sheet.part: _sheet_part(saving, parts, sheet, source.sheets.get(sheet.part)) for sheet in sheets}
    return {part: pieces for part, pieces in found.items() if pieces}


def _sheet_part(saving: Saving, parts: Parts, sheet: Sheet, source: SheetSource | None) -> Iterable[Deflated] | None:
    """None if the file's own part still holds."""
    if "columns" in sheet.formats.changed:
        _write_columns(parts.edit(sheet.part), sheet.formats.columns)
    if source is None or sheet.moved or "rows" in sheet.formats.changed:
        rows, added = whole_rows(saving, sheet), None
        section(parts.edit(sheet.part), "dimension").set("ref", str(sheet.used_rect() or Rect.cell(0, 0)))
    else:
        is_edited = parts.is_changed(sheet.part) or bool(sheet.formats.changed)
        if not (is_edited or sheet.has_formulas or sheet.edits):
            return None
        changes = Changes(saving, sheet)
        if not (is_edited or changes.changed.any()):
            return None
        splicer = Splicer(saving, sheet, source, changes)
        rows, added = splicer.rows(), splicer.added
    if source is None or parts.is_changed(sheet.part):
        head, tail = _around_rows(parts.tree(sheet.part))
    else:
        xml = source.scanned()[0]
        head, tail = xml.data[: xml.start], xml.data[xml.end :]
    if added:
        head = _DIMENSION.sub(lambda m: m[1] + str(added.hull(parse_range(m[2].decode()) or added)).encode(), head, 1)
    return chain([deflate(head)], rows, [deflate(tail)])
