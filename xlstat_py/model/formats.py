"""How a sheet's rows, columns and cells look. Few calculations ask, so each is read from the file on first use."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from ..syntax.addresses import MAX_COLS, MAX_ROWS, Rect
from ..syntax.moves import LIMITS, Move
from ..values.cells import Ints
from .runs import UNSET, CellRuns, Numbering, Runs

Attributes: TypeAlias = tuple[tuple[str, str], ...]
ROWS, COLUMNS = range(2)
"""The axes, as they index a Rect."""


class Lines:
    """The attributes of `row` or `col` elements (ECMA-376 Part 1, 18.3.1.73 and 18.3.1.13), without their places."""

    def __init__(self, runs: Runs | None = None, kinds: list[Attributes] | None = None) -> None:
        self.runs, self.kinds = runs or Runs(), Numbering(kinds)

    def copy(self) -> Lines:
        return Lines(self.runs.copy(), self.kinds.items)

    def of_kind(self, kind: int) -> dict[str, str]:
        return {} if kind == UNSET else dict(self.kinds.items[kind])

    def at(self, position: int) -> dict[str, str]:
        return self.of_kind(self.runs.at(position))

    def change(self, start: int, end: int, new: Callable[[dict[str, str]], dict[str, str]]) -> None:
        def changed(kind: int) -> int:
            attributes = tuple(new(self.of_kind(kind)).items())
            return self.kinds.number(attributes) if attributes else UNSET

        self.runs.change(start, end, changed)

    def styles(self, positions: Ints) -> Ints:
        return np.array([*[line_style(dict(kind)) for kind in self.kinds.items], UNSET])[self.runs.take(positions)]


def line_style(attributes: dict[str, str]) -> int:
    """The style that a row or a column gives its new cells, or UNSET."""
    style = attributes.get("s", "0") if attributes.get("customFormat") in ("1", "true") else attributes.get("style", "")
    return int(style) if style.isdecimal() and len(style) < 10 else UNSET


def _shown(attributes: dict[str, str]) -> dict[str, str]:
    return {name: text for name, text in attributes.items() if name not in ("hidden", "collapsed")}


def _shift_runs(runs: Runs, move: Move, new: int) -> None:
    limit = LIMITS[move.axis]
    last = runs.at(limit - 1)
    runs.replace(move.at, move.resumes, [(move.at, new)] * (move.by > 0), move.by)
    # What ran to the end of the sheet goes on doing so, and nothing runs past it.
    if last != UNSET and move.by < 0 and move.resumes < limit:
        runs.fill(limit + move.by, limit, last)
    if runs.starts[-1] > limit:
        runs.fill(limit, runs.starts[-1], UNSET)


class CellDetail(NamedTuple):
    """What the file says of a cell beyond its value and style. It holds while the value is the stored one."""

    attributes: bytes = b""
    """Those of a picture, a newer error or a phonetic guide."""
    formula_attributes: bytes = b""
    rich_text: bytes = b""
    """The element that holds or points at text in several fonts."""


class CellDetails(NamedTuple):
    cells: CellRuns
    kinds: list[CellDetail]

    def copy(self) -> CellDetails:
        return CellDetails(self.cells.copy(), self.kinds)


class FormatSource(Protocol):
    def lines(self, axis: int) -> Lines: ...

    def cell_styles(self) -> CellRuns: ...

    def details(self) -> CellDetails: ...


class Formats:
    """A cell's style is an index into the workbook's `Styles`. Without one of its own it has its row's or column's."""

    def __init__(self, source: FormatSource | None = None) -> None:
        self._source = source
        self.changed: set[str] = set()
        """Which of `rows`, `columns` and `cell_styles` differ from the file's."""

    @cached_property
    def rows(self) -> Lines:
        return self._source.lines(ROWS) if self._source else Lines()

    @cached_property
    def columns(self) -> Lines:
        return self._source.lines(COLUMNS) if self._source else Lines()

    @cached_property
    def cell_styles(self) -> CellRuns:
        return self._source.cell_styles() if self._source else CellRuns()

    @cached_property
    def details(self) -> CellDetails:
        return self._source.details() if self._source else CellDetails(CellRuns(), [])

    def copy(self) -> Formats:
        other = Formats(self._source)
        vars(other).update({name: held.copy() for name, held in vars(self).items() if name != "_source"})
        return other

    def edit_lines(self, axis: int) -> Lines:
        self.changed.add("columns" if axis else "rows")
        return self.columns if axis else self.rows

    def edit_cell_styles(self) -> CellRuns:
        self.changed.add("cell_styles")
        return self.cell_styles

    def shift(self, move: Move) -> None:
        """New cells take the format of those above them, or to their left."""
        if move.band is None:
            lines = self.edit_lines(move.axis)
            _shift_runs(lines.runs, move, lines.runs.at(move.at - 1) if move.at else UNSET)
            if move.by > 0:
                lines.change(move.at, move.at + move.by, _shown)
        for cells, inherits in ((self.edit_cell_styles(), True), (self.details.cells, False)):
            if move.axis == ROWS:
                for col, runs in cells.columns.items():
                    if move.band is None or move.band[0] <= col < move.band[1]:
                        _shift_runs(runs, move, runs.at(move.at - 1) if inherits and move.at else UNSET)
                continue
            before = cells.columns.get(move.at - 1) if inherits else None
            cells.columns = {place[1]: runs for col, runs in cells.columns.items() if (place := move.place(0, col))}
            if before:
                cells.columns.update({col: before.copy() for col in range(move.at, move.at + move.by)})

    def style(self, row: int, col: int) -> int:
        if (style := self.cell_styles.at(row, col)) == UNSET and (style := line_style(self.rows.at(row))) == UNSET:
            style = line_style(self.columns.at(col))
        return max(style, 0)

    def inherited(self, rows: Ints, cols: Ints) -> Ints:
        """The styles that cells have until they get their own."""
        of_rows = self.rows.styles(rows)
        return np.maximum(np.where(of_rows == UNSET, self.columns.styles(cols), of_rows), 0)

    def styles(self, rows: Ints, cols: Ints) -> Ints:
        if not len(rows):
            return rows
        styles = self.cell_styles.flattened(Rect.around(rows, cols)).take(rows, cols)
        if len(unset := (styles == UNSET).nonzero()[0]):
            styles[unset] = self.inherited(rows[unset], cols[unset])
        return styles

    def restyle(self, rect: Rect, new: Callable[[int], int]) -> None:
        """Give each cell the style that `new` makes of its present one. Whole rows and columns take it themselves."""
        top, left, bottom, right = rect
        whole_columns, whole_rows = bottom - top == MAX_ROWS, right - left == MAX_COLS
        of_rows = [(a, b, line_style(self.rows.of_kind(kind))) for a, b, kind in self.rows.runs.spans(top, bottom)]
        cells = self.edit_cell_styles()
        for col in range(left, right):
            of_column = line_style(self.columns.at(col))
            for start, end, of_row in of_rows:
                # Where a styled row and a styled column cross, only a cell's own style can say which holds.
                inherits = whole_columns and (of_row == UNSET or whole_rows)
                inherits |= whole_rows and (of_row != UNSET or of_column == UNSET)
                if not inherits or col in cells.columns:
                    unset = UNSET if inherits else new(max(of_column if of_row == UNSET else of_row, 0))
                    cells.column(col).change(start, end, lambda style: unset if style == UNSET else new(style))  # noqa: B023
        if whole_columns:
            self.edit_lines(COLUMNS).change(left, right, lambda old: old | {"style": str(new(max(line_style(old), 0)))})
        if whole_rows:

            def restyled_row(old: dict[str, str]) -> dict[str, str]:
                if whole_columns and line_style(old) == UNSET:
                    return old
                return old | {"s": str(new(max(line_style(old), 0))), "customFormat": "1"}

            self.edit_lines(ROWS).change(top, bottom, restyled_row)
