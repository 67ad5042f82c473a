"""What every way of searching offers."""

from __future__ import annotations

import numpy as np

from ....model.grids import Area, Grid
from ....values.cells import Cells, Ints, Scalar, bits
from ....values.distinct import factorize
from ....values.environment import pool

MISSING = -1
_SHORTEST_PIECE = 128


class Finder:
    """Finds values in a row or column. Positions count from 0."""

    def __init__(self, vector: Grid) -> None:
        self.cells = vector.used().ravel()
        self.length = vector.size
        """Beyond `cells` there are only blanks."""

    def find(self, value: Scalar) -> int:
        raise NotImplementedError

    def find_all(self, values: Cells) -> Ints:
        """`find` for each of a flat array of values. What it gives for an error does not matter."""
        examples, codes = factorize([bits(values)])
        return np.array([self.find(value) for value in pool().unbox_all(values[examples])])[codes]

    def find_others(self, values: Cells, positions: Ints, others: Ints) -> Ints:
        """Complete the positions where a search of whole arrays could not serve."""
        if np.count_nonzero(others):
            positions[others] = Finder.find_all(self, values[others])
        return positions


def grows_in_a_recurrence(area: Area) -> bool:
    top, left, bottom, right = area.rect
    is_long_column = right - left == 1 and top + 4 * _SHORTEST_PIECE <= bottom <= area.sheet.store.height
    return is_long_column and area.is_one_of_many((top, left))


def first_in_pieces(kind: type[Finder], column: Area, value: Scalar) -> int:
    """The first match. Pieces whose lengths are powers of 2 come again as the column grows, and keep their indexes."""
    pieces, start, rest = [], 0, column.shape[0]
    while rest:
        length = 1 << rest.bit_length() - 1 if rest >= _SHORTEST_PIECE else rest
        pieces.append((start, column.part(start, 0, length, 1).memo(kind)))
        start, rest = start + length, rest - length
    for start, finder in pieces:
        if (found := finder.find(value)) >= 0:
            return start + found
    return MISSING
