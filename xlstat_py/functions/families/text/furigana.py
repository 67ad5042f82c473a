"""The readings that Japanese Excel keeps with text as it is typed (ECMA-376 Part 1, 18.4.3 and 18.4.6)."""

from __future__ import annotations

import re

from ....model.book import Book
from ....model.document.trees import Element, parse_xml, whole_number
from ....model.document.units import decode_units
from ....model.grids import Area
from ....model.runs import UNSET
from ....values.cells import bits, is_text
from .characters import asc

_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_TO_HIRAGANA = {katakana: hiragana for hiragana, katakana in _TO_KATAKANA.items()}


def readings(book: Book, area: Area) -> list[str]:
    """Of the range's text cells. Text that has been set or calculated since the file was saved has no guide."""
    sheet, cells = area.sheet, area.used()
    rows, cols = is_text(cells).nonzero()
    cells, rows, cols = cells[rows, cols], rows + area.rect.top, cols + area.rect.left
    texts, details = list(map(str, sheet.pool.unbox_all(cells))), sheet.formats.details
    as_stored = bits(cells) == bits(sheet.store.stored[sheet.store.addresses(rows, cols)])
    for at in as_stored.nonzero()[0].tolist():
        kind = details.cells.at(rows.item(at), cols.item(at))
        if kind != UNSET and (item := _item(book, details.kinds[kind].rich_text)) is not None:
            texts[at] = _reading(texts[at], item)
    return texts


def _item(book: Book, content: bytes) -> Element | None:
    """The string that a cell holds, or the shared one that it points at."""
    if shared := re.fullmatch(rb"<v>\s*([0-9]+)\s*</v>", content):
        return book.parts.tree(book.parts.related(book.part, "sharedStrings")[0])[int(shared[1])]
    return parse_xml(content, "an inline string") if content.startswith(b"<is") else None


def _reading(text: str, item: Element) -> str:
    pieces, done = [], 0
    for run in item.iterchildren("{*}rPh"):
        pieces += [text[done : whole_number(run, "sb", done)], decode_units(run.findtext("{*}t") or "")]
        done = whole_number(run, "eb", len(text))
    text, settings = "".join(pieces) + text[done:], item.find("{*}phoneticPr")
    script = "noConversion" if settings is None else settings.get("type", "fullwidthKatakana")
    if script == "noConversion":
        return text
    text = text.translate(_TO_HIRAGANA if script == "Hiragana" else _TO_KATAKANA)
    return asc(text) if script == "halfwidthKatakana" else text
