"""How a sheet goes onto A4, in type of at least 9 points."""

from __future__ import annotations

from itertools import accumulate, pairwise
from typing import NamedTuple

from ...syntax.addresses import Rect
from .sheets import DIGIT_PIXELS, ROW_POINTS, NewSheet
from .widths import text_width

SCALE = 0.9
"""The smallest type on a sheet has 10 points."""
_ACROSS, _DOWN = (523, 770), (746, 499)
"""The points within the margins, upright and turned."""
_SLACK = 1.06
"""The width of a digit differs with the typeface and the program."""
_DIGIT_POINTS = DIGIT_PIXELS * 0.75 * _SLACK
_TIGHT = 0.92
_WIDEST_REPEATED = 50
"""A first column that is narrower is printed on each page."""


class Across(NamedTuple):
    landscape: bool
    breaks: list[int]
    """The columns that start a page, but for the first."""
    repeats_labels: bool


def _across(sheet: NewSheet, landscape: bool) -> Across:
    """A group of columns that does not fit on what is left of a page starts the next, if it fits there."""
    widths = [sheet.widths[col] * _DIGIT_POINTS for col in range(len(sheet.widths))]
    room, ends = _ACROSS[landscape] / SCALE, {band.left: band.right for band, _ in sheet.bands}
    repeats, breaks, used = sheet.widths[0] < _WIDEST_REPEATED, [], 0.0
    repeated, titles = widths[0] * repeats, {band.left: text_width(text) * _DIGIT_POINTS for band, text in sheet.bands}
    for col, width in enumerate(widths):
        group = sum(widths[col : ends.get(col, col + 1)])
        needed = group if repeated + group <= room else max(width, titles.get(col, 0))
        # The gap before a group stays behind.
        if used + needed > room and used > repeated and col + 1 not in ends:
            breaks.append(col)
            used = repeated
        used += width
    return Across(landscape, breaks, repeats and bool(breaks))


def across_of(sheet: NewSheet) -> Across:
    """The way round that cuts fewer tables and charts, or else that takes fewer pages."""

    def cost(way: Across) -> tuple[int, float]:
        starts = {band.left for band, _ in sheet.bands}
        pages = (len(way.breaks) + 1) * (sheet.extent.bottom * ROW_POINTS * SCALE // _DOWN[way.landscape] + 1)
        return len(set(way.breaks) - starts), pages

    upright, turned = _across(sheet, False), _across(sheet, True)
    return upright if not upright.breaks else turned if sheet.charts else min(upright, turned, key=cost)


def scale_of(sheet: NewSheet, across: Across) -> int | None:
    """In per cent. None fits the sheet to the width of a page, so that a wider typeface leaves no column over."""
    fitting = _ACROSS[across.landscape] / (sum(sheet.widths.values()) * _DIGIT_POINTS)
    return None if fitting < _TIGHT and not across.breaks else round(100 * SCALE)


def continuation(sheet: NewSheet, across: Across) -> Rect | None:
    """What the pages to the right of the first print: the tables that reach them, without the titles above."""
    wide = [part.rect for part in sheet.contents if across.breaks and part.rect.right > across.breaks[0]]
    if not wide:
        return None
    top = min(rect.top for rect in wide)
    # Tables that are alike but for their headings keep those.
    top = max((row for row in sheet.blocks if row <= top), default=top) if len(sheet.blocks) > 1 else top
    return Rect(top, across.breaks[0], max(rect.bottom for rect in wide), len(sheet.widths))


def row_breaks(sheet: NewSheet, across: Across) -> list[int]:
    """A table or a chart that does not fit on what is left of a page starts the next."""
    room = _DOWN[across.landscape] / (SCALE if scale_of(sheet, across) else _TIGHT * _SLACK)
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
