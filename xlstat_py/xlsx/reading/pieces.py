"""What is kept of a scan."""

from typing import NamedTuple

import numpy as np

from ...values.cells import Ints, Mask
from .opening_tags import INLINE
from .scanner import Layout, Scan


class Piece(NamedTuple):
    """What writing needs to know of a piece of the sheet."""

    layout: Layout
    formulas: Ints
    shared: Ints
    written: Ints
    """For each formula, whether the cell holds its text."""
    attribute_names: bytes
    """Those of its rows, and the rarer ones of its cells and formulas."""

    @classmethod
    def of(cls, scan: Scan) -> "Piece":
        return cls(
            scan.layout,
            scan.formulas.cells.astype(np.int32),
            scan.formulas.shared,
            scan.formulas.ends > scan.formulas.starts,
            b"".join(scan.attribute_lists),
        )

    def between(self, start: int, end: int) -> "Piece":
        """One sheet's share of a piece that has several."""
        first, last = self.layout.starts.searchsorted(np.array((start, end), np.int32)).tolist()
        own = slice(*self.formulas.searchsorted(np.array((first, last), np.int32)))
        formulas = self.formulas[own] - first, self.shared[own], self.written[own]
        return Piece(self.layout.between(start, end), *formulas, self.attribute_names)

    def has_formats(self, is_rich: Mask) -> bool:
        """Whether its rows or cells may have any. `is_rich` is that of the shared strings."""
        has_attributes = self.attribute_names.replace(b' r=""', b"").replace(b' spans=""', b"")
        return bool(has_attributes or self.layout.styles.any() or INLINE in self.layout.types or is_rich.any())


class Share(NamedTuple):
    """A sheet that was scanned with others. Its rows stand between `start` and `end` in the data of all."""

    data: bytes
    piece: Piece
    start: int
    end: int
    head: bytes
    tail: bytes
