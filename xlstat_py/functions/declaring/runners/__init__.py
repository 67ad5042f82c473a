"""Apply a declared function to operands: coercion, errors, and lifting over arrays and lanes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..frame import Frame, Operand
from ..parameters import Style
from .general import run_general
from .kernel import run_kernel
from .reductions import run_paired, run_sample, run_stack

if TYPE_CHECKING:
    from ..registry import Function


def _run_special(function: Function, frame: Frame, args: list[Operand]) -> Operand:
    return function.body(frame, *args) if function.signature.takes_frame else function.body(*args)


RUNNERS: dict[Style, Callable[[Function, Frame, list[Operand]], Operand]] = {
    Style.GENERAL: run_general,
    Style.KERNEL: run_kernel,
    Style.SAMPLE: run_sample,
    Style.PAIRED: run_paired,
    Style.STACK: run_stack,
    Style.SPECIAL: _run_special,
}
