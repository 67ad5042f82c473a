"""Find a table among titles, notes, empty rows and other tables."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..values.cells import Ints, Mask
from .headers import HEADER_DEPTH, figure_columns, find_header
from .looks import EMPTY, FIGURE, MISSING, WORDS

LONGEST_GAP = 10
"""So many empty rows end a table."""


class Bounds(NamedTuple):
    """Places in the source's array."""

    header: int | None
    rows: range
    cols: Ints


def _runs(places: Ints) -> list[Ints]:
    return np.split(places, np.flatnonzero(np.diff(places) > 1) + 1) if len(places) else []


def _is_heading(looks: Ints) -> Mask:
    """Which rows have words in their first cell alone."""
    return (looks[:, 0] == WORDS) & ~looks[:, 1:].any(axis=1)


def _continues(values: np.ndarray, looks: Ints, above: Ints, below: Ints) -> bool:
    """Whether the rows after a gap are more of the same table: bare, under its header again, or its next group."""
    figures = figure_columns(looks[above[-HEADER_DEPTH:]])
    is_bare = looks[below[0]].max() >= MISSING
    body = looks[below[not is_bare :][:HEADER_DEPTH]]
    if not figures.any():
        # A header alone, above its first group.
        is_group = _is_heading(looks[below[:1]]).all() and len(body) and body[0].max() >= MISSING
        return bool(is_group and figure_columns(body).any() and looks[above[-1], figure_columns(body)].all())
    if (figure_columns(body) != figures).any() or (body == FIGURE).sum() < 2:
        return False
    top = above[:HEADER_DEPTH]
    header = find_header(values[top], looks[top], None)[0]
    if is_bare or header is None:
        return bool(is_bare)
    is_next_group = _is_heading(looks[[below[0], top[header + 1]]]).all() and body[0].max() >= MISSING
    return bool(is_next_group or (values[below[0]] == values[top[header]]).all())


def _sections(values: np.ndarray, looks: Ints) -> list[Ints]:
    """The filled rows, parted where a gap is long, or where words follow figures after a gap."""
    filled = np.flatnonzero(looks.any(axis=1))
    has_data = looks[filled].max(axis=1) >= MISSING
    gaps = np.diff(filled) - 1
    starts = [0]
    edges = (np.flatnonzero((gaps >= LONGEST_GAP) | ((gaps > 0) & ~has_data[1:])) + 1).tolist()
    for start, end in pairwise([*edges, len(filled)]):
        if not _continues(values, looks, filled[starts[-1] : start], filled[start:end]):
            starts.append(start)
    return np.split(filled, starts[1:])


def _trimmed(values: np.ndarray, looks: Ints, rows: Ints, cols: Ints, header: bool | None) -> Bounds:
    section = looks[np.ix_(rows, cols)]
    top = rows[: 3 * HEADER_DEPTH]
    named, first = find_header(values[np.ix_(top, cols)], section[: len(top)], header)
    # A lone remark below a table of figures is a footnote.
    has_data = (section >= MISSING).any(axis=1)
    kept = has_data | ((section != EMPTY).sum(axis=1) > 1) | ~has_data.any()
    body = rows[first : np.flatnonzero(kept)[-1] + 1]
    span = range(body[0], body[-1] + 1) if len(body) else range(0)
    used = cols[section[first : first + len(body)].any(axis=0) | (named is not None and section[named] != EMPTY)]
    return Bounds(None if named is None else int(rows[named]), span, used)


def find_bounds(values: np.ndarray, looks: Ints, header: bool | None) -> Bounds | None:
    """The table with the most figures. Tables side by side are one if they have the same rows."""
    found = [
        _trimmed(values, looks, rows, cols, header)
        for cols in _runs(np.flatnonzero(looks.any(axis=0)))
        for rows in _sections(values[:, cols[0] : cols[-1] + 1], looks[:, cols])
    ]

    def weight(bounds: Bounds) -> tuple[int, int]:
        body = looks[bounds.rows.start : bounds.rows.stop, bounds.cols]
        return int((body == FIGURE).sum()), body.size

    best = max((bounds for bounds in found if bounds.rows), key=weight, default=None)
    if best is None:
        return None
    # One side may lack a total, or its last few values.
    slack = max(1, len(best.rows) // 10)
    sides = [
        each for each in found if each.rows.start == best.rows.start and abs(len(each.rows) - len(best.rows)) <= slack
    ]
    sides = [each for each in sides if each.rows == best.rows or (each.header is not None and len(each.rows) > 2)]
    rows = max((each.rows for each in sides), key=len)
    return Bounds(best.header, rows, np.concatenate([each.cols for each in sides]))


def given_bounds(values: np.ndarray, looks: Ints, header: bool | None) -> Bounds | None:
    """All of a range that the user named, but for its empty margins."""
    rows, cols = np.flatnonzero(looks.any(axis=1)), np.flatnonzero(looks.any(axis=0))
    if not len(rows):
        return None
    top = rows[: 3 * HEADER_DEPTH]
    named, first = find_header(values[np.ix_(top, cols)], looks[np.ix_(top, cols)], header)
    if first >= len(rows):
        return None
    return Bounds(None if named is None else int(rows[named]), range(rows[first], rows[-1] + 1), cols)
