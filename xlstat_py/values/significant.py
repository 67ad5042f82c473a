"""Numbers as their 15-digit texts spell them, so that those which Excel finds equal have equal bits."""

from __future__ import annotations

import math

import numpy as np

from .cells import LARGEST, Cells

_EXACT_POWERS = np.array([float(10**exponent) for exponent in range(23)])
_LEAST, _MOST = 1e14, 1e15
"""The range of the whole numbers of 15 digits."""
_FEW = 16


def significant(number: float) -> float:
    return math.copysign(min(float(f"{abs(number):.14e}"), LARGEST), number)


def significant_cells(cells: Cells) -> Cells:
    """`significant` of each number, and all else as it is."""
    sizes = np.abs(cells)
    long = (sizes > np.floor(sizes)) | (sizes > _MOST)
    if not np.count_nonzero(long):
        return cells
    rounded = cells.copy()
    rounded[long] = _rounded(cells[long])
    return rounded


def _rounded(numbers: Cells) -> Cells:
    if len(numbers) <= _FEW:
        return np.array(list(map(significant, numbers.tolist())))
    sizes = np.abs(numbers)
    shifts = _EXACT_POWERS.take((14 - np.floor(np.log10(sizes))).astype(np.intp), mode="clip")
    shifted = sizes * shifts
    digits = np.rint(shifted)
    rounded = np.copysign(digits / shifts, numbers)
    # The product was rounded itself, so what looks like a half may lie on either side of one.
    unsure = (np.abs(shifted - digits) == 0.5) | (shifted < _LEAST) | (shifted > _MOST)
    rounded[unsure] = list(map(significant, numbers[unsure].tolist()))
    return rounded
