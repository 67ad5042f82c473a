"""Places in the order of each of many slices of one array, found without sorting any of them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....values.cells import Cells, Ints, Mask
from ...declaring.parameters import Numbers


def _parted_by(bit: int, ranks: Ints) -> tuple[Ints, Ints]:
    """A step of a wavelet matrix: how many ranks before each position lack the bit, and the ranks with those first."""
    is_set = (ranks >> bit & 1).astype(np.bool_)
    return np.append(0, (~is_set).cumsum()), np.append(ranks[~is_set], ranks[is_set])


def _followed(zeros: Ints, is_set: Mask, positions: Ints) -> Ints:
    """Where positions lie after such a step, among the ranks that have the bit or among those that lack it."""
    return np.where(is_set, zeros[-1] + positions - zeros[positions], zeros[positions])


class RankedSlices(NamedTuple):
    numbers: Cells
    starts: Ints
    stops: Ints

    @property
    def counts(self) -> Ints:
        return self.stops - self.starts

    def at(self, places: Numbers) -> Cells:
        """By a wavelet matrix: each pass finds one bit of the wanted ranks, from the top."""
        order = self.numbers.argsort()
        ranks, found = np.empty_like(order), np.zeros(len(self.starts), np.intp)
        ranks[order] = np.arange(len(order))
        places, starts, stops = np.intp(places), self.starts, self.stops
        for bit in reversed(range(len(order).bit_length())):
            zeros, ranks = _parted_by(bit, ranks)
            above = places >= (below := zeros[stops] - zeros[starts])
            found, places = 2 * found + above, places - below * above
            starts, stops = (_followed(zeros, above, end) for end in (starts, stops))
        return self.numbers[order[found]]

    def count_below(self, limits: Numbers) -> Ints:
        """How many numbers of each slice are under its limit, likewise."""
        levels, ranks = np.unique(self.numbers, return_inverse=True)
        limits, starts, stops = levels.searchsorted(limits), self.starts, self.stops
        counts = np.zeros(len(starts), np.intp)
        for bit in reversed(range(len(levels).bit_length())):
            (zeros, ranks), above = _parted_by(bit, ranks), (limits >> bit & 1) != 0
            counts += above * (zeros[stops] - zeros[starts])
            starts, stops = (_followed(zeros, above, end) for end in (starts, stops))
        return counts
