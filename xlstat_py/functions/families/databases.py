"""Statistics of one field of a table's records, chosen by a second table of criteria."""

from __future__ import annotations

import numpy as np

from ...model.blocks import Mode
from ...model.grids import Area, Grid
from ...values.cells import Cells, Mask, Scalar, is_blank, is_true
from ...values.coercion import to_integer, to_text
from ...values.comparison import fold
from ...values.environment import pool
from ...values.errors import NUM, VALUE, ExcelError, Fail
from ...values.wildcards import as_pattern
from ..algorithms.conditions.criterion import Criterion
from ..declaring.delegation import call
from ..declaring.frame import Frame
from ..declaring.range_lanes import pick
from ..declaring.registry import function


def _label(value: Scalar) -> str | None:
    return None if value is None or isinstance(value, ExcelError) else fold(to_text(value))


def _labels(table: Grid) -> list[str | None]:
    return [_label(value) for value in table.part(0, 0, 1, table.shape[1]).values()]


def _field_column(database: Grid, field: Scalar) -> int:
    labels = _labels(database)
    if isinstance(field, str):
        column = labels.index(fold(field)) if fold(field) in labels else -1
    else:
        column = to_integer(field) - 1
    if not 0 <= column < database.shape[1]:
        raise Fail(VALUE)
    return column


def _criterion(value: Scalar) -> Criterion:
    """Here text without an operator is met by all text that begins with it."""
    criterion = Criterion.parse(value)
    if isinstance(criterion.operand, str) and not str(value).startswith(("<", ">", "=")):
        return Criterion("=", f"{as_pattern(str(value))}*")
    return criterion


def _computed(frame: Frame, cell: Grid, records: int) -> Mask:
    """A criterion under no field's name is a formula, written for the first record and copied down the others."""
    results = cell.cells().ravel()
    if isinstance(cell, Area):
        row, col = cell.rect[:2]
        block = frame.host.book.block_at(cell.sheet, row, col)
        if block is not None and block.mode is Mode.PLAIN:
            frame.host.reached(frame.block)
            results = np.array([frame.host.cell(block, row + record, col) for record in range(records)])
    return is_true(results) | (np.abs(results) > 0)


def _chosen(frame: Frame, database: Grid, criteria: Grid) -> Mask:
    """Which records meet all criteria of at least one row."""
    height = database.shape[0]
    if isinstance(database, Area):
        height = max(database.sheet.store.clip(database.rect).shape[0], min(height, 2))
    if height < 2 or criteria.shape[0] < 2:
        raise Fail(VALUE)
    fields, labels = _labels(database), _labels(criteria)
    rows = pool().unbox_rows(criteria.used())[1:]
    chosen = np.full(height - 1, len(rows) < criteria.shape[0] - 1)
    for row, values in enumerate(rows, 1):
        meets = np.ones(height - 1, np.bool_)
        for col, (label, value) in enumerate(zip(labels, values, strict=False)):
            if value is None or value == "":
                continue
            if label is not None and label in fields:
                meets &= _criterion(value).test(database.part(1, fields.index(label), height - 1, 1).cells().ravel())
            else:
                meets &= _computed(frame, criteria.part(row, col, 1, 1), height - 1)
        chosen |= meets
    return chosen


def _field_cells(frame: Frame, database: Grid, field: Scalar, criteria: Grid) -> Cells:
    column = _field_column(database, field)
    return pick(database, _chosen(frame, database, criteria).nonzero()[0] + 1, column)


def _statistic(name: str, frame: Frame, database: Grid, field: Scalar, criteria: Grid) -> Scalar:
    cells = _field_cells(frame, database, field, criteria)
    return call(frame, name, cells[None, ~is_blank(cells)])


def _count(name: str, frame: Frame, database: Grid, field: Scalar | None, criteria: Grid) -> Scalar:
    """Without a field, it is the records that are counted."""
    if field is None:
        return float(np.count_nonzero(_chosen(frame, database, criteria)))
    return _statistic(name, frame, database, field, criteria)


@function("DCOUNT", references=(0, 2))
def dcount(frame: Frame, database: Grid, field: Scalar | None, criteria: Grid) -> Scalar:
    """How many of the chosen records have a number in a field."""
    return _count("COUNT", frame, database, field, criteria)


@function("DCOUNTA", references=(0, 2))
def dcounta(frame: Frame, database: Grid, field: Scalar | None, criteria: Grid) -> Scalar:
    """How many of the chosen records have anything in a field."""
    return _count("COUNTA", frame, database, field, criteria)


@function("DGET", references=(0, 2))
def dget(frame: Frame, database: Grid, field: Scalar, criteria: Grid) -> Scalar:
    """A field of the one record that is chosen."""
    cells = _field_cells(frame, database, field, criteria)
    cells = cells[~is_blank(cells)]
    if len(cells) != 1:
        raise Fail(NUM if len(cells) else VALUE)
    return pool().unbox(cells.item())


@function("DSUM", references=(0, 2))
def dsum(frame: Frame, database: Grid, field: Scalar, criteria: Grid) -> Scalar:
    """The sum of a field of the chosen records."""
    return _statistic("SUM", frame, database, field, criteria)


@function("DAVERAGE", references=(0, 2))
def daverage(frame: Frame, database: Grid, field: Scalar, criteria: Grid) -> Scalar:
    """The mean of a field of the chosen records."""
    return _statistic("AVERAGE", frame, database, field, criteria)


@function("DMAX", references=(0, 2))
def dmax(frame: Frame, database: Grid, field: Scalar, criteria: Grid) -> Scalar:
    """The largest value of a field of the chosen records."""
    return _statistic("MAX", frame, database, field, criteria)


@function("DMIN", references=(0, 2))
def dmin(frame: Frame, database: Grid, field: Scalar, criteria: Grid) -> Scalar:
    """The smallest value of a field of the chosen records."""
    return _statistic("MIN", frame, database, field, criteria)


@function("DPRODUCT", references=(0, 2))
def dproduct(frame: Frame, database: Grid, field: Scalar, criteria: Grid) -> Scalar:
    """The product of a field of the chosen records."""
    return _statistic("PRODUCT", frame, database, field, criteria)


@function("DSTDEV", references=(0, 2))
def dstdev(frame: Frame, database: Grid, field: Scalar, criteria: Grid) -> Scalar:
    """The sample standard deviation of a field of the chosen records."""
    return _statistic("STDEV.S", frame, database, field, criteria)


@function("DSTDEVP", references=(0, 2))
def dstdevp(frame: Frame, database: Grid, field: Scalar, criteria: Grid) -> Scalar:
    """The population standard deviation of a field of the chosen records."""
    return _statistic("STDEV.P", frame, database, field, criteria)


@function("DVAR", references=(0, 2))
def dvar(frame: Frame, database: Grid, field: Scalar, criteria: Grid) -> Scalar:
    """The sample variance of a field of the chosen records."""
    return _statistic("VAR.S", frame, database, field, criteria)


@function("DVARP", references=(0, 2))
def dvarp(frame: Frame, database: Grid, field: Scalar, criteria: Grid) -> Scalar:
    """The population variance of a field of the chosen records."""
    return _statistic("VAR.P", frame, database, field, criteria)
