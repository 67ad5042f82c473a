"""A range that criteria are tested on, with what has been worked out for it."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ....model.grids import Grid
from ....values.cells import Ints, Mask, bits, is_text
from ....values.distinct import factorize
from ....values.environment import pool
from ....values.wildcards import SearchableTexts
from ...declaring.operands import boxed
from .criterion import ORDERINGS, Criterion, equality_keys, visible

_SCANS_BEFORE_AN_INDEX = 8
_WORTH_AN_INDEX = 512
WORTH_POSITIONS = 16384
"""Up to this many cells, kept masks are combined faster than positions are narrowed."""
_KEPT_MASKS, _WORTH_NARROWING = 64, 6
FEW_OF_MANY = 64


class Tested:
    """A range that criteria are tested on. What several formulas ask of it is worked out once."""

    def __init__(self, grid: Grid) -> None:
        self.cells = grid.cells().ravel()
        self._scans = 0
        self._masks: dict[tuple[Criterion, type], Mask] = {}
        self._positions: dict[tuple[Criterion, type], Ints | None] = {}
        self._rows: dict[tuple[Criterion, type], Ints | None] = {}

    @cached_property
    def keys(self) -> Ints:
        return bits(equality_keys(self.cells))

    @cached_property
    def _grouped(self) -> tuple[Ints, Ints]:
        order = self.keys.argsort(kind="stable")
        return order, self.keys[order]

    def equal_to(self, criterion: Criterion) -> Ints:
        """The positions that meet an equality."""
        key = bits(boxed(criterion.operand))
        self._scans += 1
        if self._scans <= _SCANS_BEFORE_AN_INDEX or len(self.cells) < _WORTH_AN_INDEX:
            return (self.keys == key).nonzero()[0]
        order, keys = self._grouped
        return order[keys.searchsorted(key) : keys.searchsorted(key, "right")]

    def rows_equal_to(self, criterion: Criterion) -> Ints | None:
        """`equal_to`, kept. None unless the criterion is an equality that no blank meets."""
        key = criterion, type(criterion.operand)
        if key not in self._rows:
            self._rows[key] = self.equal_to(criterion) if criterion.is_keyed else None
        return self._rows[key]

    def mask(self, criterion: Criterion) -> Mask:
        # Python takes TRUE for 1, so the type is part of the key.
        key = criterion, type(criterion.operand)
        if key not in self._masks:
            if len(self._masks) >= _KEPT_MASKS:
                del self._masks[oldest := next(iter(self._masks))]
                self._positions.pop(oldest, None)
            self._masks[key] = self._test(criterion)
        return self._masks[key]

    def asked_again(self, criterion: Criterion) -> Ints | None:
        """The positions that meet a criterion, if it has been tested before and few enough do."""
        key = criterion, type(criterion.operand)
        if key not in self._masks:
            return None
        if key not in self._positions:
            is_narrow = np.count_nonzero(mask := self._masks[key]) * _WORTH_NARROWING <= len(self.cells)
            self._positions[key] = mask.nonzero()[0] if is_narrow else None
        return self._positions[key]

    @cached_property
    def _texts(self) -> tuple[SearchableTexts, Ints]:
        """The distinct texts, and each cell's index among them, which is -1 where it holds no text."""
        at = is_text(self.cells).nonzero()[0]
        examples, codes = factorize([bits(self.cells)[at]])
        indexes = np.full(len(self.cells), -1)
        indexes[at] = codes
        return SearchableTexts([visible(str(text)) for text in pool().unbox_all(self.cells[at[examples]])]), indexes

    @cached_property
    def _by_text(self) -> tuple[Ints, list[int]]:
        """The positions in the order of their texts' indexes, and where those of each text start."""
        searchable, indexes = self._texts
        order = indexes.argsort(kind="stable")
        return order, indexes[order].searchsorted(np.arange(len(searchable.texts) + 1)).tolist()

    def few_fitting(self, criterion: Criterion) -> Ints | None:
        """The positions that fit a pattern, if many are tried on a long range and this one fits few of its texts."""
        if len(self._masks) < _SCANS_BEFORE_AN_INDEX or len(self.cells) < WORTH_POSITIONS // 4:
            return None
        if criterion.sign != "=" or not criterion.is_pattern or (criterion, str) in self._masks:
            return None
        (order, starts), most = self._by_text, len(self.cells) // FEW_OF_MANY
        pieces, count = [order[:0]], 0
        for index in self._texts[0].matching(criterion.pattern):
            pieces.append(order[starts[index] : starts[index + 1]])
            if (count := count + len(pieces[-1])) > most:
                return None
        return np.sort(np.concatenate(pieces))

    def _test(self, criterion: Criterion) -> Mask:
        if criterion.is_keyed:
            return self.keys == bits(boxed(criterion.operand))
        if not criterion.is_pattern or criterion.sign in ORDERINGS or len(self.cells) < _WORTH_AN_INDEX:
            return criterion.test(self.cells)
        searchable, indexes = self._texts
        fits = np.zeros(len(searchable.texts) + 1, np.bool_)
        fits[list(searchable.matching(criterion.pattern))] = True
        return fits[indexes] == (criterion.sign == "=")

    def among(self, positions: Ints, criterion: Criterion) -> Ints:
        """Those of the positions that meet a criterion."""
        if criterion.is_equality:
            return positions[self.keys[positions] == bits(boxed(criterion.operand))]
        if isinstance(criterion.operand, str) and len(positions) * FEW_OF_MANY > len(self.cells):
            return positions[self.mask(criterion)[positions]]
        return positions[criterion.test(self.cells[positions])]
