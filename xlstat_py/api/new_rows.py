"""`Workbook.replace` and `append`: new rows of data for a table, a defined name or a range."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ..editing.cells import CopiedFormula, check_whole_arrays, copy_formula, require_worksheet, set_values
from ..editing.entering import check_not_pivot, check_visible
from ..editing.growth import clear_filter, column_formulas, resize_block
from ..model.grids import Area
from ..model.scope import Table
from ..model.sheet import Sheet
from ..syntax.addresses import Rect
from ..values.cells import Scalar, blank_cells, is_blank, is_number, is_text
from ..values.errors import InputError
from ..values.phrases import counted, listed, nearest
from .cells import Given
from .workspace import Workspace

_SAMPLED_ROWS = 50


class Target(NamedTuple):
    sheet: Sheet
    rows: Rect
    """The rows of data, which grow or shrink. In a table they have all its columns."""
    columns: range
    """Those that the user named."""
    table: Table | None


def _key(name: object) -> str:
    return " ".join(str(name).removesuffix(".0").split()).lower()


def _named_columns(data: Any) -> tuple[list[Any] | None, Any]:
    """The names of the columns, if it has any, and what gives the values."""
    if isinstance(data, Mapping):
        data = [data] if not any(np.ndim(column) for column in data.values()) else data
    if isinstance(data, Mapping):
        if len({len(column) for column in data.values()}) > 1:
            raise InputError("the columns must have the same number of rows")
        return list(data), np.array([list(column) for column in data.values()], object).T
    if isinstance(data, list | tuple) and data and all(isinstance(row, Mapping) for row in data):
        names = list({name: None for row in data for name in row})
        return names, np.array([[row.get(name) for name in names] for row in data], object)
    names = list(getattr(data, "column_names", getattr(data, "columns", ())))
    # pandas numbers the columns that have no names.
    return None if names == list(range(len(names))) else names, data


def _headers(target: Target) -> dict[str, int]:
    if target.table:
        return {_key(name): col for col, name in enumerate(target.table.columns, target.rows.left)}
    found = [(col, target.sheet.value(target.rows.top - 1, col)) for col in target.columns if target.rows.top]
    return {_key(name): col for col, name in reversed(found) if name is not None}


def _starts_with_header(area: Area, names: list[Any] | None, brings_header: bool) -> bool:
    first = area.part(0, 0, 1, area.shape[1]).cells()
    if names is not None:
        return set(map(_key, names)) <= set(map(_key, area.sheet.pool.unbox_all(first)))
    # Text above numbers is a header, unless the new rows bring their own.
    has_numbers = area.shape[0] > 1 and is_number(area.part(1, 0, 1, area.shape[1]).cells()).any()
    return bool(has_numbers and is_text(first).all() and not brings_header)


def _target(space: Workspace, ref: str, names: list[Any] | None, brings_header: bool) -> Target:
    if table := space.model.tables.get(ref.strip().lower()):
        return Target(table.sheet, table.body, range(*table.rect[1::2]), table)
    area = space.locate(ref)
    require_worksheet(area.sheet)
    area = area.without_blank_end()
    sheet, rect = area.sheet, area.rect
    for table in space.model.tables_of(sheet):
        if table.rect.overlap(rect):
            if not table.rect.holds(rect) or rect.top > table.body.top or rect.bottom < table.body.bottom:
                raise InputError(f"it holds a part of table {table.name}; name the table, or whole columns of it")
            return Target(sheet, table.body, range(*rect[1::2]), table)
    space.calculator.calculate_formulas((sheet, rect._replace(top=max(rect.top - 1, 0), bottom=rect.top + 2)))
    top = rect.top + _starts_with_header(area, names, brings_header)
    return Target(sheet, rect._replace(top=top), range(*rect[1::2]), None)


def _destinations(target: Target, names: list[Any] | None, width: int, inputs: list[int]) -> list[int]:
    """The column on the sheet for each that is given. `inputs` are those that people fill."""
    if names is None:
        if width > len(target.columns):
            raise InputError(f"it has {counted(len(target.columns), 'column')}, but the rows have {width}")
        return inputs if width == len(inputs) else list(target.columns[:width])
    headers = {key: col for key, col in _headers(target).items() if col in target.columns}
    for name in names:
        if _key(name) not in headers:
            known = target.table.columns if target.table else list(reversed(headers))
            hint = nearest(str(name), known) or (f"; it has {listed(known)}" if known else ", nor any header above it")
            raise InputError(f"it has no column {name!r}{hint}")
    if len(set(map(_key, names))) < len(names):
        raise InputError("two of the given columns have the same name")
    return [headers[_key(name)] for name in names]


def _merged_away(target: Target) -> set[int]:
    """The columns that each row hides in merged cells."""
    last_row = target.rows._replace(top=target.rows.bottom - 1)
    merges = [rect for rect in target.sheet.merged if last_row.holds(rect)]
    return {col for rect in merges for col in range(rect.left + 1, rect.right)}


def are_headers(space: Workspace, ref: str, names: list[Any]) -> bool:
    return set(map(_key, names)) <= _headers(_target(space, ref, names, False)).keys()


def held_values(space: Workspace, ref: str, names: list[Any] | None, width: int) -> list[Scalar]:
    """A value of the commonest type in the present rows, for each column that would be given. None if it is empty."""
    target = _target(space, ref, names, False)
    taken = {*column_formulas(space.calculator, target.sheet, target.rows, target.table), *_merged_away(target)}
    rows = range(target.rows.top, target.rows.bottom)[:_SAMPLED_ROWS]
    held = []
    for col in _destinations(target, names, width, [col for col in target.columns if col not in taken]):
        values = [value for row in rows if col not in taken and (value := target.sheet.value(row, col)) is not None]
        types = list(map(type, values))
        held.append(max(values, key=lambda value: types.count(type(value)), default=None))
    return held


def _rows_in_use(target: Target, inputs: list[int]) -> int:
    """Without the empty ones at the end, such as a template's."""
    store, (top, _, bottom, _) = target.sheet.store, target.rows
    for start in (max(top, bottom - 1), top):
        rows, cols = np.arange(start, bottom)[:, None], np.array(inputs or target.columns)
        if len(filled := np.flatnonzero(~is_blank(store.values[store.addresses(rows, cols)]).all(axis=1))):
            return start - top + int(filled[-1]) + 1
    return 0


