"""Cells of the model as a worksheet spells them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...model.blocks import Block, Mode
from ...model.book import Book
from ...model.runs import UNSET
from ...model.sheet import Sheet
from ...syntax.addresses import MAX_COLS, column_letters
from ...syntax.prefixes import with_prefixes
from ...syntax.shape import Shape
from ...values.cells import Cells, Ints, Mask, bits, is_number, is_text
from ...values.distinct import factorize, groups, run_lengths
from ..reading import opening_tags
from ..reading.sources import SharedStrings
from . import cell_xml, padded

CELLS_AT_ONCE = 1 << 15
_WORTH_SHARING = 16
_NO_PARTS = np.empty(0, object)
_TYPE_ATTRIBUTES = np.array(cell_xml.TYPE_ATTRIBUTES, object)


class Saving(NamedTuple):
    """What the sheets of one save have in common."""

    book: Book
    strings: SharedStrings
    dynamic_mark: Callable[[], bytes]
    """Gives the `cm` attribute that makes Excel treat an array formula as dynamic."""
    unprefixed: set[Shape]
    """The formulas that a library stored without the prefixes that Excel needs."""


class SpelledCells(NamedTuple):
    """Arrays of bytes, with an element for each cell."""

    attributes: np.ndarray
    """Those after the style."""
    formulas: np.ndarray
    values: np.ndarray
    """With the cell's closing tag."""


