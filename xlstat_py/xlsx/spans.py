"""Cut and replace many spans of a byte string at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..values.cells import Ints


class Edits(NamedTuple):
    """Spans in ascending order, and what replaces them, joined, with the length of each part."""

    starts: Ints
    ends: Ints
    data: bytes
    lengths: Ints

    @classmethod
    def of(cls, starts: Ints, ends: Ints, parts: Sequence[bytes]) -> "Edits":
        return cls(starts, ends, b"".join(parts), np.fromiter(map(len, parts), np.int64, len(parts)))


def _alternate(first: Ints, second: Ints) -> Ints:
    both = np.empty(len(first) + len(second), np.result_type(first, second))
    both[::2], both[1::2] = first, second
    return both


def _mask(size: int, starts: Ints, ends: Ints, inside: bool) -> Ints:
    runs = np.empty(2 * len(starts) + 1, np.intp)
    runs[:-1:2], runs[1::2], runs[-1] = starts, ends - starts, size
    runs[2::2] -= ends
    flags = np.empty(len(runs), np.bool_)
    flags[::2], flags[1::2] = not inside, inside
    return flags.repeat(runs)


def gather(text: Ints, starts: Ints, ends: Ints) -> bytes:
    """The spans, which ascend and do not overlap, joined."""
    if len(starts) * 400 < len(text):
        view = text.data
        return b"".join([view[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)])
    return text[_mask(len(text), starts, ends, True)].tobytes()


def splice(text: Ints, groups: Sequence[Edits]) -> Ints:
    """Apply edits that do not overlap. Of those at one place, insertions go first, in the order of their groups."""
    groups = [group for group in groups if len(group.starts)]
    if not groups:
        return text
    starts, ends, lengths = (np.concatenate([group[field] for group in groups]) for field in (0, 1, 3))
    labels = np.arange(1, len(groups) + 1, dtype=np.uint8).repeat([len(group.starts) for group in groups])
    if len(groups) > 1:
        order = (starts.astype(np.int64) * 2 + (ends > starts)).argsort(kind="stable")
        starts, ends, lengths, labels = starts[order], ends[order], lengths[order], labels[order]
    kept = np.append(starts, len(text)) - np.append(0, ends)
    sources = _alternate(np.zeros(len(kept), np.uint8), labels).repeat(_alternate(kept, lengths))
    result = np.empty(len(sources), np.uint8)
    result[sources == 0] = text[_mask(len(text), starts, ends, False)]
    for label, group in enumerate(groups, 1):
        result[sources == label] = np.frombuffer(group.data, np.uint8)
    return result
