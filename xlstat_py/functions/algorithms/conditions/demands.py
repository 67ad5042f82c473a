"""Sort cells by some keys, and then by one range of numbers or by position, so that each lane's cells are a slice."""

from __future__ import annotations

import numpy as np

from ....values.cells import Cells, Ints, Mask, bits, is_number
from ....values.distinct import factorize
from ....values.significant import significant_cells
from ..statistics.ranked_slices import RankedSlices
from .spans import Spans


class Demands:
    """What the lanes ask of the cells: some keys, and one interval of numbers or of positions."""

    def __init__(self, size: int, lanes: int, bounds: tuple[Ints, Ints] | None) -> None:
        """`bounds` are each lane's first position and the one after its last."""
        self.shared: Mask = np.ones(size, np.bool_)
        self.keys: list[tuple[Cells, Cells]] = []
        """A key for each cell and the one that each lane wants, to be compared bit for bit."""
        self.numbers: Cells | None = np.arange(float(size)) if bounds else None
        self.low: Cells = bounds[0] if bounds else np.full(lanes, -np.inf)
        self.high: Cells = bounds[1] if bounds else np.full(lanes, np.inf)
        """The low end is included, and the high end is not."""

    def bound(self, numbers: Cells, sign: str, limits: Cells) -> bool:
        """Add an inequality, unless another range has one already."""
        if self.numbers is not None and not np.array_equal(bits(self.numbers), bits(numbers)):
            return False
        self.numbers = numbers
        self.shared &= is_number(numbers)
        if sign in (">", "<="):
            limits = np.nextafter(limits, np.inf)
        if sign[0] == ">":
            self.low = np.maximum(self.low, limits)
        else:
            self.high = np.minimum(self.high, limits)
        return True

    def spans(self) -> Spans:
        kept = self.shared.nonzero()[0]
        if len(self.keys) == 1 and self.numbers is None:
            keys, wanted = bits(self.keys[0][0])[kept], bits(self.keys[0][1])
            order = keys.argsort(kind="stable")
            return Spans(kept[order], keys[order].searchsorted(wanted), keys[order].searchsorted(wanted, "right"))
        size = len(kept)
        groups = np.zeros(size + len(self.low), np.int64)
        if self.keys:
            columns = [np.concatenate((cells[kept], wanted)) for cells, wanted in self.keys]
            groups = factorize(list(map(bits, columns)))[1] * (size + 1)
        ranks, low, high = np.zeros(size, np.int64), np.array([0]), np.array([size])
        if self.numbers is not None:
            levels, ranks = np.unique(significant_cells(self.numbers[kept]), return_inverse=True)
            low, high = levels.searchsorted(self.low), levels.searchsorted(self.high)
        places = groups[:size] + ranks
        order = places.argsort(kind="stable")
        starts, stops = (places[order].searchsorted(groups[size:] + end) for end in (low, high))
        return Spans(kept[order], starts, np.maximum(starts, stops))

    def count_in(self, spans: Spans) -> Ints:
        """How many cells of each lane's span lie in its interval."""
        assert self.numbers is not None
        slices = RankedSlices(significant_cells(self.numbers[spans.order]), spans.starts, spans.stops)
        return np.maximum(slices.count_below(self.high) - slices.count_below(self.low), 0)
