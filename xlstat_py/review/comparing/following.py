"""The old workbook's formulas as they would be had they only followed the renamed sheets and the moved lines.

This rewrites formulas and nothing else, so it also follows a move that `insert_rows` and its like would refuse.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from ...model.blocks import DELETED, Block, Mode, data_table_formula
from ...model.book import Book
from ...model.sheet import Sheet
from ...syntax.addresses import Rect
from ...syntax.parser import parse_stored
from ...syntax.rewriting import Change, Formula, Renaming, Rewriter
from ...values.cells import Ints
from ..atlas import Atlas
from ..likeness import Likeness
from .sheets import Pair


class Follower:
    def __init__(self, book: Book, sheets: dict[Sheet, Sheet]) -> None:
        self._book, self._sheets, self.changes = book, sheets, list[Change]()
        self.rewritten: dict[Block, list[tuple[Rect, Formula]]] = {}
        """The blocks that have changed or moved, in pieces."""
        if renamed := {old.name.lower(): new.name for old, new in sheets.items() if old.name != new.name}:
            self._follow(Change(renaming=Renaming({**renamed})))

    def follow_moves(self, pair: Pair) -> None:
        for move in pair.in_turn():
            self._follow(Change(pair.new.name.lower(), move))

    def _home(self, sheet: Sheet | None) -> str:
        return self._sheets.get(sheet, sheet).name.lower() if sheet else ""

    def _follow(self, change: Change) -> None:
        self.changes.append(change)
        rewriters = {sheet: Rewriter(change, self._home(sheet)) for sheet in self._sheets}
        concerns = cache(lambda sheet, shape: sheet in rewriters and rewriters[sheet].concerns(shape))
        moves = {sheet: change.move for sheet in self._sheets if self._home(sheet) == change.sheet}
        for block in self._book.blocks.values():
            pieces = self.rewritten.get(block)
            pieces = [(block.rect, (block.shape, block.params))] if pieces is None else pieces
            if not (pieces and any(concerns(block.sheet, formula[0]) for _, formula in pieces)):
                continue
            rewriter, move, followed = rewriters[block.sheet], moves.get(block.sheet), []
            for rect, formula in pieces:
                if block.mode is Mode.PLAIN and rect.size > 1:
                    followed += [(piece.new, piece.formulas[0]) for piece in rewriter.pieces([formula], rect)]
                elif place := move.place(*rect[:2]) if move else rect[:2]:
                    if block.is_data_table:
                        cells = [at and ((move.place(*at) or DELETED) if move else at) for at in formula[1]]
                        followed.append((Rect.cell(*place), data_table_formula(*cells)[:2]))
                    else:
                        followed.append((Rect.cell(*place), rewriter.formula(formula, rect[:2], place)))
            self.rewritten[block] = followed

    def forms(self, likeness: Likeness) -> Ints:
        """For each block, by number, before any move is followed."""
        forms = likeness.forms(self._book)
        for block, pieces in self.rewritten.items():
            forms[block.number] = likeness.form(pieces[0][1][0])
        return forms

    def formulas(self, likeness: Likeness, atlas: Atlas, pairs: dict[Sheet, Pair]) -> Ints:
        """For each cell of the old workbook, the number of its formula."""
        numbers = likeness.formulas(self._book)[atlas.owners]
        found = [
            (block.sheet.position, *rect, block.number, likeness.formula(*formula, block.mode))
            for block, pieces in self.rewritten.items()
            for rect, formula in pieces
        ]
        table = np.array(found, np.int64).reshape(-1, 7).T
        for pair in pairs.values():
            if any(pair.moves) and (own := table[0] == pair.old.position).any():
                table[1:3, own], table[3:5, own] = (
                    pair.back(*table[1:3, own]),
                    np.add(pair.back(*table[3:5, own] - 1), 1),
                )
        which, cells = atlas.cells_in(table[:5])
        own = atlas.owners[cells] == table[5, which]
        numbers[cells[own]] = table[6, which[own]]
        return numbers

    def name(self, text: str, owner: Sheet | None) -> Formula:
        shape = parse_stored(text)
        formula = shape, shape.params_at(0, 0)
        for change in self.changes:
            formula = Rewriter(change, self._home(owner)).formula(formula, (0, 0), (0, 0), floats=True)
        return formula
