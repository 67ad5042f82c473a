"""Splice fresh results, and the cells that were set or restyled, into the rows that the file has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, groupby

import numpy as np

from ...model.blocks import Mode
from ...model.sheet import Sheet
from ...syntax.addresses import MAX_COLS, MAX_ROWS, Rect, reading_order
from ...values.cells import Ints, Mask, is_blank, is_text
from ..package import Deflated, deflate
from ..reading.pieces import Piece
from ..reading.scanner import Layout
from ..reading.sources import SheetSource
from ..spans import Edits, splice
from ..threads import in_threads
from . import cell_xml
from .new_values import revalued
from .speller import CELLS_AT_ONCE, Saving, Speller
from .whole_sheet import cells_between

_METADATA = re.compile(rb' (?:cm|vm|s)="\w*"| ?/?>')
_RICH_VALUE = re.compile(rb' (?:vm|s)="\w*"| ?/?>')
_ROW_HINTS = re.compile(rb' spans="[^"]*"| ?/(?=>$)')


class Changes:
    """Which cells of the store differ from the file."""

    def __init__(self, saving: Saving, sheet: Sheet) -> None:
        store = sheet.store
        self.values, differs = cell_xml.to_store(store.values, store.stored)
        self.redone = np.zeros(len(store.values), np.bool_)
        """The cells whose formula, or lack of one, is not what the file has."""
        rects = list(sheet.edits)
        for block in saving.book.blocks_of(sheet) if saving.unprefixed or sheet.has_arrays else ():
            if block.stored_rect and block.mode is Mode.DYNAMIC and block.rect != block.stored_rect:
                rects.append(block.stored_rect)
            if block.shape in saving.unprefixed:
                self.redone[store.addresses(*block.cells())] = True
        for rect in rects:
            self.redone[store.rect_addresses(store.clip(rect))] = True
        self.redone[0] = False
        self.changed: Mask = differs | self.redone


class Splicer:
    def __init__(self, saving: Saving, sheet: Sheet, source: SheetSource, changes: Changes) -> None:
        self._sheet, self._store = sheet, sheet.store
        self._values, self._redone, self._changed = changes.values, changes.redone, changes.changed
        self._xml, self._pieces = source.scanned()
        self._addresses = [sheet.store.addresses(piece.layout.rows, piece.layout.cols) for piece in self._pieces]
        self._styles = sheet.formats.cell_styles.flattened() if "cell_styles" in sheet.formats.changed else None
        self._any_redone = bool(self._redone.any())
        whole = []
        if self._any_redone:
            self._redo_orphans()
            numbers, counts = np.unique(self._store.owners[self._redone], return_counts=True)
            blocks = zip(map(saving.book.blocks.get, numbers.tolist()), counts.tolist(), strict=True)
            whole = [b for b, count in blocks if b and (b.mode is Mode.DYNAMIC or count == len(b.cells()[0]))]
        group = max([int(piece.shared.max(initial=-1)) for piece in self._pieces if whole], default=-1) + 1
        self._speller = Speller(saving, sheet, whole, group, moved=False)
        self._new = self._absent_cells()
        self._new_styles = sheet.formats.styles(*np.divmod(self._new, MAX_COLS)) if len(self._new) else self._new

    def _redo_orphans(self) -> None:
        """Spell out the copies of a shared formula whose own cell has been overwritten."""
        cells = [(piece, found[piece.formulas]) for piece, found in zip(self._pieces, self._addresses, strict=True)]
        lost = [piece.shared[piece.written & self._redone[found]] for piece, found in cells]
        if lost and len(lost_groups := np.setdiff1d(np.concatenate(lost), [-1])):
            for piece, found in cells:
                orphans = found[np.isin(piece.shared, lost_groups)]
                self._redone[orphans] = self._changed[orphans] = True

    def _absent_cells(self) -> Ints:
        """Those that need writing and are not in the file, by `reading_order`."""
        absent = self._changed & ~is_blank(self._values)
        for present in self._addresses:
            absent[present] = False
        keys = np.sort(reading_order(*self._store.positions(absent.nonzero()[0])))
        if self._styles is None:
            return keys
        present = np.concatenate([keys[:0], *[reading_order(p.layout.rows, p.layout.cols) for p in self._pieces]])
        styled = reading_order(*cells_between(self._styles.set_spans(), 0, MAX_ROWS))
        return np.union1d(keys, np.setdiff1d(styled, present, assume_unique=True))

    @property
    def added(self) -> Rect | None:
        """Around the cells that the file does not have."""
        return Rect.around(*np.divmod(self._new, MAX_COLS)) if len(self._new) else None

    def rows(self) -> Iterator[Deflated]:
        """The heavy work is done as the result is consumed."""
        new = self._new
        ends = new.searchsorted([(piece.layout.row_numbers[-1] + 1) * MAX_COLS for piece in self._pieces]).tolist()
        inside = map(slice, [0, *ends], ends)
        work = list(zip(self._xml.pieces, self._pieces, self._addresses, inside, strict=True))
        cuts = [*new.searchsorted(new[max(ends, default=0) :: CELLS_AT_ONCE] // MAX_COLS * MAX_COLS), len(new)]
        below = list(map(slice, cuts, cuts[1:]))
        return chain(in_threads(lambda each: deflate(self._spliced(*each)), work), in_threads(self._new_rows, below))

    def _new_rows(self, cells: slice) -> Deflated:
        numbers = np.unique(self._new[cells] // MAX_COLS)
        return deflate(self._speller.rows(numbers, [b""] * len(numbers), self._new[cells], self._new_styles[cells]))

    def _spliced(self, span: tuple[int, int], piece: Piece, addresses: Ints, new: slice) -> Ints:
        text, layout = np.frombuffer(self._xml.data, np.uint8)[span[0] : span[1]], piece.layout
        changed, styles, edits = self._changed[addresses], layout.styles, []
        # These need more than a new value: they close themselves, have metadata, or were set and hold more than one.
        has_more = layout.contents - layout.type_ends != 1
        whole = changed & has_more
        if self._any_redone:
            had_formula, has_formula = layout.value_starts != layout.contents, self._store.owners[addresses] != 0
            whole |= self._redone[addresses] & (had_formula | has_formula | is_text(self._values[addresses]))
        if self._styles is not None:
            styles = np.maximum(self._styles.take(layout.rows, layout.cols), 0)
            edits += self._restyled(span[0], layout, styles, (styles != layout.styles) & ~whole)
        at = (changed & ~whole).nonzero()[0]
        edits += revalued(layout, at, self._values[addresses[at]], self._sheet.pool)
        if len(at := whole.nonzero()[0]):
            edits.append(self._rebuilt(span[0], layout, at, styles[at], self._redone[addresses[at]]))
        return splice(text, edits + ([self._inserted(span[0], layout, new)] if new.start < new.stop else []))

    def _restyled(self, offset: int, layout: Layout, styles: Ints, chosen: Mask) -> list[Edits]:
        at = chosen.nonzero()[0]
        attributes = [b' s="%d"' % style for style in styles[at].tolist()]
        # Some programs write the style after the type.
        late = [cell for cell in at.tolist() if self._xml.data.startswith(b" s=", offset + layout.type_ends.item(cell))]
        ends = [self._xml.data.index(b'"', offset + layout.type_ends.item(cell) + 4) + 1 - offset for cell in late]
        return [
            Edits.of(layout.address_ends(at), layout.type_starts[at], attributes),
            Edits.of(layout.type_ends[late], np.array(ends, np.int64), [b""] * len(late)),
        ]

    def _rebuilt(self, offset: int, layout: Layout, at: Ints, styles: Ints, redone: Mask) -> Edits:
        data, parts = self._xml.data, []
        places = np.column_stack((layout.type_ends[at], layout.contents[at], layout.value_starts[at])).astype(np.int64)
        contents = self._speller.contents(layout.rows[at], layout.cols[at], redone)
        cells = zip((places + offset).tolist(), styles.tolist(), redone.tolist(), *contents, strict=True)
        for (type_end, content, value_start), style, is_redone, attributes, formula, value in cells:
            rest = (_METADATA if is_redone else _RICH_VALUE).sub(b"", data[type_end:content])
            formula = formula if is_redone else data[content:value_start]
            parts.append(b"%b%b%b>%b%b" % (b' s="%d"' % style * bool(style), attributes, rest, formula, value))
        return Edits.of(layout.address_ends(at), layout.ends[at], parts)

    def _inserted(self, offset: int, layout: Layout, new: slice) -> Edits:
        """Cells that the file does not have, in the rows that it has or between them."""
        keys = self._new[new]
        following = reading_order(layout.rows, layout.cols).searchsorted(keys).tolist()
        spelled = self._speller.cells(keys, self._new_styles[new])
        edits: list[tuple[int, int, bytes]] = []
        for row, found in groupby(zip((keys // MAX_COLS).tolist(), following, spelled, strict=True), lambda c: c[0]):
            _, nexts, cells = zip(*found, strict=True)
            at = layout.row_numbers.searchsorted(row)
            start, content, close = layout.row_starts[at], layout.row_contents[at], layout.row_closes[at]
            if layout.row_numbers[at] != row:
                edits.append((start, start, b'<row r="%d">%b</row>' % (row + 1, b"".join(cells))))
                continue
            tag = _ROW_HINTS.sub(b"", self._xml.data[offset + start : offset + content])
            if close < 0:
                edits.append((start, content, b"%b%b</row>" % (tag, b"".join(cells))))
                continue
            edits.append((start, content, tag))
            for after, cell in zip(nexts, cells, strict=True):
                place = min(layout.starts[after], close) if after < len(layout.starts) else close
                edits.append((place, place, cell))
        starts, ends, parts = zip(*edits, strict=True)
        return Edits.of(np.array(starts), np.array(ends), parts)
