"""One cell that differs from the copies of a formula on both sides of it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ...api.showing import shown
from ...model.blocks import Block, Mode
from ...model.grids import Area
from ...syntax.addresses import Rect
from ...syntax.spelling import displayed
from ...values.cells import Ints, Mask, is_number
from ...values.errors import Uncalculable
from ..atlas import sizes_of
from ..findings import shortened
from ..survey import Survey, Suspect

_DOWN, _ACROSS = (1, 0), (0, 1)


class _Around:
    """The neighbours of some cells along one direction."""

    def __init__(self, survey: Survey, cells: Ints, step: tuple[int, int]) -> None:
        self.survey, self.step, self.places = survey, step, survey.atlas.places(cells)

    def at(self, along: int, aside: int = 0) -> Ints:
        (sheets, rows, cols), (down, across) = self.places, self.step
        return self.survey.atlas.addresses(
            sheets, rows + along * down + aside * across, cols + along * across + aside * down
        )

    def formulas(self, along: int, aside: int = 0) -> Ints:
        return self.survey.formulas[self.at(along, aside)]


def _amid_copies(survey: Survey, cells: Ints, step: tuple[int, int]) -> Ints:
    """Those with one formula on both sides, and a third copy beyond, that are not part of a line which cuts across."""
    around = _Around(survey, cells, step)
    before = around.formulas(-1)
    cells = cells[(before != 0) & (before == around.formulas(1)) & (before != survey.formulas[cells])]
    around = _Around(survey, cells, step)
    pattern, own = around.formulas(-1), survey.formulas[cells]
    is_odd: Mask = (around.formulas(-2) == pattern) | (around.formulas(2) == pattern)
    for side in (-1, 1):
        beside, theirs = around.at(0, side), around.formulas(-1, side)
        is_alike = (survey.formulas[beside] == own) & ((own != 0) | is_number(survey.atlas.values[beside]))
        is_odd &= ~(is_alike & (theirs != 0) & (theirs != own) & (theirs == around.formulas(1, side)))
    return cells[is_odd]


def _odd_cells(survey: Survey, cells: Ints) -> Iterator[tuple[Area, Block, tuple[int, int]]]:
    """Each with the block whose formula is expected there, and the direction in which its copies run."""
    atlas = survey.atlas
    for step in (_DOWN, _ACROSS):
        odd = _amid_copies(survey, cells, step)
        neighbours = atlas.owners[_Around(survey, odd, step).at(-1)]
        for sheet, row, col, number in zip(*(each.tolist() for each in (*atlas.places(odd), neighbours)), strict=True):
            yield Area(survey.book.sheets[sheet], Rect.cell(row, col)), survey.book.blocks[number], step


def _expected(block: Block, area: Area, step: tuple[int, int]) -> str:
    row, col = area.rect[:2]
    text = _copied(block, row, col)
    sides = "above and below" if step == _DOWN else "on both sides"
    return f"The cells {sides} would have {shortened(displayed(text))} here"


def typed_numbers(survey: Survey) -> Iterator[Suspect]:
    atlas, homes = survey.atlas, survey.reads.homes
    # Such a cell lies just below or just to the right of a block, or in one that has been typed over since the load.
    below, beside = homes[[0, 3, 2, 3, 4]], homes[[0, 1, 4, 3, 4]]
    below[3] += 1
    beside[4] += 1
    cells = atlas.cells_in(np.hstack([below, beside] + [homes] * survey.book.edited))[1]
    cells = np.unique(cells[(atlas.owners[cells] == 0) & is_number(atlas.values[cells])])
    for area, block, step in _odd_cells(survey, cells):
        # An interpolation passes through typed points, at which its formula would read itself.
        inputs = survey.calculator.evaluator.inputs(block, area.rect)
        is_anchor = any(sheet is area.sheet and rect == area.rect for _, sheet, rect in inputs)
        if not is_anchor and (block.mode is Mode.PLAIN or block.rect.size == 1):
            typed, outcome = area.at(0, 0), ""
            with suppress(Uncalculable):
                if block.mode is Mode.PLAIN:
                    result = atlas.pool.unbox(survey.calculator.evaluator.cell(block, *area.rect[:2]))
                    outcome = ", which gives " + (
                        "the same for now" if shown(result) == shown(typed) else shown(result)
                    )
            reason = f"{shown(typed)} is typed amid copies of a formula. {_expected(block, area, step)}{outcome}."
            yield Suspect("typed number", area, reason, habit=(area.rect.left, typed))


def broken_patterns(survey: Survey) -> Iterator[Suspect]:
    atlas, homes, evaluator = survey.atlas, survey.reads.homes, survey.calculator.evaluator
    for area, block, step in _odd_cells(survey, atlas.addresses(*homes[:3, sizes_of(homes) == 1])):
        row, col = area.rect[:2]
        own = survey.book.block_at(area.sheet, row, col)
        assert own is not None
        # Dollar signs change nothing until a formula is copied.
        if _copied(own, row, col).replace("$", "") == _copied(block, row, col).replace("$", ""):
            continue
        # A subtotal stands amid the cells that it adds up.
        neighbours = Rect(row - step[0], col - step[1], row + step[0] + 1, col + step[1] + 1)
        ranges = [rect for _, sheet, rect in evaluator.inputs(own, area.rect) if sheet is area.sheet and rect.size > 1]
        if own.shape is not block.shape and any(r.overlap(neighbours) and r.shape[step[0]] == 1 for r in ranges):
            continue
        formula = survey.formulas.item(atlas.addresses(area.sheet.position, row, col))
        habit = formula if own.shape is block.shape else (own.shape, block.shape)
        yield Suspect("broken pattern", area, f"{_expected(block, area, step)}.", habit=habit)


def _copied(block: Block, row: int, col: int) -> str:
    return block.shape.text if block.is_data_table else block.shape.render(block.params, row, col)
