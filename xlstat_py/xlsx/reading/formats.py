"""The formats of a sheet's rows, columns and cells, from the bytes that the scanner has been through."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...model.document.trees import Element, whole_number
from ...model.formats import Attributes, CellDetail, CellDetails, Lines
from ...model.runs import CellRuns, Numbering, Runs
from ...syntax.addresses import MAX_COLS
from ...syntax.digits import digit_counts, leading_integers, words_of
from ...values.cells import Ints, Mask
from . import opening_tags
from .pieces import Piece
from .tags import slices

_ATTRIBUTE = re.compile(rb' ([\w:]+)="([^"]*)"')
_KEPT_ON_CELL = re.compile(rb' (?:vm|ph)="\w*"')
_KEPT_ON_FORMULA = re.compile(rb' (?:a?ca|bx)="(?:1|true)"')
_RICH = re.compile(rb"<r[P>]|<phoneticPr")
Scanned = list[tuple[int, Piece]]
"""Each piece of a sheet, with where it starts."""


def _joined(arrays: list[Ints]) -> Ints:
    return np.concatenate([np.zeros(0, np.int32), *arrays], dtype=np.int32)


def read_columns(outline: Element) -> Lines:
    columns = Lines()
    for found in outline.iterfind("{*}cols/{*}col"):
        left, right = max(whole_number(found, "min", 1) - 1, 0), min(whole_number(found, "max", 1), MAX_COLS)
        attributes = tuple(item for item in found.items() if item[0] not in ("min", "max"))
        if left < right:
            columns.runs.fill(left, right, columns.kinds.number(attributes))
    return columns


@lru_cache(maxsize=1024)
def _row_attributes(ending: bytes) -> Attributes:
    """`spans` is only a hint of where the cells are, and would not follow them."""
    return tuple((name.decode(), value.decode()) for name, value in _ATTRIBUTE.findall(ending) if name != b"spans")


def read_rows(data: bytes, pieces: Scanned) -> Lines:
    kinds, rows, numbers = Numbering[Attributes](), [], []
    for offset, (layout, *_) in pieces:
        starts = layout.row_starts + len('<row r=""') + digit_counts(layout.row_numbers + 1)
        longer = (layout.row_contents - starts > len("/>")).nonzero()[0]
        endings = slices(data, offset, starts[longer], layout.row_contents[longer])
        known = {ending: kinds.number(_row_attributes(ending)) for ending in set(endings)}
        rows.append(layout.row_numbers[longer])
        numbers.append(np.array(list(map(known.__getitem__, endings)), np.int32))
    return Lines(Runs.of(_joined(rows), _joined(numbers)), kinds.items)


def read_cell_styles(pieces: Scanned) -> CellRuns:
    return CellRuns.of(
        *[_joined([getattr(each.layout, name) for _, each in pieces]) for name in ("rows", "cols", "styles")]
    )


def _unusual_cells(data: bytes, offset: int, piece: Piece, is_rich: Mask) -> Iterator[tuple[int, CellDetail]]:
    """Those that may have a `CellDetail`, found without a look at each cell."""
    layout = piece.layout
    if not len(layout.rows):
        return
    has_rich_text = np.zeros(len(layout.rows), np.bool_)
    if is_rich.any():
        shared = (
            (layout.types == opening_tags.SHARED) & (layout.ends - layout.value_starts > len("<v></v></c>"))
        ).nonzero()
        numbers = leading_integers(words_of(data)[offset + layout.value_starts[shared].astype(np.int64) + len("<v>")])[
            0
        ]
        has_rich_text[shared] = is_rich.take(numbers, mode="clip")
    end = offset + layout.ends.item(-1)

    def cells_with(pattern: re.Pattern[bytes]) -> Ints:
        return layout.starts.searchsorted([match.start() - offset for match in pattern.finditer(data, offset, end)]) - 1

    if (layout.types == opening_tags.INLINE).any():
        has_rich_text[cells_with(_RICH)] = True
    unusual = has_rich_text | (layout.contents - layout.type_ends > len(" />"))
    if b"ca=" in piece.attribute_names or b"bx=" in piece.attribute_names:
        unusual[cells_with(_KEPT_ON_FORMULA)] = True
    at = unusual.nonzero()[0]
    tags = slices(data, offset, layout.type_ends[at], layout.contents[at])
    formulas = slices(data, offset, layout.contents[at], layout.value_starts[at])
    texts = slices(data, offset, layout.value_starts[at], layout.ends[at] - len("</c>"))
    for cell, tag, formula, text in zip(at.tolist(), tags, formulas, texts, strict=True):
        on_formula = _KEPT_ON_FORMULA.findall(formula.partition(b">")[0])
        yield (
            cell,
            CellDetail(b"".join(_KEPT_ON_CELL.findall(tag)), b"".join(on_formula), text * int(has_rich_text[cell])),
        )


def read_details(data: bytes, pieces: Scanned, is_rich: Mask) -> CellDetails:
    """`is_rich` says which shared strings are more than their text."""
    kinds = Numbering[CellDetail]()
    found = [
        (piece.layout.rows.item(cell), piece.layout.cols.item(cell), kinds.number(detail))
        for offset, piece in pieces
        for cell, detail in _unusual_cells(data, offset, piece, is_rich)
        if any(detail)
    ]
    return CellDetails(CellRuns.of(*np.array(found, np.int64).reshape(-1, 3).T), kinds.items)
