"""The workbook that users hold."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from copy import copy
from datetime import datetime
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NoReturn

import numpy as np

from ..editing import formats, names
from ..editing.cells import require_worksheet
from ..files import PathLike, contents_of, naming, replacing
from ..model.blocks import Mode
from ..model.draws import Draws
from ..model.grids import Area
from ..model.sheet import Sheet
from ..syntax.spelling import displayed
from ..values.environment import Environment
from ..values.errors import InputError
from ..xlsx.blank import blank_package
from ..xlsx.encryption import decrypted
from ..xlsx.reading.reader import read_package
from . import cells, overview
from .conversion import as_rows, require_text
from .locating import first_sheet, locate_part, names_a_formula, sheet_named
from .places import existing_sheet, locate_lines
from .uncalculated import Uncalculated
from .workspace import CustomFunction, Workspace

if TYPE_CHECKING:
    from .explaining import Explanation

_FORMULA = 'a formula is text, as in "=Sheet1!$A$1*2"'
_SHEET_NAME = 'the name of a sheet is text, as in "2027"'


class Workbook:
    """A workbook in memory. `Workbook()` is a new one without sheets, and `load` opens a file.

    `now` fixes the clock of NOW and TODAY, and `seed` the numbers of RAND. `region`, such as "de-DE", says how text
    and numbers convert, and `day_first` how to read 2/3/2023, where the file should not decide. `limit` multiplies the
    work and the memory that one call may take. Each call is atomic, so threads may share a workbook.
    """

    def __init__(
        self,
        data: bytes | None = None,
        *,
        now: datetime | None = None,
        seed: int | None = None,
        region: str | None = None,
        day_first: bool | None = None,
        limit: float = 1,
    ) -> None:
        if not isinstance(data, bytes | bytearray | memoryview | None):
            raise InputError('Workbook() makes a new workbook; to open one, write load("model.xlsx")')
        if not (seed is None or (isinstance(seed, Integral) and int(seed) >= 0)):
            raise InputError(f"the seed is a whole number from 0 up, not {seed!r}")
        if not isinstance(now, datetime | None) or (now and now.tzinfo):
            raise InputError(f"`now` is a datetime without a time zone, such as datetime(2027, 1, 31, 9), not {now!r}")
        environment = Environment(now, day_first, limit, region)
        # Until its cells can be counted, a file is taken to hold one for each byte.
        with environment.active(), environment.meter.allowing(lambda: len(data or b"")):
            model, source = read_package(blank_package() if data is None else data, environment)
        model.draws = Draws(seed)
        self._space = Workspace(model, source)

    def copy(self) -> Workbook:
        """An independent workbook, with the results so far. So are `copy.copy`, `copy.deepcopy` and pickle."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), _space=copy(self._space))
        return other

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Workbook:
        return self.copy()

    @property
    def name(self) -> str:
        """The path that it was loaded from, as messages give it."""
        return self._space.name

    @property
    def sheet_names(self) -> list[str]:
        with self._space.lock:
            return [sheet.name for sheet in self._space.model.sheets]

    @property
    def names(self) -> dict[str, str]:
        """The formula of each defined name that is not hidden. A sheet's own name is given as `Sheet!Name`."""
        with self._space.lock:
            return overview.visible_names(self._space.model)

    @property
    def tables(self) -> dict[str, str]:
        """The range of each table, with its header and its totals."""
        with self._space.lock:
            return {table.name: table.sheet.label(table.rect) for table in self._space.model.tables.values()}

    @property
    def formula_count(self) -> int:
        """The cells that hold a formula or a part of its result."""
        with self._space.lock:
            return sum(map(overview.formula_count, self._space.model.sheets))

    def used_range(self, sheet: str) -> str | None:
        """The range around a sheet's values and formulas, such as `Plan!A1:F20`. None if it has none."""
        with (space := self._space).call(sheet):
            found = existing_sheet(space.model, sheet)
            space.calculator.calculate_spills()
            return (rect := found.used_rect()) and found.label(rect)

    def formulas(self, ref: str | None = None) -> dict[str, str]:
        """The formula of each cell that has one, in a range, a sheet or the whole workbook."""
        with (space := self._space).call(ref or ""):
            sheets = space.model.sheets if ref is None else list(filter(None, [sheet_named(space.model, ref)]))
            areas = [Area(sheet, overview.WHOLE_SHEET) for sheet in sheets] or [
                space.locate(each) for each in [ref] if each
            ]
            return {cell: text for area in areas for cell, text in overview.formulas_in(space.model, area).items()}

    def __contains__(self, ref: object) -> bool:
        """Whether it is a sheet, a defined name, a table or a range of this workbook."""
        if not isinstance(ref, str):
            return False
        try:
            with (space := self._space).call(ref):
                return bool(space.model.name(ref, None) or sheet_named(space.model, ref) or space.locate(ref))
        except InputError:
            return False

    def __repr__(self) -> str:
        return f"<Workbook {self.name!r} with sheets {self.sheet_names}>"

    def _repr_html_(self) -> str:
        with self._space.lock:
            return overview.as_html(self._space.model, self.name)

    def __iter__(self) -> NoReturn:
        raise InputError('a workbook is not a sequence: write book.sheet_names, or book["Sheet1!A1:B2"] for values')

    def __delitem__(self, ref: str) -> NoReturn:
        raise InputError('to clear cells, write book["Sheet1!A1:B2"] = None')

    def __getitem__(self, ref: str) -> Any:
        """A cell's current value, or a range's as a list of rows."""
        with (space := self._space).call(ref):
            if names_a_formula(space.model, ref):
                return cells.evaluate(space, ref, first_sheet(space.model))
            area = space.current(space.locate(ref))
            return as_rows(cells.values_of(space, area), area.shape[1])

    def text(self, ref: str) -> Any:
        """A cell's value as Excel shows it, or those of a range or a sheet as a list of rows."""
        with (space := self._space).call(ref):
            area = space.current(locate_part(space.calculator, ref))
            return as_rows(area.sheet.shown(area.rect), area.shape[1])

    def array(self, ref: str) -> np.ndarray:
        """A range as a 2-D array: of floats if it holds only numbers and blanks (NaN), else of Python values."""
        with (space := self._space).call(ref):
            return cells.array_of(space, space.current(space.locate(ref)))

    def dataframe(self, ref: str, header: bool = True) -> Any:
        """A range or a table as a pandas DataFrame. With `header`, a range's first row names the columns."""
        import pandas

        with self._space.lock:
            rows, table = self.array(ref), self._space.model.tables.get(ref.lower())
        if table or not header:
            return pandas.DataFrame(rows, columns=table.columns if table and header else None).infer_objects()
        return pandas.DataFrame(rows[1:], columns=rows[0].tolist()).infer_objects()

    def __setitem__(self, ref: str, value: Any) -> None:
        self.set(ref, value)

    def set(self, ref: str, value: Any, *, formulas: bool = True) -> None:
        """Set cells to a value, a formula, or rows of them. With `formulas=False`, text may start with `=`."""
        with (space := self._space).call(ref):
            cells.assign(space, space.locate(ref), value, formulas)

    def replace(self, ref: str, rows: Any) -> str:
        """Put new rows in the place of those of a table, a defined name or a range, which grows or shrinks to fit.

        The columns of a frame or a dict are matched by header. Returns the range that the rows then have.
        """
        from .new_rows import put_rows

        with self._space.call(ref):
            return put_rows(self._space, ref, rows, append=False)

    def append(self, ref: str, rows: Any) -> str:
        """Like `replace`, but the new rows go after the last that is in use."""
        from .new_rows import put_rows

        with self._space.call(ref):
            return put_rows(self._space, ref, rows, append=True)

    def add_table(self, ref: str, name: str) -> None:
        """Make a table of a range whose first row is its header."""
        from ..editing.tables import add_table

        require_text(name, 'the name of a table is text, as in "Sales"')
        with (space := self._space).call(ref):
            area = space.current(space.locate(ref))
            add_table(space.calculator, area.sheet, area.rect, name)

    def set_array_formula(self, ref: str, formula: str) -> None:
        """Enter one formula over a range, as Ctrl+Shift+Enter does."""
        with (space := self._space).call(ref):
            require_text(formula, _FORMULA)
            cells.assign_formula(space, space.locate(ref), formula, Mode.ARRAY)

    def formula(self, ref: str) -> str | None:
        """A cell's formula as Excel shows it, or None if it has none."""
        with (space := self._space).call(ref):
            area = space.locate(ref)
            block = space.model.block_at(area.sheet, *area.rect[:2])
            return None if block is None else displayed(block.text(*area.rect[:2]))

    def format(
        self,
        ref: str,
        *,
        number: str | None = None,
        font: Any = None,
        fill: Any = None,
        border: Any = None,
        alignment: Any = None,
        width: float | None = None,
        height: float | None = None,
    ) -> None:
        """Change what is given of the cells' format: a number format's code, objects of `openpyxl.styles`, the
        width of their columns in characters, and the height of their rows in points.
        """
        with (space := self._space).call(ref):
            area = space.locate(ref)
            require_worksheet(area.sheet)
            look = formats.look_of(number, font=font, fill=fill, border=border, alignment=alignment)
            formats.format_cells(space.calculator, area.sheet, area.rect, look, width, height)

    def add_chart(self, chart: Any, ref: str) -> None:
        """Put a chart of `openpyxl.chart` at a cell, or stretch it over a range."""
        from ..editing.charts import add_chart

        with (space := self._space).call(ref):
            area = space.locate(ref)
            require_worksheet(area.sheet)
            add_chart(space.model, area.sheet, area.rect, chart)

    def add_sheet(self, name: str) -> None:
        require_text(name, _SHEET_NAME)
        with self._space.call(name):
            names.add_sheets(self._space.calculator, name)

    def rename_sheet(self, sheet: str, name: str) -> None:
        from ..editing.sheets import rename_sheet

        require_text(name, _SHEET_NAME)
        with (space := self._space).call(sheet):
            rename_sheet(space.calculator, existing_sheet(space.model, sheet), name)

    def copy_sheet(self, sheet: str, name: str) -> None:
        """The copy goes after the last sheet, with its own charts, tables and names."""
        from ..editing.sheets import copy_sheet

        require_text(name, _SHEET_NAME)
        with (space := self._space).call(sheet):
            copy_sheet(space.calculator, existing_sheet(space.model, sheet), name)

    def delete_sheet(self, sheet: str) -> None:
        from ..editing.sheets import delete_sheet

        with (space := self._space).call(sheet):
            delete_sheet(space.calculator, existing_sheet(space.model, sheet))

    def _change_lines(self, ref: str, axis: int, sign: int) -> None:
        from ..editing.lines import change_lines

        with (space := self._space).call(ref):
            area = locate_lines(space.calculator, ref, axis)
            change_lines(space.calculator, area.sheet, axis, area.rect[axis], sign * area.shape[axis])

    def insert_rows(self, ref: str) -> None:
        """Insert rows so that the new ones are `ref`, as in `Plan!8:9`. All that names cells follows."""
        self._change_lines(ref, 0, 1)

    def delete_rows(self, ref: str) -> None:
        self._change_lines(ref, 0, -1)

    def insert_columns(self, ref: str) -> None:
        """Insert columns so that the new ones are `ref`, as in `Plan!C:D`. All that names cells follows."""
        self._change_lines(ref, 1, 1)

    def delete_columns(self, ref: str) -> None:
        self._change_lines(ref, 1, -1)

    def define_name(self, name: str, formula: str) -> None:
        """Define or redefine a name for the whole workbook, as in `define_name("Rate", "=Inputs!$B$2")`."""
        with (space := self._space).call(name):
            require_text(formula, _FORMULA)
            names.check_name(space.model, name)
            shape = cells.typed(space, Sheet("", space.environment.pool), cells.FIRST_CELL, formula)
            names.define_name(space.calculator, name, shape.text)

    def evaluate(self, formula: str, sheet: str | None = None) -> Any:
        """A formula's value, without putting it into a cell. References without a sheet mean `sheet`, or the first."""
        require_text(formula, _FORMULA)
        require_text("" if sheet is None else sheet, 'a sheet is given by its name, as in sheet="Sheet1"')
        with (space := self._space).call(formula if len(formula) < 80 else f"{formula[:77]}..."):
            home = first_sheet(space.model) if sheet is None else space.model.existing_sheet(sheet)
            return cells.evaluate(space, formula, home)

    def function(self, body: Any = None, /, *, name: str = "", volatile: bool = False) -> Any:
        """A decorator that lets this workbook's formulas call a typed Python function, as if it were built in."""
        if body is None or isinstance(body, str):
            return partial(self.function, name=body or name, volatile=volatile)
        with self._space.lock:
            self._space.register((name or body.__name__).upper().replace(".", "_"), CustomFunction(body, volatile))
            self._space.calculator.restart()
        return body

    def sweep(self, inputs: Mapping[str, Any], outputs: Iterable[str]) -> dict[str, np.ndarray]:
        """Each output's value in each scenario. `inputs` gives each cell's values. The workbook does not change."""
        from .sweeping import sweep

        with self._space.whole_call():
            return sweep(self._space, inputs, outputs)

    def solve(self, ref: str, target: float, by: str, *, between: tuple[float, float] | None = None) -> float:
        """Goal seek: set the cell `by` so that `ref` reaches the target. Else raise NoSolution, changing nothing."""
        from .goal_seek import solve

        with self._space.whole_call():
            return solve(self._space, ref, target, by, between)

    def explain(self, ref: str, *, depth: int = 3, dependents: bool = False) -> Explanation:
        """The formulas and values behind a cell. Print it, or walk its `inputs`."""
        from .explaining import explain

        with self._space.whole_call():
            return explain(self._space, ref, depth, dependents)

    def calculate(self) -> list[Uncalculated]:
        """Bring every cell up to date, and return those that could not be calculated."""
        with (space := self._space).call():
            space.calculator.calculate()
            return space.unreported.take_all()

    def recalculate(self) -> list[Uncalculated]:
        """Calculate everything anew, as F9 does: the clock is read again and random numbers are drawn again."""
        with (space := self._space).lock:
            space.environment.now = space.environment.fixed_now or datetime.now()
            space.model.draws.renew_all()
            space.calculator.stale.mark_all()
            return self.calculate()

    def save(self, target: PathLike | IO[bytes]) -> None:
        """Write formulas with their current results. A file is replaced only once the new one is complete."""
        if not (isinstance(target, str | os.PathLike) or hasattr(target, "write")):
            raise InputError('a workbook is saved to a path or a binary file, as in save("model.xlsx")')
        with (space := self._space).lock:
            space.calculate_for_saving()
            if not isinstance(target, str | os.PathLike):
                return space.write(target)
            with replacing(target) as file:
                space.write(file, Path(target).suffix)

    def to_bytes(self) -> bytes:
        return self._space.to_bytes()


