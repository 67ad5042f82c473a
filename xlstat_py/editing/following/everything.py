"""Plan how a whole workbook follows a change."""

from __future__ import annotations

from ...model.book import Book
from ...model.sheet import Sheet
from ...syntax.rewriting import Change
from ...values.errors import InputError
from .anchors import follow_anchors, follow_vml
from .blocks import follow_blocks
from .formulas import follow_sheet_formulas, follow_workbook_formulas
from .plan import Plan
from .ranges import follow_sheet_ranges
from .rules import follow_rules
from .tables import follow_table, follow_table_formulas

_CANNOT_FOLLOW = {
    "revisionHeaders": "a history of tracked changes",
    "xlMacrosheet": "an Excel 4 macro sheet",
    "xlIntlMacrosheet": "an Excel 4 macro sheet",
}


def follow_sheet(plan: Plan, sheet: Sheet) -> None:
    """All that is attached to one sheet."""
    move = plan.change.move if sheet.name.lower() == plan.change.sheet else None
    follow_sheet_formulas(plan, sheet)
    follow_rules(plan, sheet)
    follow_vml(plan, sheet)
    for table in plan.book.tables_of(sheet):
        if move is None or follow_table(plan, table, move):
            follow_table_formulas(plan, table)
    if move:
        follow_sheet_ranges(plan, sheet, move)
        follow_anchors(plan, sheet, move)
    plan.later("", sheet.reread)


def planned(book: Book, change: Change) -> Plan:
    """Raises InputError for a change that Excel refuses, or that something could not follow."""
    plan, links = Plan(book, change), book.parts.relationships(book.part)
    for link in links:
        if link.kind in _CANNOT_FOLLOW:
            raise InputError(f"the workbook has {_CANNOT_FOLLOW[link.kind]}, which could not follow this edit")
    follow_blocks(plan, book.blocks.values())
    for sheet in book.sheets:
        if sheet.part:
            follow_sheet(plan, sheet)
    follow_workbook_formulas(plan)
    # This lists the cells of cube and real-time functions. Excel makes it anew.
    if lists := [link.id for link in links if link.kind == "volatileDependencies"]:
        plan.later("", lambda: book.parts.unlink(book.part, lists))
    return plan
