"""Run a function that is written for single Python values and grids."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import compress, islice
from typing import Any

import numpy as np

from ....model.grids import Area, AreaArray
from ....values.cells import MAX_TEXT_LENGTH, Cells, tidy_cells
from ....values.coercion import to_integer, to_logical, to_number, to_text, to_value
from ....values.environment import pool
from ....values.errors import NA, NUM, VALUE, Fail
from ....values.number_text import numbers_to_texts
from ..declaration import Declaration
from ..frame import OMITTED, Frame, Lambda, Operand, varies
from ..operands import align, first_value, from_python
from ..parameters import KINDS
from .lanes import distinct_arguments, each_lane, per_lane

_FEW, _RESULTS_AT_ONCE = 12, 4096
_WORK_OF_A_REFERENCE = 12_000
_NEVER_LIFTED = {float, str, bool, type(None), Area}
_UNCHANGED_BY: dict[Any, set[type]] = {
    to_number: {float},
    to_text: {str},
    to_logical: {bool},
    to_value: {float, str, bool, type(None)},
    **{KINDS[name].convert: {Area} for name in ("Grid", "Grid | Areas", "Area")},
}


@cache
def converters(function: Declaration, count: int) -> list[Callable[[Operand], Any]]:
    """For each argument, what turns one operand into what the function's body expects."""
    signature = function.signature
    return [
        _converter(parameter.kind.convert, parameter.kind.takes_value, parameter.nullable, function.toolpak, required)
        for at, parameter in enumerate(signature.parameters(count))
        for required in [at < signature.least]
    ]


def _converter(
    convert: Callable[[Any], Any], takes_value: bool, nullable: bool, toolpak: bool, required: bool
) -> Callable[[Operand], Any]:
    refused = {Lambda, bool} if toolpak and convert in (to_number, to_integer, to_text) else {Lambda}
    refused = refused if takes_value and convert is not KINDS["AnyValue"].convert else set()

    def converter(operand: Operand) -> Any:
        if operand is OMITTED:
            if toolpak and required and not nullable:
                raise Fail(NA)
            return None if nullable else convert(None)
        if type(operand) in refused:
            raise Fail(VALUE)
        return convert(operand)

    return converter


def needs_converting(function: Declaration, types: Sequence[type]) -> list[int]:
    """The positions of the arguments that the body does not take as they are."""
    kinds = [parameter.kind for parameter in function.signature.parameters(len(types))]
    return [at for at, kind in enumerate(kinds) if types[at] not in _UNCHANGED_BY.get(kind.convert, ())]


def check_options(function: Declaration, args: Sequence[Operand]) -> None:
    """Some functions look at their optional arguments first, so that an error there wins."""
    least = function.signature.least
    if function.options_first:
        for each, arg in zip(converters(function, len(args))[least:], args[least:], strict=True):
            each(arg)


def call_once(
    function: Declaration, convert: list[Callable[[Operand], Any]], frame: Frame, args: Sequence[Any]
) -> Operand:
    try:
        if function.toolpak:
            check_options(function, args)
        values = [each(arg) for each, arg in zip(convert, args)]  # noqa: B905 - this is the hottest loop
        if function.signature.takes_frame:
            return from_python(function.body(frame, *values))
        return from_python(function.body(*values))
    except Fail as failure:
        return failure.error
    except OverflowError:
        return NUM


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
        return _by_columns(function, frame, args)
    if not lifted:
        gather = function.reads and function.signature.single_result and not function.signature.needs_places
        return per_lane(frame, args, call, gather)
    references = function.indirect or AreaArray in map(type, args)
    if in_lanes and (references or grids_vary):
        return per_lane(frame, args, partial(run_general, function, frame))
    return _lift_references(function, frame, args, call) if references else _lift(frame, args, call, function.volatile)


def _flattened(frame: Frame, args: Sequence[Operand]) -> tuple[tuple[int, ...], list[Operand]]:
    """The shape that the arrays among the arguments broadcast to, and each of them as one row of that many values."""
    args = align(frame, args)
    shapes = {arg.shape for arg in args if type(arg) is np.ndarray}
    if len(shapes) == 1:
        return shapes.pop(), [arg.ravel() if type(arg) is np.ndarray else arg for arg in args]
    shape = np.broadcast_shapes(*shapes)
    return shape, [np.broadcast_to(arg, shape).ravel() if type(arg) is np.ndarray else arg for arg in args]


