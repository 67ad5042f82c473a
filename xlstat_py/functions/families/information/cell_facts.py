"""Facts about cells and sheets other than their values."""

from __future__ import annotations

from collections.abc import Callable

from ....model.blocks import Block, Mode
from ....model.grids import Area, Areas, Grid, check_array_size
from ....syntax.addresses import Rect
from ....syntax.spelling import displayed
from ....values.cells import Scalar
from ....values.environment import current
from ....values.errors import NA, REF, VALUE, Fail, Uncalculable
from ...declaring.deferred import Deferred
from ...declaring.frame import Frame, Operand
from ...declaring.registry import function
from ..lookup.addressing import address
from .local_formulas import in_region

_lotus = Deferred("xlstat_py.values.number_formats.lotus")
_PREFIXES = {"right": '"', "center": "^", "centerContinuous": "^", "fill": "\\"}


def _formula_at(frame: Frame, reference: Area, row: int, col: int) -> Block | None:
    """The cells into which a formula has spilled hold none of their own."""
    block = frame.host.book.block_at(reference.sheet, row, col)
    return None if block is None or (block.mode is Mode.DYNAMIC and block.rect[:2] != (row, col)) else block


def _for_each_cell(reference: Area, fact: Callable[[int, int], Scalar]) -> Operand:
    top, left, bottom, right = reference.rect
    check_array_size(*reference.shape)
    facts = [[fact(row, col) for col in range(left, right)] for row in range(top, bottom)]
    return facts if reference.size > 1 else facts[0][0]


@function("ISFORMULA", first_cell=True)
def isformula(frame: Frame, reference: Area) -> Operand:
    """Whether a cell holds a formula."""
    return _for_each_cell(reference, lambda row, col: _formula_at(frame, reference, row, col) is not None)


@function("FORMULATEXT", first_cell=True, listed_under="lookup")
def formulatext(frame: Frame, reference: Area) -> Operand:
    """A cell's formula as the formula bar shows it."""

    def text(row: int, col: int) -> Scalar:
        block = _formula_at(frame, reference, row, col)
        if block is None:
            return NA
        shown = in_region(displayed(block.text(row, col)), current().region)
        return f"{{{shown}}}" if block.mode in (Mode.ARRAY, Mode.DATA_TABLE) else shown

    return _for_each_cell(reference, text)


@function("SHEET", reads=False)
def sheet(frame: Frame, value: Grid | Areas | None = None) -> int:
    """The number of the sheet that a reference or a name means, or of the formula's own."""
    if value is None or isinstance(value, Area | Areas):
        first = value.areas[0] if isinstance(value, Areas) else value
        found = (first or frame.block).sheet
    elif isinstance(name := value.at(0, 0), str) and (named := frame.host.book.sheet(name)):
        found = named
    else:
        raise Fail(NA)
    if found.position < 0:
        raise Fail(REF)
    return found.position + 1


@function("SHEETS", reads=False)
def sheets(frame: Frame, reference: Grid | Areas | None = None) -> int:
    """How many sheets a reference spans, or the workbook has."""
    if reference is None:
        return len(frame.host.book.sheets)
    if not isinstance(reference, Area | Areas):
        raise Fail(NA)
    return len({area.sheet for area in reference.areas}) if isinstance(reference, Areas) else 1


def _full_name(frame: Frame, cell: Area) -> str:
    """The folder, the file's name in brackets, and the sheet's name. A workbook that has no file has none."""
    path = frame.host.book.path
    folder = max(path.rfind("/"), path.rfind("\\")) + 1
    return path and f"{path[:folder]}[{path[folder:]}]{cell.sheet.name}"


def _cell_address(frame: Frame, cell: Area) -> str:
    name = _full_name(frame, cell) or f"[Book1]{cell.sheet.name}"
    elsewhere = name[name.rindex("[") :] if cell.sheet is not frame.block.sheet else None
    return address(cell.rect.top + 1, cell.rect.left + 1, sheet_text=elsewhere)


def _number_format(cell: Area) -> str:
    return cell.sheet.number_format(cell.rect.top, cell.rect.left)


def _prefix(frame: Frame, cell: Area) -> str:
    """The sign with which Lotus 1-2-3 aligned text. A formula has none."""
    if frame.host.book.block_at(cell.sheet, *cell.rect[:2]) is not None:
        return ""
    alignment = cell.sheet.cell_style(*cell.rect[:2])[1]
    return _PREFIXES.get(alignment, "'") if isinstance(cell.at(0, 0), str) else ""


def _width(frame: Frame, cell: Area) -> list[list[Scalar]]:
    """The column's width in characters, and whether that is the default."""
    width = cell.sheet.width_of(cell.rect.left)
    return [[float(int(width + 0.5)), width == cell.sheet.default_width]]


_FACTS: dict[str, Callable[[Frame, Area], Operand]] = {
    "address": _cell_address,
    "col": lambda frame, cell: cell.rect.left + 1.0,
    "color": lambda frame, cell: float(_lotus.colours_negatives(_number_format(cell))),
    "contents": lambda frame, cell: cell.at(0, 0),
    "filename": _full_name,
    "format": lambda frame, cell: _lotus.format_code(_number_format(cell)),
    "parentheses": lambda frame, cell: float(_lotus.brackets_positives(_number_format(cell))),
    "prefix": _prefix,
    "protect": lambda frame, cell: float(cell.sheet.cell_style(*cell.rect[:2])[0]),
    "width": _width,
    "row": lambda frame, cell: cell.rect.top + 1.0,
    "type": lambda frame, cell: "b" if (value := cell.at(0, 0)) is None else "l" if isinstance(value, str) else "v",
}


@function("CELL")
def cell(frame: Frame, info_type: str, reference: Area | None = None) -> Operand:
    """A fact about the place, the content or the formatting of a reference's first cell."""
    info_type = info_type.lower()
    if info_type not in _FACTS:
        raise Fail(VALUE)
    if reference is None and info_type != "filename":
        raise Uncalculable("CELL without a reference describes the cell that was selected in Excel", VALUE)
    return _FACTS[info_type](frame, reference or Area(frame.block.sheet, Rect.cell(0, 0)))
