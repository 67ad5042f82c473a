"""A table as the new rows of `replace` and `append`. Each column takes the type of the cells that it goes into."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..api.conversion import as_moment
from ..api.new_rows import are_headers, held_values, put_rows
from ..api.workspace import Workspace
from ..values.cells import Scalar
from ..values.coercion import to_text
from ..values.environment import Environment
from .table import Column, Dataset, Kind
from .typed_text import as_typed


def _is_long_code(value: Scalar) -> bool:
    """A number would keep only 15 of its digits."""
    return isinstance(value, str) and len(value) > 15 and value.isdigit()


def _for_cells(column: Column, held: Scalar, environment: Environment, date1904: bool) -> list[Any]:
    values = column.values
    if column.kind is Kind.DATES:
        return [as_moment(value, "date", date1904) if type(value) is float else value for value in values]
    if isinstance(held, str) or (held is None and any(map(_is_long_code, column.written or ()))):
        # Codes that are kept as text must stay so, or lookups would miss them.
        return [
            to_text(value) if type(value) is float else None if value == "" else value
            for value in column.written or values
        ]
    if column.kind is not Kind.TEXT:
        return values
    typed = as_typed(column, values, environment)
    if held is None and (str in map(type, typed) or not np.isnan(column.numbers).all()):
        return values  # Among names "Mar-1" is a name, and "007" keeps its zeros.
    return [
        as_moment(new, "time" if new < 1 else "date", environment.date1904)
        if held is None and type(new) is float and isinstance(old, str)
        else new
        for old, new in zip(values, typed, strict=True)
    ]


def put_table(space: Workspace, ref: str, table: Dataset, append: bool) -> None:
    given, first = table.columns, [column.values[0] for column in table.columns]
    names: list[Any] | None = None if table.header_row is None else [column.name for column in given]
    with space.call(ref):
        # A header with no rows under it, or of years, cannot be told from data by the file alone.
        if names is None and are_headers(space, ref, first):
            names, given = first, [column.part(slice(1, None)) for column in given]
        held = held_values(space, ref, names, len(given))
        columns = [
            _for_cells(column, value, space.environment, table.date1904)
            for column, value in zip(given, held, strict=True)
        ]
        rows = [list(row) for row in zip(*columns, strict=True) if row.count(None) < len(row)]
        # Neither an array nor a dict holds formulas, whatever its text starts with.
        array = np.array(rows, object).reshape(-1, len(columns))
        put_rows(space, ref, dict(zip(names, array.T, strict=True)) if names else array, append)
