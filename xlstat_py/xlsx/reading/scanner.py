"""Find the rows and cells in a piece of a worksheet's bytes, with array operations.

Every `<` starts a tag, whose next letter tells its kind (`tags`). Each later step then works on all tags of a kind at
once: it fetches eight bytes at each as one integer, compares that with the spelling that it expects, and reads the
digits out of it (`opening_tags`, `cell_contents`).

It accepts only the spelling that Excel and the common libraries write, and checks every tag against it.
Anything else raises `Unusual`, and an XML library then normalizes the sheet or refuses it.
"""

from typing import NamedTuple

import numpy as np

from ...syntax.addresses import cell_name
from ...syntax.digits import digit_counts
from ...values.cells import Ints
from .cell_contents import FormulaSpans, ValueSpans, find_formulas, find_values
from .opening_tags import read_cell_tags, read_row_tags
from .tags import find_tags

_NO_SEAMS = np.zeros(0, np.int64)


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

    def between(self, start: int, end: int) -> "Layout":
        """That of the whole rows between two places, counted from the first."""
        bounds = np.array((start, end), np.int32)
        rows, cells = slice(*self.row_starts.searchsorted(bounds)), slice(*self.starts.searchsorted(bounds))
        row_places = [np.maximum(places[rows] - start, -1) for places in self[1:4]]
        cell_places = [places[cells] - start for places in self[8:]]
        return Layout(self.row_numbers[rows], *row_places, *[facts[cells] for facts in self[4:8]], *cell_places)

    def address_ends(self, cells: Ints) -> Ints:
        """Just after each cell's `r` attribute."""
        letters = 1 + (self.cols[cells] >= 26).astype(np.int32) + (self.cols[cells] >= 26 + 26 * 26)
        return self.starts[cells] + len('<c r=""') + letters + digit_counts(self.rows[cells] + 1)


class Scan(NamedTuple):
    layout: Layout
    hidden: Ints
    """Indexes among the rows."""
    rich_values: dict[int, int]
    """The `vm` of the cells that have one, by their index."""
    values: ValueSpans
    formulas: FormulaSpans
    attribute_lists: set[bytes]
    """The distinct lists of attributes that were not checked one by one, for an XML parser to judge."""


def scan(data: bytes, start: int, end: int, seams: Ints = _NO_SEAMS) -> Scan:
    """`data[start:end]` holds whole rows, and at least 24 bytes follow it. At each seam another sheet's rows begin."""
    tags = find_tags(data, start, end)
    rows = read_row_tags(tags, seams)
    cells = read_cell_tags(tags, rows)
    values = find_values(tags, cells)
    formulas = find_formulas(tags, cells, values)
    places = cells.starts, cells.type_starts, cells.type_ends, cells.contents, values.starts, values.cell_ends
    layout = Layout(
        rows.numbers,
        rows.starts,
        rows.contents,
        rows.closes,
        cells.rows,
        cells.cols,
        cells.types,
        cells.styles,
        *[each.astype(np.int32) for each in places],
    )
    attribute_lists = rows.attribute_lists | cells.attribute_lists | formulas.attribute_lists
    return Scan(layout, rows.hidden, cells.rich_values, values, formulas, attribute_lists)
