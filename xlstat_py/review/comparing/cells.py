"""Set two workbooks cell against cell, and list what was typed differently."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...model.blocks import Mode
from ...model.grids import Area
from ...model.pivots import Pivot
from ...model.sheet import Sheet
from ...syntax.addresses import Rect
from ...values.cells import BLANK_CELL, Cells, Ints, Mask, bits, bits_of_cell, is_blank
from ...values.comparison import agree
from ...values.distinct import factorize
from ...values.errors import Uncalculable
from ..atlas import Boxes, boxes_of, sizes_of
from ..changes import Edit
from ..likeness import Likeness
from ..reach import Source
from ..survey import Survey
from .following import Follower
from .sheets import Pair, aligned, marks_of

MOST_LISTED = 10_000
_LAST_DIGITS = 1e-14
"""Some programs store 15 digits, and others 17."""
_SINGLY = 12
"""Up to this many changed inputs side by side are listed one by one."""


class Traced(NamedTuple):
    """An edit, and where its effect starts in the new workbook, or else in the old."""

    edit: Edit
    source: Source | None = None
    in_old: bool = False


def _typed(survey: Survey, values: Cells, empty_text: float) -> tuple[Cells, Mask]:
    """The constants, and the cells that hold a formula. An array's is in its first cell."""
    atlas, has_formula = survey.atlas, survey.atlas.owners != 0
    constants = np.where(has_formula | (bits(values) == bits_of_cell(empty_text)), BLANK_CELL, values)
    if any(sheet.has_arrays for sheet in survey.book.sheets):
        arrays = boxes_of([Area(b.sheet, b.rect) for b in survey.book.blocks.values() if b.mode is not Mode.PLAIN])
        has_formula[atlas.cells_in(arrays)[1]], has_formula[atlas.addresses(*arrays[:3])] = False, True
    return constants, has_formula


def _pivots(sheet: Sheet) -> list[Pivot]:
    try:
        return sheet.pivots()
    except Uncalculable:
        return []


