"""Put XML together from short fields with array operations: each is padded with zero bytes, which are then dropped."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ...values.cells import Cells, Ints, Mask
from .cell_xml import spelled_numbers

_WIDEST_NUMBER = 32
_FIRST_BYTES = np.tril(np.full((_WIDEST_NUMBER + 1, _WIDEST_NUMBER), 0xFF, np.uint8), -1)


def each(spell: Callable[[int], bytes], numbers: Ints) -> np.ndarray:
    """A field of `spell` of each of many small numbers, calling it once for each that is different."""
    present = np.bincount(numbers).nonzero()[0]
    spelled = np.array(list(map(spell, present.tolist())), np.bytes_)
    table = np.zeros(int(present.max(initial=0)) + 1, spelled.dtype)
    table[present] = spelled
    return table.take(numbers)


def digits(numbers: Cells, chosen: Mask) -> np.ndarray:
    """A field of the chosen numbers, which is empty for the others."""
    text, lengths = spelled_numbers(numbers[chosen])
    width = int(lengths.max(initial=1))
    windows: np.ndarray = np.ndarray((len(text) + 1,), f"V{width}", text + bytes(width), strides=(1,))
    starts, counts = np.zeros((2, len(numbers)), np.intp)
    starts[chosen], counts[chosen] = (lengths + 1).cumsum() - lengths - 1, lengths
    masks = np.ascontiguousarray(_FIRST_BYTES[:, :width]).take(counts, axis=0)
    return (windows[starts].view(np.uint8) & masks.ravel()).view(f"S{width}")


def joined(fields: Sequence[np.ndarray], places: Ints, inserted: Sequence[np.ndarray]) -> bytes:
    """A line of each element of the fields. Before those at `places` come others, which may have fewer fields."""
    widths = [max(both.itemsize for both in (field, *inserted[at : at + 1])) for at, field in enumerate(fields)]
    line = np.dtype([(str(at), f"S{width}") for at, width in enumerate(widths)])
    lines, others = np.empty(len(fields[0]), line), np.zeros(len(places), line)
    for table, columns in ((lines, fields), (others, inserted)):
        for at, column in enumerate(columns):
            table[str(at)] = column
    whole = f"V{line.itemsize}"
    return np.insert(lines.view(whole), places, others.view(whole)).tobytes().translate(None, b"\0")
