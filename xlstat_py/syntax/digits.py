"""Read integers and column letters at many places in a byte string at once."""

from __future__ import annotations

import numpy as np

from ..values.cells import Ints

_EACH_BYTE = 0x0101010101010101
_POWERS_OF_TEN = 10 ** np.arange(10)


def words_of(data: bytes) -> Ints:
    """An array whose element `i` is the eight bytes that start at byte `i`, the first of them lowest."""
    return np.ndarray((max(len(data) - 7, 0),), "<u8", data, strides=(1,))


def words_at(data: bytes, places: Ints, count: int) -> Ints:
    """A row of each of the first `count` words at these places. Fetching several costs no more than one."""
    size = 8 * count
    wide: Ints = np.ndarray((len(data) - size + 1,), f"V{size}", data, strides=(1,))
    return np.ascontiguousarray(wide[places].view("<u8").reshape(-1, count).T)


def word(text: bytes) -> int:
    return int.from_bytes(text, "little")


def starts_with(words: Ints, text: bytes) -> Ints:
    return words == word(text) if len(text) == 8 else (words & ((1 << 8 * len(text)) - 1)) == word(text)


def digit_counts(numbers: Ints) -> Ints:
    return _POWERS_OF_TEN.searchsorted(numbers, "right")


def leading_integers(words: Ints) -> tuple[Ints, Ints]:
    """The number that each word starts with, and how many digits it has."""
    digits = words ^ (0x30 * _EACH_BYTE)
    others = ((digits + 0x76 * _EACH_BYTE) | digits) & (0x80 * _EACH_BYTE)
    widths = np.bitwise_count((others - 1) & ~others) & 0x78
    digits <<= 64 - widths
    # Join neighbouring digits into pairs, then fours, then eights.
    digits = ((digits * (10 << 8 | 1)) >> 8) & 0x00FF00FF00FF00FF
    digits = ((digits * (100 << 16 | 1)) >> 16) & 0x0000FFFF0000FFFF
    return ((digits * (10000 << 32 | 1)) >> 32).view(np.int64), widths >> 3


def leading_columns(words: Ints) -> tuple[Ints, Ints]:
    """The column whose capital letters each word starts with, and how many there are, up to three."""
    letters = words.view(np.uint8).reshape(-1, 8)
    cols, counts = np.zeros(len(words), np.int32), np.zeros(len(words), np.uint8)
    going = np.ones(len(words), np.bool_)
    for place in range(3):
        letter = letters[:, place] - np.uint8(65)
        going &= letter < 26
        if not going.any():
            break
        cols = np.where(going, cols * 26 + letter + 1, cols)
        counts += going
    return cols - 1, counts
