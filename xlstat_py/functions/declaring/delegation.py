"""Let one worksheet function use another by name, without importing its family before it is needed."""

from __future__ import annotations

from .frame import Frame, Operand
from .registry import find


def call(frame: Frame, name: str, *args: Operand) -> Operand:
    function = find(name)
    if function is None:
        raise LookupError(f"{name} is not declared")
    return function.apply(frame, list(args))
