"""A pivot table's definition, with the items of its fields brought up to those of its cache."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from typing import Any

import numpy as np

from ...model.document.trees import Element, add_child, is_on
from ...model.document.units import decode_units
from ...model.pivot_layouts import MEASURES, Line, axis_fields, read_lines
from ...values.cells import Ints, Scalar
from ...values.comparison import fold, sort_key
from .caches import Cache
from .sources import Unsupported

AXES = "row", "col"
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_DAYS = "sunday monday tuesday wednesday thursday friday saturday".split()  # noqa: SIM905
_LISTS = {name[:n]: at for names in (_DAYS, _MONTHS) for at, name in enumerate(names) for n in (3, None)}
"""Excel's own custom lists, by which it sorts the names of days and months."""


def listed_fields(root: Element) -> set[int]:
    fields = root.iterfind("{*}pivotFields/{*}pivotField")
    return {
        at for at, field in enumerate(fields) if field.find("{*}items/{*}item[@x]") is not None or field.get("axis")
    }


class Definition:
    """It changes the tree that it is given. An item is known by its position in its field."""

    def __init__(self, root: Element, cache: Cache, sliced: set[str]) -> None:
        self.root, self.cache = root, cache
        self.fields = root.findall("{*}pivotFields/{*}pivotField")
        self.measures = root.findall("{*}dataFields/{*}dataField")
        self.axes = [axis_fields(root, axis) for axis in AXES]
        self.sliced = {at for at, field in enumerate(cache.fields) if field.name in sliced}
        """The fields that a slicer filters."""
        self.lines: list[list[Line]] = [read_lines(root, axis) for axis in AXES]
        """As the sheet has them."""
        self.items: dict[int, list[Element]] = {}
        self._positions: dict[int, Ints] = {}
        for field in sorted(listed_fields(root)):
            self._add_items(field)

    def _order(self, field: int, index: int) -> Any:
        source = self.cache.fields[field]
        value = source.items[index]
        if source.is_banded:
            return index
        if isinstance(value, str) and fold(value) in _LISTS and is_on(self.root, "customListSort", True):
            return 0.5, _LISTS[fold(value)]
        return sort_key(value)

    def _add_items(self, field: int) -> None:
        element, source = self.fields[field], self.cache.fields[field]
        listing = element.find("{*}items")
        if listing is None or source.codes is None:
            return
        old, totals = listing.findall("{*}item[@x]"), [item for item in listing if item.get("x") is None]
        kept = [item for item in old if source.moved is None or int(item.get("x")) in source.moved]
        used = set(np.unique(source.codes).tolist())
        for item in kept:
            if source.moved is not None:
                item.set("x", str(source.moved[int(item.get("x"))]))
            if int(item.get("x")) in used:
                item.attrib.pop("m", None)
        known = {int(item.get("x")) for item in kept}
        new = sorted(set(range(len(source.items))) - known, key=lambda index: self._order(field, index))
        # A filter lists what it lets through, unless it is set to take in new items.
        is_filtered = bool(element.get("axis") or field in self.sliced) and any(is_on(item, "h") for item in old)
        hidden = {"h": "1"} if is_filtered and not is_on(element, "includeNewItemsInFilter") else {}
        items = self._merged(field, kept, [add_child(listing, "item", **hidden, x=str(index)) for index in new])
        listing[:] = items + totals
        listing.set("count", str(len(listing)))
        self.items[field] = items
        if items[: len(old)] != old:
            places = {item: at for at, item in enumerate(items)}
            self._renumber(field, {at: places.get(item) for at, item in enumerate(old)})

    def _merged(self, field: int, old: list[Element], new: list[Element]) -> list[Element]:
        """New items go last, unless the field is sorted. The old ones keep Excel's order, whatever its language."""
        order = self.fields[field].get("sortType", "manual")
        if not new or (order == "manual" and not self.cache.fields[field].is_banded):
            return old + new
        step = -1 if order == "descending" and self.fields[field].find("{*}autoSortScope") is None else 1
        keys = list(accumulate((self._order(field, int(item.get("x"))) for item in old[::step]), max))
        places = [(at, 1) for at in range(len(old))]
        places += [(bisect_right(keys, self._order(field, int(item.get("x")))), 0) for item in new]
        return [item for _, item in sorted(zip(places, old[::step] + new, strict=True), key=lambda p: p[0])][::step]

    def _renumber(self, field: int, places: dict[int, int | None]) -> None:
        """In all that names the field's items by position."""
        references = self.root.iterfind(f".//{{*}}reference[@field='{field}']/{{*}}x")
        holders = [(each, "v") for each in references]
        holders += [(each, "item") for each in self.root.iterfind(f".//{{*}}pageField[@fld='{field}'][@item]")]
        holders += [(m, "baseItem") for m in self.measures if m.get("baseField") == str(field) and m.get("showDataAs")]
        for holder, attribute in holders:
            old = int(holder.get(attribute, 0))
            if (new := places.get(old, old)) is None:
                raise Unsupported(f"it names a group of its field {self.cache.fields[field].name!r} that is gone")
            holder.set(attribute, str(new))
        for fields, lines in zip(self.axes, self.lines, strict=True):
            at = fields.index(field) if field in fields else len(fields)
            for number, line in enumerate(lines):
                if at < len(members := line.members):
                    new = places.get(members[at], members[at]) or 0
                    lines[number] = line._replace(members=(*members[:at], new, *members[at + 1 :]))

    def require(self, field: int) -> None:
        source = self.cache.fields[field]
        grouping = source.element.find("{*}fieldGroup[@base]")
        if (base := source if grouping is None else self.cache.fields[int(grouping.get("base"))]) in self.cache.lost:
            raise Unsupported(f"its source has no column {base.name!r} any more")

    def positions(self, field: int) -> Ints:
        """Each record's item."""
        if field not in self._positions:
            self.require(field)
            source = self.cache.fields[field]
            if field not in self.items or source.codes is None:
                raise Unsupported(f"its field {source.name!r} lists no items")
            places = np.zeros(len(source.items), np.intp)
            places[[int(item.get("x")) for item in self.items[field]]] = np.arange(len(self.items[field]))
            self._positions[field] = places[source.codes]
        return self._positions[field]

    def value(self, field: int, position: int) -> Scalar:
        """An item's own caption, or else its value."""
        if field == MEASURES:
            return decode_units(self.measures[position].get("name", ""))
        item = self.items[field][position]
        return (
            self.cache.fields[field].items[int(item.get("x"))] if item.get("n") is None else decode_units(item.get("n"))
        )

    def store_lines(self) -> None:
        """Each entry leaves out the members that it shares with the one before."""
        for axis, lines in zip(AXES, self.lines, strict=True):
            listing, before = self.root.find(f"{{*}}{axis}Items"), tuple[int, ...]()
            if listing is None or not any(line.members or line.kind == "grand" for line in lines):
                continue
            listing[:] = []
            listing.set("count", str(len(lines)))
            for line in lines:
                shared = line.repeated(before)
                stated = {"t": line.kind != "data" and line.kind, "r": shared, "i": line.measure}
                entry = add_child(listing, "i", **{name: str(value) for name, value in stated.items() if value})
                for member in line.members[shared:] or (0,):
                    add_child(entry, "x", **({"v": str(member)} if member else {}))
                before = line.members
