"""Convert the text in arrays, remembering each string's result for as long as its workbook lives."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .cells import PAYLOAD, PENDING_CELL, Cells, Scalar, bits, is_pending, is_text
from .environment import pool
from .text_pool import TextPool


class TextConversion:
    """For conversions that many overlapping ranges need, where even one call per distinct string would add up."""

    def __init__(self, convert: Callable[[str], Scalar]) -> None:
        self._convert = convert

    def __call__(self, cells: Cells) -> Cells:
        """The cells with their text converted, and all else as it is."""
        texts = is_text(cells)
        if not np.count_nonzero(texts):
            return cells
        strings, originals = pool(), cells[texts]
        table, indexes = self._table(strings), bits(originals) & PAYLOAD
        if np.count_nonzero(unknown := is_pending(table[indexes])):
            table[indexes[unknown]] = strings.map(self._convert, originals[unknown])
        converted = cells.copy()
        converted[texts] = table[indexes]
        return converted

    def _table(self, strings: TextPool) -> Cells:
        table = strings.derived.get(self, np.zeros(0))
        if len(table) < len(strings.texts):
            table = strings.derived[self] = np.append(table, np.full(len(strings.texts), PENDING_CELL))
        return table
