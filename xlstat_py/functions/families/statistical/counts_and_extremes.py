"""How many values there are, and the largest and the smallest."""

from __future__ import annotations

from functools import partial, reduce

import numpy as np

from ....values.cells import Cells, all_numbers
from ...declaring.frame import Frame, Operand
from ...declaring.parameters import Counted, Filled, Numbers, Sample, SampleA
from ...declaring.registry import function, shortcut
from ...declaring.skipping import REPEATS

_greatest, _least = np.maximum.accumulate, np.minimum.accumulate


def _running_counts(entries: Cells) -> Cells:
    return np.arange(1.0, len(entries) + 1)


@function("COUNT", running=_running_counts, running_nearly=_running_counts)
def count(values: Counted) -> Numbers:
    """How many of the values are numbers."""
    return values.shape[-1]


@function("COUNTA", running=_running_counts, running_nearly=_running_counts)
def counta(values: Filled) -> Numbers:
    """How many of the values are not blank."""
    return values.shape[-1]


@function("MAX", running=_greatest, running_nearly=_greatest, on_floats=max, skips=REPEATS)
def max_(numbers: Sample) -> Numbers:
    """The largest number, or 0 if there is none."""
    return numbers.max(axis=-1) if numbers.shape[-1] else 0.0


@function("MIN", running=_least, running_nearly=_least, on_floats=min, skips=REPEATS)
def min_(numbers: Sample) -> Numbers:
    """The smallest number, or 0 if there is none."""
    return numbers.min(axis=-1) if numbers.shape[-1] else 0.0


def _of_lanes(pick: np.ufunc, frame: Frame, *args: Operand) -> Cells | None:
    """As in MAX(0,A1-B1), where each argument is one value in each lane. Anything but a number comes out as NaN."""
    if not all(type(arg) is float or (type(arg) is np.ndarray and arg.ndim == 1) for arg in args):
        return None
    return found if all_numbers(found := reduce(pick, args)) else None


shortcut(max_)(partial(_of_lanes, np.maximum))
shortcut(min_)(partial(_of_lanes, np.minimum))


@function("MAXA", running=_greatest, running_nearly=_greatest)
def maxa(values: SampleA) -> Numbers:
    """The largest value, counting text as 0 and logicals as 0 and 1."""
    return max_(values)


@function("MINA", running=_least, running_nearly=_least)
def mina(values: SampleA) -> Numbers:
    """The smallest value, counting text as 0 and logicals as 0 and 1."""
    return min_(values)
