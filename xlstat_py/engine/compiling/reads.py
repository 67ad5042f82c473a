"""The ranges that a formula names, as functions of the cell that holds it."""

from functools import lru_cache
from typing import Any, NamedTuple, cast

import numpy as np

from ...functions.declaring.frame import Frame, Lazy, Operand
from ...model.grids import Area, MovingArea, reference
from ...model.scope import Table
from ...model.sheet import Sheet
from ...syntax import tree
from ...syntax.addresses import MAX_COLS, MAX_ROWS, Rect
from ...syntax.shape import Params

_ROWS, _COLS = MAX_ROWS - 1, MAX_COLS - 1


class Edge(NamedTuple):
    """A row or column: a parameter, or a constant if `param` is negative, plus the cell's own if relative."""

    param: int
    constant: int
    relative: bool

    def offset(self, params: Params) -> Any:
        return self.constant if self.param < 0 else params[self.param]

    def at(self, params: Params, own: Any) -> Any:
        offset = self.constant if self.param < 0 else params[self.param]
        return offset + own if self.relative else offset


class Read(NamedTuple):
    """Two inclusive corners. As in Excel, a relative reference that leaves the sheet comes back at the far side.

    In a program that workbooks share, `sheet` is only a name, which is empty for the formula's own sheet.
    """

    sheet: Sheet
    first_row: Edge
    last_row: Edge
    first_col: Edge
    last_col: Edge

    @classmethod
    def of_reference(cls, sheet: Sheet, node: tree.Reference, bound: Params | None) -> "Read":
        """`bound` holds the parameters where they are known already, as they are in a defined name."""
        edges = _edges(node[1:])
        if bound is not None:
            edges = tuple([edge if edge.param < 0 else Edge(-1, bound[edge.param], edge.relative) for edge in edges])
        return cls(sheet, *edges)

    @classmethod
    def of_rect(cls, sheet: Sheet, rect: Rect) -> "Read":
        top, left, bottom, right = rect
        return cls(sheet, *map(_fixed_edge, (top, bottom - 1, left, right - 1)))

    @classmethod
    def of_table(cls, table: Table, node: tree.TableReference) -> "Read | None":
        """None if the table has no such column or part."""
        top, left, bottom, right = table.rect
        if node.first_column is not None and node.last_column is not None:
            first, last = column_position(table, node.first_column), column_position(table, node.last_column)
            if first is None or last is None:
                return None
            left, right = left + min(first, last), left + max(first, last) + 1
        if "this row" in node.parts:
            return cls(table.sheet, Edge(-1, 0, True), Edge(-1, 0, True), _fixed_edge(left), _fixed_edge(right - 1))
        start, end = top + table.header_rows, bottom - table.totals_rows
        spans = {"all": (top, bottom), "headers": (top, start), "data": (start, end), "totals": (end, bottom)}
        chosen = [spans[part] for part in node.parts or ["data"]]
        top, bottom = min(span[0] for span in chosen), max(span[1] for span in chosen)
        return cls.of_rect(table.sheet, Rect(top, left, bottom, right)) if top < bottom else None

    @property
    def is_cell(self) -> bool:
        return self.first_row == self.last_row and self.first_col == self.last_col

    def corner(self, params: Params, row: Any, col: Any) -> tuple[Any, Any]:
        (row_param, top, down), (col_param, left, across) = self.first_row, self.first_col
        top, left = top if row_param < 0 else params[row_param], left if col_param < 0 else params[col_param]
        return (top + row if down else top) & _ROWS, (left + col if across else left) & _COLS

    def area(self, params: Params, row: Any, col: Any, sheet: Sheet | None = None) -> Area | MovingArea:
        top, left = self.corner(params, row, col)
        (row_param, bottom, down), (col_param, right, across) = self.last_row, self.last_col
        bottom, right = bottom if row_param < 0 else params[row_param], right if col_param < 0 else params[col_param]
        top, bottom = _ordered(top, (bottom + row if down else bottom) & _ROWS)
        left, right = _ordered(left, (right + col if across else right) & _COLS)
        return reference(sheet or self.sheet, top, left, bottom + 1, right + 1)

    def sliding(self, params: Params, strip: Rect, sheet: Sheet) -> MovingArea | None:
        """`area` for the cells of a strip, if the range keeps its size and moves with them."""
        top, left, _, right = strip
        first, last = self[1:3] if (down := right - left == 1) else self[3:]
        if not (first.relative and last.relative and strip.size > 1):
            return None
        return MovingArea.sliding(cast(Area, self.area(params, top, left, sheet)), strip.size, down)

    def addresses_along(self, params: Params, strip: Rect, sheet: Sheet | None = None) -> range | None:
        """For a reference to one cell that moves with the formula along a strip, the addresses that it reads."""
        top, left, bottom, right = strip
        if not (self.first_row if right - left == 1 else self.first_col).relative:
            return None
        row, col = self.corner(params, top, left)
        return (sheet or self.sheet).store.run(Rect(row, col, row + bottom - top, col + right - left))

    def hull(self, params: Params, cells: Rect) -> Rect:
        """A rectangle around all that copies of the formula in these cells read."""
        top, bottom = _span(self.first_row, self.last_row, params, cells.top, cells.bottom - 1, _ROWS)
        left, right = _span(self.first_col, self.last_col, params, cells.left, cells.right - 1, _COLS)
        return Rect(top, left, bottom + 1, right + 1)

    def readers(self, params: Params, cells: Rect, changed: Rect) -> Rect | None:
        """Those of the cells whose copy of the formula reads a part of `changed`, which lies in the hull."""
        top, bottom = _reach(self.first_row, self.last_row, params, cells[::2], changed[::2], _ROWS)
        left, right = _reach(self.first_col, self.last_col, params, cells[1::2], changed[1::2], _COLS)
        return cells.overlap(Rect(top, left, bottom, right))


