"""Which columns of a table are analysed, and in which role."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..tables import Column, Dataset, Kind, Note
from ..values.cells import Mask
from ..values.errors import InputError
from ..values.phrases import listed
from . import roles
from .choices import Choices
from .levels import MOST_LEVELS, levels_of

MOST_VARIABLES, MOST_VALUES, MOST_ROWS = 1000, 2_500_000, 1_000_000
LARGEST_VALUE = 1e70
"""Fourth powers of the data must still be numbers."""
_REASONS = {
    Kind.TEXT: "Columns left out because they hold text: {names}.",
    Kind.DATES: "Columns left out because they hold dates: {names}.",
    Kind.EMPTY: "Columns left out because they are empty: {names}.",
    Kind.NUMBERS: "Columns left out because they were not chosen: {names}.",
}


class Selection(NamedTuple):
    choices: Choices
    variables: list[Column]
    labels: Column | None
    y: Column | None
    is_binary: bool
    """Whether `y` was asked for and has two values."""
    predictors: list[Column]
    """Variables, and columns of groups that `--columns` names."""
    by: Column | None
    crossed: list[Column]
    """The other columns of groups."""
    scale: list[Column]
    complete: Mask
    """Which rows have a number for every variable."""


def _not_variables(table: Dataset, candidates: list[Column], notes: list[Note]) -> list[Column]:
    """The columns whose numbers are not measurements."""
    kept, first = [column for column in candidates if column.kind is Kind.NUMBERS], table.columns[0]
    most = max((np.isfinite(column.numbers).sum() for column in kept), default=0)
    leads = table.header_row is not None and len(table.columns) > 1
    tests: dict[str, Callable[[Column], object]] = {
        "Columns left out as identifiers or codes: {names}. To use them, give --columns.": lambda column: (
            roles.is_identifier(column, leads and column is first)
        ),
        "Columns left out as years: {names}. To use them, give --columns.": roles.holds_years,
        "Columns left out because most of their cells are blank: {names}. To use them, give --columns.": lambda c: (
            2 * np.isfinite(c.numbers).sum() < most
        ),
        "Columns left out because their numbers look like dates: {names}. To use them, give --columns.": (
            roles.holds_dates
        ),
    }
    refused: list[Column] = []
    for template, test in tests.items():
        if found := list(filter(test, kept)):
            notes.append(Note(template, names=listed([column.name for column in found])))
            kept, refused = _without(kept, found), refused + found
    return refused


def _without(columns: Sequence[Column], others: Sequence[Column | None]) -> list[Column]:
    names = {column.name for column in others if column}
    return [column for column in columns if column.name not in names]


def _check_numbers(table: Dataset, variables: list[Column], spare: int) -> None:
    height = len(table.rows) + spare
    if len(variables) > MOST_VARIABLES or len(variables) * height > MOST_VALUES or height > MOST_ROWS:
        raise InputError(
            f"a report takes at most {MOST_VARIABLES:,} variables, {MOST_ROWS:,} rows and {MOST_VALUES:,} values; "
            "choose fewer with --columns or --range"
        )
    for column in variables:
        if np.isnan(column.numbers).all():
            raise InputError(f"column {column.name!r} has no numbers")
        if np.nanmax(np.abs(column.numbers)) > LARGEST_VALUE:
            raise InputError(f"column {column.name!r} has numbers beyond {LARGEST_VALUE:.0E}; use a larger unit")


def _check_roles(choices: Choices, y: Column | None, is_binary: bool, by: Column | None) -> None:
    if y and not is_binary and np.isnan(y.numbers).all():
        raise InputError(
            f"--y takes numbers or two values, and column {y.name!r} has no numbers and {len(levels_of(y).values):,} "
            "different values; to compare groups, give --by"
        )
    if by and not 0 < (count := len(levels_of(by).values)) <= MOST_LEVELS:
        raise InputError(f"--by takes 1 to {MOST_LEVELS} groups, and column {by.name!r} has {count:,} different values")
    if len(choices.scale) == 1:
        raise InputError("--scale takes two items or more, such as --scale q1,q2,q3 or --scale q1:q9")


def select(table: Dataset, choices: Choices, notes: list[Note]) -> Selection:
    named = {column.name: column for column in table.columns}
    y, labels, by = (named.get(name) for name in (choices.y, choices.labels, choices.by))
    scale, is_binary = [named[name] for name in choices.scale], bool(y and len(levels_of(y).values) == 2)
    _check_roles(choices, y, is_binary, by)
    allowed = [named[name] for name in choices.columns or named if name not in choices.exclude]
    groups = [c for c in _without(allowed, [labels]) if np.isnan(c.numbers).all() and roles.holds_groups(c)]
    refused: list[Column] = []
    if choices.columns:
        chosen = allowed
        variables = _without(chosen, [*groups, by] if y or by else [])
    else:
        refused = _not_variables(table, _without(allowed, [y, labels, by, *scale]), notes)
        chosen = variables = [c for c in _without(allowed, [*refused, labels, by]) if c.kind is Kind.NUMBERS]
    if y and (y.kind is Kind.NUMBERS or not is_binary):
        variables = variables + _without([y], variables)
    if not variables:
        hint = f" but {listed([column.name for column in refused])}; to use them, give --columns"
        hint = hint if refused else "; to read other cells, give --range"
        raise InputError(f"{table.range} has no column of numbers{hint}")
    _check_numbers(table, variables + _without(scale, variables), choices.spare)
    if not y and len(variables) == 2:
        y = variables[1]
    usable = {column.name for column in [*variables, *groups, by] if column} if choices.y else {variables[0].name}
    predictors = [column for column in _without(chosen, [y]) if y and column.name in usable]
    crossed = _without(groups, [by]) if by else []
    unused = _without(table.columns, [*variables, *predictors, *crossed, *scale, y, by])
    if not labels:
        worded = [column for kind in (Kind.TEXT, Kind.DATES) for column in unused if column.kind is kind]
        rows = int(np.any([np.isfinite(column.numbers) for column in variables], axis=0).sum())
        fit = (c for c in [*worded, *refused] if c.name not in choices.exclude and roles.tells_rows_apart(c, rows))
        labels = next(fit, None)
    _note_unused(_without(unused, [labels, *refused]), choices, notes)
    complete = _complete_rows(table, variables, notes)
    return Selection(choices, variables, labels, y, is_binary, predictors, by, crossed, scale, complete)


def _note_unused(unused: list[Column], choices: Choices, notes: list[Note]) -> None:
    unwanted = [column for column in unused if column.name in choices.exclude]
    if groups := list(filter(roles.holds_groups, _without(unused, unwanted))):
        template = "Columns of groups: {names}. To compare the groups, give --by {first}."
        if choices.y:
            template = "Columns of groups: {names}. To make one a predictor, name it in --columns; to compare, in --by."
        first = groups[0].name
        notes.append(
            Note(template, names=listed([c.name for c in groups]), first=f'"{first}"' if " " in first else first)
        )
    for kind, template in _REASONS.items():
        kinds = ((c.name, Kind.NUMBERS if c.name in choices.exclude else c.kind) for c in _without(unused, groups))
        if names := [name for name, own in kinds if own is kind]:
            notes.append(Note(template, names=listed(names)))


def _complete_rows(table: Dataset, variables: list[Column], notes: list[Note]) -> Mask:
    gaps = {column.name: np.isnan(column.numbers) for column in variables}
    complete = ~np.any(list(gaps.values()), axis=0)
    worst = sorted((name for name in gaps if gaps[name].any()), key=lambda name: -gaps[name].sum())
    if worst:
        template = "Rows left out of the multivariate sheets: {count} (row {rows}), for a blank or text in {names}."
        rows, names = (table.rows[~complete] + 1).tolist(), [f"{name} ({gaps[name].sum()})" for name in worst]
        notes.append(Note(template, count=len(rows), rows=listed(rows), names=listed(names)))
    if complete.sum() < 2:
        hint = f"; {worst[0]!r} has the most gaps, and --exclude can leave it out" if worst else ""
        raise InputError(f"fewer than two rows of {table.range} have a number in every column{hint}")
    if constant := [column.name for column in variables if not np.ptp(column.numbers[complete])]:
        notes.append(Note("Constant, and so without z-scores or correlations: {names}.", names=listed(constant)))
    return complete
