"""A worksheet part into a sheet of the model."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from ...model.blocks import DELETED, Mode, data_table_formula
from ...model.book import Book
from ...model.document.trees import is_on
from ...model.document.units import decode_units
from ...model.formats import Formats
from ...model.grids import MAX_ARRAY_CELLS
from ...model.sheet import Sheet
from ...syntax.address_text import parse_cell, required_range
from ...syntax.addresses import MAX_ROWS, Rect
from ...syntax.copies import END, FormulaIndex, Skeletons
from ...syntax.shape import Params, Shape
from ...values.cells import PENDING_CELL, Ints
from ...values.errors import InputError
from ...values.meter import Exhausted
from ..spans import gather
from .cell_values import Values
from .rich_errors import RichErrors
from .scanner import Scan
from .sheet_xml import SheetXml, scan_sheet
from .sources import Piece, SheetSource, Source
from .strings import unescape_xml
from .tags import attributes

_UNIT = re.compile(rb"_x[0-9A-Fa-f]{4}_")
_BYTES_OF_A_CLAIM = 16
"""For each cell of an array's range, which costs the file nothing."""
_ORPHAN = Shape("", None, [], "it copies a shared formula that is not in the file")


class _Digest(NamedTuple):
    piece: Piece
    hidden_rows: list[int]
    values: Values
    texts: Skeletons | None
    ranged: dict[int, dict[str, str]]


def _formula_texts(spelled: bytes) -> bytes:
    """From formulas that each end in `<` to plain text in which each ends in END."""
    spelled.decode()  # Bytes that are not UTF-8 would be taken for the marks between formulas.
    texts = unescape_xml(spelled.replace(b"<", END))
    if not _UNIT.search(texts):
        return texts
    return END.join(decode_units(text.decode()).encode("utf-8", "surrogatepass") for text in texts.split(END))


def _digest(xml: SheetXml, offset: int, scan: Scan) -> _Digest:
    piece, texts = Piece.of(scan), b""
    if piece.written.any():
        starts, ends = scan.formulas.starts[piece.written], scan.formulas.ends[piece.written] + 1
        try:
            texts = _formula_texts(gather(np.frombuffer(xml.data, np.uint8)[offset : offset + ends[-1]], starts, ends))
        except ValueError:
            for cell, start, end in zip(
                scan.formulas.cells[piece.written], starts + offset, ends + offset, strict=True
            ):
                try:
                    _formula_texts(xml.data[start:end])
                except ValueError:
                    raise InputError(f"cell {scan.layout.name(cell)}: its formula is not well-formed XML") from None
            raise
    ranged = {}
    for index, found in scan.formulas.ranged.items():
        cell = scan.formulas.cells[index]
        ranged[index] = attributes(xml.data[offset + scan.layout.starts[cell] : offset + scan.layout.contents[cell]])
        ranged[index].update(found)
    return _Digest(
        piece, scan.hidden_rows, Values(xml.data, offset, scan), Skeletons.of(texts) if texts else None, ranged
    )


