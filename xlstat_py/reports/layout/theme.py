"""Colours, type and number formats."""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from ...values.cells import Cells
from .sheets import Style

NAVY, BLUE, ORANGE, GREY, LIGHT = "1F3A5F", "2F6DB5", "D9730D", "7B8794", "E4E7EB"
CLASSES = (BLUE, ORANGE, "2E9E6B", "B5338A", "6A4FC4", "B59A00", "1AA3B8", "C0392B", "6B4A2B", "323F4B")
"""For groups and clusters."""
CORRELATION_SCALE = {-1.0: "E8998D", 0.0: "FFFFFF", 1.0: "7FB0E0"}
SHARE_SCALE = {0.0: "FFFFFF", 1.0: "7FB0E0"}

TITLE = Style(bold=True, larger=6, color=NAVY)
SECTION = Style(bold=True, larger=2, color=NAVY)
SENTENCE = Style(color="52606D", wrap=True, align="left")
FINDING = Style(wrap=True, align="left")
WARNING = SENTENCE._replace(color="9A4A00")
HEADER = Style(bold=True, color="FFFFFF", fill=NAVY, align="right", wrap=True)
LEFT_HEADER = HEADER._replace(align="left")
GROUP = Style(bold=True, color=NAVY, fill="DCE6F2", align="left")
LABEL = Style(rule=LIGHT, align="left")
DATE_LABEL = LABEL._replace(number_format="yyyy-mm-dd")
GOOD, BAD = Style(color="14632E", fill="DFF3E4"), Style(color="A61B1B", fill="FBE0E0")
CAUTION = Style(color="9A4A00", fill="FFF1DC")
KEPT = Style(fill="DCE6F2")
VERDICT = GOOD._replace(bold=True, align="left")


def number(code: str) -> Style:
    return Style(number_format=code, rule=LIGHT, align="right")


GENERAL, WHOLE, RATIO = number("General"), number("#,##0"), number("0.0000")
FINE_RATIO, PERCENT, DEGREES, SCIENTIFIC = number("0.00000"), number("0.0%"), number('0.0"°"'), number("0.0000E+00")
PROBABILITY = number('[<0.001]"<0.001";0.000')
STATISTIC = number("#,##0.00")
TINY = number("0.0E+00")
TOO_LONG, BRIEF = 1e7, number("0.00E+00")
"""A number of this size is shown in brief, whatever its format, so that it always fits its column."""


def _with_decimals(count: int) -> Style:
    return number("#,##0" + "." * (count > 0) + "0" * count)


def measure(size: float) -> Style:
    """For quantities of about this size: five digits, or all that stand before the point."""
    if not size < TOO_LONG or 0 < size < 1e-3:
        return SCIENTIFIC
    return _with_decimals(min(4 - math.floor(math.log10(size or 1)), 4 if size >= 0.1 or not size else 6))


def as_typed(numbers: Cells) -> Style:
    """For the data themselves: the decimals that they have. Whole numbers of four digits may be years."""
    some = numbers[np.isfinite(numbers)][:1000]
    size = np.abs(some).max(initial=0)
    decimals = next((count for count in range(5) if (some.round(count) == some).all()), None)
    if decimals is None or size >= TOO_LONG:
        return measure(size)
    return number("0") if not decimals and size < 1e4 else _with_decimals(decimals)


@cache
def width_for(code: str) -> int:
    """Of a column of numbers in this format. General drops decimals to fit."""
    if "E+00" in code or "yy" in code:
        return len(code.rpartition("]")[2].partition(";")[0]) + 3
    decimals = code.rpartition(";")[2].partition(".")[2].count("0")
    return decimals + 4 if "#" not in code else 10 if decimals in (0, 2) else max(9, decimals + 4)


def editable(style: Style) -> Style:
    return style._replace(color="0000C8", fill="FFF8DC")
