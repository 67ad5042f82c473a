"""A worksheet part cut into its head, pieces of whole rows, and its tail."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import TypeVar

import numpy as np

from ...model.document.trees import Element, parse_xml
from ...values.errors import InputError
from ...values.remembering import remembered
from ..threads import in_threads
from .scanner import Scan, scan
from .tags import Unusual, require

T = TypeVar("T")
PIECE_BYTES = 640 << 10
_OPENING = re.compile(rb'<sheetData(?: xmlns="[^"<>]*")? ?(/?)>')
_CLOSING = b"</sheetData>"
_ROOM_TO_READ = 24
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["'](?!utf-8)""", re.IGNORECASE)


class SheetXml:
    """`outline` is the sheet without its rows, which stand between `start` and `end`."""

    def __init__(self, data: bytes, part: str) -> None:
        opening = _OPENING.search(data)
        if opening is None or _DECLARED_ENCODING.match(data):
            raise Unusual
        if opening[1]:
            data = data[: opening.start(1)] + b">" + _CLOSING + data[opening.end() :]
        self.data, self.start, self.end = data, opening.end() - len(opening[1]), data.rfind(_CLOSING)
        self.part, self.outline = part, data[: self.start] + data[self.end :]
        require(self.start <= self.end <= len(data) - _ROOM_TO_READ)
        # What looks like the rows could otherwise stand inside a comment.
        require(data.count(b"<!--", 0, self.start) == data.count(b"-->", 0, self.start))
        self.pieces: list[tuple[int, int]] = []
        start = self.start
        while start < self.end:
            end = data.find(b"<row ", start + PIECE_BYTES, self.end)
            self.pieces.append((start, end if end > 0 else self.end))
            start = self.pieces[-1][1]

    @property
    def row_bytes(self) -> int:
        return self.end - self.start

    def has(self, text: bytes) -> bool:
        """Whether it stands among the rows."""
        return self.data.find(text, self.start, self.end) >= 0

    def parsed_outline(self) -> Element:
        """It has to be well-formed, with the rows in their proper place."""
        try:
            root = parse_xml(self.outline, self.part)
        except InputError:
            raise Unusual from None
        bodies = list(root.iterchildren("{*}sheetData"))
        require(len(bodies) == 1 and not len(bodies[0]))
        return root


def _prefixes(outline: Element) -> set[str]:
    """Those that the rows may use."""
    return set(filter(None, next(outline.iterchildren("{*}sheetData")).nsmap))


@remembered(1024, 200)
def _are_well_formed(attributes: bytes, prefixes: tuple[str, ...]) -> bool:
    """Whether no attribute is repeated or has an unknown prefix."""
    declarations = "".join(f' xmlns:{prefix}="urn:{number}"' for number, prefix in enumerate(prefixes))
    try:
        parse_xml(b"<a%b><b%b/></a>" % (declarations.encode(), attributes), "")
    except InputError:
        return False
    return True


def scan_together(sheets: list[SheetXml], outlines: list[Element]) -> tuple[bytes, list[int], Scan]:
    """Small sheets as one piece, because a scan has a fixed cost. Gives its bytes, and the sheets' bounds in them.

    Raises `Unusual`. None of them may be without rows.
    """
    declared = list(map(_prefixes, outlines))
    data = b"".join([*[memoryview(xml.data)[xml.start : xml.end] for xml in sheets], _CLOSING.ljust(_ROOM_TO_READ)])
    bounds = [0, *accumulate(xml.row_bytes for xml in sheets)]
    found = scan(data, 0, bounds[-1], np.array(bounds[1:-1], np.int64))
    prefixes, names = tuple(sorted(set().union(*declared))), b"".join(found.attribute_lists)
    require(all(_are_well_formed(each, prefixes) for each in found.attribute_lists))
    for prefix in prefixes:
        if (used := f" {prefix}:".encode()) in names:
            require(all(prefix in own or not xml.has(used) for xml, own in zip(sheets, declared, strict=True)))
    return data, bounds, found


def scan_sheet(data: bytes, part: str, digest: Callable[[bytes, int, Scan], T]) -> tuple[SheetXml, list[T], Element]:
    """Scan each piece and pass it, with the bytes and its offset in them, to `digest`, which may run in any thread.

    The parsed outline comes last.
    """

    def attempt(data: bytes) -> tuple[SheetXml, list[T], Element]:
        xml = SheetXml(data, part)
        prefixes = tuple(sorted(_prefixes(outline := xml.parsed_outline())))
        if len(xml.pieces) > 1:
            # Once glibc has freed a block this large, it reuses smaller ones and stops asking the system for them.
            np.empty(24 * PIECE_BYTES, np.uint8)

        def work(piece: tuple[int, int]) -> tuple[int, int, T]:
            found = scan(xml.data, *piece)
            require(all(_are_well_formed(each, prefixes) for each in found.attribute_lists))
            return found.layout.row_numbers[0], found.layout.row_numbers[-1], digest(xml.data, piece[0], found)

        results = list(in_threads(work, xml.pieces))
        if any(earlier[1] >= later[0] for earlier, later in pairwise(results)):
            raise Unusual
        return xml, [result[2] for result in results], outline

    with suppress(Unusual):
        return attempt(data)
    from .normalizing import normalized_sheet
    from .quick_normalizing import quickly_normalized

    if (normalized := quickly_normalized(data)) != data:
        with suppress(Unusual):
            return attempt(normalized)
    del normalized  # A copy of the sheet, which the XML parser's memory would come on top of.
    with suppress(Unusual):
        return attempt(normalized_sheet(data, part))
    raise InputError(f"{part} has rows or cells that the format does not allow")
