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
from ...values.cells import Ints, Mask, bits, is_text
from ...values.distinct import groups
from ..reading import opening_tags
from ..reading.sources import SharedStrings
from . import cell_xml

CELLS_AT_ONCE = 1 << 16
_WORTH_SHARING = 16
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


def _each(spell: Callable[[int], bytes], numbers: Ints) -> np.ndarray:
    """`spell` of each of many small numbers, calling it once for each that is different."""
    table, present = np.empty(int(numbers.max(initial=0)) + 1, object), np.bincount(numbers).nonzero()[0]
    table[present] = list(map(spell, present.tolist()))
    return table[numbers]


class Speller:
    """`whole` are the blocks that are written whole. They may share their formulas, numbered from `first_group`."""

    def __init__(self, saving: Saving, sheet: Sheet, whole: list[Block], first_group: int, moved: bool) -> None:
        self._saving, self._sheet = saving, sheet
        self._shared: dict[int, tuple[bytes, bytes]] = {}
        for block in filter(self._can_share, whole):
            text, group = self._text(block, *block.rect[:2]), first_group + len(self._shared)
            self._shared[block.number] = cell_xml.shared_formula_elements(text, block.rect, group)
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

    def cells(self, keys: Ints, styles: Ints) -> np.ndarray:
        """For cells given by `reading_order`, a row each of the pieces that make its XML."""
        rows, cols = np.divmod(keys, MAX_COLS)
        attributes, formulas, values = self.contents(rows, cols)
        pieces, top = np.empty((len(keys), 7), object), rows.item(0) if len(rows) else 0
        pieces[:, 0] = _each(lambda col: b'<c r="' + column_letters(col).encode(), cols)
        pieces[:, 1] = _each(lambda row: b"%d" % (top + row + 1), rows - top)
        pieces[:, 2] = _each(lambda style: b'" s="%d"' % style if style else b'"', styles)
        pieces[:, 3], pieces[:, 4], pieces[:, 5], pieces[:, 6] = attributes, b">", formulas, values
        return pieces

    def rows(self, numbers: Ints, endings: list[bytes], keys: Ints, styles: Ints) -> bytes:
        """These rows, each with the attributes in `endings`, and the cells in them."""
        if not len(numbers):
            return b""
        pieces = self.cells(keys, styles)
        tags = [b'</row><row r="%d"%b>' % each for each in zip((numbers + 1).tolist(), endings, strict=True)]
        tags[0] = tags[0].removeprefix(b"</row>")
        places = np.append(keys.searchsorted(numbers * MAX_COLS), len(keys)) * pieces.shape[1]
        return b"".join(np.insert(pieces.ravel(), places, np.array([*tags, b"</row>"], object)).tolist())
