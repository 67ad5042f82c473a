"""Rename, copy and delete sheets."""

from __future__ import annotations

import re
from copy import deepcopy
from itertools import count

from ..engine.calculator import Calculator
from ..model.book import Book
from ..model.document.order import section
from ..model.document.trees import whole_number
from ..model.sheet import Sheet
from ..syntax.renaming import NewNames, Renaming
from ..syntax.rewriting import Change
from ..values.errors import InputError
from .cells import require_worksheet
from .following.blocks import follow_blocks
from .following.everything import follow_sheet, planned
from .following.plan import Plan
from .names import check_sheet_name
from .part_copies import copy_attachments, require_copyable
from .structure import WHOLE_SHEET, carry_out, drop_stored_results


def _all_names(book: Book, sheet: Sheet, new: str | None) -> NewNames:
    return {each.name.lower(): new if each is sheet else each.name for each in book.sheets}


def rename_sheet(calculator: Calculator, sheet: Sheet, name: str) -> None:
    book = calculator.book
    check_sheet_name(book, name, but=sheet)
    plan = planned(book, Change(renaming=Renaming(_all_names(book, sheet, name))))
    book.rename_sheet(sheet, name)
    carry_out(calculator, plan)


def delete_sheet(calculator: Calculator, sheet: Sheet) -> None:
    book = calculator.book
    if not any(book.is_visible(other) for other in book.sheets if other is not sheet):
        raise InputError("a workbook needs at least one visible sheet")
    attached = {link.kind for link in book.parts.relationships(sheet.part)} if sheet.part else set()
    if attached & {"slicer", "timeline", "pivotTable", "table"} and any(
        link.kind in ("slicerCache", "timelineCache") for link in book.parts.relationships(book.part)
    ):
        raise InputError("the workbook's slicers may belong to what is on this sheet, and could not follow")
    calculator.follow()  # It may hold new data for a pivot table.
    tables: NewNames = {table.name.lower(): None for table in book.tables_of(sheet)}
    plan = planned(book, Change(renaming=Renaming(_all_names(book, sheet, None), tables)))
    drop_stored_results(calculator, sheet, WHOLE_SHEET)
    carry_out(calculator, plan)
    calculator.forget(book.remove_sheets([sheet]))
    calculator.restart()


def free_table_id(book: Book) -> int:
    return max([whole_number(book.parts.tree(table.part), "id", 0) for table in book.tables.values()], default=0) + 1


def _rename_tables(book: Book, sheet: Sheet) -> NewNames:
    """Those of a copy, which still have the names of the originals."""
    names: NewNames = {}
    taken, first_id = {*book.tables, *[key for _, key in book.names]}, free_table_id(book)
    for number, part in enumerate(book.parts.related(sheet.part, "table"), first_id):
        root = book.parts.edit(part)
        old = root.get("displayName") or root.get("name", "")
        stem = re.sub(r"_\d+$", "", old)
        names[old.lower()] = new = next(n for copy in count(2) if (n := f"{stem}_{copy}").lower() not in taken)
        taken.add(new.lower())
        root.attrib.update({"id": str(number), "name": new, "displayName": new})
    book.read_tables(sheet)
    return names


def _copy_names(plan: Plan, original: Sheet, copy: Sheet) -> None:
    """As in Excel, the copy gets its own of the sheet's names, and of the workbook's that lead to the sheet."""
    book = plan.book
    own = {key for owner, key in book.names if owner is original}
    for element in book.name_elements():
        text, scope = element.text or "", element.get("localSheetId")
        is_shared = scope is None and element.get("name", "").lower() not in own
        new = (
            plan.rewritten(text, copy, f"the name {element.get('name')}")
            if is_shared or scope == str(original.position)
            else text
        )
        if scope == str(original.position) or new != text:
            section(book.parts.edit(book.part), "definedNames").append(added := deepcopy(element))
            added.text = new
            added.set("localSheetId", str(copy.position))
    book.read_names()


def copy_sheet(calculator: Calculator, original: Sheet, name: str) -> None:
    """It goes after the last sheet. What named the original on it names the copy."""
    book = calculator.book
    require_worksheet(original)
    check_sheet_name(book, name)
    require_copyable(book.parts, original.part)
    renaming = Renaming(
        {original.name.lower(): name}, {table.name.lower(): table.name for table in book.tables_of(original)}
    )
    # Planned for the original and dropped, this raises whatever would stop the copy half-way.
    planned(book, Change(renaming=renaming))
    copy = book.add_sheet(name)
    copy_attachments(book.parts, original.part, copy.part)
    book.copy_cells(original, copy)
    plan = Plan(book, Change(renaming=Renaming(renaming.sheets, _rename_tables(book, copy))))
    follow_blocks(plan, book.blocks_of(copy))
    follow_sheet(plan, copy)
    _copy_names(plan, original, copy)
    carry_out(calculator, plan)
