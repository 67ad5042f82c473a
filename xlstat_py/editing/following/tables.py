"""Tables: their ranges, their columns, and the formulas that their columns declare."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import count

from ...model.document.parts import relationship_id
from ...model.document.trees import Element, add_child, whole_number
from ...model.document.units import decode_units, encode_units
from ...model.scope import Table
from ...syntax.addresses import Rect
from ...syntax.moves import Move
from ...syntax.renaming import Renaming
from ...values.errors import InputError
from .plan import Plan, parsed, recount
from .ranges import follow_ranges


def column_elements(root: Element) -> list[Element]:
    return root.findall("{*}tableColumns/{*}tableColumn")


def free_column_names(taken: list[str]) -> Iterator[str]:
    lower = {name.lower() for name in taken}
    return (name for number in count(1) if (name := f"Column{number}").lower() not in lower)


def lost_in(tables: list[Table], move: Move) -> Renaming:
    """The tables, and the columns of tables, that a move deletes."""
    lost = Renaming()
    for table in tables:
        if (new := move.rect(table.rect)) is None:
            lost.tables[table.name.lower()] = None
        elif new.shape[1] < table.rect.shape[1]:
            stays = [move.place(0, col) is not None for col in range(table.rect.left, table.rect.right)]
            names = zip(table.columns, stays, strict=False)
            lost.columns[table.name.lower()] = {name.strip().lower(): name if kept else None for name, kept in names}
    return lost


def follow_table_formulas(plan: Plan, table: Table) -> None:
    """A column's formula is stored as its first row has it."""
    rewriter, move = plan.rewriter(table.sheet, table.name), plan.change.move
    new = (move.data_rect(table.rect) if move and table.sheet.name.lower() == plan.change.sheet else None) or table.rect
    for col, column in enumerate(column_elements(plan.parts.tree(table.part)), table.rect.left):
        for element in column.iterchildren("{*}calculatedColumnFormula", "{*}totalsRowFormula"):
            shape, is_total = parsed(decode_units(element.text or "")), element.tag.endswith("RowFormula")
            plan.require_readable(shape, table.sheet, f"a column of table {table.name}")
            top, bottom = (table.rect.bottom - 1, table.rect.bottom) if is_total else table.body[::2]
            if top < bottom and rewriter.concerns(shape):
                pieces = rewriter.pieces([(shape, shape.params_at(top, col))], Rect(top, col, bottom, col + 1))
                if piece := max(pieces, key=lambda piece: piece.new.size, default=None):
                    row, ((shape, params),) = piece.new.top if is_total else new.top + table.header_rows, piece.formulas
                    plan.set(table.part, element, "", encode_units(shape.render(params, row, piece.new.left)))


def _insert_columns(table: Table, root: Element, move: Move) -> None:
    columns = column_elements(root)
    parent, first_id = columns[0].getparent(), max(whole_number(each, "id", 0) for each in columns) + 1
    for offset, name in zip(range(move.by), free_column_names(table.columns), strict=False):
        add_child(parent, "tableColumn", move.at - table.rect.left + offset, id=str(first_id + offset), name=name)
    recount(parent)


def _follow_columns(plan: Plan, table: Table, root: Element, move: Move) -> None:
    has_slicers = move.by < 0 and plan.parts.related(plan.book.part, "slicerCache")
    if root.get("tableType", "worksheet") != "worksheet" or has_slicers:
        raise InputError(f"the columns of table {table.name} belong to a query or a slicer, which could not follow")
    if move.by > 0:
        plan.later(table.part, partial(_insert_columns, table, root, move))
    for col, column in enumerate(column_elements(root), table.rect.left):
        if move.place(0, col) is None:
            plan.remove(table.part, column)


def _remove(plan: Plan, table: Table) -> None:
    owner = table.sheet.part
    ids = [link.id for link in plan.parts.relationships(owner) if link.part == table.part]
    for element in table.sheet.outline.iterfind("{*}tableParts/{*}tablePart"):
        if relationship_id(element) in ids:
            plan.remove(owner, element)
    plan.later("", partial(plan.parts.unlink, owner, ids))


def follow_table(plan: Plan, table: Table, move: Move) -> bool:
    """Says whether the table is still there."""
    root, rect, body, totals_rows = plan.parts.tree(table.part), table.rect, table.body, table.totals_rows
    if move.tears(rect):
        raise InputError(f"it would split table {table.name}")
    new = move.rect(rect, move.covers_block(rect) and not table.totals_rows)
    if new is None:
        _remove(plan, table)
        return False
    if new.shape[1] != rect.shape[1]:
        _follow_columns(plan, table, root, move)
    if move.axis == 0 and move.by < 0:
        if table.header_rows and move.place(*rect[:2]) is None:
            raise InputError(f"it would delete the header of table {table.name}, but not the table")
        if body.size and move.rect(body) is None:
            raise InputError(
                f"it would leave table {table.name} without a row; to empty it, replace its rows with none"
            )
        if table.totals_rows and move.place(rect.bottom - 1, rect.left) is None:
            plan.set(table.part, root, "totalsRowCount", str(totals_rows := 0))
    plan.set(table.part, root, "ref", str(new))
    follow_ranges(plan, table.part, move)
    # The filter has to end with the data, even where new rows come just before the totals.
    for element in root.iterfind("{*}autoFilter") if new != rect else ():
        plan.later(table.part, partial(element.set, "ref", str(new._replace(bottom=new.bottom - totals_rows))))
    return True
