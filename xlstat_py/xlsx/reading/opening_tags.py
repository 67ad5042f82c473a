"""Read the opening tags of rows and cells: where each stands, and a cell's style and type."""

import re
from typing import NamedTuple

import numpy as np

from ...syntax.addresses import MAX_COLS, MAX_ROWS
from ...syntax.digits import leading_columns, leading_integers, starts_with, word, words_at
from ...values.cells import Ints, Mask
from ...values.distinct import run_lengths
from ...values.remembering import remembered
from .tags import CELL, ROW, TAG_END, Tags, attributes, names_only, require

CELL_TYPES = (b"n", b"s", b"str", b"inlineStr", b"b", b"e", b"d")
NUMBER, SHARED, STRING, INLINE, BOOLEAN, ERROR, DATE = range(7)
_NAME_WORDS = np.array([word((name + b'"')[:8]) for name in CELL_TYPES])
_NAME_MASKS = np.array([word(b"\xff" * min(len(name) + 1, 8)) for name in CELL_TYPES])
_TYPE_LENGTHS = np.array([len(b' t=""' + name) for name in CELL_TYPES])
_TYPE_OF = np.zeros(1 << 16, np.uint8)
_TYPE_OF[_NAME_WORDS & 0xFFFF] = range(len(CELL_TYPES))
_RARE_ATTRIBUTES = rb'(?: s="\d+")?(?: (?:cm|vm)="\d+"| ph="\w+")* ?/?>'


class RowTags(NamedTuple):
    indexes: Ints
    """Among all tags."""
    numbers: Ints
    starts: Ints
    contents: Ints
    closes: Ints
    hidden: Ints
    """Indexes among the rows."""
    attribute_lists: set[bytes]


class CellTags(NamedTuple):
    indexes: Ints
    """Among all tags."""
    rows: Ints
    cols: Ints
    types: Ints
    styles: Ints
    starts: Ints
    type_starts: Ints
    type_ends: Ints
    contents: Ints
    is_open: Mask
    rich_values: dict[int, int]
    attribute_lists: set[bytes]


@remembered(1024, 200)
def _row_ending(ending: bytes) -> bytes:
    """The names of the row's attributes."""
    require(TAG_END.fullmatch(ending))
    return b' r=""' + names_only(ending)


def read_row_tags(tags: Tags, seams: Ints) -> RowTags:
    """Each starts `<row r="7"`, and the numbers ascend. They start again at each seam, where a row must start."""
    indexes, text = tags.of_kind(ROW), tags.text
    starts, contents = tags.places[indexes], tags.places[indexes + 1]
    heads = words_at(tags.data, tags.start + starts, 2)
    require(heads[0] == word(b'<row r="'))
    numbers, digits = leading_integers(heads[1])
    numbers -= 1
    ascending = numbers[1:] > numbers[:-1]
    if len(seams):
        require(starts.take(firsts := starts.searchsorted(seams), mode="clip") == seams)
        ascending[firsts - 1] = True
    require(ascending)
    require(numbers.view(np.uint64) < MAX_ROWS)
    after = starts + len('<row r=""') + digits
    require((text[after - 1] == ord('"')) & (text[contents - 1] == ord(">")))
    # Rows mostly end alike, so each different ending is looked at once.
    more = (contents - after > 1).nonzero()[0]
    endings = tags.slices(after[more], contents[more])
    attribute_lists = set(map(_row_ending, distinct := set(endings)))
    hiding = {ending for ending in distinct if b' hidden="1"' in ending or b' hidden="true"' in ending}
    hidden = more[[ending in hiding for ending in endings]] if hiding else more[:0]
    closes = starts + run_lengths(starts, tags.places.item(-1)) - len("</row>")
    closes[tags.kinds[indexes] != ROW] = -1
    return RowTags(indexes, numbers, starts, contents, closes, hidden, attribute_lists)


