"""Which columns of a table are analysed, and which one labels the rows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..tables import Column, Dataset, Kind, Note, are_row_numbers
from ..values.cells import Cells, Mask
from ..values.errors import InputError
from ..values.phrases import listed

MOST_VARIABLES, MOST_VALUES, MOST_ROWS = 1000, 2_500_000, 1_000_000
LARGEST_VALUE = 1e70
"""Fourth powers of the data must still be numbers."""
_IDENTIFIER = re.compile(
    r"(row ?)?(label|id|index|names?|no\.?|nr\.?|number)|#|row|obs|case|序号|编号|学号|样本号?", re.I
)
_DATE_HEADER = re.compile(r"(?<![a-z])(date|datum|fecha)(?![a-z])|日期|^(day|month)$", re.IGNORECASE)
_UNNAMED = re.compile(r"Column [A-Z]+|Unnamed: 0")
_MOSTLY_BLANK = "Columns left out because most of their cells are blank: {names}. To use them, give --columns."
_BARE_DATES = "Columns left out because their numbers look like dates: {names}. To use them, give --columns."
_REASONS = {
    Kind.TEXT: "Columns left out because they hold text: {names}.",
    Kind.DATES: "Columns left out because they hold dates: {names}.",
    Kind.EMPTY: "Columns left out because they are empty: {names}.",
    Kind.NUMBERS: "Columns left out because they were not chosen: {names}.",
}


class Selection(NamedTuple):
    variables: list[Column]
    labels: Column | None
    response: int
    """Which of the variables the regression explains."""
    complete: Mask
    """Which rows have a number for every variable."""
    numbers: Cells
    """Those rows."""
    notes: list[Note]


def _numbers_the_rows(table: Dataset) -> bool:
    first = table.columns[0]
    if table.header_row is None or first.kind is not Kind.NUMBERS or len(table.columns) < 2:
        return False
    numbers = first.numbers[np.isfinite(first.numbers)]
    if _UNNAMED.fullmatch(first.name):
        return are_row_numbers(numbers)
    return bool(_IDENTIFIER.fullmatch(first.name)) and len(np.unique(numbers.round())) == len(numbers)


def _holds_dates(column: Column) -> bool:
    """Dates that have lost their format, as in 45292 or 20240101."""
    numbers = column.numbers[np.isfinite(column.numbers)]
    spans = ((10_000, 80_000), (19_000_101, 21_001_231))
    return bool(_DATE_HEADER.search(column.name)) and any(
        low <= numbers.min() and numbers.max() <= high for low, high in spans
    )


def _label_column(candidates: list[Column], identifier: Column | None) -> Column | None:
    """Text that tells the rows apart is best, and a column of categories is the last resort."""
    worded = [column for kind in (Kind.TEXT, Kind.DATES) for column in candidates if column.kind is kind]
    telling = [column for column in worded if 2 * len(set(column.values)) > len(column.values)]
    return next(filter(None, [*telling, identifier, *worded]), None)


def _sparse(columns: list[Column]) -> list[str]:
    """Those that would cost the others most of their rows."""
    counts = {column.name: np.isfinite(column.numbers).sum() for column in columns}
    return [name for name, count in counts.items() if 2 * count < max(counts.values())]


def _check_size(table: Dataset, variables: list[Column]) -> None:
    if not variables:
        raise InputError(f"{table.range} has no column of numbers; to read other cells, give --range")
    if len(variables) > MOST_VARIABLES or len(variables) * len(table.rows) > MOST_VALUES or len(table.rows) > MOST_ROWS:
        raise InputError(
            f"a report takes at most {MOST_VARIABLES:,} variables, {MOST_ROWS:,} rows and {MOST_VALUES:,} values; "
            "choose fewer with --columns or --range"
        )
    for column in variables:
        if np.isnan(column.numbers).all():
            raise InputError(f"column {column.name!r} has no numbers")
        if np.nanmax(np.abs(column.numbers)) > LARGEST_VALUE:
            raise InputError(f"column {column.name!r} has numbers beyond {LARGEST_VALUE:.0E}; use a larger unit")


def select(table: Dataset, columns: Sequence[str] | None, y: str | None, labels: str | None) -> Selection:
    label_column = None if labels is None else table.column(labels)
    identifier = table.columns[0] if _numbers_the_rows(table) else None
    sparse: list[str] = []
    dates: list[str] = []
    if columns is None:
        chosen = [c for c in table.columns if c.kind is Kind.NUMBERS and c is not identifier and c is not label_column]
        sparse = _sparse(chosen)
        dates = [column.name for column in chosen if column.name not in sparse and _holds_dates(column)]
        chosen = [column for column in chosen if column.name not in sparse + dates]
    else:
        chosen = [table.column(name) for name in columns]
    by_name = {column.name: column for column in [*chosen, *([] if y is None else [table.column(y)])]}
    variables, others = list(by_name.values()), [column for column in table.columns if column.name not in by_name]
    _check_size(table, variables)
    if identifier and identifier.name in by_name:
        identifier = None
    label_column = label_column or _label_column(others, identifier)
    notes = []
    if identifier and columns is None and labels is None:
        notes.append(Note("{name} numbers the rows. To analyse it, name it in --columns.", name=identifier.name))
        others = others[1:]
    for unused, template in ((sparse, _MOSTLY_BLANK), (dates, _BARE_DATES)):
        if names := [name for name in unused if name not in by_name]:
            notes.append(Note(template, names=listed(names)))
            others = [column for column in others if column.name not in names]
    for kind, template in _REASONS.items():
        if names := [column.name for column in others if column.kind is kind and column is not label_column]:
            notes.append(Note(template, names=listed(names)))
    complete, numbers = _complete_rows(table, variables, notes)
    response = len(variables) - 1 if y is None else list(by_name).index(table.column(y).name)
    return Selection(variables, label_column, response, complete, numbers, notes)


def _complete_rows(table: Dataset, variables: list[Column], notes: list[Note]) -> tuple[Mask, Cells]:
    numbers = np.column_stack([column.numbers for column in variables])
    complete = ~np.isnan(numbers).any(axis=1)
    if not complete.all():
        template = "Rows left out of the multivariate sheets for a blank or text: {count} (row {rows})."
        notes.append(Note(template, count=int((~complete).sum()), rows=listed((table.rows[~complete] + 1).tolist())))
    if complete.sum() < 2:
        gaps = max(variables, key=lambda column: np.isnan(column.numbers).sum())
        hint = "" if complete.all() else f"; {gaps.name!r} has the most gaps, and --columns can leave it out"
        raise InputError(f"fewer than two rows of {table.range} have a number in every column{hint}")
    numbers = numbers[complete]
    if constant := [column.name for column, size in zip(variables, np.ptp(numbers, axis=0), strict=True) if not size]:
        notes.append(Note("Constant, and so without z-scores or correlations: {names}.", names=listed(constant)))
    return complete, numbers
