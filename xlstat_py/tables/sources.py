"""Read a table from whatever holds it."""

from __future__ import annotations

import os
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from ..api.conversion import to_scalar
from ..api.workbook import Workbook, load
from ..files import naming
from ..syntax.address_text import required_range
from ..values.errors import InputError
from ..xlsx.package import is_package
from .assembly import assemble
from .columns import column_names, typed_columns
from .delimited import read_delimited
from .looks import looks_of
from .other_formats import is_other_format, read_other_format
from .sheets import read_sheet
from .table import Dataset, Kind, Note, RawCells, Reading


def read_table(
    source: Any,
    *,
    range: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    region: str | None = None,
) -> Dataset:
    """The table in a CSV, TSV or workbook (a path or bytes), a `Workbook`, a DataFrame, a dict of columns or an array.

    `range` is a sheet, a range, a defined name or a table. What is ambiguous raises InputError.
    """
    if decimal not in (None, ".", ","):
        raise InputError(f"the decimal mark is . or , and not {decimal!r}")
    reading = Reading(range, header, decimal, encoding, region)
    if isinstance(source, str | os.PathLike):
        with naming(source):
            return _read_bytes(Path(source).read_bytes(), reading)
    if isinstance(source, bytes):
        return _read_bytes(source, reading)
    if isinstance(source, Workbook):
        return read_sheet(source, reading)
    if range is not None:
        raise InputError("a range can be chosen only in a file or a workbook")
    if hasattr(source, "to_frame") and not hasattr(source, "columns"):
        source = source.to_frame()
    if hasattr(source, "items") or hasattr(source, "columns"):
        return _read_named_columns(source, reading)
    array = np.array(source, object)
    if array.ndim not in (1, 2) or not array.size or isinstance(array.flat[0], list | tuple):
        raise InputError("the data must be rows of equal length")
    if header is None and getattr(source, "dtype", np.dtype(object)).kind in "fiu":
        reading = reading._replace(header=False)
    return assemble(RawCells.of(_scalars(array.reshape(len(array), -1))), reading, search=False, keep_gaps=True)


def _scalars(array: np.ndarray) -> np.ndarray:
    return np.frompyfunc(_scalar, 1, 1)(array)


def _scalar(value: Any) -> Any:
    """A time only labels its row, so it is taken as its own clock shows it."""
    return to_scalar(value.replace(tzinfo=None) if getattr(value, "tzinfo", None) else value, False)


def _read_bytes(data: bytes, reading: Reading) -> Dataset:
    if is_other_format(data):
        return read_other_format(data, reading)
    if is_package(data):
        return read_sheet(load(data), reading)
    source, notes = read_delimited(data, reading)
    if reading.range is not None:
        try:
            source = source.within(required_range(reading.range))
        except ValueError:
            raise InputError(f"the range of a text file is written like A1:D20, not {reading.range!r}") from None
    table = assemble(source, reading, search=reading.range is None, keep_gaps=False)
    table.notes[:0] = notes
    return table


def _read_named_columns(frame: Any, reading: Reading) -> Dataset:
    pairs = list(frame.items()) if hasattr(frame, "items") else [(name, frame[name]) for name in frame.columns]
    index = getattr(frame, "index", None)
    # An index of plain positions says nothing, and any other is the rows' labels.
    if index is not None and (index.name is not None or index.dtype.kind not in "iu"):
        labels = index if index.dtype.kind == "M" else [str(label) for label in index]
        pairs.insert(0, (index.name or "index", labels))
    lists = [list(values) for _, values in pairs]
    if len({len(values) for values in lists}) != 1 or not lists[0]:
        raise InputError("the columns must have the same number of rows, and at least one")
    body = RawCells.of(_scalars(np.array(lists, object).T))
    notes: list[Note] = []
    names = column_names([str(name) for name, _ in pairs], body.cols, notes)
    columns = typed_columns(names, body, looks_of(body.values), reading.decimal)
    for at, (column, values) in enumerate(zip(columns, lists, strict=True)):
        if any(isinstance(value, date | np.datetime64) for value in values[:100]):
            columns[at] = column._replace(kind=Kind.DATES)
        elif at == 0 and len(pairs) > len(getattr(frame, "columns", pairs)):
            columns[at] = column._replace(kind=Kind.TEXT)
    table = Dataset(columns, body.rows + 1, 0, None, notes)
    table.note_numbers_as_text()
    return table
