"""Find the distinct rows of integer columns, so that work is done once for each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

_FEW = 48
_SPREAD = 0x2545F4914F6CDD1D


def factorize(columns: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Return the position of one example of each distinct row, and each row's index among those examples."""
    size = len(columns[0])
    if size <= _FEW:
        keys = columns[0].tolist() if len(columns) == 1 else list(zip(*(c.tolist() for c in columns), strict=True))
        seen = {key: at for at, key in enumerate(keys)}
        ranks = {key: rank for rank, key in enumerate(seen)}
        return np.array(list(seen.values()), np.intp), np.array([ranks[key] for key in keys], np.intp)
    codes, count = np.zeros(size, np.intp), 1
    for column in columns:
        more, kinds = _codes(column)
        if kinds > 1:
            codes, count = (more, kinds) if count == 1 else _codes(codes * kinds + more)
        if count == size:
            break
    examples = np.empty(count, np.intp)
    examples[codes] = np.arange(size)
    return examples, codes


def _codes(column: np.ndarray) -> tuple[np.ndarray, int]:
    low, high = int(column.min()), int(column.max())
    if low == high:
        return column, 1
    if high - low > 4 * len(column):
        values, codes = np.unique(column, return_inverse=True)
        return codes, len(values)
    # Pool indexes and row numbers are dense, so a table does the work of a sort.
    offsets = column - low
    present = np.zeros(high - low + 1, np.bool_)
    present[offsets] = True
    ranks = present.cumsum() - 1
    return ranks[offsets], int(ranks[-1]) + 1


def run_lengths(starts: np.ndarray, total: int) -> np.ndarray:
    """The distance from each start to the next, and from the last to the end. `np.diff` costs ten times as much."""
    lengths = np.empty_like(starts)
    lengths[:-1], lengths[-1:] = starts[1:], total
    return lengths - starts


def expanded(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """All the integers of these ranges, one range after another."""
    lengths = ends - starts
    shifts = (ends - lengths.cumsum()).repeat(lengths)
    return np.arange(len(shifts)) + shifts


def first_alike(heads: np.ndarray, items: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """For each record, the position of the first that equals it, or rarely its own though there is an earlier one.

    A record is a head and the items between two bounds. Those with one head have as many items.
    """
    counts, own = bounds[1:] - bounds[:-1], np.arange(len(heads))
    places = np.arange(len(items)) - bounds[:-1].repeat(counts)
    sums = np.zeros(len(items) + 1, np.int64)
    weights = (places + 1) * _SPREAD
    (items * (weights ^ (weights >> 29))).cumsum(out=sums[1:])
    hashes = sums[bounds[1:]] - sums[bounds[:-1]] + heads * _SPREAD
    order = hashes.argsort()
    opens, ordered = np.ones(len(heads), np.bool_), hashes[order]
    opens[1:] = ordered[1:] != ordered[:-1]
    firsts = np.empty_like(own)
    firsts[order] = np.minimum.reduceat(order, opens.nonzero()[0])[opens.cumsum() - 1]
    # A hash only proposes. A record that differs from the proposed one stands for itself.
    firsts = np.where(heads[firsts] == heads, firsts, own)
    if len(differing := (items != items[bounds[firsts].repeat(counts) + places]).nonzero()[0]):
        records = own.repeat(counts)[differing]
        firsts[records] = records
    return firsts


def groups(labels: np.ndarray) -> Iterator[np.ndarray]:
    """The positions that hold each distinct label, in ascending order of label and of position."""
    if not len(labels):
        return
    order = labels.argsort(kind="stable")
    ordered = labels[order]
    start = 0
    for change in (ordered[1:] != ordered[:-1]).nonzero()[0].tolist():
        yield order[start : change + 1]
        start = change + 1
    yield order[start:]
