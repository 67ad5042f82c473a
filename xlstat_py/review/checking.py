"""Recalculate a workbook and compare it with stored results."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from copy import copy
from typing import Any

import numpy as np

from ..api.workbook import Workbook, load, workspace_of
from ..api.workspace import Workspace
from ..engine.compiling.mentions import mentions
from ..engine.scheduling.problems import Problem, extent
from ..model.blocks import Block, Mode
from ..model.sheet import Sheet
from ..syntax.addresses import Rect
from ..values.cells import PENDING_CELL, Cells, Ints, Mask, is_blank, is_pending
from ..values.comparison import agree
from ..values.errors import InputError
from ..values.region_data import region_named
from ..xlsx.reading.provenance import stored_by
from ..xlsx.writing.cell_xml import as_stored
from .causes import Causes
from .circumstances import errors_of_circumstance
from .likeness import formulas_differ
from .results import CheckResult, NotChecked

RELATIVE, ABSOLUTE = 1e-6, 1e-9
_ASKS_FOR_PATH = re.compile(r'\bCELL\(\s*"filename"', re.IGNORECASE)
_CLOCK = {"now", "today"}
_HELD = "it depends on the clock, on random numbers or on the file's path, so it is held at its stored result"


class _Skipped:
    """The cells that are not compared, by reason."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[str, bool]] = Counter()
        self.examples: dict[str, str] = {}

    def add(self, sheet: Sheet, addresses: Ints, reason: str, calculable: bool = True) -> None:
        if addresses.size:
            self.counts[reason, calculable] += addresses.size
            if reason not in self.examples:
                self.examples[reason] = sheet.label(Rect.cell(*sheet.store.position(addresses.item(0))))

    def reasons(self) -> list[NotChecked]:
        return [
            NotChecked(reason, count, self.examples[reason], can) for (reason, can), count in self.counts.most_common()
        ]


def _require_results(book: Workspace) -> None:
    with book.working():
        stored = np.concatenate([np.zeros(0), *[s.store.stored[s.store.owners != 0] for s in book.model.sheets]])
        if not len(stored):
            raise InputError("it has no formulas, so there are no stored results to check")
        stored = stored[~is_pending(stored)]
        if not len(stored) or ((stored == 0).all() and book.model.has_placeholders):
            raise InputError(
                "it has no stored results to compare with; save it from Excel first, or name a copy that was"
            )


def _adopt_results(book: Workspace, other: Workspace) -> None:
    """Take as the stored values those of another copy."""
    if not any(other.model.sheet(sheet.name) for sheet in book.model.sheets if sheet.has_formulas):
        raise InputError(f"{other.name or 'the other copy'} has none of its sheets with formulas")
    for sheet in book.model.sheets:
        store, match = sheet.store, other.model.sheet(sheet.name)
        if match is None:
            store.put_stored(store.owners != 0, PENDING_CELL)
            continue
        filled = (~is_blank(match.store.stored)).nonzero()[0]
        store.cover_cells(*match.store.positions(filled))
        theirs = match.store.stored[match.store.addresses(*store.positions(np.arange(1, len(store.stored))))]
        store.put_stored(slice(1, None), book.environment.pool.adopted(theirs, match.pool))
        unstored = is_pending(store.stored) & (store.owners == 0)
        store.put_stored(unstored, store.values[unstored])


def _hold(book: Workspace, skipped: _Skipped) -> None:
    """Hold the cells that no recalculation can repeat, so that their dependents can be checked."""
    evaluator, blocks = book.calculator.evaluator, list(book.model.blocks.values())
    held = [b for b in blocks if "volatile" in evaluator.program(b).traits or _ASKS_FOR_PATH.search(b.shape.text)]
    used = {name for key in {(b.shape, b.sheet) for b in held} for name in mentions(book.model, *key)} - _CLOCK
    if any(function.volatile for function in filter(None, map(evaluator.programs.function, used))):
        # Excel draws anew for each cell of a data table.
        held += [block for block in blocks if block.mode is Mode.DATA_TABLE]
    _hold_blocks(book, skipped, dict.fromkeys(held, _HELD))


def _hold_blocks(book: Workspace, skipped: _Skipped, reasons: dict[Block, str]) -> None:
    for block, reason in reasons.items():
        store = block.sheet.store
        addresses = store.addresses(*block.cells())
        if not is_pending(store.stored[addresses]).any():
            book.calculator.stale.hold(block)
            skipped.add(block.sheet, addresses, reason)


