"""Find the cells whose formulas read a rectangle."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import TypeAlias

from ...model.blocks import Block, Mode
from ...model.sheet import Sheet
from ...syntax.addresses import Rect
from ...syntax.shape import Params, Shape
from ..compiling.reads import Read
from ..evaluator import Evaluator

_Entry: TypeAlias = tuple[Block, Read | None, Rect]
"""A block, a range that it names, and a rectangle around all that its cells read of it."""
_Tile: TypeAlias = dict[int, _Entry]
_MANY_COPIES, _MOST_BUNDLES = 64, 16
_SHIFTS = [-(-bits // 3) * 3 for bits in range(22)]
"""For each length in bits, that of the next power of 8."""


class _Readers:
    """The ranges read on one sheet. Each lies in the tile of its first cell, on a grid whose tiles are no smaller."""

    def __init__(self) -> None:
        self._grids: dict[tuple[int, int], dict[tuple[int, int], _Tile]] = defaultdict(lambda: defaultdict(dict))

    def tile(self, hull: Rect) -> _Tile:
        top, left, bottom, right = hull
        down, across = _SHIFTS[(bottom - top - 1).bit_length()], _SHIFTS[(right - left - 1).bit_length()]
        return self._grids[down, across][top >> down, left >> across]

    def overlapping(self, rect: Rect) -> list[_Entry]:
        (top, left, bottom, right), found = rect, []
        for (down, across), grid in self._grids.items():
            rows = range((top + 1 >> down) - 1, (bottom - 1 >> down) + 1)
            cols = range((left + 1 >> across) - 1, (right - 1 >> across) + 1)
            few = len(rows) * len(cols) < len(grid)
            places: Iterable[tuple[int, int]] = (
                product(rows, cols) if few else [at for at in grid if at[0] in rows and at[1] in cols]
            )
            for tile in filter(None, map(grid.get, places)):
                for entry in tile.values():
                    hull = entry[2]
                    if hull[0] < bottom and hull[2] > top and hull[1] < right and hull[3] > left:
                        found.append(entry)
        return found


class Dependents:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._by_sheet: dict[Sheet, _Readers] = defaultdict(_Readers)
        self._entries: dict[Block, tuple[Rect, list[tuple[_Tile, _Entry]]]] = {}
        """For each block that has been indexed, the rectangle that it had then, and where its ranges belong."""
        self._seen = 0
        self._woken: list[Block] = []
        self._bundles: list[tuple[list[Block], list[tuple[Sheet, Rect]]]] = []
        """Copies of an array formula, and what they read. They are indexed only once a change falls into that."""
        self.asleep: set[Block] = set()
        """Blocks without any result. No change concerns them, so they stay out of the index until they get one."""

    def sleep(self, block: Block) -> None:
        self.asleep.add(block)
        self._take_out(block)

    def wake(self, block: Block) -> None:
        if block in self.asleep:
            self.asleep.remove(block)
            self._woken.append(block)

    def forget(self, block: Block) -> None:
        self._take_out(block)
        self._entries.pop(block, None)
        self.asleep.discard(block)

    def follow(self, block: Block) -> None:
        """A block that has grown reads more."""
        if block.mode is Mode.PLAIN and (known := self._entries.get(block)) and known[0] != block.rect:
            self._take_out(block)
            del self._entries[block]
            if block not in self.asleep:
                self._woken.append(block)

    def _take_out(self, block: Block) -> None:
        for tile, entry in self._entries[block][1] if block in self._entries else ():
            tile.pop(id(entry), None)

    def new_blocks(self) -> list[Block]:
        """Those that have come since the last call. They are indexed on the next search, unless they sleep by then."""
        book = self._evaluator.book
        new = list(filter(None, map(book.blocks.get, range(self._seen + 1, book.last_block + 1))))
        self._woken += new
        self._seen = book.last_block
        return new

    def of(self, sheet: Sheet, changed: Rect) -> Iterator[tuple[Block, Rect]]:
        self.new_blocks()
        self._woken += self.asleep
        self.asleep.clear()
        return iter(sorted(self.awake_of(sheet, changed), key=lambda found: found[0].number))

    def awake_of(self, sheet: Sheet, changed: Rect) -> Iterator[tuple[Block, Rect]]:
        blocks = self._evaluator.book.blocks
        if len(self._woken) >= _MANY_COPIES:
            self._bundle_copies()
        for copies, hulls in self._bundles:
            if any(other is sheet and hull.overlap(changed) for other, hull in hulls):
                self._woken += copies
                self._bundles = [bundle for bundle in self._bundles if bundle[0] is not copies]
        while self._woken:
            if (block := self._woken.pop()).number in blocks and block not in self.asleep:
                self._put_in(block)
        for block, read, _ in self._by_sheet[sheet].overlapping(changed):
            if block.number not in blocks:
                continue
            if read is None or block.mode is not Mode.PLAIN or block.rect.size == 1:
                yield block, block.rect
            elif cells := read.readers(block.params, block.rect, changed):
                yield block, cells

    def _bundle_copies(self) -> None:
        alike: dict[tuple[Sheet, Shape, Params], list[Block]] = defaultdict(list)
        rest: list[Block] = []
        for block in self._woken:
            is_array = block.mode is Mode.DYNAMIC or block.mode is Mode.ARRAY
            (alike[block.sheet, block.shape, block.params] if is_array else rest).append(block)
        for (_, _, params), copies in alike.items():
            if len(copies) < _MANY_COPIES or len(self._bundles) >= _MOST_BUNDLES:
                rest += copies
                continue
            rows, cols = [block.rect.top for block in copies], [block.rect.left for block in copies]
            corners = Rect(min(rows), min(cols), max(rows) + 1, max(cols) + 1)
            reads = self._evaluator.program(copies[0]).reads
            self._bundles.append((copies, [(read.sheet, read.hull(params, corners)) for read in reads]))
        self._woken = rest

    def _put_in(self, block: Block) -> None:
        if block not in self._entries:
            inputs = self._evaluator.inputs(block, block.rect)
            places = [(self._by_sheet[sheet].tile(hull), (block, read, hull)) for read, sheet, hull in inputs]
            self._entries[block] = block.rect, places
        for tile, entry in self._entries[block][1]:
            tile[id(entry)] = entry
