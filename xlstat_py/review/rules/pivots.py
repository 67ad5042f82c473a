"""Pivot tables whose source has changed since their last refresh."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from ...editing.pivots.caches import Cache
from ...editing.pivots.placing import location_of
from ...editing.pivots.sources import Unsupported, data_of, pivots_by_cache, source_areas, source_formulas
from ...model.grids import Area
from ...values.cells import Cells, bits, is_blank, is_number, is_text
from ...values.comparison import agree, fold
from ...values.environment import pool
from ...values.phrases import counted
from ..checking import ABSOLUTE, RELATIVE
from ..survey import Survey, Suspect


def _differs(cached: Cells, source: Cells) -> bool:
    """In any order, since sorting the source changes no figure. A cache cuts long text, so texts are only counted."""
    numbers = [np.sort(side[is_number(side)]) for side in (cached, source)]
    texts = [
        np.sort(np.unique(bits(pool().map(fold, side[is_text(side)])), return_counts=True)[1])
        for side in (cached, source)
    ]
    return (
        len(numbers[0]) != len(numbers[1])
        or not agree(numbers[0], numbers[1], RELATIVE, ABSOLUTE).all()
        or not np.array_equal(texts[0], texts[1])
    )


def _staleness(survey: Survey, part: str, source: Area) -> str:
    cache, data = Cache(survey.book.parts.tree(part)), data_of(source, source.sheet.store.values)
    records = cache.stored_records(survey.book.parts, part)
    if records is None:
        return ""
    then, now = (int(np.count_nonzero(~is_blank(rows).all(axis=1))) for rows in (records, data[1:]))
    if then != now:
        return f"had {counted(then, 'row')} at its last refresh, and has {now:,} now"
    for field, col in enumerate(cache.columns_in(data, data)):
        if col is not None and _differs(records[:, field], data[1:, col]):
            return f"has other values in {source.part(0, col, len(data), 1).rect} than at its last refresh"
    return ""


def changed_sources(survey: Survey) -> Iterator[Suspect]:
    """Where the file keeps the records that a table was drawn from."""
    book = survey.book
    for part, pivots in pivots_by_cache(book).items():
        # Libraries write caches that only a refresh in Excel makes whole.
        with suppress(Unsupported, ValueError, LookupError):
            (source,) = source_areas(survey.calculator, source_formulas(book, part), pivots[0].sheet)
            if how := _staleness(survey, part, source):
                for sheet, own in pivots:
                    area = Area(sheet, location_of(book.parts.tree(own)))
                    yield Suspect("stale pivot", area, f"The pivot table's source, {source}, {how}.")
