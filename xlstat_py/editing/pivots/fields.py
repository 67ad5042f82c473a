"""A field of a pivot cache: its value in each record, and the items that those make."""

from __future__ import annotations

from collections.abc import Hashable
from datetime import timedelta
from functools import cached_property

import numpy as np

from ...model.document.trees import Element, add_child, child_in_order, is_on, local_name
from ...model.document.units import decode_units, encode_units
from ...model.pivot_layouts import cached_value, day_zero
from ...values.cells import Cells, Ints, Scalar, bits, is_number
from ...values.comparison import fold
from ...values.distinct import factorize
from ...values.environment import current, pool
from ...values.errors import ExcelError

_SECONDS_IN_A_DAY, _END_OF_DATES, _LONGEST_SHORT_TEXT = 86_400, 2_957_004, 255


def number_text(number: float) -> str:
    return repr(number).removesuffix(".0")


def date_text(serial: float) -> str:
    return (day_zero(current().date1904) + timedelta(seconds=round(serial * _SECONDS_IN_A_DAY))).isoformat()


class Field:
    def __init__(self, element: Element) -> None:
        self.element, self.name = element, decode_units(element.get("name", ""))
        self.formula = decode_units(element.get("formula", ""))
        self.in_records = is_on(element, "databaseField", True) and not self.formula
        self.shared = element.find("{*}sharedItems")
        self.holds_dates = is_on(self.shared, "containsDate")
        self.cells: Cells | None = None
        """Its value in each record, if the source has it."""
        self.shared_codes: Ints | None = None
        """Each record's place among the shared items, if those are listed."""
        self.codes: Ints | None = None
        """Each record's place among `items`."""
        self.moved: dict[int, int] | None = None
        """The new place of each item that remains, if groups have been made anew."""

    @property
    def listing(self) -> Element:
        """The element that lists what pivot tables show as items."""
        groups = self.element.find("{*}fieldGroup/{*}groupItems")
        return self.shared if groups is None else groups

    @property
    def is_banded(self) -> bool:
        return self.element.find("{*}fieldGroup/{*}rangePr") is not None

    @cached_property
    def items(self) -> list[Scalar]:
        """Only to be asked once the field has its data."""
        return values_in(self.listing)

    def _is_date(self, value: Scalar) -> bool:
        return self.holds_dates and type(value) is float and 0 <= value < _END_OF_DATES

    def key(self, value: Scalar) -> Hashable:
        """Equal for the values that make one item."""
        if type(value) is float:
            return ("d", round(value * _SECONDS_IN_A_DAY)) if self._is_date(value) else f"{value:.14e}"
        return ("s", fold(value)) if isinstance(value, str) else value

    def spelled(self, value: Scalar) -> tuple[str, dict[str, str]]:
        """The name and the attributes of a value's element."""
        if value is None:
            return "m", {}
        if type(value) is float:
            return ("d", {"v": date_text(value)}) if self._is_date(value) else ("n", {"v": number_text(value)})
        if isinstance(value, bool):
            return "b", {"v": str(int(value))}
        return "e" if isinstance(value, ExcelError) else "s", {"v": encode_units(str(value))}

    def list_value(self, listing: Element, value: Scalar) -> None:
        name, attributes = self.spelled(value)
        add_child(listing, name, **attributes)

    def take(self, cells: Cells, is_listed: bool) -> None:
        """Values that are new become items after the old ones, which all stay."""
        self.cells, self.shared = cells, child_in_order(self.element, "sharedItems", ())
        if not (is_listed or len(self.shared)):
            return
        examples, codes = factorize([bits(cells)])
        firsts = np.full(len(examples), len(codes))
        np.minimum.at(firsts, codes, np.arange(len(codes)))
        values, listed = pool().unbox_all(cells[examples]), list(self.shared)
        places = {self.key(value): at for at, value in reversed(list(enumerate(values_in(self.shared))))}
        found, count = np.zeros(len(values), np.intp), len(listed)
        for at in firsts.argsort().tolist():
            found[at] = place = places.setdefault(self.key(values[at]), count)
            if place == count:
                self.list_value(self.shared, values[at])
                count += 1
            elif place < len(listed):
                listed[place].attrib.pop("u", None)
        self.codes = self.shared_codes = found[codes]

    def describe(self) -> None:
        """State what kinds of values it has (18.10.1.90). Excel repairs a file that has this wrong."""
        if self.cells is None:
            return
        if count := len(self.shared):
            kinds, values = list(map(local_name, self.shared)), values_in(self.shared)
        else:
            values = pool().unbox_all(_telling(self.cells))
            kinds = [self.spelled(value)[0] for value in values]
        found, numbers = set(kinds), [value for value in values if type(value) is float]
        has_text, has_numbers = bool(found & set("sbe")), "n" in found and "d" not in found
        facts = {
            "containsSemiMixedTypes": not has_text and "m" not in found and "0",
            "containsNonDate": found <= set("dm") and "0",
            "containsDate": "d" in found and "1",
            "containsString": not has_text and "0",
            "containsBlank": "m" in found and "1",
            "containsMixedTypes": len(found - {"m"}) > 1 and "1",
            "containsNumber": has_numbers and "1",
            "containsInteger": has_numbers and all(n.is_integer() and abs(n) < 2**31 for n in numbers) and "1",
            "minValue": has_numbers and number_text(min(numbers)),
            "maxValue": has_numbers and number_text(max(numbers)),
            "count": count and str(count),
            "longText": any(isinstance(value, str) and len(value) > _LONGEST_SHORT_TEXT for value in values) and "1",
        }
        if dates := [number for number in numbers if self._is_date(number)]:
            facts |= {"minDate": date_text(min(dates)), "maxDate": date_text(int(max(dates)) + 1)}
        self.shared.attrib.clear()
        self.shared.attrib.update({name: fact for name, fact in facts.items() if fact})


def _telling(cells: Cells) -> Cells:
    """All that is not a number, the least and the greatest number, and one that is not whole."""
    numbers, others = cells[is_number(cells)], np.unique(bits(cells[~is_number(cells)])).view(np.float64)
    chosen = [numbers.argmin(), numbers.argmax(), (numbers % 1).argmax()] if len(numbers) else []
    return np.concatenate((numbers[chosen], others))


def values_in(listing: Element) -> list[Scalar]:
    date1904 = current().date1904
    return [] if listing is None else [cached_value(item, date1904) for item in listing]
