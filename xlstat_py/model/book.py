"""A whole workbook: its contents, its settings for calculation, and its formulas."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from copy import copy
from typing import NamedTuple

import numpy as np

from ..syntax.addresses import Rect
from ..syntax.shape import Params, Shape
from ..values.cells import TEXT_BITS, Cells, bits, is_blank, is_pending, is_text
from ..values.environment import Environment
from .blocks import Block, Mode, owners_in
from .contents import Contents
from .document.parts import Parts
from .draws import Draws
from .sheet import Sheet

_CELLS_OF_A_SCENARIO = 20
"""Each result of a data table takes a calculation of the model."""


class Iteration(NamedTuple):
    rounds: int = 100
    tolerance: float = 0.001


class Book(Contents):
    def __init__(self, environment: Environment, parts: Parts, part: str) -> None:
        super().__init__(environment, parts, part)
        self.blocks: dict[int, Block] = {}
        """By number. A number is never used again once its block is gone."""
        self.last_block = self.stored_blocks = 0
        """The number of the newest block, and of the last that the file had."""
        self.formulas_left_their_cells = False
        self.lost_cells = False
        """Some were deleted or replaced, so the file must not go on holding their text."""
        self.has_placeholders = False
        """The library that wrote the file calculates nothing, so a stored 0 is no result."""
        self.edited = False
        self.redefined: set[str] = set()
        """The names, in lower case, that no longer mean what they meant to the stored results."""
        self.held: set[Block] = set()
        """Blocks that keep their stored results and are never calculated."""
        self.draws = Draws(None)
        self.iteration: Iteration | None = None
        self.precision_as_displayed = False
        self.path = ""
        self.texts_of_file = 0
        """The pool's first texts came from the file, and keep their places."""

    def fork(self, lasting: bool = True) -> Book:
        """An independent copy, which shares the cells of each sheet until one of the two changes them."""
        other = copy(self)
        Contents.__init__(other, self.environment.fork(), copy(self.parts), self.part)
        sheets = {sheet: other.add(sheet.fork(other.environment.pool, lasting)) for sheet in self.sheets}
        for sheet in other.sheets:
            sheet.attach(other.parts, other.styles, sheet.part)
        other.names = {(owner and sheets[owner], key): name for (owner, key), name in self.names.items()}
        other.tables = {key: table._replace(sheet=sheets[table.sheet]) for key, table in self.tables.items()}
        other.blocks = {
            number: Block(number, sheets[b.sheet], b.rect, b.shape, b.params, b.mode, b.stored_rect)
            for number, b in self.blocks.items()
        }
        other.supplies = self.supplies
        other.held = {other.blocks[block.number] for block in self.held}
        other.redefined, other.draws = set(self.redefined), self.draws.fork()
        return other

    def remove_sheets(self, gone: Collection[Sheet]) -> list[Block]:
        """Formulas that name them are left as they are. Returns the blocks that went with them."""
        self._remove_tabs(gone)
        self.edited = self.formulas_left_their_cells = self.lost_cells = True
        return [self.remove_block(block) for block in list(self.blocks.values()) if block.sheet in gone]

    def copy_cells(self, original: Sheet, copy: Sheet) -> None:
        """Into a new sheet, with their formats and their formulas as they are."""
        copy.store, copy.formats, copy.pictures = original.store.fork(), original.formats.copy(), set(original.pictures)
        copy.hidden_rows, copy.lotus_rules = original.hidden_rows, original.lotus_rules
        numbers = np.zeros(self.last_block + 1, np.int32)
        for b in self.blocks_of(original):
            numbers[b.number] = self.new_block(copy, b.rect, b.shape, b.params, b.mode, b.stored_rect).number
        copy.store.put_owners(slice(None), numbers[copy.store.owners])

    def drop_unused_texts(self) -> None:
        """This renumbers texts, so nothing but the sheets may hold any."""
        self.links.clear()
        first, stores = TEXT_BITS + self.texts_of_file, [sheet.store for sheet in self.sheets]
        held = [
            bits(layer)[(bits(layer) >= first) & is_text(layer)] for store in stores for layer in store.value_layers()
        ]
        used = np.unique(np.concatenate([np.zeros(0, np.int64), *held]))
        self.environment.pool.keep_only(self.texts_of_file, (used - TEXT_BITS).tolist())
        for store in stores:
            store.renumber_texts(first, used)

    def new_block(
        self, sheet: Sheet, rect: Rect, shape: Shape, params: Params, mode: Mode, stored_rect: Rect | None = None
    ) -> Block:
        """It has no cells yet."""
        self.last_block = number = self.last_block + 1
        block = self.blocks[number] = Block(number, sheet, rect, shape, params, mode, stored_rect)
        sheet.has_formulas = True
        sheet.has_arrays |= mode is not Mode.PLAIN
        return block

    def fill(self, sheet: Sheet, rect: Rect, cells: Cells | float, owner: int = 0) -> list[Block]:
        """Put values into cells, or give them to a block. Returns the blocks that had no other cells, and are gone."""
        store = sheet.store
        store.cover(rect)
        losers = list(filter(None, map(self.blocks.get, owners_in(sheet, rect)))) if sheet.has_formulas else []
        addresses = store.address(rect.top, rect.left) if rect.size == 1 else store.rect_addresses(rect)
        store.put(addresses, np.ravel(cells)[0] if rect.size == 1 else cells)
        if losers or owner:
            store.put_owners(addresses, owner)
        if not sheet.moved:
            sheet.edits.add(rect)
        self.edited = True
        self.formulas_left_their_cells |= any(block.stored_rect for block in losers)
        return [self.remove_block(block) for block in losers if not block.has_cells()]

    def hand_over(self, giver: Block, taker: Block, rect: Rect) -> None:
        """Give another block those of a block's cells that lie in a rectangle."""
        store = giver.sheet.store
        addresses = store.rect_addresses(store.clip(rect))
        store.put_owners(addresses[store.owners[addresses] == giver.number], taker.number)

    def remove_block(self, block: Block) -> Block:
        self.draws.forget(block)
        return self.blocks.pop(block.number)

    def blocks_of(self, sheet: Sheet) -> list[Block]:
        return [block for block in self.blocks.values() if block.sheet is sheet] if sheet.has_formulas else []

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Until it ends, the sheets have forks of their cells. Unlike a copy, it can use what has been compiled."""
        states = [(sheet.store, sheet.has_formulas) for sheet in self.sheets]
        spills = {block: block.rect for block in self.blocks.values() if block.mode is Mode.DYNAMIC}
        before = self.edited, self.draws.key, dict(self.draws.renewals)
        for sheet in self.sheets:
            sheet.store = sheet.store.fork(lasting=False)
        self.edited = True
        try:
            yield
        finally:
            self.edited, self.draws.key, self.draws.renewals = before
            for sheet, (store, has_formulas) in zip(self.sheets, states, strict=True):
                if sheet.store.values is not store.values:
                    sheet.forget()
                sheet.store, sheet.has_formulas = store, has_formulas
            for block, rect in spills.items():
                block.rect = rect

    def cells_held(self) -> int:
        """The values and formulas that were read or set, without the cells that a formula merely claims."""
        arrays = [block.number for block in self.blocks.values() if block.mode is not Mode.PLAIN]
        plain, count = np.ones(self.last_block + 1, np.bool_), len(arrays)
        plain[arrays] = False
        for store in (sheet.store for sheet in self.sheets):
            count += int(np.count_nonzero(plain[store.owners] & ~is_blank(store.values)))
        for block in self.blocks.values():
            if block.mode is not Mode.PLAIN and block.rect.size > 1:
                stored = block.sheet.store.window(block.sheet.store.stored, block.rect)
                results = int(np.count_nonzero(~(is_blank(stored) | is_pending(stored))))
                count += results * (_CELLS_OF_A_SCENARIO if block.mode is Mode.DATA_TABLE else 1)
        return count

    def block_at(self, sheet: Sheet, row: int, col: int) -> Block | None:
        return self.blocks.get(sheet.store.owners.item(sheet.store.address(row, col)))
