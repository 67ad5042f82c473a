"""The operators on references: range, intersection and union."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

import numpy as np

from ...functions.declaring.frame import Frame, Operand
from ...model.grids import Area, Areas, MovingArea, grids_of
from ...syntax.addresses import Rect
from ...values.errors import NULL, VALUE, ExcelError


def _refusal(operands: list[Operand]) -> ExcelError | None:
    """The error, unless all operands are references to one sheet."""
    sheets = set()
    for operand in operands:
        if not isinstance(operand, Area | Areas | MovingArea):
            return operand if isinstance(operand, ExcelError) else VALUE
        sheets |= {area.sheet for area in grids_of(operand)}
    return VALUE if len(sheets) > 1 else None


def _one_at_a_time(frame: Frame, operands: list[Operand]) -> None:
    if any(type(operand) is MovingArea or (type(operand) is np.ndarray and operand.ndim == 1) for operand in operands):
        raise frame.split()


def _range(frame: Frame, operands: list[Operand]) -> Operand:
    frame.host.reached(frame.block)
    types = set(map(type, operands))
    if MovingArea in types and types <= {Area, MovingArea}:
        tops, lefts, bottoms, rights = zip(*[operand.edges for operand in operands], strict=True)
        edges = [
            reduce(np.minimum, tops),
            reduce(np.minimum, lefts),
            reduce(np.maximum, bottoms),
            reduce(np.maximum, rights),
        ]
        return _refusal(operands) or MovingArea(operands[0].sheet, *[e if np.ndim(e) else int(e) for e in edges])
    _one_at_a_time(frame, operands)
    if error := _refusal(operands):
        return error
    areas = [area for operand in operands for area in grids_of(operand)]
    return Area(areas[0].sheet, reduce(Rect.hull, [area.rect for area in areas]))


def _intersection(frame: Frame, operands: list[Operand]) -> Operand:
    _one_at_a_time(frame, operands)
    if error := _refusal(operands):
        return error
    areas = list(grids_of(operands[0]))
    for operand in operands[1:]:
        areas = [Area(a.sheet, rect) for a in areas for b in grids_of(operand) if (rect := a.rect.overlap(b.rect))]
    return NULL if not areas else areas[0] if len(areas) == 1 else Areas(areas)


def _union(frame: Frame, operands: list[Operand]) -> Operand:
    _one_at_a_time(frame, operands)
    return _refusal(operands) or Areas([area for operand in operands for area in grids_of(operand)])


OPERATORS: dict[str, Callable[[Frame, list[Operand]], Operand]] = {":": _range, " ": _intersection, ",": _union}
