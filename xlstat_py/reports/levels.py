"""The groups that a column sorts its rows into."""

from __future__ import annotations

from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from ..tables import Column, Kind
from ..tables.numerals import is_missing
from ..values.cells import Ints, Scalar
from ..values.errors import ExcelError

MOST_LEVELS = 30
_ANSWERS = {"none", "nil", "无"}
"""Among numbers these mark a gap, but among words they are a group like any other."""
_YES = {"yes", "y", "true", "t", "是", "有", "ja", "oui", "si", "sí"}


class Levels(NamedTuple):
    """In order of first appearance. Letter case and stray spaces make no difference."""

    values: list[Scalar]
    codes: Ints
    """Each row's level, counted from 1, and 0 where it has none."""
    markers: list[str]
    """The texts in the column that stand for a missing value."""

    @property
    def names(self) -> list[str]:
        return list(map(_spelled, self.values))

    @property
    def lookalikes(self) -> list[str]:
        """Levels that differ only in a last full stop, or in the width or the encoding of their letters."""
        forms = [normalize("NFKC", name).casefold().strip(" .。") for name in self.names]
        return [f"“{name}”" for name, form in zip(self.names, forms, strict=True) if forms.count(form) > 1]

    @property
    def event(self) -> int:
        """Which of two levels a logistic regression explains: the larger number, or a yes, or else the second."""
        first, second = self.values
        if isinstance(first, float) and isinstance(second, float):
            return int(second > first)
        return int(_spelled(first).lower() not in _YES)


def _spelled(value: Scalar) -> str:
    if value is None or isinstance(value, ExcelError):
        return ""
    return f"{value:.15g}" if isinstance(value, float) else " ".join(filter(None, str(value).split(" ")))


def levels_of(column: Column) -> Levels:
    values = column.values
    if column.kind is Kind.NUMBERS:
        values = [value if isinstance(value, float) else None for value in values]
    keys = [_spelled(value).lower() for value in values]
    firsts = dict(zip(reversed(keys), reversed(values), strict=True))
    markers = [key for key in firsts if is_missing(key) and key not in _ANSWERS]
    numbers = {key: at for at, key in enumerate((k for k in dict.fromkeys(keys) if k and k not in markers), 1)}
    return Levels([firsts[key] for key in numbers], np.array([numbers.get(key, 0) for key in keys]), markers)
