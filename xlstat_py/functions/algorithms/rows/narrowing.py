"""Serve lanes from the rows that an index of their conditions gives."""

from __future__ import annotations

import numpy as np

from ....values.cells import FALSE_CELL, TRUE_CELL, Cells, Ints, Mask, bits, is_error
from ....values.environment import pool
from ...declaring.frame import BATCH_BUDGET
from ...declaring.operands import from_python
from ...declaring.skipping import NOTHING, products
from .choosing import chosen_rows, first_gaps, first_gaps_of_joined, joined, only_ends
from .gates import Gates
from .lanes import LaneCalls
from .terms import Applied, Column, Term

_MOST_DIRTY_ROWS = 32
_WORTH_PICKING = 3
"""With more than one row in so many, taking them all costs less."""
_SHORTEST = 3
"""Arrays of one row have rules of their own."""
_NEVER_SNAPPED = 1e14
_MOST_JOINED = 1 << 22


class Narrowing:
    def __init__(self, calls: LaneCalls) -> None:
        self._calls, self._table, self._skips = calls, calls.table, calls.skips
        table, (tops, bottoms) = calls.table, calls.bounds
        self._gates = gates = Gates(table, calls.count, table.bounds and calls.bounds)
        self.usable = np.zeros(calls.count, np.bool_)
        if calls.skips is NOTHING or (len(calls.deciding) > 1 and not calls.skips.multiplies):
            return
        if not gates.find(calls.deciding) or np.count_nonzero(gates.dirty) > _MOST_DIRTY_ROWS:
            return
        gates.demands.shared &= ~gates.dirty
        self._spans = gates.demands.spans()
        self._first_gaps = first_gaps
        if gates.either and not gates.tests:
            self._take_either()
        self.usable = ~gates.odd & (bottoms - tops >= _SHORTEST)
        if table.has_tail:
            self.usable &= (self._spans.tally(np.arange(table.size) >= table.size - 2) == 0) & ~gates.dirty[-1]

    def _take_either(self) -> None:
        for demands in self._gates.either:
            demands.shared &= self._gates.demands.shared
        parts = [demands.spans() for demands in self._gates.either]
        if sum(part.lengths.sum() for part in parts) < min(self._spans.lengths.sum() / _WORTH_PICKING, _MOST_JOINED):
            self._spans, self._first_gaps = joined(parts), first_gaps_of_joined

    def apply(self, can_take_all: bool) -> Mask:
        """Returns the lanes that are left without a result."""
        calls, lanes, left = self._calls, self.usable.nonzero()[0], ~self.usable
        if not len(lanes) or self._add_up(lanes):
            return left
        spans, dirty = self._spans, self._gates.dirty
        gaps = self._first_gaps(spans, dirty, calls.bounds[0])
        if self._skips.ends_suffice and self._table.width == 1 and (passed := self._if_tests_give(TRUE_CELL)):
            values = bits(passed[0][spans.order])
            spans = spans if np.count_nonzero(values != values[:1]) else only_ends(spans)
        if can_take_all and spans.lengths[lanes].mean() * _WORTH_PICKING > self._table.size:
            return np.ones_like(left)
        budget = max(1, BATCH_BUDGET // self._table.width // 2)
        for chosen in chosen_rows(spans, lanes, dirty.nonzero()[0], gaps, calls.bounds, budget):
            left[chosen.lanes] = ~calls.apply(chosen)
        return left

    def _if_tests_give(self, logical: float) -> list[Cells] | None:
        """The deciding arrays if all the tests had one result, unless they would still differ between lanes."""

        def decided(term: Term) -> Term:
            if type(term) is not Applied:
                return term
            if term in self._gates.tests:
                return Column(None, np.full((self._table.size, 1), logical))
            return Applied(term.function, list(map(decided, term.args)))

        terms = [self._table.folded(decided(term)) for term in self._calls.deciding]
        return [term.cells for term in terms] if all(type(term) is Column and term.steady for term in terms) else None

    def _add_up(self, lanes: Ints) -> bool:
        """A sum to which each row gives the same in all the lanes that have it is a sum over spans."""
        calls, skips = self._calls, self._skips
        if not skips.adds or self._table.width > 1 or self._gates.dirty.any() or len(calls.deciding) < len(calls.args):
            return False
        passed, failed = map(self._if_tests_give, (TRUE_CELL, FALSE_CELL))
        if not (passed and failed) or is_error(np.hstack(passed + failed)).any() or products(failed).any():
            return False
        numbers = products(passed)[:, 0]
        # Only a sum of products is safe from the rule that makes 0 of a last addition which nearly cancels.
        is_exact = (numbers == np.trunc(numbers)).all() and np.abs(numbers).sum() < _NEVER_SNAPPED
        if not (skips.multiplies or is_exact or numbers.min() >= 0 or numbers.max() <= 0):
            return False
        calls.keep(lanes, pool().unbox_all(from_python(self._spans.of(lanes).total(numbers))))
        return True
