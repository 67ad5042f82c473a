"""Fields whose items are groups: periods, bands of numbers, or items that the user has put together."""

from __future__ import annotations

import math

import numpy as np

from ...model.document.trees import Element, add_child, is_on
from ...model.pivot_layouts import cached_date
from ...values.cells import Cells, Ints, is_blank, is_number
from ...values.environment import current
from ...values.serials import from_serial
from .captions import date_code, date_label
from .fields import Field, date_text, values_in
from .sources import Unsupported

_LEAP_YEAR = 2000
_PERIODS = {
    "quarters": lambda moment: (moment.month + 2) // 3,
    "months": lambda moment: moment.month,
    "days": lambda moment: moment.replace(year=_LEAP_YEAR).timetuple().tm_yday,
    "hours": lambda moment: moment.hour + 1,
    "minutes": lambda moment: moment.minute + 1,
    "seconds": lambda moment: moment.second + 1,
}
_MOST_BANDS = 32_000


def group(field: Field, fields: list[Field]) -> None:
    """Give the field its codes, if it is made of groups."""
    grouping = field.element.find("{*}fieldGroup")
    if grouping is None or field.listing is field.shared:
        return
    base, bands = fields[int(grouping.get("base", fields.index(field)))], grouping.find("{*}rangePr")
    if base.cells is None:
        return
    if bands is None:
        field.codes = _chosen_groups(field, base, grouping.find("{*}discretePr"))
        return
    numbers = is_number(base.cells)
    if not (numbers | is_blank(base.cells)).all():
        raise Unsupported(f"its field {base.name!r} is grouped, and holds something other than numbers or dates")
    field.codes = np.zeros(len(numbers), np.intp)
    if numbers.any():
        banded = _bands if bands.get("groupBy", "range") == "range" else _periods
        field.codes[numbers] = banded(field, bands, base.cells[numbers])


def _chosen_groups(field: Field, base: Field, groups: Element) -> Ints:
    """A new item is a group by itself."""
    if groups is None or base.codes is None:
        raise Unsupported(f"the groups of its field {field.name!r} cannot be read")
    for value in base.items[len(groups) :]:
        add_child(groups, "x", v=str(len(field.listing)))
        field.list_value(field.listing, value)
    for listing in (groups, field.listing):
        listing.set("count", str(len(listing)))
    return np.array([int(each.get("v", 0)) for each in groups])[base.codes]


def _relabel(field: Field, labels: list[str]) -> None:
    """The first and the last group take what is out of bounds."""
    old, listing, places = values_in(field.listing), field.listing, {label: at for at, label in enumerate(labels)}
    field.moved = {at: places[label] for at, label in enumerate(old) if label in places}
    field.moved |= {0: 0, len(old) - 1: len(labels) - 1}
    listing[:] = []
    for label in labels:
        field.list_value(listing, label)
    listing.set("count", str(len(labels)))


def _band_labels(start: float, end: float, step: float, whole: bool) -> list[str]:
    count = max(math.ceil(round((end - start) / step, 9)), 1)
    if count > _MOST_BANDS:
        raise Unsupported(f"a field would have more than {_MOST_BANDS:,} groups")
    edges = [start + at * step for at in range(count + 1)]
    tops = [edge - (whole and edge != end) for edge in edges[1:]]
    bands = [f"{low:.15g}-{high:.15g}" for low, high in zip(edges, tops, strict=False)]
    return [f"<{start:.15g}", *bands, f">{edges[-1]:.15g}"]


def _bands(field: Field, bands: Element, numbers: Cells) -> Ints:
    start, end = old = float(bands.get("startNum", 0)), float(bands.get("endNum", 0))
    step = float(bands.get("groupInterval", 1))
    start = float(numbers.min()) if is_on(bands, "autoStart", True) else start
    end = float(numbers.max()) if is_on(bands, "autoEnd", True) else end
    if (start, end) != old:
        labels = values_in(field.listing)
        if not any(_band_labels(*old, step, whole)[1:-1] == labels[1:-1] for whole in (True, False)):
            raise Unsupported(f"its field {field.name!r} needs new groups, which we cannot name as Excel does")
        _relabel(field, _band_labels(start, end, step, not (np.append(numbers, [start, step]) % 1).any()))
        bands.attrib.update({"startNum": repr(start), "endNum": repr(end)})
    last = len(field.listing) - 1
    codes = np.clip(np.floor(np.round((numbers - start) / step, 9)) + 1, 0, last - 1).astype(np.intp)
    return np.where(numbers > end, last, codes)


def _periods(field: Field, bands: Element, serials: Cells) -> Ints:
    date1904, period, step = current().date1904, bands.get("groupBy"), float(bands.get("groupInterval", 1))
    start, end = old = [cached_date(bands.get(e, ""), date1904) for e in ("startDate", "endDate")]
    # Bounds that follow the data only widen, since periods without data do not show.
    if is_on(bands, "autoStart", True) and (serials.min() < start - 1e-5 or step != 1):
        start = float(serials.min() // 1)
    if is_on(bands, "autoEnd", True) and serials.max() > end + 1e-5:
        end = float(serials.max() // 1 + 1)
    first_year = from_serial(start, date1904).year
    if [start, end] != old:
        if step != 1:
            raise Unsupported(f"its field {field.name!r} needs new groups of {step:g} days")
        labels = list(map(str, values_in(field.listing)))
        if period == "years":
            year, years = (
                str(from_serial(old[0], date1904).year),
                range(first_year, from_serial(end, date1904).year + 1),
            )
            labels[1:-1] = [labels[1].replace(year, str(each)) for each in years]
        code = date_code([(old[0], labels[0][1:]), (old[1], labels[-1][1:])])
        if code:
            labels[0], labels[-1] = f"<{date_label(start, code)}", f">{date_label(end, code)}"
        _relabel(field, labels)
        bands.attrib.update({"startDate": date_text(start), "endDate": date_text(end)})
    last = len(field.listing) - 1
    if step != 1:
        codes = np.minimum((serials - start) // step + 1, last - 1).astype(np.intp)
    else:
        distinct, places = np.unique(serials, return_inverse=True)
        number = _PERIODS.get(period, lambda moment: moment.year - first_year + 1)
        codes = np.array([number(from_serial(serial, date1904)) for serial in distinct.tolist()])[places]
    return np.where(serials < start - 1e-5, 0, np.where(serials > end + 1e-5, last, codes))
