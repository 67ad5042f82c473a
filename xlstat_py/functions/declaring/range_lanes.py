"""What the shortcuts of functions on ranges share: picking cells, and ranges that differ from lane to lane."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ...model.grids import Area, Grid, MovingArea
from ...values.cells import Cells, Ints
from ...values.distinct import factorize
from .frame import Frame, Operand

ALWAYS_IN_ORDER = 1000
"""Up to this many numbers give the same last digit in a batch as alone, because models test balances against zero."""
_LANES_WORTH_A_BATCH = 64
_STRIP_CELLS_PER_LANE = 1024
_LARGEST_STRIP = 1 << 23


class LaneArrays(NamedTuple):
    """An array for each lane, as something to search in."""

    cells: Cells


def pick(grid: Grid, rows: Any, cols: Any) -> Cells:
    """The cells at these places in a grid. No others are read."""
    if type(grid) is Area:
        return grid.sheet.take(rows + grid.rect.top, cols + grid.rect.left)
    return grid.cells()[rows, cols]


def sizes_of(table: Grid | MovingArea | LaneArrays) -> tuple[Any, Any]:
    """Its height and width, which may differ from lane to lane."""
    if isinstance(table, LaneArrays):
        return table.cells.shape[1:]
    return table.shape if isinstance(table, Grid) else (table.bottom - table.top, table.right - table.left)


def all_clean(frame: Frame, clean: Any) -> bool:
    """Whether a shortcut can serve every element. Where it can serve some lanes, those are parted from the rest."""
    count = np.count_nonzero(clean)
    if 0 < count < np.size(clean) and clean.ndim == 1:
        raise frame.split(clean)
    return bool(count == np.size(clean))


def settled(frame: Frame, operand: Operand) -> Operand:
    """A moving range as a fixed one if it stands still. If many lanes share each place, they are regrouped by it."""
    if type(operand) is not MovingArea:
        return operand
    examples, places = factorize([edge for edge in operand.edges if type(edge) is not int])
    if len(examples) == 1:
        return operand.lane(0)
    if len(examples) * _LANES_WORTH_A_BATCH <= frame.size:
        raise frame.split(places)
    return operand


class Strip(NamedTuple):
    """Cells laid end to end so that each lane's range is a slice of them, in reading order."""

    cells: Cells
    starts: Ints
    stops: Ints


def strip_of(frame: Frame, area: MovingArea | LaneArrays) -> Strip | None:
    """None if the ranges are not slices of one order, or lie too far apart to be read together."""
    if isinstance(area, LaneArrays):
        ends = np.arange(len(area.cells) + 1) * area.cells[0].size
        return Strip(area.cells.ravel(), ends[:-1], ends[1:])
    whole = area.hull()
    if whole.size > min(_LARGEST_STRIP, frame.size * _STRIP_CELLS_PER_LANE):
        return None
    height, width = whole.shape
    rows, cols = area.top - whole.top, area.left - whole.left
    heights, widths = area.bottom - area.top, area.right - area.left
    by_column = bool(np.all(widths == 1))
    if not (by_column or np.all((heights == 1) | (widths == width))):
        return None
    starts = np.broadcast_to(cols * height + rows if by_column else rows * width + cols, frame.size)
    return Strip(area.sheet.read(whole).ravel("F" if by_column else "C"), starts, starts + heights * widths)
