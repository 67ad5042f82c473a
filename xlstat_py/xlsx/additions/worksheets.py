"""A new worksheet, and its XML. Formulas are written without results."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice, pairwise, repeat
from typing import NamedTuple

import numpy as np

from ...syntax.addresses import Rect, cell_name, column_letters
from ...values.cells import Scalar
from ...values.errors import ExcelError
from ..reading.strings import write_text
from ..writing.cell_xml import formula_element, number_elements, shared_formula_elements
from .cell_styles import Style, StyleSheet
from .charts import Chart
from .shared_strings import SharedStrings

_ROW_NUMBER = b"\0"
_FEW, _ROWS_AT_ONCE = 16, 4096
_UPRIGHT_PAGE, _ONE_PAGE_WIDE = 150, 230
"""In characters. A wider sheet would be too small to read on such a page."""


class Formulas(NamedTuple):
    """One formula, as the first cell has it, copied over a rectangle or entered there as an array."""

    rect: Rect
    style: Style
    text: str
    is_array: bool = False


class Constants(NamedTuple):
    """Values that run down one column."""

    rect: Rect
    style: Style
    values: Sequence[Scalar]


class Highlight(NamedTuple):
    rect: Rect
    condition: str
    style: Style


class ColorScale(NamedTuple):
    rect: Rect
    stops: dict[float, str]


@dataclass
class NewSheet:
    name: str
    tab_color: str
    contents: list[Formulas | Constants] = field(default_factory=list)
    widths: dict[int, float] = field(default_factory=dict)
    heights: dict[int, float] = field(default_factory=dict)
    merged: list[Rect] = field(default_factory=list)
    frozen: tuple[int, int] = (0, 0)
    """How many rows and columns."""
    page_breaks: list[int] = field(default_factory=list)
    highlights: list[Highlight] = field(default_factory=list)
    color_scales: list[ColorScale] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)


def _constant(strings: SharedStrings, value: Scalar) -> bytes:
    """The end of a cell's opening tag, and its content."""
    if isinstance(value, str):
        return b' t="s"><v>%d</v>' % strings.index(value) if value else b">"
    if isinstance(value, bool):
        return b' t="b"><v>%d</v>' % value
    if isinstance(value, ExcelError):
        return b' t="e"><v>%b</v>' % value.value.encode()
    return b">" if value is None else b"><v>%r</v>" % value


def _constants(strings: SharedStrings, values: Sequence[Scalar]) -> list[bytes]:
    if len(values) > _FEW and set(map(type, values)) == {float}:
        return (b">" + number_elements(np.array(values))[0].replace(b"</v><v>", b"</v>,><v>")).split(b",")
    return [_constant(strings, value) for value in values]


def _formula_elements(formulas: Formulas, group: int) -> tuple[bytes, bytes]:
    """Those of the first cell and of the others, as part of a % template."""
    if formulas.is_array or formulas.rect.size == 1:
        first, other = formula_element(formulas.text, formulas.rect if formulas.is_array else None), b""
    else:
        first, other = shared_formula_elements(formulas.text, formulas.rect, group)
    return b">" + first.replace(b"%", b"%%"), b">" + other


def _rows(sheet: NewSheet, styles: StyleSheet, strings: SharedStrings) -> Iterator[bytes]:
    """Rows that differ only in their number and their constants come from one template."""
    starting: dict[int, list[tuple[Formulas | Constants, int, bytes, bytes]]] = defaultdict(list)
    edges, groups = {*sheet.heights, *[row + 1 for row in sheet.heights]}, count()
    for part in sheet.contents:
        first, other = _formula_elements(part, next(groups)) if isinstance(part, Formulas) else (b"%b", b"%b")
        starting[part.rect.top].append((part, styles.index(part.style), first, other))
        edges |= {part.rect.top, part.rect.top + 1, part.rect.bottom}
    active: list[tuple[Formulas | Constants, int, bytes, bytes]] = []
    for top, bottom in pairwise(sorted(edges)):
        active = [entry for entry in active if entry[0].rect.bottom > top] + starting[top]
        active.sort(key=lambda entry: entry[0].rect.left)
        height = b' ht="%g" customHeight="1"' % sheet.heights[top] if top in sheet.heights else b""
        cells = [
            b'<c r="%b\0" s="%d"%b</c>'
            % (column_letters(col).encode(), style, first if (top, col) == part.rect[:2] else other)
            for part, style, first, other in active
            for col in range(part.rect.left, part.rect.right)
        ]
        template = b'<row r="\0"%b>%b</row>' % (height, b"".join(cells))
        columns = [
            _constants(strings, part.values[top - part.rect.top : bottom - part.rect.top])
            for part, *_ in active
            if isinstance(part, Constants)
        ]
        texts = map(template.__mod__, zip(*columns, strict=True)) if columns else repeat(template % ())
        for number, text in zip(range(top + 1, bottom + 1), texts, strict=False):
            yield text.replace(_ROW_NUMBER, b"%d" % number)


