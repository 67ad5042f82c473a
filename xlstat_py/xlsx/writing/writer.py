"""The model's results back into its package."""

from __future__ import annotations

import posixpath
from functools import cache
from typing import IO

from lxml import etree

from ...model.book import Book, DefinedName
from ...model.document.trees import Element, add_child, child_in_order
from ..package import APPLICATION
from ..reading.reader import Source
from ..reading.sheets import SheetSource
from ..reading.strings import encode_units
from ..revision import SPREADSHEET_TYPE, Revision
from ..sheet_writer import SheetWriter
from .metadata import dynamic_array_index

_EMPTY_SHEET = b'<worksheet xmlns="%b"><dimension ref="A1"/><sheetData></sheetData></worksheet>'
_BEFORE_NAMES = ("sheets", "functionGroups", "externalReferences")


def add_sheet_part(revision: Revision, workbook_part: str, name: str) -> str:
    pattern = posixpath.join(posixpath.dirname(workbook_part), "worksheets/sheet{}.xml")
    part, link_id = revision.add(workbook_part, "worksheet", pattern, SPREADSHEET_TYPE.format("worksheet"), None)
    tabs = revision.tree(workbook_part).find("{*}sheets")
    number = max([int(tab.get("sheetId", 0)) for tab in tabs], default=0) + 1
    tab = add_child(tabs, "sheet", name=encode_units(name), sheetId=str(number))
    tab.set(f"{{{revision.relationship_namespace()}}}id", link_id)
    return part


def define_name(root: Element, position: int | None, name: DefinedName) -> Element:
    """`position` is that of the sheet to which the name belongs, if any."""
    names = child_in_order(root, "definedNames", _BEFORE_NAMES)
    scope = {} if position is None else {"localSheetId": str(position)}
    key = name.name.lower(), scope.get("localSheetId")
    same = [found for found in names if (found.get("name", "").lower(), found.get("localSheetId")) == key]
    element = same[0] if same else add_child(names, "definedName", None, name=name.name, **scope)
    element.text = encode_units(name.formula)
    return element


def write_package(book: Book, source: Source, target: IO[bytes], has_placeholders: bool) -> None:
    """Every cell must be up to date. `has_placeholders` says that some hold an error in place of their result."""
    package, revision = source.package, Revision(source.package)

    @cache
    def dynamic_mark() -> bytes:
        return b' cm="%d"' % dynamic_array_index(revision, source.part)

    # Beside macros, a bare TEXTJOIN that Excel stored is one of them.
    may_be_macros = package.related(source.part, "vbaProject") and not book.has_placeholders
    unprefixed = set() if may_be_macros else {b.shape for b in book.blocks.values() if b.shape.lacks_prefix}
    for sheet in book.sheets:
        if sheet.is_worksheet and sheet not in source.sheets:
            added = SheetSource(add_sheet_part(revision, source.part, sheet.name))
            empty = _EMPTY_SHEET % etree.QName(revision.tree(source.part)).namespace.encode()
            revision.parts[added.part] = SheetWriter(book, sheet, added, dynamic_mark, unprefixed).pieces(empty)
        elif sheet.has_formulas or sheet.edits:
            own = source.sheets[sheet]
            writer = SheetWriter(book, sheet, own, dynamic_mark, unprefixed)
            if writer.changed.any():
                revision.parts[own.part] = writer.pieces(b"" if own.xml else package.read(own.part))
    for (owner, key), name in book.names.items():
        if source.names.get((owner, key)) != name:
            define_name(revision.tree(source.part), owner.position if owner else None, name)
    if any(sheet.edits and sheet.has_formulas for sheet in source.sheets):
        # Excel repairs a chain that names a cell without a formula, and builds a missing one without a word.
        for link in package.relationships(source.part):
            if link.kind == "calcChain":
                revision.remove(source.part, link.id)
    # Each program that saves the file writes its own name here, so the results never pass for Excel's.
    child_in_order(revision.tree(source.part), "fileVersion", ()).set("appName", APPLICATION)
    if has_placeholders:
        child_in_order(revision.tree(source.part), "calcPr", (*_BEFORE_NAMES, "definedNames")).set(
            "fullCalcOnLoad", "1"
        )
    revision.write(target)
