"""A table of strings for a workbook that has none. One that has keeps it as it is, and new text stands in its cells."""

from __future__ import annotations

from typing import cast

import numpy as np

from ...model.book import Book
from ...model.document.parts import SPREADSHEET_TYPE, Parts
from ...model.document.trees import namespace_of
from ...model.sheet import Sheet
from ...values.cells import Cells, bits, is_text
from ..reading.sources import SharedStrings
from .cell_xml import text_elements


def _texts_to_write(sheet: Sheet) -> Cells:
    store = sheet.store
    chosen = is_text(store.values) & (store.owners == 0)
    return store.values[chosen if sheet.moved else chosen & (bits(store.values) != bits(store.stored))]


def first_shared_strings(book: Book, parts: Parts) -> SharedStrings:
    texts = [_texts_to_write(sheet) for sheet in book.sheets if sheet.moved or sheet.edits]
    cells = np.unique(bits(np.concatenate([np.zeros(0), *texts]))).view(np.float64)
    if len(cells):
        items = text_elements(cast(list[str], book.environment.pool.unbox_all(cells)), b"<si><t>%b</t></si>")
        space = namespace_of(parts.tree(book.part)).encode()
        xml = b'<sst xmlns="%b" uniqueCount="%d">%b</sst>' % (space, len(items), b"".join(items))
        part = parts.sole_name(book.part, "sharedStrings")
        parts.add(book.part, "sharedStrings", part, SPREADSHEET_TYPE.format("sharedStrings"), xml)
    return SharedStrings(cells, np.zeros(len(cells), np.bool_))