def _carry_on(space: Workspace, target: Target, rows: Rect, col: int, formula: CopiedFormula) -> None:
    """Into those of the rows that lack a formula. Outside a table, a value in the first row is where the rest start."""
    store, column = target.sheet.store, rows._replace(left=col, right=col + 1)
    lacking = store.window(store.owners, column).ravel() == 0
    if rows.top == target.rows.top and not target.table:
        lacking[0] &= is_blank(store.window(store.values, Rect.cell(rows.top, col))).item()
    edges = (np.diff(lacking, prepend=False, append=False).nonzero()[0] + rows.top).tolist()
    for top, bottom in zip(edges[::2], edges[1::2], strict=True):
        copy_formula(space.calculator, target.sheet, column._replace(top=top, bottom=bottom), formula)


def put_rows(space: Workspace, ref: str, data: Any, append: bool) -> str:
    """Returns the range that the rows of data then have."""
    calculator, (names, data) = space.calculator, _named_columns(data)
    given = Given.of(data, True)
    target = _target(space, ref, names, bool(given.cells.size and is_text(np.atleast_2d(given.cells)[0]).all()))
    sheet, block = target.sheet, target.rows
    if given.cells.ndim < 2:
        shape = (-1, 1) if len(target.columns) == 1 or not given.cells.size else (1, -1)
        given = given.reshaped(lambda array: array.reshape(shape))
    count, width = given.cells.shape
    formulas = column_formulas(calculator, sheet, block, target.table)
    hidden = _merged_away(target)
    inputs = [col for col in target.columns if col not in formulas and col not in hidden]
    destinations = _destinations(target, names, width, inputs)
    # An empty column leaves a column of formulas as it is.
    sources = {
        col: at for at, col in enumerate(destinations) if col not in formulas or not is_blank(given.cells[:, at]).all()
    }

    top = block.top + (_rows_in_use(target, inputs) if append else 0)
    rows = block._replace(top=top, bottom=top + count)
    bottom = max(rows.bottom, block.bottom if append else block.top + 1)
    check_not_pivot(sheet, block)
    if top < block.bottom:
        check_whole_arrays(space.model, sheet, block._replace(top=top))
    parts = []
    for _, run in groupby(enumerate(sorted(sources)), lambda pair: pair[1] - pair[0]) if count else ():
        cols = [col for _, col in run]
        rect = rows._replace(left=cols[0], right=cols[-1] + 1)
        part = given.reshaped(lambda array: array[:, [sources[col] for col in cols]])  # noqa: B023
        check_visible(sheet, rect, part.cells, [each for each in sheet.merged if each.top < block.bottom])
        if any(col in hidden and not is_blank(given.cells[:, sources[col]]).all() for col in cols):
            raise InputError("a column of values would go into a hidden part of the merged cells")
        parts.append((part, rect, part.formulas(space, sheet, rect, lambda cell: cell._replace(top=block.top))))

    if bottom != block.bottom:
        resize_block(calculator, sheet, block, bottom - block.top)
        target = target._replace(table=target.table and space.model.tables[target.table.name.lower()])
        # Their references have followed.
        formulas |= column_formulas(calculator, sheet, block._replace(bottom=min(bottom, block.bottom)), target.table)
    written = block._replace(top=top, bottom=bottom if not append else rows.bottom)
    if not append:
        space.model.lost_cells = True
        clear_filter(sheet, written, target.table)
        for col in (col for col in target.columns if col not in formulas and not (count and col in sources)):
            set_values(calculator, sheet, written._replace(left=col, right=col + 1), blank_cells((written.shape[0], 1)))
    for part, rect, shapes in parts:
        part.write(space, sheet, rect, shapes)
    for col, formula in formulas.items():
        if col not in sources and written.size:
            _carry_on(space, target, written, col, formula)
    return sheet.label(block._replace(bottom=bottom))