def area_reader(read: Read) -> Lazy:
    fixed, tab = _sheet_or_name(read)

    def area(frame: Frame) -> Operand:
        sheet = fixed or (frame.host.book.existing_sheet(tab) if tab else frame.block.sheet)
        if frame.strip and (sliding := read.sliding(frame.params, frame.strip, sheet)):
            return sliding
        return read.area(frame.params, frame.row, frame.col, sheet)

    return area


def cell_reader(read: Read) -> Lazy:
    """For the value of a reference to one cell."""
    (fixed, tab), corner = _sheet_or_name(read), read.corner

    def cell(frame: Frame) -> Operand:
        sheet = fixed or (frame.host.book.existing_sheet(tab) if tab else frame.block.sheet)
        if frame.strip and (run := read.addresses_along(frame.params, frame.strip, sheet)):
            return sheet.take_run(run)
        row, col = corner(frame.params, frame.row, frame.col)
        return sheet.value(row, col) if type(row) is int and type(col) is int else sheet.take(row, col)

    return cell


def _sheet_or_name(read: Read) -> tuple[Sheet | None, str]:
    return (None, read.sheet) if isinstance(read.sheet, str) else (read.sheet, "")


@lru_cache(maxsize=4096)
def _fixed_edge(place: int) -> Edge:
    return Edge(-1, place, False)


@lru_cache(maxsize=4096)
def _edges(corners: tuple[tree.Coordinate | None, ...]) -> tuple[Edge, ...]:
    """Formulas have little variety here, since a coordinate is only the number of a parameter."""
    first_row, first_col, last_row, last_col = corners
    sides = (first_row, 0), (last_row, _ROWS), (first_col, 0), (last_col, _COLS)
    return tuple(Edge(side.param, 0, side.relative) if side else Edge(-1, whole, False) for side, whole in sides)


def column_position(table: Table, name: str) -> int | None:
    wanted = name.strip().lower()
    return next((at for at, column in enumerate(table.columns) if column.strip().lower() == wanted), None)


def _ordered(first: Any, last: Any) -> tuple[Any, Any]:
    if type(first) is int and type(last) is int:
        return (first, last) if first <= last else (last, first)
    return (np.minimum(first, last), np.maximum(first, last)) if np.count_nonzero(first > last) else (first, last)


def _span(first: Edge, last: Edge, params: Params, low: int, high: int, mask: int) -> tuple[int, int]:
    param, offset, relative = first
    offset = offset if param < 0 else params[param]
    start, end = ((offset + low) & mask, (offset + high) & mask) if relative else (offset & mask, offset & mask)
    if start > end:
        return 0, mask
    if first == last:
        return start, end
    other_start, other_end = _span(last, last, params, low, high, mask)
    return min(start, other_start), max(end, other_end)


def _reach(
    first: Edge, last: Edge, params: Params, own: tuple[int, ...], changed: tuple[int, ...], mask: int
) -> tuple[int, int]:
    """Along one axis, the positions from which the span between two edges meets the changed positions."""
    offsets, fixed = [], []
    for edge in (first, last):
        start = edge.at(params, own[0]) & mask
        if not edge.relative:
            fixed.append(start)
        elif start + own[1] - own[0] - 1 > mask:
            return own[0], own[1]
        else:
            offsets.append(start - own[0])
    low = own[0] if not offsets or (fixed and fixed[0] >= changed[0]) else changed[0] - max(offsets)
    high = own[1] if not offsets or (fixed and fixed[0] < changed[1]) else changed[1] - min(offsets)
    return low, high
