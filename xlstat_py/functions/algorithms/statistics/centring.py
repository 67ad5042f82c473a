"""Sums, means and centred sums along the last axis, which the statistics are built from."""

from __future__ import annotations

from functools import cached_property, reduce

import numpy as np

from ....values.cells import Cells
from ....values.errors import DIV0, Fail
from ...declaring.parameters import Numbers

_SHORT = 64
"""Up to this many numbers are added in Excel's order. Beyond it, that order starts to cost digits and time."""


def size_of(numbers: Cells, least: int = 1) -> int:
    """How many numbers there are, or #DIV/0! if they are too few."""
    if numbers.shape[-1] < least:
        raise Fail(DIV0)
    return numbers.shape[-1]


def add_in_order(numbers: Cells) -> Numbers:
    """Add along the last axis from left to right, as Excel does. NumPy's own sum adds in pairs."""
    if not numbers.shape[-1]:
        return np.zeros(numbers.shape[:-1])
    if numbers.ndim == 2 and len(numbers) > 256 and (numbers.shape[1] < 8 or numbers.strides[0] == numbers.itemsize):
        return reduce(np.add, numbers.T)
    return numbers.cumsum(axis=-1)[..., -1]


def total(numbers: Cells) -> Numbers:
    """The sum. A row of a batch gives the same bits as it does alone, which no BLAS routine promises."""
    if numbers.shape[-1] <= _SHORT:
        return add_in_order(numbers)
    # NumPy adds in pairs only along an axis that is contiguous.
    return np.add.reduce(np.ascontiguousarray(numbers), axis=-1)


def mean(numbers: Cells) -> Numbers:
    return total(numbers) / size_of(numbers)


def deviations(numbers: Cells) -> Cells:
    """The distances from the mean. Measuring from the first number keeps them exactly 0 for constant data."""
    size_of(numbers)
    shifted = numbers - numbers[..., :1]
    shifted -= mean(shifted)[..., None]
    return shifted


def squared_deviations(numbers: Cells) -> Numbers:
    centred = deviations(numbers)
    return total(np.square(centred, out=centred))


def running_totals(numbers: Cells) -> Cells:
    """The sum of each prefix, with what each addition lost put back (Knuth's two-sum)."""
    sums = numbers.cumsum()
    before = np.append(0.0, sums[:-1])
    added = sums - before
    return sums + ((before - (sums - added)) + (numbers - added)).cumsum()


def running_means(numbers: Cells) -> Cells:
    return running_totals(numbers) / np.arange(1, len(numbers) + 1)


def _running_distances(numbers: Cells) -> Cells:
    """Of each number from the mean of those before it."""
    shifted = numbers - numbers[0]
    return shifted - np.append(0.0, running_means(shifted)[:-1])


def _running_products(distances: Cells, others: Cells) -> Cells:
    before = np.arange(len(distances))
    return running_totals(distances * others * (before / (before + 1)))


def running_squared_deviations(numbers: Cells) -> Cells:
    """Of each prefix, by Welford's steps, none of which is negative."""
    distances = _running_distances(numbers)
    return _running_products(distances, distances)


class Centred:
    """A sample with what every statistic of pairs needs from it, so that a long range is centred only once."""

    def __init__(self, numbers: Cells) -> None:
        self.numbers, self.deviations = numbers, deviations(numbers)

    @cached_property
    def mean(self) -> Numbers:
        return mean(self.numbers)

    @cached_property
    def squares(self) -> Numbers:
        return self.products(self)

    def products(self, other: Centred) -> Numbers:
        return total(self.deviations * other.deviations)


class CentredPrefixes(Centred):
    """Its mean, squares and products are arrays, with an entry for each prefix of the sample."""

    def __init__(self, numbers: Cells) -> None:
        self._distances, self.mean = _running_distances(numbers), running_means(numbers)

    def products(self, other: Centred) -> Numbers:
        assert isinstance(other, CentredPrefixes)
        return _running_products(self._distances, other._distances)


def centred(sample: Cells | Centred) -> Centred:
    return sample if isinstance(sample, Centred) else Centred(sample)
