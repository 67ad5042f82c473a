"""Conversion between units of measure."""

from __future__ import annotations

import math

import numpy as np

from ....values.cells import Cells, all_numbers
from ....values.errors import NA, Fail
from ...algorithms.engineering.units import units
from ...declaring.frame import Frame, Operand
from ...declaring.operands import from_python
from ...declaring.parameters import Numbers
from ...declaring.registry import function, shortcut


@function("CONVERT", toolpak=True)
def convert(number: float, from_unit: str, to_unit: str) -> float:
    """A measurement in another unit."""
    return _converted(number, from_unit, to_unit)


@shortcut(convert)
def _convert_many(frame: Frame, numbers: Operand, from_unit: Operand, to_unit: Operand) -> Cells | None:
    if type(numbers) is np.ndarray and type(from_unit) is str and type(to_unit) is str and all_numbers(numbers):
        return from_python(_converted(numbers, from_unit, to_unit))
    return None


def _converted(number: Numbers, from_unit: str, to_unit: str) -> Numbers:
    sources, targets = units().get(from_unit, {}), units().get(to_unit, {})
    quantity = next((each for each in sources if each in targets), None)
    if quantity is None:
        raise Fail(NA)
    source, target = sources[quantity], targets[quantity]
    if math.isclose(source.origin * source.size, target.origin * target.size):
        return number * (source.size / target.size)
    return (number - source.origin) * (source.size / target.size) + target.origin