class SheetReader:
    def __init__(self, book: Book, source: Source) -> None:
        self.book, self.source, self.index = book, source, FormulaIndex()
        self.rich_error = RichErrors(book.parts, book.part).of

    def read(self, sheet: Sheet, part: str) -> SheetSource:
        xml, digests = scan_sheet(self.source.package.read(part), part, _digest)
        self.book.parts.keep_outline(part, xml.outline)
        sheet.lotus_rules = b"transitionEvaluation" in xml.outline and is_on(
            sheet.outline.find("{*}sheetPr"), "transitionEvaluation"
        )
        sheet.hidden_rows = [row for digest in digests for row in digest.hidden_rows]
        if digests:
            self._read_cells(sheet, digests)
        kept = (xml, [digest.piece for digest in digests]) if sheet.has_formulas or len(xml.pieces) < 2 else None
        sheet.formats = Formats(source := SheetSource(self.source.package, part, self.source.strings, kept))
        return source

    def _read_cells(self, sheet: Sheet, digests: list[_Digest]) -> None:
        rows, cols, numbers, ranged = self._formulas(digests)
        claims = [rect for rect, *_ in ranged]
        try:
            self.book.environment.meter.take(sum(rect.size for rect in claims) * _BYTES_OF_A_CLAIM)
            _reserve(sheet, digests, claims)
        except Exhausted as exhausted:
            exhausted.place = sheet.label(max(claims, key=lambda rect: rect.size)) if claims else sheet.name
            raise
        store = sheet.store
        addresses = store.addresses(rows, cols)
        store.put_stored(addresses, PENDING_CELL)
        for rect, *_ in ranged:
            store.put_stored(store.rect_addresses(rect), PENDING_CELL)
        for digest in digests:
            layout, cells = digest.piece.layout, digest.values.cells
            values = digest.values.finish(self.book.environment, self.source.strings.cells, self.rich_error)
            store.put_stored(store.addresses(layout.rows[cells], layout.cols[cells]), values)
            sheet.pictures.update(digest.values.pictures)
        store.put(slice(None), store.stored)
        if len(addresses):
            self.book.add_stored_formulas(sheet, addresses, numbers, self.index.formulas)
        for rect, shape, params, mode in ranged:
            covered = store.rect_addresses(rect)
            block = self.book.new_block(sheet, rect, shape, params, mode, rect)
            store.put_owners(covered, block.number)

    def _formulas(self, digests: list[_Digest]) -> tuple[Ints, Ints, Ints, list[tuple[Rect, Shape, Params, Mode]]]:
        """The cell and the number of each plain formula, and then the formulas that fill a range."""
        found, ranged = [], []
        for digest in digests:
            layout, cells, shared, written = digest.piece
            rows, cols, numbers = layout.rows[cells], layout.cols[cells], np.full(len(cells), -1, np.int32)
            if digest.texts:
                numbers[written] = self.index.add(digest.texts, rows[written], cols[written])
            for at, tag in digest.ranged.items():
                if numbers[at] >= 0 or tag["t"] == "dataTable":
                    ranged.append(self._ranged(tag, numbers[at], rows.item(at), cols.item(at)))
                numbers[at] = -1
            found.append((rows, cols, numbers, shared))
        rows, cols, numbers, shared = (np.concatenate(column) for column in zip(*found, strict=True))
        if len(followers := ((shared >= 0) & (numbers < 0)).nonzero()[0]):
            masters = ((shared >= 0) & (numbers >= 0)).nonzero()[0]
            groups, firsts = np.unique(shared[masters], return_index=True)
            places = groups.searchsorted(shared[followers])
            places[np.append(groups, -1)[places] != shared[followers]] = len(groups)
            numbers[followers] = np.append(numbers[masters[firsts]], self.index.number(_ORPHAN, ()))[places]
        plain = numbers >= 0
        return rows[plain], cols[plain], numbers[plain], ranged

    def _ranged(self, tag: dict[str, str], number: int, row: int, col: int) -> tuple[Rect, Shape, Params, Mode]:
        stated = required_range(tag.get("ref") or tag["r"])
        rect = Rect(row, col, max(stated.bottom, row + 1), max(stated.right, col + 1))
        if rect.size > MAX_ARRAY_CELLS:
            raise InputError(f"the array in {rect} has more than {MAX_ARRAY_CELLS:,} cells")
        if tag["t"] == "array":
            return rect, *self.index.formulas[number], Mode.DYNAMIC if "cm" in tag else Mode.ARRAY
        first, second = (
            DELETED if is_on(tag, f"del{n}") or not (tag.get(f"r{n}") and row and col) else parse_cell(tag[f"r{n}"])
            for n in (1, 1 + is_on(tag, "dt2D"))
        )
        inputs = (first, second) if is_on(tag, "dt2D") else (first, None) if is_on(tag, "dtr") else (None, first)
        return rect, *data_table_formula(*inputs)


def _reserve(sheet: Sheet, digests: list[_Digest], rects: list[Rect]) -> None:
    width = max([int(d.piece.layout.cols.max(initial=0)) + 1 for d in digests] + [rect.right for rect in rects])
    tops, bottoms = np.full(width, MAX_ROWS, np.int32), np.zeros(width, np.int32)
    for digest in digests:
        layout = digest.piece.layout
        everything = len(digest.values.cells) == len(layout.rows)
        for cells in [slice(None)] if everything else (digest.values.cells, digest.piece.formulas):
            np.minimum.at(tops, layout.cols[cells], layout.rows[cells])
            np.maximum.at(bottoms, layout.cols[cells], layout.rows[cells] + 1)
    for top, left, bottom, right in rects:
        tops[left:right], bottoms[left:right] = (
            np.minimum(tops[left:right], top),
            np.maximum(bottoms[left:right], bottom),
        )
    width = int(bottoms.nonzero()[0].max(initial=-1)) + 1
    sheet.store.reserve(tops[:width], bottoms[:width])
