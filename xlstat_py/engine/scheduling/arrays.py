"""Put an array formula's result into its cells."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ...functions.declaring.operands import stretch
from ...model.blocks import Block
from ...model.book import Book
from ...model.sheet import Sheet
from ...syntax.addresses import MAX_COLS, MAX_ROWS, Rect, reading_order
from ...values.cells import Cells, Ints, Mask, is_blank


def fitted(result: Cells, rect: Rect) -> Cells:
    """The result as a Ctrl+Shift+Enter range shows it."""
    return np.broadcast_to(stretch(result, *rect.shape), rect.shape)


def fitted_all(results: Cells, rect: Rect) -> Cells:
    return np.broadcast_to(stretch(results, *rect.shape), (len(results), *rect.shape))


def cells_of(rects: Ints, shape: tuple[int, ...]) -> tuple[Ints, Ints]:
    """The rows and columns of rectangles of one shape, which broadcast to (rectangles, height, width)."""
    return rects[:, 0, None, None] + np.arange(shape[0])[:, None], rects[:, 1, None, None] + np.arange(shape[1])


def addresses_of(sheet: Sheet, rects: Ints, shape: tuple[int, ...]) -> Ints:
    return sheet.store.addresses(*cells_of(rects, shape))


def _obstacles(book: Book, sheet: Sheet) -> list[Rect]:
    return sheet.merged + [table.rect for table in book.tables.values() if table.sheet is sheet]


def are_free(book: Book, sheet: Sheet, numbers: Ints, wanted: Ints, shape: tuple[int, int]) -> Mask:
    """Which of some spills can surely have their rectangles. None can if two of them want the same cell."""
    (top, left, bottom, right), store = wanted.T, sheet.store
    free = (bottom <= MAX_ROWS) & (right <= MAX_COLS)
    for rect in _obstacles(book, sheet):
        free &= (top >= rect.bottom) | (bottom <= rect.top) | (left >= rect.right) | (right <= rect.left)
    addresses = addresses_of(sheet, wanted, shape)
    free &= (is_blank(store.values[addresses]) | (store.owners[addresses] == numbers[:, None, None])).all(axis=(1, 2))
    claimed = np.sort(reading_order(*cells_of(wanted[free], shape)), axis=None)
    return free & (claimed[1:] != claimed[:-1]).all()


def joined(areas: Iterable[tuple[Sheet, Rect]]) -> list[tuple[Sheet, Rect]]:
    """Fewer rectangles that cover them all: those that follow each other down a column become one."""
    runs: list[tuple[Sheet, list[Rect]]] = []
    for sheet, rect in sorted(areas, key=lambda area: (area[0].position, area[1].left, area[1].top)):
        if runs and runs[-1][0] is sheet and (last := runs[-1][1][-1]).left == rect.left and last.bottom == rect.top:
            runs[-1][1].append(rect)
        else:
            runs.append((sheet, [rect]))
    return [(sheet, Rect(*run[0][:2], run[-1].bottom, max(rect.right for rect in run))) for sheet, run in runs]


def is_blocked(book: Book, block: Block, wanted: Rect) -> bool:
    if wanted.size == 1:
        return False
    store, obstacles = block.sheet.store, _obstacles(book, block.sheet)
    if wanted.bottom > MAX_ROWS or wanted.right > MAX_COLS or any(map(wanted.overlap, obstacles)):
        return True
    used = store.clip(wanted)
    return not (is_blank(store.window(store.values, used)) | (store.window(store.owners, used) == block.number)).all()
