"""Cell addresses. Inside the package rows and columns count from 0, and a rectangle's ends are exclusive."""

import re
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

MAX_ROWS, MAX_COLS = 1_048_576, 16_384
# Patterns that a recalculation may not need are compiled on first use.
_CELL = r"([A-Za-z]{1,3})([0-9]{1,7})"
_PLAIN_SHEET = r"(?i)(?!(?:R|C|RC|TRUE|FALSE)$)[^\W\d][\w.]*"
_R1C1_START = r"(?i)R([0-9]+)|R?C([0-9]+)"


@cache
def column_letters(col: int) -> str:
    return (column_letters(col // 26 - 1) if col >= 26 else "") + chr(65 + col % 26)


@cache
def column_index(letters: str) -> int:
    index = 0
    for letter in letters.upper():
        index = index * 26 + ord(letter) - 64
    return index - 1


def cell_name(row: int, col: int) -> str:
    return f"{column_letters(col)}{row + 1}"


def reading_order(rows: Any, cols: Any) -> Any:
    """One integer for each cell, which sorts as the cells are read. `divmod(key, MAX_COLS)` gives the cell back."""
    return np.multiply(rows, MAX_COLS, dtype=np.int64) + cols


def _reads_as_reference(name: str) -> bool:
    """A cell in A1 style, or anything that starts with a row or a column in R1C1 style, as `C14_dates` does."""
    if (start := re.match(_R1C1_START, name)) and 0 < float(start[1] or start[2]) <= (
        MAX_ROWS if start[1] else MAX_COLS
    ):
        return True
    cell = re.fullmatch(_CELL, name)
    return cell is not None and 0 < int(cell[2]) <= MAX_ROWS and column_index(cell[1]) < MAX_COLS


def quote_sheet(name: str) -> str:
    """The sheet's name as a formula has to spell it."""
    is_plain = re.fullmatch(_PLAIN_SHEET, name) and not _reads_as_reference(name)
    return name if is_plain else "'" + name.replace("'", "''") + "'"


def unquote_sheet(text: str) -> str:
    return text[1:-1].replace("''", "'") if len(text) > 2 and text[0] == text[-1] == "'" else text


class Rect(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def cell(cls, row: int, col: int) -> "Rect":
        return cls(row, col, row + 1, col + 1)

    @classmethod
    def around(cls, rows: Any, cols: Any) -> "Rect":
        """The smallest rectangle that holds the cells in two arrays."""
        return cls(int(rows.min()), int(cols.min()), int(rows.max()) + 1, int(cols.max()) + 1)

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    @property
    def size(self) -> int:
        return (self.bottom - self.top) * (self.right - self.left)

    def overlap(self, other: "Rect") -> "Rect | None":
        top, left = max(self.top, other.top), max(self.left, other.left)
        bottom, right = min(self.bottom, other.bottom), min(self.right, other.right)
        return Rect(top, left, bottom, right) if top < bottom and left < right else None

    def hull(self, other: "Rect") -> "Rect":
        top, left = min(self.top, other.top), min(self.left, other.left)
        return Rect(top, left, max(self.bottom, other.bottom), max(self.right, other.right))

    def holds(self, other: "Rect") -> bool:
        """Whether the other has cells, and all of them lie in this one."""
        return self[0] <= other[0] < other[2] <= self[2] and self[1] <= other[1] < other[3] <= self[3]

    def __str__(self) -> str:
        top, left, bottom, right = self
        first = cell_name(top, left)
        return first if bottom - top == 1 == right - left else f"{first}:{cell_name(bottom - 1, right - 1)}"


def rect_table(rects: list[Rect]) -> np.ndarray:
    """A row for each. `np.array` takes several times as long over named tuples."""
    return np.fromiter(chain.from_iterable(rects), np.int64).reshape(-1, 4)
