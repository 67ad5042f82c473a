"""The error function and its complement."""

from __future__ import annotations

from ...declaring.deferred import special
from ...declaring.parameters import Numbers
from ...declaring.registry import function


@function("ERF", toolpak=True)
def erf(lower_limit: Numbers, upper_limit: Numbers | None = None) -> Numbers:
    """The error function, integrated from 0 to one limit or between two."""
    if upper_limit is None:
        return special.erf(lower_limit)
    return special.erf(upper_limit) - special.erf(lower_limit)


@function("ERF.PRECISE", toolpak=True)
def erf_precise(x: Numbers) -> Numbers:
    """The error function."""
    return special.erf(x)


@function("ERFC", "ERFC.PRECISE", toolpak=True)
def erfc(x: Numbers) -> Numbers:
    """The complementary error function."""
    return special.erfc(x)
