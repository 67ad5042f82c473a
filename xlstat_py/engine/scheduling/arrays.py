"""Put an array formula's result into its cells."""

from __future__ import annotations

import numpy as np

from ...functions.declaring.operands import stretch
from ...model.blocks import Block
from ...model.book import Book
from ...syntax.addresses import MAX_COLS, MAX_ROWS, Rect
from ...values.cells import Cells, is_blank


def fitted(result: Cells, rect: Rect) -> Cells:
    """The result as a Ctrl+Shift+Enter range shows it."""
    return np.broadcast_to(stretch(result, *rect.shape), rect.shape)


def is_blocked(book: Book, block: Block, wanted: Rect) -> bool:
    if wanted.size == 1:
        return False
    sheet, store = block.sheet, block.sheet.store
    obstacles = sheet.merged + [table.rect for table in book.tables.values() if table.sheet is sheet]
    if wanted.bottom > MAX_ROWS or wanted.right > MAX_COLS or any(map(wanted.overlap, obstacles)):
        return True
    used = store.clip(wanted)
    return not (is_blank(store.window(store.values, used)) | (store.window(store.owners, used) == block.number)).all()
