"""Make a block of rows longer or shorter at its end, so that all that covered it still does."""

from __future__ import annotations

from ..engine.calculator import Calculator
from ..model.blocks import Mode
from ..model.document.trees import is_on
from ..model.document.units import decode_units
from ..model.formats import ROWS
from ..model.scope import Table
from ..model.sheet import Sheet
from ..syntax.address_text import parse_range
from ..syntax.addresses import MAX_COLS, Rect
from ..syntax.moves import Move
from .cells import CopiedFormula
from .following.plan import parsed
from .following.tables import column_elements
from .page import merge
from .structure import holds_anything, move_cells

_ROWS_THAT_SHOW_A_PATTERN = 9


def _stands_beside(calculator: Calculator, sheet: Sheet, block: Rect) -> bool:
    sides = block._replace(left=0, right=block.left), block._replace(left=block.right, right=MAX_COLS)
    others = [*sheet.merged, *[table.rect for table in calculator.book.tables_of(sheet)]]
    return any(holds_anything(sheet, side) or any(map(side.overlap, others)) for side in sides)


def resize_block(calculator: Calculator, sheet: Sheet, block: Rect, height: int) -> None:
    """What stands below moves: whole rows, unless something stands beside the block."""
    by = height - block.shape[0]
    band = (block.left, block.right) if _stands_beside(calculator, sheet, block) else None
    last = block._replace(top=block.bottom - 1)
    merged = [rect for rect in sheet.merged if last.holds(rect)]
    move_cells(calculator, sheet, Move(ROWS, block.bottom + min(by, 0), by, band, block))
    merge(
        sheet,
        [each._replace(top=row, bottom=row + 1) for row in range(block.bottom, block.bottom + by) for each in merged],
    )


def extend_table(calculator: Calculator, table: Table, rows: int) -> None:
    """Into the empty cells under it. Nothing moves."""
    sheet, (_, left, bottom, right) = table.sheet, table.rect
    move_cells(calculator, sheet, Move(ROWS, bottom, rows, (left, right), table.body, shifts=False))
    for col in range(left, right):
        if style := sheet.formats.style(bottom - 1, col):
            sheet.formats.edit_cell_styles().column(col).fill(bottom, bottom + rows, style)


def declared_formulas(calculator: Calculator, table: Table) -> dict[int, CopiedFormula]:
    """Those of a table's calculated columns, by the column on the sheet."""
    found = {}
    for col, column in enumerate(column_elements(calculator.book.parts.tree(table.part)), table.rect.left):
        for element in column.iterfind("{*}calculatedColumnFormula"):
            if (shape := parsed(decode_units(element.text or ""))).tree is not None:
                mode = Mode.ARRAY if is_on(element, "array") else Mode.PLAIN
                found[col] = CopiedFormula(shape, shape.params_at(table.body.top, col), mode)
    return found


def column_formulas(calculator: Calculator, sheet: Sheet, block: Rect, table: Table | None) -> dict[int, CopiedFormula]:
    """The formula that each column would carry on with: its last, unless most of its last rows hold values."""
    found, store = {}, sheet.store
    last_rows = block._replace(top=max(block.top, block.bottom - _ROWS_THAT_SHOW_A_PATTERN))
    for col, owners in enumerate(store.window(store.owners, last_rows).T.tolist(), block.left):
        blocks = list(filter(None, map(calculator.book.blocks.get, owners)))
        if blocks and 2 * len(blocks) + bool(owners[-1]) > len(owners):
            last = blocks[-1]
            if last.mode is Mode.PLAIN or (last.rect.size == 1 and not last.is_data_table):
                found[col] = CopiedFormula(last.shape, last.params, last.mode)
    declared = declared_formulas(calculator, table) if table else {}
    # The table's part cannot say that a formula may spill, and a cell's copy can.
    return found | {
        col: each for col, each in declared.items() if col not in found or found[col].mode is not Mode.DYNAMIC
    }


def clear_filter(sheet: Sheet, block: Rect, table: Table | None) -> None:
    """It chose among rows that are gone, and totals would pass over whatever now stands in those that it hid."""
    if not any(map(block.overlap, sheet.filtered)):
        return
    part = table.part if table else sheet.part
    for element in sheet.parts.edit(part).iterfind("{*}autoFilter"):
        if (rect := parse_range(element.get("ref", ""))) and rect.overlap(block):
            element[:] = [child for child in element if not child.tag.endswith("}filterColumn")]
    sheet.formats.edit_lines(ROWS).change(
        block.top, block.bottom, lambda old: {k: v for k, v in old.items() if k != "hidden"}
    )
    sheet.hidden_rows = [row for row in sheet.hidden_rows if not block.top <= row < block.bottom]
    sheet.reread()
