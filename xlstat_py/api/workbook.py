"""The workbook that users hold."""

from __future__ import annotations

import io
import os
import re
import reprlib
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NoReturn

import numpy as np

from ..editing import cells as edits
from ..engine.calculator import Calculator
from ..files import PathLike, contents_of, naming, replacing
from ..functions.declaring.custom import custom_function
from ..model.blocks import Block, Mode
from ..model.book import DefinedName
from ..model.draws import Draws
from ..model.grids import Area
from ..model.sheet import Sheet
from ..syntax import tree
from ..syntax.addresses import Rect
from ..syntax.parser import parse_stored
from ..syntax.shape import Shape
from ..syntax.spelling import displayed
from ..values.cells import is_blank, is_text
from ..values.environment import Environment
from ..values.errors import InputError, Uncalculable
from ..xlsx.blank import blank_package
from ..xlsx.reading.reader import read_package
from ..xlsx.writing.writer import write_package
from .conversion import as_moment, as_rows, to_array, to_cells, to_operand
from .locating import first_sheet, fitted, locate, names_a_formula, trimmed
from .uncalculated import Uncalculated, UncalculatedWarning, Unreported

if TYPE_CHECKING:
    from ..audit.explaining import Explanation

_FIRST_CELL = Rect.cell(0, 0)
_FORMULA = 'a formula is text, as in "=Sheet1!$A$1*2"'
_SHEET_NAME = re.compile(r"(?!')[^\x00-\x1f\[\]:*?/\\]{1,31}(?<!')")
_R1C1 = re.compile(r"R\d*(C\d*)?|C\d*", re.IGNORECASE)


