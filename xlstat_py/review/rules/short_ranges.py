"""A range that stops short of the data beside it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...model.grids import Area
from ...syntax.addresses import Rect
from ...syntax.moves import LIMITS, with_span
from ...values.cells import Ints, Mask, is_number, is_text
from ..atlas import Boxes
from ..survey import Survey, Suspect, area_of, first_cell
from .totals import SUMMARIZED, summarized

_ARGUMENTS = SUMMARIZED | dict.fromkeys(("COUNT", "COUNTA", "COUNTIF", "RANK", "RANK.EQ", "XNPV", "XIRR"), slice(None))
_FEW = 2
"""Leaving out more cells than this is a choice, unless the formula stands right after them."""
_LONG = 8
"""Of a shorter range than this, leaving out two cells is a choice too."""
_FARTHEST = 40
_YEARS = (1900, 2100)


class _Ends:
    """One end of many ranges. `axis` is 0 for their rows, and `sign` is 1 for the bottom or right."""

    def __init__(self, survey: Survey, entries: Ints, boxes: Boxes, axis: int, sign: int) -> None:
        self.survey, self.entries, self.boxes, self.axis, self.sign = survey, entries, boxes, axis, sign

    def only(self, kept: Mask) -> _Ends:
        return _Ends(self.survey, self.entries[kept], self.boxes[:, kept], self.axis, self.sign)

    def beyond(self, distance: Ints | int) -> Ints:
        """The addresses so far past the end, along the range's last line. At 0 is its own last cell."""
        place, axis = list(self.boxes[3:] - 1), self.axis
        place[axis] = (place[axis] if self.sign > 0 else self.boxes[1 + axis]) + self.sign * distance
        return self.survey.atlas.addresses(self.boxes[0], *place)

    def continues(self, cells: Ints) -> Mask:
        """Whether cells are data like the range's: numbers, and neither the formula nor a summary of the line."""
        survey, last = self.survey, self.beyond(0)
        atlas, reads = survey.atlas, survey.reads
        alike = is_number(atlas.values[cells]) & (atlas.owners[cells] != reads.numbers[reads.block[self.entries]])
        others = alike & (survey.formulas[cells] != survey.formulas[last]) & (atlas.owners[cells] != 0)
        which = np.broadcast_to(np.arange(len(last)), cells.shape)[others]
        sheets, rows, cols = atlas.places(cells[others])
        at, entries = reads.of_blocks(reads.index_of(atlas.owners[cells[others]]))
        read, own = (
            reads.read_by(entries, np.array([sheets, rows, cols, rows + 1, cols + 1])[:, at]),
            self.boxes[:, which[at]],
        )
        meets = (read[0] == own[0]) & (read[1:3] < own[3:]).all(axis=0) & (read[3:] > own[1:3]).all(axis=0)
        alike[others] = np.bincount(at, meets, len(which)) == 0
        return alike


def _left_out(ends: _Ends) -> tuple[_Ends, Ints]:
    """The ends past which a few cells of data follow, and how many."""
    survey, atlas = ends.survey, ends.survey.atlas
    ends = ends.only(is_number(atlas.values[ends.beyond(1)]))
    ends = ends.only(ends.continues(ends.beyond(1)))
    counts = ends.continues(ends.beyond(np.arange(1, _FARTHEST)[:, None])).cumprod(axis=0).sum(axis=0)
    after, lengths = ends.beyond(counts + 1), ends.boxes[3 + ends.axis] - ends.boxes[1 + ends.axis]
    is_own_total = atlas.owners[after] == survey.reads.numbers[survey.reads.block[ends.entries]]
    kept = is_own_total | ((counts <= _FEW) & (lengths >= np.where(counts > 1, _LONG, 3)))
    if ends.sign < 0:
        # A number before the data is often its heading or its key.
        value, first = atlas.values[ends.beyond(1)], ends.beyond(0)
        is_year = (value >= _YEARS[0]) & (value <= _YEARS[1]) & (value % 1 == 0)
        is_copy = (survey.formulas[ends.beyond(1)] == survey.formulas[first]) & is_number(atlas.values[first])
        kept &= is_copy & ~is_year & (counts == 1) & (is_own_total | is_text(atlas.values[after]))
    return ends.only(kept), counts[kept]


