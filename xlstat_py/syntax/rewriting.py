"""The one rewrite of references. Whatever holds a formula follows an edit through it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple, TypeAlias

from ..values.errors import REF
from .addresses import Rect
from .moves import LIMITS, Move, with_span
from .occurrences import Occurrence, occurrences, replaced
from .renaming import Renaming
from .shape import Params, Shape

Formula: TypeAlias = tuple[Shape, Params]
_Place: TypeAlias = tuple[int, int]


class Change(NamedTuple):
    sheet: str = ""
    """In lower case, the sheet on which cells move."""
    move: Move | None = None
    renaming: Renaming = Renaming()


class Piece(NamedTuple):
    """Cells whose formulas are still copies of each other."""

    old: Rect
    new: Rect
    formulas: tuple[Formula, ...]


class Rewriter:
    """For formulas whose home is one sheet, given in lower case. `table` is the table around their cells."""

    def __init__(self, change: Change, home: str, table: str = "") -> None:
        self._change, self._home, self._table = change, home, table
        self._own_move = change.move if home == change.sheet else None

    def _moves(self, found: Occurrence) -> bool:
        """Whether it is an address on the sheet whose cells move. A run of sheets stays, as in Excel."""
        if self._change.move is None or found.node is not None or not (found.is_own and any(found.slots)):
            return False
        prefix = found.prefix
        if prefix is None:
            return self._own_move is not None
        return prefix.last_sheet is None and (prefix.sheet or "").lower() == self._change.sheet

    def concerns(self, shape: Shape) -> bool:
        if self._own_move:
            return True
        renaming = self._change.renaming
        return (bool(renaming) or "!" in shape.text) and any(
            self._moves(found) or (renaming and any(renaming.replacements(found, self._table)))
            for found in occurrences(shape)
        )

    def _grows(self, shape: Shape, found: Occurrence, rect: Rect, place: _Place, copied: bool) -> bool:
        """Whether a range that ends where a block does is to take in the block's new rows."""
        move, rows = self._change.move, found.slots[0]
        if move is None or move.block is None or len(rows) < 2 or not move.block.overlap(rect):
            return False
        if not shape.slots[rows[1]].relative:
            # With a moving start, as in B5:B$9, it is what remains of the block.
            return rect.top <= move.block.top or (copied and shape.slots[rows[0]].relative)
        # A running total, or a sum along its own row, ends in the last row only because it stands there.
        in_block = move.block.left <= place[1] < move.block.right
        ends_beside = self._own_move and place[0] == rect.bottom - 1 and (in_block or rect.shape[0] == 1)
        return rect.top <= move.block.top and not (copied or ends_beside)

    def formula(
        self, formula: Formula, place: _Place, new_place: _Place, copied: bool = False, floats: bool = False
    ) -> Formula:
        """That of one cell. `copied` says that it has copies above or below it.

        With `floats`, as in a defined name, a relative reference belongs to no cell, and stays as it is.
        """
        (shape, params), (_, move, renaming) = formula, self._change
        slots, new, replacements = shape.slots, list(params), list[tuple[int, int, str]]()
        axis = move.axis if move else 0
        for found in occurrences(shape):
            if renaming:
                replacements += renaming.replacements(found, self._table)
            along = found.slots[axis]
            for at in along:
                new[at] += slots[at].relative * (place[axis] - new_place[axis])
            if not (move and self._moves(found)) or (floats and any(slots[at].relative for at in along)):
                continue
            rows, cols = (
                [(params[at] + slots[at].relative * own) % limit for at in indexes] or [0, limit - 1]
                for indexes, own, limit in zip(found.slots, place, LIMITS, strict=True)
            )
            rect = Rect(min(rows), min(cols), max(rows) + 1, max(cols) + 1)
            moved = move.rect(rect, self._grows(shape, found, rect, place, copied))
            if moved is None:
                replacements.append((found.middle, found.end, REF.value))
            elif moved != rect:
                old, ends = (cols if axis else rows), [moved[axis], moved[axis + 2] - 1]
                for at, position in zip(along, ends if old[0] <= old[-1] else ends[::-1], strict=False):
                    new[at] = position - slots[at].relative * new_place[axis]
        if not replacements:
            return shape, tuple(new)
        shape, kept = replaced(shape, tuple(replacements))
        return shape, tuple(new[at] for at in kept)

    def _cuts(self, formulas: Sequence[Formula], rect: Rect, axis: int) -> list[int]:
        """The positions along one axis at which the mapping of a cell, or of what it reads, may change."""
        move, (start, end) = self._change.move, rect[axis::2]
        if move is None or end - start == 1:
            return [start, end]
        if axis == move.axis:
            borders = [move.at, move.resumes, *((move.at - 1, move.block.top + 1) if move.block else ())]
        else:
            borders = [*(move.band or ()), *(move.block[1::2] if move.block else ())]
        offsets = {0} if self._own_move else set()
        for shape, params in formulas if borders else ():
            for found in filter(self._moves, occurrences(shape)):
                offsets.update(params[at] for at in found.slots[axis] if shape.slots[at].relative)
        return sorted({start, end} | {cut for b, o in product(borders, offsets) if start < (cut := b - o) < end})

    def _uniform(self, formulas: Sequence[Formula], rect: Rect, copied: bool) -> Iterator[Piece]:
        """Between two cuts the formulas differ only where ranges shrink, which halving finds."""
        top, left, bottom, right = rect
        corners = [(top, left), (bottom - 1, right - 1)][: 1 + (rect.size > 1)]
        move = self._own_move
        places = [move.place(*corner) if move else corner for corner in corners]
        results = [
            place and tuple(self.formula(each, corner, place, copied) for each in formulas)
            for corner, place in zip(corners, places, strict=True)
        ]
        axis = self._change.move.axis if self._change.move else 0
        start, end = rect[axis::2]
        if (results[0] != results[-1] or (places[0] is None) != (places[-1] is None)) and end - start > 1:
            for span in pairwise((start, (start + end) // 2, end)):
                yield from self._uniform(formulas, with_span(rect, axis, *span), copied)
        elif (place := places[0]) is not None and results[0] is not None:
            yield Piece(rect, Rect(*place, place[0] + bottom - top, place[1] + right - left), results[0])

    def pieces(self, formulas: Sequence[Formula], rect: Rect) -> list[Piece]:
        """For formulas that are copied over a rectangle. It is split only where the mapping changes."""
        axis = self._change.move.axis if self._change.move else 0
        found: list[Piece] = []
        for across in pairwise(self._cuts(formulas, rect, 1 - axis)):
            for along in pairwise(self._cuts(formulas, rect, axis)):
                part = with_span(with_span(rect, axis, *along), 1 - axis, *across)
                for piece in self._uniform(formulas, part, rect.shape[0] > 1):
                    last = found[-1] if found else None
                    if last and last.formulas == piece.formulas and follows(last.new, piece.new, axis):
                        found[-1] = Piece(last.old.hull(piece.old), last.new.hull(piece.new), piece.formulas)
                    else:
                        found.append(piece)
        return found


def follows(first: Rect, second: Rect, axis: int) -> bool:
    """Whether the two make one rectangle, one after the other along the axis."""
    return first[axis + 2] == second[axis] and first[1 - axis :: 2] == second[1 - axis :: 2]
