"""Blank out whatever looks like a number or a column in many formulas at once, which leaves their skeletons."""

from typing import NamedTuple

import numpy as np

from ..values.cells import Ints
from .addresses import MAX_COLS, MAX_ROWS
from .digits import leading_columns, leading_integers, words_of

END = b"\xff"
"""Closes each formula. Like the three marks below, it cannot occur in UTF-8."""
_DIGITS, _LETTERS, _DROPPED = 0xFE, 0xFD, 0xFC
MOST_DIGITS = 7
_LETTER_BYTES = [*range(ord("A"), ord("Z") + 1), *range(ord("a"), ord("z") + 1)]
_IS_WORD, _BEFORE_ROW = np.zeros((2, 256), np.bool_)
_IS_WORD[[*_LETTER_BYTES, *b"0123456789_.", *range(0x80, 0xF9)]] = _BEFORE_ROW[[*_LETTER_BYTES, *b"$:"]] = True


class DigitRuns(NamedTuple):
    """The runs of digits, each with the column that stands before it, or -1."""

    starts: Ints
    lengths: Ints
    values: Ints
    col_starts: Ints
    cols: Ints


class Skeletons(NamedTuple):
    data: bytes
    runs: DigitRuns
    bounds: Ints
    """Where each formula starts in `data`, and then where one more would."""
    first_runs: Ints
    """The same among the runs."""
    distinct: list[bytes]
    labels: Ints
    """Each formula's place in `distinct`."""

    @classmethod
    def of(cls, texts: bytes) -> "Skeletons":
        """`texts` holds formulas in UTF-8, each closed by END. This may run in any thread."""
        data = END * 5 + texts + END * 8
        runs, skeletons = _blank_out(data)
        bounds = (np.frombuffer(data, np.uint8) == END[0]).nonzero()[0][4:-8] + 1
        labels = {skeleton: label for label, skeleton in enumerate(dict.fromkeys(skeletons))}
        codes = np.fromiter(map(labels.__getitem__, skeletons), np.min_scalar_type(len(labels)), len(skeletons))
        return cls(data, runs, bounds, runs.starts.searchsorted(bounds), list(labels), codes)

    def text(self, formula: int) -> bytes:
        return self.data[self.bounds.item(formula) : self.bounds.item(formula + 1) - 1]


def _blank_out(data: bytes) -> tuple[DigitRuns, list[bytes]]:
    text, words = np.frombuffer(data, np.uint8), words_of(data)
    is_digit = text - 48 < 10
    edges = (is_digit[1:] != is_digit[:-1]).nonzero()[0] + 1
    starts, lengths = edges[::2], edges[1::2] - edges[::2]
    marked = np.maximum(text, is_digit * np.uint8(_DROPPED))
    values = leading_integers(words[starts])[0]
    stays = lengths > MOST_DIGITS
    # Where a row may stand, as in a7 or 7:9, a number that can be none makes another kind of formula.
    if len(odd := ((values == 0) | (values > MAX_ROWS)).nonzero()[0]):
        stays[odd] |= _BEFORE_ROW[text[starts[odd] - 1]] | (text[starts[odd] + lengths[odd]] == ord(":"))
    if np.count_nonzero(stays):
        for start, length in zip(starts[stays].tolist(), lengths[stays].tolist(), strict=True):
            marked[start : start + length] = text[start : start + length]
        starts, lengths, values = starts[~stays], lengths[~stays], values[~stays]

    col_ends = starts - (text[starts - 1] == ord("$"))
    col_starts, going = col_ends, (values <= MAX_ROWS) & (text[starts] != ord("0"))
    for _ in range(3):
        going &= text[col_starts - 1] - 65 < 26
        if not np.count_nonzero(going):
            break
        col_starts = col_starts - going
    cols = leading_columns(words[col_starts])[0]
    named = (col_starts < col_ends) & (cols < MAX_COLS) & ~_IS_WORD[text[col_starts - 1]]
    cols[~named] = -1
    marked[starts] = _DIGITS
    firsts, lasts = col_starts[named], col_ends[named] - 1
    marked[lasts] = marked[(firsts + lasts) >> 1] = _DROPPED
    marked[firsts] = _LETTERS
    skeletons = marked[5:-9].tobytes().translate(None, bytes([_DROPPED])).split(END)
    return DigitRuns(*np.array([starts, lengths, values, col_starts, cols], np.int32)), skeletons
