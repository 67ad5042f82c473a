"""How wide text and columns are, in digits."""

from __future__ import annotations

from unicodedata import east_asian_width

from .sheets import DIGIT_PIXELS, Formulas, NewSheet, Typeface
from .theme import width_for


def _width(text: str, narrow: float, wide: float) -> float:
    if text.isascii():
        return narrow * len(text)
    return sum(wide if east_asian_width(character) in "WF" else narrow for character in text)


def text_width(text: str) -> float:
    """Of a name, which may be bold or in capitals."""
    return _width(text, 1.05, 2.1)


def prose_width(text: str, face: Typeface) -> float:
    return _width(text, face.letter, 1.95)


def widen_for_numbers(sheet: NewSheet, least: float) -> None:
    """Each column gets a width, and enough for the formats that it has."""
    widths, formats = sheet.widths, set()
    for part in sheet.contents:
        others = part.other_styles if isinstance(part, Formulas) else ()
        # Where the columns differ, the first style is only that of those that are not named.
        own = set(range(part.rect.left, part.rect.right)) - {rect.left for rect, _ in others if part.rect.shape[1] > 1}
        formats |= {(col, part.style.number_format) for col in own}
        formats |= {(rect.left, style.number_format) for rect, style in others}
    for col in range(sheet.extent.right):
        widths.setdefault(col, least)
    for col, code in formats:
        widths[col] = max(widths[col], width_for(code))


def column_at(sheet: NewSheet, pixels: int, least: float) -> tuple[int, int]:
    """The column, and the pixels into it. Columns that have no width yet get the `least`."""
    col = 0
    while pixels >= (width := round(DIGIT_PIXELS * sheet.widths.setdefault(col, least))):
        col, pixels = col + 1, pixels - width
    return col, pixels
