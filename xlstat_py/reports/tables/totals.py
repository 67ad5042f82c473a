"""Rows that sum up a table and are not part of its data. Their labels, their numbers or their formulas show it."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import cached_property

import numpy as np

from ...values.cells import Cells
from .table import Kind, RowsRead, Table

_TOTAL = (
    r"(grand |sub-?)?totals?|total (général|general|geral)|tot(ale|aal|alt)|sum|summe|somme|gesamt\w*|insgesamt"
    r"|ergebnis|razem|ogółem|celkem|összesen|toplam|yhteensä|итого|всего|[合总總小共累][计計]|总和|汇总"
)
_STATISTIC = (
    r"mean|average|avg\.?|median|m(in|ax)imum|(std?\.?|standard) ?(dev\w*|err\w*)\.?|stdevp?|varp|variance|skewness"
    r"|kurtosis|mittelwert|durchschnitt|standardabweichung|moyenne|écart.type|promedio|gemiddelde|średnia|среднее"
    r"|平均[值数分]?|均值|中位数|方差|标准差|最[大小]值"
)
_ALSO_NAMES = r"s[uo]mm?a|all|overall|min|max|count|n|s\.?[de]\.?|std|var|cv|range|mode|m[eé]dia|计数"
_LABEL = r"({}) ?(\(.*\))?\.?"
_SURE = re.compile(_LABEL.format(f"{_TOTAL}|{_STATISTIC}"), re.IGNORECASE)
_POSSIBLE = re.compile(_LABEL.format(_ALSO_NAMES), re.IGNORECASE)
_WITH_TOTAL = re.compile(rf"(?<![a-z])({_TOTAL})(?![a-z])", re.IGNORECASE)
_SUBTOTAL = re.compile(r"sub-?total|zwischensumme|小[计計]", re.IGNORECASE)
_MOST_SUMMARY_ROWS = 15
_NO_ACCIDENT = 4
"""So many digits, or as good, do not agree by chance."""


def _last_place(number: float) -> float:
    """The unit of its last digit that is not 0."""
    return 10.0 ** int(Decimal(f"{number:.12g}").normalize().as_tuple().exponent)


def _sum_evidence(number: float, others: Cells) -> float:
    """About how many digits agree if the number is the sum of the others, and otherwise 0."""
    terms = others[np.isfinite(others) & (others != 0)]
    if len(terms) < 2 or not number:
        return 0
    place = _last_place(number)
    # A file often holds rounded figures and the total of the unrounded ones.
    slack = min(min(place, 1) * len(terms) ** 0.5, 1e-3 * abs(number))
    doubles = abs(terms[:-1].sum() - terms[-1]) <= slack and terms.sum() != number
    if abs(terms.sum() - number) > slack or doubles:
        return 0
    of_one_sign = (terms > 0).all() or (terms < 0).all()
    # 1, 2, 3 is a sequence and no sum, whatever it is multiplied by.
    return 1e-9 if len(terms) == 2 else len(f"{abs(number) / place:.0f}") + of_one_sign * (len(terms) - 2)


def _is_statistic(number: float, others: Cells) -> bool:
    others = others[np.isfinite(others)]
    if len(others) < 2 or not np.ptp(others):
        return False
    slack = min(_last_place(number) / 2, 1e-3 * abs(number))
    known = [others.mean(), others.min(), others.max(), len(others), others.std(ddof=1), others.var(ddof=1)]
    return any(abs(number - each) <= slack for each in known)


class Totals:
    def __init__(self, table: Table, rows_read: RowsRead) -> None:
        self._table, self._rows_read, columns = table, rows_read, table.columns
        self._numeric = {at: column.numbers for at, column in enumerate(columns) if column.kind is Kind.NUMBERS}
        self._columns, self._height = columns, len(columns[0].values)
        self._labels = next((column.values for column in columns if column.kind in (Kind.TEXT, Kind.DATES)), None)

    def _numbers(self, row: int) -> dict[int, float]:
        return {at: numbers.item(row) for at, numbers in self._numeric.items() if np.isfinite(numbers[row])}

    def _is_labelled(self, row: int, words: re.Pattern[str]) -> bool:
        for at, column in enumerate(self._columns):
            label = column.values[row]
            if isinstance(label, str) and (at < 2 or column.values is self._labels):
                text = label.strip().rstrip(":： ")
                # A word that recurs is a category, as "Average" is among ratings.
                if (words.fullmatch(text) or words.fullmatch("".join(text.split()))) and column.values.count(
                    label
                ) == 1:
                    return True
        return False

    def _stands_out(self, row: int, data: range) -> bool:
        """Whether it alone has no label, or a label that ends in a colon."""
        form = _label_form(self._labels[row]) if self._labels else ""
        return bool(form) and form not in map(_label_form, (self._labels or [])[data.start : data.stop])

    def _has_total_formula(self, row: int, at: int, data: range) -> bool:
        rows = self._table.rows
        read = self._rows_read(int(rows[row]), self._columns[at].position)
        return len(data) > 1 and read.start <= rows[data[0]] and read.stop > rows[data[-1]]

    def _sums_up(self, row: int, data: range) -> bool:
        numbers = self._numbers(row)
        if not numbers or not data:
            return False
        if self._is_labelled(row, _SURE):
            return True
        if 2 * sum(self._has_total_formula(row, at, data) for at in numbers) >= len(numbers):
            return True
        pairs = [(number, self._numeric[at][data.start : data.stop]) for at, number in numbers.items()]
        sums = [evidence for pair in pairs if (evidence := _sum_evidence(*pair))]
        if 2 * len(sums) >= len(pairs) and sum(sums) >= _NO_ACCIDENT:
            return True
        label = self._labels[row] if self._labels else None
        if self._stands_out(row, data):
            return label is not None or bool(sums) or all(_is_statistic(*pair) for pair in pairs)
        if self._is_labelled(row, _POSSIBLE) or (isinstance(label, str) and _WITH_TOTAL.search(label)):
            return 2 * max(len(sums), sum(_is_statistic(*pair) for pair in pairs)) > len(pairs)
        return False

    def data_rows(self) -> range:
        """The rows without the totals at either end, and without what sets those off or follows them."""
        end = self._height
        for row in range(max(1, end - _MOST_SUMMARY_ROWS), end):
            data = range(row)
            if self._sums_up(row, data) and all(self._may_follow(later, data) for later in range(row + 1, end)):
                end = row
                while end > 1 and all(column.values[end - 1] is None for column in self._columns):
                    end -= 1
                break
        return range(int(self._sums_up(0, range(1, end))), end)

    def _may_follow(self, row: int, data: range) -> bool:
        is_sparse = 2 * len(self._numbers(row)) < len(self._numeric) or not self._numbers(row)
        return is_sparse or self._is_labelled(row, _POSSIBLE) or self._sums_up(row, data)

    def first_subtotal(self) -> int | None:
        """A row amid the data that is called a subtotal, or is called a total and is the sum of the rows above."""
        for row, label in enumerate(self._labels or []):
            if isinstance(label, str) and (
                _SUBTOTAL.search(label) or (_WITH_TOTAL.search(label) and self._adds_up(row))
            ):
                return row
        return None

    @cached_property
    def _running(self) -> dict[int, Cells]:
        return {at: np.nancumsum(numbers) for at, numbers in self._numeric.items()}

    def _adds_up(self, row: int) -> bool:
        numbers = self._numbers(row)
        sums = [np.isclose(self._running[at][row - 1], numbers[at], 1e-3, 0) for at in numbers]
        return row > 0 and 2 * sum(sums) > len(sums)


def _label_form(label: object) -> str:
    return "none" if label is None else "colon" if str(label).rstrip().endswith((":", "：")) else ""
