"""Run a function that is written for single Python values and grids."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ....model.grids import Area, AreaArray
from ....values.environment import pool
from ....values.errors import NA, Fail
from ..declaration import Declaration
from ..frame import Frame, Lambda, Operand, varies
from ..operands import first_value
from .columns import by_columns, flattened
from .converting import call_once, converters
from .lanes import distinct_arguments, per_lane

_WORK_OF_A_REFERENCE = 12_000
_NEVER_LIFTED = {float, str, bool, type(None), Area}


def run_general(function: Declaration, frame: Frame, args: Sequence[Operand]) -> Operand:
    convert = converters(function, len(args))
    if function.indirect:
        frame.host.reached(frame.block)
    if not frame.size and _NEVER_LIFTED.issuperset(map(type, args)):
        return call_once(function, convert, frame, args)
    draws = function.volatile and (args or not function.signature.single_result)
    if frame.size and (draws or Lambda in map(type, args)):
        raise frame.split()
    parameters = function.signature.parameters(len(args))
    args, lifted, in_lanes = list(args), [], False
    for at, arg in enumerate(args):
        takes_value = parameters[at].kind.takes_value
        if type(arg) is AreaArray or (takes_value and type(arg) is np.ndarray and arg.ndim > 1):
            if type(arg) is np.ndarray and arg.shape[-2:] == (1, 1):
                args[at] = arg = first_value(arg) if arg.ndim == 2 else arg[:, 0, 0]
            else:
                lifted.append(at)
        in_lanes = in_lanes or varies(arg)
    if not lifted and not in_lanes:
        return call_once(function, convert, frame, args)
    for at, arg in enumerate(args):
        # One Grid for all calls, so that they share what is derived from it.
        if not parameters[at].kind.takes_value and type(arg) is np.ndarray and arg.ndim == 2:
            with suppress(Fail):
                args[at] = convert[at](arg)
    call = partial(call_once, function, convert, frame)
    grids_vary = any(varies(arg) and not each.kind.takes_value for arg, each in zip(args, parameters, strict=True))
    if function.signature.single_result and not (grids_vary or function.options_first or AreaArray in map(type, args)):
        return by_columns(function, frame, args)
    if not lifted:
        gather = function.reads and function.signature.single_result and not function.signature.needs_places
        return per_lane(frame, args, call, gather)
    references = function.indirect or AreaArray in map(type, args)
    if in_lanes and (references or grids_vary):
        return per_lane(frame, args, partial(run_general, function, frame))
    return _lift_references(function, frame, args, call) if references else _lift(frame, args, call, function.volatile)


def _lift(frame: Frame, args: Sequence[Operand], call: Callable[[Any], Operand], volatile: bool = False) -> Operand:
    """One result for each element of the arrays among the arguments. Equal ones share a call, unless it is volatile."""
    shape, flat = flattened(frame, args)
    size = math.prod(shape)
    columns, codes = distinct_arguments(size, [*flat, np.arange(float(size))] if volatile else flat)
    columns = columns[: len(flat)]
    return pool().box_all(map(first_value, map(call, zip(*columns, strict=True))))[codes].reshape(shape)


def _lift_references(
    function: Declaration, frame: Frame, args: list[Operand], call: Callable[[Any], Operand]
) -> Operand:
    """`_lift` where the elements of an argument or of the result are references."""
    items = {at: arg.items for at, arg in enumerate(args) if type(arg) is AreaArray}
    for at, grid in items.items():
        args[at] = np.arange(grid.size, dtype=np.float64).reshape(grid.shape)
    results: list[Operand] = []

    def numbered_call(arguments: Sequence[Any]) -> Operand:
        frame.host.meter.work(_WORK_OF_A_REFERENCE)
        chosen = [items[at].item(int(x)) if at in items and x is not NA else x for at, x in enumerate(arguments)]
        results.append(call(chosen))
        return float(len(results) - 1)

    numbers = _lift(frame, args, numbered_call).astype(np.intp)
    if not function.indirect:
        return pool().box_all(map(first_value, results))[numbers]
    return AreaArray(np.fromiter(results, object)[numbers])
