"""Keep pivot tables in step with their sources. The calculator calls on this before it gives any result."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ...engine.calculator import Calculator
from ...engine.scheduling.problems import Cell
from ...model.blocks import Block, Mode
from ...model.document.parts import Parts
from ...model.document.units import decode_units
from ...model.grids import Area
from ...syntax.addresses import Rect
from ...syntax.parser import parse_stored
from ...values.cells import Cells, is_pending
from ...values.errors import InputError
from ...values.text_pool import TextPool
from . import placing
from .dependents import formulas_fed_by, has_pivot_between
from .sources import (
    Placed,
    Unsupported,
    data_of,
    pivots_by_cache,
    same_data,
    source_areas,
    source_formulas,
    stored_data,
)

if TYPE_CHECKING:
    from .captions import Wording
    from .refreshing import Refresher


@dataclass
class _Source:
    """What is known of one cache. It is plain data, and nothing in it is changed in place."""

    formulas: list[str]
    first: list[Cells]
    """The source as the file had it."""
    seen: list[Cells]
    """As it was at the last look."""
    sheets: list[str]
    """The parts of the sheets that it was on then."""
    recorded: list[Cells] = field(default_factory=list)
    """As it was at the last refresh, if any."""
    verdicts: dict[str, Wording | str] = field(default_factory=dict)
    """For each table's part, its wording, or why we cannot draw it."""
    failures: dict[str, str] = field(default_factory=dict)
    """Why each table that is out of date is so."""
    shapes: dict[str, tuple[int, int]] = field(default_factory=dict)
    """The size that each table had before its source first changed."""


class Failure(NamedTuple):
    area: Area
    name: str
    reason: str

    def dependents(self, calculator: Calculator) -> list[Cell]:
        return formulas_fed_by(calculator, self.area)


