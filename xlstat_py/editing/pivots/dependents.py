"""What depends on a pivot table."""

from __future__ import annotations

from collections.abc import Sequence

from ...engine.calculator import Calculator
from ...engine.scenarios.feeding import idle_inputs
from ...engine.scheduling.problems import Cell, formula_cell
from ...model.blocks import Block
from ...model.grids import Area
from ...syntax.addresses import MAX_COLS, MAX_ROWS, Rect
from ...values.cells import is_error
from .placing import location_of
from .sources import Placed


def formulas_fed_by(calculator: Calculator, area: Area) -> list[Cell]:
    """Directly or through others. One that finds its cells as it runs counts if it has become an error."""
    found: dict[Cell, None] = {}
    work = [(area.sheet, area.rect)]

    def reach(block: Block, cells: Rect, errors_only: bool = False) -> None:
        store, count = block.sheet.store, len(found)
        mask = store.window(store.owners, cells) == block.number
        if errors_only:
            mask &= is_error(store.window(store.values, cells)) & ~is_error(store.window(store.stored, cells))
        for row, col in zip(*[each.tolist() for each in mask.nonzero()], strict=True):
            found[formula_cell(block, cells.top + row, cells.left + col)] = None
        if len(found) > count:
            work.append((block.sheet, cells))

    for block in calculator.evaluator.indirect_readers:
        reach(block, block.rect, errors_only=True)
    while work:
        for block, cells in calculator.stale.dependents.of(*work.pop()):
            reach(block, cells)
    return sorted(found, key=lambda cell: (cell[0].sheet.position, *cell[1:]))


def has_pivot_between(
    calculator: Calculator,
    feeds: list[tuple[list[Area | Block], list[Placed]]],
    inputs: Sequence[Area],
    outputs: Sequence[Area | Block],
) -> bool:
    """Whether the inputs may change a table that the outputs may read, wherever it grows to."""
    reached, waiting = list(inputs), list(feeds)
    while fed := [feed for feed in waiting if len(idle_inputs(calculator, reached, feed[0])) < len(reached)]:
        for feed in fed:
            waiting.remove(feed)
            for sheet, part in feed[1]:
                rect = location_of(calculator.book.parts.tree(part))
                reached.append(Area(sheet, rect._replace(bottom=MAX_ROWS, right=MAX_COLS)))
    tables = reached[len(inputs) :]
    return len(idle_inputs(calculator, tables, outputs)) < len(tables)
