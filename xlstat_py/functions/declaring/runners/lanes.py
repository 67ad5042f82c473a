"""The path that any function can take in a batch: once for each distinct set of arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from ....model.grids import Area, AreaArray, Areas, Array, MovingArea
from ....syntax.addresses import Rect
from ....values.cells import Cells, Ints, Mask, bits
from ....values.distinct import factorize
from ....values.environment import pool
from ....values.errors import NUM, Fail
from ..frame import BATCH_BUDGET, Frame, Lambda, Operand, varies

_SMALL_RANGE = 32
_NOT_SCALARS = {np.ndarray, Area, Areas, AreaArray, Lambda}


def distinct_lanes(size: int, args: Sequence[Operand]) -> tuple[Ints, Ints]:
    """One example of each distinct set among `size` lanes of arguments, and each lane's set."""
    keys: list[Ints] = []
    for arg in filter(varies, args):
        if type(arg) is MovingArea:
            keys += [edge for edge in arg.edges if type(edge) is not int]
        else:
            keys.append(bits(arg) if arg.ndim == 1 else _first_alike(arg))
    return factorize(keys or [np.zeros(size, np.intp)])


def _first_alike(arrays: Cells) -> Ints:
    """For each lane, the first that has the same array."""
    firsts: dict[bytes, int] = {}
    return np.array([firsts.setdefault(array.tobytes(), lane) for lane, array in enumerate(arrays)])


def distinct_arguments(size: int, args: Sequence[Operand], gather: bool = False) -> tuple[list[Any], Ints]:
    """The distinct sets among `size` lanes of arguments, as a column for each argument, and each lane's set."""
    examples, codes = distinct_lanes(size, args)
    return [_examples_of(arg, examples, gather) for arg in args], codes


def each_lane(size: int, args: Sequence[Operand], wanted: Mask | None = None) -> Iterator[tuple[Operand, ...]]:
    """The arguments of all lanes, or of the wanted ones."""
    lanes = np.arange(size) if wanted is None else wanted.nonzero()[0]
    return zip(*[_examples_of(arg, lanes, False) for arg in args], strict=True)


def _examples_of(arg: Operand, examples: Ints, gather: bool) -> Any:
    if not varies(arg):
        return [arg] * len(examples)
    if type(arg) is MovingArea:
        shape = arg.common_shape() if gather else None
        if shape and shape[0] * shape[1] <= _SMALL_RANGE:
            return map(Array, arg.subset(examples).windows(*shape))
        edges = [repeat(edge) if type(edge) is int else edge[examples].tolist() for edge in arg.edges]
        return map(Area, repeat(arg.sheet), map(Rect, *edges))
    return pool().unbox_all(arg[examples]) if arg.ndim == 1 else map(arg.__getitem__, examples)


def per_lane(frame: Frame, args: Sequence[Operand], run: Callable[[Any], Operand], gather: bool = False) -> Operand:
    """Run a function on each lane's own arguments, and put the results together as one operand.

    With `gather`, small ranges are read for all lanes at once, and reach the function as arrays.
    """
    columns, codes = distinct_arguments(frame.size, args, gather)
    results = []
    for arguments in zip(*columns, strict=True):
        try:
            result = run(arguments)
        except Fail as failure:
            result = failure.error
        except OverflowError:
            result = NUM
        if type(result) is np.ndarray and result.size * frame.size > BATCH_BUDGET:
            frame.afford(result.size)
        results.append(result)
    return merged(frame, results, codes)


def merged(frame: Frame, results: list[Operand], codes: Ints) -> Operand:
    """One operand from the results of the distinct lanes."""
    if len(results) == 1:
        return results[0]
    if _NOT_SCALARS.isdisjoint(map(type, results)):
        return pool().box_all(results)[codes]
    forms: dict[object, int] = {}
    labels = [forms.setdefault(_form(result), len(forms)) for result in results]
    if len(forms) > 1:
        raise frame.split(np.array(labels)[codes])
    if type(results[0]) is Area:
        return MovingArea(results[0].sheet, *np.array([area.rect for area in results]).T.take(codes, axis=1))
    frame.afford(results[0].size)
    return np.stack(results)[codes]


def _form(result: Operand) -> object:
    """Results of one form can share an operand."""
    kind = type(result)
    if kind is Area:
        return result.sheet
    if kind is np.ndarray:
        return result.shape
    return object() if kind in _NOT_SCALARS else None
