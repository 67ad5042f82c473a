"""Find the formula and the value inside each scanned cell."""

import re
from typing import NamedTuple

import numpy as np

from ...syntax.digits import leading_integers, starts_with, word, words_at
from ...values.cells import Ints
from .opening_tags import INLINE, CellTags
from .tags import EMPTY, FORMULA, INLINE_STRING, TAG_END, VALUE, Tags, attributes, names_only, require

_V_TAG = re.compile(rb'<v(?: xml:space="preserve")? ?/?>')
_SHARED_F = re.compile(rb'<f t="shared"(?: ref="[A-Z0-9:]+")?( ca="1")? si="([0-9]{1,9})"/?>')
_ARRAY_F = re.compile(rb'<f t="array" ref="([A-Z0-9:]+)">')
_KEEPING_V, _FEW = b'<v xml:space="preserve">', 16
_PLAIN_F, _FOLLOWER_F = b"<f>", b'<f t="shared" si="'


class ValueSpans(NamedTuple):
    starts: Ints
    """For each cell, where its value's element starts, or would."""
    cell_ends: Ints
    cells: Ints
    """The indexes of the cells that have a value. The next two say where its text stands."""
    text_starts: Ints
    text_ends: Ints


class FormulaSpans(NamedTuple):
    cells: Ints
    """The indexes of the cells that have a formula. The next three run alongside."""
    starts: Ints
    ends: Ints
    shared: Ints
    """The `si` of a shared formula, or -1."""
    ranged: dict[int, dict[str, str]]
    """The attributes of array formulas and data tables, by their index among the formulas."""
    attribute_lists: set[bytes]


def find_values(tags: Tags, cells: CellTags) -> ValueSpans:
    """The order of the tags has been checked, so counting them from the cell's own leads to the value's."""
    text, places, following = tags.text, tags.places, tags.kinds[cells.indexes + 1]
    indexes = cells.indexes + 1 + (following == FORMULA + EMPTY) + 2 * (following == FORMULA)
    kinds, starts = tags.kinds[indexes], places[indexes]
    has_text, is_empty = (kinds == VALUE) | (kinds == INLINE_STRING), kinds == VALUE + EMPTY
    cell_ends = places[indexes + cells.is_open + is_empty + 2 * has_text]
    valued = (has_text | is_empty).nonzero()[0]
    text_starts, text_ends = starts[valued] + len("<v>"), places[indexes[valued] + 1]
    require((kinds[valued] == INLINE_STRING) <= (cells.types[valued] == INLINE))
    # These tags are longer than <v>: they are <is>, close themselves, or keep their spaces.
    if len(long := (text.take(text_starts - 1) != ord(">")).nonzero()[0]):
        text_starts[long] += 1
        others = long[kinds[valued[long]] != INLINE_STRING]
        if len(others) > _FEW:
            heads = words_at(tags.data, tags.start + text_starts[others] - 4, 3)
            keeping = (heads == np.frombuffer(_KEEPING_V, "<u8")[:, None]).all(axis=0)
            text_starts[others[keeping]] += len(_KEEPING_V) - 4
            others = others[~keeping]
        for index in others.tolist():
            tag = _V_TAG.match(tags.data, tags.start + text_starts.item(index) - 4)
            require(tag is not None)
            text_starts[index] = tag.end() - tags.start  # type: ignore[union-attr]
        require(is_empty[valued[long]] == (text.take(text_starts[long] - 2) == ord("/")))
    require(is_empty[valued] <= (text_starts == text_ends))
    return ValueSpans(starts, cell_ends, valued, text_starts, text_ends)


def find_formulas(tags: Tags, cells: CellTags, values: ValueSpans) -> FormulaSpans:
    following = tags.kinds[cells.indexes + 1]
    found = ((following == FORMULA) | (following == FORMULA + EMPTY)).nonzero()[0]
    ends, has_closing_tag = tags.places[cells.indexes[found] + 2], following[found] == FORMULA
    starts, shared, ranged, attribute_lists = _formula_tags(tags.data, tags.start, cells.contents[found], ends)
    require(has_closing_tag | (starts == values.starts[found]))
    require(has_closing_tag != (tags.text.take(starts - 2) == ord("/")))
    return FormulaSpans(found, starts, ends, shared, ranged, attribute_lists)


def _formula_tags(
    data: bytes, offset: int, starts: Ints, ends: Ints
) -> tuple[Ints, Ints, dict[int, dict[str, str]], set[bytes]]:
    """Where each formula's text starts, its `si`, the attributes of those that fill a range, and `attribute_lists`."""
    heads, text_starts, shared = words_at(data, offset + starts, 3), starts + 3, np.full(len(starts), -1, np.int32)
    odd = ~starts_with(heads[0], _PLAIN_F)
    if np.count_nonzero(usual := heads[0] == word(_FOLLOWER_F[:8])):
        # The third word has the last two bytes of the attribute's name, and then its digits.
        numbers, digits = leading_integers(heads[2] >> 16)
        usual &= (heads[1] == word(_FOLLOWER_F[8:16])) & starts_with(heads[2], _FOLLOWER_F[16:]) & (digits > 0)
        usual &= ends - starts - digits == len(_FOLLOWER_F) + 3
        text = np.frombuffer(data, np.uint8)[offset:]
        usual &= (text.take(ends - 3) == ord('"')) & (text.take(ends - 2) == ord("/"))
        shared, text_starts, odd = (
            np.where(usual, numbers, -1).astype(np.int32),
            np.where(usual, ends, text_starts),
            odd & ~usual,
        )
    if not len(indexes := odd.nonzero()[0]):
        return text_starts, shared, {}, set()
    tags = [data[at : data.find(b">", at) + 1] for at in (starts[indexes] + offset).tolist()]
    groups, fills, attribute_lists = {}, {}, set()
    for tag in set(tags):
        if first_copy := _SHARED_F.fullmatch(tag):
            groups[tag] = int(first_copy[2])
            attribute_lists.add(b' ca=""' if first_copy[1] else b"")
            continue
        if array := _ARRAY_F.fullmatch(tag):
            groups[tag], fills[tag] = -1, {"t": "array", "ref": array[1].decode()}
            continue
        found = attributes(tag)
        require(TAG_END.fullmatch(tag, 2) and found.get("si", "0").isdecimal())
        groups[tag] = int(found.get("si", -1)) % (1 << 31) if found.get("t") == "shared" else -1
        attribute_lists.add(names_only(tag))
        if found.get("t") in ("array", "dataTable"):
            fills[tag] = found
    text_starts[indexes] = starts[indexes] + np.fromiter(map(len, tags), np.int64, len(tags))
    shared[indexes] = list(map(groups.__getitem__, tags))
    places = zip(indexes.tolist(), tags, strict=True) if fills else ()
    return text_starts, shared, {index: fills[tag] for index, tag in places if tag in fills}, attribute_lists
