"""A pivot cache: the copy of the data from which its tables are drawn."""

from __future__ import annotations

from collections.abc import Callable, Container
from xml.sax.saxutils import quoteattr

import numpy as np

from ...model.document.parts import Parts
from ...model.document.trees import Element, is_on, local_name, namespace_of, parse_streaming
from ...model.pivot_layouts import cached_value
from ...values.cells import Cells, Scalar, bits, blank_cells, is_number
from ...values.coercion import to_text
from ...values.comparison import fold
from ...values.distinct import factorize
from ...values.environment import current, pool
from .fields import Field, values_in
from .grouping import group
from .sources import Unsupported


def _entry(field: Field, value: Scalar) -> str:
    name, stated = field.spelled(value)
    if name == "s":
        return f"<s v={quoteattr(stated['v'])}/>"
    return f'<{name} v="{stated["v"]}"/>' if stated else "<m/>"


class Cache:
    """It changes the tree that it is given."""

    def __init__(self, root: Element) -> None:
        if root.find("{*}cacheSource/{*}worksheetSource") is None:
            raise Unsupported("it is drawn from the data model or from several ranges")
        if root.find("{*}calculatedItems/*") is not None:
            raise Unsupported("it has calculated items")
        self.root, self.size = root, 0
        self.fields = [Field(element) for element in root.iterfind("{*}cacheFields/{*}cacheField")]
        self._recorded = [field for field in self.fields if field.in_records]
        self.lost: set[Field] = set()
        """The fields for which the source has no column."""

    def columns_in(self, data: Cells, first: Cells) -> list[int | None]:
        """Each field's column, by its header. `first` is the data that the file came with."""
        headers, places = pool().unbox_all(data[0]), dict[str, int]()
        for at, header in enumerate(headers):
            name = fold(to_text(header) if isinstance(header, float | bool) else str(header or ""))
            # Excel numbers a header that repeats another.
            places[
                next(n for count in range(1, at + 3) if (n := f"{name}{count if count > 1 else ''}") not in places)
            ] = at
        columns = [places.get(fold(field.name)) for field in self._recorded]
        # A date or a number names its field as it was shown, which depends on the region.
        old = pool().unbox_all(first[0][is_number(first[0])])
        for at, header in zip(is_number(first[0]).nonzero()[0].tolist(), old, strict=True):
            if at < len(columns) and columns[at] is None and header in headers:
                columns[at] = headers.index(header)
        return columns

    def take(
        self, rows: Cells, columns: list[int | None], listed: Container[int], is_date: Callable[[int, int], bool]
    ) -> None:
        """Make these the records. `listed` are the fields that need items, and `is_date` tells of a cell's format."""
        rows = rows if len(rows) else blank_cells((1, rows.shape[1]))
        self.size = len(rows)
        for field, col in zip(self._recorded, columns, strict=True):
            cells = blank_cells(len(rows)) if col is None else np.ascontiguousarray(rows[:, col])
            if col is not None and not is_on(field.shared, "containsNumber") and (numbers := is_number(cells)).any():
                field.holds_dates = field.holds_dates or is_date(int(numbers.argmax()), col)
            field.take(cells, self.fields.index(field) in listed and not field.is_banded)
        for field in self.fields:
            group(field, self.fields)
        self.lost = {field for field, col in zip(self._recorded, columns, strict=True) if col is None}

    def stored_records(self, parts: Parts, part: str) -> Cells | None:
        """Those that the file has, before `take`."""
        shared, date1904 = [values_in(field.shared) for field in self._recorded], current().date1904
        rows: list[list[Scalar]] = []

        def read(record: Element) -> None:
            cells = zip(record, shared, strict=True)
            rows.append([s[int(c.get("v"))] if local_name(c) == "x" else cached_value(c, date1904) for c, s in cells])
            record.clear()

        for records in parts.related(part, "pivotCacheRecords")[:1]:
            parse_streaming(parts.read(records), records, "r", read)
        return pool().box_rows(rows) if rows else None

    def records(self) -> bytes:
        """The part that holds them."""
        columns = []
        for field in self._recorded:
            assert field.cells is not None
            if field.shared_codes is None:
                examples, codes = factorize([bits(field.cells)])
                texts = [_entry(field, value) for value in pool().unbox_all(field.cells[examples])]
            else:
                codes, texts = field.shared_codes, [f'<x v="{at}"/>' for at in range(len(field.shared))]
            columns.append(np.array(texts, object)[codes].tolist())
        body = "</r><r>".join(map("".join, zip(*columns, strict=True)))
        return (
            '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
            f'<pivotCacheRecords xmlns="{namespace_of(self.root)}" count="{self.size}">'
            f"<r>{body}</r></pivotCacheRecords>"
        ).encode()
