"""Excel's "transition formula evaluation": text is 0 where a number is wanted, and a test gives 1 or 0."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...functions.declaring.frame import Frame, Operand
from ...functions.declaring.operands import align, boxed, unboxed
from ...functions.declaring.registry import Function
from ...values.cells import bits, is_logical, is_number, is_text
from ...values.coercion import to_integer, to_number

Applier = Callable[[Frame, list[Operand]], Operand]


def _text_as_zero(value: Operand) -> Operand:
    if type(value) is np.ndarray:
        return np.where(is_text(value), 0.0, value)
    return 0.0 if type(value) is str else value


def _logical_as_number(value: Operand) -> Operand:
    if type(value) is np.ndarray:
        return np.where(is_logical(value), bits(value) & 1, value)
    return float(value) if type(value) is bool else value


def _comparable(frame: Frame, args: list[Operand]) -> list[Operand]:
    """Text is 0 beside a number. Two texts are compared as texts."""
    left, right = (np.asarray(boxed(arg)) for arg in align(frame, list(map(_logical_as_number, args))))
    return [unboxed(np.where(is_text(a) & is_number(b), 0.0, a)) for a, b in ((left, right), (right, left))]


def applier(function: Function, count: int, apply: Applier) -> Applier:
    """`apply` under these rules."""
    signature = function.signature
    numeric = [parameter.kind.convert in (to_number, to_integer) for parameter in signature.parameters(count)]

    def run(frame: Frame, args: list[Operand]) -> Operand:
        args = [_text_as_zero(arg) if wanted else arg for arg, wanted in zip(args, numeric, strict=True)]
        result = apply(frame, _comparable(frame, args) if function.compares else args)
        return _logical_as_number(result) if signature.gives_logical else result

    return run
