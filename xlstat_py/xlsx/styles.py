"""The number formats of cells. Few calculations need them, so they are read on first use."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from ..model.document.trees import is_on
from ..syntax.addresses import reading_order
from ..syntax.digits import leading_integers, starts_with, words_of
from ..values.cells import Ints
from .package import Package
from .reading.scanner import Scan
from .reading.sheet_xml import SheetXml, scan_sheet

# ECMA-376 Part 1, 18.8.30. The East Asian dates and times depend on the locale, so they get a plain code of their kind.
_BUILT_IN = {
    **dict(enumerate(["General", "0", "0.00", "#,##0", "#,##0.00"])),
    **dict(enumerate(["$#,##0_);($#,##0)", "$#,##0_);[Red]($#,##0)"], 5)),
    **dict(enumerate(["$#,##0.00_);($#,##0.00)", "$#,##0.00_);[Red]($#,##0.00)"], 7)),
    **dict(enumerate(["0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??", "m/d/yyyy", "d-mmm-yy", "d-mmm", "mmm-yy"], 9)),
    **dict(enumerate(["h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss", "m/d/yyyy h:mm"], 18)),
    **dict(enumerate(["#,##0 ;(#,##0)", "#,##0 ;[Red](#,##0)", "#,##0.00;(#,##0.00)", "#,##0.00;[Red](#,##0.00)"], 37)),
    **dict(enumerate(["#,##0_);(#,##0)", "$#,##0_);($#,##0)", "#,##0.00_);(#,##0.00)", "$#,##0.00_);($#,##0.00)"], 41)),
    **dict(enumerate(["mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0", "@"], 45)),
    **dict.fromkeys((*range(27, 32), 36, *range(50, 55), 57, 58), "yyyy/m/d"),
    **dict.fromkeys((*range(32, 36), 55, 56), "h:mm:ss"),
}


class Styles:
    def __init__(self, package: Package, workbook_part: str) -> None:
        self._package, self._workbook_part = package, workbook_part
        self._sheets: dict[str, tuple[Ints, Ints]] = {}

    @cached_property
    def formats(self) -> list[str]:
        """By the index of the cell style."""
        formats = []
        for part in self._package.related(self._workbook_part, "styles")[:1]:
            root = self._package.xml(part)
            codes = {str(number): code for number, code in _BUILT_IN.items()}
            codes |= {found.get("numFmtId"): found.get("formatCode") for found in root.iterfind("{*}numFmts/{*}numFmt")}
            formats = [codes.get(style.get("numFmtId")) or "General" for style in root.iterfind("{*}cellXfs/{*}xf")]
        return formats or ["General"]

    @cached_property
    def date_kinds(self) -> list[str | None]:
        """For each of `formats`, whether it shows a date, a time or a duration."""
        from ..values.number_formats import date_kind

        return list(map(date_kind, self.formats))

    def indexes(self, part: str, rows: Any, cols: Any) -> Ints:
        """The index in `formats` of each of a sheet's cells."""
        if part not in self._sheets:
            pieces = [*scan_sheet(self._package.read(part), part, _styled_cells)[1], ([1 << 62], [0])]
            self._sheets[part] = np.concatenate([p[0] for p in pieces]), np.concatenate([p[1] for p in pieces])
        places, styles = self._sheets[part]
        wanted = reading_order(rows, cols)
        at = places.searchsorted(wanted)
        return styles[at] * ((places[at] == wanted) & (styles[at] < len(self.formats)))

    @cached_property
    def _cell_styles(self) -> list[tuple[bool, str]]:
        parts = self._package.related(self._workbook_part, "styles")[:1]
        styles = [style for part in parts for style in self._package.xml(part).iterfind("{*}cellXfs/{*}xf")]
        return [
            (is_on(style.find("{*}protection"), "locked", True), next(iter(style.xpath("*/@horizontal")), "general"))
            for style in styles
        ] or [(True, "general")]

    def cell_style(self, part: str, row: int, col: int) -> tuple[bool, str]:
        return self._cell_styles[self.indexes(part, row, col)]

    def number_format(self, part: str, row: int, col: int) -> str:
        return self.formats[self.indexes(part, row, col)]


def _styled_cells(xml: SheetXml, offset: int, scan: Scan) -> tuple[Ints, Ints]:
    words, layout = words_of(xml.data)[offset:], scan.layout
    styled = starts_with(words[scan.style_starts - 4], b' s="')
    return reading_order(layout.rows, layout.cols)[styled], leading_integers(words[scan.style_starts[styled]])[0]
