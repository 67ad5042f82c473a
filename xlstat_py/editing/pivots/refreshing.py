"""Refresh the pivot tables of one cache, after proving on the old data that we draw them as Excel does."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy

from ...engine.calculator import Calculator
from ...model.grids import Area
from ...syntax.addresses import Rect, cell_name
from ...values.cells import Cells, is_number, is_pending
from ...values.comparison import agree
from ...values.errors import Fail, Uncalculable
from ...values.number_formats import date_kind
from . import placing, slicers
from .caches import Cache
from .captions import Caption, Formatted, Wording
from .charts import renew_charts
from .definitions import Definition, listed_fields
from .drawing import Drawing
from .sources import Placed, Unsupported

_SUMMING_ORDER = 1e-10
"""Excel adds in another order, so a figure may differ by this share of itself, or a little of the largest."""


@contextmanager
def _understanding() -> Iterator[None]:
    """Libraries write definitions that only a refresh in Excel makes whole."""
    try:
        yield
    except Uncalculable as cause:
        raise Unsupported(f"of a calculated field, {cause.reason}") from None
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError, Fail) as e:
        raise Unsupported(f"its definition cannot be followed ({type(e).__name__}: {e})") from e


class Refresher:
    """`first` is the source, with its header, as the file had it."""

    def __init__(self, calculator: Calculator, part: str, pivots: list[Placed], first: Cells) -> None:
        self._calculator, self._book, self._parts = calculator, calculator.book, calculator.book.parts
        self._part, self._pivots, self._first = part, pivots, first

    def _cache(self, data: Cells | None, is_date: Callable[[int, int], bool] = lambda row, col: False) -> Cache:
        """A copy of the cache that holds this data, or else its own records."""
        cache = Cache(deepcopy(self._parts.tree(self._part)))
        listed = {field for pivot in self._pivots for field in listed_fields(self._parts.tree(pivot.part))}
        if data is not None:
            cache.take(data[1:], cache.columns_in(data, self._first), listed, is_date)
        elif (records := cache.stored_records(self._parts, self._part)) is not None:
            cache.take(records, list(range(records.shape[1])), listed, is_date)
        else:
            raise Unsupported("the file does not have the data that it was drawn from")
        return cache

    def _definition(self, pivot: Placed, cache: Cache) -> Definition:
        return Definition(deepcopy(self._parts.tree(pivot.part)), cache, slicers.sliced_fields(self._book, pivot))

    def _drawing(self, pivot: Placed, definition: Definition) -> Drawing:
        sheet, rect = pivot.sheet, placing.location_of(definition.root)
        if sheet.store.window(sheet.store.owners, rect).any():
            raise Unsupported("there are formulas in its cells")
        return Drawing(definition, sheet.pool.unbox_rows(placing.cells_in(sheet, rect)), self._calculator.evaluator)

    def _reproduce(self, pivot: Placed, cache: Cache) -> Wording:
        definition, pool, wording = self._definition(pivot, cache), pivot.sheet.pool, Wording()
        drawn, rect = self._drawing(pivot, definition).cells, placing.location_of(definition.root)
        if (len(drawn), len(drawn[0])) != rect.shape:
            raise Unsupported("its old data gives us a table of another size than the file has")
        held = placing.cells_in(pivot.sheet, rect)
        pairs = zip((label for row in drawn for label in row), pool.unbox_all(held), strict=True)
        wording.learn([pair for pair in pairs if isinstance(pair[0], Caption | Formatted)])
        ours = pool.box_rows(map(wording.value, row) for row in drawn)
        largest = float(abs(held[is_number(held)]).max(initial=0))
        same = agree(ours, held, _SUMMING_ORDER, largest * 1e-14)
        for row, col in zip(*(~same).nonzero(), strict=True):
            if pool.unbox(ours[row, col]) not in ("", None) or pool.unbox(held[row, col]) not in ("", None):
                cell = cell_name(rect.top + int(row), rect.left + int(col))
                raise Unsupported(f"its old data does not give us what the file has in {cell}")
        return wording

    def prove(self, pivots: list[Placed], old: Cells) -> dict[str, Wording | str]:
        """For each table its wording, or why it cannot be trusted. The source is quicker to read than the records,
        but may have changed since Excel's last refresh.
        """
        verdicts: dict[str, Wording | str] = {}
        for data in (None,) if is_pending(old).any() else (old, None):
            if not (left := [pivot for pivot in pivots if not isinstance(verdicts.get(pivot.part), Wording)]):
                break
            try:
                with _understanding():
                    cache = self._cache(data)
            except Unsupported as cause:
                verdicts = {pivot.part: str(cause) for pivot in left} | verdicts
                continue
            for pivot in left:
                try:
                    with _understanding():
                        verdicts[pivot.part] = self._reproduce(pivot, cache)
                except Unsupported as cause:
                    verdicts[pivot.part] = str(cause)
        return verdicts

    def refresh(self, source: Area, data: Cells, wordings: dict[str, Wording]) -> dict[str, str]:
        """Draw the tables that have a wording, and say why any could not be. If it raises, nothing has changed."""

        def is_date(row: int, col: int) -> bool:
            return bool(date_kind(source.sheet.number_format(source.rect.top + 1 + row, source.rect.left + col)))

        with _understanding():
            cache, failures = self._cache(data, is_date), {}
            definitions = [self._definition(pivot, cache) for pivot in self._pivots]
            for field in cache.fields:
                field.describe()
        cache.root.set("recordCount", str(cache.size))
        self._parts.put(self._part, cache.root)
        for pivot, definition in zip(self._pivots, definitions, strict=True):
            try:
                if pivot.part in wordings:
                    self._redraw(pivot, definition, wordings[pivot.part])
            except Unsupported as cause:
                failures[pivot.part] = str(cause)
            finally:
                definition.store_lines()
                self._parts.put(pivot.part, definition.root)
                pivot.sheet.reread()
            slicers.list_new_items(self._book, pivot, cache)
            # GETPIVOTDATA reads the definition as well as the cells.
            self._calculator.changed(pivot.sheet, placing.location_of(definition.root))
        return failures

    def _redraw(self, pivot: Placed, definition: Definition, wording: Wording) -> None:
        calculator, sheet, old = self._calculator, pivot.sheet, placing.location_of(definition.root)
        with _understanding():
            drawing = self._drawing(pivot, definition)
            cells = sheet.pool.box_rows(values := [list(map(wording.value, row)) for row in drawing.cells])
        new = Rect(old.top, old.left, old.top + cells.shape[0], old.left + cells.shape[1])
        placing.require_room(calculator, sheet, old, new)
        placing.place(calculator, sheet, old, new, cells)
        if (lines := [drawing.rows.lines, drawing.columns.lines]) != definition.lines and any(definition.axes):
            placing.restyle(calculator, sheet, (old, new), (drawing.top, drawing.left), (definition.lines, lines))
        placing.widen(sheet, definition.root, new)
        renew_charts(self._book, pivot, new, drawing, wording, values)
        definition.lines = lines
        definition.root.find("{*}location").set("ref", str(new))

    def records(self, data: Cells) -> bytes:
        """For the cache as `refresh` has left it with this data."""
        return self._cache(data).records()
