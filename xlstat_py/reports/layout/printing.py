"""How a sheet goes onto A4, in type of at least 9 points."""

from __future__ import annotations

import math
from itertools import accumulate, pairwise
from typing import NamedTuple

from .sheets import DIGIT_PIXELS, ROW_POINTS, NewSheet

SMALLEST_SCALE = 0.9
"""The smallest type on a sheet has 10 points."""
_ACROSS, _DOWN = (523, 770), (746, 499)
"""The points within the margins, upright and turned."""
_SLACK = 1.06
"""The width of a digit differs with the typeface and the program."""


class Printing(NamedTuple):
    landscape: bool
    scale: int | None
    """In per cent. None fits the sheet to the width of a page."""
    breaks: list[int]


def printing_of(sheet: NewSheet) -> Printing:
    width = sum(sheet.widths.values()) * DIGIT_PIXELS * 0.75 * _SLACK
    landscape = width * SMALLEST_SCALE > _ACROSS[0]
    if landscape and not sheet.charts and width * SMALLEST_SCALE > _ACROSS[1]:
        landscape = _pages(sheet, width, True) <= _pages(sheet, width, False)
    fitting = min(1.0, _ACROSS[landscape] / width)
    scale = None if fitting >= SMALLEST_SCALE else round(100 * SMALLEST_SCALE)
    return Printing(
        landscape, scale, _breaks(sheet, _DOWN[landscape] / (SMALLEST_SCALE if scale else min(1, fitting * _SLACK)))
    )


def _pages(sheet: NewSheet, width: float, landscape: bool) -> int:
    height = (sheet.extent.bottom + 2) * ROW_POINTS
    labels = min(sheet.widths[0] * DIGIT_PIXELS * 0.75, _ACROSS[0] / 2)
    across = (width - labels) / (_ACROSS[landscape] / SMALLEST_SCALE - labels)
    return math.ceil(across) * math.ceil(height * SMALLEST_SCALE / _DOWN[landscape])


def _breaks(sheet: NewSheet, room: float) -> list[int]:
    """A table or a chart that does not fit on what is left of a page starts the next."""
    heights = (sheet.heights.get(row, ROW_POINTS) for row in range(max(sheet.blocks, default=0)))
    tops, breaks = [0, *accumulate(heights)], []
    repeated, used = sum(sheet.heights.get(row, ROW_POINTS) for row in sheet.repeated or ()), 0.0
    for start, end in pairwise([0, *sheet.blocks]):
        height = tops[end] - tops[start]
        if used + height > room and used > room / 4:
            breaks.append(start)
            used = repeated
        used += height
        while used > room > 2 * repeated:
            used -= room - repeated
    return breaks
