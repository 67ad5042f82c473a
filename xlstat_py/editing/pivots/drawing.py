"""All the cells of a pivot table, from its definition and the records of its cache."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

from ...engine.evaluator import Evaluator
from ...model.document.trees import is_on, whole_number
from ...model.document.units import decode_units
from ...model.pivot_layouts import MEASURES, SKIPPED, Line
from ...syntax.addresses import MAX_COLS, MAX_ROWS
from ...values.cells import Scalar
from ...values.environment import current
from .axes import Axis
from .captions import Caption, Formatted, Label
from .definitions import Definition
from .figures import Figures
from .filters import filtered
from .sources import Unsupported

_WORK_OF_A_FIGURE = 3_000


class Drawing:
    """`old` are the cells as they stand. The captions in the corner and above the columns are taken from them."""

    def __init__(self, pivot: Definition, old: list[list[Scalar]], evaluator: Evaluator) -> None:
        self._pivot, self._styles = pivot, evaluator.book.styles
        location, summaries = pivot.root.find("{*}location"), filtered(pivot, evaluator)
        self.top, self.left = int(location.get("firstDataRow", 0)), int(location.get("firstDataCol", 0))
        self.rows, self.columns = rows, columns = Axis(summaries, 0), Axis(summaries, 1)
        self.cells: list[list[Label]] = [list(row) for row in old]
        if not (pivot.measures or rows.fields or columns.fields):
            return
        if self.top + len(rows.lines) > MAX_ROWS or self.left + len(columns.lines) > MAX_COLS:
            raise Unsupported("it would not fit on the sheet")
        current().meter.work(_WORK_OF_A_FIGURE * len(rows.lines) * len(columns.lines))
        first = self.top - len(columns.fields)
        captioned = [col + 1 for row in old[:first] for col, value in enumerate(row) if value is not None]
        width = max([self.left + len(columns.lines), *captioned]) if pivot.measures or columns.fields else len(old[0])
        self.cells = [[None] * width for _ in range(self.top + len(rows.lines))]
        for at, row in enumerate(old[: self.top if rows.fields else None]):
            kept = row[: width if at < first else self.left]
            self.cells[at][: len(kept)] = kept
        places = [0, *accumulate(not rows.is_compact(depth) for depth in range(len(rows.fields)))]
        for at, depth, label in self._labels(rows):
            self.cells[self.top + at][places[depth]] = label
        for at, depth, label in self._labels(columns):
            self.cells[first + depth][self.left + at] = label
        figures = Figures(summaries, rows, columns)
        for cells, line in zip(self.cells[self.top :], rows.lines, strict=True) if pivot.measures else ():
            cells[self.left : self.left + len(columns.lines)] = [figures.at(line, other) for other in columns.lines]

    def _item(self, field: int, position: int) -> Label:
        value = self._pivot.value(field, position)
        if type(value) is float:
            code = self._styles.format_code(whole_number(self._pivot.fields[field], "numFmtId", 0))
            is_date = self._pivot.cache.fields[field].holds_dates
            return Formatted(field, value, "m/d/yyyy" if is_date and code == "General" else code, is_date)
        return Caption("blank") if value is None else value

    def items_of(self, axis: Axis, line: Line) -> list[tuple[int, Label]]:
        """Each with the depth of its field."""
        return [(at, self._item(axis.fields[at], each)) for at, each in enumerate(line.members) if each != SKIPPED]

    def _total(self, axis: Axis, line: Line) -> Label:
        depth = len(line.members)
        measure = self._pivot.value(MEASURES, line.measure) if MEASURES in axis.fields[depth:] else None
        if line.kind == "grand":
            own = self._pivot.root.get("grandTotalCaption")
            return (
                Caption("grand of measure", (measure,)) if measure else decode_units(own) if own else Caption("grand")
            )
        item = self._item(field := axis.fields[depth - 1], line.members[-1])
        if measure:
            if line.kind != "default":
                raise Unsupported("it has subtotals of its own choice for several values")
            return Caption("of measure", (item, measure))
        if own := self._pivot.fields[field].get("subtotalCaption"):
            return Caption("own", (item, decode_units(own)))
        return Caption(line.kind, (item,))

    def _labels(self, axis: Axis) -> Iterator[tuple[int, int, Label]]:
        """Each with its line and the depth of its field."""
        repeats = [
            field != MEASURES
            and not axis.is_compact(depth)
            and any(is_on(each, "fillDownLabels") for each in self._pivot.fields[field].iterfind("{*}extLst/*/*"))
            for depth, field in enumerate(axis.fields)
        ]
        before: tuple[int, ...] = ()
        for at, line in enumerate(axis.lines):
            shared, before = line.repeated(before), line.members
            if line.kind == "blank":
                continue
            yield from (
                (at, depth, item) for depth, item in self.items_of(axis, line) if depth >= shared or repeats[depth]
            )
            if line.kind != "data":
                yield at, max(len(line.members) - 1, 0), self._total(axis, line)
