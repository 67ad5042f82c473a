"""Cut a whole column of texts at once. Whatever is unusual is left to the function."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat

import numpy as np

from ...values.cells import MAX_TEXT_LENGTH, Cells, is_text
from ...values.environment import pool
from ..declaring.frame import Frame, Operand

_FEWEST_TEXTS = 64


def texts_in_lanes(operand: Operand) -> list[str] | None:
    """None unless there are many lanes, and each has a text."""
    if type(operand) is np.ndarray and operand.ndim == 1 and len(operand) >= _FEWEST_TEXTS and is_text(operand).all():
        return pool().unbox_all(operand)  # type: ignore[return-value]
    return None


def _are_counts(operand: Operand, least: int) -> bool:
    if type(operand) is not float and not (type(operand) is np.ndarray and operand.ndim == 1):
        return False
    return bool(np.all((operand >= least) & (operand <= MAX_TEXT_LENGTH) & (operand == np.trunc(operand))))


def _integers(numbers: Cells | float) -> Iterable[int]:
    return repeat(int(numbers)) if isinstance(numbers, float) else numbers.astype(np.intp).tolist()


def _cut(text: Operand, start: Cells | float, stop: Cells | float) -> Cells | None:
    """Functions differ in how they count characters beyond ASCII."""
    if (texts := texts_in_lanes(text)) is None or not all(map(str.isascii, texts)):
        return None
    return pool().box_texts([each[a:b] for each, a, b in zip(texts, _integers(start), _integers(stop), strict=False)])


def left_of_all(frame: Frame, text: Operand, count: Operand = 1.0) -> Cells | None:
    return _cut(text, 0.0, count) if _are_counts(count, 0) else None


def right_of_all(frame: Frame, text: Operand, count: Operand = 1.0) -> Cells | None:
    return _cut(text, -count, float(MAX_TEXT_LENGTH + 1)) if _are_counts(count, 1) else None


def middle_of_all(frame: Frame, text: Operand, start: Operand, count: Operand) -> Cells | None:
    return _cut(text, start - 1, start - 1 + count) if _are_counts(start, 1) and _are_counts(count, 0) else None
