"""The table of strings. A workbook that has one gets no new entries: new text stands in its cells."""

from __future__ import annotations

from typing import cast

import numpy as np

from ...model.book import Book
from ...model.document.parts import SPREADSHEET_TYPE, Parts
from ...model.document.trees import add_child, namespace_of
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


def blank_unused_strings(book: Book, parts: Parts, strings: SharedStrings) -> None:
    """The entries keep their places, because sheets that are copied as they are name them by number."""
    links = parts.relationships(book.part)
    # The cells of these name entries too, and are not in the model.
    if not len(strings.cells) or any(link.kind.lower().endswith(("macrosheet", "revisionheaders")) for link in links):
        return
    used = np.concatenate([sheet.store.values[is_text(sheet.store.values)] for sheet in book.sheets])
    if (unused := ~np.isin(bits(strings.cells), bits(used))).any():
        items = parts.edit(parts.related(book.part, "sharedStrings")[0]).findall("{*}si")
        for at in np.flatnonzero(unused).tolist():
            items[at].clear()
            add_child(items[at], "t")
