"""Find the rows and cells in a piece of a worksheet's bytes, with array operations.

It accepts only the spelling that Excel and the common libraries write, and checks every tag against it.
Anything else raises `Unusual`, and an XML library then respells the sheet or refuses it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ...syntax.addresses import MAX_COLS, MAX_ROWS, cell_name
from ...syntax.digits import digit_counts, leading_columns, leading_integers, starts_with, word, words_at, words_of
from ...values.cells import Ints
from ...values.distinct import run_lengths
from .tags import CELL, EMPTY, FORMULA, INLINE_STRING, ROW, VALUE, find_tags, require

CELL_TYPES = (b"n", b"s", b"str", b"inlineStr", b"b", b"e", b"d")
NUMBER, SHARED, STRING, INLINE, BOOLEAN, ERROR, DATE = range(7)


_ATTRIBUTES = rb'(?: +(?:[a-z]\w*:)?[A-Za-z]\w*="[\w $:./-]*")*'
_RARE_ATTRIBUTES = re.compile(rb'(?: s="\d+")?(?: (?:cm|vm)="\d+"| ph="\w+")* ?/?>')
_TAG_END = re.compile(_ATTRIBUTES + rb" ?/?>")
_V_TAG = re.compile(rb'<v(?: xml:space="preserve")? ?/?>')
_PLAIN_F, _FOLLOWER_F = b"<f>", b'<f t="shared" si="'
_VALUE_OR_END = re.compile(rb'(="[^"])[^"]*| ?/?>')
_ATTRIBUTE = re.compile(rb'([\w:]+)="([^"]*)"')


class Layout(NamedTuple):
    """Where each row and cell stands, counted from the start of the piece."""

    row_numbers: Ints
    row_starts: Ints
    row_contents: Ints
    row_closes: Ints
    """Where `</row>` starts, or -1 for a row that closes itself."""
    rows: Ints
    cols: Ints
    types: Ints
    styles: Ints
    starts: Ints
    type_starts: Ints
    type_ends: Ints
    contents: Ints
    """Just after the opening tag, where the formula starts if there is one."""
    value_starts: Ints
    ends: Ints
    """For a cell that closes itself, the same as `contents`."""

    def name(self, cell: int) -> str:
        return cell_name(self.rows[cell], self.cols[cell])

    def address_ends(self, cells: Ints) -> Ints:
        """Just after each cell's `r` attribute."""
        letters = 1 + (self.cols[cells] >= 26).astype(np.int32) + (self.cols[cells] >= 26 + 26 * 26)
        return self.starts[cells] + len('<c r=""') + letters + digit_counts(self.rows[cells] + 1)


class Scan(NamedTuple):
    layout: Layout
    hidden_rows: list[int]
    rich_values: dict[int, int]
    """The `vm` of the cells that have one, by their index."""
    valued: Ints
    """The indexes of the cells that have a value. The next two say where its text stands."""
    text_starts: Ints
    text_ends: Ints
    formulas: Ints
    """The indexes of the cells that have a formula. The next four run alongside."""
    formula_starts: Ints
    formula_ends: Ints
    shared: Ints
    """The `si` of a shared formula, or -1."""
    ranged: dict[int, dict[str, str]]
    """The attributes of array formulas and data tables, by their index among the formulas."""
    attribute_lists: set[bytes]
    """The distinct lists of attributes that were not checked one by one, for an XML parser to judge."""


def attributes(tag: bytes) -> dict[str, str]:
    return {name.decode(): value.decode(errors="replace") for name, value in _ATTRIBUTE.findall(tag)}


def _names_only(endings: Iterable[bytes], before: bytes = b"") -> set[bytes]:
    """The distinct lists of attributes in these ends of tags, with their values cut short."""
    lists = _VALUE_OR_END.sub(rb"\1", b"\n".join(endings)).split(b"\n")
    return {before + each for each in set(lists)}


def slices(data: bytes, offset: int, starts: Ints, ends: Ints) -> list[bytes]:
    return [data[a:b] for a, b in zip((starts + offset).tolist(), (ends + offset).tolist(), strict=True)]


