"""Run a function that gives one value over whole columns of arguments, with one Python call for each distinct set."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import compress, islice
from typing import Any

import numpy as np

from ....values.cells import MAX_TEXT_LENGTH, Cells, tidy_cells
from ....values.coercion import to_integer, to_text
from ....values.environment import pool
from ....values.errors import NUM, Fail
from ....values.number_text import numbers_to_texts
from ..declaration import Declaration
from ..frame import Frame, Operand
from ..operands import align, first_value, from_python
from .converting import UNCHANGED_BY, call_once, converters
from .lanes import distinct_arguments, each_lane

_FEW, _RESULTS_AT_ONCE = 12, 4096


def flattened(frame: Frame, args: Sequence[Operand]) -> tuple[tuple[int, ...], list[Operand]]:
    """The shape that the arrays among the arguments broadcast to, and each of them as one row of that many values."""
    args = align(frame, args)
    shapes = {arg.shape for arg in args if type(arg) is np.ndarray}
    if len(shapes) == 1:
        return shapes.pop(), [arg.ravel() if type(arg) is np.ndarray else arg for arg in args]
    shape = np.broadcast_shapes(*shapes)
    return shape, [np.broadcast_to(arg, shape).ravel() if type(arg) is np.ndarray else arg for arg in args]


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


def by_columns(function: Declaration, frame: Frame, args: Sequence[Operand]) -> Operand:
    """A result for each element or lane."""
    shape, flat = flattened(frame, args)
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
        elif not types <= UNCHANGED_BY.get(parameters[at].kind.convert, set()):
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