def _view(sheet: NewSheet, selected: bool) -> str:
    rows, cols = sheet.frozen
    pane = ""
    if rows:
        split = f'xSplit="{cols}" activePane="bottomRight"' if cols else 'activePane="bottomLeft"'
        pane = f'<pane {split} ySplit="{rows}" topLeftCell="{cell_name(rows, cols)}" state="frozen"/>'
    view = f'<sheetView showGridLines="0" tabSelected="{selected:d}" workbookViewId="0">{pane}</sheetView>'
    return f"<sheetViews>{view}</sheetViews>"


def _conditional_formats(sheet: NewSheet, styles: StyleSheet) -> Iterator[str]:
    rules = [
        (
            rect,
            f'type="expression" dxfId="{styles.overlay_index(style)}"',
            f"<formula>{write_text(test).decode()}</formula>",
        )
        for rect, test, style in sheet.highlights
    ]
    for rect, stops in sheet.color_scales:
        points = "".join(f'<cfvo type="num" val="{value}"/>' for value in stops)
        colors = "".join(f'<color rgb="FF{color}"/>' for color in stops.values())
        rules.append((rect, 'type="colorScale"', f"<colorScale>{points}{colors}</colorScale>"))
    for priority, (rect, kind, content) in enumerate(rules, 1):
        rule = f'<cfRule {kind} priority="{priority}">{content}</cfRule>'
        yield f'<conditionalFormatting sqref="{rect}">{rule}</conditionalFormatting>'


def _listed(name: str, items: list[str], attributes: str = "") -> str:
    return f"<{name}{attributes}>{''.join(items)}</{name}>" if items else ""


def sheet_xml(
    sheet: NewSheet, styles: StyleSheet, strings: SharedStrings, namespaces: str, drawing_id: str, selected: bool
) -> list[bytes]:
    """The part, in pieces of whole rows."""
    extent = Rect(0, 0, max(p.rect.bottom for p in sheet.contents), max(p.rect.right for p in sheet.contents))
    widths = [
        f'<col min="{col + 1}" max="{col + 1}" width="{width:g}" customWidth="1"/>'
        for col, width in sorted(sheet.widths.items())
    ]
    head = (
        f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<worksheet {namespaces}>'
        f'<sheetPr><tabColor rgb="FF{sheet.tab_color}"/><pageSetUpPr fitToPage="1"/></sheetPr>'
        f'<dimension ref="{extent}"/>{_view(sheet, selected)}<sheetFormatPr defaultRowHeight="18" customHeight="1"/>'
        f"{_listed('cols', widths)}<sheetData>"
    )
    width = sum(sheet.widths.values())
    pages_wide, orientation = int(width // _ONE_PAGE_WIDE) + 1, "portrait" if width < _UPRIGHT_PAGE else "landscape"
    breaks = [f'<brk id="{row}" max="16383" man="1"/>' for row in sheet.page_breaks]
    tail = [
        "</sheetData>",
        _listed("mergeCells", [f'<mergeCell ref="{rect}"/>' for rect in sheet.merged]),
        *_conditional_formats(sheet, styles),
        '<pageMargins left="0.5" right="0.5" top="0.5" bottom="0.5" header="0.3" footer="0.3"/>',
        f'<pageSetup paperSize="9" orientation="{orientation}" fitToWidth="{pages_wide}" fitToHeight="0"/>',
        _listed("rowBreaks", breaks, f' count="{len(breaks)}" manualBreakCount="{len(breaks)}"'),
        f'<drawing r:id="{drawing_id}"/></worksheet>' if drawing_id else "</worksheet>",
    ]
    rows = _rows(sheet, styles, strings)
    return [head.encode(), *iter(lambda: b"".join(islice(rows, _ROWS_AT_ONCE)), b""), "".join(tail).encode()]
