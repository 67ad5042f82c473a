"""The options of a report, checked and in one form, whether they were typed, passed or remembered."""

from __future__ import annotations

import csv
import re
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

from ..tables import Dataset, Note
from ..values.errors import InputError
from .labels import FONTS

MOST_CLUSTERS, MOST_SPARE = 20, 100_000
_LISTS, _SINGLES = ("columns", "exclude", "scale"), ("y", "labels", "by")


class Choices(NamedTuple):
    """Columns are given by their exact names."""

    columns: Sequence[str] = ()
    exclude: Sequence[str] = ()
    scale: Sequence[str] = ()
    y: str = ""
    labels: str = ""
    by: str = ""
    only: Sequence[str] = ()
    keep: str | int | float = 0.95
    """"kaiser", a number of components, or a share of the variance."""
    rotate: bool = False
    clusters: int = 0
    spare: int = 0
    population: bool = False
    covariance: bool = False
    lang: str = "en"


def choose(table: Dataset, given: Mapping[str, Any], remembered: Mapping[str, Any], notes: list[Note]) -> Choices:
    """What is `given` overrides what is `remembered`, and empty text stands for an option's default."""
    chosen = {key: value for key, value in remembered.items() if key in Choices._fields and key not in given}
    if "columns" in given:
        chosen.pop("exclude", None)
    present = {column.name for column in table.columns}
    for key in (*_LISTS, *_SINGLES):
        names = [name for name in (chosen.get(key, ()) if key in _LISTS else [chosen.get(key)]) if name]
        for name in (name for name in names if name not in present):
            notes.append(Note("--{option} named {name} last time, which is no longer a column.", option=key, name=name))
        names = [name for name in names if name in present]
        if key in given and not _is_empty(given[key]):
            names = _column_names(table, given[key]) if key in _LISTS else [table.column(str(given[key])).name]
        chosen[key] = names if key in _LISTS else "".join(names)
    chosen |= {key: given[key] for key in given.keys() - {*_LISTS, *_SINGLES} if not _is_empty(given[key])}
    choices = Choices(**chosen)
    if choices.lang not in FONTS:
        raise InputError(f"there is no language {choices.lang!r}; choose from {', '.join(FONTS)}")
    parts = choices.only.split(",") if isinstance(choices.only, str) else choices.only
    return choices._replace(
        only=[part.strip().lower().replace("standardised", "standardized") for part in parts],
        keep=_rule(choices.keep),
        clusters=_count("clusters", choices.clusters, 2, MOST_CLUSTERS),
        spare=_count("spare", choices.spare, 1, MOST_SPARE),
        **{key: bool(getattr(choices, key)) for key in ("rotate", "population", "covariance")},  # type: ignore[arg-type]
    )


def _is_empty(value: object) -> bool:
    return isinstance(value, str) and not value


def _count(option: str, value: Any, least: int, most: int) -> int:
    if not isinstance(value, Integral) or (value and not least <= int(value) <= most):
        raise InputError(f"--{option} takes a whole number from {least} to {most:,}, or 0 for none, not {value!r}")
    return int(value)


def _rule(keep: object) -> str | int | float:
    text = str(keep).strip().lower()
    if text == "kaiser":
        return text
    if text.isdecimal() and int(text):
        return int(text)
    if found := re.fullmatch(r"(\d*[.,]?\d+) ?([%％]?)", text):
        share = float(found[1].replace(",", ".")) / (100 if found[2] else 1)
        if 0 < share <= 1:
            return share
    raise InputError(f"--keep takes kaiser, a number of components or a share such as 80%, not {keep!r}")


def _column_names(table: Dataset, columns: Any) -> list[str]:
    """From names, letters, and spans of either such as B:Z."""
    names = [column.name for column in table.columns]
    if isinstance(columns, str):
        line = " ".join(columns.replace("，", ",").splitlines())
        columns = [columns] if columns in names else next(csv.reader([line], skipinitialspace=True))
    return list(dict.fromkeys(column.name for typed in columns for column in table.span(str(typed))))