class Workbook:
    """A workbook in memory. `Workbook()` is a new one without sheets, and `load` opens a file.

    `now` fixes the clock of NOW and TODAY, and `seed` the numbers of RAND. `day_first` says how to read text such
    as 2/3/2023, where the file's own hints should not decide. `limit` multiplies the work and the memory that one
    call may take.
    """

    def __init__(
        self,
        data: bytes | None = None,
        *,
        now: datetime | None = None,
        seed: int | None = None,
        day_first: bool | None = None,
        limit: float = 1,
    ) -> None:
        if not isinstance(data, bytes | bytearray | memoryview | None):
            raise InputError('Workbook() makes a new workbook; to open one, write load("model.xlsx")')
        if not (seed is None or (isinstance(seed, Integral) and int(seed) >= 0)):
            raise InputError(f"the seed is a whole number from 0 up, not {seed!r}")
        if not isinstance(now, datetime | None) or (now and now.tzinfo):
            raise InputError(f"`now` is a datetime without a time zone, such as datetime(2027, 1, 31, 9), not {now!r}")
        self.environment = Environment(now, day_first, limit)
        # Until its cells can be counted, a file is taken to hold one for each byte.
        with self.environment.active(), self.environment.meter.allowing(lambda: len(data or b"")):
            self.model, self.source = read_package(blank_package() if data is None else data, self.environment)
        self.model.draws = Draws(seed)
        self._evaluations = 0
        self.calculator = Calculator(self.model)
        self.calculator.stale.mark_all()
        self.name = ""
        self._unreported = Unreported(self.calculator.problems)

    @contextmanager
    def working(self, subject: str = "") -> Iterator[None]:
        """The state in which the model may be used. Errors name the file and the subject."""
        _require_text(subject, 'a reference or a name is text, as in "Sheet1!A1:B2"')
        with self.environment.active(), naming(": ".join(filter(None, (self.name, subject)))):
            yield

    @property
    def sheet_names(self) -> list[str]:
        return [sheet.name for sheet in self.model.sheets]

    @property
    def formula_count(self) -> int:
        """The cells that hold a formula or a part of its result."""
        return sum(int(np.count_nonzero(sheet.store.owners)) for sheet in self.model.sheets)

    def __repr__(self) -> str:
        return f"<Workbook {self.name!r} with sheets {self.sheet_names}>"

    def __iter__(self) -> NoReturn:
        raise InputError('a workbook is not a sequence: write book.sheet_names, or book["Sheet1!A1:B2"] for values')

    def __delitem__(self, ref: str) -> NoReturn:
        raise InputError('to clear cells, write book["Sheet1!A1:B2"] = None')

    def _current(self, area: Area) -> Area:
        """The area, up to date. Whole rows and columns end with the last that holds something."""
        self.calculator.calculate((area.sheet, area.rect))
        self.warn_of_uncalculated()
        return trimmed(area)

    def _values(self, area: Area) -> list[Any]:
        """In reading order, with dates and times where the cells are formatted as such."""
        cells = area.cells()
        values: list[Any] = self.environment.pool.unbox_all(cells)
        kinds, part = self.source.styles.date_kinds, self.source.sheets.get(area.sheet)
        if part and any(kinds):
            rows, cols = (cells == cells).nonzero()
            styles = self.source.styles.indexes(part.part, rows + area.rect.top, cols + area.rect.left)
            for at, style in zip((rows * area.shape[1] + cols).tolist(), styles.tolist(), strict=True):
                if kind := kinds[style]:
                    values[at] = as_moment(values[at], kind, self.environment.date1904)
        return values

    def __getitem__(self, ref: str) -> Any:
        """A cell's current value, or a range's as a list of rows."""
        with self.working(ref):
            if names_a_formula(self.model, ref):
                return self._evaluate(ref, first_sheet(self.model))
            area = self._current(self.locate(ref))
            return as_rows(self._values(area), area.shape[1])

    def array(self, ref: str) -> np.ndarray:
        """A range as a 2-D array: of floats if it holds only numbers and blanks (NaN), else of Python values."""
        with self.working(ref):
            area = self._current(self.locate(ref))
            cells = area.cells()
            if not any(self.source.styles.date_kinds) and ((cells == cells) | is_blank(cells)).all():
                return np.where(cells == cells, cells, np.nan)
            return to_array(self._values(area), area.shape)

    def dataframe(self, ref: str, header: bool = True) -> Any:
        """A range or a table as a pandas DataFrame. With `header`, a range's first row names the columns."""
        import pandas

        rows = self.array(ref)
        table = self.model.tables.get(ref.lower())
        if table or not header:
            return pandas.DataFrame(rows, columns=table.columns if table and header else None).infer_objects()
        return pandas.DataFrame(rows[1:], columns=rows[0].tolist()).infer_objects()

    def locate(self, ref: str) -> Area:
        """The cells that an address, a defined name or a table reference stands for. Call it while `working`."""
        return locate(self.calculator, ref)

    def __setitem__(self, ref: str, value: Any) -> None:
        self.set(ref, value)

    def set(self, ref: str, value: Any, *, formulas: bool = True) -> None:
        """Set cells to a value, a formula, or rows of them. With `formulas=False`, text may start with `=`."""
        with self.working(ref):
            area = self.locate(ref)
            sheet, rect = area.sheet, area.rect
            if formulas and _is_formula(value):
                edits.set_formula(self.calculator, sheet, rect, edits.typed_shape(self.calculator, sheet, rect, value))
                return
            rect, cells = fitted(to_cells(value, self.environment), rect)
            typed: dict[Rect, Shape] = {}
            # An array or a DataFrame is data, whatever its text starts with.
            if formulas and isinstance(value, list | tuple):
                for row, col in zip(*is_text(cells).nonzero(), strict=True):
                    if _is_formula(text := self.environment.pool.unbox(cells[row, col])):
                        cell = Rect.cell(rect.top + int(row), rect.left + int(col))
                        typed[cell] = edits.typed_shape(self.calculator, sheet, cell, str(text))
            edits.set_values(self.calculator, sheet, rect, cells)
            for cell, shape in typed.items():
                edits.set_formula(self.calculator, sheet, cell, shape)

    def set_array_formula(self, ref: str, formula: str) -> None:
        """Enter one formula over a range, as Ctrl+Shift+Enter does."""
        with self.working(ref):
            _require_text(formula, _FORMULA)
            area = self.locate(ref)
            shape = edits.typed_shape(self.calculator, area.sheet, area.rect, formula)
            edits.set_formula(self.calculator, area.sheet, area.rect, shape, Mode.ARRAY)

    def formula(self, ref: str) -> str | None:
        """A cell's formula as Excel shows it, or None if it has none."""
        with self.working(ref):
            area = self.locate(ref)
            block = self.model.block_at(area.sheet, *area.rect[:2])
            return None if block is None else displayed(block.text(*area.rect[:2]))

    def add_sheet(self, name: str) -> None:
        _require_text(name, 'the name of a sheet is text, as in "2027"')
        with self.working(name):
            if not _SHEET_NAME.fullmatch(name):
                raise InputError("a sheet's name has 1 to 31 characters, none of []:*?/\\ and no ' at either end")
            if self.model.sheet(name):
                raise InputError("there is already a sheet of that name")
            self.model.add_sheet(name)
            self.calculator.restart()

    def define_name(self, name: str, formula: str) -> None:
        """Define or redefine a name for the whole workbook, as in `define_name("Rate", "=Inputs!$B$2")`."""
        with self.working(name):
            _require_text(formula, _FORMULA)
            if name.lower().startswith("_xl"):
                raise InputError("Excel reserves the names that start with _xl")
            if (
                parse_stored(name).tree != tree.Name(None, name)
                or _R1C1.fullmatch(name)
                or name.lower() in self.model.tables
            ):
                raise InputError("this cannot be a defined name")
            shape = edits.typed_shape(self.calculator, Sheet("", self.environment.pool), _FIRST_CELL, formula)
            old = self.model.name(name, None)
            if old is None or old.formula != shape.text:
                self.model.redefined.add(name.lower())
            self.model.names[None, name.lower()] = DefinedName(name, shape.text)
            self.model.edited = True
            self.calculator.restart()

    def evaluate(self, formula: str, sheet: str | None = None) -> Any:
        """A formula's value, without putting it into a cell. References without a sheet mean `sheet`, or the first."""
        _require_text(formula, _FORMULA)
        _require_text("" if sheet is None else sheet, 'a sheet is given by its name, as in sheet="Sheet1"')
        with self.working(formula if len(formula) < 80 else f"{formula[:77]}..."):
            return self._evaluate(
                formula, first_sheet(self.model) if sheet is None else self.model.existing_sheet(sheet)
            )

    def _evaluate(self, formula: str, sheet: Sheet) -> Any:
        shape = edits.typed_shape(self.calculator, sheet, _FIRST_CELL, formula, to_store=False)
        block = Block(0, sheet, _FIRST_CELL, shape, shape.params_at(0, 0), Mode.DYNAMIC)
        # Each evaluation has random numbers of its own.
        self.model.draws.origins[0] = self._evaluations = self._evaluations + 1
        self.calculator.calculate_spills()
        try:
            cells = self.calculator.answer(lambda: self.calculator.evaluator.array(block))
        except Uncalculable as cause:
            warnings.warn(f"the formula could not be calculated: {cause.reason}", UncalculatedWarning, stacklevel=3)
            return cause.error
        self.warn_of_uncalculated()
        with self.environment.meter.allowing(self.model.cells_held):
            return as_rows(self.environment.pool.unbox_all(cells), cells.shape[1])

    def function(self, body: Any = None, /, *, name: str = "", volatile: bool = False) -> Any:
        """A decorator that lets this workbook's formulas call a typed Python function, as if it were built in."""
        if body is None or isinstance(body, str):
            return partial(self.function, name=body or name, volatile=volatile)
        key = (name or body.__name__).upper().replace(".", "_")
        self.calculator.evaluator.programs.custom[key] = custom_function(key, body, to_operand, volatile)
        self.calculator.restart()
        return body

    def sweep(self, inputs: Mapping[str, Any], outputs: Iterable[str]) -> dict[str, np.ndarray]:
        """Each output's value in each scenario. `inputs` gives each cell's values. The workbook does not change."""
        from .sweeping import sweep

        return sweep(self, inputs, outputs)

    def solve(self, ref: str, target: float, by: str, *, between: tuple[float, float] | None = None) -> float:
        """Goal seek: set the cell `by` so that `ref` reaches the target. Else raise NoSolution, changing nothing."""
        from .goal_seek import solve

        return solve(self, ref, target, by, between)

    def explain(self, ref: str, *, depth: int = 3, dependents: bool = False) -> Explanation:
        """The formulas and values behind a cell. Print it, or walk its `inputs`."""
        from ..audit.explaining import explain

        return explain(self, ref, depth, dependents)

    def calculate(self) -> list[Uncalculated]:
        """Bring every cell up to date, and return those that could not be calculated."""
        with self.working():
            self.calculator.calculate()
            return self._unreported.take_all()

    def recalculate(self) -> list[Uncalculated]:
        """Calculate everything anew, as F9 does: the clock is read again and random numbers are drawn again."""
        self.environment.now = self.environment.fixed_now or datetime.now()
        self.model.draws.renew_all()
        self.calculator.stale.mark_all()
        return self.calculate()

    def warn_of_uncalculated(self) -> None:
        """Once for each cell that could not be calculated, unless `calculate` has returned it."""
        self._unreported.warn()

    def save(self, target: PathLike | IO[bytes]) -> None:
        """Write formulas with their current results. A file is replaced only once the new one is complete."""
        with self.working():
            if not (isinstance(target, str | os.PathLike) or hasattr(target, "write")):
                raise InputError('a workbook is saved to a path or a binary file, as in save("model.xlsx")')
            if not self.model.sheets:
                raise InputError("a workbook needs a sheet before it can be saved")
            self.calculator.calculate()
            self.warn_of_uncalculated()
        with self.environment.active():
            if not isinstance(target, str | os.PathLike):
                return write_package(self.model, self.source, target, self.calculator.problems.any_lost())
            with replacing(target) as file:
                self.source.check_suffix(Path(target).suffix)
                write_package(self.model, self.source, file, self.calculator.problems.any_lost())

    def to_bytes(self) -> bytes:
        data = io.BytesIO()
        self.save(data)
        return data.getvalue()


