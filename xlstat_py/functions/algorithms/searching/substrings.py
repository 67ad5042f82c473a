"""Look for a few texts in many, as a list of keywords against a column of descriptions does."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate, repeat

import numpy as np

from ....values.cells import ERROR_CELLS, Cells, Ints, bits, fail_where, is_number
from ....values.distinct import factorize
from ....values.environment import pool
from ....values.errors import VALUE
from ....values.wildcards import has_wildcards
from ...declaring.frame import Frame, Operand
from ...declaring.operands import align, boxed
from ...declaring.registry import Function
from ...declaring.runners.general import run_general

_FEWEST_PAIRS = 64
_WORK_OF_A_MATCH = 300


def _plain_texts(cells: Cells) -> tuple[list[str | None], Ints]:
    """The distinct values, with None for all but ASCII text on one line, and each cell's index among them."""
    examples, codes = factorize([bits(cells.ravel())])
    values = pool().unbox_all(cells.ravel()[examples])
    texts = [each if type(each) is str and each.isascii() and "\n" not in each else None for each in values]
    return texts, codes.reshape(cells.shape)


def _first_places(sought: list[str | None], texts: list[str]) -> Cells:
    """Where each of the first list is in each of the second, from 1, with one scan of them all for each."""
    if len(sought) == 1 and (part := sought[0]) is not None:
        # Then most texts are likely to hold it.
        pool().meter.work(sum(map(len, texts)))
        firsts = np.fromiter(map(str.find, texts, repeat(part)), np.float64, len(texts)) + 1
        return fail_where(firsts == 0, VALUE, firsts)[None]
    joined, starts = "\n".join(texts), [0, *accumulate(len(text) + 1 for text in texts)]
    places = np.full((len(sought), len(texts)), ERROR_CELLS[VALUE])
    for row, part in zip(places, sought, strict=True):
        found = -1 if part is None else joined.find(part)
        while part is not None and found >= 0:
            index = bisect_right(starts, found) - 1
            row[index] = found - starts[index] + 1
            found = joined.find(part, starts[index + 1])
        pool().meter.work(len(joined) + _WORK_OF_A_MATCH * int(np.count_nonzero(is_number(row))))
    return places


def locate_all(function: Function, as_pattern: bool, frame: Frame, *args: Operand) -> Cells | None:
    """The shortcut of FIND, or with `as_pattern` of SEARCH. It leaves all but plain text to the function."""
    if len(args) != 2 or not all(type(arg) in (str, np.ndarray) for arg in args):
        return None
    parts, wholes = (np.asarray(boxed(arg)) for arg in align(frame, args))
    shape = np.broadcast_shapes(parts.shape, wholes.shape)
    if np.prod(shape) < _FEWEST_PAIRS or parts.size * wholes.size > np.prod(shape):
        return None
    (sought, rows), (texts, cols) = _plain_texts(parts), _plain_texts(wholes)
    if as_pattern:
        sought = [None if part is None or has_wildcards(part) else part.lower() for part in sought]
        texts = [text and text.lower() for text in texts]
    results = _first_places(sought, [text or "" for text in texts])[rows, cols]
    rest = np.array([part is None for part in sought])[rows] | np.array([text is None for text in texts])[cols]
    if np.count_nonzero(rest):
        others = [np.broadcast_to(side, shape)[rest][None] for side in (parts, wholes)]
        results[rest] = np.ravel(boxed(run_general(function, frame, others)))
    return results
