"""Read and set cells with Python's values. All of it is for a workspace that is `working`."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..editing.cells import set_formula, set_values, typed_shape
from ..editing.formats import format_moments
from ..model.blocks import Block, Mode
from ..model.grids import Area
from ..model.sheet import Sheet
from ..syntax.addresses import Rect
from ..syntax.shape import Shape
from ..values.cells import is_blank, is_number, is_text
from ..values.errors import Uncalculable
from .conversion import as_array, as_moment, as_rows, moment_codes, to_array, to_cells
from .locating import fitted
from .uncalculated import UncalculatedWarning, warn
from .workspace import Workspace

FIRST_CELL = Rect.cell(0, 0)


def _moments(space: Workspace, area: Area) -> list[tuple[str, list[int]]]:
    """For each kind of date or time, the numbers that are formatted as one, by their index in reading order."""
    if not space.model.styles.has_dates():
        return []
    from ..values.number_formats import date_kind

    if area.size == 1:
        kind = date_kind(area.sheet.number_format(*area.rect[:2])) if type(area.at(0, 0)) is float else None
        return [(kind, [0])] if kind else []
    rows, cols = is_number(area.cells()).nonzero()
    codes, indexes = area.sheet.number_formats(rows + area.rect.top, cols + area.rect.left)
    places = rows * area.shape[1] + cols
    return [(kind, places[indexes == at].tolist()) for at, kind in enumerate(map(date_kind, codes)) if kind]


def values_of(space: Workspace, area: Area) -> list[Any]:
    """In reading order, with dates and times where the cells are formatted as such."""
    values: list[Any] = space.environment.pool.unbox_all(area.cells())
    for kind, places in _moments(space, area):
        for at in places:
            values[at] = as_moment(values[at], kind, space.environment.date1904)
    return values


def array_of(space: Workspace, area: Area) -> np.ndarray:
    cells = area.cells()
    if (is_number(cells) | is_blank(cells)).all() and not _moments(space, area):
        return np.where(is_number(cells), cells, np.nan)
    return to_array(values_of(space, area), area.shape)


def is_formula(value: Any) -> bool:
    return isinstance(value, str) and value.startswith("=") and len(value) > 1


def typed(space: Workspace, sheet: Sheet, rect: Rect, formula: str, *, to_store: bool = True) -> Shape:
    space.formulas_typed += 1
    return typed_shape(space.calculator, sheet, rect, formula, to_store=to_store)


def assign(space: Workspace, area: Area, value: Any, formulas: bool = True) -> None:
    calculator, sheet = space.calculator, area.sheet
    if formulas and is_formula(value):
        return set_formula(calculator, sheet, area.rect, typed(space, sheet, area.rect, value))
    array = as_array(value)
    rect, cells = fitted(to_cells(array, space.environment), area.rect)
    shapes: dict[Rect, Shape] = {}
    # An array or a DataFrame is data, whatever its text starts with.
    if formulas and isinstance(value, list | tuple):
        for row, col in zip(*is_text(cells).nonzero(), strict=True):
            if is_formula(text := space.environment.pool.unbox(cells[row, col])):
                cell = Rect.cell(rect.top + int(row), rect.left + int(col))
                shapes[cell] = typed(space, sheet, cell, str(text))
    set_values(calculator, sheet, rect, cells)
    for cell, shape in shapes.items():
        set_formula(calculator, sheet, cell, shape)
    if (codes := moment_codes(array)) is not None:
        format_moments(calculator, sheet, rect, fitted(codes, area.rect)[1])


def evaluate(space: Workspace, formula: str, sheet: Sheet) -> Any:
    calculator, model = space.calculator, space.model
    shape = typed(space, sheet, FIRST_CELL, formula, to_store=False)
    block = Block(0, sheet, FIRST_CELL, shape, shape.params_at(0, 0), Mode.DYNAMIC)
    # Each evaluation has random numbers of its own.
    model.draws.origins[0] = model.draws.origins.get(0, 0) + 1
    calculator.calculate_spills()
    try:
        cells = calculator.answer(lambda: calculator.evaluator.array(block))
    except Uncalculable as cause:
        warn(f"the formula could not be calculated: {cause.reason}", UncalculatedWarning)
        return cause.error
    space.unreported.warn()
    with space.environment.meter.allowing(model.cells_held):
        return as_rows(space.environment.pool.unbox_all(cells), cells.shape[1])
