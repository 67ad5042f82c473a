"""A shortcut to `normalized_sheet` for two common departures: a prefix on every tag, as .NET writes, and indentation.

It changes nothing that an XML parser would read differently, and the scanner then checks the result as it does any.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

_PIECE_BYTES = 1 << 18
_OPENING = re.compile(rb"<((?:\w+:)?)sheetData>")
_BETWEEN_TAGS = re.compile(rb">[ \t\r\n]+<(?!/[tvf]\b)")


def _unindented(rows: bytes) -> Iterator[bytes]:
    """In pieces, since a substitution holds an object for each match. They are cut inside a tag."""
    start = 0
    while start < len(rows):
        end = rows.find(b"<row", start + _PIECE_BYTES)
        end = len(rows) if end < 0 else end + 4
        yield _BETWEEN_TAGS.sub(b"><", rows[start:end])
        start = end


def quickly_normalized(data: bytes) -> bytes:
    """The same bytes if this is no such sheet."""
    opening = _OPENING.search(data)
    if opening is None:
        return data
    prefix, closing = opening[1], b"</%bsheetData>" % opening[1]
    end = data.rfind(closing)
    rows, declaration = data[opening.end() - 1 : end + 1], b""
    if end < opening.end() or b"<!" in rows or b"<?" in rows:
        return data
    if prefix:
        declared = re.findall(rb' xmlns:%b(="[^"<>]*")' % prefix[:-1], data[: opening.start()])
        # Every tag has to have the prefix, and a name after it. The last `<` is that of the closing tag.
        if len(declared) != 1 or re.search(rb"<(?!/?%b\w|\Z)" % prefix, rows):
            return data
        rows = rows.replace(b"</" + prefix, b"</").replace(b"<" + prefix, b"<")
        declaration = b" xmlns" + declared[0]
    head, tail = data[: opening.start()], data[end + len(closing) :]
    return b"".join([head, b"<sheetData", declaration, *_unindented(rows), b"/sheetData>", tail])
