"""A whole workbook as the engine sees it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..syntax.addresses import Rect
from ..syntax.shape import Params, Shape
from ..values.cells import is_blank, is_pending
from ..values.environment import Environment
from ..values.errors import InputError
from ..values.phrases import nearest
from .blocks import Block, Mode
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
        self.stored_blocks = 0
        """Blocks up to this number came from the file, so their stored results are their own."""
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

    def add_block(self, sheet: Sheet, rect: Rect, shape: Shape, params: Params, mode: Mode) -> Block:
        """Register a block. The caller marks its cells as owned."""
        number = len(self.blocks) + 1
        block = self.blocks[number] = Block(number, sheet, rect, shape, params, mode)
        sheet.has_formulas = True
        return block

    def cells_held(self) -> int:
        """The values and formulas that were read or set, without the cells that a formula merely claims."""
        modes = [Mode.PLAIN, *[block.mode for block in self.blocks.values()]]
        plain = np.array([mode is Mode.PLAIN for mode in modes])
        count = len(modes) - int(plain.sum())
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
