"""Find the cells that a user's reference means."""

from __future__ import annotations

import numpy as np

from ..engine.scenarios.running import Output
from ..engine.scheduling.scheduler import Scheduler
from ..functions.declaring.frame import Frame
from ..model.blocks import Block, Mode
from ..model.book import Book
from ..model.grids import Area
from ..model.sheet import Sheet
from ..syntax import tree
from ..syntax.address_text import parse_range, split_sheet
from ..syntax.addresses import MAX_COLS, MAX_ROWS, Rect, quote_sheet, unquote_sheet
from ..syntax.parser import parse_stored
from ..values.cells import Cells
from ..values.errors import InputError
from ..values.phrases import nearest


def first_sheet(book: Book) -> Sheet:
    return next((sheet for sheet in book.sheets if sheet.is_worksheet), None) or Sheet("", book.environment.pool)


def names_a_formula(book: Book, ref: str) -> bool:
    defined = book.name(ref, None)
    return defined is not None and not isinstance(parse_stored(defined.formula).tree, tree.Reference)


def _as_formula(book: Book, ref: str) -> str:
    """A sheet's name needs no quotes in a reference, whatever is in it."""
    text = ref.strip().removeprefix("=")
    name, rest = split_sheet(text, lenient=True)
    return text if name is None or text.startswith("'") else f"{quote_sheet(book.existing_sheet(name).name)}!{rest}"


def _plain_address(book: Book, ref: str) -> Area | None:
    """Most references are a sheet and an address, which are not worth parsing and compiling as a formula."""
    name, rest = split_sheet(ref)
    sheet = book.sheet(name) if name else None
    return Area(sheet, rect) if sheet and (rect := parse_range(rest)) else None


def locate(calculator: Scheduler, ref: str) -> Area:
    return _plain_address(calculator.book, ref) or _resolved(calculator, ref)


def _resolved(calculator: Scheduler, ref: str) -> Area:
    book, evaluator, text = calculator.book, calculator.evaluator, _as_formula(calculator.book, ref)
    shape, sheet = parse_stored(text), first_sheet(book)
    node = shape.tree
    if prefix := getattr(node, "prefix", None):
        sheet = book.existing_sheet(prefix.sheet or "")
    elif isinstance(node, tree.Reference) and len(book.sheets) != 1:
        raise InputError(f"name the sheet too, as in {quote_sheet(sheet.name or 'Sheet1')}!{text}")
    if isinstance(node, tree.Name) and not (book.name(node.name, sheet) or node.name.lower() in book.tables):
        known = [found.name for found in book.names.values()] + [table.name for table in book.tables.values()]
        raise InputError(f"there is no such cell, name or table{nearest(node.name, known)}")
    frame = Frame(evaluator, Block(0, sheet, Rect.cell(0, 0), shape, (), Mode.DYNAMIC), 0, 0, ())
    found = calculator.answer(lambda: evaluator.resolve(frame, text))
    if not isinstance(found, Area) or found.sheet.position < 0:
        raise InputError("this is not a cell or a range of the workbook")
    return found


def sheet_named(book: Book, text: str) -> Sheet | None:
    name = text.removesuffix("!")
    return book.sheet(text) or book.sheet(name) or book.sheet(unquote_sheet(name))


def locate_part(calculator: Scheduler, ref: str) -> Area:
    """`locate`, which also takes a sheet's name for all of it from A1 on, unless that is a name or a table too."""
    book = calculator.book
    sheet = None if book.name(ref, None) or ref.lower() in book.tables else sheet_named(book, ref)
    if sheet is None:
        return locate(calculator, ref)
    calculator.calculate_spills()
    return Area(sheet, Rect.cell(0, 0).hull(sheet.used_rect() or Rect.cell(0, 0)))


def locate_cell(calculator: Scheduler, ref: str) -> Area:
    area = locate(calculator, ref)
    if area.size > 1:
        raise InputError("this has to be one cell")
    return area


def output_of(calculator: Scheduler, ref: str) -> tuple[Output, Area | Block]:
    """How to read a reference in each scenario as `book[ref]` would, and the cells or the formula that it is."""
    book, shape = calculator.book, parse_stored(_as_formula(calculator.book, ref))
    node, block = shape.tree, Block(0, first_sheet(book), Rect.cell(0, 0), shape, shape.params_at(0, 0), Mode.DYNAMIC)

    def evaluated(trial: Scheduler) -> Cells:
        trial.calculate_spills()
        return trial.answer(lambda: trial.evaluator.array(block))

    def located(trial: Scheduler) -> Cells:
        trial.calculate_spills()
        area = locate(trial, ref)
        trial.calculate((area.sheet, area.rect))
        return area.without_blank_end().cells()

    if names_a_formula(book, ref):
        return Output(None, evaluated), block
    area = locate(calculator, ref)
    if isinstance(node, tree.Name) and (defined := book.name(node.name, book.sheet(_sheet_name(node)) or block.sheet)):
        node = parse_stored(defined.formula).tree
        if not isinstance(node, tree.Reference):
            return Output(None, located), block
    if isinstance(node, tree.Chain):
        return Output(None, located), block
    resizes = isinstance(node, tree.Call) or area.without_blank_end() is not area
    return Output(area.without_blank_end(), located) if resizes else Output.at(area), area


def _sheet_name(node: tree.Name) -> str:
    return (node.prefix and node.prefix.sheet) or ""


def fitted(cells: Cells, rect: Rect) -> tuple[Rect, Cells]:
    """One value fills the range. A table must have the range's shape, or else start at its only cell."""
    if cells.ndim == 1:
        cells = cells[None, :] if rect.shape[0] == 1 and rect.size > 1 else cells[:, None]
    if cells.ndim and rect.size == 1 and cells.size:
        rect = Rect(rect.top, rect.left, rect.top + cells.shape[0], rect.left + cells.shape[1])
    if rect.bottom > MAX_ROWS or rect.right > MAX_COLS:
        raise InputError("the values do not fit on the sheet")
    if cells.ndim and cells.shape != rect.shape:
        raise InputError("the range is {} by {} cells, but the values are {} by {}".format(*rect.shape, *cells.shape))
    return rect, np.broadcast_to(cells, rect.shape)