def _addresses(tags: Tags, indexes: Ints, starts: Ints, row_tags: RowTags) -> tuple[Ints, Ints, Ints]:
    """The row and column in each `<c r="B7"`, and where that ends. They must match the row's, and ascend."""
    # Starting two bytes early puts the address at the beginning of the second word.
    heads = words_at(tags.data, tags.start + starts - 2, 2)
    require(heads[0] >> 16 == word(b'<c r="'))
    cols, letters = leading_columns(heads[1])
    ends = starts + len('<c r="') + letters
    rows, digits = leading_integers(tags.words[ends])
    rows -= 1
    ends += digits + 1
    firsts = indexes.searchsorted(row_tags.indexes)
    require(rows == row_tags.numbers.repeat(run_lengths(firsts, len(indexes))))
    require((cols >= 0) & (cols < MAX_COLS) & (tags.text.take(ends - 1) == ord('"')))
    ascending = np.ones(len(cols) + 1, np.bool_)
    ascending[1:-1] = cols[1:] > cols[:-1]
    ascending[firsts] = True
    require(ascending)
    return rows.astype(np.int32), cols, ends


def read_cell_tags(tags: Tags, row_tags: RowTags) -> CellTags:
    indexes, text = tags.of_kind(CELL), tags.text
    starts, contents, is_open = tags.places[indexes], tags.places[indexes + 1], tags.kinds[indexes] == CELL
    rows, cols, address_ends = _addresses(tags, indexes, starts, row_tags)
    type_starts, type_ends, types, styles = _style_and_type(text, tags.words, address_ends.copy(), contents)
    require(text.take(contents - 1) == ord(">"))
    rich, attribute_lists = {}, set()
    # Few tags go on after the type, and those are read one by one.
    if len(rare := (contents - type_ends != 2 - is_open).nonzero()[0]):
        # Some programs write the style after the type.
        if len(late := rare[text.take(type_ends[rare] + 1) == ord("s")]):
            styles = _with_styles(styles, late, leading_integers(tags.words[type_ends[late] + 4])[0])
        endings = tags.slices(type_ends[rare], contents[rare])
        require(all(map(re.compile(_RARE_ATTRIBUTES).fullmatch, set(endings))))
        attribute_lists = set(map(names_only, set(tags.slices(address_ends[rare], contents[rare]))))
        rich = {at: int(attributes(tag)["vm"]) for at, tag in zip(rare.tolist(), endings, strict=True) if b"vm=" in tag}
    places = starts, type_starts, type_ends, contents
    return CellTags(indexes, rows, cols, types, styles, *places, is_open, rich, attribute_lists)


def _with_styles(styles: Ints, cells: Ints, numbers: Ints) -> Ints:
    """In the smallest type that holds them, since every cell has one."""
    styles = styles.astype(np.promote_types(styles.dtype, np.min_scalar_type(numbers.max(initial=0))), copy=False)
    styles[cells] = numbers
    return styles


def _style_and_type(text: Ints, words: Ints, at: Ints, contents: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Step over `s` and `t`, which start at `at` if they are there."""
    types, styles = np.zeros((2, len(at)), np.uint8)
    longer = (contents - at > 2).nonzero()[0]
    if not len(longer):
        return at, at, types, styles
    styled = longer[starts_with(words[at[longer]], b' s="')]
    numbers, digits = leading_integers(words[at[styled] + 4])
    at[styled] += 5 + digits
    require(text.take(at[styled] - 1) == ord('"'))
    typed = longer[starts_with(words[at[longer]], b' t="')]
    ends, names = at.copy(), words[at[typed] + 4]
    # Two letters, with the quote if there is only one, tell the types apart. The rest is checked then.
    codes = _TYPE_OF.take((names & 0xFFFF).view(np.int64))
    known = (names & _NAME_MASKS.take(codes)) == _NAME_WORDS.take(codes)
    if len(inline := (codes == INLINE).nonzero()[0]):
        known[inline] &= starts_with(words[at[typed[inline]] + 12], b'r"')
    require(known)
    types[typed] = codes
    ends[typed] += _TYPE_LENGTHS.take(codes)
    return at, ends, types, _with_styles(styles, styled, numbers)
