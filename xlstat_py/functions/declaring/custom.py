"""A user's Python function as a worksheet function."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

from ...syntax.function_names import declares
from ...values.errors import VALUE, InputError, Uncalculable
from .parameters import CallStyle
from .registry import Function


def custom_function(name: str, body: Callable[..., Any], to_operand: Callable[[Any], Any], volatile: bool) -> Function:
    @wraps(body)
    def guarded(*args: Any) -> Any:
        try:
            return to_operand(body(*args))
        except Exception as error:
            raise Uncalculable(f"{name} raised {type(error).__name__}: {error}", VALUE) from error

    if declares(name, 0):
        raise InputError(f"{name} cannot be a worksheet function: it is a part of the formula language")
    # Like a LAMBDA it has no name of its own, so nothing can take it for the built-in function that it replaces.
    # Excel takes any macro for one that may give a reference. Nor can we know what else it looks at.
    function = Function(("",), guarded, volatile=volatile, gives_reference=True, asks_place=True)
    try:
        signature = function.signature
    except (TypeError, AttributeError) as error:
        raise InputError(f"{name} cannot be a worksheet function: {error}") from None
    if signature.style is not CallStyle.GENERAL:
        raise InputError(f"{name} may take only float, int, str, bool, list and numpy.ndarray")
    # Nothing holds the function to its annotation, so it may always return an array.
    signature.single_result = False
    return function
