"""What is kept of the file, for reading formats later and for writing it back. Copies of a workbook share it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...model.document.trees import parse_xml
from ...model.formats import ROWS, CellDetails, Lines
from ...model.runs import CellRuns
from ...values.cells import PAYLOAD, Cells, Ints, Mask, bits
from ..package import Package
from .scanner import Layout, Scan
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


class Piece(NamedTuple):
    """What writing needs to know of a piece of the sheet."""

    layout: Layout
    formulas: Ints
    shared: Ints
    written: Ints
    """For each formula, whether the cell holds its text."""

    @classmethod
    def of(cls, scan: Scan) -> "Piece":
        return cls(
            scan.layout,
            scan.formulas.cells.astype(np.int32),
            scan.formulas.shared,
            scan.formulas.ends > scan.formulas.starts,
        )

    def between(self, start: int, end: int) -> "Piece":
        """One sheet's share of a piece that has several."""
        first, last = self.layout.starts.searchsorted((start, end)).tolist()
        own = slice(*self.formulas.searchsorted((first, last)))
        return Piece(self.layout.between(start, end), self.formulas[own] - first, self.shared[own], self.written[own])


class SheetSource:
    """The part that a sheet came from. Its bytes are `kept` if they are few, or hold results that will change."""

    def __init__(self, package: Package, part: str, strings: SharedStrings) -> None:
        self._package, self._part, self._strings = package, part, strings
        self.kept: tuple[SheetXml, list[Piece], tuple[int, int] | None] | None = None
        """With the sheet's bounds in its one piece, if that has other sheets too."""

    def scanned(self) -> tuple[SheetXml, list[Piece]]:
        if self.kept is None:
            xml, pieces = scan_sheet(self._package.read(self._part), self._part, lambda _, __, scan: Piece.of(scan))
        else:
            xml, pieces, bounds = self.kept
            pieces = [pieces[0].between(*bounds)] if bounds else pieces
        self.kept = xml, pieces, None
        return xml, pieces

    def _layouts(self) -> tuple[SheetXml, list[tuple[int, Layout]]]:
        xml, pieces = self.scanned()
        return xml, [(start, piece.layout) for (start, _), piece in zip(xml.pieces, pieces, strict=True)]

    def lines(self, axis: int) -> Lines:
        from .formats import read_columns, read_rows

        xml, layouts = self._layouts()
        return read_rows(xml.data, layouts) if axis == ROWS else read_columns(parse_xml(xml.outline, self._part))

    def cell_styles(self) -> CellRuns:
        from .formats import read_cell_styles

        return read_cell_styles(self._layouts()[1])

    def details(self) -> CellDetails:
        from .formats import read_details

        xml, layouts = self._layouts()
        return read_details(xml.data, layouts, self._strings.is_rich)


class Source(NamedTuple):
    package: Package
    strings: SharedStrings
    sheets: dict[str, SheetSource]
    """By the part's name."""
