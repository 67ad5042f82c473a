"""Sums and products."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ....model.grids import MovingArea
from ....values.cells import ERROR_CELLS, Cells, all_numbers, is_error, is_number, is_text
from ....values.errors import VALUE
from ...algorithms.conditions.spans import Spans
from ...algorithms.statistics.centring import add_in_order, running_totals
from ...declaring.frame import Frame, Operand
from ...declaring.operands import from_python
from ...declaring.parameters import Numbers, Sample, Stack
from ...declaring.range_lanes import all_clean, strip_of
from ...declaring.registry import function, shortcut
from ...declaring.skipping import ZERO_PRODUCTS, ZEROS, products
from ..operators import add_unsnapped, snap_to_zero


def _running_sums(numbers: Cells) -> Cells:
    sums = numbers.cumsum()
    sums[1:] = snap_to_zero(sums[1:], sums[:-1])
    return sums


def sum_of_floats(numbers: Sequence[float]) -> float:
    total = 0.0
    for each in numbers[:-1]:
        total += each
    return add_unsnapped(total, numbers[-1])


@function("SUM", running=_running_sums, running_nearly=running_totals, on_floats=sum_of_floats, skips=ZEROS)
def sum_(numbers: Sample) -> Numbers:
    """The sum of the numbers."""
    if not numbers.shape[-1]:
        return 0.0
    before_last = add_in_order(numbers[..., :-1])
    return snap_to_zero(before_last + numbers[..., -1], before_last)


@function("SUMSQ", running=lambda numbers: (numbers * numbers).cumsum())
def sumsq(numbers: Sample) -> Numbers:
    """The sum of the squares of the numbers."""
    return add_in_order(numbers * numbers)


@function("PRODUCT", running=np.cumprod)
def product(numbers: Sample) -> Numbers:
    """The product of the numbers."""
    return numbers.cumprod(axis=-1)[..., -1] if numbers.shape[-1] else 0.0


@function("SUMPRODUCT", arrays=True, skips=ZERO_PRODUCTS)
def sumproduct(*arrays: Stack) -> Numbers:
    """The sum of the products of corresponding entries. Entries that are not numbers count as 0."""
    rows = [array.reshape(*array.shape[:-2], array.shape[-2] * array.shape[-1]) for array in arrays]
    dirty = [row for row in rows if not all_numbers(row)]
    products, *factors = [np.where(is_number(row), row, 0.0) for row in rows] if dirty else rows
    alike = len({array.shape[-2:] for array in arrays}) == 1
    totals = add_in_order(math.prod(factors, start=products)) if alike else ERROR_CELLS[VALUE]
    for row in reversed(dirty if alike else rows[:1]):
        if alike and row.shape[-1] == 1:
            # Single cells are multiplied as values, which text is not.
            row = np.where(is_text(row), ERROR_CELLS[VALUE], row)
        errors = is_error(row)
        first = np.take_along_axis(row, errors.argmax(axis=-1, keepdims=True), -1)[..., 0]
        totals = np.where(errors.any(axis=-1), first, totals)
    return totals


@shortcut(sumproduct)
def _sumproduct_all(frame: Frame, *areas: Operand) -> Cells | None:
    """For ranges that grow or shrink together, the products are the same for all lanes."""
    first = areas[0]
    if any(type(area) is not MovingArea for area in areas) or first.common_shape():
        return None
    if not all(first.moves_with(area) and area.hull().shape == first.hull().shape for area in areas):
        return None
    strips = [strip for area in areas if (strip := strip_of(frame, area))]
    if len(strips) < len(areas):
        return None
    cells, starts, stops = [strip.cells for strip in strips], strips[0].starts, strips[0].stops
    spans = Spans(np.arange(len(cells[0])), starts, stops)
    if not all_clean(frame, (spans.lengths > 1) & (spans.tally(is_error(np.array(cells)).any(axis=0)) == 0)):
        return None
    return from_python(spans.total(products(cells)))
