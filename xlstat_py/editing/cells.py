"""Change what cells hold."""

from __future__ import annotations

from ..engine.calculator import Calculator
from ..engine.compiling.compiler import Compiler
from ..engine.scenarios.what_if import collapse_spill
from ..model.blocks import Mode, owners_in
from ..model.sheet import Sheet
from ..syntax.addresses import Rect
from ..syntax.parser import parse
from ..syntax.shape import Shape
from ..syntax.spelling import StoredSpelling
from ..values.cells import PENDING_CELL, Cells, bits
from ..values.errors import InputError
from . import refusals

MAX_FORMULA_LENGTH = 8192


def typed_shape(calculator: Calculator, sheet: Sheet, rect: Rect, formula: str, *, to_store: bool = True) -> Shape:
    """Parse a formula as a user types it, and return it as a file has to store it.

    A defined name's formula comes with a sheet that is not in the workbook. One that is only to be evaluated is
    not held to Excel's limits on what a file may contain.
    """
    book, programs, text = calculator.book, calculator.evaluator.programs, formula.strip().removeprefix("=")
    if len(text) > MAX_FORMULA_LENGTH:
        raise InputError(f"a formula may have at most {MAX_FORMULA_LENGTH:,} characters")
    shape = parse(text)
    table = next((t.name for t in book.tables.values() if t.sheet is sheet and t.rect.overlap(rect)), "")
    stored = StoredSpelling(
        shape, lambda name: bool(programs.function(name)), lambda name: bool(book.name(name, sheet)), table
    )
    shape = shape if stored.text == text else parse(stored.text)
    assert shape.tree is not None
    compiler = Compiler(programs, book, sheet, False)
    refusals.check_calculable(compiler, shape.tree)
    if to_store:
        refusals.check_storable(compiler, shape.tree, sheet.position >= 0)
    return shape


def require_worksheet(sheet: Sheet) -> None:
    if not sheet.is_worksheet:
        raise InputError(f"{sheet.name!r} is not a worksheet")


def check_editable(calculator: Calculator, sheet: Sheet, rect: Rect) -> None:
    require_worksheet(sheet)
    for table in calculator.book.tables.values():
        top, left, _, right = table.rect
        if table.sheet is sheet and rect.overlap(Rect(top, left, top + table.header_rows, right)):
            raise InputError(f"it is in the header of table {table.name}, whose columns cannot be renamed")
    for block in filter(None, map(calculator.book.blocks.get, owners_in(sheet, rect))):
        if block.mode in (Mode.ARRAY, Mode.DATA_TABLE) and block.rect.overlap(rect) != block.rect:
            raise InputError(f"it is part of the array in {block.rect}, which can only be changed as a whole")


def _make_way(calculator: Calculator, sheet: Sheet, rect: Rect) -> None:
    check_editable(calculator, sheet, rect)
    for block in filter(None, map(calculator.book.blocks.get, owners_in(sheet, rect))) if sheet.has_arrays else ():
        if block.mode is Mode.DYNAMIC:
            sheet.edits.add(block.rect)
            collapse_spill(calculator, block)


def set_values(calculator: Calculator, sheet: Sheet, rect: Rect, cells: Cells) -> None:
    store = sheet.store
    if not any(owners_in(sheet, rect)) and (bits(store.window(store.values, rect)) == bits(cells)).all():
        return
    _make_way(calculator, sheet, rect)
    calculator.forget(calculator.book.fill(sheet, rect, cells))
    if calculator.book.precision_as_displayed:
        sheet.round_as_displayed(rect)
    calculator.changed(sheet, rect)


def set_formula(calculator: Calculator, sheet: Sheet, rect: Rect, shape: Shape, mode: Mode | None = None) -> None:
    """Without a mode, one cell's formula is dynamic if it could spill, and a range is filled with plain copies."""
    if mode is None:
        may_spill = rect.size == 1 and calculator.evaluator.programs.formula(shape, sheet, Mode.PLAIN).may_spill
        mode = Mode.DYNAMIC if may_spill else Mode.PLAIN
    _make_way(calculator, sheet, rect)
    sheet.store.cover(rect)
    block = calculator.book.new_block(sheet, rect, shape, shape.params_at(rect.top, rect.left), mode)
    calculator.forget(calculator.book.fill(sheet, rect, PENDING_CELL, block.number))
    calculator.stale.blocks[block.number] = rect
    calculator.changed(sheet, rect)
