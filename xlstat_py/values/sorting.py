"""Order and group whole arrays of cells, with Python work only for each distinct text."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from .cells import LOGICAL_BITS, TEXT_BITS, Cells, Ints, Mask, Scalar, all_numbers, bits, is_blank, is_number
from .comparison import fold, lower_case, sort_key
from .distinct import factorize
from .environment import pool
from .errors import ERRORS, ExcelError
from .text_conversion import TextConversion

folded = TextConversion(fold)
"""Cells with their text in one case, so that equal values have equal `bits`."""
lower_cased = TextConversion(lower_case)
_WORK_OF_A_PLACE = 8
"""For each cell, at each level of a sort."""


def equals_blank(cells: Cells) -> Mask:
    """Where there is a blank, 0, FALSE or empty text."""
    return (
        (cells == 0) | is_blank(cells) | (bits(cells) == LOGICAL_BITS) | (bits(cells) == TEXT_BITS + pool().index(""))
    )


def _charge(cells: Cells) -> None:
    pool().meter.work(_WORK_OF_A_PLACE * cells.size * len(cells).bit_length())


def _key(value: Scalar) -> tuple[object, int]:
    """Errors sort among themselves as ERROR.TYPE numbers them."""
    return sort_key(value), ERRORS.index(value) if isinstance(value, ExcelError) else 0


def _ranks(cells: Cells) -> Cells:
    """Numbers that are in the same order as the cells."""
    _charge(cells)
    if all_numbers(cells):
        return cells
    numbers, ranks = is_number(cells), np.empty(len(cells))
    ranks[numbers] = np.unique(cells[numbers], return_inverse=True)[1]
    others = cells[~numbers]
    examples, codes = factorize([bits(others)])
    keys = list(map(_key, pool().unbox_all(others[examples])))
    places = {key: place for place, key in enumerate(sorted(set(keys)), len(cells))}
    ranks[~numbers] = np.array([places[key] for key in keys])[codes]
    return ranks


def sorted_order(keys: Iterable[tuple[Cells, int]]) -> Ints:
    """The stable order by several vectors, each with 1 to ascend or -1 to descend. Blanks come last either way."""
    return np.lexsort([np.where(is_blank(cells), np.inf, sign * _ranks(cells)) for cells, sign in keys][::-1])


def distinct_rows(cells: Cells) -> tuple[Ints, Ints]:
    """The first position of each distinct row, ignoring case, and each row's index among those."""
    _charge(cells)
    examples, codes = factorize(list(bits(folded(cells)).T))
    firsts = np.full(len(examples), len(codes))
    np.minimum.at(firsts, codes, np.arange(len(codes)))
    return firsts, codes
