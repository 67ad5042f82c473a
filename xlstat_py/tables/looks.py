"""What each cell looks like, which is all that finding a table needs."""

from __future__ import annotations

import numpy as np

from ..values.cells import Ints, Scalar
from ..values.errors import ExcelError
from .numerals import is_missing, is_numeral, plain_runs

EMPTY, WORDS, MISSING, FIGURE = range(4)


def _look(value: Scalar) -> int:
    if isinstance(value, str):
        return FIGURE if is_numeral(value) else MISSING if is_missing(value) else WORDS if value.strip() else EMPTY
    if isinstance(value, ExcelError | bool):
        return MISSING
    return EMPTY if value is None else FIGURE


def looks_of(values: np.ndarray) -> Ints:
    looks = bytearray()
    for run, lines in plain_runs(values.T.ravel().tolist(), ".,"):
        looks.extend([FIGURE] * len(run) if lines else map(_look, run))
    return np.frombuffer(looks, np.uint8).reshape(values.shape[::-1]).T
