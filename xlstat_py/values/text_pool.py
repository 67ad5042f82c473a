"""A workbook's distinct strings, through which any value is put into a cell's 64 bits and taken out again."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice, repeat
from typing import Any

import numpy as np

from .cells import (
    BLANK_CELL,
    ERROR_BITS,
    ERROR_CELLS,
    FALSE_CELL,
    FIXED_VALUES,
    FUNCTION_BITS,
    PAYLOAD,
    TEXT_BITS,
    TRUE_CELL,
    Cells,
    Scalar,
    bits,
    bits_of_cell,
    cell_from_bits,
    is_text,
    text_cells,
)
from .distinct import factorize
from .errors import ExcelError
from .meter import Meter

_BYTES_OF_A_TEXT = 150
_WORK_OF_A_TEXT = 700
_FEW = 8
_WORK_OF_A_VALUE = 400
"""A value is taken out of an array so that Python can work on it."""


class TextPool:
    """A workbook's distinct strings. It boxes and unboxes values, since only text needs more than the bits."""

    def __init__(self, meter: Meter | None = None) -> None:
        self.meter = meter or Meter()
        self.texts: list[str] = []
        self._indexes: dict[str, int] = {}
        self.derived: dict[object, Any] = {}
        """What others have worked out from texts by their indexes, in the present region."""
        self.functions: list[Any] = []
        """The LAMBDAs in arrays. No cell keeps one, so the list is emptied after each calculation."""
        self.awaited: list[Callable[[], None]] = []
        """Each reads cells of the file that may bring further texts, which a fork needs under the same indexes."""

    def fork(self, meter: Meter) -> TextPool:
        for read in self.awaited:
            read()
        other = TextPool(meter)
        other.texts, other._indexes = self.texts.copy(), self._indexes.copy()
        return other

    def keep_only(self, first: int, indexes: list[int]) -> None:
        """Of the texts from `first` on keep these, which move up."""
        kept = [self.texts[index] for index in indexes]
        for text in self.texts[first:]:
            del self._indexes[text]
        self.texts[first:] = kept
        self.derived.clear()
        self._indexes.update(zip(kept, range(first, len(self.texts)), strict=True))

    def index(self, text: str) -> int:
        found = self._indexes.get(text)
        if found is None:
            self.meter.take(len(text) + _BYTES_OF_A_TEXT)
            found = self._indexes[text] = len(self.texts)
            self.texts.append(text)
        return found

    def box(self, value: Scalar) -> float:
        if type(value) is float:
            return value
        if isinstance(value, str):
            return cell_from_bits(TEXT_BITS + self.index(value))
        if value is None:
            return BLANK_CELL
        if isinstance(value, bool):
            return TRUE_CELL if value else FALSE_CELL
        if isinstance(value, ExcelError):
            return ERROR_CELLS[value]
        return float(value) if hasattr(value, "__float__") else self._box_function(value)

    def _box_function(self, function: object) -> float:
        self.functions.append(function)
        return cell_from_bits(FUNCTION_BITS + len(self.functions) - 1)

    def unbox(self, cell: float) -> Scalar:
        if cell == cell:  # Only a number equals itself, and this is too hot for a call.
            return float(cell)
        return self.from_bits(bits_of_cell(cell))

    def from_bits(self, pattern: int) -> Scalar:
        """The value of a cell that is not a number."""
        if TEXT_BITS <= pattern < ERROR_BITS:
            return self.texts[pattern - TEXT_BITS]
        return FIXED_VALUES[pattern] if pattern < FUNCTION_BITS else self.functions[pattern - FUNCTION_BITS]

    def box_all(self, values: Iterable[Scalar]) -> Cells:
        box = self.box
        return np.array([value if type(value) is float else box(value) for value in values], dtype=np.float64)

    def box_texts(self, texts: list[str]) -> Cells:
        indexes = self._indexes
        found = np.fromiter(map(indexes.setdefault, texts, map(len, repeat(indexes))), np.int64, len(texts))
        new = list(islice(reversed(indexes), len(indexes) - len(self.texts)))
        self.texts += reversed(new)
        self.meter.work(sum(map(len, texts)) + _WORK_OF_A_TEXT * len(texts))
        self.meter.take(sum(map(len, new)) + _BYTES_OF_A_TEXT * len(new))
        return text_cells(found)

    def box_rows(self, rows: Iterable[Iterable[Scalar]]) -> Cells:
        return np.array([[self.box(value) for value in row] for row in rows], dtype=np.float64)

    def unbox_all(self, cells: Cells) -> list[Scalar]:
        """The values in reading order."""
        self.meter.array(cells.size, _WORK_OF_A_VALUE)
        flat = cells.ravel()
        if len(flat) <= _FEW:
            return list(map(self.unbox, flat.tolist()))
        others = np.isnan(flat).nonzero()[0]
        if len(others) == len(flat) and is_text(flat).all():
            return list(map(self.texts.__getitem__, (bits(flat) & PAYLOAD).tolist()))
        values: list[Scalar] = flat.tolist()
        for at, pattern in zip(others.tolist(), bits(flat[others]).tolist(), strict=True):
            values[at] = self.from_bits(pattern)
        return values

    def unbox_rows(self, cells: Cells) -> list[list[Scalar]]:
        values, width = self.unbox_all(cells), cells.shape[1]
        return [values[start : start + width] for start in range(0, len(values), width or 1)]

    def adopted(self, cells: Cells, other: TextPool) -> Cells:
        """Cells of another workbook, with their text moved into this pool."""
        cells, texts = cells.copy(), is_text(cells)
        cells[texts] = self.box_texts(other.texts)[bits(cells[texts]) & PAYLOAD]
        return cells

    def map(self, convert: Callable[[Any], Scalar], cells: Cells) -> Cells:
        """Apply `convert` to each value, calling it once per distinct one."""
        flat = cells.ravel()
        firsts, codes = factorize([bits(flat)])
        return self.box_all(map(convert, self.unbox_all(flat[firsts])))[codes].reshape(cells.shape)
