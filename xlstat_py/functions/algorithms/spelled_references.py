"""Read many references at once where they differ mostly in their last row, as those of INDIRECT("B"&ROW()) do."""

from __future__ import annotations

from collections.abc import Callable
from itertools import repeat

import numpy as np

from ...model.grids import Area, MovingArea
from ...syntax.address_text import parse_range, split_sheet
from ...syntax.addresses import MAX_ROWS
from ...values.errors import Fail
from ..declaring.frame import Frame, Operand
from .slicing import texts_in_lanes

_LANES_OF_A_START = 8


def references_in_lanes(read: Callable[[Frame, str], Operand], frame: Frame, *args: Operand) -> MovingArea | None:
    """`read` gets each distinct start once, with the sheet's last row put after it."""
    if len(args) > 1 or (texts := texts_in_lanes(args[0])) is None:
        return None
    starts = list(map(str.rstrip, texts, repeat("0123456789")))
    codes = {start: code for code, start in enumerate(dict.fromkeys(starts))}
    ends = list(map(str.removeprefix, texts, starts))
    if len(codes) * _LANES_OF_A_START > len(texts) or min(ends) < "1" or max(map(len, ends)) > len(str(MAX_ROWS)):
        return None
    rows = np.fromiter(map(int, ends), np.intp, len(ends)) - 1
    places = [split_sheet(f"{start}{MAX_ROWS}")[1] for start in codes]
    if rows.max() >= MAX_ROWS or not all(map(parse_range, places)):
        return None
    try:
        areas = [read(frame, f"{start}{MAX_ROWS}") for start in codes]
    except Fail:
        return None
    if any(type(area) is not Area or area.sheet is not areas[0].sheet for area in areas):
        return None
    lanes = np.fromiter(map(codes.__getitem__, starts), np.intp, len(starts))
    top, left, _, right = np.array([area.rect for area in areas]).T.take(lanes, axis=1)
    first = np.where(np.array([":" in place for place in places])[lanes], top, rows)
    frame.host.reached(frame.block)
    return MovingArea(areas[0].sheet, np.minimum(first, rows), left, np.maximum(first, rows) + 1, right)
