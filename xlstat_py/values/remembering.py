"""Results that are kept from one workbook to the next."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def remembered(count: int, longest: int) -> Callable[[F], F]:
    """`lru_cache` for calls whose first argument is short, so that no file can make it hold much memory.

    Threads and workbooks share the results, so nothing may change them.
    """

    def decorate(function: F) -> F:
        kept = lru_cache(count)(function)

        @wraps(function)
        def call(*args: Any) -> Any:
            return kept(*args) if len(args[0]) <= longest else function(*args)

        return cast(F, call)

    return decorate
