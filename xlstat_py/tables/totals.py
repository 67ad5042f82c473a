"""Rows that sum up a table and are not part of its data. Their labels, their numbers or their formulas show it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..values.cells import Cells
from .table import Dataset, Kind, RowsRead

_TOTAL = (
    r"(grand |sub-?)?totals?|total (général|general|geral)|tot(ale|aal|alt)|sum|summe|somme|gesamt\w*|insgesamt"
    r"|ergebnis|razem|ogółem|celkem|összesen|toplam|yhteensä|итого|всего|[合总總小共累][计計]|总和|汇总"
)
_STATISTIC = (
    r"mean|average|avg|median|(std?\.?|standard) ?(dev|err)\w*|stdevp?|varp|variance|skewness|kurtosis|mittelwert"
    r"|durchschnitt|standardabweichung|moyenne|écart.type|promedio|gemiddelde|średnia|среднее|平均[值数分]?|均值"
    r"|中位数|方差|标准差"
)
# These also name people, places and scenarios, so the numbers have to bear them out.
_DOUBTFUL = r"s[uo]mm?a|all|overall|m(in|ax)(imum)?|count|n|s\.?[de]|std|var|cv|range|mode|m[eé]dia|计数|最[大小]值"
_IS_TOTAL, _IS_STATISTIC, _MAY_BE_SUMMARY = (
    re.compile(rf"({words}) ?(\(.*\))?\.?", re.IGNORECASE)
    for words in (_TOTAL, _STATISTIC, f"{_STATISTIC}|{_DOUBTFUL}")
)
_WITH_TOTAL = re.compile(rf"(?<![a-z])({_TOTAL})(?![a-z])", re.IGNORECASE)
_SUBTOTAL = re.compile(r"sub-?total|zwischensumme|小[计計]", re.IGNORECASE)
_DIGITS = re.compile("[0-9]+")
_MOST_SUMMARY_ROWS, _FEW_ROWS = 15, 2
_BARELY = 1e-9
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
    # In 1, 2, 4, 8 each number comes close to the sum of those before it.
    doubles = abs(terms[:-1].sum() - terms[-1]) <= slack and terms.sum() != number
    if abs(terms.sum() - number) > slack or doubles:
        return 0
    of_one_sign = (terms > 0).all() or (terms < 0).all()
    # 1, 2, 3 is a sequence, whatever it is multiplied by, so two terms count only beside a label.
    return _BARELY if len(terms) == 2 else len(f"{abs(number) / place:.0f}") + of_one_sign * (len(terms) - 2)


def _equals_any(statistics: Sequence[Callable[[Cells], Any]], number: float, others: Cells) -> bool:
    others = others[np.isfinite(others)]
    slack = min(_last_place(number) / 2, 1e-3 * abs(number))
    return len(others) > 1 and np.ptp(others) > 0 and any(abs(number - each(others)) <= slack for each in statistics)


_is_mean = partial(_equals_any, [np.mean])
_is_statistic = partial(_equals_any, [np.mean, np.min, np.max, len, partial(np.std, ddof=1), partial(np.var, ddof=1)])


class Totals:
    def __init__(self, table: Dataset, rows_read: RowsRead) -> None:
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
                spellings = (text := label.strip().rstrip(":： ")), "".join(text.split())
                # A word that recurs is a category, as "Average" is among ratings.
                if any(map(words.fullmatch, spellings)) and column.values.count(label) == 1:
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
        if self._is_labelled(row, _IS_TOTAL) or (row > _FEW_ROWS and self._is_labelled(row, _IS_STATISTIC)):
            return True
        if 2 * sum(self._has_total_formula(row, at, data) for at in numbers) >= len(numbers):
            return True
        pairs = [(number, self._numeric[at][data.start : data.stop]) for at, number in numbers.items()]
        sums = [evidence for pair in pairs if (evidence := _sum_evidence(*pair))]
        if 2 * len(sums) >= len(pairs) and sum(sums) >= _NO_ACCIDENT:
            return True
        label = self._labels[row] if self._labels else None
        if self._stands_out(row, data):
            return label is not None or 2 * len(sums) >= len(pairs) or all(_is_mean(*pair) for pair in pairs)
        if self._is_labelled(row, _MAY_BE_SUMMARY) or (isinstance(label, str) and _WITH_TOTAL.search(label)):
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
        is_set_off = self._stands_out(row, data) or self._is_labelled(row, _MAY_BE_SUMMARY)
        return is_sparse or is_set_off or self._sums_up(row, data)

    def first_subtotal(self) -> int | None:
        """A row amid the data that is called a subtotal, or is called a total and is the sum of the rows above."""
        texts = {row: label for row, label in enumerate(self._labels or []) if isinstance(label, str)}
        # Most labels differ only in their digits, and tell nothing by them.
        stems = "\n".join(set(_DIGITS.sub("0", "\0".join(texts.values())).split("\0")))
        for row, label in texts.items() if _SUBTOTAL.search(stems) or _WITH_TOTAL.search(stems) else ():
            if _SUBTOTAL.search(label) or (_WITH_TOTAL.search(label) and self._adds_up(row)):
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
