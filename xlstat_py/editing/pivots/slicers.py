"""Slicers ([MS-XLSX] 2.3.2.1), which filter pivot tables and list the items of a field themselves."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.book import Book
from ...model.document.trees import Element, add_child, is_on
from ...model.document.units import decode_units
from .caches import Cache
from .sources import Placed


def _slicers(book: Book, pivot: Placed) -> Iterator[tuple[str, Element]]:
    name = book.parts.tree(pivot.part).get("name")
    tab = book.parts.tree(book.part).findall("{*}sheets/{*}sheet")[pivot.sheet.position].get("sheetId")
    for part in book.parts.related(book.part, "slicerCache"):
        root = book.parts.tree(part)
        if any((each.get("tabId"), each.get("name")) == (tab, name) for each in root.iter("{*}pivotTable")):
            yield part, root


def sliced_fields(book: Book, pivot: Placed) -> set[str]:
    return {decode_units(root.get("sourceName", "")) for _, root in _slicers(book, pivot)}


def list_new_items(book: Book, pivot: Placed, cache: Cache) -> None:
    """They are selected if all the others are."""
    fields = {field.name: field for field in cache.fields}
    for part, root in _slicers(book, pivot):
        field, listing = fields.get(decode_units(root.get("sourceName", ""))), root.find(".//{*}tabular/{*}items")
        if field is None or listing is None:
            continue
        book.parts.edit(part)
        selected = {"s": "1"} if all(is_on(item, "s") for item in listing) else {}
        if field.moved is not None:
            listing[:] = [item for item in listing if int(item.get("x")) in field.moved]
            for item in listing:
                item.set("x", str(field.moved[int(item.get("x"))]))
        for index in sorted(set(range(len(field.items))) - {int(item.get("x")) for item in listing}):
            add_child(listing, "i", x=str(index), **selected)
        listing.set("count", str(len(listing)))
