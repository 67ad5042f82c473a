"""Reduce many slices of one array at once, each from left to right."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....values.cells import EXACT_LIMIT, Cells, Ints
from ....values.distinct import factorize, groups
from ...declaring.frame import BATCH_BUDGET


class Spans(NamedTuple):
    """Each lane's cells are `order[start:stop]`, where `order` holds positions in a range."""

    order: Ints
    starts: Ints
    stops: Ints

    @property
    def lengths(self) -> Ints:
        return self.stops - self.starts

    def tally(self, flags: np.ndarray) -> Cells:
        """How many of each lane's cells are flagged, or the total of whole numbers."""
        running = np.append(0.0, flags[self.order].cumsum(dtype=np.float64))
        return running[self.stops] - running[self.starts]

    def total(self, numbers: Cells) -> Cells:
        """Each lane's sum, added in the order of the range as Excel adds it."""
        if (numbers == np.trunc(numbers)).all() and np.abs(numbers).sum() < EXACT_LIMIT:
            return self.tally(numbers)
        descents = np.append(0, (np.diff(self.order) < 0).cumsum())
        filled = self.lengths > 0
        if (descents[self.starts[filled]] == descents[self.stops[filled] - 1]).all():
            return self._running_totals(numbers)
        examples, codes = factorize([self.starts, self.stops])
        slices = map(slice, self.starts[examples].tolist(), self.stops[examples].tolist())
        order = self.order.astype(np.int32)
        totals = [numbers[np.sort(order[each])].cumsum()[-1:].sum() for each in slices]
        return np.array(totals)[codes]

    def extreme(self, better: np.ufunc, numbers: Cells, nothing: float) -> Cells:
        """Each lane's `np.maximum` or `np.minimum`, from two overlapping windows whose length is a power of 2."""
        results, lengths = np.full(len(self.starts), nothing), self.lengths
        windows, size = numbers[self.order], 1
        while size <= lengths.max(initial=0):
            lanes = ((lengths >= size) & (lengths < 2 * size)).nonzero()[0]
            results[lanes] = better(windows[self.starts[lanes]], windows[self.stops[lanes] - size])
            windows, size = better(windows[:-size], windows[size:]), 2 * size
        return results

    def _running_totals(self, numbers: Cells) -> Cells:
        """Lanes that share a start share one running result, and runs of like length are rows of one matrix."""
        results, ordered = np.zeros(len(self.starts)), numbers[self.order]
        lanes = (self.lengths > 0).nonzero()[0]
        lengths = self.lengths[lanes]
        starts, runs = np.unique(self.starts[lanes], return_inverse=True)
        longest = np.zeros(len(starts), np.intp)
        np.maximum.at(longest, runs, lengths)
        powers = np.frexp(longest)[1].astype(np.intp)
        matrices = (np.arange(len(starts)) // np.maximum(BATCH_BUDGET >> powers, 1)) << 6 | powers
        for members in groups(matrices[runs]):
            own, rows = np.unique(runs[members], return_inverse=True)
            matrix = ordered.take(starts[own, None] + np.arange(longest[own].max()), mode="clip")
            results[lanes[members]] = matrix.cumsum(axis=1)[rows, lengths[members] - 1]
        return results
