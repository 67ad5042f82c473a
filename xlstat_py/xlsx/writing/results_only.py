"""Sheets in which only results may have changed. Those that were scanned together are spliced together."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ...model.book import Book
from ...model.document.parts import Parts
from ...model.sheet import Sheet
from ...values.cells import Cells, Ints, bits
from ..package import Deflated, deflate
from ..reading.pieces import Share
from ..reading.sources import Source
from ..spans import Edits, splice
from . import cell_xml
from .new_values import revalued


def spliced_results(book: Book, parts: Parts, source: Source) -> dict[Sheet, list[Deflated]]:
    """The new part of each sheet that needs no more than this. It is empty where the file's own still holds."""
    done: dict[Sheet, list[Deflated]] = {}
    batches: dict[int, dict[Sheet, Share]] = defaultdict(dict)
    for sheet in book.sheets:
        if sheet.part not in source.sheets or sheet.moved or sheet.edits or sheet.has_arrays or sheet.formats.changed:
            continue
        if parts.is_changed(sheet.part):
            continue
        if not (sheet.has_formulas and np.count_nonzero(bits(sheet.store.values) != bits(sheet.store.stored))):
            done[sheet] = []
        elif share := source.sheets[sheet.part].share:
            batches[id(share.piece)][sheet] = share
    for batch in batches.values():
        done |= _spliced(book, dict(sorted(batch.items(), key=lambda item: item[1].start)))
    return done


def _results(batch: dict[Sheet, Share], bounds: Ints) -> tuple[Ints, Cells, Cells]:
    """The formula cells of these sheets among those of the piece, with their results now and in the file."""
    layout, formulas, *_ = next(iter(batch.values())).piece
    rows, cols, found = layout.rows[formulas], layout.cols[formulas], []
    for sheet, (first, last) in zip(batch, layout.starts[formulas].searchsorted(bounds).tolist(), strict=True):
        addresses = sheet.store.stored_addresses(rows[first:last], cols[first:last])
        found.append((formulas[first:last], sheet.store.values[addresses], sheet.store.stored[addresses]))
    cells, now, then = map(np.concatenate, zip(*found, strict=True))
    return cells, now, then


def _spliced(book: Book, batch: dict[Sheet, Share]) -> dict[Sheet, list[Deflated]]:
    first = next(iter(batch.values()))
    layout, bounds = first.piece.layout, np.array([(share.start, share.end) for share in batch.values()], np.int32)
    cells, now, then = _results(batch, bounds)
    values, changed = cell_xml.to_store(now, then)
    cells, values = cells[changed], values[changed]
    # A cell with metadata needs more than a new value.
    if np.count_nonzero(layout.contents[cells] - layout.type_ends[cells] != 1):
        return {}
    edits = [each for each in revalued(layout, cells, values, book.environment.pool) if len(each.starts)]
    text = np.frombuffer(first.data, np.uint8)[first.start : bounds.item(-1)]
    rows = splice(text, [Edits(each.starts - first.start, each.ends - first.start, *each[2:]) for each in edits]).data
    moved, counts = bounds - np.int64(first.start), layout.starts[cells].searchsorted(bounds)
    for starts, ends, _, lengths in edits:
        moved += np.concatenate(([0], lengths - (ends - starts))).cumsum()[starts.searchsorted(bounds)]
    done: dict[Sheet, list[Deflated]] = {}
    for at, (sheet, share) in enumerate(batch.items()):
        own = b"".join((share.head, rows[moved.item(at, 0) : moved.item(at, 1)], share.tail))
        done[sheet] = [deflate(own)] if counts.item(at, 0) < counts.item(at, 1) else []
    return done
