"""Among the cells that differ, find those where a difference starts, and how far each spreads."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..api.showing import folded
from ..engine.batching import batches_of_cells
from ..engine.calculator import Calculator
from ..engine.precedents import indirect_areas, input_areas
from ..engine.scenarios.what_if import scratch
from ..engine.scheduling.arrays import fitted
from ..engine.scheduling.problems import Cell, formula_cell
from ..model.blocks import Block, Mode
from ..model.grids import Area
from ..model.sheet import Sheet
from ..syntax.addresses import Rect
from ..syntax.spelling import displayed
from ..values.cells import Cells, Ints, Mask, is_error, is_pending
from ..values.distinct import groups
from ..values.errors import Uncalculable
from .results import RootCause

_SHOWN_INPUTS = 8
MOST_CAUSES = 500
_CREEPS = 12
"""A block that is reached this often is a recurrence, and is taken from there to its end."""
_SPARE_STEPS = 4000
_DRIFT = "its inputs differ only within the tolerance, and the formula magnifies that"


class _Start(NamedTuple):
    """Cells of one block, or constants if it is None, with the value computed for the first."""

    sheet: Sheet
    block: Block | None
    addresses: Ints
    computed: float
    note: str = ""


class Causes:
    """`ranges` has the range that the file gives each array formula. `refeed` is False for another engine's results."""

    def __init__(
        self,
        calculator: Calculator,
        differing: dict[Sheet, Mask],
        same: Callable[[Cells, Cells], Mask],
        ranges: dict[Block, Rect],
        refeed: bool,
    ) -> None:
        self.calculator, self.book, self.same, self.refeed = calculator, calculator.book, same, refeed
        self.differing, self.ranges = differing, ranges
        self.unexplained = {sheet: mask.copy() for sheet, mask in differing.items()}
        self.cells = list(self._by_block())
        # Enough to follow a few causes everywhere. With many, counting for each would be quadratic.
        self.steps_left = _SPARE_STEPS + 4 * min(len(self.cells), _SPARE_STEPS)
        self.complete = True
        """False if there were more causes than are worth listing."""
        self.indirect_reads = [
            (start, area)
            for start in self.cells
            if start.block in calculator.evaluator.indirect_readers
            for area in self._indirect_hulls(start)
        ]

    def _by_block(self) -> Iterator[_Start]:
        for sheet, mask in self.differing.items():
            store, addresses = sheet.store, mask.nonzero()[0]
            owners = store.owners.copy() if len(addresses) else store.owners
            for array, rect in self.ranges.items():
                if array.sheet is sheet and array.rect != rect and len(addresses):
                    given_up = store.rect_addresses(rect)
                    owners[given_up[owners[given_up] == 0]] = array.number
            addresses = addresses[store.positions(addresses)[0].argsort(kind="stable")]
            for lanes in groups(owners[addresses]):
                block = self.book.blocks.get(owners.item(addresses[lanes[0]]))
                for part in [addresses[lanes]] if block else addresses[lanes, None]:
                    yield _Start(sheet, block, part, store.values.item(part[0]))

    def _cell(self, start: _Start, address: int) -> Cell:
        block = start.block
        assert block is not None
        return formula_cell(block, *start.sheet.store.position(address))

    def _indirect_hulls(self, start: _Start) -> list[Area]:
        hulls: dict[Sheet, Rect] = {}
        for cell in {self._cell(start, address) for address in start.addresses.tolist()}:
            for area in indirect_areas(self.calculator, cell):
                hulls[area.sheet] = area.rect.hull(hulls.get(area.sheet, area.rect))
        return [Area(*hull) for hull in hulls.items()]

    def _fed_stored_inputs(self, start: _Start) -> _Start | None:
        """Those of the cells that still differ, if any do."""
        block, store, evaluator = start.block, start.sheet.store, self.calculator.evaluator
        if block is None:
            return start._replace(note="the two copies hold different values here")
        if block.mode is Mode.DATA_TABLE or not self.refeed:
            return None
        if block.mode is Mode.PLAIN and len(start.addresses) == 1:
            address = start.addresses.item(0)
            with suppress(Uncalculable):
                if evaluator.cell(block, *store.position(address)) == store.stored.item(address):
                    return None
        results = []
        with suppress(Uncalculable):
            if block.mode is not Mode.PLAIN:
                rect, result = self.ranges.get(block, block.rect), evaluator.array(block)
                if block.mode is Mode.DYNAMIC and result.shape != rect.shape:
                    return start._replace(note=f"it spills over {block.rect}, and the file has {rect}")
                results.append((store.rect_addresses(rect).ravel(), fitted(result, rect).ravel()))
            else:
                all_rows, all_cols = store.positions(start.addresses)
                for lanes, batch in batches_of_cells(evaluator, block, all_rows, all_cols, lambda _: False):
                    rows, cols = all_rows[lanes], all_cols[lanes]
                    places = zip(rows.tolist(), cols.tolist(), strict=True)
                    values = batch.results if batch else np.array([evaluator.cell(block, *place) for place in places])
                    results.append((store.addresses(rows, cols), np.broadcast_to(values, rows.shape)))
        if not results:
            return None
        addresses, values = (np.concatenate(column) for column in zip(*results, strict=True))
        wrong = ~self.same(values, store.stored[addresses]) & self.differing[start.sheet][addresses]
        if not wrong.any():
            return None
        first = store.positions(addresses[wrong])[0].argsort(kind="stable")
        return start._replace(addresses=addresses[wrong][first], computed=values[wrong][first].item(0))

    def _spoiled_by(self, starts: list[_Start]) -> tuple[int, bool]:
        """Count the dependents that differ, and strike them from the unexplained. Say if there may be more."""
        seen: dict[Sheet, Mask] = {}
        work, hits, firsts, count = deque[tuple[Sheet, Rect]](), Counter[Block](), dict[Block, Rect](), 0

        def reach(sheet: Sheet, addresses: Ints) -> int:
            if sheet not in seen:
                seen[sheet] = np.zeros(len(self.differing[sheet]), np.bool_)
            addresses = addresses[self.differing[sheet][addresses] & ~seen[sheet][addresses]]
            if len(addresses):
                seen[sheet][addresses], self.unexplained[sheet][addresses] = True, False
                work.append((sheet, Rect.around(*sheet.store.positions(addresses))))
            return len(addresses)

        for start in starts:
            reach(start.sheet, start.addresses)
        while work:
            sheet, rect = work.popleft()
            for block, cells in self.calculator.stale.dependents.of(sheet, rect):
                self.steps_left, hits[block] = self.steps_left - 1, hits[block] + 1
                first = firsts.setdefault(block, cells)
                if hits[block] > _CREEPS and cells != first:
                    end = (
                        Rect.cell(block.rect.bottom - 1, block.rect.right - 1)
                        if cells > first
                        else Rect.cell(*block.rect[:2])
                    )
                    cells = cells.hull(end)
                count += reach(block.sheet, block.sheet.store.rect_addresses(cells).ravel())
            for start, area in self.indirect_reads:
                if area.sheet is sheet and area.rect.overlap(rect):
                    count += reach(start.sheet, start.addresses)
            if self.steps_left < 0:
                break
        return count, bool(work)

    def _has_differing_input(self, start: _Start) -> bool:
        areas = input_areas(self.calculator, self._cell(start, start.addresses.item(0)))
        return any(
            area.sheet.store.window(self.differing[area.sheet], area.sheet.store.clip(area.rect)).any()
            for area in areas
            if area.sheet in self.differing
        )

    def _cause(self, starts: list[_Start]) -> RootCause:
        first, sheet = starts[0], starts[0].sheet
        address, store = first.addresses.item(0), sheet.store
        formula, inputs = None, {}
        if first.block is not None:
            cell = self._cell(first, address)
            formula = displayed(first.block.text(*cell[1:]))
            inputs = {
                str(a): folded(a, a.sheet.store.stored) for a in input_areas(self.calculator, cell)[:_SHOWN_INPUTS]
            }
        addresses = np.concatenate([start.addresses for start in starts])
        return RootCause(
            sheet.label(Rect.cell(*store.position(address))),
            formula,
            inputs,
            sheet.pool.unbox(store.stored.item(address)),
            sheet.pool.unbox(first.computed),
            len(addresses),
            str(Rect.around(*store.positions(addresses))),
            *self._spoiled_by(starts),
            first.note,
        )

    def find(self) -> list[RootCause]:
        """Those that spoil most come first."""
        copies: dict[object, list[_Start]] = defaultdict(list)
        with scratch(self.calculator):
            for sheet, mask in self.differing.items():
                store = sheet.store
                # The file cannot tell #SPILL! from #VALUE!, so an error that matches stays ours.
                stored = ~is_pending(store.stored) & (mask | ~is_error(store.values))
                store.put(stored, store.stored[stored])
                sheet.forget()
            for start in filter(None, map(self._fed_stored_inputs, self.cells)):
                block = start.block
                copies[(start.sheet, block.shape, block.params) if block else object()].append(start)
                if len(copies) >= MOST_CAUSES:
                    self.complete = False
                    break
        causes = list(map(self._cause, copies.values()))
        # What is left starts in a drift, or in a cycle in which every cell has an input that differs.
        for in_cycle in (False, True):
            for start in self.cells:
                left = start.addresses[self.unexplained[start.sheet][start.addresses]]
                if len(left) and self.complete and self.steps_left >= 0:
                    start = start._replace(addresses=left, computed=start.sheet.store.values.item(left[0]))
                    if in_cycle or not self._has_differing_input(start):
                        drifts = (
                            self.refeed and not in_cycle and start.block and start.block.mode is not Mode.DATA_TABLE
                        )
                        causes.append(self._cause([start._replace(note=_DRIFT if drifts else "")]))
        return sorted(causes, key=lambda cause: -cause.spoils)
