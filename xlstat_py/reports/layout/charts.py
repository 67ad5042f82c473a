"""A report's charts, as they are drafted."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

CHART_HEIGHT = 432


class Series(NamedTuple):
    """`x`, `y` and `name` are addresses."""

    x: str
    y: str
    color: str
    name: str = ""
    marker_size: int = 6
    """0 for no markers."""
    line: bool = False
    label_side: str = ""
    """Where the name stands beside the last point: l, r, t or b."""
    last_point: int = 0
    in_legend: bool = False


class Axis(NamedTuple):
    title: str
    limits: tuple[float, float] | None = None
    is_shown: bool = True
    live_title: str = ""
    """The address of a cell that holds the title."""
    steps: int = 6
    """Between its `limits`."""


@dataclass
class Chart:
    """A scatter chart, or with `columns` a column chart."""

    title: str
    x_axis: Axis
    y_axis: Axis
    series: list[Series] = field(default_factory=list)
    columns: bool = False
    gap: int = 60
    """Between columns, in per cent of their width."""
    row: int = 0
    size: tuple[int, int] = (500, CHART_HEIGHT)
    anchor: tuple[int, int] = (0, 0)
    """The column, and the pixels into it."""
    live_title: str = ""
    """The address of a cell that holds the title."""
