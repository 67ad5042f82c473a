"""All of a sheet but what its cells hold: its formats, and what is attached to it. Each is read on first use."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..syntax.address_text import parse_range
from ..syntax.addresses import Rect
from ..values.cells import Ints, Mask
from ..values.errors import InputError
from .deferred import DamagedSheet, DeferredCells
from .document.parts import Parts
from .document.trees import Element, is_on, whole_number
from .formats import Formats

if TYPE_CHECKING:
    from .pivots import Pivot
    from .styles import Styles

_PADDING = 5 / 7
"""A stored width includes 5 pixels, and the usual font's digits have 7."""
_READ_FROM_PARTS = ("merged", "filtered", "default_width", "_pivots")


def _ranges(elements: Iterable[Element]) -> list[Rect]:
    """Libraries write whatever their users give them, whole columns included."""
    return [rect for found in elements if (rect := parse_range(found.get("ref", "")))]


def _width(stated: str | None, default: float) -> float:
    try:
        return default if stated is None else max(float(stated) - _PADDING, 0.0)
    except ValueError:
        return default


class SheetLayout(DeferredCells):
    parts: Parts
    styles: Styles

    def __init__(self) -> None:
        self.part = ""
        """Empty for a sheet that has no part in this workbook, and so no layout."""
        self.formats = Formats()
        self.hidden_rows = []

    def attach(self, parts: Parts, styles: Styles, part: str) -> None:
        self.parts, self.styles, self.part = parts, styles, part

    @property
    def outline(self) -> Element:
        """The sheet's XML without its rows, for reading."""
        try:
            return self.parts.tree(self.part)
        except InputError as error:
            raise DamagedSheet(str(error)) from None

    def edit_outline(self) -> Element:
        self.reread()
        return self.parts.edit(self.part)

    def reread(self) -> None:
        """Forget what was read from the parts, because they are changing."""
        for name in _READ_FROM_PARTS:
            vars(self).pop(name, None)

    def _find(self, path: str) -> list[Element]:
        return self.outline.findall(path) if self.part else []

    @cached_property
    def merged(self) -> list[Rect]:
        return _ranges(self._find("{*}mergeCells/{*}mergeCell"))

    @cached_property
    def filtered(self) -> list[Rect]:
        """The ranges that have a filter set. The file marks rows that a filter hides as merely hidden."""
        roots = [self.outline, *map(self.parts.tree, self.parts.related(self.part, "table"))] if self.part else []
        filters = [found for root in roots for found in root.iterfind("{*}autoFilter")]
        return _ranges(found for found in filters if found.find("{*}filterColumn/*") is not None)

    @cached_property
    def _pivots(self) -> list[Pivot]:
        from .pivot_layouts import read_pivots

        return read_pivots(self.parts, self.part) if self.part and self.parts.related(self.part, "pivotTable") else []

    def pivots(self) -> list[Pivot]:
        return self._pivots

    @cached_property
    def default_width(self) -> float:
        stated = self._find("{*}sheetFormatPr")
        return _width(stated[0].get("defaultColWidth"), whole_number(stated[0], "baseColWidth", 8)) if stated else 8.43

    def width_of(self, col: int) -> float:
        """In characters. A hidden column's is 0."""
        attributes = self.formats.columns.at(col)
        return 0.0 if is_on(attributes, "hidden") else _width(attributes.get("width"), self.default_width)

    def hidden_cells(self, rows: Ints, cols: Ints) -> Mask:
        return np.isin(rows, self.hidden_rows) | np.isin(cols, [c for c in set(cols.tolist()) if not self.width_of(c)])

    def number_format(self, row: int, col: int) -> str:
        return self.styles.number_format(self.formats.style(row, col)) if self.part else "General"

    def number_formats(self, rows: Ints, cols: Ints) -> tuple[list[str], Ints]:
        """The codes that the cells have, and each cell's index among them."""
        styles = self.formats.styles(rows, cols)
        used, indexes = np.unique(styles, return_inverse=True)
        return [self.styles.number_format(style) if self.part else "General" for style in used.tolist()], indexes

    def cell_style(self, row: int, col: int) -> tuple[bool, str]:
        """Whether a cell is locked, and its horizontal alignment."""
        if not self.part:
            return True, "general"
        style = self.formats.style(row, col)
        return self.styles.is_locked(style), self.styles.horizontal_alignment(style)
