"""Find the conditions that switch rows off, as B=x does in (B=x)*D, IF(B=x,D) and 1/(B=x).

All the rows that fail one of them give the same value, apart from the `dirty` ones, which may give an error.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ....values.cells import LARGEST, Cells, Mask, is_blank, is_error, is_function, is_logical, is_number, is_text
from ....values.coercion import numbers_of
from ....values.significant import significant_cells
from ....values.sorting import equals_blank, folded
from ...declaring.frame import varies
from ...declaring.operands import boxed
from ..conditions.demands import Demands
from .table import Table
from .terms import Applied, Column, Term, has_rows

_HUGE = 1e20
"""A product of a few smaller numbers cannot overflow."""
_MIRRORED = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def _faults(cells: Cells, as_number: bool) -> Mask:
    faults = is_error(cells) | is_function(cells)
    return faults | is_text(cells) | (np.abs(cells) > _HUGE) if as_number else faults


def _is_sum(term: Term) -> bool:
    return type(term) is Applied and term.function.of_zero == "adds nothing"


class Gates:
    def __init__(self, table: Table, lanes: int, bounds: tuple[Cells, Cells] | None) -> None:
        self.demands, self._lanes = Demands(table.size, lanes, bounds), lanes
        self._table, self._bounds = table, bounds
        self.either: list[Demands] = []
        """If a factor is a sum of conditions, as in (B=x)+(C=y), a row that matters also meets one of these."""
        self.dirty = np.zeros(table.size, np.bool_)
        self.odd = np.zeros(lanes, np.bool_)
        """The lanes for which nothing is promised."""
        self.tests: list[Applied] = []
        """The comparisons that hold in all of the rows which `demands` gives."""

    def find(self, terms: Sequence[Term]) -> bool:
        """Look through one term, or through several that are multiplied with text and logicals as 0."""
        if len(terms) == 1:
            return self._gated(terms[0])
        for term in terms:
            if type(term) is Column:
                self.dirty |= (_faults(term.cells, True) & ~is_text(term.cells)).any(axis=1)
            elif not self._factors(term):
                return False
        return True

    def _gated(self, term: Term) -> bool:
        if type(term) is not Applied:
            return False
        function, args = term.function, term.args
        if function.picks == "by condition" and not any(map(has_rows, args[2:])):
            # An inner IF that gives what the outer one gives is one more condition.
            while self._factors(args[0]):
                inner = args[1]
                if type(inner) is not Applied or inner.function is not function or not _same(inner.args[2:], args[2:]):
                    return True
                args = inner.args
            return False
        if function.of_zero == "fails" and has_rows(args[1]):
            return self._safe(args[0], True) and self._factors(args[1])
        with_rows = list(filter(has_rows, args))
        if len(with_rows) == 1 and type(with_rows[0]) is Applied:
            return self._gated(with_rows[0])
        return self._factors(term)

    def _factors(self, term: Term) -> bool:
        """The term is 0 wherever one of its factors is. False if it might be an error there instead."""
        if type(term) is Applied and term.function.of_zero == "is zero":
            return all(map(self._factors, term.args))
        if type(term) is Column and term.steady and term.cells.shape[1] == 1:
            self.demands.shared &= numbers_of(np.where(is_text(term.cells), 0.0, term.cells))[:, 0] != 0
        elif type(term) is Applied and term.function.compares:
            self._demand(term)
            tested, limit = term.args
            if type(tested) is Applied and type(limit) is float and not term.function.body(0.0, limit):
                self._summands(tested)
        elif type(term) is Applied:
            self._summands(term)
        return self._safe(term, True)

    def _summands(self, term: Applied) -> None:
        """A sum is 0 wherever all its parts are."""
        if self.either or not _is_sum(term):
            return
        parts, either = list(term.args), []
        while parts:
            if _is_sum(part := parts.pop()):
                parts += part.args
                continue
            gates = Gates(self._table, self._lanes, self._bounds)
            if not gates._factors(part):
                return
            self.dirty, self.odd = self.dirty | gates.dirty, self.odd | gates.odd
            either.append(gates.demands)
        self.either = either

    def _safe(self, term: Term, as_number: bool) -> bool:
        """Whether it gives an error only in the rows and lanes that this notes."""
        if type(term) is Applied:
            function = term.function
            is_plain = function.compares or (function.arithmetic and function.keeps_infinity)
            return is_plain and all(self._safe(arg, not function.compares) for arg in term.args)
        if type(term) is Column:
            self.dirty |= _faults(term.cells, as_number).any(axis=1)
        else:
            faults = _faults(np.asarray(boxed(term)), as_number)
            self.odd |= faults.reshape(self._lanes if varies(term) else 1, -1).any(axis=1)
        return True

    def _demand(self, test: Applied) -> None:
        """Use a comparison of a column with one value of each lane."""
        (column, value), sign = test.args, test.function.compares
        if sign not in _MIRRORED:
            return
        if type(value) is Column:
            column, value, sign = value, column, _MIRRORED[sign]
        if not (type(column) is Column and column.steady and column.cells.shape[1] == 1 and np.ndim(value) == 1):
            return
        cells = column.cells[:, 0]
        if sign == "=":
            self.demands.keys.append((significant_cells(folded(cells)), significant_cells(folded(value))))
            # A blank equals several values that do not equal each other.
            odd = equals_blank(value) if is_blank(cells).any() else is_blank(value)
        else:
            above_all = is_text(cells) | is_logical(cells)
            numbers = np.where(is_blank(cells), 0.0, np.where(above_all, LARGEST / 2, cells))
            odd = ~is_number(value) | (np.abs(value) > _HUGE)
            if not self.demands.bound(numbers, sign, significant_cells(np.where(odd, 0.0, value))):
                return
        self.odd |= odd
        self.tests.append(test)


def _same(first: Sequence[Term], second: Sequence[Term]) -> bool:
    """Whether two lists hold the same few plain values."""
    if len(first) != len(second) or any(has_rows(each) or np.ndim(each) for each in (*first, *second)):
        return False
    return all(type(one) is type(other) and one == other for one, other in zip(first, second, strict=True))
