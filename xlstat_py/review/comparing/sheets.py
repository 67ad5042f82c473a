"""Which sheet became which, and how the rows and columns of each have moved."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np

from ...model.book import Book
from ...model.sheet import Sheet
from ...syntax.addresses import Rect
from ...syntax.moves import Move
from ...values.cells import Cells, Ints, bits, is_blank, is_number
from ..survey import Survey
from .alignment import Hints, Lines, align, lines_after, mixed, reversed_moves

_SHARED_BY_A_RENAMED_SHEET = 0.5
_FEW_CELLS = 8


class Pair(NamedTuple):
    old: Sheet
    new: Sheet
    moves: tuple[list[Move], list[Move]]
    """Of rows and of columns. They ascend, and all count from the old sheet."""

    def forth(self, rows: Ints, cols: Ints) -> tuple[Ints, Ints]:
        return lines_after(self.moves[0], rows), lines_after(self.moves[1], cols)

    def back(self, rows: Ints, cols: Ints) -> tuple[Ints, Ints]:
        return lines_after(reversed_moves(self.moves[0]), rows), lines_after(reversed_moves(self.moves[1]), cols)

    def in_turn(self) -> list[Move]:
        """From the last to the first, so that none shifts the place of the next."""
        return [*self.moves[0][::-1], *self.moves[1][::-1]]

    def rect(self, rect: Rect) -> Rect | None:
        moved: Rect | None = rect
        for move in self.in_turn():
            moved = moved and move.rect(moved)
        return moved


def marks_of(contents: Cells, forms: Ints) -> Ints:
    """For each cell what no move changes: its value without the last digits, or its formula's form. 0 if blank.

    Those of values are odd.
    """
    values = np.where(is_number(contents), (bits(contents) + 0x1555) >> 16, bits(contents))
    return np.where(forms != 0, forms * 2, (values * 2 + 1) * ~is_blank(contents))


def _of_sheet(survey: Survey, sheet: Sheet, layer: np.ndarray) -> np.ndarray:
    return layer[survey.atlas.starts[sheet.position] : survey.atlas.starts[sheet.position + 1]]


def matched_sheets(old: Book, new: Book) -> dict[Sheet, Sheet]:
    """By name, and the rest by the values that they share. It needs no calculation."""
    pairs = {sheet: other for sheet in old.sheets if (other := new.sheet(sheet.name))}
    gone, added = [s for s in old.sheets if s not in pairs], [s for s in new.sheets if s not in pairs.values()]

    @cache
    def contents(sheet: Sheet, book: Book) -> set[object]:
        cells = np.unique(bits(sheet.store.values[sheet.store.owners == 0])).view(np.float64)
        forms = {tuple(slot[:2] for slot in block.shape.slots) for block in book.blocks_of(sheet)}
        return {*sheet.pool.unbox_all(cells), *forms}

    def likeness(sheet: Sheet, other: Sheet) -> float:
        ours, theirs = contents(sheet, old), contents(other, new)
        return 2 * len(ours & theirs) / (len(ours) + len(theirs)) + 0.2 * (sheet.position == other.position)

    for share, _, _, sheet, other in sorted(
        ((likeness(a, b), -a.position, -b.position, a, b) for a in gone for b in added), reverse=True
    ):
        if share > _SHARED_BY_A_RENAMED_SHEET and sheet not in pairs and other not in pairs.values():
            pairs[sheet] = other
    return pairs


def _hints(survey: Survey, sheet: Sheet, axis: int, count: int) -> Ints:
    """For each line: how many references, names and tables start or end there, and a hash of its numbers."""
    reads, book, steps = survey.reads, survey.book, np.zeros(count + 1, np.int64)
    entries = (reads.sheet[: len(reads.kind)] == sheet.position).nonzero()[0]
    homes = reads.homes[:, reads.block[entries]]
    lengths, weights = (
        np.where(reads.is_plain[reads.block[entries]], homes[3 + a] - homes[1 + a], 1) for a in (axis, 1 - axis)
    )
    for edge in (axis, axis + 2):
        moves = reads.relative[edge, entries]
        starts, each = reads.edges[edge, entries] + moves * homes[1 + axis], weights * np.where(moves, 1, lengths)
        np.add.at(steps, starts.clip(0, count), each)
        np.add.at(steps, (starts + np.where(moves, lengths, 1)).clip(0, count), -each)
    hints = np.array([steps.cumsum(), np.zeros_like(steps)])
    programs = survey.calculator.evaluator.programs
    named = [programs.name(name, book, owner or sheet).reference for (owner, _), name in book.names.items()]
    rects = [read.hull((), Rect.cell(0, 0)) for read in named if read and read.sheet is sheet]
    rects += [table.rect for table in book.tables_of(sheet)]
    lines = [line for rect in rects for line in (rect[axis], rect[axis + 2] - 1)] + sheet.hidden_rows * (axis == 0)
    np.add.at(hints[0], np.array(lines, np.int64).clip(0, count), 1)
    cells = is_number(sheet.store.values).nonzero()[0]
    np.add.at(hints[1], sheet.store.positions(cells)[axis].clip(0, count), mixed(bits(sheet.store.values[cells]) >> 16))
    return hints


def aligned(old: Survey, new: Survey, sheets: tuple[Sheet, Sheet], marks: tuple[Ints, Ints]) -> Pair:
    """`marks` are those of each atlas."""
    pair = Pair(*sheets, ([], []))
    ours, theirs = _of_sheet(old, pair.old, marks[0]), _of_sheet(new, pair.new, marks[1])
    if all(map(np.array_equal, pair.old.store.spans(), pair.new.store.spans())):
        differing = (ours != theirs).nonzero()[0]
        if len(differing) <= _FEW_CELLS and ours[differing].all() and theirs[differing].all():
            return pair
    cells = [each.nonzero()[0] for each in (ours, theirs)]
    places = [sheet.store.positions(at) for sheet, at in zip(sheets, cells, strict=True)]
    hashes = [mixed(ours[cells[0]]), mixed(theirs[cells[1]])]

    typed = [ours[cells[0]] & 1, theirs[cells[1]] & 1]

    def hints(axis: int) -> Hints:
        return cache(lambda count: (_hints(old, pair.old, axis, count), _hints(new, pair.new, axis, count)))

    def lines(axis: int, placed: bool, side: int) -> Lines:
        """Once the other axis is `placed`, cells count only in lines that both sheets have, and by their place."""
        if not placed:
            return Lines(places[side][axis], hashes[side], typed[side])
        across, moves = places[side][1 - axis], pair.moves[1 - axis]
        across = (
            lines_after(reversed_moves(moves), across) if side else np.where(lines_after(moves, across) < 0, -1, across)
        )
        kept = across >= 0
        return Lines(places[side][axis][kept], mixed(hashes[side] + across)[kept], typed[side][kept])

    for axis, placed in ((1, False), (0, True), (1, True)):
        pair.moves[axis][:] = align(lines(axis, placed, 0), lines(axis, placed, 1), axis, hints(axis))
    return pair
