"""Find the cells whose formulas read a rectangle."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ...model.blocks import Block, Mode
from ...model.sheet import Sheet
from ...syntax.addresses import Rect
from ..compiling.reads import Read
from ..evaluator import Evaluator


class _Readers:
    """The ranges read on one sheet, with their hulls as arrays so that one comparison finds all overlaps."""

    def __init__(self) -> None:
        self.entries: list[tuple[Block, Read | None, Rect]] = []
        self._hulls = np.zeros((4, 0), np.int32)

    def overlapping(self, rect: Rect) -> list[tuple[Block, Read | None, Rect]]:
        if new := self.entries[self._hulls.shape[1] :]:
            self._hulls = np.hstack((self._hulls, np.array([entry[2] for entry in new], np.int32).T))
        top, left, bottom, right = self._hulls
        hits = (top < rect.bottom) & (bottom > rect.top) & (left < rect.right) & (right > rect.left)
        return [self.entries[hit] for hit in hits.nonzero()[0].tolist()]


class Dependents:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._by_sheet: dict[Sheet, _Readers] = defaultdict(_Readers)
        self._indexed = 0

    def of(self, sheet: Sheet, changed: Rect) -> Iterator[tuple[Block, Rect]]:
        book = self._evaluator.book
        for block in filter(None, map(book.blocks.get, range(self._indexed + 1, book.last_block + 1))):
            for read, read_sheet, hull in self._evaluator.inputs(block, block.rect):
                self._by_sheet[read_sheet].entries.append((block, read, hull))
        self._indexed = book.last_block
        for block, read, _ in self._by_sheet[sheet].overlapping(changed):
            if block.number not in book.blocks:
                continue
            if read is None or block.mode is not Mode.PLAIN:
                yield block, block.rect
            elif cells := read.readers(block.params, block.rect, changed):
                yield block, cells
