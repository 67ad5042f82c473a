"""What every way of searching offers."""

from __future__ import annotations

import numpy as np

from ....model.grids import Grid
from ....values.cells import Cells, Ints, Scalar, bits
from ....values.distinct import factorize
from ....values.environment import pool

MISSING = -1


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
