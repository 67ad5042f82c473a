"""What can be read from a scanned piece in any thread, before the workbook's pool and formulas are needed."""

from typing import NamedTuple

import numpy as np

from ...syntax.skeletons import END, Skeletons
from ...values.cells import Ints
from ...values.errors import InputError
from ..spans import gather
from .cell_values import Values
from .pieces import Piece
from .scanner import Scan
from .strings import unescape_many
from .tags import slices


class Digest(NamedTuple):
    piece: Piece
    hidden: Ints
    """Indexes among the rows."""
    values: Values
    texts: Skeletons | None
    """Of the formulas that are written out."""
    ranged: dict[int, dict[str, str]]
    """The attributes of array formulas and data tables, by their index among the formulas."""
    dynamic: set[int]
    """Those of them whose cells have metadata."""


def _formula_texts(data: bytes, offset: int, scan: Scan, written: Ints) -> bytes:
    starts, ends = scan.formulas.starts[written], scan.formulas.ends[written] + 1
    try:
        return unescape_many(gather(np.frombuffer(data, np.uint8)[offset : offset + ends[-1]], starts, ends), END)
    except ValueError:
        for cell, start, end in zip(scan.formulas.cells[written], starts + offset, ends + offset, strict=True):
            try:
                unescape_many(data[start:end], END)
            except ValueError:
                raise InputError(f"cell {scan.layout.name(cell)}: its formula is not well-formed XML") from None
        raise


def digest(data: bytes, offset: int, scan: Scan) -> Digest:
    piece, layout, dynamic = Piece.of(scan), scan.layout, set()
    texts = _formula_texts(data, offset, scan, piece.written) if np.count_nonzero(piece.written) else b""
    if ranged := scan.formulas.ranged:
        cells = scan.formulas.cells[list(ranged)]
        tags = slices(data, offset, layout.type_ends[cells], layout.contents[cells])
        dynamic = {index for index, tag in zip(ranged, tags, strict=True) if b" cm=" in tag}
    skeletons = Skeletons.of(texts) if texts else None
    return Digest(piece, scan.hidden, Values(data, offset, scan), skeletons, ranged, dynamic)
