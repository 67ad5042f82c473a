"""Random numbers, which the engine derives from the seed and the cell."""

from __future__ import annotations

import numpy as np

from ....values.cells import Cells, fail_where
from ....values.errors import NUM, VALUE, Fail
from ...declaring.array_arguments import new_shape
from ...declaring.frame import Frame
from ...declaring.operands import align
from ...declaring.parameters import Numbers, Value
from ...declaring.registry import Function, function


def _integers(bottom: Numbers, top: Numbers, chance: Numbers) -> Numbers:
    """Floats serve ranges that NumPy's integers cannot hold."""
    lowest, highest = np.ceil(bottom), np.floor(top)
    return fail_where(bottom > top, NUM, lowest + np.floor(chance * (highest - lowest + 1)))


_BETWEEN = Function(("RANDBETWEEN",), _integers, toolpak=True)


@function("RAND", volatile=True)
def rand(frame: Frame) -> Numbers:
    """A random number from 0 up to 1."""
    return frame.host.random(frame, (frame.size,) if frame.size else ())


@function("RANDBETWEEN", volatile=True, toolpak=True)
def randbetween(frame: Frame, bottom: Value, top: Value) -> Numbers:
    """A random integer between two numbers, which are included."""
    shapes = [limit.shape for limit in align(frame, [bottom, top]) if type(limit) is np.ndarray and limit.ndim > 1]
    if shapes:
        frame.cell()
    chance = frame.host.random(frame, np.broadcast_shapes(*shapes)) if shapes else rand(frame)
    return _BETWEEN.apply(frame, [bottom, top, chance])


@function("RANDARRAY", volatile=True)
def randarray(
    frame: Frame,
    rows: int | None = None,
    columns: int | None = None,
    min: float = 0.0,
    max: float | None = None,
    whole_number: bool = False,
) -> Cells:
    """An array of random numbers, from 0 to 1 unless other limits are given."""
    shape, top = new_shape(rows, columns), 1.0 if max is None else max
    if min > top or (whole_number and (min % 1 or top % 1)):
        raise Fail(VALUE)
    chance = frame.host.random(frame, shape)
    return _integers(min, top, chance) if whole_number else min + chance * (top - min)
