"""The layout of a sheet's pivot tables, from their definitions and the fields of their caches."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import NamedTuple

from ..syntax.address_text import required_range
from ..values.cells import Scalar
from ..values.environment import current
from ..values.errors import ERRORS_BY_TEXT, REF, ExcelError, Uncalculable
from .document.parts import Parts
from .document.trees import Element, is_on
from .document.units import decode_units
from .pivots import Pivot, PivotField, PivotLine

MEASURES = -2
"""Stands among an axis's fields for the list of data fields."""
SKIPPED = 1048832
"""Stands among a line's members for a field that is collapsed."""
_NUMBERED_GROUPS = ("months", "quarters", "days")


class Line(NamedTuple):
    """A row or a column, as the definition lists it (ECMA-376 Part 1, 18.10.1.44)."""

    members: tuple[int, ...]
    """The position of an item in each of the axis's first fields."""
    kind: str
    measure: int

    def repeated(self, before: tuple[int, ...]) -> int:
        """How many members it shares with the line before. The last is always its own."""
        pairs = zip(self.members[:-1], before, strict=False)
        return next((at for at, (a, b) in enumerate(pairs) if a != b), min(len(self.members[:-1]), len(before)))


def read_pivots(parts: Parts, sheet_part: str) -> list[Pivot]:
    try:
        return [
            _pivot(parts.tree(part), parts.tree(cache), current().date1904)
            for part in parts.related(sheet_part, "pivotTable")
            for cache in parts.related(part, "pivotCacheDefinition")[:1]
        ]
    except (ValueError, IndexError) as error:
        raise Uncalculable(f"a pivot table cannot be read: {error}", REF) from None


def _pivot(root: Element, cache: Element, date1904: bool) -> Pivot:
    shown = root.findall("{*}pivotFields/{*}pivotField")
    cached = cache.iterfind("{*}cacheFields/{*}cacheField")
    fields = [_field(field, source, date1904) for field, source in zip(shown, cached, strict=False)]
    location = root.findall("{*}location")[0]
    rect = required_range(location.get("ref", ""))
    filter_rows = int(location.get("rowPageCount", 0))
    pages = root.iterfind("{*}pageFields/{*}pageField[@item]")
    return Pivot(
        rect._replace(top=max(0, rect.top - filter_rows - bool(filter_rows))),
        fields,
        [
            [decode_units(measure.get("name", "")), *fields[int(measure.get("fld", 0))].names]
            for measure in root.iterfind("{*}dataFields/{*}dataField")
        ],
        {int(page.get("fld", 0)): int(page.get("item")) for page in pages},
        _lines(root, "row", rect.top + int(location.get("firstDataRow", 0)), rect.bottom),
        _lines(root, "col", rect.left + int(location.get("firstDataCol", 0)), rect.right),
    )


def _field(field: Element, source: Element, date1904: bool) -> PivotField:
    names = [decode_units(name) for name in (field.get("name"), source.get("name")) if name]
    # A field of a data model is `[Table].[Field].[Field]`, and formulas leave out the last part.
    names += [name.rpartition(".[")[0] for name in names if name.count("].[") == 2]
    values = source.findall("{*}fieldGroup/{*}groupItems/*") or source.findall("{*}sharedItems/*")
    grouping = source.find("{*}fieldGroup/{*}rangePr")
    items: list[list[Scalar]] = []
    for item in field.iterfind("{*}items/{*}item"):
        items.append([decode_units(item.get("n"))] if item.get("n") else [])
        if (index := int(item.get("x", -1))) in range(len(values)):
            value = cached_value(values[index], date1904)
            items[-1] += ["(blank)" if value is None else str(value) if isinstance(value, ExcelError) else value]
            items[-1] += _group_numbers(grouping, index, len(values))
    return PivotField(names, items)


def day_zero(date1904: bool) -> datetime:
    """A cache counts plain days, without the 29 February 1900 of a sheet."""
    return datetime(1904, 1, 1) if date1904 else datetime(1899, 12, 30)


def cached_date(text: str, date1904: bool) -> float:
    return (datetime.fromisoformat(text).replace(tzinfo=None) - day_zero(date1904)) / timedelta(1)


def cached_value(item: Element, date1904: bool) -> Scalar:
    kind, text = item.tag.rpartition("}")[2], decode_units(item.get("v", ""))
    if kind == "d":
        return cached_date(text, date1904)
    if kind == "b":
        return is_on(item, "v")
    if kind == "e":
        return ERRORS_BY_TEXT.get(text, ExcelError.UNKNOWN)
    return float(text) if kind == "n" else None if kind == "m" else text


def _group_numbers(grouping: Element, index: int, count: int) -> list[Scalar]:
    """Months, quarters and days go by their number too, and a band of numbers by its start."""
    if grouping is None or not 0 < index < count - 1:
        return []
    if grouping.get("groupBy", "range") == "range":
        return [float(grouping.get("startNum", 0)) + (index - 1) * float(grouping.get("groupInterval", 1))]
    return [float(index)] if grouping.get("groupBy") in _NUMBERED_GROUPS else []


def axis_fields(root: Element, axis: str) -> list[int]:
    """`axis` is "row" or "col"."""
    return [int(field.get("x", 0)) for field in root.iterfind(f"{{*}}{axis}Fields/{{*}}field")]


def read_lines(root: Element, axis: str) -> list[Line]:
    """Each entry repeats the first `r` members of the one before it, and then lists its own."""
    lines, members = [], tuple[int, ...]()
    for entry in root.iterfind(f"{{*}}{axis}Items/{{*}}i"):
        kind = entry.get("t", "data")
        own = [int(member.get("v", 0)) for member in entry.iterfind("{*}x")]
        members = () if kind == "grand" else (*members[: int(entry.get("r", 0))], *own)
        lines.append(Line(members, kind, int(entry.get("i", 0))))
    return lines


def _lines(root: Element, axis: str, start: int, end: int) -> list[PivotLine]:
    fields, entries, lines = axis_fields(root, axis), read_lines(root, axis), []
    for position, (members, kind, measure) in enumerate(entries, start):
        if kind != "blank":
            items = {f: item for f, item in zip(fields, members, strict=False) if f != MEASURES and item != SKIPPED}
            is_heading = kind == "data" and len(members) < len(fields)
            lines.append(PivotLine(position, items, measure if MEASURES in fields else None, is_heading))
    return lines if entries else [PivotLine(end - 1, {}, None, False)]
