"""The few formulas whose stored results show the region, and a way to try them in any region."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...engine.evaluator import Abandon, Evaluator
from ...model.blocks import Block, Mode
from ...model.book import Book
from ...model.sheet import Pending, Sheet
from ...syntax.addresses import Rect
from ...values.cells import PAYLOAD, Ints, bits, is_pending, is_text
from ...values.comparison import agree
from ...values.errors import Uncalculable
from ...values.regions import ANY_LOGICAL, Finding, Region

_TELLING_START = r"(?:\$ ?\d|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]{0,6}[- ]\d\d?\b)"
"""Not every region reads $5, or takes the number in Mar-24 for a day."""
_TELLING_TEXT = rf"\d[-.,/]\d|\d[-. ]+[^\W\d]{{3,}}[-. ]+\d|^{_TELLING_START}|" + "|".join(ANY_LOGICAL)
_TELLING_FORMULA = (
    r"(?:\bTEXT|FORMULATEXT|VALUE|FIXED|DOLLAR|CODE|ASC|DBCS|JIS|STRING|(?:LEN|LEFT|RIGHT|MID|FIND|SEARCH|REPLACE)B)\("
    rf'|\bCHAR\((?!\d\d?\))|"[^"]*\d[-.,/]\d|"[<>=]*{_TELLING_START}'
)
_MOST_CELLS, _MOST_LONG_SHOTS, _MOST_WITNESSES, _BLOCKS_OF_A_SHAPE, _CELLS_OF_A_BLOCK = 400, 60, 40, 3, 4
_RELATIVE, _ABSOLUTE = 1e-9, 1e-12
_SHARE_OF_THE_LIMIT = 0.1
"""Trying heavy formulas in every region must not take longer than calculating them does."""


class Witness(NamedTuple):
    block: int
    row: int
    col: int


def _telling_rows(book: Book) -> dict[Sheet, Ints]:
    """The rows with text, typed or calculated, that regions write in different ways."""
    texts = book.environment.pool.texts
    telling = np.zeros(len(texts), np.bool_)
    search = re.compile(_TELLING_TEXT).search
    telling[[at for at, text in enumerate(texts) if search(text)]] = True
    rows = {}
    for sheet in book.sheets if telling.any() else ():
        stored = sheet.store.stored
        addresses = is_text(stored).nonzero()[0]
        if len(addresses := addresses[telling[bits(stored[addresses]) & PAYLOAD]]):
            rows[sheet] = np.sort(sheet.store.positions(addresses)[0])
    return rows


def _spread(rows: Ints | range) -> list[int]:
    steps = range(_CELLS_OF_A_BLOCK if len(rows) else 0)
    return [int(rows[(len(rows) - 1) * step // (_CELLS_OF_A_BLOCK - 1)]) for step in steps]


def suspects(book: Book) -> list[Witness]:
    """Cells that may depend on the region, the likeliest first. Most workbooks have none."""
    rows, is_telling = _telling_rows(book), re.compile(_TELLING_FORMULA).search
    likely: list[Witness] = []
    possible: list[Witness] = []
    long_shots: dict[object, Witness] = {}
    taken: dict[object, int] = {}
    for block in book.blocks.values():
        if not block.stored_rect or block.mode is Mode.DATA_TABLE or taken.get(block.shape, 0) >= _BLOCKS_OF_A_SHAPE:
            continue
        top, left, bottom, right = block.rect if block.mode is Mode.PLAIN else Rect.cell(*block.rect[:2])
        near = rows.get(block.sheet)
        chosen = [] if near is None else _spread(near[near.searchsorted(top) : near.searchsorted(bottom)])
        if names_it := is_telling(block.shape.text):
            chosen += _spread(range(top, bottom))
        if chosen:
            taken[block.shape] = taken.get(block.shape, 0) + 1
            cells = dict.fromkeys(zip(chosen, _spread(range(left, right)) * 2, strict=False))
            (likely if names_it or "&" in block.shape.text else possible).extend(
                Witness(block.number, *c) for c in cells
            )
        elif rows and len(long_shots) < _MOST_LONG_SHOTS:
            long_shots.setdefault(block.shape, Witness(block.number, top, left))
        if len(likely) >= _MOST_CELLS:
            break
    return [*(likely + possible)[:_MOST_CELLS], *long_shots.values()]


class Hearing:
    """Evaluates single formulas on the values that the file stored, so that no other formula need be calculated.

    It borrows the workbook's cells, and must be dropped before those are written.
    """

    def __init__(self, book: Book) -> None:
        self.book = book.fork(lasting=False)
        for sheet in self.book.sheets:
            if sheet.has_formulas or sheet.edits:
                sheet.store.put(slice(None), sheet.store.stored)
        self.environment, self._evaluator = self.book.environment, Evaluator(self.book)
        self.environment.day_first = None
        self.environment.meter.limit *= _SHARE_OF_THE_LIMIT

    def witnesses(self, cells: list[Witness], region: Region) -> dict[Witness, bool]:
        """Those that do depend on the region, and whether this one gives their stored results."""
        self._move_to(region)
        found: dict[Witness, bool] = {}
        for cell in cells:
            vars(self.environment).pop("region", None)
            verdict = self._agrees(cell)
            if verdict is not None and self.environment.region_was_needed:
                found[cell] = verdict
                if len(found) == _MOST_WITNESSES:
                    break
        return found

    def verdicts(self, cells: list[Witness], region: Region) -> Iterator[bool]:
        self._move_to(region)
        return (bool(self._agrees(cell)) for cell in cells)

    def label(self, cell: Witness) -> str:
        return self.book.blocks[cell.block].sheet.label(Rect.cell(cell.row, cell.col))

    def _move_to(self, region: Region) -> None:
        self.environment.give_region(None)
        self.environment.find_region = lambda: Finding(region)
        for sheet in self.book.sheets:
            sheet.forget()

    def _agrees(self, cell: Witness) -> bool | None:
        """None if the cell can show nothing."""
        block: Block = self.book.blocks[cell.block]
        store, evaluator = block.sheet.store, self._evaluator
        address = store.address(cell.row, cell.col)
        stored = store.stored[address : address + 1]
        if (
            store.owners[address] != block.number
            or is_pending(stored)[0]
            or (self.book.has_placeholders and stored == 0)
        ):
            return None
        try:
            if "volatile" in evaluator.program(block).traits:
                return None
            result = evaluator.cell(block, *cell[1:]) if block.mode is Mode.PLAIN else evaluator.array(block).item(0)
        except (Pending, Uncalculable, Abandon):
            return None
        if stored == 0 and is_text(np.array(result)):
            return None  # A program that calculates nothing has stored that.
        return bool(agree(np.array([result]), stored, _RELATIVE, _ABSOLUTE)[0])
