"""The cells that meet some criteria, for many lanes or elements at once.

Criteria that all lanes share filter the cells. The rest are sorted by the keys of the equalities, and then by
one range of numbers or by position, which makes each lane's cells one slice.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....model.grids import Area, MovingArea
from ....values.cells import Cells, Ints, is_blank, is_text
from ....values.significant import significant_cells
from ....values.text_conversion import TextConversion
from ...declaring.frame import Frame, Lambda, Operand
from ...declaring.operands import align, first_value
from ...declaring.range_lanes import all_clean, settled, strip_of
from .criterion import ORDERINGS, Criterion, equality_keys
from .demands import Demands
from .selection import used_shape
from .spans import Spans

_EQUAL, _OTHER = len(ORDERINGS), len(ORDERINGS) + 1
_FORMS = {sign: form for form, sign in enumerate(ORDERINGS)}
_FEWEST_LANES, _ALWAYS_ENOUGH_LANES, _CELLS_PER_LANE = 6, 150, 250
_SHORT_WINDOW, _LONGEST_COPIED = 16, 256


class Batch(NamedTuple):
    spans: Spans
    values: Cells | None
    """The range to take values from, as the spans count its cells."""
    shape: tuple[int, ...]
    counts: Ints
    """For `counting`, the spans may hold more than this, which only a second range of numbers rules out."""


class _Layout(NamedTuple):
    """The cells of each range in one flat array."""

    cells: list[Cells]
    bounds: tuple[Ints, Ints] | None = None
    """Each lane's slice, where lanes overlap."""
    owners: Cells | None = None
    """Each cell's lane, where every lane has its own copy."""


def _lay_out_fixed(ranges: Sequence[Area], lanes: int) -> _Layout | None:
    if len({area.shape for area in ranges}) > 1:
        return None
    height, width = used_shape(ranges)
    if lanes < min(_FEWEST_LANES + height * width // _CELLS_PER_LANE, _ALWAYS_ENOUGH_LANES):
        return None
    # A blank meets none of the criteria that may differ between lanes, so the unused part can be left out.
    return _Layout([area.part(0, 0, height, width).cells().ravel() for area in ranges])


def _lay_out_moving(frame: Frame, ranges: Sequence[Operand]) -> _Layout | None:
    shapes = {area.shape if type(area) is Area else area.common_shape() for area in ranges}
    shape = shapes.pop() if len(shapes) == 1 else None
    all_move = Area not in map(type, ranges)
    if shape and (size := shape[0] * shape[1]) <= (_SHORT_WINDOW if all_move else _LONGEST_COPIED):
        frame.afford(size * len(ranges))
        windows = [area.cells() if type(area) is Area else area.windows(*shape) for area in ranges]
        cells = [np.broadcast_to(each, (frame.size, *shape)).ravel() for each in windows]
        return _Layout(cells, owners=np.arange(float(frame.size)).repeat(size))
    if not (all_move and all(ranges[0].moves_with(other) for other in ranges[1:])):
        return None
    if len({area.hull().shape for area in ranges}) > 1:
        return None
    strips = [strip for area in ranges if (strip := strip_of(frame, area))]
    return _Layout([strip.cells for strip in strips], strips[0][1:]) if len(strips) == len(ranges) else None


def _form(criterion: Criterion) -> int:
    if criterion.is_keyed:
        return _EQUAL
    return _FORMS.get(criterion.sign, _OTHER) if type(criterion.operand) is float else _OTHER


_text_forms = TextConversion(lambda text: float(_form(Criterion.parse(text))))
_text_operands = TextConversion(lambda text: Criterion.parse(text).operand)


def _parse_all(criteria: Cells) -> tuple[Cells, Cells]:
    """The form and the operand of each criterion."""
    forms = np.where(is_text(criteria), _text_forms(criteria), _EQUAL).astype(np.intp)
    return forms, significant_cells(_text_operands(np.where(is_blank(criteria), 0.0, criteria)))


def select_all(
    frame: Frame, conditions: Sequence[Operand], values: Operand = None, counting: bool = False
) -> Batch | None:
    """`conditions` are ranges and criteria in turn. None if the lanes have to be taken one by one."""
    ranges = [settled(frame, area) for area in (*conditions[::2], *[values] * (values is not None))]
    criteria = align(frame, conditions[1::2])
    shapes = [each.shape for each in criteria if type(each) is np.ndarray]
    shape = np.broadcast_shapes(*shapes) if shapes else (frame.size,)
    kinds, lanes = set(map(type, ranges)), int(np.prod(shape))
    if Lambda in map(type, criteria) or not kinds <= {Area, MovingArea}:
        return None
    if MovingArea in kinds:
        layout = _lay_out_moving(frame, ranges) if len(shape) == 1 else None
    else:
        layout = _lay_out_fixed(ranges, lanes) if shapes else None
    if layout is None:
        return None
    demands = Demands(len(layout.cells[0]), lanes, layout.bounds)
    second: Demands | None = None
    if layout.owners is not None:
        demands.keys.append((layout.owners, np.arange(float(lanes))))
    for cells, criterion in zip(layout.cells, criteria, strict=False):
        if type(criterion) is not np.ndarray:
            demands.shared &= Criterion.parse(first_value(criterion)).test(cells)
            continue
        forms, operands = _parse_all(np.broadcast_to(criterion, shape).ravel())
        form = int(np.bincount(forms).argmax())
        if form == _OTHER or not all_clean(frame, (forms == form).reshape(shape)):
            return None
        if form == _EQUAL:
            demands.keys.append((equality_keys(cells), operands))
        elif not demands.bound(cells, list(ORDERINGS)[form], operands):
            second = second or Demands(len(cells), lanes, None)
            if not (counting and second.bound(cells, list(ORDERINGS)[form], operands)):
                return None
            demands.shared &= second.shared
    spans = demands.spans()
    counts = second.count_in(spans) if second else spans.lengths
    return Batch(spans, None if values is None else layout.cells[-1], shape, counts)
