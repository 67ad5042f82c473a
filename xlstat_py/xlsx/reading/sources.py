"""What is kept of the file, for reading formats later and for writing it back. Copies of a workbook share it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...model.document.trees import parse_xml
from ...model.formats import ROWS, CellDetails, Lines
from ...model.runs import CellRuns
from ...values.cells import PAYLOAD, Cells, Ints, Mask, bits
from ..package import Package
from .pieces import Piece, Share
from .sheet_xml import SheetXml, scan_sheet


class SharedStrings:
    def __init__(self, cells: Cells, is_rich: Mask) -> None:
        self.cells, self.is_rich = cells, is_rich

    @cached_property
    def _by_text(self) -> Ints:
        plain = (~self.is_rich).nonzero()[0][::-1]
        texts = bits(self.cells[plain]) & PAYLOAD
        indexes = np.full(int(texts.max(initial=0)) + 2, -1)
        indexes[texts] = plain
        return indexes

    def indexes(self, texts: Cells) -> Ints:
        """Where the file lists each text without formatting of its own, or -1."""
        return self._by_text.take(bits(texts) & PAYLOAD, mode="clip")


class SheetSource:
    """The part that a sheet came from. Its bytes are `kept` if they are few, or hold results that will change."""

    def __init__(self, package: Package, part: str, strings: SharedStrings) -> None:
        self._package, self._part, self._strings = package, part, strings
        self.kept: tuple[SheetXml, list[Piece]] | None = None
        self.share: Share | None = None
        self.bare_outline: bytes | None = None
        """Of a sheet that is not kept, and whose rows have no formats for which to scan it again."""

    def scanned(self) -> tuple[SheetXml, list[Piece]]:
        if self.kept is None and self.share:
            data, piece, start, end, head, tail = self.share
            self.kept = SheetXml(head + data[start:end] + tail, self._part), [piece.between(start, end)]
        elif self.kept is None:
            self.kept = scan_sheet(self._package.read(self._part), self._part, lambda _, __, scan: Piece.of(scan))[:2]
        return self.kept

    def _scanned(self) -> tuple[bytes, list[tuple[int, Piece]]]:
        """The bytes, and each piece that may have formats with where it starts."""
        if self.bare_outline is not None:
            return b"", []
        xml, pieces = self.scanned()
        return xml.data, [(start, piece) for (start, _), piece in zip(xml.pieces, pieces, strict=True)]

    def lines(self, axis: int) -> Lines:
        from .formats import read_columns, read_rows

        if axis == ROWS:
            return read_rows(*self._scanned())
        return read_columns(parse_xml(self.bare_outline or self.scanned()[0].outline, self._part))

    def cell_styles(self) -> CellRuns:
        from .formats import read_cell_styles

        return read_cell_styles(self._scanned()[1])

    def details(self) -> CellDetails:
        from .formats import read_details

        return read_details(*self._scanned(), self._strings.is_rich)


class Source(NamedTuple):
    package: Package
    strings: SharedStrings
    sheets: dict[str, SheetSource]
    """By the part's name."""
