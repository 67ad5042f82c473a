"""XMATCH and XLOOKUP."""

from __future__ import annotations

import math

import numpy as np

from ....model.grids import Area, Grid, MovingArea
from ....values.cells import Cells, Ints, Scalar, is_blank, is_error
from ....values.coercion import to_text
from ....values.environment import pool
from ....values.errors import NA, VALUE, Fail
from ...algorithms.searching.batches import (
    Searched,
    are_single,
    as_table,
    lanes_in_strip,
    pick_where,
    results_of,
    runs_down,
)
from ...algorithms.searching.exact import Equal, Wildcard, find_in_strip
from ...algorithms.searching.finder import MISSING, Finder
from ...algorithms.searching.neighbours import Bisected, Nearest
from ...declaring.array_arguments import element_or_part
from ...declaring.frame import OMITTED, Frame, Operand
from ...declaring.operands import boxed
from ...declaring.parameters import AnyGrid
from ...declaring.range_lanes import all_clean, sizes_of
from ...declaring.registry import function, shortcut
from ...declaring.skipping import linear_search

_WILDCARDS, _REGEX = 2, 3


class _Regex(Equal):
    """The first or last value whose text holds a match of a regular expression."""

    def find(self, value: Scalar) -> int:
        from ..text.patterns import regextest

        positions = np.flatnonzero(~(is_blank(self.cells) | is_error(self.cells)))[:: -1 if self._last else 1]
        pattern, entries = to_text(value), zip(positions.tolist(), pool().unbox_all(self.cells[positions]), strict=True)
        return next((position for position, entry in entries if regextest(to_text(entry), pattern)), MISSING)


def _finder(vector: Grid, match_mode: int, search_mode: float | None) -> Finder:
    search_mode = 1 if search_mode is None else math.floor(search_mode)
    binary, backwards = abs(search_mode) == 2, search_mode < 0
    if 1 not in vector.shape or abs(search_mode) not in (1, 2) or not -1 <= match_mode <= (1 if binary else _REGEX):
        raise Fail(VALUE)
    if binary:
        return vector.memo(Bisected, match_mode, backwards)
    if abs(match_mode) == 1:
        return vector.memo(Nearest, match_mode, backwards)
    return vector.memo({0: Equal, _WILDCARDS: Wildcard, _REGEX: _Regex}[match_mode], backwards)


@function("XMATCH", arrays=True, skips=linear_search(match_mode=2))
def xmatch(lookup_value: Scalar, lookup_array: Grid, match_mode: int = 0, search_mode: float | None = 1) -> int:
    """The position of a value, of its nearest neighbour or of a pattern, searching from either end or by halves."""
    position = _finder(lookup_array, match_mode, search_mode).find(lookup_value)
    if position < 0:
        raise Fail(NA)
    return position + 1


def _gives_rows(keys: Searched, results: Searched) -> bool | None:
    """Whether the results are rows or columns, or None if their number is not that of the keys."""
    (height, width), (rows, cols) = sizes_of(keys), sizes_of(results)
    for down, fits in ((True, (width == 1) & (height == rows)), (False, (height == 1) & (width == cols))):
        if fits is True or (fits is not False and fits.all()):
            return down
    return None


@function("XLOOKUP", arrays=True, gives_reference=True, skips=linear_search(4, 2))
def xlookup(
    lookup_value: Scalar,
    lookup_array: Grid,
    return_array: Grid,
    if_not_found: AnyGrid | None = None,
    match_mode: int = 0,
    search_mode: float | None = 1,
) -> Operand:
    """The row or column of one range at the position where XMATCH finds a value in another."""
    down = _gives_rows(lookup_array, return_array)
    if down is None:
        raise Fail(VALUE)
    position = _finder(lookup_array, match_mode, search_mode).find(lookup_value)
    if position < 0:
        if if_not_found is None:
            raise Fail(NA)
        return if_not_found
    height, width = return_array.shape
    row, col = (position, 0) if down else (0, position)
    return element_or_part(return_array.part(row, col, 1 if down else height, width if down else 1))


def _positions(
    frame: Frame, value: Operand, keys: Searched, match_mode: Operand = OMITTED, search_mode: Operand = OMITTED
) -> Ints | None:
    """The position of each lane's or element's value, if there is a faster way than one by one."""
    modes = 0.0 if match_mode is OMITTED else match_mode, 1.0 if search_mode is OMITTED else search_mode
    if set(map(type, modes)) != {float} or modes[0] >= _REGEX or runs_down(keys) is None:
        return None
    if not isinstance(keys, Grid):
        lanes = lanes_in_strip(frame, keys, value) if modes in ((0, 1), (0, -1)) else None
        return lanes and find_in_strip(*lanes, last=modes[1] < 0)
    try:
        finder = _finder(keys, int(modes[0]), modes[1])
    except Fail:
        return None
    return finder.find_all(boxed(value).ravel()).reshape(np.shape(value))


@shortcut(xmatch)
def _xmatch_all(frame: Frame, value: Operand, array: Operand, *modes: Operand) -> Cells | None:
    keys = as_table(frame, array)
    if keys is None or (isinstance(keys, Grid) and are_single(value)):
        return None
    positions = _positions(frame, value, keys, *modes)
    return None if positions is None else results_of(value, positions, lambda found: positions[found] + 1.0)


@shortcut(xlookup)
def _xlookup_all(
    frame: Frame, value: Operand, keys: Operand, results: Operand, fallback: Operand = OMITTED, *modes: Operand
) -> Operand:
    keys, results, in_lanes = as_table(frame, keys), as_table(frame, results), np.ndim(value) < 2
    moves = not (isinstance(keys, Grid) and isinstance(results, Grid))
    down = None if keys is None or results is None else _gives_rows(keys, results)
    if down is None or (not in_lanes if moves else are_single(value)):
        return None
    positions = _positions(frame, value, keys, *modes)
    if positions is None:
        return None
    positions = np.broadcast_to(positions, frame.size) if in_lanes else positions
    rows, cols = (positions, 0) if down else (0, positions)
    failed = is_error(boxed(value))
    missing = (positions < 0) & ~failed
    if in_lanes and type(results) in (Area, MovingArea):
        if all_clean(frame, ~(missing | failed)):
            top, left, bottom, right = results.edges
            top, left = top + rows, left + cols
            return MovingArea(results.sheet, top, left, top + 1 if down else bottom, right if down else left + 1)
    elif in_lanes and sizes_of(results)[down] > 1:
        return None
    if in_lanes and type(fallback) in (Area, MovingArea) and all_clean(frame, missing):
        return fallback
    if not (isinstance(fallback, Scalar) or fallback is OMITTED or (in_lanes and np.ndim(fallback) == 1)):
        return None
    found = results_of(value, positions, lambda found: pick_where(results, rows, cols, found))
    return found if fallback is OMITTED else np.where(missing, boxed(fallback), found)
