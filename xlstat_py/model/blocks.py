"""Formula blocks: rectangles of cells that hold copies of one formula."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import TypeAlias

import numpy as np

from ..syntax.addresses import Rect, cell_name
from ..syntax.shape import Params, Shape
from ..syntax.tree import Constant
from ..values.cells import BLANK_CELL, Ints
from ..values.distinct import run_lengths
from ..values.errors import REF
from .sheet import Sheet

Place: TypeAlias = tuple[int, int]
DELETED = (-1, -1)
"""Stands for a data table's input cell that is gone."""


class Mode(Enum):
    PLAIN = "plain"
    """Each cell has its own copy, and ranges meet it by implicit intersection."""
    ARRAY = "array"
    """One Ctrl+Shift+Enter formula fills the rectangle."""
    DYNAMIC = "dynamic"
    """One formula spills from the top left cell, and the rectangle follows its result."""
    DATA_TABLE = "data table"
    """A what-if table. Its parameters are the row input cell and the column input cell, or None."""


class Block:
    """Cells that were overwritten later stay in `rect`; the store's `owners` says which are still its own."""

    __slots__ = ("mode", "number", "params", "rect", "shape", "sheet", "stored_rect")

    def __init__(
        self,
        number: int,
        sheet: Sheet,
        rect: Rect,
        shape: Shape,
        params: Params,
        mode: Mode,
        stored_rect: Rect | None = None,
    ) -> None:
        self.number, self.sheet, self.rect = number, sheet, rect
        self.shape, self.params, self.mode = shape, params, mode
        self.stored_rect = stored_rect
        """Where the file has its results. None for a formula that came later, which has no stored results."""

    @property
    def is_data_table(self) -> bool:
        """Even one that has lost its input cell."""
        return len(self.params) > len(self.shape.slots)

    def text(self, row: int, col: int) -> str:
        """The formula in one of its cells as a file stores it, without `=`."""
        if self.is_data_table:
            return self.shape.text
        if self.mode is not Mode.PLAIN:
            row, col = self.rect.top, self.rect.left
        return self.shape.render(self.params, row, col)

    def cells(self) -> tuple[Ints, Ints]:
        """The rows and columns of its own cells, in reading order."""
        store = self.sheet.store
        rows, cols = (store.window(store.owners, self.rect) == self.number).nonzero()
        return rows + self.rect.top, cols + self.rect.left

    def has_cells(self) -> bool:
        store, (top, left, bottom, right) = self.sheet.store, self.rect
        corners = (store.owners.item(store.address(*corner)) for corner in ((top, left), (bottom - 1, right - 1)))
        return self.number in corners or bool((store.window(store.owners, self.rect) == self.number).any())

    def resize(self, rect: Rect) -> None:
        """Give a dynamic array another rectangle, and leave blank the cells that it gives up."""
        store = self.sheet.store
        store.cover(rect)
        old = store.addresses(*self.cells())
        store.put(old, BLANK_CELL)
        store.put_owners(old, 0)
        store.put_owners(store.rect_addresses(rect), self.number)
        self.rect = rect
        self.sheet.forget()


def data_table_formula(row_input: Place | None, col_input: Place | None) -> tuple[Shape, Params, Mode]:
    """One whose input cell is gone is an array of #REF!, which keeps the parameters for writing it back."""
    names = ["#REF!" if place == DELETED else cell_name(*place) if place else "" for place in (row_input, col_input)]
    text, is_broken = f"TABLE({names[0]},{names[1]})", DELETED in (row_input, col_input)
    return (
        Shape(text, Constant(REF) if is_broken else None, []),
        (row_input, col_input),
        Mode.ARRAY if is_broken else Mode.DATA_TABLE,
    )


def owners_in(sheet: Sheet, rect: Rect) -> Iterable[int]:
    """The numbers of the blocks that have cells in the rectangle, and perhaps 0."""
    store = sheet.store
    top, left, bottom, right = rect
    if bottom - top == 1 == right - left:
        return (store.owners.item(store.address(top, left)),)
    if (bottom - top == 1 or right - left == 1) and (run := store.run(rect)):
        owners = store.owners[run.start : run.stop : run.step]
    else:
        owners = store.window(store.owners, store.clip(rect)).ravel("K")
    if owners.size > 200:
        owners = np.append(owners[:1], owners[1:][owners[1:] != owners[:-1]])
    return sorted(set(owners.tolist()))


def find_rectangles(rows: Ints, cols: Ints, formulas: Ints) -> tuple[Ints, Ints]:
    """Cover cells, given column by column, with rectangles of one formula each.

    Returns a row of (formula, top, left, bottom, right) for each rectangle in reading order, and each cell's
    index among them.
    """
    breaks = (formulas[1:] != formulas[:-1]) | (cols[1:] != cols[:-1]) | (rows[1:] != rows[:-1] + 1)
    starts = np.flatnonzero(np.concatenate(([True], breaks)))
    heights = run_lengths(starts, len(rows))
    # Runs of one formula that start in one row are now neighbours, still ordered by column.
    order = ((rows[starts].astype(np.int64) << 32) | formulas[starts]).argsort(kind="stable")
    first_cells, height = starts[order], heights[order]
    formula, top, left = formulas[first_cells], rows[first_cells], cols[first_cells]
    joins = (formula[1:] == formula[:-1]) & (top[1:] == top[:-1]) & (height[1:] == height[:-1])
    opens = np.concatenate(([True], ~(joins & (left[1:] == left[:-1] + 1))))
    firsts = np.flatnonzero(opens)
    widths = run_lengths(firsts, len(order))
    of_run = np.empty(len(order), np.int32)
    of_run[order] = opens.cumsum() - 1
    formula, top, left, height = formula[firsts], top[firsts], left[firsts], height[firsts]
    return np.column_stack((formula, top, left, top + height, left + widths)), of_run.repeat(heights)
