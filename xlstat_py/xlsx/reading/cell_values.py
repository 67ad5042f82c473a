"""The values of scanned cells."""

from __future__ import annotations

import struct
from collections.abc import Callable
from datetime import datetime, time

import numpy as np
import orjson

from ...values.cells import Cells, Ints, Scalar, logical_cells, tidy_cells
from ...values.environment import Environment
from ...values.errors import ERRORS_BY_TEXT, ExcelError, InputError
from ...values.serials import to_serial
from ..spans import gather
from . import opening_tags
from .scanner import Scan
from .strings import inline_text, read_text, unescape_xml


class Values:
    """Made in any thread. `finish` then adds the text, which needs the workbook's one pool."""

    def __init__(self, data: bytes, offset: int, scan: Scan) -> None:
        layout, starts, ends = scan.layout, scan.values.text_starts, scan.values.text_ends
        types = layout.types[scan.values.cells]
        textual = (types == opening_tags.STRING) | (types == opening_tags.INLINE)
        present = (ends > starts) | textual
        self.cells, self._types = scan.values.cells[present], types[present]
        """The indexes of the cells that have a value."""
        self._rich_values = scan.rich_values
        self.pictures: list[int] = []
        """The cells whose #VALUE! stands for a picture or a linked data type, once finished."""
        self._layout, starts, ends = layout, starts[present], ends[present]
        numeric = (self._types <= opening_tags.SHARED) | (self._types == opening_tags.BOOLEAN)
        self.boxed = np.zeros(len(starts))
        """The values, once finished."""
        if np.count_nonzero(numeric):
            text = np.frombuffer(data, np.uint8)[offset : offset + ends[-1] + 1]
            self.boxed[numeric] = self._parsed(gather(text, starts[numeric], ends[numeric] + 1), numeric)
        self._others = (~numeric).nonzero()[0]
        spans = zip((starts[self._others] + offset).tolist(), (ends[self._others] + offset).tolist(), strict=True)
        self._texts = [data[start:end] for start, end in spans]

    def places(self, share: slice) -> tuple[Ints, Ints]:
        """The rows and columns of some of the values."""
        cells = share if len(self.cells) == len(self._layout.rows) else self.cells[share]
        return self._layout.rows[cells], self._layout.cols[cells]

    def _refusal(self, index: int, cause: str) -> InputError:
        return InputError(f"cell {self._layout.name(self.cells[index])}: {cause}")

    def _parsed(self, texts: bytes, chosen: Ints) -> Cells:
        """Each text ends in `<`. Nearly all numbers are spelled as in JSON, which has the fastest reader."""
        count = np.count_nonzero(chosen)
        try:
            numbers = np.frombuffer(struct.pack(f"{count}d", *orjson.loads(b"[%b]" % texts[:-1].replace(b"<", b","))))
        except (ValueError, struct.error):
            numbers = np.empty(count)
            for at, text in enumerate(texts[:-1].split(b"<")):
                try:
                    numbers[at] = _number(unescape_xml(text).strip())
                except ValueError:
                    raise self._refusal(
                        chosen.nonzero()[0][at], f"{text.decode(errors='replace')!r} is not a number"
                    ) from None
        return tidy_cells(numbers)

    def finish(self, environment: Environment, shared: Cells, rich_error: Callable[[int], ExcelError | None]) -> None:
        values, types, box = self.boxed, self._types, environment.pool.box
        if len(at := (types == opening_tags.SHARED).nonzero()[0]):
            indexes = values[at]
            if len(wrong := at[~((indexes >= 0) & (indexes < len(shared)))]):
                raise self._refusal(wrong[0], "its text is missing from the shared strings")
            values[at] = shared[indexes.astype(np.intp)]
        if len(at := (types == opening_tags.BOOLEAN).nonzero()[0]):
            values[at] = logical_cells(values[at] != 0)
        readers: dict[int, Callable[[bytes], Scalar]] = {
            opening_tags.STRING: read_text,
            opening_tags.INLINE: lambda text: inline_text(text) if b"<" in text else read_text(text),
            opening_tags.ERROR: lambda text: ERRORS_BY_TEXT.get(read_text(text).strip(), ExcelError.UNKNOWN),
            opening_tags.DATE: lambda text: to_serial(_moment(text.decode().strip()), environment.date1904),
        }
        keys = list(zip(types[self._others].tolist(), self._texts, strict=True))
        boxes = dict.fromkeys(keys, 0.0)
        for key in boxes:
            try:
                boxes[key] = box(readers[key[0]](key[1]))
            except ValueError as error:
                raise self._refusal(self._others[keys.index(key)], str(error)) from None
        values[self._others] = list(map(boxes.__getitem__, keys))
        for cell, number in self._rich_values.items():
            place = self.cells.searchsorted(cell)
            if self._layout.types[cell] == opening_tags.ERROR and cell in self.cells[place:][:1]:
                if newer := rich_error(number):
                    values[place] = box(newer)
                else:
                    self.pictures.append(cell)


def _number(text: bytes) -> float:
    if b"_" in text:
        raise ValueError  # Python alone takes 1_000 for a number.
    return float({b"true": b"1", b"false": b"0"}.get(text.lower(), text))


def _moment(text: str) -> datetime | time:
    return time.fromisoformat(text) if ":" in text[:4] else datetime.fromisoformat(text)
