"""Change what cells hold."""

from __future__ import annotations

from typing import NamedTuple

from ..engine.calculator import Calculator
from ..engine.compiling.compiler import Compiler
from ..engine.scenarios.what_if import collapse_spill
from ..model.blocks import Block, Mode, owners_in
from ..model.book import Book
from ..model.sheet import Sheet
from ..syntax.addresses import Rect
from ..syntax.parser import parse
from ..syntax.shape import Params, Shape
from ..syntax.spelling import StoredSpelling
from ..values.cells import PENDING_CELL, Cells, bits
from ..values.errors import InputError
from . import refusals

MAX_FORMULA_LENGTH = 8192


class CopiedFormula(NamedTuple):
    shape: Shape
    params: Params
    mode: Mode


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


def check_whole_arrays(book: Book, sheet: Sheet, rect: Rect) -> None:
    for block in filter(None, map(book.blocks.get, owners_in(sheet, rect))) if sheet.has_arrays else ():
        if block.mode in (Mode.ARRAY, Mode.DATA_TABLE) and not rect.holds(block.rect):
            raise InputError(f"it is part of the array in {block.rect}, which can only be changed as a whole")


def check_editable(calculator: Calculator, sheet: Sheet, rect: Rect) -> None:
    """For a change of values alone, as in a scenario."""
    require_worksheet(sheet)
    for table in calculator.book.tables_of(sheet):
        if rect.overlap(table.header):
            raise InputError(f"it is in the header of table {table.name}, which names a column")
    check_whole_arrays(calculator.book, sheet, rect)


def _make_way(calculator: Calculator, sheet: Sheet, rect: Rect) -> None:
    check_whole_arrays(calculator.book, sheet, rect)
    for block in filter(None, map(calculator.book.blocks.get, owners_in(sheet, rect))) if sheet.has_arrays else ():
        if block.mode is Mode.DYNAMIC:
            sheet.edits.add(block.rect)
            collapse_spill(calculator, block)


def set_values(calculator: Calculator, sheet: Sheet, rect: Rect, cells: Cells) -> None:
    """Only the cells change. `entering` adds what Excel does for a person who types them."""
    store = sheet.store
    if not any(owners_in(sheet, rect)) and (bits(store.window(store.values, rect)) == bits(cells)).all():
        return
    _make_way(calculator, sheet, rect)
    calculator.forget(calculator.book.fill(sheet, rect, cells))
    if calculator.book.precision_as_displayed:
        sheet.round_as_displayed(rect)
    calculator.changed(sheet, rect)


def _give_cells(calculator: Calculator, block: Block, rect: Rect) -> None:
    calculator.forget(calculator.book.fill(block.sheet, rect, PENDING_CELL, block.number))
    stale = calculator.stale.blocks
    stale[block.number] = rect.hull(stale.get(block.number, rect))
    calculator.changed(block.sheet, rect)


def _add_block(calculator: Calculator, sheet: Sheet, rect: Rect, shape: Shape, params: Params, mode: Mode) -> None:
    _make_way(calculator, sheet, rect)
    sheet.store.cover(rect)
    _give_cells(calculator, calculator.book.new_block(sheet, rect, shape, params, mode), rect)


def set_formula(
    calculator: Calculator, sheet: Sheet, rect: Rect, shape: Shape, mode: Mode | None = None, params: Params = ()
) -> None:
    """Without a mode, one cell's formula is dynamic if it could spill, and a range is filled with plain copies."""
    if mode is None:
        may_spill = rect.size == 1 and calculator.evaluator.programs.formula(shape, sheet, Mode.PLAIN).may_spill
        mode = Mode.DYNAMIC if may_spill else Mode.PLAIN
    _add_block(calculator, sheet, rect, shape, params or shape.params_at(rect.top, rect.left), mode)


def copy_formula(calculator: Calculator, sheet: Sheet, rect: Rect, formula: CopiedFormula) -> None:
    """Down some cells of one column. An array formula of one cell is copied into each."""
    from ..syntax.rewriting import follows

    (shape, params, mode), above = formula, calculator.book.block_at(sheet, rect.top - 1, rect.left)
    if mode is not Mode.PLAIN:
        for row in range(rect.top, rect.bottom):
            _add_block(calculator, sheet, Rect.cell(row, rect.left), shape, params, mode)
    elif (
        above
        and (above.shape, above.params, above.mode, above.stored_rect) == (shape, params, mode, None)
        and follows(above.rect, rect, 0)
        and not any(owners_in(sheet, rect))
    ):
        # Row after row would otherwise leave a block for each.
        calculator.book.draws.renewals.pop(above.number, None)
        above.rect = above.rect.hull(rect)
        _give_cells(calculator, above, rect)
    else:
        _add_block(calculator, sheet, rect, shape, params, mode)
