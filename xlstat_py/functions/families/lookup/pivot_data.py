"""GETPIVOTDATA, which reads the cells of a pivot table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from ....model.grids import Area
from ....model.pivots import Pivot, PivotField, PivotLine
from ....values.cells import Scalar
from ....values.coercion import to_text
from ....values.comparison import fold
from ....values.errors import REF, Fail
from ...algorithms.conditions.criterion import equality_key
from ...declaring.frame import Frame
from ...declaring.registry import function


def _name_key(name: str) -> str:
    return fold(" ".join(name.split()))


def _named(name: Scalar, candidates: Iterable[Sequence[str]]) -> list[int]:
    """The candidates that have this name. Those whose caption it is come first."""
    key = _name_key(to_text(name))
    keys = [list(map(_name_key, names)) for names in candidates]
    return sorted((at for at, names in enumerate(keys) if key in names), key=lambda at: keys[at].index(key))


def _item_key(value: Scalar) -> Scalar:
    if isinstance(value, str) and value.endswith("]") and ".&[" in value:
        value = value[:-1].rpartition(".&[")[2]
    return value if type(value) is float else equality_key(_name_key(to_text(value)) or "(blank)")


def _item_indexes(field: PivotField) -> dict[Scalar, int]:
    return {_item_key(value): at for at, values in reversed(list(enumerate(field.items))) for value in values}


def _narrowing(area: Area, pivot: Pivot, pairs: Sequence[Scalar]) -> dict[int, int]:
    """The item that is asked for in each field of the rows and columns."""
    wanted: dict[int, int] = {}
    shown = {field for line in (*pivot.rows, *pivot.columns) for field in line.items}
    for name, value in zip(pairs[::2], pairs[1::2], strict=True):
        fields = _named(name, (field.names for field in pivot.fields))
        field = next((each for each in fields if each in shown or each in pivot.filters), None)
        if field is None:
            raise Fail(REF)
        indexes = area.sheet.memo((pivot.rect, field), 0, partial(_item_indexes, pivot.fields[field]))
        item = indexes.get(_item_key(value))
        if item is None or (pivot.filters[field] if field not in shown else wanted.setdefault(field, item)) != item:
            raise Fail(REF)
    return wanted


def _lines_for(lines: list[PivotLine], wanted: dict[int, int], measure: int) -> list[PivotLine]:
    """The lines of exactly these items. An outer field need not be named if only one of its items fits."""
    fields = {field for line in lines for field in line.items}
    own = {field: item for field, item in wanted.items() if field in fields}
    fitting = [
        line
        for line in lines
        if line.measure in (None, measure)
        and own.items() <= line.items.items()
        and (not line.items or next(reversed(line.items)) in own)
    ]
    return fitting if all(line.items == fitting[0].items for line in fitting) else []


@function("GETPIVOTDATA", repeat=("str", "Scalar"), references=())
def getpivotdata(frame: Frame, data_field: str, pivot_table: Area, *fields_and_items: Scalar) -> Scalar:
    """The figure that a pivot table shows for a data field and some items of other fields."""
    sheet = pivot_table.sheet
    pivot = next((each for each in reversed(sheet.pivots()) if each.rect.overlap(pivot_table.rect)), None)
    measures = _named(data_field, pivot.measures) if pivot else []
    if pivot is None or not measures:
        raise Fail(REF)
    frame.host.reached(frame.block)
    wanted = _narrowing(pivot_table, pivot, fields_and_items)
    for row in _lines_for(pivot.rows, wanted, measures[0]):
        for column in _lines_for(pivot.columns, wanted, measures[0]):
            value = sheet.value(row.position, column.position)
            if value is not None or not (row.is_heading or column.is_heading):
                return 0.0 if value is None else value
    raise Fail(REF)
