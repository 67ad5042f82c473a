"""GROUPBY and PIVOTBY: read their arguments, and lay out the summary with its headings."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....model.grids import Grid
from ....values.cells import Cells, Scalar, first_error, is_number, is_text
from ....values.coercion import to_text
from ....values.environment import pool
from ....values.errors import VALUE, Fail
from ...algorithms.summaries import EVERYTHING, Group, Headings, Summary
from ...declaring.array_arguments import check_shape, positions_of, truths_of
from ...declaring.frame import Lambda
from ...declaring.registry import function

_HAS_HEADERS, _SHOWS_HEADERS = 1, 2
"""The bits of field_headers."""
_GRAND_TOTAL = 2


class _Source(NamedTuple):
    """The records that pass the filter. Each list has the row fields, the column fields and the values."""

    cells: list[Cells]
    headers: list[list[Scalar]] | None


def _read(grids: list[Grid | None], field_headers: int | None, filter_array: Grid | None) -> _Source:
    heights = {grid.shape[0] for grid in (*grids, filter_array) if grid is not None}
    if len(heights) > 1:
        raise Fail(VALUE)
    (height,) = heights
    tables = [np.empty((height, 0)) if grid is None else grid.cells() for grid in grids]
    if field_headers is None:
        values = tables[-1][:, 0]
        field_headers = int(height > 1 and is_text(values[:1]).item() and is_number(values[1]))
    if not 0 <= field_headers <= _HAS_HEADERS | _SHOWS_HEADERS:
        raise Fail(VALUE)
    first = field_headers & _HAS_HEADERS
    kept = np.arange(first, height)
    if filter_array is not None:
        kept = kept[truths_of(filter_array.cells()[first:, 0])]
    if not len(kept):
        raise Fail(VALUE)
    headers: list[list[Scalar]] = [
        pool().unbox_all(table[0]) if first else [f"{stem} {at + 1}" for at in range(table.shape[1])]
        for table, stem in zip(tables, ("Row Field", "Column Field", "Value"), strict=True)
    ]
    return _Source([table[kept] for table in tables], headers if field_headers & _SHOWS_HEADERS else None)


class _Measure(NamedTuple):
    function: Lambda
    name: Scalar
    value: int
    """Which column of the values it aggregates."""


def _named(functions: list[Lambda]) -> list[Scalar]:
    """A LAMBDA has no name of its own, so Excel calls it CUSTOM, with a number if there are several."""
    unnamed = [at for at, each in enumerate(functions) if not each.name]
    return [
        each.name or f"CUSTOM{unnamed.index(at) + 1 if len(unnamed) > 1 else ''}" for at, each in enumerate(functions)
    ]


class _Measures:
    """What is calculated for each group: a table with a row or a column for each function of a vector."""

    def __init__(self, function: Grid, value_count: int) -> None:
        if error := first_error(function.cells()):
            raise Fail(error)
        parts = np.array(pool().unbox_rows(function.cells()), object)
        self.downward = len(parts) > 1 and all(type(part) is Lambda for part in parts[:, 0])
        # A second line, beside the vector of functions, gives their names.
        functions, *given_names = (parts.T if self.downward else parts).tolist()
        if len(given_names) > 1 or any(type(each) is not Lambda for each in functions):
            raise Fail(VALUE)
        named = list(zip(functions, given_names[0] if given_names else _named(functions), strict=True))
        if any(type(name) is Lambda for _, name in named):
            raise Fail(VALUE)
        self.across = not self.downward and parts.size > 1
        if self.downward or len(named) == 1:
            self.table = [[_Measure(*each, value) for value in range(value_count)] for each in named]
        elif value_count in (1, len(named)):
            # Side by side, each function takes the column of values that is in its own place.
            self.table = [[_Measure(*each, at % value_count) for at, each in enumerate(named)]]
        else:
            raise Fail(VALUE)


def _sort(summary: Summary, axis: Headings, sort_order: Grid | None, measures: list[_Measure], hierarchy: bool) -> None:
    keys = [] if sort_order is None else positions_of(sort_order, axis.depth + len(measures)).tolist()
    needed = measures[: max(0, max(map(abs, keys), default=0) - axis.depth)]
    places = [(leaf, EVERYTHING) if axis is summary.rows else (EVERYTHING, leaf) for leaf in axis.leaves]
    results = [[summary.aggregate(*place, each.function, each.value) for each in needed] for place in places]
    axis.sort(keys, pool().box_rows(results), hierarchy)


def _headings(summary: Summary, columns: list[Group], measures: _Measures, source: _Source) -> list[list[Scalar]]:
    across = [(summary.columns.labels(column), measure) for column in columns for measure in measures.table[0]]
    margin: list[Scalar] = [""] * (summary.rows.depth + measures.downward)
    lines = [margin + [labels[level] for labels, _ in across] for level in range(summary.columns.depth)]
    if measures.across:
        lines.append(margin + [measure.name for _, measure in across])
    if source.headers:
        row_names, column_names, value_names = source.headers
        if column_names:
            lines.insert(0, [*margin, ", ".join(map(to_text, column_names)), *[""] * (len(across) - 1)])
        lines.append([*row_names, *margin[len(row_names) :], *[value_names[measure.value] for _, measure in across]])
    return lines


def _summarise(
    source: _Source,
    function: Grid,
    total_depths: tuple[int | None, int | None],
    sort_orders: tuple[Grid | None, Grid | None],
    relative_to: int,
    hierarchy: bool = True,
) -> list[list[Scalar]]:
    *fields, values = source.cells
    row_axis, column_axis = map(Headings, fields, total_depths)
    summary, measures = Summary(row_axis, column_axis, values, relative_to), _Measures(function, values.shape[1])
    for axis, sort_order in zip((row_axis, column_axis), sort_orders, strict=True):
        _sort(summary, axis, sort_order, measures.table[0], hierarchy)
    rows, columns = row_axis.lines(), column_axis.lines()
    check_shape(len(rows) * len(measures.table), len(columns) * len(measures.table[0]))

    def result(row: Group, column: Group, measure: _Measure) -> Scalar:
        # Excel leaves the total columns empty when there are several columns of values.
        if column.level < column_axis.depth and values.shape[1] > 1:
            return ""
        return summary.aggregate(row, column, measure.function, measure.value)

    lines = _headings(summary, columns, measures, source)
    for row in rows:
        for line in measures.table:
            results = [result(row, column, measure) for column in columns for measure in line]
            lines.append(row_axis.labels(row) + [line[0].name] * measures.downward + results)
    return lines


@function("GROUPBY", arrays=True)
def groupby(
    row_fields: Grid,
    values: Grid,
    function: Grid,
    field_headers: int | None = None,
    total_depth: int | None = None,
    sort_order: Grid | None = None,
    filter_array: Grid | None = None,
    field_relationship: int = 0,
) -> list[list[Scalar]]:
    """A table with a row for each distinct set of fields, and a function of the values that belong to it."""
    # Subtotals need the hierarchy, 0. With 1 the fields are sorted independently.
    if field_relationship not in (0, 1) or (field_relationship and abs(total_depth or 0) > 1):
        raise Fail(VALUE)
    source = _read([row_fields, None, values], field_headers, filter_array)
    return _summarise(source, function, (total_depth, 0), (sort_order, None), _GRAND_TOTAL, not field_relationship)


@function("PIVOTBY", arrays=True)
def pivotby(
    row_fields: Grid | None,
    col_fields: Grid | None,
    values: Grid,
    function: Grid,
    field_headers: int | None = None,
    row_total_depth: int | None = None,
    row_sort_order: Grid | None = None,
    col_total_depth: int | None = None,
    col_sort_order: Grid | None = None,
    filter_array: Grid | None = None,
    relative_to: int = 0,
) -> list[list[Scalar]]:
    """A table that groups along both its rows and its columns, with a function of the values in each cell."""
    if (row_fields is None and col_fields is None) or not 0 <= relative_to <= 4:
        raise Fail(VALUE)
    source = _read([row_fields, col_fields, values], field_headers, filter_array)
    return _summarise(
        source, function, (row_total_depth, col_total_depth), (row_sort_order, col_sort_order), relative_to
    )
