"""Write all of a sheet's rows from the model. This is for a new sheet, and for one whose cells have moved."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...model.runs import UNSET
from ...model.sheet import Sheet
from ...syntax.addresses import MAX_COLS, MAX_ROWS, reading_order
from ...values.cells import Ints, is_blank
from ...values.distinct import expanded
from ..package import Deflated, deflate
from ..threads import in_threads
from .speller import CELLS_AT_ONCE, Saving, Speller

_Spans = tuple[Ints, Ints, Ints]
"""The column, top and bottom of runs of cells."""


def cells_between(spans: _Spans, top: int, bottom: int) -> tuple[Ints, Ints]:
    cols, tops, bottoms = spans[0], np.clip(spans[1], top, bottom), np.clip(spans[2], top, bottom)
    return expanded(tops, bottoms), cols.repeat(bottoms - tops)


def _bands(spans: list[_Spans], height: int) -> list[tuple[int, int]]:
    """Rows in bands of about as many cells each."""
    tops, bottoms = (np.concatenate([each[side] for each in spans]) for side in (1, 2))
    widths = (np.bincount(tops, minlength=height + 1) - np.bincount(bottoms, minlength=height + 1)).cumsum() + 1
    totals = widths[:height].cumsum()
    cuts = totals.searchsorted(np.arange(CELLS_AT_ONCE, totals.max(initial=0), CELLS_AT_ONCE))
    return list(pairwise(np.unique([0, *cuts, height]).tolist()))


def whole_rows(saving: Saving, sheet: Sheet) -> Iterator[Deflated]:
    """The heavy work is done as the result is consumed."""
    store, formats, styles = sheet.store, sheet.formats, sheet.formats.cell_styles.flattened()
    speller = Speller(saving, sheet, saving.book.blocks_of(sheet), 0, moved=True)
    stored, styled, lines = store.spans(), styles.set_spans(), formats.rows
    endings = [b"".join(f' {name}="{text}"'.encode() for name, text in kind) for kind in lines.kinds.items] + [b""]
    height = min(max(store.height, int(styled[2].max(initial=0)), lines.runs.starts[-1]), MAX_ROWS)

    def band(edges: tuple[int, int]) -> Deflated:
        rows, cols = cells_between(stored, *edges)
        filled = ~is_blank(store.values[store.stored_addresses(rows, cols)])
        keys = np.append(reading_order(rows[filled], cols[filled]), reading_order(*cells_between(styled, *edges)))
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) > 0]
        rows, cols = np.divmod(keys, MAX_COLS)
        own = styles.take(rows, cols)
        if len(unset := (own == UNSET).nonzero()[0]):
            own[unset] = formats.inherited(rows[unset], cols[unset])
        kinds = lines.runs.take(np.arange(*edges))
        present = kinds != UNSET
        present[rows - edges[0]] = True
        tags = list(map(endings.__getitem__, kinds[present].tolist()))
        return deflate(speller.rows(present.nonzero()[0] + edges[0], tags, keys, own))

    return in_threads(band, _bands([stored, styled], height))
