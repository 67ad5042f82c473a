"""A whole workbook as the engine sees it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ..syntax.addresses import Rect
from ..syntax.shape import Params, Shape
from ..values.cells import Cells, Ints, is_blank, is_pending
from ..values.environment import Environment
from ..values.errors import InputError
from ..values.phrases import nearest
from .blocks import Block, Mode, find_rectangles, owners_in
from .draws import Draws
from .sheet import Sheet

_CELLS_OF_A_SCENARIO = 20
"""Each result of a data table takes a calculation of the model."""


class DefinedName(NamedTuple):
    name: str
    formula: str


class Table(NamedTuple):
    name: str
    sheet: Sheet
    rect: Rect
    header_rows: int
    totals_rows: int
    columns: list[str]


class Iteration(NamedTuple):
    rounds: int = 100
    tolerance: float = 0.001


class Scope:
    """The sheets and names of one workbook, keyed in lower case: ours, or what is stored of a linked one."""

    def __init__(self) -> None:
        self.sheets: list[Sheet] = []
        self._by_name: dict[str, Sheet] = {}
        self.names: dict[tuple[Sheet | None, str], DefinedName] = {}
        self.tables: dict[str, Table] = {}

    def add(self, sheet: Sheet) -> Sheet:
        self.sheets.append(sheet)
        self._by_name[sheet.name.lower()] = sheet
        return sheet

    def sheet(self, name: str) -> Sheet | None:
        return self._by_name.get(name.lower())

    def existing_sheet(self, name: str) -> Sheet:
        sheet = self.sheet(name)
        if sheet is None:
            raise InputError(f"there is no sheet {name!r}{nearest(name, [sheet.name for sheet in self.sheets])}")
        return sheet

    def name(self, name: str, sheet: Sheet | None) -> DefinedName | None:
        """A sheet's own name hides the workbook's."""
        return self.names.get((sheet, name.lower())) or self.names.get((None, name.lower()))


class Book(Scope):
    def __init__(self, environment: Environment) -> None:
        super().__init__()
        self.environment = environment
        self.blocks: dict[int, Block] = {}
        """By number. A number is never used again once its block is gone."""
        self.last_block = self.stored_blocks = 0
        """The number of the newest block, and of the last that the file had."""
        self.formulas_left_their_cells = False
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
        self.link: Callable[[str], Scope | None] = lambda number: None
        """The stored values of the workbook that formulas call `[number]`."""

    def add_sheet(self, name: str) -> Sheet:
        return self.add(Sheet(name, self.environment.pool, len(self.sheets)))

    def new_block(
        self, sheet: Sheet, rect: Rect, shape: Shape, params: Params, mode: Mode, stored_rect: Rect | None = None
    ) -> Block:
        """It has no cells yet."""
        self.last_block = number = self.last_block + 1
        block = self.blocks[number] = Block(number, sheet, rect, shape, params, mode, stored_rect)
        sheet.has_formulas = True
        sheet.has_arrays |= mode is not Mode.PLAIN
        return block

    def add_stored_formulas(
        self, sheet: Sheet, addresses: Ints, numbers: Ints, formulas: list[tuple[Shape, Params]]
    ) -> None:
        """Make blocks of the plain formulas of a sheet that has none yet. `numbers` index `formulas`."""
        store, add = sheet.store, self.new_block
        # The store is laid out by columns, so going through it sorts the cells.
        store.put_owners(addresses, numbers + 1)
        addresses = store.owners.nonzero()[0]
        rectangles, members = find_rectangles(*store.positions(addresses), store.owners[addresses] - 1)
        store.put_owners(addresses, members + self.last_block + 1)
        for number, top, left, bottom, right in rectangles.tolist():
            rect = Rect(top, left, bottom, right)
            shape, params = formulas[number]
            add(sheet, rect, shape, params, Mode.PLAIN, rect)

    def fill(self, sheet: Sheet, rect: Rect, cells: Cells | float, owner: int = 0) -> list[Block]:
        """Put values into cells, or give them to a block. Returns the blocks that had no other cells, and are gone."""
        store = sheet.store
        store.cover(rect)
        losers = list(filter(None, map(self.blocks.get, owners_in(sheet, rect)))) if sheet.has_formulas else []
        addresses = store.address(rect.top, rect.left) if rect.size == 1 else store.rect_addresses(rect)
        store.put(addresses, np.ravel(cells)[0] if rect.size == 1 else cells)
        if losers or owner:
            store.put_owners(addresses, owner)
        sheet.edits.add(rect)
        self.edited = True
        self.formulas_left_their_cells |= any(block.stored_rect for block in losers)
        return [self.remove_block(block) for block in losers if not block.has_cells()]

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