def workspace_of(book: Workbook) -> Workspace:
    """For the package's own commands, which need more than users do."""
    return book._space


def load(
    source: Any,
    *,
    now: datetime | None = None,
    seed: int | None = None,
    region: str | None = None,
    day_first: bool | None = None,
    limit: float = 1,
    name: str = "",
    password: str | None = None,
    links: Iterable[Any] = (),
) -> Workbook:
    """Open an .xlsx or .xlsm workbook from a path, bytes, a binary file object or an openpyxl workbook.

    `name` stands for the path in messages where there is none. An encrypted workbook needs its `password`, and is
    saved with it. `links` are the paths or the `Workbook`s of workbooks that it links to, which give fresh values.
    """
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else name
    with naming(name):
        data = contents_of(source)
        if not isinstance(data, bytes | bytearray | memoryview):
            raise TypeError(f"cannot load a workbook from a {type(data).__name__}")
        data, secret = decrypted(bytes(data), password)
        book = Workbook(data, now=now, seed=seed, region=region, day_first=day_first, limit=limit)
    space = workspace_of(book)
    space.name, space.model.path = name, os.path.abspath(name) if name else ""
    space.password = secret
    if links := [links] if isinstance(links, str | os.PathLike | Workbook) else list(links or ()):
        from .linking import link

        opened = partial(load, now=now, seed=seed, region=region, day_first=day_first, limit=limit, password=password)
        link(space, [workspace_of(each.copy() if isinstance(each, Workbook) else opened(each)) for each in links])
    return book


def evaluate(
    formula: str, *, now: datetime | None = None, seed: int | None = None, region: str | None = None, limit: float = 1
) -> Any:
    """The value of one formula, such as `=STDEV(488,378,550)`. An array comes as a list of rows."""
    book = Workbook(now=now, seed=seed, region=region, limit=limit)
    book.add_sheet("Sheet1")
    return book.evaluate(formula)
