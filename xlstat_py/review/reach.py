"""Follow many changes at once to the formulas that depend on them: a bit for each change, and a wave at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..syntax.addresses import reading_order
from ..values.cells import Ints, Mask
from ..values.distinct import expanded, factorize
from .atlas import Boxes, sizes_of
from .reads import Reads

AT_ONCE = 63
_CREEPS = 12
"""A block that this many waves reach is in a recurrence, and is taken from there to its end."""
_PAIRS_AT_ONCE = 1 << 22


class Source(NamedTuple):
    cells: Boxes
    are_reached: bool = False
    """Whether they count among the cells that it reaches."""


def _keys(boxes: Boxes) -> Ints:
    return (boxes[0] << 34) + reading_order(boxes[1], boxes[2])


def _joined(index: Ints, count: int, marks: Ints) -> Ints:
    joined = np.zeros(count, np.int64)
    np.bitwise_or.at(joined, index, marks)
    return joined


class _Index:
    """Finds the entries whose hulls meet a box. Many entries share a hull, and most hulls are one cell."""

    def __init__(self, hulls: Boxes) -> None:
        is_cell = sizes_of(hulls) == 1
        cells, ranges = is_cell.nonzero()[0], (~is_cell).nonzero()[0]
        cells = cells[_keys(hulls[:, cells]).argsort()]
        self._cells, self._cell_hulls, self._cell_keys = cells, hulls[:, cells], _keys(hulls[:, cells])
        examples, codes = factorize(list(hulls[:, ranges]))
        order = hulls[0, ranges[examples]].argsort(kind="stable")
        codes = order.argsort()[codes]
        self._hulls, self._ranges = hulls[:, ranges[examples[order]]].astype(np.int32), ranges[codes.argsort()]
        self._bounds = np.append(0, np.bincount(codes).cumsum())

    def meeting(self, boxes: Boxes) -> Iterator[tuple[Ints, Ints]]:
        """Pairs of a box and an entry, a share at a time."""
        last = np.vstack((boxes[0], boxes[3:] - 1))
        starts, ends = self._cell_keys.searchsorted(_keys(boxes)), self._cell_keys.searchsorted(_keys(last), "right")
        which, at = np.arange(len(starts)).repeat(ends - starts), expanded(starts, ends)
        cols = self._cell_hulls[2, at]
        inside = (cols >= boxes[2, which]) & (cols < boxes[4, which])
        yield which[inside], self._cells[at[inside]]
        for sheet in set(boxes[0].tolist()) if self._ranges.size else ():
            first, end = self._hulls[0].searchsorted([sheet, sheet + 1]).tolist()
            hulls, own = self._hulls[1:, first:end], (boxes[0] == sheet).nonzero()[0]
            step = max(1, _PAIRS_AT_ONCE // max(1, end - first))
            for share in (own[start : start + step] for start in range(0, len(own) * (first < end), step)):
                top, left, bottom, right = boxes[1:, share, None].astype(np.int32)
                which, at = ((hulls[0] < bottom) & (hulls[2] > top) & (hulls[1] < right) & (hulls[3] > left)).nonzero()
                starts, ends = self._bounds[at + first], self._bounds[at + first + 1]
                yield share[which].repeat(ends - starts), self._ranges[expanded(starts, ends)]


class Reach:
    """With `within`, a change goes on only through these cells."""

    def __init__(self, reads: Reads, within: Mask | None = None) -> None:
        self.reads, self.atlas, self.within = reads, reads.atlas, within
        self._index = _Index(reads.hulls)

    def marks(self, sources: Sequence[Source]) -> Ints:
        """For each cell of the atlas, a bit for each source that reaches it. There are at most `AT_ONCE`."""
        atlas, reads = self.atlas, self.reads
        marks, waves = np.zeros(atlas.size, np.int64), np.zeros(len(reads.blocks), np.int64)
        boxes = np.hstack([source.cells for source in sources])
        bits = (1 << np.arange(len(sources))).repeat([source.cells.shape[1] for source in sources])
        for bit, source in enumerate(sources):
            if source.are_reached:
                marks[atlas.cells_in(source.cells)[1]] |= 1 << bit
        while len(bits):
            which, entries = map(np.concatenate, zip(*self._index.meeting(boxes), strict=True))
            blocks, changed, bits = reads.block[entries], boxes, bits[which]
            boxes = reads.homes[:, blocks]
            if (sizes_of(boxes) > 1).any():
                waves[blocks] += 1
                blocks, boxes, bits = self._fewer(blocks, reads.readers(entries, changed[:, which]), bits, waves)
                which, cells = atlas.cells_in(boxes)
            else:
                examples, codes = factorize([blocks])
                blocks, boxes, bits = blocks[examples], boxes[:, examples], _joined(codes, len(examples), bits)
                which, cells = np.arange(len(blocks)), atlas.addresses(*boxes[:3])
            new = bits[which] & ~marks[cells] * (atlas.owners[cells] == reads.numbers[blocks[which]])
            kept = (new if self.within is None else new * self.within[cells]).nonzero()[0]
            np.bitwise_or.at(marks, cells[kept], new[kept])
            bits = _joined(which[kept], len(bits), new[kept])
            boxes, bits = boxes[:, bits != 0], bits[bits != 0]
        return marks

    def _fewer(self, blocks: Ints, boxes: Boxes, bits: Ints, waves: Ints) -> tuple[Ints, Boxes, Ints]:
        """Join equal boxes. Those of a block that overlap very much, as growing ranges do, become one."""
        kept = sizes_of(boxes) > 0
        blocks, boxes, bits = blocks[kept], boxes[:, kept], bits[kept]
        if (creeping := waves[blocks] > _CREEPS).any():
            boxes[3:, creeping] = self._onwards(blocks[creeping], boxes[:, creeping])
            # One that still creeps runs in another direction.
            boxes = np.where(waves[blocks] > 4 * _CREEPS, self.reads.homes[:, blocks], boxes)
        examples, codes = factorize([_keys(boxes), reading_order(boxes[3], boxes[4]), blocks])
        blocks, boxes, bits = blocks[examples], boxes[:, examples], _joined(codes, len(examples), bits)
        crowded = np.bincount(blocks, sizes_of(boxes))[blocks] > AT_ONCE * sizes_of(self.reads.homes[:, blocks])
        if crowded.any():
            examples, codes = factorize([np.where(crowded, -1 - blocks, np.arange(len(blocks)))])
            hulls = boxes[:, examples]
            for at, extreme in enumerate([np.minimum] * 2 + [np.maximum] * 2, 1):
                extreme.at(hulls[at], codes, boxes[at])
            return blocks[examples], hulls, _joined(codes, len(examples), bits)
        return blocks, boxes, bits

    def _onwards(self, blocks: Ints, boxes: Boxes) -> Ints:
        """The bottom and right of boxes that go on along their blocks' longer sides."""
        homes = self.reads.homes[:, blocks]
        sides = homes[3:] - homes[1:3]
        return np.where(sides == sides.max(axis=0), homes[3:], boxes[3:])

    def reached(self, sources: Sequence[Source]) -> Iterator[Ints]:
        """For each source, the addresses that it reaches."""
        for start in range(0, len(sources), AT_ONCE):
            marks = self.marks(share := sources[start : start + AT_ONCE])
            cells = marks.nonzero()[0]
            marks = marks[cells]
            yield from (cells[marks & (1 << bit) != 0] for bit in range(len(share)))
