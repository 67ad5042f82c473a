"""Python's values to cells, and cells to Python's values."""

from __future__ import annotations

import math
import reprlib
from datetime import date, datetime, time, timedelta
from numbers import Number
from typing import Any

import numpy as np

from ..functions.declaring.operands import unboxed
from ..values.cells import BLANK_CELL, MAX_TEXT_LENGTH, Cells, Scalar, tidy_cells
from ..values.environment import Environment, current
from ..values.errors import ExcelError, InputError
from ..values.serials import from_serial, to_serial

_LAST_DAY = 2_958_465.999


def require_text(value: object, advice: str) -> None:
    if not isinstance(value, str):
        raise InputError(f"{advice}, not {reprlib.repr(value)}")


def to_scalar(value: Any, date1904: bool) -> Scalar:
    """NaN, NaT and pandas' NA are blanks."""
    if type(value) is float and math.isfinite(value):
        return value
    if isinstance(value, np.datetime64 | np.timedelta64):
        value = value.astype("datetime64[us]" if isinstance(value, np.datetime64) else "timedelta64[us]")
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str) and len(value) > MAX_TEXT_LENGTH:
        raise InputError(f"a cell holds at most {MAX_TEXT_LENGTH:,} characters")
    if value is None or isinstance(value, str | bool | ExcelError):
        return value
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, date | time | timedelta):
        if getattr(value, "tzinfo", None) is not None:
            raise InputError(
                f"{value} has a time zone, which a cell cannot hold; "
                "convert it to the zone that you mean, and drop that with .replace(tzinfo=None)"
            )
        return to_serial(value, date1904)
    if not isinstance(value, Number) or isinstance(value, complex):
        raise InputError(f"a cell cannot hold a {type(value).__name__}")
    try:
        number = float(value)  # type: ignore[arg-type]
    except OverflowError:
        number = math.inf
    if math.isinf(number):
        raise InputError("the number is too large for a cell")
    return None if math.isnan(number) else number


def as_array(table: Any) -> np.ndarray:
    """polars and Arrow would give all columns one type, and so make numbers of dates and logicals."""
    if type(table).__module__.partition(".")[0] not in ("polars", "pyarrow"):
        return np.asarray(table) if hasattr(table, "__array__") else np.array(table, object)
    import narwhals

    frame = narwhals.from_native(table, allow_series=True, eager_only=True, pass_through=True)
    if not isinstance(frame, narwhals.DataFrame | narwhals.Series):
        return np.array(table.to_pylist() if hasattr(table, "to_pylist") else table, object)
    columns = [
        column.to_numpy() if column.dtype.is_numeric() else np.fromiter(column.to_list(), object, len(column))
        for column in (frame.iter_columns() if isinstance(frame, narwhals.DataFrame) else [frame])
    ]
    return np.column_stack(columns or [np.zeros(0)]) if isinstance(frame, narwhals.DataFrame) else columns[0]


def to_cells(table: Any, environment: Environment) -> Cells:
    """A value, a sequence, rows of values, an array or a DataFrame, with as many dimensions as it has."""
    array = as_array(table)
    if array.ndim > 2 or (array.ndim == 1 and any(isinstance(item, list | tuple) for item in array[:1])):
        raise InputError("the values must be rows of equal length")
    if array.dtype.kind in "fiu" and not np.isinf(array).any():
        return tidy_cells(np.where(np.isnan(array), BLANK_CELL, array.astype(np.float64)))
    values = (to_scalar(value, environment.date1904) for value in array.flat)
    return tidy_cells(environment.pool.box_all(values)).reshape(array.shape)


def _moment_code(value: Any) -> str:
    """A number format by which it reads back as it is, if it is a date or a time that Excel can show."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        in_days = value.dtype == "datetime64[D]"
        value = (value if in_days else value.astype(f"{value.dtype.kind}8[us]")).item()
    if isinstance(value, timedelta):
        return "[h]:mm:ss" + ".000" * bool(value.microseconds)
    if not isinstance(value, date | time) or type(value).__name__ == "NaTType":
        return ""
    if isinstance(value, date) and value.year < (1904 if current().date1904 else 1900):
        return ""
    clock = "hh:mm:ss" + ".000" * bool(value.microsecond) if isinstance(value, datetime | time) else ""
    return f"yyyy-mm-dd {clock}".strip() if isinstance(value, date) else clock


def moment_codes(array: np.ndarray) -> np.ndarray | None:
    """`_moment_code` of each value. None if there is no date or time among them."""
    kinds = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
    if not any(issubclass(kind, date | time | timedelta | np.datetime64 | np.timedelta64) for kind in kinds):
        return None
    return np.array(list(map(_moment_code, array.flat)), object).reshape(array.shape)


def to_operand(result: Any) -> Any:
    """What a custom function returned. A flat sequence runs down."""
    if isinstance(result, float | int | str):
        return to_scalar(result, False)
    cells = to_cells(result, current())
    return unboxed(cells) if not cells.ndim else cells.reshape(len(cells), -1)


def as_moment(serial: float, kind: str, date1904: bool) -> Any:
    """A number in a cell that is formatted as a date or a time. One that no date stands for stays a number."""
    if not 0 <= (abs(serial) if kind == "duration" else serial) < _LAST_DAY - 1462 * date1904:
        return serial
    if kind == "duration":
        return timedelta(milliseconds=round(serial * 86_400_000))
    moment = from_serial(serial, date1904)
    if serial < 1 and (kind == "time" or not date1904):
        return moment.time() if kind != "date" else serial
    return moment.date() if kind == "date" and serial.is_integer() else moment


def to_array(values: list[Any], shape: tuple[int, ...]) -> np.ndarray:
    """Floats, with NaN for a blank, if there is nothing else. Otherwise the values themselves."""
    plain = set(map(type, values)) <= {float, type(None)}
    return np.array(values, np.float64 if plain else object).reshape(shape)


def as_rows(values: list[Any], width: int) -> Any:
    """One value as itself, and more as a list of rows."""
    return values[0] if len(values) == 1 else [values[at : at + width] for at in range(0, len(values), width)]
