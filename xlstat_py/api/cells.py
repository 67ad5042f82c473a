"""Read and set cells with Python's values. All of it is for a workspace that is `working`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..editing.cells import check_whole_arrays, require_worksheet, set_formula, set_values, typed_shape
from ..editing.formats import format_moments
from ..model.blocks import Block, Mode
from ..model.grids import Area
from ..model.sheet import Sheet
from ..syntax.addresses import Rect
from ..syntax.shape import Shape
from ..values.cells import BLANK_CELL, PENDING_CELL, Cells, is_blank, is_number, is_pending, is_text
from ..values.environment import current
from ..values.errors import InputError, Uncalculable
from .conversion import as_array, as_moment, as_rows, moment_codes, to_array, to_cells
from .locating import fitted
from .uncalculated import UncalculatedWarning, warn
from .workspace import Workspace

if TYPE_CHECKING:
    from ..editing.entering import Entry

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


class Given(NamedTuple):
    """What a user has given for some cells, in arrays of one shape."""

    cells: Cells
    """PENDING where there is a formula."""
    values: np.ndarray
    codes: np.ndarray | None
    """The formats of dates and times."""

    @classmethod
    def of(cls, value: Any, formulas: bool) -> Given:
        values = as_array(value)
        cells = to_cells(values, current())
        # An array or a DataFrame is data, whatever its text starts with.
        if formulas and isinstance(value, list | tuple | str) and is_text(cells).any():
            cells = np.where(np.frompyfunc(is_formula, 1, 1)(values), PENDING_CELL, cells)
        return cls(cells, values, moment_codes(values))

    def reshaped(self, change: Callable[[np.ndarray], np.ndarray]) -> Given:
        return Given(change(self.cells), change(self.values), None if self.codes is None else change(self.codes))

    def formulas(self, space: Workspace, sheet: Sheet, rect: Rect, reach: Callable[[Rect], Rect]) -> dict[Rect, Shape]:
        """`reach` gives the cells whose table a cell's formula belongs to."""
        places = np.argwhere(is_pending(self.cells)).tolist()
        cells = {Rect.cell(rect.top + row, rect.left + col): self.values[row, col] for row, col in places}
        return {cell: typed(space, sheet, reach(cell), text) for cell, text in cells.items()}

    def write(self, space: Workspace, sheet: Sheet, rect: Rect, formulas: dict[Rect, Shape]) -> None:
        cells = np.where(is_pending(self.cells), BLANK_CELL, self.cells) if formulas else self.cells
        set_values(space.calculator, sheet, rect, cells)
        for cell, shape in formulas.items():
            set_formula(space.calculator, sheet, cell, shape)
        if self.codes is not None:
            format_moments(space.calculator, sheet, rect, self.codes)


@contextmanager
def _entering(space: Workspace, sheet: Sheet, rect: Rect, cells: Cells) -> Iterator[Entry | None]:
    """Most sheets have nothing that typing could meet."""
    require_worksheet(sheet)
    check_whole_arrays(space.model, sheet, rect)
    entry = None
    if sheet.merged or space.model.tables or space.model.parts.related(sheet.part, "pivotTable"):
        from ..editing.entering import Entry

        entry = Entry(space.calculator, sheet, rect, cells)
    yield entry
    if entry:
        entry.after()


def assign_formula(space: Workspace, area: Area, formula: str, mode: Mode | None = None) -> None:
    sheet, rect = area.sheet, area.rect
    with _entering(space, sheet, rect, np.broadcast_to(PENDING_CELL, rect.shape)):
        if mode is Mode.ARRAY and rect.size > 1 and any(t.rect.overlap(rect) for t in space.model.tables_of(sheet)):
            raise InputError("an array formula in a table can have only one cell")
        set_formula(space.calculator, sheet, rect, typed(space, sheet, rect, formula), mode)


def assign(space: Workspace, area: Area, value: Any, formulas: bool = True) -> None:
    if formulas and is_formula(value):
        return assign_formula(space, area, value)
    given = Given.of(value, formulas)
    sheet, rect = area.sheet, fitted(given.cells, area.rect)[0]
    given = given.reshaped(lambda array: fitted(array, area.rect)[1])
    with _entering(space, sheet, rect, given.cells) as entry:
        shapes = given.formulas(space, sheet, rect, entry.reach if entry else lambda cell: cell)
        if entry:
            entry.before()
            given = given._replace(cells=entry.cells)
        given.write(space, sheet, rect, shapes)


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
