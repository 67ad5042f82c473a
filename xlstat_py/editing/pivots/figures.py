"""What stands where a row and a column of a pivot table meet: a summary, or its relation to others."""

from __future__ import annotations

from collections.abc import Callable

from ...model.document.trees import is_on
from ...model.document.units import decode_units
from ...model.pivot_layouts import Line
from ...values.cells import Scalar
from ...values.coercion import typed_value
from ...values.errors import DIV0, NULL, ExcelError
from .axes import SUBTOTALS, Axis
from .sources import Unsupported
from .summaries import Choice, Summaries

_PREVIOUS, _NEXT = 1048828, 1048829


def _applied(operation: Callable[..., float], *values: Scalar) -> Scalar:
    if error := next((value for value in values if isinstance(value, ExcelError)), None):
        return error
    try:
        return operation(*[value or 0.0 for value in values])
    except ZeroDivisionError:
        return DIV0


def _share(part: Scalar, whole: Scalar) -> Scalar:
    return _applied(lambda a, b: a / b, part, whole)


class Figures:
    def __init__(self, summaries: Summaries, rows: Axis, columns: Axis) -> None:
        self._summaries, self._axes, self._pivot = summaries, (rows, columns), summaries.pivot
        root = self._pivot.root
        self._ways = [
            next(iter(each.xpath(".//@pivotShowAs")), each.get("showDataAs", "normal")) for each in self._pivot.measures
        ]
        self._for_blanks = _caption(root.get("missingCaption")) if is_on(root, "showMissing", True) else 0.0
        self._hides_errors, self._for_errors = is_on(root, "showError"), _caption(root.get("errorCaption"))
        self._siblings: dict[tuple[bool, tuple[int, ...]], list[int]] = {}

    def at(self, row: Line, column: Line) -> Scalar:
        rows, columns = self._axes
        if row in rows.empty or not self._ways:
            return None
        measure, function = row.measure or column.measure, SUBTOTALS.get(row.kind) or SUBTOTALS.get(column.kind, "")
        down, across = rows.choice(row.members), columns.choice(column.members)

        def of(choice: Choice) -> Scalar:
            return self._summaries.of(choice, measure, function)

        value, way = of(down | across), self._ways[measure]
        if way in ("percentOfTotal", "percentOfRow", "percentOfCol"):
            value = _share(value, of({"percentOfRow": down, "percentOfCol": across}.get(way, {})))
        elif way == "percentOfParentRow":
            value = _share(value, of(dict(list(down.items())[:-1]) | across))
        elif way == "percentOfParentCol":
            value = _share(value, of(down | dict(list(across.items())[:-1])))
        elif way == "index":
            value = _applied(lambda v, t, r, c: v * t / (r * c), value, of({}), of(down), of(across))
        elif way != "normal":
            value = self._along_a_field(way, measure, (row, column), down | across, of)
        if isinstance(value, ExcelError) and self._hides_errors:
            return self._for_errors
        return self._for_blanks if value is None else value

    def _along_a_field(
        self, way: str, measure: int, lines: tuple[Line, Line], choice: Choice, of: Callable[[Choice], Scalar]
    ) -> Scalar:
        element = self._pivot.measures[measure]
        field, base = int(element.get("baseField", 0)), int(element.get("baseItem", 0))
        axis, line = next(
            ((a, each) for a, each in zip(self._axes, lines, strict=True) if field in a.fields), (None, None)
        )
        if axis is None or line is None:
            raise Unsupported("it compares figures along a field that it does not show")
        if field not in choice:
            return None
        key = axis.is_rows, line.members[: axis.fields.index(field)]
        if key not in self._siblings:
            self._siblings[key] = axis.items(key[1])
        items, value = self._siblings[key], of(choice)
        at = items.index(choice[field])
        if way in ("runTotal", "percentOfRunningTotal"):
            values = [of(choice | {field: item}) for item in (items[: at + 1] if way == "runTotal" else items)]
            total = _applied(lambda *each: sum(each), *values[: at + 1])
            return total if way == "runTotal" else _share(total, _applied(lambda *each: sum(each), *values))
        if way in ("rankAscending", "rankDescending"):
            others = {other for item in items if type(other := of(choice | {field: item})) is float}
            ranked = sorted(others, reverse=way == "rankDescending")
            return ranked.index(value) + 1.0 if type(value) is float else None
        if way not in ("difference", "percent", "percentDiff"):
            raise Unsupported(f"it shows values as {way!r}")
        base = {_PREVIOUS: items[max(at - 1, 0)], _NEXT: items[min(at + 1, len(items) - 1)]}.get(base, base)
        other = of(choice | {field: base})
        if way != "percent" and base == choice[field]:
            return None
        if way == "difference":
            return _applied(lambda a, b: a - b, value, other)
        if value is None or other is None:
            return NULL if value is None else None
        return _share(value if way == "percent" else _applied(lambda a, b: a - b, value, other), other)


def _caption(text: str | None) -> Scalar:
    """One that reads as a number is a number."""
    value = typed_value(decode_units(text)) if text else None
    return value if type(value) is float or not text else decode_units(text)
