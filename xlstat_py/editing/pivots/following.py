"""Keep pivot tables in step with their sources. The calculator calls on this before it gives any result."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from typing import NamedTuple

from ...engine.calculator import Calculator
from ...engine.scheduling.problems import Cell
from ...model.blocks import Block, Mode
from ...model.document.parts import Parts
from ...model.document.units import decode_units
from ...model.grids import Area
from ...syntax.addresses import Rect
from ...syntax.parser import parse_stored
from ...values.cells import is_text
from ...values.errors import InputError
from ...values.text_pool import TextPool
from .dependents import formulas_fed_by, has_pivot_between
from .feeds import Feed
from .placing import location_of
from .sources import Placed, pivots_by_cache, source_formulas

_RETRIES = 2
"""What stood in a table's way may go by an edit, or by another table's refresh."""


class Failure(NamedTuple):
    area: Area
    name: str
    reason: str

    def dependents(self, calculator: Calculator) -> list[Cell]:
        return formulas_fed_by(calculator, self.area)


class Pivots:
    def __init__(self, feeds: dict[str, Feed]) -> None:
        self._feeds = feeds

    @classmethod
    def of(cls, calculator: Calculator) -> Pivots | None:
        """For a workbook that has just been read, if it has a pivot table that is fed by its own cells."""
        feeds = {}
        for part, pivots in pivots_by_cache(calculator.book).items():
            # A damaged cache is copied as it is, and is no reason to refuse the workbook.
            with suppress(InputError):
                if formulas := source_formulas(calculator.book, part):
                    feeds[part] = Feed(calculator, part, formulas, pivots)
        return cls(feeds) if feeds else None

    def __copy__(self) -> Pivots:
        return Pivots({part: copy(feed) for part, feed in self._feeds.items()})

    def _each(self, calculator: Calculator) -> list[tuple[Feed, list[Placed]]]:
        found = pivots_by_cache(calculator.book).items()
        return [(self._feeds[part], pivots) for part, pivots in found if part in self._feeds]

    def follow(self, calculator: Calculator) -> None:
        """One table may feed another, so this goes round until no source changes."""
        feeds = self._each(calculator)
        for turn in range(len(feeds) + _RETRIES + 1):
            changed = [(feed, pivots) for feed, pivots in feeds if feed.follow(calculator, pivots, turn < _RETRIES)]
            if not changed:
                return
        for feed, pivots in changed:
            feed.conclude(calculator, pivots, {pivot.part: "it feeds its own source" for pivot in pivots})

    def failures(self, calculator: Calculator) -> list[Failure]:
        """The tables that are out of date."""
        return [
            Failure(Area(sheet, location_of(root)), decode_units(root.get("name", "")), feed.failures[part])
            for feed, pivots in self._each(calculator)
            for sheet, part in pivots
            if part in feed.failures
            for root in [calculator.book.parts.tree(part)]
        ]

    def renewed(self, calculator: Calculator) -> Iterator[Area]:
        """The cells that tables whose source has changed have now, and those that they had."""
        for feed, pivots in self._each(calculator):
            for sheet, part in (pivot for pivot in pivots if pivot.part in feed.shapes):
                yield (area := Area(sheet, location_of(calculator.book.parts.tree(part))))
                yield area.part(0, 0, *feed.shapes[part])

    def stand_between(self, calculator: Calculator, inputs: list[Area], outputs: list[Area | Block]) -> bool:
        """Whether the inputs may reach the outputs through a table."""
        sources: list[tuple[list[Area | Block], list[Placed]]] = []
        for feed, pivots in self._each(calculator):
            # The range of a name may depend on other cells.
            shapes = map(parse_stored, feed.formulas(calculator))
            named = [Block(0, pivots[0].sheet, Rect.cell(0, 0), s, s.params_at(0, 0), Mode.DYNAMIC) for s in shapes]
            sources.append(([*feed.areas(calculator, pivots), *named], pivots))
        return has_pivot_between(calculator, sources, inputs, outputs)

    def write_records(self, calculator: Calculator, parts: Parts) -> None:
        """In `parts`, a copy of the workbook's. Nothing reads the records before they are saved."""
        for feed, pivots in self._each(calculator):
            for records in parts.related(feed.part, "pivotCacheRecords")[:1] if feed.recorded else ():
                parts.put(records, feed.refresher(calculator, pivots).records(feed.recorded[0]))

    @contextmanager
    def keeping_texts(self, pool: TextPool) -> Iterator[None]:
        """Around a renumbering of the pool's texts."""
        places = [(feed, name) for feed in self._feeds.values() for name in ("first", "seen", "recorded")]
        held = [[pool.unbox_all(cells[is_text(cells)]) for cells in getattr(*place)] for place in places]
        yield
        for (feed, name), texts in zip(places, held, strict=True):
            setattr(feed, name, tables := [cells.copy() for cells in getattr(feed, name)])
            for cells, values in zip(tables, texts, strict=True):
                cells[is_text(cells)] = pool.box_all(values)