class Cellwise:
    """The cells of lines and sheets that came or went are no part of it."""

    def __init__(self, old: Survey, new: Survey, sheets: dict[Sheet, Sheet]) -> None:
        self.old, self.new, self.likeness, self.follower = old, new, Likeness(), Follower(old.book, sheets)
        self.old_values = new.atlas.pool.adopted(old.atlas.values, old.atlas.pool)
        empty = new.atlas.pool.box("")
        (ours, our_formulas), (theirs, their_formulas) = (
            _typed(old, self.old_values, empty),
            _typed(new, new.atlas.values, empty),
        )
        marks = (
            marks_of(ours, self.follower.forms(self.likeness)[old.atlas.owners] * our_formulas),
            marks_of(theirs, self.likeness.forms(new.book)[new.atlas.owners] * their_formulas),
        )
        self.pairs = {sheet: aligned(old, new, (sheet, other), marks) for sheet, other in sheets.items()}
        for pair in self.pairs.values():
            self.follower.follow_moves(pair)
        self.origins = np.full(new.atlas.size, -1)
        """For each new cell its old address: 0 if that was not stored, and -1 if there was no such cell."""
        for pair in self.pairs.values():
            self._set_origins(pair)
        self._constants = ours, theirs
        self._formulas = (
            self.follower.formulas(self.likeness, old.atlas, self.pairs) * our_formulas,
            self.likeness.formulas(new.book)[new.atlas.owners] * their_formulas,
        )
        self.left_out = 0

    def _set_origins(self, pair: Pair) -> None:
        (old_start, _), (start, end) = (
            self.old.atlas.starts[pair.old.position :][:2],
            self.new.atlas.starts[pair.new.position :][:2],
        )
        if not any(pair.moves) and all(map(np.array_equal, pair.old.store.spans(), pair.new.store.spans())):
            self.origins[start + 1 : end] = np.arange(old_start + 1, old_start + end - start)
            return
        rows, cols = pair.back(*pair.new.store.positions(np.arange(1, end - start)))
        self.origins[start + 1 : end] = np.where(
            (rows < 0) | (cols < 0), -1, self.old.atlas.addresses(pair.old.position, rows, cols)
        )

    def _cleared(self) -> Iterator[Traced]:
        """Old cells for which the new workbook does not even have room."""
        is_left = ~is_blank(self._constants[0]) | (self._formulas[0] != 0)
        is_left[np.maximum(self.origins, 0)] = False
        cells = is_left.nonzero()[0]
        sheets, rows, cols = self.old.atlas.places(cells)
        for pair in self.pairs.values() if len(cells) else ():
            own = (sheets == pair.old.position).nonzero()[0]
            own = cells[own[np.minimum(*pair.forth(rows[own], cols[own])) >= 0]]
            boxes, firsts = self.old.atlas.rectangles(own, self._formulas[0][own])
            for box, first in zip(boxes.T[:MOST_LISTED], own[firsts].tolist(), strict=False):
                rect = pair.rect(Rect(*box[1:].tolist()))
                yield from [self._edit(Area(pair.new, rect), first, 0)] if rect else ()
            self.left_out += max(0, len(firsts) - MOST_LISTED)

    def _content(self, side: int, address: int) -> tuple[bool, object]:
        survey = (self.old, self.new)[side]
        if not self._formulas[side][address]:
            return False, self.new.atlas.pool.unbox(self._constants[side].item(address))
        sheet, row, col = survey.atlas.cell(address)
        return True, survey.formula_at(Area(sheet, Rect.cell(row, col)))

    def _edit(self, area: Area, old_address: int, address: int) -> Traced:
        (was_formula, old), (is_formula, new) = self._content(0, old_address), self._content(1, address)
        kind = "formula" if was_formula and is_formula else "input"
        if was_formula != is_formula:
            kinds = ("value to formula", "formula added") if is_formula else ("formula to value", "formula removed")
            kind = kinds[old is None or new is None]
        edit = Edit(kind, str(area), old, new, area.size, self.new.landmark(area).label)  # type: ignore[arg-type]
        return Traced(edit, Source(boxes_of([area]), is_formula))

    def _grouped(self, cells: Ints) -> tuple[Boxes, Ints]:
        before, after = self._formulas[0][self.origins[cells]], self._formulas[1][cells]
        blanks = is_blank(self._constants[0][self.origins[cells]]), is_blank(self._constants[1][cells])
        labels = factorize([before, after, blanks[0] * 2 + blanks[1]])[1]
        boxes, firsts = self.new.atlas.rectangles(cells, labels)
        few = (sizes_of(boxes) <= _SINGLY) & ((before | after) == 0)[firsts]
        singles = cells.searchsorted(self.new.atlas.cells_in(boxes[:, few])[1])
        labels[singles] = len(cells) + singles
        return self.new.atlas.rectangles(cells, labels)

    def _outside_pivots(self, cells: Ints) -> tuple[Ints, list[Traced]]:
        """Nobody typed a pivot table's figures, so they are one change, however many differ."""
        atlas, found = self.new.atlas, []
        for area in (Area(pair.new, pivot.rect) for pair in self.pairs.values() for pivot in _pivots(pair.new)):
            inside = np.isin(cells, atlas.cells_in(box := boxes_of([area]))[1])
            if count := int(inside.sum()):
                found.append(Traced(Edit("pivot table", str(area), cells=count), Source(box)))
                cells = cells[~inside]
        return cells, found

    def edits(self) -> list[Traced]:
        origins = np.maximum(self.origins, 0)
        ours, theirs = self._constants[0][origins], self._constants[1]
        differs = (bits(ours) != bits(theirs)) | (self._formulas[0][origins] != self._formulas[1])
        cells = (differs & (self.origins >= 0)).nonzero()[0]
        is_same = agree(ours[cells], theirs[cells], _LAST_DIGITS, 0.0)
        cells = cells[~is_same | (self._formulas[0][origins[cells]] != self._formulas[1][cells])]
        cells, pivots = self._outside_pivots(cells)
        boxes, firsts = self._grouped(cells)
        self.left_out += max(0, len(firsts) - MOST_LISTED)
        listed = zip(boxes.T[:MOST_LISTED], cells[firsts].tolist(), strict=False)
        return [
            *[self._edit(self.new.atlas.area(box), origins.item(at), at) for box, at in listed],
            *self._cleared(),
            *pivots,
        ]
