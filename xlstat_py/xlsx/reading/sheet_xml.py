"""A worksheet part cut into its head, pieces of whole rows, and its tail."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

import numpy as np

from ...model.document.trees import parse_xml
from ...values.errors import InputError
from ..threads import in_threads
from .normalizing import normalized_sheet
from .quick_normalizing import quickly_normalized
from .scanner import Scan, scan
from .tags import Unusual, require

T = TypeVar("T")
PIECE_BYTES = 1 << 20
_OPENING = re.compile(rb'<sheetData(?: xmlns="[^"<>]*")? ?(/?)>')
_CLOSING = b"</sheetData>"
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["'](?!utf-8)""", re.IGNORECASE)


class SheetXml:
    """`outline` is the sheet without its rows."""

    def __init__(self, data: bytes, part: str) -> None:
        opening = _OPENING.search(data)
        if opening is None or _DECLARED_ENCODING.match(data):
            raise Unusual
        if opening[1]:
            data = data[: opening.start(1)] + b">" + _CLOSING + data[opening.end() :]
        self.data, self.start, self.end = data, opening.end() - len(opening[1]), data.rfind(_CLOSING)
        self.outline = data[: self.start] + data[self.end :]
        try:
            bodies = parse_xml(self.outline, part).findall("{*}sheetData")
        except InputError:
            raise Unusual from None
        require(self.start <= self.end <= len(data) - 24 and len(bodies) == 1 and not len(bodies[0]))
        # What looks like the rows could otherwise stand inside a comment.
        require(data.count(b"<!--", 0, self.start) == data.count(b"-->", 0, self.start))
        self.prefixes = tuple(filter(None, bodies[0].nsmap))
        self.pieces: list[tuple[int, int]] = []
        start = self.start
        while start < self.end:
            end = data.find(b"<row ", start + PIECE_BYTES, self.end)
            self.pieces.append((start, end if end > 0 else self.end))
            start = self.pieces[-1][1]


@lru_cache(maxsize=1024)
def _are_well_formed(attributes: bytes, prefixes: tuple[str, ...]) -> bool:
    """Whether no attribute is repeated or has an unknown prefix."""
    declarations = "".join(f' xmlns:{prefix}="urn:{number}"' for number, prefix in enumerate(prefixes))
    try:
        parse_xml(b"<a%b><b%b/></a>" % (declarations.encode(), attributes), "")
    except InputError:
        return False
    return True


def scan_sheet(data: bytes, part: str, digest: Callable[[SheetXml, int, Scan], T]) -> tuple[SheetXml, list[T]]:
    """Scan each piece and pass it, with its offset, to `digest`, which may run in any thread."""

    def attempt(data: bytes) -> tuple[SheetXml, list[T]]:
        xml = SheetXml(data, part)
        if len(xml.pieces) > 1:
            # Once glibc has freed a block this large, it reuses smaller ones and stops asking the system for them.
            np.empty(24 * PIECE_BYTES, np.uint8)

        def work(piece: tuple[int, int]) -> tuple[int, int, T]:
            found = scan(xml.data, *piece)
            require(all(_are_well_formed(each, xml.prefixes) for each in found.attribute_lists))
            return found.layout.row_numbers[0], found.layout.row_numbers[-1], digest(xml, piece[0], found)

        results = list(in_threads(work, xml.pieces))
        if any(earlier[1] >= later[0] for earlier, later in pairwise(results)):
            raise Unusual
        return xml, [result[2] for result in results]

    with suppress(Unusual):
        return attempt(data)
    if (normalized := quickly_normalized(data)) != data:
        with suppress(Unusual):
            return attempt(normalized)
    del normalized  # A copy of the sheet, which the XML parser's memory would come on top of.
    with suppress(Unusual):
        return attempt(normalized_sheet(data, part))
    raise InputError(f"{part} has rows or cells that the format does not allow")
