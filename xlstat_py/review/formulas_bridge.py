"""For users of the `formulas` package: our core statistics inside its evaluator, and its results for a workbook."""

from __future__ import annotations

import io
import logging
import math
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, redirect_stderr
from pathlib import Path
from typing import Any, cast

import formulas
import numpy as np
from formulas.errors import RangeValueError
from formulas.excel.xlreader import load_workbook
from formulas.functions import Array, Error
from schedula import EMPTY, NONE

from ..api.conversion import to_scalar
from ..files import naming
from ..functions.declaring.frame import Frame, Operand
from ..functions.declaring.operands import boxed
from ..functions.declaring.registry import all_functions
from ..values.cells import Scalar
from ..values.environment import Environment, pool
from ..values.errors import ERRORS_BY_TEXT, NUM, VALUE, ExcelError, InputError
from ..xlsx.package import Package

CORE_STATISTICS = ("AVERAGE", "VARP", "VAR", "STDEVP", "STDEV", "COVAR", "STEYX", "STANDARDIZE", "CORREL")
_NO_CELL = Frame(cast(Any, None), cast(Any, None), 0, 0, ())
"""None of the statistics asks where it is."""
_BOOK_NAME = "XLSTAT-PY.XLSX"
"""What the workbook is called inside `formulas`, which never learns its path."""


def _our_value(value: Any) -> Scalar:
    # Its blank and its errors are subclasses of str.
    if value is EMPTY:
        return None
    if isinstance(value, formulas.XlError):
        return ERRORS_BY_TEXT.get(str(value), VALUE)
    if isinstance(value, float) and not math.isfinite(value):
        return NUM
    try:
        return to_scalar(value, date1904=False)
    except InputError:
        return VALUE


def _their_value(value: Scalar) -> Any:
    return Error.errors.get(str(value), formulas.VALUE) if isinstance(value, ExcelError) else value


def _operand(argument: Any) -> Operand:
    """A reference is a range even if it has one cell. Any other single value counts as typed."""
    is_reference = isinstance(argument, formulas.Ranges)
    values = np.atleast_2d(np.asarray(argument.value if is_reference else argument, object))
    if values.size == 1 and not is_reference:
        return _our_value(values.item())
    return pool().box_all(map(_our_value, values.flat)).reshape(values.shape)


class _Statistic:
    """One of our functions, called as `formulas` calls its own."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self, *arguments: Any) -> Any:
        function = all_functions()[self.__name__]
        if not function.signature.accepts(len(arguments)):
            return formulas.VALUE
        with Environment().active():
            try:
                operands = list(map(_operand, arguments))
            except RangeValueError:
                # It first tries each formula without the cells' values, to find the parts that are constant.
                return NONE
            cells = np.atleast_2d(boxed(function.apply(_NO_CELL, operands)))
            values = list(map(_their_value, pool().unbox_all(cells)))
        return values[0] if len(values) == 1 else np.array(values, object).reshape(cells.shape).view(Array)


def register_in_formulas() -> AbstractContextManager[Any]:
    """Make `formulas` use our nine core statistics, under all their names, in the models that it loads from now on.

    In a `with` statement, its own functions are put back at the end.
    """
    table, ours, undo = formulas.get_functions(), all_functions(), ExitStack()
    for name in (alias for core in CORE_STATISTICS for alias in ours[core].names):
        for key in (name, f"_XLFN.{name}"):
            if key in table:
                undo.callback(table.__setitem__, key, table[key])
            else:
                undo.callback(table.pop, key, None)
            table[key] = _Statistic(name)
    return undo


class _SingleBookModel(formulas.ExcelModel):
    """A model that opens no file. A reference to another workbook is #REF!."""

    def __init__(self, book: Any) -> None:
        super().__init__()
        self._entry = {formulas.BOOK: book}

    def add_book(self, book: Any = None, context: Any = None, data_only: bool = False) -> Any:
        if str(book).upper() != _BOOK_NAME:
            raise PermissionError(f"{book} is another workbook")
        # A reference to a missing sheet makes it forget the book, which it would then look for on disk.
        self.books[_BOOK_NAME] = self._entry
        return super().add_book(_BOOK_NAME)


@contextmanager
def _quietly() -> Iterator[None]:
    """Without its progress bar, warnings and log records."""
    disabled = logging.root.manager.disable
    logging.disable()
    try:
        with redirect_stderr(io.StringIO()), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(disabled)


def results_from_formulas(path: str) -> dict[tuple[str, int, int], Scalar]:
    """What `formulas`, with our statistics, calculates for each formula, by (sheet in lower case, row, column).

    Rows and columns count from 0. A cell for which it has no result, as in a cycle, is left out.
    """
    with naming(path):
        data = Path(path).read_bytes()
        Package(data)  # Refuses an encrypted, damaged or oversized file, in our own words.
        try:
            with _quietly(), register_in_formulas():
                book = load_workbook(io.BytesIO(data), keep_links=False)
                model = _SingleBookModel(book).load(_BOOK_NAME).finish()
                solution = model.calculate()
        except Exception as error:
            cause = " ".join(str(error).split())[:200]
            raise InputError(f"formulas cannot calculate it: {type(error).__name__}: {cause}") from error
    return dict(_results(model, solution, {title.upper(): title.lower() for title in book.sheetnames}))


def _results(model: Any, solution: Any, sheets: dict[str, str]) -> Iterator[tuple[tuple[str, int, int], Scalar]]:
    for name, cell in model.cells.items():
        if cell.func and cell.range is not None and name in solution:
            place = cell.range.ranges[0]
            sheet = sheets.get(place["sheet"]) or sheets[place["sheet"].replace("''", "'")]
            for (row, col), value in np.ndenumerate(solution[name].value):
                yield (sheet, int(place["r1"]) - 1 + row, place["n1"] - 1 + col), _our_value(value)
