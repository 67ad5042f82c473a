"""Many numbers in one common format. Whatever is unusual is left to the general path."""

from __future__ import annotations

import re

import numpy as np

from ..calendar import SECONDS_A_DAY, days_since_monday, outside_calendar, year_month_day
from ..cells import Cells, Ints, Mask
from .moments import Moment
from .numbers import Fixed
from .sections import NumberFormat
from .tokens import Part, Section, text_of

_NUMBER_PARTS = (Part.DIGIT, Part.COMMA, Part.POINT)
_EXACT, _LAST_DIGITS = 1e13, 2e-14


def show_batch(number_format: NumberFormat, numbers: Cells) -> tuple[Mask, list[str]] | None:
    """Which of the numbers have been shown, and their texts."""
    layout, sections = number_format.choices[0].layout, number_format.sections
    if len(sections) > 1 or len(number_format.choices) > 1 or sections[0].numerals:
        return None
    if isinstance(layout, Moment):
        return _moments(layout, numbers)
    return _amounts(layout, sections[0], numbers) if type(layout) is Fixed else None


def _amounts(layout: Fixed, section: Section, numbers: Cells) -> tuple[Mask, list[str]] | None:
    tokens, region = section.tokens, section.region
    places = [at for at, token in enumerate(tokens) if token.part in _NUMBER_PARTS]
    spelled = "".join(
        {Part.POINT: ".", Part.COMMA: ","}.get(part, text) for part, text in tokens[places[0] : places[-1] + 1]
    )
    if len(spelled) != len(places) or not re.fullmatch(r"(#+,#+|#*)0(\.0{1,9})?", spelled):
        return None
    scaled = np.abs(numbers) * 10.0**layout.shift
    # Only next to a half can rounding on 15 digits differ from plain rounding.
    done = (scaled < _EXACT) & (np.abs(scaled % 1 - 0.5) > scaled * _LAST_DIGITS)
    sizes = np.floor(scaled[done] + 0.5) / 10.0**layout.places
    digits = "\n".join(map(f"{{:{',' * (',' in spelled)}.{layout.places}f}}".format, sizes.tolist()))
    before, after = text_of(tokens[: places[0]]), text_of(tokens[places[-1] + 1 :])
    texts = digits.translate(str.maketrans(".,", region.decimal + region.group)).splitlines()
    texts = [before + text + after for text in texts] if before or after else texts
    for at in ((numbers[done] < 0) & (sizes > 0)).nonzero()[0].tolist():
        texts[at] = "-" + texts[at]
    return done, texts


def _moments(layout: Moment, numbers: Cells) -> tuple[Mask, list[str]] | None:
    """Each field has few distinct values, and is shown once for each."""
    if any(part is Part.SUBSECOND for part, _ in layout.tokens):
        return None
    done = (numbers == numbers) & ~outside_calendar(numbers)
    sizes = numbers[done]
    seconds = (sizes % 1 * SECONDS_A_DAY + 0.5).astype(np.int64) + sizes.astype(np.int64) * SECONDS_A_DAY
    serials = seconds // SECONDS_A_DAY
    year, month, day = year_month_day(serials)
    fields = {"y": year, "m": month, "d": day, "ddd": days_since_monday(serials), "h": seconds // 3600 % 24}
    columns: list[list[str]] = []
    for token in layout.tokens:
        part, text = token
        key: Ints | None = seconds
        if part is Part.DATE:
            key = seconds % 60 if text[0] == "s" else fields.get(text[:3], fields.get(text[0], serials))
        elif part is not Part.ELAPSED:
            key = {Part.MINUTE: seconds // 60 % 60, Part.MERIDIEM: fields["h"]}.get(part)
        if key is None:
            columns.append([text] * len(sizes))
            continue
        _, examples, kinds = np.unique(key, return_index=True, return_inverse=True)
        shown = [layout.field(token, second, 0) for second in seconds[examples].tolist()]
        columns.append(np.array(shown, object)[kinds].tolist())
    return done, list(map("".join, zip(*columns, strict=True)))
