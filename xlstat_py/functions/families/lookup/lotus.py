"""Functions that work differently on a sheet with Lotus 1-2-3's rules. No formula can spell these names."""

from __future__ import annotations

import numpy as np

from ....model.grids import Grid
from ....values.cells import Scalar, fail_where
from ....values.errors import DIV0
from ...declaring.parameters import Numbers
from ...declaring.registry import function
from .lookups import hlookup, vlookup


@function("lotus MOD")
def remainder(number: Numbers, divisor: Numbers) -> Numbers:
    """It has the number's sign, not the divisor's."""
    return fail_where(divisor == 0, DIV0, np.fmod(number, divisor))


@function("lotus VLOOKUP")
def look_down(value: Scalar, table: Grid, index: float, approximate: bool = True) -> Scalar:
    """Text is always matched exactly."""
    return vlookup(value, table, index, approximate and not isinstance(value, str))


@function("lotus HLOOKUP")
def look_across(value: Scalar, table: Grid, index: float, approximate: bool = True) -> Scalar:
    return hlookup(value, table, index, approximate and not isinstance(value, str))
