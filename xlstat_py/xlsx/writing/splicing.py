"""Splice fresh results, and the cells that were set or restyled, into the rows that the file has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from ...model.blocks import Mode
from ...model.sheet import Sheet
from ...syntax.addresses import MAX_COLS, MAX_ROWS, Rect, reading_order
from ...values.cells import Ints, Mask, is_blank, is_text
from ..package import Deflated, deflate
from ..reading.pieces import Piece
from ..reading.scanner import Layout
from ..reading.sources import SheetSource
from ..reading.tags import slices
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
        self.resized: dict[int, Rect] = {}
        """The spills that have another size than the file says, by the address of their first cells."""
        blocks = saving.book.blocks_of(sheet) if saving.unprefixed or sheet.has_arrays else []
        for block in blocks:
            if block.mode is Mode.DYNAMIC and (old := block.stored_rect) and block.rect != old:
                self.resized[store.address(old.top, old.left)] = block.rect
                if old.size > 1:
                    self.redone[store.index(old)] = True
        self.redone[firsts := list(self.resized)], differs[firsts] = False, True
        for block in blocks if saving.unprefixed else ():
            if block.shape in saving.unprefixed:
                self.redone[store.addresses(*block.cells())] = True
        for rect in sheet.edits:
            self.redone[store.index(rect)] = True
        self.redone[0] = False
        self.changed: Mask = differs | self.redone


class Splicer:
    def __init__(self, saving: Saving, sheet: Sheet, source: SheetSource, changes: Changes) -> None:
        self._sheet, self._store = sheet, sheet.store
        self._values, self._redone, self._changed = changes.values, changes.redone, changes.changed
        self._resized = changes.resized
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
            edits.append(self._rebuilt(span[0], layout, at, styles[at], addresses[at]))
        return splice(text, edits + (self._inserted(span[0], layout, new) if new.start < new.stop else []))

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

    def _rebuilt(self, offset: int, layout: Layout, at: Ints, styles: Ints, addresses: Ints) -> Edits:
        data, redone, parts = self._xml.data, self._redone[addresses], []
        rests = slices(data, offset, layout.type_ends[at], layout.contents[at])
        kept = {rest: (_RICH_VALUE.sub(b"", rest), _METADATA.sub(b"", rest)) for rest in set(rests)}
        olds = slices(data, offset, layout.contents[at], layout.value_starts[at])
        contents = self._speller.contents(layout.rows[at], layout.cols[at], redone)
        facts = styles.tolist(), redone.tolist(), map(self._resized.get, addresses.tolist())
        for rest, old, style, is_redone, spill, attributes, new, value in zip(
            rests, olds, *facts, *contents, strict=True
        ):
            formula = new if is_redone else _with_range(old, spill) if spill else old
            parts.append(
                b"%b%b%b>%b%b"
                % (b' s="%d"' % style if style else b"", attributes, kept[rest][is_redone], formula, value)
            )
        return Edits.of(layout.address_ends(at), layout.ends[at], parts)

    def _inserted(self, offset: int, layout: Layout, new: slice) -> list[Edits]:
        """Cells that the file does not have, in the rows that it has or between them."""
        keys = self._new[new]
        cells, rows = self._speller.cells(keys, self._new_styles[new]), keys // MAX_COLS
        at = layout.row_numbers.searchsorted(rows)
        has_row, closes = layout.row_numbers[at] == rows, layout.row_closes[at]
        following = reading_order(layout.rows, layout.cols).searchsorted(keys)
        places = np.minimum(np.append(layout.starts, layout.row_closes.max())[following], closes)
        places = np.where(has_row, np.where(closes < 0, layout.row_contents[at], places), layout.row_starts[at])
        is_first, is_last = np.diff(rows, prepend=-1) > 0, np.diff(rows, append=MAX_ROWS) > 0
        for cell in (is_first & ~has_row).nonzero()[0].tolist():
            cells[cell] = b'<row r="%d">%b' % (rows.item(cell) + 1, cells[cell])
        for cell in (is_last & (~has_row | (closes < 0))).nonzero()[0].tolist():
            cells[cell] += b"</row>"
        starts, ends = layout.row_starts[at[is_first & has_row]], layout.row_contents[at[is_first & has_row]]
        tags = [_ROW_HINTS.sub(b"", tag) for tag in slices(self._xml.data, offset, starts, ends)]
        return [Edits.of(starts, ends, tags), Edits.of(places, places, cells)]


def _with_range(formula: bytes, rect: Rect) -> bytes:
    """The element of an array formula, with another `ref`."""
    tag, _, text = formula.partition(b">")
    before, _, after = tag.partition(b' ref="')
    return b'%b ref="%b"%b>%b' % (before, str(rect).encode(), after.partition(b'"')[2], text)