def scan(data: bytes, start: int, end: int) -> Scan:
    """`data[start:end]` holds whole rows, and at least 24 bytes follow it."""
    text, words = np.frombuffer(data, np.uint8)[start:], words_of(data)[start:]
    places, kinds = find_tags(data, start, end)

    row_tags = ((kinds == ROW) | (kinds == ROW + EMPTY)).nonzero()[0]
    row_starts, row_contents = places[row_tags], places[row_tags + 1]
    heads = words_at(data, start + row_starts, 2)
    require(heads[0] == word(b'<row r="'))
    row_numbers, digits = leading_integers(heads[1])
    row_numbers -= 1
    require(row_numbers[0] >= 0 and row_numbers[-1] < MAX_ROWS and np.all(row_numbers[1:] > row_numbers[:-1]))
    after = row_starts + 9 + digits
    require((text[after - 1] == ord('"')) & (text[row_contents - 1] == ord(">")))
    more = (row_contents - after > 1).nonzero()[0]
    endings = slices(data, start, after[more], row_contents[more])
    require(all(map(_TAG_END.fullmatch, distinct := set(endings))))
    attribute_lists = _names_only(distinct, b' r="1"')
    hiding = {ending for ending in distinct if b' hidden="1"' in ending or b' hidden="true"' in ending}
    hidden = (
        [row for row, tag in zip(row_numbers[more].tolist(), endings, strict=True) if tag in hiding] if hiding else []
    )
    row_closes = np.where(kinds[row_tags] == ROW, np.append(row_starts[1:], end - start) - 6, -1)

    tags = ((kinds == CELL) | (kinds == CELL + EMPTY)).nonzero()[0]
    starts, contents = places[tags], places[tags + 1]
    heads = words_at(data, start + starts - 2, 2)
    require(heads[0] >> 16 == word(b'<c r="'))
    cols, letters = leading_columns(heads[1])
    at = starts + 6 + letters
    rows, digits = leading_integers(words[at])
    rows -= 1
    at += digits + 1
    require(rows == row_numbers.repeat(run_lengths(tags.searchsorted(row_tags), len(tags))))
    require((cols >= 0) & (cols < MAX_COLS) & (text.take(at - 1) == ord('"')))
    require((cols[1:] > cols[:-1]) | (rows[1:] != rows[:-1]))
    address_ends = at.copy()
    type_starts, type_ends, types, styles = _style_and_type(text, words, at, contents)
    is_open = kinds[tags] == CELL
    require(text.take(contents - 1) == ord(">"))
    rare = (contents - type_ends != 2 - is_open).nonzero()[0]
    # Some programs write the style after the type.
    if len(late := rare[text.take(type_ends[rare] + 1) == ord("s")]):
        styles = _with_styles(styles, late, leading_integers(words[type_ends[late] + 4])[0])
    endings = slices(data, start, type_ends[rare], contents[rare])
    require(all(map(_RARE_ATTRIBUTES.fullmatch, set(endings))))
    attribute_lists |= _names_only(set(slices(data, start, address_ends[rare], contents[rare])))
    rich = {at: int(attributes(tag)["vm"]) for at, tag in zip(rare.tolist(), endings, strict=True) if b"vm=" in tag}

    following = kinds[tags + 1]
    has_formula = (following == FORMULA) | (following == FORMULA + EMPTY)
    value_tags = tags + 1 + has_formula + (following == FORMULA)
    value_kinds, value_starts = kinds[value_tags], places[value_tags]
    has_text, is_empty = (value_kinds == VALUE) | (value_kinds == INLINE_STRING), value_kinds == VALUE + EMPTY
    ends = places[value_tags + is_open + is_empty + 2 * has_text]
    valued = (has_text | is_empty).nonzero()[0]
    text_starts, text_ends = value_starts[valued] + 3, places[value_tags[valued] + 1]
    require((value_kinds[valued] == INLINE_STRING) <= (types[valued] == INLINE))
    long = (text.take(text_starts - 1) != ord(">")).nonzero()[0]
    text_starts[long] += 1
    for index in long[value_kinds[valued[long]] != INLINE_STRING].tolist():
        tag = _V_TAG.match(data, start + text_starts.item(index) - 4)
        require(tag is not None)
        text_starts[index] = tag.end() - start  # type: ignore[union-attr]
    require(is_empty[valued] <= (text_starts == text_ends))
    require(is_empty[valued[long]] == (text.take(text_starts[long] - 2) == ord("/")))

    formulas = has_formula.nonzero()[0]
    formula_ends = places[tags[formulas] + 2]
    formula_starts, shared, ranged, formula_attributes = _formula_tags(data, start, contents[formulas], formula_ends)
    has_closing_tag = following[formulas] == FORMULA
    require(has_closing_tag | (formula_starts == value_starts[formulas]))
    require(has_closing_tag != (text.take(formula_starts - 2) == ord("/")))
    compact = [a.astype(np.int32) for a in (starts, type_starts, type_ends, contents, value_starts, ends)]
    layout = Layout(
        row_numbers, row_starts, row_contents, row_closes, rows.astype(np.int32), cols, types, styles, *compact
    )
    return Scan(
        layout,
        hidden,
        rich,
        valued,
        text_starts,
        text_ends,
        formulas,
        formula_starts,
        formula_ends,
        shared,
        ranged,
        attribute_lists | formula_attributes,
    )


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
    for code, name in enumerate(CELL_TYPES if len(typed) else ()):
        found = typed[starts_with(names, (name + b'"')[:8])]
        if len(name) >= 8:
            found = found[starts_with(words[at[found] + 12], name[8:] + b'"')]
        types[found] = code
        ends[found] += 5 + len(name)
    return at, ends, types, _with_styles(styles, styled, numbers)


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
    if not odd.any():
        return text_starts, shared, {}, set()
    indexes = odd.nonzero()[0]
    tags = [data[at : data.find(b">", at) + 1] for at in (starts[indexes] + offset).tolist()]
    read = {tag: attributes(tag) for tag in set(tags)}
    require(all(_TAG_END.fullmatch(tag, 2) and found.get("si", "0").isdecimal() for tag, found in read.items()))
    groups = {
        tag: int(found.get("si", -1)) % (1 << 31) if found.get("t") == "shared" else -1 for tag, found in read.items()
    }
    text_starts[indexes] = starts[indexes] + np.fromiter(map(len, tags), np.int64, len(tags))
    shared[indexes] = list(map(groups.__getitem__, tags))
    fills = {tag for tag, found in read.items() if found.get("t") in ("array", "dataTable")}
    ranged = {index: read[tag] for index, tag in zip(indexes.tolist(), tags, strict=True) if tag in fills}
    return text_starts, shared, ranged, _names_only(tag[2:] for tag in read)
