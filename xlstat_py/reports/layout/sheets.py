"""A sheet as it is drafted, before it is put into a workbook."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...syntax.addresses import Rect
from ...values.cells import Scalar
from .charts import Chart

DIGIT_PIXELS, ROW_POINTS = 7, 15


class Typeface(NamedTuple):
    name: str
    size: int
    letter: float
    """The usual width of a Latin letter in a sentence, in digits."""


class Style(NamedTuple):
    """Colours are RRGGBB."""

    number_format: str = "General"
    align: str = "general"
    bold: bool = False
    larger: int = 0
    """Points above the size of the font."""
    color: str = "1F2933"
    fill: str = ""
    rule: str = ""
    """The colour of a line under the cell."""
    wrap: bool = False
    at_top: bool = False
    indent: int = 0


class Formulas(NamedTuple):
    """One formula, as the first cell has it, copied over a rectangle or entered there as an array."""

    rect: Rect
    style: Style
    text: str
    is_array: bool = False
    other_styles: Sequence[tuple[Rect, Style]] = ()
    """For parts of the rectangle."""
    cell_by_cell: bool = False
    """Each cell has its own copy of the array formula."""


class Constants(NamedTuple):
    """Values that run down one column or along one row. Formulas take their place where they overlap."""

    rect: Rect
    style: Style
    values: Sequence[Scalar]


class Highlight(NamedTuple):
    rect: Rect
    condition: str
    style: Style


class ColorScale(NamedTuple):
    rect: Rect
    stops: dict[float, str]


@dataclass
class NewSheet:
    name: str
    tab_color: str
    contents: list[Formulas | Constants] = field(default_factory=list)
    widths: dict[int, float] = field(default_factory=dict)
    heights: dict[int, float] = field(default_factory=dict)
    merged: list[Rect] = field(default_factory=list)
    frozen: tuple[int, int] = (0, 0)
    """How many rows and columns."""
    repeated: range | None = None
    """The rows to print on each page, if not the frozen ones."""
    is_hidden: bool = False
    blocks: list[int] = field(default_factory=list)
    """The rows before which a printed page may end, in order."""
    bands: list[tuple[Rect, str]] = field(default_factory=list)
    """The titles over groups of columns."""
    highlights: list[Highlight] = field(default_factory=list)
    color_scales: list[ColorScale] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)

    @property
    def extent(self) -> Rect:
        return Rect(0, 0, *[max(part.rect[side] for part in self.contents) for side in (2, 3)])