def _require_text(value: object, advice: str) -> None:
    if not isinstance(value, str):
        raise InputError(f"{advice}, not {reprlib.repr(value)}")


def _is_formula(value: Any) -> bool:
    return isinstance(value, str) and value.startswith("=") and len(value) > 1


def load(
    source: Any,
    *,
    now: datetime | None = None,
    seed: int | None = None,
    day_first: bool | None = None,
    limit: float = 1,
    name: str = "",
) -> Workbook:
    """Open an .xlsx or .xlsm workbook from a path, bytes, a binary file object or an openpyxl workbook.

    `name` stands for the path in messages where there is none.
    """
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else name
    with naming(name):
        data = contents_of(source)
        if not isinstance(data, bytes | bytearray | memoryview):
            raise TypeError(f"cannot load a workbook from a {type(data).__name__}")
        book = Workbook(bytes(data), now=now, seed=seed, day_first=day_first, limit=limit)
    book.name = name
    book.model.path = os.path.abspath(name) if name else ""
    return book


def evaluate(formula: str, *, now: datetime | None = None, seed: int | None = None, limit: float = 1) -> Any:
    """The value of one formula, such as `=STDEV(488,378,550)`. An array comes as a list of rows."""
    book = Workbook(now=now, seed=seed, limit=limit)
    book.add_sheet("Sheet1")
    return book.evaluate(formula)