def _lift(frame: Frame, args: Sequence[Operand], call: Callable[[Any], Operand], volatile: bool = False) -> Operand:
    """One result for each element of the arrays among the arguments. Equal ones share a call, unless it is volatile."""
    shape, flat = _flattened(frame, args)
    size = math.prod(shape)
    columns, codes = distinct_arguments(size, [*flat, np.arange(float(size))] if volatile else flat)
    columns = columns[: len(flat)]
    return pool().box_all(map(first_value, map(call, zip(*columns, strict=True))))[codes].reshape(shape)


def _each(work: Callable[..., Any], *columns: Iterable[Any]) -> list[Any]:
    """Like `map`, with the exception in place of each result that fails."""
    results: list[Any] = []
    remaining = map(work, *columns)
    while True:
        try:
            results.extend(remaining)
            return results
        except Fail as failure:
            results.append(failure.with_traceback(None))
        except OverflowError:
            results.append(Fail(NUM))


def _by_columns(function: Declaration, frame: Frame, args: Sequence[Operand]) -> Operand:
    """`_lift` for a function that gives one value. Converting whole columns leaves one Python call for each."""
    shape, flat = _flattened(frame, args)
    if (size := math.prod(shape)) <= _FEW:
        call = partial(call_once, function, converters(function, len(args)), frame)
        return pool().box_all(map(first_value, map(call, each_lane(size, flat)))).reshape(shape)
    columns, codes = distinct_arguments(size, flat)
    count, failed = len(columns[0]), {}
    parameters, convert = function.signature.parameters(len(args)), converters(function, len(args))
    for at in reversed(range(len(args))):
        if type(flat[at]) is not np.ndarray:
            columns[at] = _each(convert[at], columns[at][:1]) * count
            if type(columns[at][0]) is not Fail:
                continue
        elif (types := set(map(type, columns[at]))) == {float} and parameters[at].kind.convert is to_integer:
            columns[at] = list(map(int, columns[at]))
        elif types == {float} and parameters[at].kind.convert is to_text:
            columns[at] = _as_texts(columns[at])
        elif not types <= _UNCHANGED_BY.get(parameters[at].kind.convert, set()):
            columns[at] = _each(convert[at], columns[at])
        else:
            continue
        if Fail in map(type, columns[at]):
            failed.update({lane: value for lane, value in enumerate(columns[at]) if type(value) is Fail})
    body = partial(function.body, frame) if function.signature.takes_frame else function.body
    if not failed:
        return _results(body, count, columns)[codes].reshape(shape)
    usable, results = np.ones(count, np.bool_), np.empty(count)
    usable[list(failed)] = False
    results[usable] = _results(body, count - len(failed), [compress(column, usable.tolist()) for column in columns])
    results[list(failed)] = _boxed_results(list(failed.values()))
    return results[codes].reshape(shape)


def _as_texts(numbers: list[float]) -> list[str]:
    distinct = list(set(numbers))
    return list(map(dict(zip(distinct, numbers_to_texts(distinct), strict=True)).__getitem__, numbers))


def _results(body: Callable[..., Any], count: int, columns: Sequence[Iterable[Any]]) -> Cells:
    """Boxed a part at a time, so that the meter sees long texts before they fill the memory."""
    if count <= _RESULTS_AT_ONCE:
        return _boxed_results(_each(body, *columns))
    rests, starts = list(map(iter, columns)), range(0, count, _RESULTS_AT_ONCE)
    return np.concatenate(
        [_boxed_results(_each(body, *[islice(rest, _RESULTS_AT_ONCE) for rest in rests])) for _ in starts]
    )


def _boxed_results(results: list[Any]) -> Cells:
    types = set(map(type, results))
    if types == {str} and max(map(len, results)) <= MAX_TEXT_LENGTH:
        return pool().box_texts(results)
    if types <= {float, int, np.float64}:
        with suppress(OverflowError):
            return tidy_cells(np.array(results, np.float64))
    return pool().box_all(each.error if type(each) is Fail else first_value(from_python(each)) for each in results)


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
