"""Find the tags in a piece of a worksheet's bytes, and check that they follow one another as rows and cells do."""

import re
from typing import Any, NamedTuple

import numpy as np

from ...syntax.digits import starts_with, words_of
from ...values.cells import Ints

_OTHER, ROW, CELL, FORMULA, VALUE, INLINE_STRING, _ROW_END, _CELL_END, _FORMULA_END, _VALUE_END, _INLINE_END = range(11)
EMPTY = 10
"""Added to the first five kinds for a tag that closes itself."""
_NAMES = b"rcfvi"
_CLOSING = 0x80
_KIND_OF = bytes(
    _NAMES.find(byte & 0x7F) + (ROW if byte < _CLOSING else _ROW_END) if byte & 0x7F in _NAMES else _OTHER
    for byte in range(256)
)
_OPENS_ROW = (ROW, ROW + EMPTY)
_IN_ROW = (CELL, CELL + EMPTY, _ROW_END)
_AFTER_FORMULA = (VALUE, VALUE + EMPTY, INLINE_STRING, _CELL_END)
_FOLLOWERS = {
    ROW: _IN_ROW,
    ROW + EMPTY: _OPENS_ROW,
    _ROW_END: _OPENS_ROW,
    CELL: (FORMULA, FORMULA + EMPTY, *_AFTER_FORMULA),
    CELL + EMPTY: _IN_ROW,
    _CELL_END: _IN_ROW,
    FORMULA: (_FORMULA_END,),
    FORMULA + EMPTY: _AFTER_FORMULA,
    _FORMULA_END: _AFTER_FORMULA,
    VALUE: (_VALUE_END,),
    VALUE + EMPTY: (_CELL_END,),
    _VALUE_END: (_CELL_END,),
    INLINE_STRING: (_INLINE_END,),
    _INLINE_END: (_CELL_END,),
}
_PAIRS = bytes(kind * 16 + follower for kind, followers in _FOLLOWERS.items() for follower in followers)
TAG_END = re.compile(rb'(?: +(?:[a-z]\w*:)?[A-Za-z]\w*="[\w $:./-]*")* ?/?>')
_NAME = re.compile(rb'( [\w:]+)="[^"]*"')
_ATTRIBUTE = re.compile(rb'([\w:]+)="([^"]*)"')


class Unusual(Exception):
    """The bytes are not spelled as the scanner expects. They may still be valid."""


def require(condition: Any) -> None:
    if not (np.count_nonzero(condition) == len(condition) if type(condition) is np.ndarray else condition):
        raise Unusual


class Tags(NamedTuple):
    """The tags of the piece of `data` that begins at `start`. All places count from there."""

    data: bytes
    start: int
    text: Ints
    """The bytes."""
    words: Ints
    """The eight bytes at each place."""
    places: Ints
    """Where each tag starts, with the end of the piece last."""
    kinds: Ints

    def of_kind(self, kind: int) -> Ints:
        """The indexes of the tags that open such an element, or are an empty one."""
        return ((self.kinds == kind) | (self.kinds == kind + EMPTY)).nonzero()[0]

    def slices(self, starts: Ints, ends: Ints) -> list[bytes]:
        return slices(self.data, self.start, starts, ends)


def slices(data: bytes, offset: int, starts: Ints, ends: Ints) -> list[bytes]:
    if offset:
        starts, ends = np.add(starts, offset, dtype=np.int64), np.add(ends, offset, dtype=np.int64)
    return [data[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]


def attributes(tag: bytes) -> dict[str, str]:
    return {name.decode(): value.decode(errors="replace") for name, value in _ATTRIBUTE.findall(tag)}


def names_only(ending: bytes) -> bytes:
    """The attributes at the end of a tag, without their values."""
    return b'=""'.join(_NAME.findall(ending)) + b'=""' * (b"=" in ending)


def find_tags(data: bytes, start: int, end: int) -> Tags:
    """A kind is told by one letter. The closing tags are checked whole here, and the others where they are read."""
    text, words = np.frombuffer(data, np.uint8)[start:], words_of(data)[start:]
    places = (text[: end - start + 1] == ord("<")).nonzero()[0]
    first = text[1:].take(places[:-1])
    if np.count_nonzero(first == ord("i")):
        # What is inside an inline string is read later, by itself.
        heads = words[places]
        opens, closes = starts_with(heads, b"<is>"), starts_with(heads, b"</is><")
        places = places[(opens.cumsum() == closes.cumsum()) | opens]
        require(places[-1] == end - start)
        first = text[1:].take(places[:-1])
    second, third, fourth = (text[offset:].take(places[:-1], mode="clip") for offset in (2, 3, 4))
    closing = first == ord("/")
    names = first + closing * (second + np.uint8(_CLOSING - ord("/")))
    kinds = np.frombuffer(bytearray(names).translate(_KIND_OF), np.uint8)
    longer = (kinds == _ROW_END) | (kinds == _INLINE_END) | (kinds == INLINE_STRING)
    require(places[0] == 0 and len(kinds) and (first | second).max() < _CLOSING)
    require((closing & ~longer) <= ((third == ord(">")) & (fourth == ord("<"))))
    heads = words[places[:-1][longer]]
    require(starts_with(heads, b"</row><") | starts_with(heads, b"</is><") | starts_with(heads, b"<is>"))
    closed = (text.take(places[1:] - 2) == ord("/")) & (kinds < INLINE_STRING)
    if len(maybe := closed.nonzero()[0]):
        # The text of a formula or a value may end in "/>" too, but then the closing tag follows.
        following = kinds.take(maybe + 1, mode="clip")
        maybe = maybe[(following != _FORMULA_END) & (following != _VALUE_END)]
        require(text.take(places[maybe + 1] - 1) == ord(">"))
        kinds[maybe] += EMPTY
    require(kinds[0] in _OPENS_ROW and kinds[-1] in (_ROW_END, ROW + EMPTY))
    require(not (kinds[:-1] * 16 + kinds[1:]).tobytes().translate(None, _PAIRS))
    return Tags(data, start, text, words, places, kinds)
