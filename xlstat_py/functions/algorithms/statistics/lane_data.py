"""The arguments of a fit that is copied down, for all lanes at once."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ....model.grids import MovingArea
from ....values.cells import Cells, is_number
from ...declaring.frame import OMITTED, Frame, Operand
from ...declaring.operands import boxed, dereference
from ...declaring.range_lanes import all_clean

_MOST_POINTS_IN_LANES, _COPIES_OF_A_POINT = 4096, 16


def plain_switches(args: Sequence[Operand], *defaults: bool) -> list[bool] | None:
    """None unless each is plain, and the same for all lanes."""
    given = [
        default if arg is OMITTED else arg for arg, default in zip([*args, OMITTED, OMITTED], defaults, strict=False)
    ]
    return list(map(bool, given)) if set(map(type, given)) <= {bool, float} else None


def numbers_in_lanes(frame: Frame, operand: Operand) -> Cells | None:
    """An array for each lane, if all are small and hold only numbers."""
    shape = operand.common_shape() if type(operand) is MovingArea else getattr(operand, "shape", ())[-2:]
    if not shape or len(shape) < 2 or shape[0] * shape[1] > _MOST_POINTS_IN_LANES:
        return None
    frame.afford(_COPIES_OF_A_POINT * shape[0] * shape[1])
    cells = boxed(dereference(frame, operand))
    cells = np.broadcast_to(cells.reshape(-1, *shape), (frame.size, *shape))
    return cells if all_clean(frame, is_number(cells).all(axis=(1, 2))) else None
