"""Reduce many slices of one array at once, each from left to right."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ....values.cells import EXACT_LIMIT, Cells, Ints, Mask
from ....values.distinct import factorize, groups
from ....values.environment import pool
from ...declaring.frame import BATCH_BUDGET
from ...declaring.range_lanes import ALWAYS_IN_ORDER

_FEW_PASSES = 16
_WORK_TO_SORT = 10


class Spans(NamedTuple):
    """Each lane's cells are `order[start:stop]`, where `order` holds positions in a range."""

    order: Ints
    starts: Ints
    stops: Ints

    @property
    def lengths(self) -> Ints:
        return self.stops - self.starts

    def tally(self, flags: Any) -> Cells:
        """How many of each lane's cells are flagged, or the total of whole numbers."""
        running = np.append(0.0, flags[self.order].cumsum(dtype=np.float64))
        return running[self.stops] - running[self.starts]

    def total(self, numbers: Cells) -> Cells:
        """Each lane's sum, added in the order of the range as Excel adds it. Long ones may differ in last digits."""
        if (numbers == np.trunc(numbers)).all() and np.abs(numbers).sum() < EXACT_LIMIT:
            return self.tally(numbers)
        lengths, longest = self.lengths, np.zeros(len(self.order) + 1, np.intp)
        descents = np.append(0, (np.diff(self.order) < 0).cumsum())
        ascend = (lengths == 0) | (descents.take(self.starts, mode="clip") == descents[self.stops - 1])
        np.maximum.at(longest, self.starts, lengths)
        if ascend.all() and longest.sum() <= _FEW_PASSES * len(self.order):
            return self._running_totals(numbers)
        totals, long = np.empty(len(lengths)), lengths > ALWAYS_IN_ORDER
        totals[long] = self.of(long)._totals_by_halves(numbers)
        totals[~long & ascend] = self.of(~long & ascend)._running_totals(numbers)
        totals[~long & ~ascend] = self.of(~long & ~ascend)._totals_of_sorted(numbers)
        return totals

    def of(self, lanes: Mask | Ints) -> Spans:
        return Spans(self.order, self.starts[lanes], self.stops[lanes])

    def _totals_by_halves(self, numbers: Cells) -> Cells:
        """From windows whose lengths are powers of 2, so that nothing outside a span can cost it digits."""
        totals, starts, lengths = np.zeros(len(self.starts)), self.starts.copy(), self.lengths
        windows, size = numbers[self.order], 1
        while size <= lengths.max(initial=0):
            lanes = (lengths & size).nonzero()[0]
            totals[lanes] += windows[starts[lanes]]
            starts[lanes] += size
            windows, size = windows[:-size] + windows[size:], 2 * size
        return totals

    def _totals_of_sorted(self, numbers: Cells) -> Cells:
        """Spans of one length are put back into the order of the range together."""
        if not len(self.starts):
            return np.zeros(0)
        examples, codes = factorize([self.starts, self.stops])
        totals, order, starts = np.empty(len(examples)), self.order.astype(np.int32), self.starts[examples]
        lengths = self.lengths[examples]
        for lanes in groups(lengths):
            length = lengths.item(lanes[0])
            pool().meter.work(_WORK_TO_SORT * length * len(lanes))
            for own in np.array_split(lanes, length * len(lanes) // BATCH_BUDGET + 1):
                totals[own] = numbers[np.sort(order[starts[own, None] + np.arange(length)])].cumsum(axis=1)[:, -1]
        return totals[codes]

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
