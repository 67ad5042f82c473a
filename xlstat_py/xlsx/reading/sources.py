"""What is kept of the file, for reading formats later and for writing it back. Copies of a workbook share it."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...model.document.trees import parse_xml
from ...model.formats import ROWS, CellDetails, Lines
from ...model.runs import CellRuns
from ...values.cells import PAYLOAD, Cells, Ints, Mask, bits
from ..package import Package
from .formats import Scanned, read_cell_styles, read_columns, read_details, read_rows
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
    def of(cls, scan: Scan) -> Piece:
        return cls(
            scan.layout,
            scan.formulas.cells.astype(np.int32),
            scan.formulas.shared,
            scan.formulas.ends > scan.formulas.starts,
        )


class SheetSource:
    """The part that a sheet came from. Its bytes are `kept` if they are few, or hold results that will change."""

    def __init__(
        self, package: Package, part: str, strings: SharedStrings, kept: tuple[SheetXml, list[Piece]] | None
    ) -> None:
        self._package, self._part, self._strings, self._kept = package, part, strings, kept

    def scanned(self) -> tuple[SheetXml, list[Piece]]:
        if self._kept is None:
            self._kept = scan_sheet(self._package.read(self._part), self._part, lambda _, __, scan: Piece.of(scan))
        return self._kept

    def _layouts(self) -> tuple[SheetXml, Scanned]:
        xml, pieces = self.scanned()
        return xml, [(start, piece.layout) for (start, _), piece in zip(xml.pieces, pieces, strict=True)]

    def lines(self, axis: int) -> Lines:
        xml, layouts = self._layouts()
        return read_rows(xml.data, layouts) if axis == ROWS else read_columns(parse_xml(xml.outline, self._part))

    def cell_styles(self) -> CellRuns:
        return read_cell_styles(self._layouts()[1])

    def details(self) -> CellDetails:
        xml, layouts = self._layouts()
        return read_details(xml.data, layouts, self._strings.is_rich)


class Source(NamedTuple):
    package: Package
    strings: SharedStrings
    sheets: dict[str, SheetSource]
    """By the part's name."""
