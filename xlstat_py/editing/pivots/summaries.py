"""Sums, counts and the other summaries of a pivot table's records, for any choice of items."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ...engine.evaluator import Evaluator
from ...model.blocks import Block, Mode
from ...model.sheet import Sheet
from ...syntax.addresses import Rect, cell_name
from ...syntax.parser import parse_stored
from ...values.cells import (
    BLANK_CELL,
    ERROR_CELLS,
    Cells,
    Ints,
    Mask,
    Scalar,
    is_blank,
    is_error,
    is_number,
    tidy_cells,
)
from ...values.comparison import fold
from ...values.distinct import factorize
from ...values.environment import pool
from ...values.errors import DIV0
from .definitions import Definition
from .sources import Unsupported

Choice: TypeAlias = dict[int, int]
"""An item of each of some fields."""
_FIELD_NAME = re.compile(r""""(?:[^"]|"")*"|'((?:[^']|'')+)'|(?<![\w.#])([^\W\d][\w.]*+)(?!\()""")


def summarized(function: str, cells: Cells, groups: Ints, count: int) -> Cells:
    """For each group. One that has only blanks stays blank, and an error spoils all but a count."""
    filled, numbers = np.bincount(groups[~is_blank(cells)], minlength=count), is_number(cells)
    values, owners = cells[numbers], groups[numbers]
    sizes, sums = np.bincount(owners, minlength=count), np.bincount(owners, values, count).astype(float)
    if function in ("count", "countNums"):
        return np.where(filled, filled if function == "count" else sizes, BLANK_CELL)
    with np.errstate(all="ignore"):
        if function == "sum":
            results = sums
        elif function == "average":
            results = np.where(sizes, sums / sizes, ERROR_CELLS[DIV0])
        elif function in ("max", "min", "product"):
            fold_in, start = {"max": (np.maximum, -np.inf), "min": (np.minimum, np.inf)}.get(
                function, (np.multiply, 1.0)
            )
            fold_in.at(results := np.full(count, start), owners, values)
            results[sizes == 0] = 0.0
        elif function in ("var", "varp", "stdDev", "stdDevp"):
            freedom = sizes - (not function.endswith("p"))
            spread = np.bincount(owners, (values - (sums / sizes)[owners]) ** 2, count) / freedom
            results = np.where(freedom > 0, spread if "var" in function else np.sqrt(spread), ERROR_CELLS[DIV0])
        else:
            raise Unsupported(f"it summarizes by {function!r}")
        results = tidy_cells(results)
    errors = is_error(cells).nonzero()[0]
    spoilt, firsts = np.unique(groups[errors], return_index=True)
    results[spoilt] = cells[errors[firsts]]
    return np.where(filled, results, BLANK_CELL)


class Summaries:
    """Of the records that are `kept`."""

    def __init__(self, pivot: Definition, kept: Mask, evaluator: Evaluator) -> None:
        self.pivot, self.kept, self._evaluator = pivot, kept, evaluator
        self._groups: dict[tuple[int, ...], tuple[dict[tuple[int, ...], int], Ints]] = {}
        self._results: dict[tuple[tuple[int, ...], int, str], list[Scalar]] = {}
        self._measures = [(int(each.get("fld", 0)), each.get("subtotal", "sum")) for each in pivot.measures]

    def groups(self, fields: tuple[int, ...]) -> tuple[dict[tuple[int, ...], int], Ints]:
        """The number of each combination of items that occurs, and each kept record's."""
        if fields not in self._groups:
            columns = [self.pivot.positions(field)[self.kept] for field in fields]
            examples, codes = factorize(columns or [np.zeros(np.count_nonzero(self.kept), np.intp)])
            keys = zip(*[c[examples].tolist() for c in columns], strict=True) if fields else [()] * len(examples)
            self._groups[fields] = {key: at for at, key in enumerate(keys)}, codes
        return self._groups[fields]

    def of(self, choice: Choice, measure: int, function: str = "") -> Scalar:
        fields, (source, own) = tuple(choice), self._measures[measure]
        key = fields, source, function or own
        if key not in self._results:
            self._results[key] = pool().unbox_all(self._cells(*key))
        return self._results[key][self.groups(fields)[0].get(tuple(choice.values()), -1)]

    def _cells(self, fields: tuple[int, ...], source: int, function: str) -> Cells:
        """For each group, and last for a choice that has no records."""
        self.pivot.require(source)
        field, (keys, groups) = self.pivot.cache.fields[source], self.groups(fields)
        if field.formula:
            return self._calculated(field.formula, lambda other: self._cells(fields, other, "sum"), len(keys) + 1)
        cells = field.cells
        if cells is None:
            if field.codes is None:
                raise Unsupported(f"its field {field.name!r} has no data")
            cells = pool().box_all(field.items)[field.codes]
        return summarized(function, cells[self.kept], groups, len(keys) + 1)

    def _calculated(self, formula: str, sums: Callable[[int], Cells], count: int) -> Cells:
        """A calculated field's formula works on the sums of other fields, which get a column each on a spare sheet."""
        places = {fold(field.name): at for at, field in enumerate(self.pivot.cache.fields)}
        sheet, used = Sheet("", pool()), list[int]()

        def reference(match: re.Match[str]) -> str:
            name = fold((match[1] or "").replace("''", "'") or match[2] or "")
            if name not in places:
                return match[0]
            used.append(places[name])
            return cell_name(0, len(used))

        shape = parse_stored(_FIELD_NAME.sub(reference, formula))
        sheet.store.cover(Rect(0, 0, count, len(used) + 1))
        for col, field in enumerate(used, 1):
            cells = sums(field)
            sheet.store.put(sheet.store.addresses(np.arange(count), col), np.where(is_blank(cells), 0.0, cells))
        block = Block(0, sheet, Rect(0, 0, count, 1), shape, shape.params_at(0, 0), Mode.PLAIN)
        return np.array([self._evaluator.cell(block, row, 0) for row in range(count)])
