"""Apply a declared function to operands: coercion, errors, and lifting over arrays and lanes."""

from __future__ import annotations

from collections.abc import Callable

from ..declaration import Declaration
from ..frame import Frame, Operand
from ..parameters import CallStyle
from .general import run_general
from .kernel import run_kernel
from .reductions import run_paired, run_sample, run_stack


def _run_special(function: Declaration, frame: Frame, args: list[Operand]) -> Operand:
    return function.body(frame, *args) if function.signature.takes_frame else function.body(*args)


RUNNERS: dict[CallStyle, Callable[[Declaration, Frame, list[Operand]], Operand]] = {
    CallStyle.GENERAL: run_general,
    CallStyle.KERNEL: run_kernel,
    CallStyle.SAMPLE: run_sample,
    CallStyle.PAIRED: run_paired,
    CallStyle.STACK: run_stack,
    CallStyle.SPECIAL: _run_special,
}
