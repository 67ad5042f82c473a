"""Random numbers as a function of the seed and the cell, so that calculating a cell again gives the same ones.

Nothing here depends on the order of calculation, and all of it is plain data.
"""

from __future__ import annotations

import os
from copy import copy
from typing import Any

import numpy as np

from ..syntax.addresses import MAX_COLS, Rect
from ..values.cells import Ints
from .blocks import Block, Mode

_BITS = (1 << 64) - 1


def _mixed(key: Any, number: Any) -> Any:
    """The output at `number` of Steele, Lea and Flood's SplitMix64 seeded with `key`, for integers or arrays."""
    if type(number) is np.ndarray:
        number = number.astype(np.uint64)
    state = (key + ((number + 1) * 0x9E3779B97F4A7C15 & _BITS)) & _BITS
    state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9 & _BITS
    state = (state ^ (state >> 27)) * 0x94D049BB133111EB & _BITS
    return state ^ (state >> 31)


def _digest(*parts: object) -> int:
    from hashlib import blake2b

    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest())


class Draws:
    def __init__(self, seed: int | None) -> None:
        self.key = int.from_bytes(os.urandom(8)) if seed is None else _digest(int(seed))
        self.origins: dict[int, int] = {}
        """For each block that has drawn, by number, the place of its first cell then. It holds if the block moves."""
        self.renewals: dict[int, Ints] = {}
        """For a block, by number, how often the inputs of each of its cells have changed."""

    def fork(self) -> Draws:
        other = copy(self)
        other.origins, other.renewals = dict(self.origins), dict(self.renewals)
        return other

    def forget(self, block: Block) -> None:
        self.origins.pop(block.number, None)
        self.renewals.pop(block.number, None)

    def renew_all(self, salt: int = 0) -> None:
        self.key = _mixed(self.key, salt)

    def renew(self, block: Block, cells: Rect) -> None:
        """The arrays are replaced and never changed, so a shallow copy of `renewals` keeps its state."""
        plain, (top, left, _, _) = block.mode is Mode.PLAIN, block.rect
        counts = self.renewals.get(block.number)
        counts = np.zeros(block.rect.shape if plain else (1, 1), np.int64) if counts is None else counts.copy()
        counts[np.s_[cells.top - top : cells.bottom - top, cells.left - left : cells.right - left] if plain else 0] += 1
        self.renewals[block.number] = counts

    def count(self, block: Block, row: Any, col: Any, renewals: dict[int, Ints] | None = None) -> Any:
        counts = (self.renewals if renewals is None else renewals).get(block.number)
        if counts is None:
            return 0
        found = counts[row - block.rect.top, col - block.rect.left]
        return found if found.ndim else int(found)

    def origin(self, block: Block, stored_blocks: int) -> int:
        """A formula that is entered again draws anew. One from a file draws as in any other version of the file."""
        if block.number not in self.origins:
            start = _digest(block.sheet.name.lower(), max(0, block.number - stored_blocks)) >> 2
            self.origins[block.number] = start + block.rect.top * MAX_COLS + block.rect.left
        return self.origins[block.number]

    def uniform(self, place: Any, renewal: Any, ordinal: Any) -> Any:
        """From 0 up to 1. `ordinal` counts the numbers that the cell's formula has drawn before this one."""
        return (_mixed(_mixed(_mixed(self.key, place), renewal), ordinal) >> 11) * 2.0**-53
