"""Ranges that spell themselves in formulas."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ...syntax.addresses import Rect, column_letters, quote_sheet


@dataclass(frozen=True)
class Ref:
    """As text it is an absolute address. `each`, `down` and `across` are for the first cell of a copied formula."""

    sheet: str
    rect: Rect

    @property
    def height(self) -> int:
        return self.rect.shape[0]

    @property
    def width(self) -> int:
        return self.rect.shape[1]

    def part(self, row: int, col: int, height: int, width: int) -> Ref:
        top, left = self.rect.top + row, self.rect.left + col
        return Ref(self.sheet, Rect(top, left, top + height, left + width))

    def row(self, row: int) -> Ref:
        return self.part(row, 0, 1, self.width)

    def col(self, col: int) -> Ref:
        return self.part(0, col, self.height, 1)

    def cell(self, row: int, col: int) -> Ref:
        return self.part(row, col, 1, 1)

    def __getitem__(self, at: int) -> Ref:
        """A cell of a single row or column."""
        return self.cell(0, at) if self.height == 1 else self.cell(at, 0)

    def _spelled(self, row_mark: str, col_mark: str) -> str:
        top, left, bottom, right = self.rect
        corners = dict.fromkeys([(top, left), (bottom - 1, right - 1)])
        cells = [f"{col_mark}{column_letters(col)}{row_mark}{row + 1}" for row, col in corners]
        return f"{quote_sheet(self.sheet)}!{':'.join(cells)}"

    def __str__(self) -> str:
        return self._spelled("$", "$")

    @property
    def each(self) -> str:
        """The first cell, moving both ways."""
        return self.cell(0, 0)._spelled("", "")

    @property
    def down(self) -> str:
        """The first row, moving down."""
        return self.row(0)._spelled("", "$")

    @property
    def across(self) -> str:
        """The first column, moving across."""
        return self.col(0)._spelled("$", "")


def runs(columns: Sequence[Ref]) -> list[Ref]:
    """The columns in their order, with neighbours joined."""
    joined: list[Ref] = []
    for column in columns:
        if joined and (joined[-1].sheet, joined[-1].rect.right) == (column.sheet, column.rect.left):
            joined[-1] = Ref(column.sheet, Rect.hull(joined[-1].rect, column.rect))
        else:
            joined.append(column)
    return joined


def placed_runs(columns: Sequence[Ref]) -> list[tuple[int, Ref]]:
    """Each of the `runs`, after the number of columns before it."""
    joined = runs(columns)
    return list(zip(accumulate((run.width for run in joined), initial=0), joined, strict=False))
