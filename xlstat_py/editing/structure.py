"""Insert and delete rows, columns and cells."""

from __future__ import annotations

from ..engine.calculator import Calculator
from ..model.blocks import Mode
from ..model.sheet import Sheet
from ..syntax.addresses import MAX_COLS, MAX_ROWS, Rect
from ..syntax.moves import LIMITS, Move, with_span
from ..syntax.rewriting import Change
from ..values.cells import is_blank
from ..values.errors import InputError
from .cells import require_worksheet
from .following.everything import planned
from .following.plan import Plan
from .following.tables import lost_in

WHOLE_SHEET = Rect(0, 0, MAX_ROWS, MAX_COLS)


def holds_anything(sheet: Sheet, rect: Rect) -> bool:
    store = sheet.store
    rect = store.clip(rect)
    return rect.size > 0 and not is_blank(store.window(store.values, rect)).all()


def drop_stored_results(calculator: Calculator, sheet: Sheet, rect: Rect) -> None:
    """Of the formulas that read cells which are about to go. Nothing would show later that their inputs had changed."""
    store = sheet.store
    if (used := store.clip(rect)).size and not is_blank(store.window(store.stored, used)).all():
        for block, _ in calculator.stale.dependents.of(sheet, rect):
            block.stored_rect = None


def carry_out(calculator: Calculator, plan: Plan) -> None:
    book = calculator.book
    before = list(book.blocks.values())
    plan.carry_out()
    book.edited = book.formulas_left_their_cells = True
    calculator.forget(block for block in before if block.number not in book.blocks)
    calculator.restart()


def move_cells(calculator: Calculator, sheet: Sheet, move: Move) -> None:
    require_worksheet(sheet)
    book, limit = calculator.book, LIMITS[move.axis]
    if move.by > 0:
        at_the_end = with_span(move.zone, move.axis, max(limit - move.by, move.at), limit)
        if move.at + move.by > limit or (move.shifts and holds_anything(sheet, at_the_end)):
            raise InputError("it would push cells off the sheet")
    plan = planned(book, Change(sheet.name.lower(), move, lost_in(book.tables_of(sheet), move)))
    if move.by < 0:
        book.lost_cells = True
        drop_stored_results(calculator, sheet, move.zone)
    for block in book.blocks_of(sheet) if sheet.has_arrays else ():
        if block.mode is Mode.DYNAMIC and move.splits(block.rect):
            block.resize(Rect.cell(*block.rect[:2]))
            block.stored_rect = None
    if move.shifts:
        sheet.shift(move)
    carry_out(calculator, plan)
    book.read_tables(sheet)
