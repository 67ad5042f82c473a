"""What `Evaluator.inputs` says of one block, as arrays for all of them at once."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from itertools import chain, islice

import numpy as np

from ..engine.calculator import Calculator
from ..engine.compiling.reads import Read
from ..engine.precedents import indirect_areas
from ..model.blocks import Block, Mode
from ..model.grids import Area
from ..syntax.addresses import MAX_COLS, MAX_ROWS, rect_table
from ..values.cells import Ints, Mask
from ..values.distinct import expanded
from .atlas import Atlas, Boxes, boxes_of

_LIMITS = np.array([[MAX_ROWS], [MAX_COLS]])
_MOST_INDIRECT_BLOCKS = 200
"""Each has to be compiled and run again to see where it leads."""


class Reads:
    """An entry for each range of this workbook that a block reads. Arrays have a column for each entry."""

    def __init__(self, calculator: Calculator, atlas: Atlas) -> None:
        self.atlas, evaluator = atlas, calculator.evaluator
        self.blocks = blocks = list(calculator.book.blocks.values())
        self.numbers = np.array(list(calculator.book.blocks), np.int64)
        rects = rect_table([block.rect for block in blocks]).T
        alike: dict[object, int] = {}
        firsts = [alike.setdefault((b.shape, b.sheet, b.mode is Mode.PLAIN), at) for at, b in enumerate(blocks)]
        self.examples = [blocks[at] for at in alike.values()]
        """One block for each compiled formula."""
        self.programs = np.array(list(alike.values()), np.int64).searchsorted(firsts)
        """For each block, its index among the examples."""
        sheets = np.array([block.sheet.position for block in self.examples], np.int64)
        self.homes: Boxes = np.vstack((sheets[self.programs], rects))
        """For each block, its cells."""
        self.is_plain = np.array([block.mode is Mode.PLAIN for block in self.examples], np.bool_)[self.programs]

        named = [[read for read in evaluator.program(b).reads if read.sheet.position >= 0] for b in self.examples]
        self.named: list[tuple[Block, Read]] = [
            (block, read) for block, reads in zip(self.examples, named, strict=True) for read in reads
        ]
        counts = np.array(list(map(len, named)), np.int64)
        ends = counts.cumsum()[self.programs]
        self.kind = expanded(ends - counts[self.programs], ends)
        """Its index in `named`. Entries that no formula names come last, and have none."""
        self.block = np.arange(len(blocks)).repeat(counts[self.programs])
        self._place_edges()
        self._add_unnamed(calculator)
        self.hulls = self.read_by(slice(None), self.homes[:, self.block])

    def _place_edges(self) -> None:
        rows = [(r.sheet.position, *r.first_row, *r.first_col, *r.last_row, *r.last_col) for _, r in self.named]
        table = np.array(rows, np.int32).reshape(-1, 13).T.take(self.kind, axis=1)
        all_params = [() if block.mode is Mode.DATA_TABLE else block.params for block in self.blocks]
        for at in (~self.is_plain).nonzero()[0].tolist():
            all_params[at] = all_params[at] if self.blocks[at].shape.slots else ()
        lengths = np.array(list(map(len, all_params)), np.int64)
        params = np.fromiter(chain(chain.from_iterable(all_params), [0]), np.float64)
        slots, self.sheet, self.relative = table[1::3], table[0], table[3::3] != 0
        taken = params[(lengths.cumsum() - lengths)[self.block] + slots]
        self.edges = np.where(slots < 0, table[2::3], taken).astype(np.int64)
        """The first row and column, then the last. One that is `relative` counts from the formula's cell."""
        # An array formula reads from its first cell, whichever of its cells is asked about.
        if len(arrays := (~self.is_plain[self.block]).nonzero()[0]):
            self.edges[:, arrays] += self.relative[:, arrays] * self.homes[[1, 2, 1, 2]][:, self.block[arrays]]
            self.relative[:, arrays] = False

    def _add_unnamed(self, calculator: Calculator) -> None:
        """The margins of data tables, and where OFFSET and INDIRECT lead from a block's first and last cell."""
        evaluator, found = calculator.evaluator, list[tuple[int, Area]]()
        for at in (~self.is_plain).nonzero()[0].tolist():
            if (block := self.blocks[at]).mode is Mode.DATA_TABLE:
                found += [(block.number, Area(*margin[1:])) for margin in evaluator.inputs(block, block.rect)]
        indirect = sorted(evaluator.indirect_readers, key=lambda block: block.number)
        for block in islice(indirect, _MOST_INDIRECT_BLOCKS):
            top, left, bottom, right = block.rect
            last = (bottom - 1, right - 1) if block.mode is Mode.PLAIN else (top, left)
            ends = [indirect_areas(calculator, (block, *place)) for place in {(top, left), last}]
            with suppress(ValueError):
                pairs = list(zip(ends[0], ends[-1], strict=True))
                ends.append([Area(a.sheet, a.rect.hull(b.rect)) for a, b in pairs if a.sheet is b.sheet])
            found += [(block.number, area) for area in chain(*ends) if area.sheet.position >= 0]
        if found:
            boxes = boxes_of([area for _, area in found])
            boxes[3:] -= 1
            self.block = np.append(self.block, self.index_of(np.array([number for number, _ in found])))
            self.sheet, self.edges = np.append(self.sheet, boxes[0]), np.hstack((self.edges, boxes[1:]))
            self.relative = np.hstack((self.relative, np.zeros((4, len(found)), np.bool_)))

    @cached_property
    def _indexes(self) -> Ints:
        indexes = np.full(self.atlas.book.last_block + 1, -1)
        indexes[self.numbers] = np.arange(len(self.numbers))
        return indexes

    def index_of(self, numbers: Ints) -> Ints:
        """Where blocks stand in `blocks`, or -1 for the number 0."""
        return self._indexes[numbers]

    def of_blocks(self, indexes: Ints) -> tuple[Ints, Ints]:
        """For each range that each of these blocks reads: which of them it is, and the entry."""
        order = self.block.argsort(kind="stable")
        starts, ends = (self.block[order].searchsorted(indexes, side) for side in ("left", "right"))
        return np.arange(len(indexes)).repeat(ends - starts), order[expanded(starts, ends)]

    def read_by(self, entries: Ints | slice, cells: Boxes) -> Boxes:
        """For each entry, a box around all that the copies in some cells read."""
        edges, relative = self.edges[:, entries], self.relative[:, entries]
        first, last = edges[:2] + relative[:2] * cells[1:3], edges[2:] + relative[2:] * cells[1:3]
        more = cells[3:] - cells[1:3] - 1
        low, high = np.minimum(first, last), np.maximum(first + relative[:2] * more, last + relative[2:] * more) + 1
        # A name's relative reference may leave the sheet, and comes back at the far side.
        if (off := (low < 0) | (high > _LIMITS)).any():
            whole = off & (low % _LIMITS >= (high - 1) % _LIMITS + 1)
            low, high = np.where(whole, 0, low % _LIMITS), np.where(whole, _LIMITS, (high - 1) % _LIMITS + 1)
        return np.vstack((self.sheet[entries], low, high))

    def readers(self, entries: Ints, changed: Boxes) -> Boxes:
        """For each entry, the block's cells that read a part of a box which meets its hull. They may be none."""
        homes, hulls = self.homes[:, self.block[entries]], self.hulls[:, entries]
        edges, relative = self.edges[:, entries], self.relative[:, entries]
        first, last = edges[:2] + relative[:2] * homes[1:3], edges[2:] + relative[2:] * homes[1:3]
        # A copy `k` cells on reads from the lesser of its two edges to the greater, and a relative edge moves by `k`.
        never = 2 * _LIMITS
        starts, ends = [], []
        for edge, moves in ((first % _LIMITS, relative[:2]), (last % _LIMITS, relative[2:])):
            starts.append(np.where(moves, changed[1:3] - edge, np.where(edge >= changed[1:3], 0, never)))
            ends.append(np.where(moves, changed[3:] - edge, np.where(edge < changed[3:], never, 0)))
        low = homes[1:3] + np.maximum(np.minimum(*starts), 0)
        high = np.minimum(homes[1:3] + np.maximum(*ends), homes[3:])
        everywhere = hulls[3:] - hulls[1:3] == _LIMITS
        low, high = np.where(everywhere, homes[1:3], low), np.where(everywhere, homes[3:], high)
        return np.vstack((homes[0], low, np.maximum(low, high)))

    @cached_property
    def is_read(self) -> Mask:
        """For each cell of the atlas, whether a formula reads it."""
        return self.atlas.covered(self.hulls)
