"""How a sheet goes onto A4, in type of at least 9 points."""

from __future__ import annotations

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
    fitting = min(1.0, _ACROSS[landscape] / width)
    scale = None if fitting >= SMALLEST_SCALE else round(100 * SMALLEST_SCALE)
    return Printing(landscape, scale, _breaks(sheet, _DOWN[landscape] / min(1, max(fitting, SMALLEST_SCALE) * _SLACK)))


def _breaks(sheet: NewSheet, room: float) -> list[int]:
    """A table or a chart that does not fit on what is left of a page starts the next."""
    heights = (sheet.heights.get(row, ROW_POINTS) for row in range(max(sheet.blocks, default=0)))
    tops, breaks = [0, *accumulate(heights)], []
    repeated, used = tops[min(sheet.frozen[0], len(tops) - 1)], 0.0
    for start, end in pairwise([0, *sheet.blocks]):
        height = tops[end] - tops[start]
        if used + height > room and used > room / 4:
            breaks.append(start)
            used = repeated
        used += height
        while used > room > 2 * repeated:
            used -= room - repeated
    return breaks
