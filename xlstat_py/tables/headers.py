"""Find the row that names a table's columns."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from ..values.cells import Ints, Mask
from .looks import EMPTY, FIGURE, MISSING, WORDS

HEADER_DEPTH = 30


def figure_columns(looks: Ints) -> Mask:
    return (looks == FIGURE).sum(axis=0) > (looks == WORDS).sum(axis=0)


def _whole_numbers(values: np.ndarray) -> list[int]:
    """Nothing unless all are."""
    texts = [str(value).strip().removesuffix(".0") for value in values]
    return [int(text) for text in texts] if all(text.isascii() and text.isdigit() for text in texts) else []


def _names_columns(values: np.ndarray, looks: Ints) -> bool:
    """Whether a first row that has figures is a header all the same, as one of years is."""
    if len(looks) < 2:
        return False
    if (figure_columns(looks[1:]) & (looks[0] == WORDS)).any():
        return True
    if looks[0, 0] == EMPTY and looks[0, 1:].all() and (looks[1:, 0] == WORDS).all():
        return True
    own, below = (_whole_numbers(row[looks[0] == FIGURE]) for row in values[:2])
    steps = {later - earlier for earlier, later in pairwise(own)}
    if not steps or min(steps) * max(steps) <= 0:
        return False
    are_years = [bool(numbers) and min(numbers) >= 1900 and max(numbers) <= 2100 for numbers in (own, below)]
    # pandas calls unnamed columns 0, 1, 2.
    are_positions = steps == {1} and own[0] <= 1 and len(own) > 2 and not below
    return are_positions or (are_years[0] and (not are_years[1] or steps == {1}))


def _worded_header(values: np.ndarray, looks: Ints, fills: Ints, has_figures: Mask, width: float) -> int | None:
    """Of the rows of words above the figures, the one that best tells the columns apart."""
    best, to_beat = None, width / 2 if width > 2 else 0
    for row in range(min(len(looks) - 1, HEADER_DEPTH)):
        if has_figures[row] and best is not None:
            break
        if has_figures[row]:
            to_beat = max(to_beat, fills[row])
            continue
        # Words in the first cell alone are a title.
        if (looks[row] == WORDS).sum() < (looks[row] == MISSING).sum() or (width >= 2 and not looks[row, 1:].any()):
            continue
        distinct = len(set(values[row, looks[row] != EMPTY]))
        tops_the_data = has_figures[row + 1] and fills[row + 1] >= width > to_beat + 1
        if (fills[row] > to_beat or tops_the_data) if best is None else distinct > to_beat:
            best, to_beat = row, distinct
            if not has_figures.any():
                break
    return best


def find_header(values: np.ndarray, looks: Ints, header: bool | None) -> tuple[int | None, int]:
    """The header row, if there is one, and the first row of data."""
    fills = (looks != EMPTY).sum(axis=1)
    has_figures = (looks == FIGURE).any(axis=1)
    width = float(np.median(fills[has_figures] if has_figures.any() else fills))
    best = _worded_header(values, looks, fills, has_figures, width)
    if best is not None:
        return (best, _below_units(looks, best + 1)) if header is not False else (None, best)
    first = int(np.argmax((fills > width / 2) | (has_figures & (width <= 2))))
    named = _names_columns(values[first:], looks[first:]) if header is None else header
    return (first, first + 1) if named else (None, first)


def _below_units(looks: Ints, first: int) -> int:
    """Units, or a line of dashes, under the header have words where most columns of figures should start."""
    figures = figure_columns(looks[first:])
    while first < len(looks) - 1 and (looks[first, figures] == WORDS).sum() > max(1, figures.sum() / 2):
        first += 1
    return first
