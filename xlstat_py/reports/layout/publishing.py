"""Put drafted sheets into a workbook, by the edits that users make too."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, product, starmap

import numpy as np

from ...api.workspace import Workspace
from ...editing import formats, page
from ...editing.charts import EMU_PER_PIXEL, place_chart
from ...editing.filling import EmptySheet, new_sheets
from ...model.blocks import Mode
from ...model.sheet import Sheet
from ...model.styles import Look
from ...syntax.addresses import Rect
from ...syntax.copies import FormulaIndex
from ...syntax.shape import Params, Shape
from ...syntax.skeletons import END, Skeletons
from ...values.cells import Cells, Scalar, tidy_cells
from ...values.text_pool import TextPool
from .chart_xml import chart_xml
from .printing import across_of, continuation, row_breaks, scale_of
from .sheets import ROW_POINTS, Constants, Formulas, NewSheet, Style, Typeface


@cache
def _look(style: Style, face: Typeface) -> Look:
    letters = f'{"<b/>" * style.bold}<sz val="{face.size + style.larger}"/><color rgb="FF{style.color}"/>'
    fill = f'<patternFill patternType="solid"><fgColor rgb="FF{style.fill}"/></patternFill>'
    rule = f'<bottom style="thin"><color rgb="FF{style.rule}"/></bottom>'
    sides = f'horizontal="{style.align}" vertical="{"top" if style.at_top else "center"}"'
    # A number that an edit makes too long for its column is then still shown.
    shrinks = style.align == "right" and not style.wrap
    return Look(
        style.number_format,
        f'<font>{letters}<name val="{face.name}"/></font>',
        f"<fill>{fill if style.fill else '<patternFill/>'}</fill>",
        f"<border>{rule if style.rule else ''}</border>",
        f'<alignment {sides} wrapText="{style.wrap:d}" indent="{style.indent}" shrinkToFit="{shrinks:d}"/>',
    )


def _overlay(style: Style) -> Look:
    """A style's number format if it has one, and otherwise its colours."""
    if style.number_format != "General":
        return Look(style.number_format)
    fill = f'<fill><patternFill><bgColor rgb="FF{style.fill}"/></patternFill></fill>' if style.fill else ""
    return Look(font=f'<font><color rgb="FF{style.color}"/></font>', fill=fill)


def _parsed(drafts: Sequence[NewSheet]) -> Iterator[tuple[Shape, Params]]:
    """Each of their formulas in turn. Those that differ only in their cells are parsed, and so compiled, once."""
    parts = [part for draft in drafts for part in draft.contents if isinstance(part, Formulas)]
    texts = Skeletons.of(b"".join(part.text.encode("utf-8", "surrogatepass") + END for part in parts))
    index, (rows, cols) = FormulaIndex(), np.array([part.rect[:2] for part in parts]).T
    yield from (index.formulas[number] for number in index.add(texts, rows, cols).tolist())


def _boxed(pool: TextPool, values: Sequence[Scalar]) -> Cells:
    kinds = set(map(type, values))
    if kinds == {float}:
        return tidy_cells(np.array(values))
    if kinds == {str} and all(values):
        return pool.box_texts(values)  # type: ignore[arg-type]
    return pool.box_all(None if value == "" else value for value in values)


def _fill(
    space: Workspace, new: EmptySheet, draft: NewSheet, face: Typeface, formulas: Iterator[tuple[Shape, Params]]
) -> None:
    for width, run in groupby(sorted(draft.widths.items()), lambda item: item[1]):
        cols = [col for col, _ in run]
        formats.set_width(space.calculator, new.sheet, cols[0], cols[-1] + 1, width)
    for part in draft.contents:
        if isinstance(part, Constants):
            new.values(part.rect, _boxed(space.environment.pool, part.values))
            new.style(part.rect, _look(part.style, face))
    for part in draft.contents:
        if isinstance(part, Formulas):
            (shape, params), (top, left, bottom, right) = next(formulas), part.rect
            each = starmap(Rect.cell, product(range(top, bottom), range(left, right)))
            for rect in each if part.cell_by_cell else [part.rect]:
                new.formula(rect, shape, params, Mode.ARRAY if part.is_array else Mode.PLAIN)
            for rect, style in [(part.rect, part.style), *part.other_styles]:
                new.style(rect, _look(style, face))


def _lay_out(space: Workspace, sheet: Sheet, draft: NewSheet) -> None:
    for row, height in draft.heights.items():
        formats.set_height(sheet, row, row + 1, height)
    page.color_tab(sheet, draft.tab_color)
    page.set_default_height(sheet, ROW_POINTS)
    page.hide_grid(sheet)
    page.merge(sheet, draft.merged)
    if draft.frozen[0]:
        page.freeze(sheet, *draft.frozen)
    for rect, condition, style in draft.highlights:
        page.highlight(space.model, sheet, rect, condition, _overlay(style))
    for rect, stops in draft.color_scales:
        page.shade(sheet, rect, stops)


def _set_up_printing(space: Workspace, sheet: Sheet, draft: NewSheet) -> None:
    across = across_of(draft)
    rest, rows = continuation(draft, across), range(draft.frozen[0]) if draft.repeated is None else draft.repeated
    # Charts may reach below the last cell.
    first = Rect(0, 0, max([draft.extent.bottom, *draft.blocks]), rest.left if rest else 1)
    page.set_up_printing(
        space.model,
        sheet,
        landscape=across.landscape,
        scale=scale_of(draft, across),
        titles=(rows, int(across.repeats_labels)),
        breaks=(row_breaks(draft, across), across.breaks),
        areas=[first, rest] if rest and rest.top else [],
    )


def publish_cells(space: Workspace, drafts: Sequence[NewSheet], face: Typeface) -> list[Sheet]:
    formulas = _parsed(drafts)
    with space.working(), new_sheets(space.calculator, [(draft.name, draft.extent) for draft in drafts]) as added:
        for new, draft in zip(added, drafts, strict=True):
            _fill(space, new, draft, face, formulas)
    return [new.sheet for new in added]


def publish_layout(space: Workspace, sheet: Sheet, draft: NewSheet) -> None:
    """This may wait for the results, by which sentences are measured and labels placed."""
    with space.working():
        _lay_out(space, sheet, draft)
        if draft.is_hidden:
            page.hide(space.model, sheet)
        else:
            _set_up_printing(space, sheet, draft)
        for chart in draft.charts:
            (col, offset), (width, height) = chart.anchor, (pixels * EMU_PER_PIXEL for pixels in chart.size)
            place_chart(space.model, sheet, Rect.cell(chart.row, col), chart_xml(chart), (width, height), offset)


def publish(space: Workspace, drafts: Sequence[NewSheet], face: Typeface) -> list[Sheet]:
    sheets = publish_cells(space, drafts, face)
    for sheet, draft in zip(sheets, drafts, strict=True):
        publish_layout(space, sheet, draft)
    return sheets