def _is_meant(survey: Survey, entry: int, area: Area, left_out: Area, all_ranges: Boxes) -> bool:
    """Whether the formula takes the cells in another way, they are a total, or they belong to another group."""
    reads = survey.reads
    block = reads.blocks[reads.block[entry]]
    inputs = survey.calculator.evaluator.inputs(block, first_cell(block))
    axis = int(area.rect.top == left_out.rect.top)
    line = with_span(area.rect, axis, 0, LIMITS[axis])
    # A formula that picks several parts of one line has chosen them.
    others = [rect for _, sheet, rect in inputs if sheet is area.sheet and not rect.overlap(area.rect)]
    if any(rect.overlap(left_out.rect) or line.holds(rect) for rect in others):
        return True
    # A SUM after other cells heads the next group.
    first, last = (
        survey.formula_at(each) or "" for each in (left_out, area.part(area.shape[0] - 1, area.shape[1] - 1, 1, 1))
    )
    if first.startswith("=SUM(") and "SUM(" not in last:
        return True
    cells, outside = area.used(), left_out.cells().ravel()
    total = cells[is_number(cells)].sum()
    if np.isclose(outside, total, 0.005, 0).any() or np.isclose(outside[-1], total + outside[:-1].sum(), 0.005, 0):
        return int(np.count_nonzero(cells[is_number(cells)])) > 1
    near = all_ranges[1:, (all_ranges[0] == area.sheet.position) & (all_ranges[3 + axis] - all_ranges[1 + axis] > 1)]

    def meets(rect: Rect) -> Mask:
        return (near[0] < rect.bottom) & (near[2] > rect.top) & (near[1] < rect.right) & (near[3] > rect.left)

    # Ranges that share out a line between them each stop where the next begins.
    whole = area.rect.hull(left_out.rect)
    along = near[3 - axis] - near[1 - axis] <= whole.shape[1 - axis]
    is_part = (near[axis] > whole[axis]) | (near[2 + axis] < whole[2 + axis])
    return bool((along & meets(left_out.rect) & is_part).any())


def short_ranges(survey: Survey) -> Iterator[Suspect]:
    atlas, reads = survey.atlas, survey.reads
    entries = summarized(survey, _ARGUMENTS)
    if not len(entries):
        return
    homes = reads.homes[:, reads.block[entries]]
    boxes = reads.read_by(entries, np.vstack((homes[:3], homes[1:3] + 1)))
    sides = boxes[3:] - boxes[1:3]
    for axis in (0, 1):
        # A window that moves or grows with its copies leaves cells out by design.
        moves = (homes[3 + axis] - homes[1 + axis] > 1) & reads.relative[axis::2, entries].any(axis=0)
        kept = (sides[axis] > 1) & ((sides[1 - axis] == 1) | (axis == 0)) & ~moves
        for sign in (1, -1) if kept.any() else ():
            ends, counts = _left_out(_Ends(survey, entries[kept], boxes[:, kept], axis, sign))
            for entry, box, count in zip(ends.entries.tolist(), ends.boxes.T.tolist(), counts.tolist(), strict=True):
                area, edges = atlas.area(box), box[1:]
                edges[axis::2] = (
                    (edges[axis + 2], edges[axis + 2] + count) if sign > 0 else (edges[axis] - count, edges[axis])
                )
                left_out, block = Area(area.sheet, Rect(*edges)), reads.blocks[reads.block[entry]]
                if not _is_meant(survey, entry, area, left_out, boxes):
                    name = area.rect if area.sheet is block.sheet else area
                    reason = f"{name} leaves out the data in {left_out.rect}."
                    yield Suspect("short range", area_of(block), reason, habit=(axis, *edges[axis::2]))
