"""Read integers and column letters at many places in a byte string at once."""

from __future__ import annotations

from functools import cache

import numpy as np

from ..values.cells import Ints

_EACH_BYTE = 0x0101010101010101
_POWERS_OF_TEN = 10 ** np.arange(10)


def _constant(number: int) -> Ints:
    """NumPy would convert a Python integer at each use, which costs more than the work on a small sheet."""
    return np.array(number, np.uint64)


_ZEROS, _PAST_NINE, _TOP_BITS, _ONE = map(_constant, (0x30 * _EACH_BYTE, 0x76 * _EACH_BYTE, 0x80 * _EACH_BYTE, 1))
_THREE, _LETTER_A, _LETTER_COUNT = (np.array(number, np.uint8) for number in (3, ord("A"), 26))
_NO_COLUMN = np.array(-1, np.int32)
_SPARE_BITS = np.arange(64, -1, -8).astype(np.uint64)
_JOINS = [
    (_constant(10 << 8 | 1), _constant(8), _constant(0x00FF00FF00FF00FF)),
    (_constant(100 << 16 | 1), _constant(16), _constant(0x0000FFFF0000FFFF)),
    (_constant(10000 << 32 | 1), _constant(32), None),
]
_MASKS = [_constant((1 << 8 * count) - 1) for count in range(8)]


def words_of(data: bytes) -> Ints:
    """An array whose element `i` is the eight bytes that start at byte `i`, the first of them lowest."""
    return np.ndarray((max(len(data) - 7, 0),), "<u8", data, strides=(1,))


def words_at(data: bytes, places: Ints, count: int) -> Ints:
    """A row of each of the first `count` words at these places. Fetching several costs no more than one."""
    size = 8 * count
    wide: Ints = np.ndarray((len(data) - size + 1,), f"V{size}", data, strides=(1,))
    return np.ascontiguousarray(wide[places].view("<u8").reshape(-1, count).T)


@cache
def word(text: bytes) -> Ints:
    return _constant(int.from_bytes(text, "little"))


def starts_with(words: Ints, text: bytes) -> Ints:
    return words == word(text) if len(text) == 8 else (words & _MASKS[len(text)]) == word(text)


def digit_counts(numbers: Ints) -> Ints:
    return _POWERS_OF_TEN.searchsorted(numbers, "right")


def leading_integers(words: Ints) -> tuple[Ints, Ints]:
    """The number that each word starts with, and how many digits it has."""
    digits: Ints = words ^ _ZEROS
    others = ((digits + _PAST_NINE) | digits) & _TOP_BITS
    counts = np.bitwise_count((others - _ONE) & ~others) >> _THREE
    digits <<= _SPARE_BITS.take(counts)
    # Join neighbouring digits into pairs, then fours, then eights.
    for factor, shift, mask in _JOINS:
        digits *= factor
        digits >>= shift
        if mask is not None:
            digits &= mask
    return digits.view(np.int64), counts


def leading_columns(words: Ints) -> tuple[Ints, Ints]:
    """The column whose capital letters each word starts with, and how many there are, up to three."""
    letters = words.view(np.uint8).reshape(-1, 8)
    letter = letters[:, 0] - _LETTER_A
    going = letter < _LETTER_COUNT
    cols, counts = np.where(going, letter, _NO_COLUMN), going.astype(np.uint8)
    for place in (1, 2):
        letter = letters[:, place] - _LETTER_A
        going &= letter < _LETTER_COUNT
        if not np.count_nonzero(going):
            break
        cols = np.where(going, cols * 26 + letter + 26, cols)
        counts += going
    return cols, counts
