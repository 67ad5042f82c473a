"""Join each lane's own cells into one text."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...model.grids import Area, MovingArea
from ...values.cells import MAX_TEXT_LENGTH, PAYLOAD, Cells, bits, is_error, is_function, is_text
from ...values.coercion import to_text
from ...values.environment import pool
from ..declaring.frame import OMITTED, Frame, Operand, varies
from ..declaring.operands import boxed, dereference
from ..declaring.range_lanes import all_clean

_WIDEST = 256


def _size(operand: Operand) -> int | None:
    if type(operand) is MovingArea:
        shape = operand.common_shape()
        return shape and shape[0] * shape[1]
    if type(operand) is np.ndarray:
        return operand.size // (len(operand) if varies(operand) else 1)
    return (
        operand.size
        if type(operand) is Area
        else 1
        if operand is OMITTED or type(operand) in (str, float, bool)
        else None
    )


def join_lanes(frame: Frame, delimiter: str, skip_empty: bool, args: Sequence[Operand]) -> Cells | None:
    """None unless the ranges and arrays are small, and differ between lanes."""
    sizes = [size for arg in args if (size := _size(arg))]
    if len(sizes) < len(args) or sum(sizes) > _WIDEST or not any(map(varies, args)):
        return None
    frame.afford(sum(sizes))
    rows = [np.reshape(boxed(dereference(frame, arg)), (-1, size)) for arg, size in zip(args, sizes, strict=True)]
    cells = np.hstack([np.broadcast_to(row, (frame.size, row.shape[1])) for row in rows])
    if not all_clean(frame, ~(is_error(cells) | is_function(cells)).any(axis=1)):
        return None
    strings, others = pool(), ~is_text(cells)
    if np.count_nonzero(others):
        cells[others] = strings.map(to_text, cells[others])
    used, codes = np.unique(bits(cells) & PAYLOAD, return_inverse=True)
    texts = np.array([strings.texts[index] for index in used.tolist()], object)
    lengths = np.array([len(text) + len(delimiter) for text in texts])[codes.reshape(cells.shape)].sum(axis=1)
    if not all_clean(frame, lengths <= MAX_TEXT_LENGTH):
        return None
    strings.meter.room(int(lengths.sum()))
    lines = texts[codes.reshape(cells.shape)].tolist()
    return strings.box_texts([delimiter.join(filter(None, line) if skip_empty else line) for line in lines])
