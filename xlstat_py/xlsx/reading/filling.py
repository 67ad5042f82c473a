"""Put the cells of scanned sheets into their stores, and their formulas into blocks."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from ...model.addressing import ALWAYS_DENSE
from ...model.blocks import Mode
from ...model.book import Book
from ...model.sheet import Sheet
from ...model.store import CellStore
from ...syntax.addresses import MAX_ROWS, Rect
from ...syntax.copies import FormulaIndex
from ...values.cells import PENDING_CELL, Cells, Ints
from ...values.environment import current
from ...values.meter import Exhausted
from .digests import Digest
from .rich_errors import RichErrors
from .stored_formulas import SheetFormulas, stored_formulas

_BYTES_OF_A_CLAIM = 16
"""For each cell of an array's range, which costs the file nothing."""
_NONE = np.zeros(0, np.int32)
_NO_FORMULAS = SheetFormulas(_NONE, _NONE, _NONE, [], [])


class Filler:
    def __init__(self, book: Book, strings: Cells) -> None:
        self.book, self.index, self._strings = book, FormulaIndex(), strings
        self._rich_error = RichErrors(book.parts, book.part).of

    def fill(self, sheets: list[Sheet], digests: list[Digest], bounds: list[int]) -> None:
        """One sheet in any number of pieces, or several in one piece that each lie between two `bounds`."""
        layout, has_formulas = digests[0].piece.layout, any(len(each.piece.formulas) for each in digests)
        seams = layout.starts.searchsorted(np.array(bounds[1:-1], np.int32)) if len(sheets) > 1 else _NONE
        formulas = stored_formulas(self.index, digests, seams) if has_formulas else [_NO_FORMULAS] * len(sheets)
        for digest in digests:
            digest.values.finish(self.book.environment, self._strings, self._rich_error)
            for cell in digest.values.pictures:
                place = digest.piece.layout.rows.item(cell), digest.piece.layout.cols.item(cell)
                sheets[seams.searchsorted(cell, "right")].pictures.add(place)
        if len(sheets) == 1:
            sheets[0].hidden_rows = [row for d in digests for row in d.piece.layout.row_numbers[d.hidden].tolist()]
            return self._fill(sheets[0], [(digest, slice(None)) for digest in digests], formulas[0])
        (digest,) = digests
        if len(digest.hidden):
            hidden, cuts = layout.row_numbers[digest.hidden], layout.row_starts[digest.hidden].searchsorted(bounds)
            for sheet, (start, end) in zip(sheets, pairwise(cuts.tolist()), strict=True):
                sheet.hidden_rows = hidden[start:end].tolist()
        shares = pairwise([0, *digest.values.cells.searchsorted(seams).tolist(), None])
        for sheet, share, own in zip(sheets, shares, formulas, strict=True):
            self._fill(sheet, [(digest, slice(*share))], own)

    def _fill(self, sheet: Sheet, shares: list[tuple[Digest, slice]], formulas: SheetFormulas) -> None:
        """`shares` say which of each piece's values are this sheet's."""
        store, claims = sheet.store, [each.rect for each in formulas.ranged]
        places = [digest.values.places(share) for digest, share in shares]
        try:
            current().meter.take(sum(rect.size for rect in claims) * _BYTES_OF_A_CLAIM)
            _make_room(store, [*places, formulas[:2]], claims)
        except Exhausted as exhausted:
            exhausted.place = sheet.label(max(claims, key=lambda rect: rect.size)) if claims else sheet.name
            raise
        if formulas.rectangles:
            addresses = store.stored_addresses(formulas.rows, formulas.cols)
            store.put_stored(addresses, PENDING_CELL)
            store.put_owners(addresses, formulas.members + (self.book.last_block + 1))
            del addresses
        add, known, plain = self.book.new_block, self.index.formulas, Mode.PLAIN
        for number, top, left, bottom, right in formulas.rectangles:
            rect, (shape, params) = Rect(top, left, bottom, right), known[number]
            add(sheet, rect, shape, params, plain, rect)
        for rect, shape, params, mode in formulas.ranged:
            covered = store.index(rect)
            store.put_stored(covered, PENDING_CELL)
            store.put_owners(covered, add(sheet, rect, shape, params, mode, rect).number)
        for (digest, share), (rows, cols) in zip(shares, places, strict=True):
            store.put_stored(store.stored_addresses(rows, cols), digest.values.boxed[share])
        store.put(slice(None), store.stored)


def _make_room(store: CellStore, places: list[tuple[Ints, Ints]], rects: list[Rect]) -> None:
    """For cells in reading order, and rectangles."""
    places = [(rows, cols) for rows, cols in places if len(rows)]
    width = max([cols.item(cols.argmax()) + 1 for _, cols in places] + [rect.right for rect in rects], default=0)
    height = max([rows.item(-1) + 1 for rows, _ in places] + [rect.bottom for rect in rects], default=0)
    if height * width <= ALWAYS_DENSE:
        return store.start(height, width)
    tops, bottoms = np.full(width, MAX_ROWS, np.int32), np.zeros(width, np.int32)
    for rows, cols in places:
        np.minimum.at(tops, cols, rows)
        np.maximum.at(bottoms, cols, rows + 1)
    for top, left, bottom, right in rects:
        np.minimum(tops[left:right], top, out=tops[left:right])
        np.maximum(bottoms[left:right], bottom, out=bottoms[left:right])
    store.reserve(tops, bottoms)