def _take_from_formulas(book: Workspace) -> None:
    from .formulas_bridge import results_from_formulas

    if not book.name:
        raise InputError("the formulas engine needs a workbook's path")
    results = results_from_formulas(book.name)
    for block in book.model.blocks.values():
        if block in book.model.held:
            continue
        rows, cols = block.cells()
        keys = [(block.sheet.name.lower(), row, col) for row, col in zip(rows.tolist(), cols.tolist(), strict=True)]
        store = block.sheet.store
        addresses = store.addresses(rows, cols)
        store.put(addresses, book.environment.pool.box_all(map(results.get, keys)))
        for (_, row, col), address in zip(keys, addresses.tolist(), strict=True):
            if (block.sheet.name.lower(), row, col) not in results and block.mode is Mode.PLAIN:
                store.put(address, store.stored[address])
                book.calculator.problems.cells[block, row, col] = Problem("the formulas package gave no result", True)
    book.calculator.stale.blocks.clear()


def check_workbook(
    workbook: Workbook, against: Workbook | None, relative: float, absolute: float, engine: str
) -> CheckResult:
    """It works on forks, so both workbooks stay as they are."""
    book, other = copy(workspace_of(workbook)), None if against is None else copy(workspace_of(against))
    book.calculator.restart()
    if other is None or any(sheet.has_formulas for sheet in other.model.sheets):
        _require_results(other or book)
    if book.model.iteration:
        absolute = max(absolute, book.model.iteration.tolerance)

    def same(first: Cells, second: Cells) -> Mask:
        return agree(as_stored(first), as_stored(second), relative, absolute)

    skipped, calculator, matched = _Skipped(), book.calculator, 0
    with book.working():
        if other is not None:
            _adopt_results(book, other)
        _hold(book, skipped)
        calculator.problems.always_keep = True
        if not book.model.edited:
            calculator.follower = None  # The stored results were calculated from the pivot tables as they stand.
        if engine == "formulas":
            _take_from_formulas(book)
        calculator.calculate()
        if engine == "xlstat" and (reasons := errors_of_circumstance(calculator)):
            calculator.stale.mark_all(sound=False)
            _hold_blocks(book, skipped, reasons)
            calculator.calculate()
        calculator.problems.drop_outdated()
        compared = {sheet: ~is_pending(sheet.store.stored) for sheet in book.model.sheets}
        unstored = {sheet: ~mask for sheet, mask in compared.items()}
        for area in book.pivots.renewed(calculator) if book.pivots else ():
            compared[area.sheet][area.sheet.store.rect_addresses(area.rect)] = False
        for block in book.model.held:
            compared[block.sheet][block.sheet.store.addresses(*block.cells())] = False
        for cell, problem in calculator.problems.cells.items():
            sheet = cell[0].sheet
            addresses = sheet.store.rect_addresses(extent(cell))
            compared[sheet][addresses] = unstored[sheet][addresses] = False
            skipped.add(sheet, addresses, problem.reason, calculable=False)
        differing: dict[Sheet, Mask] = {}
        for sheet, mask in compared.items():
            skipped.add(sheet, unstored[sheet].nonzero()[0], "the file stores no result for it")
            differing[sheet] = mask & ~same(sheet.store.values, sheet.store.stored)
            matched += int(np.count_nonzero(mask & ~differing[sheet] & (sheet.store.owners != 0)))
        count = sum(int(np.count_nonzero(mask)) for mask in differing.values())
        ranges: dict[Block, Rect] = {
            b: b.stored_rect for b in book.model.blocks.values() if b.stored_rect and b.mode is not Mode.PLAIN
        }
        search = Causes(calculator, differing, same, ranges, engine != "formulas")
        causes = search.find() if count else []
    origin = stored_by((other or book).model)
    result = CheckResult(
        book.name, origin, matched, count, skipped.counts.total(), causes, skipped.reasons(), not search.complete
    )
    result = result._replace(formulas_differ=other is not None and formulas_differ(book.model, other.model))
    if not book.environment.region_was_needed:
        return result
    region, reason, _ = book.environment.finding
    return result._replace(region=region.tag, region_note=f"Calculated as in {region}, because {reason}.")


def check(
    source: Any,
    against: Any = None,
    *,
    rel: float = RELATIVE,
    abs: float = ABSOLUTE,
    functions: Iterable[Callable[..., Any]] = (),
    engine: str = "xlstat",
    region: str | None = None,
    day_first: bool | None = None,
    limit: float = 1,
) -> CheckResult:
    """Recalculate a workbook and compare it with the results stored in it, or in another saved copy.

    Numbers match within `rel` of their size or within `abs`. `functions` are custom functions, as for
    `Workbook.function`. With `engine="formulas"` that package calculates instead, as a second opinion.
    """
    if engine not in ("xlstat", "formulas") or not (rel >= 0 and abs >= 0):
        raise InputError("the engine is 'xlstat' or 'formulas', and tolerances are not negative")
    book = source.copy() if isinstance(source, Workbook) else load(source, limit=limit)
    if region is not None or day_first is not None:
        environment = workspace_of(book).environment
        environment.day_first = day_first
        environment.give_region(environment.given_region if region is None else region_named(region))
    for function in functions:
        book.function(function)
    other = against if against is None or isinstance(against, Workbook) else load(against, limit=limit)
    return check_workbook(book, other, rel, abs, engine)
