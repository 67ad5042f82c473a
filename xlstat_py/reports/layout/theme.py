"""Colours, type and number formats."""

from __future__ import annotations

from .sheets import Style

NAVY, BLUE, ORANGE, GREY, LIGHT = "1F3A5F", "2F6DB5", "D9730D", "7B8794", "E4E7EB"
CORRELATION_SCALE = {-1.0: "E8998D", 0.0: "FFFFFF", 1.0: "7FB0E0"}
SHARE_SCALE = {0.0: "FFFFFF", 1.0: "7FB0E0"}

TITLE = Style(bold=True, larger=6, color=NAVY)
SECTION = Style(bold=True, larger=2, color=NAVY)
SENTENCE = Style(larger=-1, color="52606D", wrap=True, align="left")
WARNING = SENTENCE._replace(color="9A4A00")
HEADER = Style(bold=True, color="FFFFFF", fill=NAVY, align="right", wrap=True)
LEFT_HEADER = HEADER._replace(align="left")
GROUP = Style(bold=True, color=NAVY, fill="DCE6F2", align="left")
LABEL = Style(rule=LIGHT, align="left")
DATE_LABEL = LABEL._replace(number_format="yyyy-mm-dd")
GOOD, BAD = Style(color="14632E", fill="DFF3E4"), Style(color="A61B1B", fill="FBE0E0")
KEPT = Style(fill="DCE6F2")
VERDICT = GOOD._replace(bold=True, align="left")


def number(code: str) -> Style:
    return Style(number_format=code, rule=LIGHT, align="right")


GENERAL, WHOLE, RATIO = number("General"), number("#,##0"), number("0.0000")
FINE_RATIO, PERCENT, DEGREES, SCIENTIFIC = number("0.00000"), number("0.00%"), number('0.0"°"'), number("0.0000E+00")
PROBABILITY = number("[<0.0001]0.0E+00;0.0000")
TINY = number("0.0E+00")
TOO_LONG = 1e7
"""A number of this size is shown with an exponent, whatever its format, so that it always fits its column."""


def measure(size: float) -> Style:
    """For quantities of about this size."""
    if size >= TOO_LONG or 0 < size < 1e-3:
        return SCIENTIFIC
    return number("#,##0.00" if size >= 1e5 else "0.000000" if size < 0.1 else "#,##0.0000")


def editable(style: Style) -> Style:
    return style._replace(color="0000C8", fill="FFF8DC")
