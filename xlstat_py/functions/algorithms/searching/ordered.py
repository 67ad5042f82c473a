"""The searches of MATCH and the older look-ups in data that is meant to be sorted."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from typing import Any

import numpy as np

from ....model.grids import Array, Grid
from ....values.cells import LOGICAL, NUMBER, TEXT, Cells, Ints, Scalar, bits, is_number, is_text, kinds
from ....values.comparison import collation_key, sort_key
from ....values.distinct import factorize
from ....values.environment import pool
from ....values.sorting import folded
from ...declaring.range_lanes import Strip
from .finder import MISSING, Finder

_KINDS = {float: NUMBER, str: TEXT, bool: LOGICAL}


class Approximate(Finder):
    """The binary search of MATCH, LOOKUP and VLOOKUP, step for step, because workbooks use it on unsorted data too.

    A probe that lands on another kind of value moves on to the next of the right kind. A probe that finds the
    value moves on to the last of the equal cells that follow it.
    """

    def __init__(self, vector: Grid) -> None:
        super().__init__(vector)
        self._places: dict[int, Ints] = {}

    def _places_of(self, kind: int) -> Ints:
        if kind not in self._places:
            self._places[kind] = (kinds(self.cells) == kind).nonzero()[0]
        return self._places[kind]

    def _key_at(self, position: int, kind: type) -> Any:
        """What a cell is compared by, or None if it is of another kind."""
        value = self.cells.item(position)
        if value != value:  # Not a number. `is_number` would cost each look-up a call.
            value = pool().unbox(value)
        if type(value) is not kind:
            return None
        return collation_key(value) if kind is str else value

    def find(self, value: Scalar) -> int:
        return self.find_between(value, 0, self.length)

    def find_between(self, value: Scalar, start: int, stop: int) -> int:
        """Search a slice, and count from its start."""
        value = 0.0 if value is None else value
        kind, used = type(value), len(self.cells)
        if kind not in _KINDS:
            return MISSING
        wanted = collation_key(value) if isinstance(value, str) else value
        low, high, best = start, stop - 1, MISSING
        while low <= high:
            probe = middle = (low + high) // 2
            key = self._key_at(probe, kind) if probe < used else None
            if key is None and probe < used:
                places = self._places_of(_KINDS[kind])
                if len(places) and probe < places.item(-1):
                    probe = places.item(places.searchsorted(probe))
                    key = self._key_at(probe, kind) if probe <= high else None
            if key == wanted:
                repeats = probe + 1 < used and self._key_at(probe + 1, kind) == wanted
                last = self._run_ends.item(self._run_ends.searchsorted(probe)) if repeats else probe
                return min(last, stop - 1) - start
            if key is not None and key < wanted:
                low, best = probe + 1, probe - start
            else:
                high = middle - 1
        return best

    @cached_property
    def _run_ends(self) -> Ints:
        keys = bits(folded(self.cells))
        return np.append(keys[1:] != keys[:-1], True).nonzero()[0]

    def find_all(self, values: Cells) -> Ints:
        positions = np.full(len(values), MISSING)
        numbers, texts = is_number(values), is_text(values)
        if np.count_nonzero(numbers):
            positions[numbers] = self._find_numbers(values[numbers])
        if np.count_nonzero(texts):
            positions[texts] = self._find_texts(values[texts])
        return self.find_others(values, positions, ~(numbers | texts))

    def _is_ascending(self, ranks: Cells, places: Ints) -> bool:
        """Whether any binary search must find the last value that is not greater."""
        steps = np.diff(ranks)
        return bool(((steps > 0) | ((steps == 0) & (np.diff(places) == 1))).all())

    @cached_property
    def _numbers(self) -> tuple[Cells, bool]:
        """The numbers in ascending order, and whether they stand so."""
        places = self._places_of(NUMBER)
        return np.sort(self.cells[places]), self._is_ascending(self.cells[places], places)

    def _find_numbers(self, values: Cells) -> Ints:
        numbers, ascending = self._numbers
        not_greater = numbers.searchsorted(values, "right")
        if ascending:
            return np.append(MISSING, self._places_of(NUMBER))[not_greater]
        # Values that lie between the same two numbers take the same steps.
        examples, codes = factorize([not_greater + numbers.searchsorted(values)])
        return super().find_all(values[examples])[codes]

    @cached_property
    def _ascending_texts(self) -> list[Any] | None:
        places = self._places_of(TEXT)
        keys = [collation_key(text) for text in pool().unbox_all(self.cells[places])]
        ranks = {key: rank for rank, key in enumerate(sorted(keys))}
        return keys if self._is_ascending(np.array([ranks[key] for key in keys]), places) else None

    def _find_texts(self, values: Cells) -> Ints:
        keys = self._ascending_texts if len(values) * 8 > len(self.cells) else None
        if keys is None:
            return super().find_all(values)
        not_greater = pool().map(lambda text: float(bisect_right(keys, collation_key(text))), values)
        return np.append(MISSING, self._places_of(TEXT))[not_greater.astype(np.intp)]


def find_ordered_in_strip(strip: Strip, values: Cells) -> Ints:
    """`Approximate` for each value in its own lane's slice."""
    numbers = is_number(strip.cells).nonzero()[0]
    last = np.append(MISSING, numbers)[numbers.searchsorted(strip.stops)]
    # A number that is greater than all the others finds the last of them.
    positions = np.maximum(last - strip.starts, MISSING)
    if np.count_nonzero(rest := ~(values > strip.cells[numbers].max(initial=-np.inf))):
        find = Approximate(Array(strip.cells[None])).find_between
        bounds = strip.starts[rest].tolist(), strip.stops[rest].tolist()
        positions[rest] = list(map(find, pool().unbox_all(values[rest]), *bounds))
    return positions


class Descending(Finder):
    """MATCH with -1. It reads on until a value of the same kind is equal, or is smaller and so one too far."""

    @cached_property
    def _numbers(self) -> tuple[Ints, Cells]:
        """The positions of the numbers, and the negative of the least so far, which ascends."""
        places = is_number(self.cells).nonzero()[0]
        return places, -np.minimum.accumulate(self.cells[places])

    def _find_numbers(self, values: Any) -> Ints:
        places, least = self._numbers
        if not len(places):
            return np.full(np.shape(values), MISSING)
        stop = least.searchsorted(-values)
        at = stop - (least.take(stop, mode="clip") != -values)
        return np.where(at < 0, MISSING, places[at])

    def find(self, value: Scalar) -> int:
        if value is None or type(value) is float:
            return int(self._find_numbers(value or 0.0))
        wanted, best = sort_key(value), MISSING
        for position in (kinds(self.cells) == _KINDS.get(type(value))).nonzero()[0].tolist():
            key = sort_key(pool().unbox(self.cells.item(position)))
            if key <= wanted:
                return position if key == wanted else best
            best = position
        return best

    def find_all(self, values: Cells) -> Ints:
        return self.find_others(values, self._find_numbers(values), ~is_number(values))
