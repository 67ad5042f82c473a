"""A named LAMBDA or constant that names no cell and asks for no place is evaluated once for each set of values."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np

from ..functions.declaring.frame import Frame, Lambda, Lazy, Operand
from ..functions.declaring.operands import SINGLE_VALUES
from ..model.grids import Area
from ..model.sheet import Pending
from ..values.cells import is_function
from ..values.environment import Environment
from .recursion import MAX_DEPTH, Recursion

_LARGEST_ARRAY, _LARGEST_RANGE = 4096, 64
_MOST_BYTES, _BYTES_OF_A_CALL = 20_000_000, 400
_WORK_OF_A_LOOK, _WORK_OF_A_VALUE = 1500, 5


class _Known(dict[Hashable, tuple[Operand, int, bool]]):
    """For each call its result, how many calls deep it went, and whether it may have needed the region."""

    size = 0


class KnownCalls:
    def __init__(self, recursion: Recursion, environment: Environment) -> None:
        self._recursion, self._environment = recursion, environment
        self._pool, self._meter = environment.pool, environment.meter

    def call(self, body: Lazy, frame: Frame, arguments: list[Operand], variables: dict[str, Operand] | None) -> Operand:
        recursion, meter = self._recursion, self._meter
        # Python takes TRUE for 1, so the types are part of the key.
        types = tuple(map(type, arguments))
        if (values := arguments if SINGLE_VALUES.issuperset(types) else self._values(arguments)) is None:
            return recursion.call(body, frame.with_variables(variables), None)
        meter.work(_WORK_OF_A_LOOK)
        # The pool drops what was derived when its texts move or the region changes.
        known = self._pool.derived.get(_Known) or self._pool.derived.setdefault(_Known, _Known())
        found = known.get(key := (body, types, *values))
        # What would go too deep from here must fail, whichever cell came first.
        if found and (depth := meter.depth + found[1]) <= MAX_DEPTH:
            if depth > recursion.deepest:
                recursion.deepest = depth
            if found[2]:
                self._environment.region  # noqa: B018 - the search for the region watches who asks for it
            return found[0]
        outer, recursion.deepest = recursion.deepest, 0
        try:
            # The lanes of a batch agree on the arguments, so one stands for all.
            result = recursion.call(body, Frame(frame.host, frame.block, 0, 0, (), 0, None, variables), None)
            height = recursion.deepest - meter.depth
        finally:
            recursion.deepest = max(outer, recursion.deepest)
        if type(result) is Lambda or self._has_functions(result):
            # A LAMBDA has to be made in the frame whose lanes it will be called for.
            return recursion.call(body, frame.with_variables(variables), None) if frame.size else result
        if type(result) in SINGLE_VALUES or (type(result) is np.ndarray and result.nbytes < _MOST_BYTES):
            self._keep(known, key, result, height)
        return result

    def _has_functions(self, operand: Operand) -> bool:
        return bool(self._pool.functions and type(operand) is np.ndarray and is_function(operand).any())

    def _values(self, arguments: list[Operand]) -> list[Hashable] | None:
        """None if an argument is large or a LAMBDA, has no value yet, or differs between lanes."""
        values: list[Any] = []
        for each in arguments:
            if (kind := type(each)) in SINGLE_VALUES:
                values.append(each)
            elif kind is np.ndarray and each.ndim == 2 and each.size <= _LARGEST_ARRAY:
                if self._pool.functions and self._has_functions(each):
                    return None
                self._meter.work(_WORK_OF_A_VALUE * each.size)
                values += len(each), each.tobytes()
            elif kind is Area and (size := each.size) <= _LARGEST_RANGE:
                try:
                    cells = each.at(0, 0) if size == 1 else each.cells().tobytes()
                except Pending:  # The body may never read it.
                    return None
                values += (type(cells) if size == 1 else each.shape), cells
            else:
                return None
        return values

    def _keep(self, known: _Known, key: tuple[Hashable, ...], result: Operand, height: int) -> None:
        if type(result) is np.ndarray and result.base is not None:
            result = result.copy()  # It may be a view of a sheet.
        if known.size > _MOST_BYTES:
            known.clear()
            known.size = 0
        known.size += _BYTES_OF_A_CALL + (result.nbytes if type(result) is np.ndarray else 0)
        for each in (result, *key):
            if type(each) is bytes or type(each) is str:
                known.size += len(each)
        known[key] = result, height, self._environment.region_was_needed
