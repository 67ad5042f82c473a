"""A look-up inside a recurrence, such as a rate for a balance. Its table is fixed, so few keys need a search."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from ...functions.declaring.frame import Frame, Operand
from ...model.grids import Area
from ...values.cells import is_number

Call: TypeAlias = Callable[[Frame, list[Operand]], Operand]
_LARGEST_TABLE = 1 << 14
_NEAR = 1e-12
"""A key as near as this to a number in the table might count as equal to it."""


def _edges(tables: list[Operand]) -> list[float]:
    """The tables' numbers in order, or nothing if they do not suit."""
    # LOOKUP reads on beyond a shorter second table, and has to say so for each formula that does.
    if not all(type(table) in (Area, np.ndarray) and table.size == tables[0].size for table in tables):
        return []
    cells = [table.used() if type(table) is Area else table for table in tables]
    if sum(each.size for each in cells) > _LARGEST_TABLE:
        return []
    return np.unique(np.concatenate([[-math.inf, 0.0, math.inf], *[each[is_number(each)] for each in cells]])).tolist()


def remembering(search: Call, tables: list[int]) -> Call:
    """All keys between two neighbouring numbers of the arguments at `tables` have the same result."""
    known: list[list[float]] = []
    results: dict[tuple[Any, ...], Operand] = {}

    def call(frame: Frame, args: list[Operand]) -> Operand:
        if not known:
            known.append(_edges([args[at] for at in tables]))
        if type(key := args[0]) is not float or not (edges := known[0]):
            return search(frame, args)
        at, margin = bisect_right(edges, key), abs(key) * _NEAR
        if key == edges[at - 1]:
            at = -at
        elif key - edges[at - 1] <= margin or edges[at] - key <= margin:
            return search(frame, args)
        place = (at, *args[tables[-1] + 1 :])
        if place not in results:
            if len(results) > _LARGEST_TABLE:
                results.clear()
            results[place] = search(frame, args)
        return results[place]

    return call
