"""Group records along the rows and columns of a summary, and aggregate each of its cells."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...values.cells import Cells, Ints, Scalar
from ...values.distinct import groups
from ...values.environment import pool
from ...values.errors import CALC, VALUE, Fail
from ...values.sorting import distinct_rows, sorted_order
from ..declaring.frame import Lambda
from ..declaring.operands import first_value


class Group(NamedTuple):
    """The records that agree with `record` in their first `level` fields. Level 0 is all records."""

    level: int
    record: int

    @property
    def parent(self) -> Group:
        return Group(max(self.level - 1, 0), self.record)


EVERYTHING = Group(0, 0)
_NO_RECORDS = np.empty(0, np.intp)


class Headings:
    """The fields that head the rows, or the columns. It may have none."""

    def __init__(self, fields: Cells, total_depth: int | None) -> None:
        self.fields, self.depth = fields, fields.shape[1]
        self.total_depth = 1 if total_depth is None else total_depth
        if abs(self.total_depth) > max(self.depth, 1):
            raise Fail(VALUE)
        self.firsts, self.codes = [np.zeros(1, np.intp)], [np.zeros(len(fields), np.intp)]
        """For each level, the first record of each group, and the group of each record."""
        for level in range(1, self.depth + 1):
            firsts, codes = distinct_rows(fields[:, :level])
            self.firsts.append(firsts)
            self.codes.append(codes)
        self.leaves = [Group(self.depth, record) for record in self.firsts[-1].tolist()]

    def code(self, group: Group) -> int:
        return self.codes[group.level].item(group.record)

    def sort(self, sort_order: list[int], results: Cells, hierarchy: bool) -> None:
        """Sort the leaves by columns, numbered through the fields and then the leaves' `results`."""
        table = np.hstack([self.fields[self.firsts[-1]], results])
        keys = [*sort_order, *range(1, self.depth + 1)]
        if hierarchy:
            # Outer fields go first whatever the order asked for, so that their groups stay together.
            keys.sort(key=lambda key: min(abs(key), self.depth))
        if keys:
            order = sorted_order((table[:, abs(key) - 1], 1 if key > 0 else -1) for key in keys)
            self.leaves = [self.leaves[at] for at in order.tolist()]

    def lines(self) -> list[Group]:
        """The leaves, with the totals and subtotals among them."""
        above = self.total_depth < 0
        leaves = self.leaves if above else self.leaves[::-1]
        levels = range(min(abs(self.total_depth), self.depth))
        lines: list[Group] = []
        totalled = set()
        for leaf in leaves:
            for total in (Group(level, leaf.record) for level in levels):
                if (key := (total.level, self.code(total))) not in totalled:
                    totalled.add(key)
                    lines.append(total)
            lines.append(leaf)
        return lines if above else lines[::-1]

    def labels(self, group: Group) -> list[Scalar]:
        """A label for each field. Text is spelled as in the first record that has it."""
        labels = [
            pool().unbox(self.fields.item(self.firsts[level][self.code(Group(level, group.record))], level - 1))
            for level in range(1, group.level + 1)
        ] or ["Grand Total" if abs(self.total_depth) > 1 else "Total"]
        return [*labels, *[""] * self.depth][: self.depth]


class Summary:
    """Aggregates the values of the records that a row and a column have in common."""

    def __init__(self, rows: Headings, columns: Headings, values: Cells, relative_to: int) -> None:
        self.rows, self.columns, self.values, self.relative_to = rows, columns, values, relative_to
        self._members: dict[tuple[int, int], dict[int, Ints]] = {}

    def members(self, row: Group, column: Group) -> Ints:
        levels, width = (row.level, column.level), len(self.columns.firsts[column.level])
        if levels not in self._members:
            labels = self.rows.codes[row.level] * width + self.columns.codes[column.level]
            self._members[levels] = {labels.item(records[0]): records for records in groups(labels)}
        return self._members[levels].get(self.rows.code(row) * width + self.columns.code(column), _NO_RECORDS)

    def _whole(self, row: Group, column: Group) -> tuple[Group, Group]:
        """What a function of two arguments, such as PERCENTOF, compares a cell with."""
        totals = (EVERYTHING, column), (row, EVERYTHING), (EVERYTHING, EVERYTHING)
        return (*totals, (row, column.parent), (row.parent, column))[self.relative_to]

    def aggregate(self, row: Group, column: Group, function: Lambda, value: int) -> Scalar:
        records = self.members(row, column)
        if not len(records):
            return ""
        subsets = [records]
        if 1 not in function.counts:
            subsets.append(self.members(*self._whole(row, column)))
        result = function.call([self.values[subset, value][:, None] for subset in subsets])
        if type(result) is Lambda:
            return CALC
        # Excel refuses any array, even of one element.
        return VALUE if type(result) is np.ndarray else first_value(result)
