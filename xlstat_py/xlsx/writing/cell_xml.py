"""Values and formulas as a worksheet spells them."""

from __future__ import annotations

from typing import cast

import numpy as np
import orjson

from ...model.blocks import DELETED, Place
from ...syntax.addresses import Rect, cell_name
from ...values.cells import (
    ERROR_BITS,
    ERROR_CELLS,
    Cells,
    Ints,
    Mask,
    Scalar,
    bits,
    is_error,
    is_number,
    is_text,
    kinds,
)
from ...values.distinct import factorize
from ...values.errors import ERRORS, SPILL, VALUE, ExcelError
from ...values.text_pool import TextPool
from ..reading import opening_tags
from ..reading.strings import write_text, write_texts

TYPE_ATTRIBUTES = [b""] + [b' t="%b"' % name for name in opening_tags.CELL_TYPES[1:]]
_TYPE_OF_KIND = np.array(
    [opening_tags.NUMBER, opening_tags.NUMBER, opening_tags.BOOLEAN, opening_tags.STRING, opening_tags.ERROR], np.uint8
)


def as_stored(cells: Cells) -> Cells:
    """A cell's value can only be one of the old errors. Excel stores #SPILL! and the like as #VALUE!."""
    newer = is_error(cells) & (bits(cells) >= ERROR_BITS + ERRORS.index(SPILL))
    return np.where(newer, ERROR_CELLS[VALUE], cells) if np.count_nonzero(newer) else cells


def to_store(now: Cells, then: Cells) -> tuple[Cells, Mask]:
    """`as_stored`, and which of the cells differ from what the file has."""
    values = as_stored(now)
    return values, (bits(now) != bits(then)) & (bits(values) != bits(then))


def types_of(cells: Cells) -> Ints:
    return _TYPE_OF_KIND[kinds(cells)]


def _spell_numbers(numbers: Cells) -> bytes:
    """The shortest digits that read back exactly, each followed by a comma."""
    text = orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
    return text.replace(b".0,", b",") if np.count_nonzero(numbers == np.trunc(numbers)) else text


def spelled_numbers(numbers: Cells) -> tuple[bytes, Ints]:
    """Each followed by a comma, and the length of each without it."""
    if not len(numbers):
        return b"", np.zeros(0, np.int64)
    text = _spell_numbers(numbers)
    lengths = (np.frombuffer(text, np.uint8) == ord(",")).nonzero()[0]
    lengths[1:] -= lengths[:-1] + 1
    return text, lengths


def number_elements(numbers: Cells) -> tuple[bytes, Ints]:
    """The `v` elements joined, and the length of each."""
    text, lengths = spelled_numbers(numbers)
    return text and b"<v>" + text.replace(b",", b"</v><v>")[:-3], lengths + len("<v></v>")


def text_elements(texts: list[str], plain: bytes) -> list[bytes]:
    """`plain` has `%b` for the text."""
    spaced = plain.replace(b">%b", b' xml:space="preserve">%b')
    pairs = zip(texts, write_texts(texts), strict=True)
    return [(plain if text == text.strip() else spaced) % written for text, written in pairs]


def _other_element(value: Scalar) -> bytes:
    if isinstance(value, ExcelError):
        return b"<v>%b</v></c>" % value.value.encode()
    return b"</c>" if value is None else b"<v>%d</v></c>" % bool(value)


def value_elements(cells: Cells, pool: TextPool, inline: bool = False) -> np.ndarray:
    """The bytes of each value's element, with the cell's closing tag. `inline` is for text that is no result."""
    elements, numbers = np.empty(len(cells), object), is_number(cells)
    if count := np.count_nonzero(numbers):
        spelled = b"<v>%b</v></c>" % _spell_numbers(cells[numbers])[:-1].replace(b",", b"</v></c>,<v>")
        elements[numbers] = np.fromiter(spelled.split(b","), object, count)
    if count < len(cells):
        examples, codes = factorize([bits(others := cells[~numbers])])
        distinct, texts = np.empty(len(examples), object), is_text(others[examples])
        template = b"<is><t>%b</t></is></c>" if inline else b"<v>%b</v></c>"
        distinct[texts] = text_elements(cast(list[str], pool.unbox_all(others[examples[texts]])), template)
        distinct[~texts] = list(map(_other_element, pool.unbox_all(others[examples[~texts]])))
        elements[~numbers] = distinct[codes]
    return elements


def data_table_element(rect: Rect, row_input: Place | None, col_input: Place | None) -> bytes:
    """ECMA-376 Part 1, 18.3.1.40. An input cell that was deleted is named as A1, and marked."""
    inputs = list(filter(None, (row_input, col_input)))
    attributes = f'ref="{rect}" dt2D="{len(inputs) - 1}" dtr="{bool(row_input):d}"'
    for number, place in enumerate(inputs, 1):
        attributes += f' r{number}="A1" del{number}="1"' if place == DELETED else f' r{number}="{cell_name(*place)}"'
    return b'<f t="dataTable" %b/>' % attributes.encode()


def formula_element(text: str, array: Rect | None = None) -> bytes:
    attributes = b' t="array" ref="%b"' % str(array).encode() if array else b""
    return b"<f%b>%b</f>" % (attributes, write_text(text))


def shared_formula_elements(text: str, rect: Rect, group: int) -> tuple[bytes, bytes]:
    """The element of the first cell, and that of all the others."""
    first = b'<f t="shared" ref="%b" si="%d">%b</f>' % (str(rect).encode(), group, write_text(text))
    return first, b'<f t="shared" si="%d"/>' % group
