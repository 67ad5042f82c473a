"""Searches for a value that is equal, or for text that fits a pattern."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ....model.grids import Grid
from ....values.cells import Cells, Ints, Mask, Scalar, bits, is_blank, is_text, is_true
from ....values.comparison import fold, lower_case
from ....values.distinct import factorize
from ....values.environment import pool
from ....values.sorting import folded, lower_cased
from ....values.text_conversion import TextConversion
from ....values.wildcards import SearchableTexts, has_wildcards
from ...declaring.operands import boxed
from ...declaring.range_lanes import Strip
from .finder import MISSING, Finder

_SCANS_BEFORE_AN_INDEX = 8
_wildcard_flags = TextConversion(has_wildcards)


def are_patterns(values: Cells) -> Mask:
    return is_text(values) & is_true(_wildcard_flags(values))


class Equal(Finder):
    """The first or last equal value, whatever its case. A range that is searched only a few times gets no index."""

    _fold, _folded = staticmethod(fold), folded

    def __init__(self, vector: Grid, last: bool = False) -> None:
        super().__init__(vector)
        self._last, self._searches = last, 0

    @cached_property
    def _keys(self) -> Cells:
        return self._folded(self.cells)

    @cached_property
    def _index(self) -> tuple[Ints, Ints]:
        """The distinct keys in ascending order of their bits, and the position of each."""
        keys, firsts = np.unique(bits(self._keys)[:: -1 if self._last else 1], return_index=True)
        return keys, len(self.cells) - 1 - firsts if self._last else firsts

    @cached_property
    def _positions(self) -> dict[Scalar, int]:
        """For numbers and text only, since Python takes TRUE for 1."""
        keys, positions = self._index
        pairs = zip(pool().unbox_all(keys.view(np.float64)), positions.tolist(), strict=True)
        return {key: position for key, position in pairs if type(key) is not bool}

    def find(self, value: Scalar) -> int:
        key = self._fold(value) if type(value) is str else value
        self._searches += 1
        if self._searches > _SCANS_BEFORE_AN_INDEX and type(key) in (float, str):
            return self._positions.get(key, MISSING)
        found = (bits(self._keys if type(key) is str else self.cells) == bits(boxed(key))).nonzero()[0]
        if value is None and len(self.cells) < self.length and (self._last or not len(found)):
            return self.length - 1 if self._last else len(self.cells)
        return found.item(-self._last) if len(found) else MISSING

    def find_all(self, values: Cells) -> Ints:
        if not len(self.cells):
            return super().find_all(values)
        (keys, positions), wanted = self._index, bits(self._folded(values))
        at = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        return self.find_others(values, np.where(keys[at] == wanted, positions[at], MISSING), self._special(values))

    def _special(self, values: Cells) -> Mask:
        """The values that the index cannot answer."""
        return is_blank(values)

    @cached_property
    def _texts(self) -> tuple[Ints, SearchableTexts]:
        """The distinct texts and their positions, in the order of the search."""
        at = is_text(self.cells).nonzero()[0][:: -1 if self._last else 1]
        at = at[np.sort(np.unique(bits(self.cells)[at], return_index=True)[1])]
        return at, SearchableTexts(list(map(str, pool().unbox_all(self.cells[at]))))


class Wildcard(Equal):
    """As `Equal`, but text is a pattern, which is compared letter by letter."""

    _fold, _folded = staticmethod(lower_case), lower_cased

    def find(self, value: Scalar) -> int:
        if type(value) is str and has_wildcards(value):
            positions, searchable = self._texts
            return next(map(positions.item, searchable.matching(value)), MISSING)
        return super().find(value)

    def _special(self, values: Cells) -> Mask:
        return is_blank(values) | are_patterns(values)


class Exact(Wildcard):
    """The exact search of MATCH and VLOOKUP, for which a blank value is 0 and a blank cell equals nothing."""

    def find(self, value: Scalar) -> int:
        return super().find(0.0 if value is None else value)


def find_in_strip(strip: Strip, values: Cells, last: bool = False, keys: TextConversion = folded) -> Ints:
    """`Equal` for each value in its own lane's slice."""
    size = len(strip.cells)
    codes = factorize([bits(keys(np.concatenate((strip.cells, values))))])[1] * size
    # One sorted array holds every value's positions, so one search finds the nearest to either end of a slice.
    places, wanted = np.sort(codes[:size] + np.arange(size)), codes[size:]
    at = places.searchsorted(wanted + strip.stops) - 1 if last else places.searchsorted(wanted + strip.starts)
    found = places.take(at, mode="clip") - wanted
    return np.where((found >= strip.starts) & (found < strip.stops), found - strip.starts, MISSING)
