"""The types of a call's arguments decide most of what a runner would ask, so each set of types gets its way once.

The ways serve single values, and arrays of one value. All else goes to the function's runner.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from ....model.grids import Area
from ....values.cells import LARGEST, SMALLEST, tidy_number
from ....values.coercion import to_logical, to_number
from ....values.environment import pool
from ....values.errors import NUM, ExcelError, Fail
from ..declaration import Declaration
from ..floats import LEAVING
from ..frame import Frame, Lambda, Operand
from ..operands import SINGLE_VALUES, array_of_one, from_python
from ..parameters import KINDS, CallStyle
from .converting import converters, needs_converting

Applier: TypeAlias = Callable[[Frame, list[Operand]], Operand]
_Types: TypeAlias = tuple[type, ...]
_MOST_WAYS, _SMALL_ARRAY = 256, 64


def by_types(function: Declaration, count: int, apply: Applier) -> Applier:
    """What gives the same as `apply` for this many arguments."""
    if function.signature.style is CallStyle.SPECIAL and not function.shortcut:
        return _special(function)
    if function.volatile:
        return apply
    ways = _Ways(function, apply)

    def one(frame: Frame, args: list[Operand]) -> Operand:
        return ways[type(args[0]),](frame, args)

    def two(frame: Frame, args: list[Operand]) -> Operand:
        return ways[type(args[0]), type(args[1])](frame, args)

    def many(frame: Frame, args: list[Operand]) -> Operand:
        return ways[tuple(map(type, args))](frame, args)

    return one if count == 1 else two if count == 2 else many


class _Ways(dict[_Types, Applier]):
    def __init__(self, function: Declaration, apply: Applier) -> None:
        self._function, self._apply = function, apply

    def __missing__(self, types: _Types) -> Applier:
        return self._apply if len(self) > _MOST_WAYS else self.setdefault(types, self._way(types))

    def _way(self, types: _Types) -> Applier:
        function, way = self._function, self._apply
        style, kinds = function.signature.style, [each.kind for each in function.signature.parameters(len(types))]
        arrays = [at for at, kind in enumerate(types) if kind is np.ndarray]
        if function.toolpak or not (SINGLE_VALUES | {Area, np.ndarray}).issuperset(types):
            return way
        if lifted := [at for at in arrays if kinds[at].takes_value]:
            gives_array = style is CallStyle.KERNEL or bool(function.compares)
            return way if function.shortcut and not gives_array else _on_arrays_of_one(self, lifted, gives_array, way)
        if style is CallStyle.GENERAL:
            way = _once(function, types, arrays, way)
        if function.of_kind:
            return _same_for_all(way)
        converts = {kind.convert for kind in kinds}
        if function.on_floats and bool in types and {float, bool}.issuperset(types) and converts == {to_number}:
            return _with_logicals_as_numbers(self[(float,) * len(types)])
        takes_logicals = converts == {to_logical} or KINDS["Truths"] in kinds
        if function.on_floats and set(types) <= ({float, bool} if takes_logicals else {float}):
            return _on_floats(function.on_floats, style is CallStyle.SAMPLE, way)
        return way


def _special(function: Declaration) -> Applier:
    body, takes_frame = function.body, function.signature.takes_frame

    def way(frame: Frame, args: list[Operand]) -> Operand:
        try:
            return body(frame, *args) if takes_frame else body(*args)
        except Fail as failure:
            return failure.error
        except OverflowError:
            return NUM

    return way


def _on_floats(on_floats: Callable[..., Any], is_sample: bool, otherwise: Applier) -> Applier:
    def way(frame: Frame, args: list[Operand]) -> Operand:
        try:
            result = on_floats(args) if is_sample else on_floats(*args)
            if type(result) is bool or (type(result) is float and SMALLEST <= result <= LARGEST):
                return result
            return tidy_number(float(result))
        except LEAVING:
            pass
        return otherwise(frame, args)

    return way


def _with_logicals_as_numbers(way: Applier) -> Applier:
    return lambda frame, args: way(frame, list(map(float, args)))


def _same_for_all(way: Applier) -> Applier:
    known: dict[ExcelError | None, Operand] = {}

    def first_result(frame: Frame, args: list[Operand]) -> Operand:
        if (key := args[0] if type(args[0]) is ExcelError else None) not in known:
            known[key] = way(frame, args)
        return known[key]

    return first_result


def _once(function: Declaration, types: _Types, arrays: list[int], otherwise: Applier) -> Applier:
    """One call of a body that is written for Python values. `arrays` are the arguments that it takes whole."""
    body, takes_frame, is_indirect = function.body, function.signature.takes_frame, function.indirect
    convert = converters(function, len(types))
    steps = [(at, convert[at]) for at in needs_converting(function, types)]
    watched = arrays if function.shortcut else []

    def way(frame: Frame, args: list[Operand]) -> Operand:
        if frame.size and (arrays or takes_frame):
            return otherwise(frame, args)
        for at in watched:
            if args[at].size > _SMALL_ARRAY:
                return otherwise(frame, args)
        if is_indirect:
            frame.host.reached(frame.block)
        try:
            if steps:
                args = args.copy()
                for at, each in steps:
                    args[at] = each(args[at])
            result = body(frame, *args) if takes_frame else body(*args)
            return result if type(result) is bool else from_python(result)
        except Fail as failure:
            return failure.error
        except OverflowError:
            return NUM

    return way


def _on_arrays_of_one(ways: _Ways, places: list[int], gives_array: bool, otherwise: Applier) -> Applier:
    """MAP and BYROW make such arrays, and then all that is calculated from them is one too."""

    def way(frame: Frame, args: list[Operand]) -> Operand:
        for at in places:
            if args[at].shape != (1, 1):
                return otherwise(frame, args)
        values, unbox = args.copy(), pool().unbox
        for at in places:
            values[at] = unbox(args[at].item())
        if Lambda in (types := tuple(map(type, values))):
            return otherwise(frame, args)
        result = ways[types](frame, values)
        return array_of_one(result) if gives_array else result

    return way
