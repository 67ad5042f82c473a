"""The model into a package. Parts that have not changed are copied as they are."""

from __future__ import annotations

from collections.abc import Iterable
from typing import IO

from ...model.book import Book
from ...model.document.order import section
from ...model.document.parts import Parts, part_key
from ...model.document.units import decode_units, encode_units
from ...syntax.parser import parse_stored
from ...syntax.prefixes import with_prefixes
from ..package import APPLICATION, Deflated, deflate
from ..reading.sources import Source
from ..saved_region import save_region
from .results_only import spliced_results


def _prefix_names(book: Book, parts: Parts) -> None:
    for name in parts.tree(book.part).iterfind("{*}definedNames/{*}definedName"):
        if "(" in (text := decode_units(name.text or "")) and parse_stored(text).lacks_prefix:
            name.text = encode_units(with_prefixes(text))


def write_package(book: Book, parts: Parts, source: Source, target: IO[bytes], has_placeholders: bool) -> None:
    """Every cell must be up to date. `parts` are a copy of the workbook's, which this uses up.

    `has_placeholders` says that some cells hold an error only because we could not calculate them.
    """

    # Beside macros, a bare TEXTJOIN that Excel stored is one of them.
    mends = book.has_placeholders or not parts.related(book.part, "vbaProject")
    unprefixed = {block.shape for block in book.blocks.values() if block.shape.lacks_prefix} if mends else set()
    spliced = {} if unprefixed else spliced_results(book, parts, source)
    contents: dict[str, Iterable[Deflated]] = {sheet.part: pieces for sheet, pieces in spliced.items() if pieces}
    if others := [sheet for sheet in book.sheets if sheet.is_worksheet and sheet not in spliced]:
        from .sheets import sheet_parts

        contents |= sheet_parts(book, parts, source, others, unprefixed)
    if book.lost_cells:
        from .shared_strings import blank_unused_strings

        blank_unused_strings(book, parts, source.strings)
    if book.formulas_left_their_cells:
        # Excel repairs a chain that names a cell without a formula, and builds a missing one without a word.
        parts.unlink(book.part, [link.id for link in parts.relationships(book.part) if link.kind == "calcChain"])
    save_region(book, parts)
    root = parts.edit(book.part)
    # Each program that saves the file writes its own name here, so the results never pass for Excel's.
    section(root, "fileVersion").set("appName", APPLICATION)
    if has_placeholders:
        section(root, "calcPr").set("fullCalcOnLoad", "1")
    if mends:
        _prefix_names(book, parts)
    written = set(map(part_key, contents))
    contents |= {part: [deflate(parts.read(part))] for key, part in parts.changed.items() if key not in written}
    source.package.write(target, contents, parts.removed)