class Pivots:
    def __init__(self, sources: dict[str, _Source]) -> None:
        self._sources = sources

    @classmethod
    def of(cls, calculator: Calculator) -> Pivots | None:
        """For a workbook that has just been read, if it has a pivot table that is fed by its own cells."""
        book, sources = calculator.book, {}
        for part, pivots in pivots_by_cache(book).items():
            try:
                formulas = source_formulas(book, part)
            except InputError:
                continue  # A damaged cache is copied as it is, and is no reason to refuse the workbook.
            if formulas:
                areas = source_areas(calculator, formulas, pivots[0].sheet)
                first = [stored_data(book, area) for area in areas]
                sources[part] = _Source(formulas, first, first, [area.sheet.part for area in areas])
        return cls(sources) if sources else None

    def __copy__(self) -> Pivots:
        return Pivots({part: copy(source) for part, source in self._sources.items()})

    def _each(self, calculator: Calculator) -> list[tuple[str, _Source, list[Placed]]]:
        found = pivots_by_cache(calculator.book).items()
        return [(part, self._sources[part], pivots) for part, pivots in found if part in self._sources]

    def _areas(self, calculator: Calculator, part: str, pivots: list[Placed]) -> list[Area]:
        book = calculator.book
        formulas = source_formulas(book, part) if book.edited else self._sources[part].formulas
        return source_areas(calculator, formulas, pivots[0].sheet)

    def stand_between(self, calculator: Calculator, inputs: list[Area], outputs: list[Area | Block]) -> bool:
        """Whether the inputs may reach the outputs through a table."""
        feeds = [(self._inputs(calculator, part, pivots), pivots) for part, _, pivots in self._each(calculator)]
        return has_pivot_between(calculator, feeds, inputs, outputs)

    def _inputs(self, calculator: Calculator, part: str, pivots: list[Placed]) -> list[Area | Block]:
        """The source's cells, and its formula if that is a name, which other cells may move."""
        shapes = map(parse_stored, source_formulas(calculator.book, part))
        named = [Block(0, pivots[0].sheet, Rect.cell(0, 0), s, s.params_at(0, 0), Mode.DYNAMIC) for s in shapes]
        return [*self._areas(calculator, part, pivots), *named]

    def renewed(self, calculator: Calculator) -> list[Area]:
        """Around the cells that tables have, or have had, whose source has changed."""
        found = []
        for _, source, pivots in self._each(calculator):
            for sheet, part in (pivot for pivot in pivots if pivot.part in source.shapes):
                rect, (height, width) = placing.location_of(calculator.book.parts.tree(part)), source.shapes[part]
                found += [
                    Area(sheet, rect),
                    Area(sheet, rect._replace(bottom=rect.top + height, right=rect.left + width)),
                ]
        return found

    def follow(self, calculator: Calculator) -> None:
        """One table may feed another, so this goes round until no source changes."""
        caches = self._each(calculator)
        for turn in range(len(caches) + 2):
            changed = [each for each in caches if self._follow(calculator, *each, retry=not turn)]
            if not changed:
                return
        for part, source, pivots in changed:
            self._conclude(calculator, part, source, pivots, {each.part: "it feeds its own source" for each in pivots})

    def _follow(self, calculator: Calculator, part: str, source: _Source, pivots: list[Placed], retry: bool) -> bool:
        book, areas = calculator.book, self._areas(calculator, part, pivots)
        if not areas:
            return self._lose_source(calculator, part, source, pivots)
        source.sheets = [area.sheet.part for area in areas]
        for area in areas:
            calculator.calculate((area.sheet, area.rect))
        data = [data_of(area, area.sheet.store.values) for area in areas]
        if same_data(source.seen, data, lenient=not book.edited):
            if any(is_pending(cells).any() for cells in source.seen):
                source.first = source.seen = data
            # What stood in a table's way may have gone.
            if not (retry and any(not isinstance(source.verdicts.get(each), str) for each in source.failures)):
                return False
        refresher, old = _refresher(calculator, part, source, pivots, data), (source.recorded or source.first or data)
        if unproved := [pivot for pivot in pivots if pivot.part not in source.verdicts]:
            source.shapes = source.shapes | {
                p.part: placing.location_of(book.parts.tree(p.part)).shape for p in unproved
            }
            source.verdicts = source.verdicts | refresher.prove(unproved, old[0])
        verdicts = {pivot.part: source.verdicts[pivot.part] for pivot in pivots}
        failures = {key: verdict for key, verdict in verdicts.items() if isinstance(verdict, str)}
        wordings = {key: verdict for key, verdict in verdicts.items() if not isinstance(verdict, str)}
        if failures and same_data(source.first, data, lenient=False):
            for sheet, key in (pivot for pivot in pivots if pivot.part in failures):
                rect = placing.location_of(book.parts.tree(key))
                placing.put(calculator, sheet, rect, sheet.store.window(sheet.store.stored, rect))
            failures = {}
        try:
            if wordings:
                failures |= refresher.refresh(areas[0], data[0], wordings)
                source.recorded = data
        except Unsupported as cause:
            failures |= dict.fromkeys(wordings, str(cause))
        source.seen = data
        self._conclude(calculator, part, source, pivots, failures)
        return True

    def _lose_source(self, calculator: Calculator, part: str, source: _Source, pivots: list[Placed]) -> bool:
        """People delete the sheet of data to pass on only its summary, which Excel goes on showing."""
        if not source.seen:
            return False
        source.seen = []
        if any(sheet.part in source.sheets for sheet in calculator.book.sheets):
            self._conclude(calculator, part, source, pivots, {each.part: "its source is gone" for each in pivots})
        elif calculator.book.parts.is_changed(part):
            calculator.book.parts.edit(part).attrib.pop("refreshOnLoad", None)
        return True

    def _conclude(
        self, calculator: Calculator, part: str, source: _Source, pivots: list[Placed], failures: dict[str, str]
    ) -> None:
        source.failures, parts = failures, calculator.book.parts
        parts.edit(part).set("refreshOnLoad", "1")
        for pivot in pivots:
            if pivot.part in failures:
                placing.void(calculator, pivot.sheet, parts.tree(pivot.part))

    def failures(self, calculator: Calculator) -> list[Failure]:
        """The tables that are out of date."""
        if not any(source.failures for source in self._sources.values()):
            return []
        return [
            Failure(Area(sheet, placing.location_of(root)), decode_units(root.get("name", "")), source.failures[part])
            for _, source, pivots in self._each(calculator)
            for sheet, part in pivots
            if part in source.failures
            for root in [calculator.book.parts.tree(part)]
        ]

    def write_records(self, calculator: Calculator, parts: Parts) -> None:
        """In `parts`, a copy of the workbook's. Nothing reads the records before they are saved."""
        for part, source, pivots in self._each(calculator):
            for records in parts.related(part, "pivotCacheRecords")[:1] if source.recorded else ():
                refresher = _refresher(calculator, part, source, pivots, source.recorded)
                parts.put(records, refresher.records(source.recorded[0]))

    @contextmanager
    def keeping_texts(self, pool: TextPool) -> Iterator[None]:
        """Around a renumbering of the pool's texts."""
        names = "first", "seen", "recorded"
        held = [
            (s, name, list(map(pool.unbox_rows, getattr(s, name)))) for s in self._sources.values() for name in names
        ]
        yield
        for source, name, tables in held:
            setattr(source, name, list(map(pool.box_rows, tables)))


def _refresher(
    calculator: Calculator, part: str, source: _Source, pivots: list[Placed], data: list[Cells]
) -> Refresher:
    from .refreshing import Refresher

    return Refresher(calculator, part, pivots, (source.first or data)[0])
