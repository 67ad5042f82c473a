"""References to text and back."""

from __future__ import annotations

from functools import partial

from ....model.grids import Area, Areas
from ....syntax.address_text import is_relative_r1c1, parse_r1c1, parse_range, split_sheet
from ....syntax.addresses import MAX_COLS, MAX_ROWS, column_letters, quote_sheet
from ....values.errors import REF, VALUE, Fail
from ...algorithms.spelled_references import references_in_lanes
from ...declaring.frame import Frame, Operand, varies
from ...declaring.registry import function, shortcut


def sheet_prefix(sheet: str) -> str:
    """`Sheet!` or `[Book]Sheet!`, in quotes if either name needs them."""
    book, _, name = sheet[1:].partition("]") if sheet.startswith("[") and "]" in sheet else ("", "", sheet)
    return f"{sheet if all(quote_sheet(part) == part for part in (book, name) if part) else quote_sheet(sheet)}!"


@function("ADDRESS")
def address(
    row_num: int, column_num: int, abs_num: int | None = None, a1: bool | None = None, sheet_text: str | None = None
) -> str:
    """A cell's address as text: absolute (1), in its row only (2), in its column only (3) or relative (4)."""
    abs_num = 1 if abs_num is None else abs_num
    fixed_row, fixed_col = abs_num in (1, 2), abs_num in (1, 3)
    in_a1 = a1 is not False
    for number, fixed, limit in ((row_num, fixed_row, MAX_ROWS), (column_num, fixed_col, MAX_COLS)):
        if not (1 <= abs_num <= 4 and (1 <= number <= limit if fixed or in_a1 else abs(number) < limit)):
            raise Fail(VALUE)
    prefix = "" if sheet_text is None else sheet_prefix(sheet_text)
    if in_a1:
        return f"{prefix}{'$' * fixed_col}{column_letters(column_num - 1)}{'$' * fixed_row}{row_num}"
    return f"{prefix}R{_r1c1_number(row_num, fixed_row)}C{_r1c1_number(column_num, fixed_col)}"


def _r1c1_number(number: int, fixed: bool) -> str:
    return str(number) if fixed else f"[{number}]" * bool(number)


def _without_own_book(frame: Frame, text: str) -> str:
    """CELL("filename") and CELL("address") put the workbook's own name before the sheet's."""
    start, _, rest = text.partition("[")
    name, _, rest = rest.partition("]")
    own = frame.host.book.path.replace("\\", "/").rpartition("/")[2]
    return start + rest if start in ("", "'") and name.lower() == own.lower() else text


@function("INDIRECT", indirect=True, gives_reference=True)
def indirect(frame: Frame, ref_text: str, a1: bool = True) -> Operand:
    """The reference that a text spells, in A1 style or, with FALSE, in R1C1 style."""
    text = (_without_own_book(frame, ref_text) if "]" in ref_text else ref_text).strip(" ")
    name, place = split_sheet(text)
    rect = parse_range(place)
    if not a1:
        if rect and not parse_r1c1(place, 0, 0):
            raise Fail(REF)
        rect = parse_r1c1(place, *(frame.cell() if is_relative_r1c1(place) else (0, 0)))
    if rect:
        sheet = frame.block.sheet if name is None else frame.host.book.sheet(name)
        return REF if sheet is None else Area(sheet, rect)
    found = frame.host.resolve(frame, text)
    if varies(found):
        raise frame.split()
    return found if type(found) is Area or (type(found) is Areas and not found.across_sheets) else REF


shortcut(indirect)(partial(references_in_lanes, indirect))
