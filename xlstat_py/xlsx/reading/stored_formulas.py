"""The formulas of scanned sheets, as the rectangles that become their blocks."""

from typing import NamedTuple

import numpy as np

from ...model.blocks import DELETED, Mode, data_table_formula, find_rectangles
from ...model.document.trees import is_on
from ...model.grids import MAX_ARRAY_CELLS
from ...syntax.address_text import parse_cell, required_range
from ...syntax.addresses import Rect, cell_name
from ...syntax.copies import FormulaIndex
from ...syntax.shape import Params, Shape
from ...values.cells import Ints
from ...values.errors import InputError
from .digests import Digest

_SHEET_BITS = 21
"""The rows of the sheets that are read together are set this far apart, so that no rectangle joins two."""
MOST_SHEETS = 1 << (31 - _SHEET_BITS)
_ROW_MASK = (1 << _SHEET_BITS) - 1
_ORPHAN = Shape("", None, [], "it copies a shared formula that is not in the file")


class Ranged(NamedTuple):
    """An array formula or a data table."""

    rect: Rect
    shape: Shape
    params: Params
    mode: Mode


class SheetFormulas(NamedTuple):
    rows: Ints
    cols: Ints
    members: Ints
    """For each cell with a plain formula, its index among the rectangles."""
    rectangles: list[list[int]]
    """The number of a formula in the index, and a `Rect`."""
    ranged: list[Ranged]


def stored_formulas(index: FormulaIndex, digests: list[Digest], seams: Ints) -> list[SheetFormulas]:
    """Those of one sheet, or of several in one piece. Then `seams` are the cells with which the later ones start."""
    ranged: list[list[Ranged]] = [[] for _ in range(len(seams) + 1)]
    found = [_numbered(index, digest, seams, ranged) for digest in digests]
    rows, cols, numbers, shared = found[0] if len(found) == 1 else map(np.concatenate, zip(*found, strict=True))
    del found
    _follow(index, rows, numbers, shared)
    if np.count_nonzero(plain := numbers >= 0) < len(plain):
        rows, cols, numbers = rows[plain], cols[plain], numbers[plain]
    if not len(rows):
        return [SheetFormulas(rows, cols, numbers, [], own) for own in ranged]
    order = cols.astype(np.uint16).argsort(kind="stable")
    rectangles, members = find_rectangles(rows[order], cols[order], numbers[order])
    numbers[order] = members
    tops = np.arange(len(seams) + 2) << _SHEET_BITS
    cells, firsts = rows.searchsorted(tops).tolist(), rectangles[:, 1].searchsorted(tops).tolist()
    rows &= _ROW_MASK
    rectangles[:, 1::2] &= _ROW_MASK
    return [
        SheetFormulas(rows[a:b], cols[a:b], numbers[a:b] - first, rectangles[first:last].tolist(), own)
        for a, b, first, last, own in zip(cells, cells[1:], firsts, firsts[1:], ranged, strict=False)
    ]


def _numbered(index: FormulaIndex, digest: Digest, seams: Ints, ranged: list[list[Ranged]]) -> tuple[Ints, ...]:
    """Each formula's row among the sheets, its column, its number if it is plain and written out, and its `si`."""
    layout, cells, shared, written, _ = digest.piece
    rows, cols, numbers = layout.rows[cells], layout.cols[cells], np.full(len(cells), -1, np.int32)
    if digest.texts:
        numbers[written] = index.add(digest.texts, rows[written], cols[written])
    if len(seams):
        rows += seams.searchsorted(cells, "right") << _SHEET_BITS
    if chosen := list(digest.ranged):
        for at, number, row, col in zip(
            chosen, *(each[chosen].tolist() for each in (numbers, rows, cols)), strict=True
        ):
            if number >= 0 or digest.ranged[at]["t"] == "dataTable":
                found = _ranged(index, digest.ranged[at], number, row & _ROW_MASK, col, at in digest.dynamic)
                ranged[row >> _SHEET_BITS].append(found)
        numbers[chosen] = -1
    return rows, cols, numbers, shared


def _follow(index: FormulaIndex, rows: Ints, numbers: Ints, shared: Ints) -> None:
    """Give the copies of a shared formula the number of the first cell of their sheet that spells it out."""
    is_shared, is_numbered = shared >= 0, numbers >= 0
    if not np.count_nonzero(followers := is_shared > is_numbered):
        return
    groups = shared if rows.item(-1) <= _ROW_MASK else (rows >> _SHEET_BITS).astype(np.int64) << 32 | shared
    masters = (is_shared & is_numbered).nonzero()[0]
    masters = masters[groups[masters].argsort(kind="stable")]
    known, wanted = np.concatenate((groups[masters], [-1]), dtype=groups.dtype), groups[followers]
    places = known[:-1].searchsorted(wanted)
    places[known[places] != wanted] = len(masters)
    numbers[followers] = np.concatenate((numbers[masters], [index.number(_ORPHAN, ())]), dtype=np.int32)[places]


def _ranged(index: FormulaIndex, tag: dict[str, str], number: int, row: int, col: int, is_dynamic: bool) -> Ranged:
    rect = Rect(row, col, row + 1, col + 1)
    if (cells := tag.get("ref")) and cells != cell_name(row, col):
        stated = required_range(cells)
        rect = Rect(row, col, max(stated.bottom, row + 1), max(stated.right, col + 1))
    if rect.size > MAX_ARRAY_CELLS:
        raise InputError(f"the array in {rect} has more than {MAX_ARRAY_CELLS:,} cells")
    if tag["t"] == "array":
        return Ranged(rect, *index.formulas[number], Mode.DYNAMIC if is_dynamic else Mode.ARRAY)
    first, second = (
        DELETED if is_on(tag, f"del{n}") or not (tag.get(f"r{n}") and row and col) else parse_cell(tag[f"r{n}"])
        for n in (1, 1 + is_on(tag, "dt2D"))
    )
    inputs = (first, second) if is_on(tag, "dt2D") else (first, None) if is_on(tag, "dtr") else (None, first)
    return Ranged(rect, *data_table_formula(*inputs))
