"""What a function's `on_floats` needs: it serves only ordinary numbers, and leaves the rest to the body."""

from __future__ import annotations

from typing import NoReturn

LEAVING = ArithmeticError, ValueError
"""What `leave` raises, and what Python's own arithmetic does where Excel has an error."""


def leave() -> NoReturn:
    """Give up near one of Excel's special rules, so that the general path takes over."""
    raise ArithmeticError
