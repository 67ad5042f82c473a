"""Values and formulas as a worksheet spells them."""

from __future__ import annotations

from typing import cast

import numpy as np
import orjson

from ...syntax.addresses import Rect
from ...values.cells import ERROR_BITS, ERROR_CELLS, Cells, Ints, Scalar, bits, is_error, is_text, kinds
from ...values.distinct import factorize, run_lengths
from ...values.errors import ERRORS, SPILL, VALUE, ExcelError
from ...values.text_pool import TextPool
from ..reading import scanner
from ..reading.strings import write_text, write_texts

TYPE_ATTRIBUTES = [b""] + [b' t="%b"' % name for name in scanner.CELL_TYPES[1:]]
_TYPE_OF_KIND = np.array([scanner.NUMBER, scanner.NUMBER, scanner.BOOLEAN, scanner.STRING, scanner.ERROR], np.uint8)


def as_stored(cells: Cells) -> Cells:
    """A cell's value can only be one of the old errors. Excel stores #SPILL! and the like as #VALUE!."""
    newer = is_error(cells) & (bits(cells) >= ERROR_BITS + ERRORS.index(SPILL))
    return np.where(newer, ERROR_CELLS[VALUE], cells) if newer.any() else cells


def types_of(cells: Cells) -> Ints:
    return _TYPE_OF_KIND[kinds(cells)]


def _spell_numbers(numbers: Cells) -> bytes:
    """The shortest digits that read back exactly, each followed by a comma."""
    text = orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
    return text.replace(b".0,", b",") if (numbers == np.trunc(numbers)).any() else text


def number_elements(numbers: Cells) -> tuple[bytes, Ints]:
    """The `v` elements joined, and the length of each."""
    if not len(numbers):
        return b"", np.zeros(0, np.int64)
    text = _spell_numbers(numbers)
    lengths = run_lengths((np.frombuffer(b"," + text, np.uint8)[:-1] == ord(",")).nonzero()[0], len(text)) + 6
    return b"<v>" + text.replace(b",", b"</v><v>")[:-3], lengths


def _text_elements(texts: list[str], inline: bool) -> list[bytes]:
    plain = b"<is><t>%b</t></is>" if inline else b"<v>%b</v>"
    spaced = plain.replace(b">%b", b' xml:space="preserve">%b')
    pairs = zip(texts, write_texts(texts), strict=True)
    return [(plain if text == text.strip() else spaced) % written for text, written in pairs]


def _other_element(value: Scalar) -> bytes:
    if isinstance(value, ExcelError):
        return b"<v>%b</v>" % value.value.encode()
    return b"" if value is None else b"<v>%d</v>" % bool(value)


def value_elements(cells: Cells, pool: TextPool, inline: bool = False) -> list[bytes]:
    """An element for each value. `inline` is for text that is not a formula's result."""
    elements, numbers = np.empty(len(cells), object), cells == cells
    if numbers.any():
        elements[numbers] = (b"<v>%b</v>" % _spell_numbers(cells[numbers])[:-1].replace(b",", b"</v>,<v>")).split(b",")
    examples, codes = factorize([bits(others := cells[~numbers])])
    distinct, texts = np.empty(len(examples), object), is_text(others[examples])
    distinct[texts] = _text_elements(cast(list[str], pool.unbox_all(others[examples[texts]])), inline)
    distinct[~texts] = list(map(_other_element, pool.unbox_all(others[examples[~texts]])))
    elements[~numbers] = distinct[codes]
    return cast(list[bytes], elements.tolist())


def formula_element(text: str, array: Rect | None = None) -> bytes:
    attributes = b' t="array" ref="%b"' % str(array).encode() if array else b""
    return b"<f%b>%b</f>" % (attributes, write_text(text))


def shared_formula_elements(text: str, rect: Rect, group: int) -> tuple[bytes, bytes]:
    """The element of the first cell, and that of all the others."""
    first = b'<f t="shared" ref="%b" si="%d">%b</f>' % (str(rect).encode(), group, write_text(text))
    return first, b'<f t="shared" si="%d"/>' % group