class Speller:
    """`whole` are the blocks that are written whole. They may share their formulas, numbered from `first_group`."""

    def __init__(self, saving: Saving, sheet: Sheet, whole: list[Block], first_group: int, moved: bool) -> None:
        self._saving, self._sheet = saving, sheet
        self._shared: dict[int, tuple[bytes, bytes]] = {}
        for block in filter(self._can_share, whole):
            text, group = self._text(block, *block.rect[:2]), first_group + len(self._shared)
            self._shared[block.number] = cell_xml.shared_formula_elements(text, block.rect, group)
        self._first_copies = np.zeros(max(self._shared, default=0) + 2, np.int64)
        """By its number, the address of a shared block's first cell, or else 0. The last is for all later blocks."""
        for number in self._shared:
            self._first_copies[number] = sheet.store.address(*saving.book.blocks[number].rect[:2])
        self._mark = saving.dynamic_mark() if any(block.mode is Mode.DYNAMIC for block in whole) else b""
        # Splicing leaves what is unusual about a cell where it stands.
        details = sheet.formats.details if moved else None
        self._details = (details.cells.flattened(), details.kinds) if details and details.kinds else None

    def _can_share(self, block: Block) -> bool:
        if block.mode is not Mode.PLAIN or block.rect.size < _WORTH_SHARING:
            return False
        moves = block.shape.tree is None or any(slot.relative for slot in block.shape.slots)
        return moves and self._saving.book.block_at(block.sheet, *block.rect[:2]) is block

    def _text(self, block: Block, row: int, col: int) -> str:
        text = block.text(row, col)
        return with_prefixes(text) if block.shape in self._saving.unprefixed else text

    def _formulas(self, rows: Ints, cols: Ints, owners: Ints, attributes: np.ndarray) -> np.ndarray:
        formulas = np.full(len(rows), b"", object)
        for lanes in groups(owners):
            block = self._saving.book.blocks.get(owners.item(first := lanes.item(0)))
            if block is None:
                continue
            starts_here = (rows.item(first), cols.item(first)) == block.rect[:2]
            if block.number in self._shared:
                formulas[lanes] = self._shared[block.number][1]
                formulas[first] = self._shared[block.number][not starts_here]
            elif block.mode is Mode.PLAIN:
                places = zip(rows[lanes].tolist(), cols[lanes].tolist(), strict=True)
                formulas[lanes] = [cell_xml.formula_element(self._text(block, *place)) for place in places]
            elif starts_here and block.is_data_table:
                formulas[first] = cell_xml.data_table_element(block.rect, *block.params)
            elif starts_here:
                formulas[first] = cell_xml.formula_element(self._text(block, *block.rect[:2]), block.rect)
                attributes[first] += self._mark * (block.mode is Mode.DYNAMIC)
        return formulas

    def contents(self, rows: Ints, cols: Ints, with_formula: Mask | bool = True) -> SpelledCells:
        """The cells come in reading order."""
        store, pool = self._sheet.store, self._sheet.pool
        addresses = store.addresses(rows, cols)
        cells, owners = cell_xml.as_stored(store.values[addresses]), store.owners[addresses]
        types, typed = cell_xml.types_of(cells), (is_text(cells) & (owners == 0)).nonzero()[0]
        indexes = self._saving.strings.indexes(cells[typed])
        inline = typed[indexes < 0]
        texts = cell_xml.value_elements(cells[inline], pool, inline=True)
        types[typed], types[inline], cells[typed] = opening_tags.SHARED, opening_tags.INLINE, indexes
        values, attributes = cell_xml.value_elements(cells, pool), _TYPE_ATTRIBUTES[types]
        values[inline] = texts
        contents = SpelledCells(attributes, self._formulas(rows, cols, owners * with_formula, attributes), values)
        self._respect_file(contents, rows, cols, bits(store.values[addresses]) == bits(store.stored[addresses]))
        return contents

    def _respect_file(self, contents: SpelledCells, rows: Ints, cols: Ints, unchanged: Mask) -> None:
        if self._details is None:
            return
        numbers = self._details[0].take(rows, cols)
        for at in (numbers != UNSET).nonzero()[0].tolist():
            detail = self._details[1][numbers[at]]
            contents.formulas[at] = contents.formulas[at].replace(b"<f", b"<f" + detail.formula_attributes, 1)
            if unchanged[at] and detail.rich_text and not contents.formulas[at]:
                kind = opening_tags.SHARED if detail.rich_text.startswith(b"<v") else opening_tags.INLINE
                contents.attributes[at], contents.values[at] = _TYPE_ATTRIBUTES[kind], detail.rich_text + b"</c>"
            if unchanged[at]:
                contents.attributes[at] += detail.attributes

    def _plain_openings(self, rows: Ints, cols: Ints, styles: Ints) -> tuple[np.ndarray, Cells, Mask]:
        """Most cells hold a number or a shared string, and at most a copy of a shared formula.

        Gives for each cell what follows its address, as far as that number; the number; and whether the cell is such.
        """
        store = self._sheet.store
        addresses = store.addresses(rows, cols)
        numbers, owners = store.values[addresses], store.owners[addresses]
        is_plain, is_string = is_number(numbers), is_text(numbers) & (owners == 0)
        if np.count_nonzero(is_string):
            numbers[is_string] = indexes = self._saving.strings.indexes(numbers[is_string])
            is_plain[is_string] = indexes >= 0
        firsts = self._first_copies.take(owners, mode="clip")
        is_plain &= (owners == 0) | ((firsts != 0) & (firsts != addresses))
        if self._details:
            is_plain &= self._details[0].take(rows, cols) == UNSET
        examples, codes = factorize([styles, np.where(is_plain, owners * 2 + is_string, -1)])
        openings = []
        for at in examples.tolist():
            style, owner = styles.item(at), owners.item(at)
            opening = b'" s="%d"' % style if style else b'"'
            if is_plain[at]:
                kind = cell_xml.TYPE_ATTRIBUTES[opening_tags.SHARED * is_string.item(at)]
                openings.append(b"%b%b>%b<v>" % (opening, kind, self._shared[owner][1] if owner else b""))
            else:
                openings.append(opening + b"%b>%b%b")
        return np.array(openings, np.bytes_).take(codes), numbers, is_plain

    def rows(self, numbers: Ints, endings: list[bytes], keys: Ints, styles: Ints) -> bytes:
        """The cells given by `reading_order`, inside these rows if there are any, each with its `endings`."""
        rows, cols = np.divmod(keys, MAX_COLS)
        openings, values, is_plain = self._plain_openings(rows, cols, styles)
        places, has_ending = keys.searchsorted(numbers * MAX_COLS), np.array(list(map(bool, endings)), np.bool_)
        listed = numbers if len(numbers) else np.unique(rows)
        row_digits = padded.digits(listed + 1.0, np.ones(len(listed), np.bool_))
        fields = [
            padded.each(lambda col: b'<c r="' + column_letters(col).encode(), cols),
            row_digits.repeat(run_lengths(rows.searchsorted(listed), len(rows))),
            openings,
            padded.digits(values, is_plain),
            np.where(is_plain, b"</v></c>", b""),
        ]
        row_tags = [np.array(b'</row><row r="'), row_digits[: len(numbers)], np.where(has_ending, b'"%b>', b'">')]
        text = padded.joined(fields, places, row_tags)
        # What is too long or too varied for a field goes in where the text has a mark for it.
        others = (~is_plain).nonzero()[0]
        parts = np.column_stack(self.contents(rows[others], cols[others])).ravel() if len(others) else _NO_PARTS
        parts = np.insert(
            parts, 3 * others.searchsorted(places[has_ending]), np.array([*filter(None, endings)], object)
        )
        text = text % tuple(parts.tolist()) if len(parts) else text
        return text[len("</row>") :] + b"</row>" if len(numbers) else text

    def cells(self, keys: Ints, styles: Ints) -> list[bytes]:
        """The XML of each of the cells given by `reading_order`."""
        return [cell + b"</c>" for cell in self.rows(keys[:0], [], keys, styles).split(b"</c>")[:-1]]
