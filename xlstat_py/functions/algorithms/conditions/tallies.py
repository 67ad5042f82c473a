"""Count a long list of criteria in a range that grows, as MATCH(0,COUNTIF(F$1:F1,list),0) does to list each once."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ....model.grids import Area
from ....values.cells import Cells, bits, is_function
from ....values.distinct import factorize
from ....values.environment import pool
from ...declaring.operands import boxed
from .criterion import Criterion, equality_keys

_FEWEST_CRITERIA, _MOST_PATTERNS, _MOST_MISSES = 32, 64, 4


class _Tally:
    """The counts so far, to which each call adds those of its further rows."""

    def __init__(self, criteria: Cells) -> None:
        self.criteria, self.rows = criteria.copy(), 0
        examples, self._codes = factorize([bits(flat := self.criteria.ravel())])
        self._counts = np.zeros(len(examples))
        self._by_key: dict[int, list[int]] = defaultdict(list)
        self.others: list[tuple[int, Criterion]] = []
        for at, criterion in enumerate(map(Criterion.parse, pool().unbox_all(flat[examples]))):
            if criterion.is_keyed:
                self._by_key[bits(boxed(criterion.operand)).item()].append(at)
            else:
                self.others.append((at, criterion))

    def extended_to(self, area: Area) -> Cells:
        height, width = area.shape
        cells = area.part(self.rows, 0, height - self.rows, width).cells().ravel()
        for key in bits(equality_keys(cells)).tolist():
            for at in self._by_key.get(key, ()):
                self._counts[at] += 1
        for at, criterion in self.others:
            self._counts[at] += np.count_nonzero(criterion.test(cells))
        self.rows = height
        return self._counts.take(self._codes).reshape(self.criteria.shape)


def counts_in_growing(area: Area, criteria: Cells) -> Cells | None:
    """None unless many ranges have started where this one does, and were asked about the same criteria."""
    top, left, bottom, right = area.rect
    key, store = (_Tally, top, left, right), area.sheet.store
    if criteria.size < _FEWEST_CRITERIA or bottom > store.height or right > store.width or not area.is_one_of_many(key):
        return None
    tallies: list[_Tally] = area.sheet.memo(key, _MOST_MISSES * criteria.size, list)
    for tally in tallies:
        if tally.rows <= bottom - top and np.array_equal(bits(tally.criteria), bits(criteria)):
            break
    else:
        if len(tallies) == _MOST_MISSES or is_function(criteria).any():
            return None
        tallies.append(tally := _Tally(criteria))
    return tally.extended_to(area) if len(tally.others) <= _MOST_PATTERNS else None
