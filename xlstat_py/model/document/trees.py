"""Parts that are read and changed as XML trees."""

from __future__ import annotations

import io
import threading
from collections.abc import Callable, Container
from typing import Any, TypeAlias

from lxml import etree

from ...values.errors import InputError

Element: TypeAlias = Any
MAX_TREE_BYTES = 512 << 20
"""For a part that is read as a tree, which takes several times its size in memory."""
_SAFELY = {"resolve_entities": False, "huge_tree": True, "remove_comments": True, "remove_pis": True}


class _Parsers(threading.local):
    """Making a parser costs more than parsing a small part, and one serves one thread at a time."""

    def __init__(self) -> None:
        self.parser = etree.XMLParser(collect_ids=False, **_SAFELY)


_OF_THIS_THREAD = _Parsers()


def _check_size(data: bytes, part: str) -> None:
    if len(data) > MAX_TREE_BYTES:
        raise InputError(f"{part} is larger than {MAX_TREE_BYTES >> 20} MB")


def _refusal(error: Any, part: str) -> Exception:
    if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
        return MemoryError()
    return InputError(f"{part} is not well-formed XML: {error.msg}")


def _without_doctype(element: Element, part: str) -> Element:
    if element.getroottree().docinfo.doctype:
        raise InputError(f"{part} has a document type declaration, which workbooks may not have")
    return element


def parse_xml(data: bytes, part: str) -> Element:
    _check_size(data, part)
    try:
        return _without_doctype(etree.fromstring(data, _OF_THIS_THREAD.parser), part)
    except etree.XMLSyntaxError as error:
        raise _refusal(error, part) from None


def parse_streaming(data: bytes, part: str, name: str, read: Callable[[Element], None]) -> Element:
    """`parse_xml`, passing each element of this name to `read` as soon as it is whole, so that it can be emptied."""
    _check_size(data, part)
    try:
        events = etree.iterparse(io.BytesIO(data), tag=f"{{*}}{name}", **_SAFELY)
        for _, element in events:
            read(_without_doctype(element, part))
        return _without_doctype(events.root, part)
    except etree.XMLSyntaxError as error:
        raise _refusal(error, part) from None


def serialize(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def is_on(element: Element, attribute: str, default: bool = False) -> bool:
    value = None if element is None else element.get(attribute)
    return default if value is None else value in ("1", "true")


def whole_number(element: Element, attribute: str, default: int) -> int:
    """For what only affects how things look, where a slip in the file must not stop anything."""
    text = "" if element is None else element.get(attribute, "").strip()
    return int(text) if text.isdecimal() and len(text) < 12 else default


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def namespace_of(element: Element) -> str:
    return element.tag.rpartition("}")[0][1:]


def as_text(element: Element) -> str:
    return etree.tostring(element, encoding="unicode")


def in_namespace(xml: str, other: Element) -> Element:
    """Parse XML that names no namespace into that of another element."""
    return parse_xml(f'<a xmlns="{namespace_of(other)}">{xml}</a>'.encode(), "")[0]


def add_child(parent: Element, name: str, place: int | None = None, /, **attributes: str) -> Element:
    """A new element in its parent's namespace, last unless a place is given."""
    child = etree.SubElement(parent, f"{{{namespace_of(parent)}}}{name}", attributes)
    if place is not None:
        parent.insert(place, child)
    return child


def add_in_order(parent: Element, name: str, earlier: Container[str], /, **attributes: str) -> Element:
    """A new child, after those that the schema puts earlier."""
    places = [at + 1 for at, child in enumerate(parent) if local_name(child) in earlier]
    return add_child(parent, name, max(places, default=0), **attributes)


def child_in_order(parent: Element, name: str, earlier: Container[str]) -> Element:
    """The child of that name, made if need be."""
    found = parent.find(f"{{*}}{name}")
    return add_in_order(parent, name, earlier) if found is None else found
