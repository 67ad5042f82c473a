"""Tell what a column is for, from its header and its values."""

from __future__ import annotations

import re

import numpy as np

from ..tables import Column, Kind, are_row_numbers
from ..values.cells import Cells
from .levels import MOST_LEVELS, levels_of

_CODE = re.compile(
    r"(^| )(ids?|uid|code|zip|zipcode|postcode|fips|sku|isbn)$|^id |(代码|编码|编号|序号|学号|工号|邮编|[^a-z]id)$"
)
_COUNTER = re.compile(
    r"(row ?)?(label|index|names?|number)|(.* )?(no|nr)|#|row|obs|case|order|subject|respondent|participant"
    r"|[a-z]id|(order|invoice|account|serial|phone|case|customer) number|样本号?"
)
_UNIT = re.compile(r"individual|person|patient|respondent|participant|student|household|firm|个体|受访者")
_FEWEST_UNITS = 12
"""Fewer different numbers under such a header may be a size or a count."""
_YEAR = re.compile(r"((fiscal|calendar|survey) )?(year|yr)|fy|jahr|année|año|年份?|年度")
_DATE = re.compile(r"(?<![a-z])(date|datum|fecha)(?![a-z])|日期|^(day|month)$")
_UNNAMED = re.compile(r"Column [A-Z]+|Unnamed: 0")


def _words(column: Column) -> str:
    """CustomerID and customer_id both give "customer id"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_.\s-]+", " ", column.name).strip().lower()


def _numbers(column: Column) -> Cells:
    return column.numbers[np.isfinite(column.numbers)]


def is_identifier(column: Column, is_first: bool) -> bool:
    """`is_first` says that it leads a table that has a header, where a saved index stands."""
    numbers, words = _numbers(column), _words(column)
    if _UNNAMED.fullmatch(column.name):
        return is_first and are_row_numbers(numbers)
    if (numbers != numbers.round()).any():
        return False
    if _CODE.search(words) or (words.endswith("id") and len(numbers) > 9 and (np.diff(numbers) > 0).all()):
        return True
    if _UNIT.fullmatch(words) and len(np.unique(numbers)) >= _FEWEST_UNITS:
        return True
    return bool(_COUNTER.fullmatch(words)) and (words == "subject" or len(np.unique(numbers)) == len(numbers))


def holds_years(column: Column) -> bool:
    numbers = _numbers(column)
    return bool(_YEAR.fullmatch(_words(column)) and ((numbers >= 1000) & (numbers <= 2500) & (numbers % 1 == 0)).all())


def holds_dates(column: Column) -> bool:
    """Dates that have lost their format, as in 45292 or 20240101."""
    numbers, spans = _numbers(column), ((10_000, 80_000), (19_000_101, 21_001_231))
    return bool(_DATE.search(column.name.lower())) and any(
        ((numbers >= low) & (numbers <= high)).all() for low, high in spans
    )


def tells_rows_apart(column: Column, rows: int) -> bool:
    """A few namesakes are allowed."""
    return len(set(column.values) - {None}) >= 0.9 * rows


def holds_groups(column: Column) -> bool:
    if column.kind is not Kind.TEXT or len(set(column.values)) > 10 * MOST_LEVELS:
        return False
    levels = levels_of(column)
    return 2 <= len(levels.values) <= min(MOST_LEVELS, int(np.count_nonzero(levels.codes)) - 1)
