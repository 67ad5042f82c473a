"""The rows or the columns of a pivot table: its items in order, with headings, subtotals and grand totals."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ...model.document.trees import is_on
from ...model.pivot_layouts import MEASURES, SKIPPED, Line
from ...values.environment import current
from .definitions import AXES
from .filters import allowed_items
from .sources import Unsupported
from .summaries import Choice, Summaries

SUBTOTALS = {
    **{kind: kind for kind in ("sum", "max", "min", "product", "stdDev", "var")},
    **{"countA": "count", "avg": "average", "count": "countNums", "stdDevP": "stdDevp", "varP": "varp"},
}
"""The summary of each kind of line."""
_MEASURES_IN_A_REFERENCE = 2**32 + MEASURES
_WORK_OF_A_LINE = 5_000


class Axis:
    def __init__(self, summaries: Summaries, number: int) -> None:
        pivot = self._pivot = summaries.pivot
        self._summaries, self.fields, self.is_rows = summaries, pivot.axes[number], number == 0
        self._ranks = {
            line.members[:depth]: at
            for at, line in enumerate(pivot.lines[number])
            for depth in range(1, len(line.members) + 1)
        }
        self._children: dict[int, dict[tuple[int, ...], list[int]]] = {}
        self._headings: set[Line] = set()
        self.empty: set[Line] = set()
        """The lines that show no figures."""
        self.lines = list(self._below(())) if self.fields else [Line((), "data", 0)]
        if set(self.fields) - {MEASURES} and is_on(pivot.root, f"{AXES[number]}GrandTotals", True):
            self.lines += [Line((), "grand", measure) for measure in self._measures(())]
        if not self.lines:
            raise Unsupported("no data is left in it")

    def choice(self, members: tuple[int, ...]) -> Choice:
        return {f: m for f, m in zip(self.fields, members, strict=False) if f != MEASURES and m != SKIPPED}

    def _measures(self, members: tuple[int, ...]) -> range | list[int]:
        """Those that a total of these members needs lines for."""
        if MEASURES in self.fields[len(members) :]:
            return range(len(self._pivot.measures))
        return [members[self.fields.index(MEASURES)] if MEASURES in self.fields else 0]

    def is_outlined(self, depth: int) -> bool:
        """Whether the field's items head their groups on rows of their own."""
        if (field := self.fields[depth]) == MEASURES:
            return self.is_rows and is_on(self._pivot.root, "outlineData")
        return self.is_rows and is_on(self._pivot.fields[field], "outline", True)

    def is_heading(self, line: Line) -> bool:
        """Whether other lines stand under it."""
        return line in self._headings

    def is_compact(self, depth: int) -> bool:
        """Whether the next field shares its column."""
        field = self.fields[depth]
        holder = (self._pivot.root, "compactData") if field == MEASURES else (self._pivot.fields[field], "compact")
        return self.is_outlined(depth) and is_on(*holder, True)

    def items(self, above: tuple[int, ...]) -> list[int]:
        """Those of the next field that show under these members, in order."""
        depth, field, choice = len(above), self.fields[len(above)], self.choice(above)
        if field == MEASURES:
            return list(range(len(self._pivot.measures)))
        element = self._pivot.fields[field]
        if depth not in self._children:
            children = self._children[depth] = defaultdict(list)
            for key in sorted(self._summaries.groups((*choice, field))[0]):
                children[key[:-1]].append(key[-1])
        items = self._children[depth][tuple(choice.values())]
        if is_on(element, "showAll", True):
            if is_on(element, "measureFilter"):
                raise Unsupported("it filters by value a field that shows items without data")
            items = allowed_items(self._pivot, field).nonzero()[0].tolist()
        scope, order = element.find("{*}autoSortScope"), element.get("sortType", "manual")
        if scope is None or order == "manual":
            return items
        across = {int(each.get("field")): int(each[0].get("v", 0)) for each in scope.iter("{*}reference") if len(each)}
        measure, sign = across.pop(_MEASURES_IN_A_REFERENCE, 0), -1 if order == "descending" else 1

        def rank(item: int) -> tuple[float, int]:
            """Ties stay in the order that they had."""
            value = self._summaries.of(choice | {field: item} | across, measure)
            return sign * value if type(value) is float else 0.0, self._ranks.get((*above, item), len(self._ranks))

        return sorted(items, key=rank)

    def _subtotals(self, depth: int) -> list[str]:
        field = self.fields[depth]
        if field == MEASURES:
            return []
        element = self._pivot.fields[field]
        chosen = [item.get("t") for item in element.iterfind("{*}items/{*}item[@t]") if item.get("t") in SUBTOTALS]
        if not set(self.fields[depth + 1 :]) - {MEASURES}:
            if chosen and depth:
                raise Unsupported("its innermost field has subtotals")
            return []
        return chosen or ["default"] * is_on(element, "defaultSubtotal", True)

    def _below(self, above: tuple[int, ...]) -> Iterator[Line]:
        depth, field = len(above), self.fields[len(above)]
        element = None if field == MEASURES else self._pivot.fields[field]
        inner, subtotals, is_outlined = self.fields[depth + 1 :], self._subtotals(depth), self.is_outlined(depth)
        on_top = is_outlined and len(subtotals) == 1 and MEASURES not in inner and is_on(element, "subtotalTop", True)
        if on_top and subtotals != ["default"]:
            raise Unsupported("it has a subtotal of its own choice above each group")
        for item in self.items(above):
            current().meter.work(_WORK_OF_A_LINE)
            members = (*above, item)
            own = Line(members, "data", self._measures(members)[0])
            is_open = bool(set(inner) - {MEASURES}) and (
                field == MEASURES or is_on(self._pivot.items[field][item], "sd", True)
            )
            if not is_open and MEASURES not in inner:
                yield own
            elif is_outlined:
                self._headings.add(own)
                if not on_top:
                    self.empty.add(own)
                yield own
            if is_open:
                yield from self._below(members)
                for kind in () if on_top else subtotals:
                    yield from (Line(members, kind, measure) for measure in self._measures(members))
            elif MEASURES in inner:
                skipped = (SKIPPED,) * inner.index(MEASURES)
                yield from (Line((*members, *skipped, each), "data", each) for each in self._measures(members))
            if self.is_rows and inner and is_on(element, "insertBlankRow"):
                self.empty.add(blank := Line(members, "blank", 0))
                yield blank
