"""Change how cells, rows and columns look."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..engine.calculator import Calculator
from ..model.document.trees import as_text
from ..model.formats import COLUMNS, ROWS
from ..model.sheet import Sheet
from ..model.styles import Look
from ..syntax.addresses import MAX_COLS, MAX_ROWS, Rect
from ..values.distinct import run_lengths
from ..values.errors import Fail, InputError

MOST_FORMATTED_CELLS = 50_000_000
_WIDEST, _HIGHEST, _LONGEST_CODE = 255, 409.5, 255
_CLASSES = {"font": "Font", "fill": "PatternFill", "border": "Border", "alignment": "Alignment"}


def look_of(number: str | None = None, **objects: Any) -> Look:
    """From a number format's code, and openpyxl's `font`, `fill`, `border` and `alignment`."""
    from ..values.number_formats import format_value

    if number is not None:
        if not isinstance(number, str) or not 0 < len(number) <= _LONGEST_CODE:
            raise InputError(f'a number format is text of 1 to {_LONGEST_CODE} characters, such as "0.0%"')
        try:
            format_value(1.0, number)
        except Fail:
            raise InputError(f"{number!r} is not a number format that Excel accepts") from None
    xml = {}
    for name, given in objects.items():
        if given is not None:
            tree = given.to_tree() if hasattr(given, "to_tree") else None
            if tree is None or tree.tag != name:
                raise InputError(f"{name} takes an openpyxl.styles.{_CLASSES[name]}, not a {type(given).__name__}")
            xml[name] = as_text(tree)
    return Look(number or "", **xml)


def restyle(calculator: Calculator, sheet: Sheet, rect: Rect, look: Look) -> None:
    height, width = rect.shape
    if rect.size > MOST_FORMATTED_CELLS and height < MAX_ROWS and width < MAX_COLS:
        raise InputError(f"it has more than {MOST_FORMATTED_CELLS:,} cells; format whole rows or columns instead")
    styles = calculator.book.styles
    sheet.formats.restyle(rect, lambda style: styles.derived(style, look))
    if look.number and calculator.book.precision_as_displayed:
        sheet.round_as_displayed(sheet.store.clip(rect))
    calculator.restyled(sheet, rect)


def format_cells(
    calculator: Calculator, sheet: Sheet, rect: Rect, look: Look, width: float | None, height: float | None
) -> None:
    for name, size, most in (("width", width, _WIDEST), ("height", height, _HIGHEST)):
        if size is not None and not (isinstance(size, int | float | np.number) and 0 <= size <= most):
            raise InputError(f"a {name} is a number from 0 to {most}")
    if any(look):
        restyle(calculator, sheet, rect, look)
    if width is not None:
        set_width(calculator, sheet, rect.left, rect.right, width)
    if height is not None:
        set_height(sheet, rect.top, rect.bottom, height)


def set_width(calculator: Calculator, sheet: Sheet, left: int, right: int, width: float) -> None:
    """In characters, with the padding, as the file and openpyxl count it."""
    stated = {"width": f"{width:g}", "customWidth": "1"}
    sheet.formats.edit_lines(COLUMNS).change(left, right, lambda old: old | stated)
    calculator.restyled(sheet, Rect(0, left, MAX_ROWS, right))


def set_height(sheet: Sheet, top: int, bottom: int, points: float) -> None:
    stated = {"ht": f"{points:g}", "customHeight": "1"}
    sheet.formats.edit_lines(ROWS).change(top, bottom, lambda old: old | stated)


def format_moments(calculator: Calculator, sheet: Sheet, rect: Rect, codes: np.ndarray) -> None:
    """Give dates and times a format where their cells have none. `codes` has one, or nothing, for each cell."""
    styles, formats = calculator.book.styles, sheet.formats
    for code in sorted(set(codes.flat) - {""}):
        rows, cols = (codes == code).nonzero()
        rows, cols = rows + rect.top, cols + rect.left
        present = formats.styles(rows, cols)
        general = np.isin(
            present, [s for s in np.unique(present).tolist() if styles.number_format(s).lower() == "general"]
        )
        keys = np.sort(cols[general].astype(np.int64) * 2 * MAX_ROWS + rows[general])
        starts = (np.diff(keys, prepend=-2) != 1).nonzero()[0]
        for key, length in zip(keys[starts].tolist(), run_lengths(starts, len(keys)).tolist(), strict=True):
            col, top = divmod(key, 2 * MAX_ROWS)
            formats.restyle(Rect(top, col, top + length, col + 1), lambda style: styles.derived(style, Look(code)))  # noqa: B023
        # Excel too widens a column that nobody has sized, where it would show ####.
        for col in np.unique(cols[general]).tolist():
            if sheet.width_of(col) < len(code) and formats.columns.at(col).get("customWidth") not in ("1", "true"):
                formats.edit_lines(COLUMNS).change(col, col + 1, lambda old: old | {"width": str(len(code) + 1.5)})  # noqa: B023
