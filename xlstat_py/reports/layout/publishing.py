"""Put drafted sheets into a workbook, by the edits that users make too."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from openpyxl import styles

from ...api.workspace import Workspace
from ...editing import cells, formats, page
from ...editing.charts import add_chart
from ...editing.names import add_sheets
from ...model.blocks import Mode
from ...model.sheet import Sheet
from ...model.styles import Look
from ...syntax.addresses import Rect
from ...syntax.parser import parse
from .charts import native_chart
from .sheets import Formulas, NewSheet, Style, Typeface

_ROW_POINTS = 18
_UPRIGHT_PAGE, _ONE_PAGE_WIDE = 150, 230
"""In characters. A wider sheet would be too small to read on such a page."""


@cache
def _look(style: Style, face: Typeface) -> Look:
    rule = styles.Side("thin", f"FF{style.rule}") if style.rule else None
    return formats.look_of(
        style.number_format,
        font=styles.Font(face.name, face.size + style.larger, style.bold, color=f"FF{style.color}"),
        fill=styles.PatternFill("solid", f"FF{style.fill}") if style.fill else styles.PatternFill(),
        border=styles.Border(bottom=rule),
        alignment=styles.Alignment(style.align, "center", wrap_text=style.wrap),
    )


def _overlay(style: Style) -> Look:
    """A style's number format if it has one, and otherwise its colours."""
    if style.number_format != "General":
        return formats.look_of(style.number_format)
    fill = styles.PatternFill(bgColor=f"FF{style.fill}") if style.fill else None
    return formats.look_of(font=styles.Font(color=f"FF{style.color}"), fill=fill)


def _fill(space: Workspace, sheet: Sheet, draft: NewSheet, face: Typeface) -> None:
    calculator, box_all = space.calculator, space.environment.pool.box_all
    sheet.store.cover(Rect(0, 0, *[max(part.rect[side] for part in draft.contents) for side in (2, 3)]))
    for part in draft.contents:
        if isinstance(part, Formulas):
            cells.set_formula(
                calculator, sheet, part.rect, parse(part.text), Mode.ARRAY if part.is_array else Mode.PLAIN
            )
        else:
            values = box_all(None if value == "" else value for value in part.values)
            cells.set_values(calculator, sheet, part.rect, values.reshape(part.rect.shape))
        formats.restyle(calculator, sheet, part.rect, _look(part.style, face))


def _lay_out(space: Workspace, sheet: Sheet, draft: NewSheet) -> None:
    for col, width in draft.widths.items():
        formats.set_width(space.calculator, sheet, col, col + 1, width)
    for row, height in draft.heights.items():
        formats.set_height(sheet, row, row + 1, height)
    page.color_tab(sheet, draft.tab_color)
    page.set_default_height(sheet, _ROW_POINTS)
    page.hide_grid(sheet)
    page.merge(sheet, draft.merged)
    if draft.frozen[0]:
        page.freeze(sheet, *draft.frozen)
    for rect, condition, style in draft.highlights:
        page.highlight(space.model, sheet, rect, condition, _overlay(style))
    for rect, stops in draft.color_scales:
        page.shade(sheet, rect, stops)
    width = sum(draft.widths.values())
    page.set_up_printing(
        space.model,
        sheet,
        landscape=width >= _UPRIGHT_PAGE,
        pages_wide=int(width // _ONE_PAGE_WIDE) + 1,
        title_rows=draft.frozen[0],
        breaks=draft.page_breaks,
    )


def publish(space: Workspace, drafts: Sequence[NewSheet], face: Typeface) -> list[Sheet]:
    """All but the charts, whose labels may have to wait for the results."""
    with space.working():
        sheets = add_sheets(space.calculator, *[draft.name for draft in drafts])
        for sheet, draft in zip(sheets, drafts, strict=True):
            _fill(space, sheet, draft, face)
            _lay_out(space, sheet, draft)
    return sheets


def publish_charts(space: Workspace, sheet: Sheet, draft: NewSheet) -> None:
    for chart in draft.charts:
        col, offset = chart.anchor
        add_chart(space.model, sheet, Rect.cell(chart.row, col), native_chart(chart), offset)
