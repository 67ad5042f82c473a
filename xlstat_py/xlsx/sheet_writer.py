"""Splice fresh results, and the cells that were set, into a worksheet's bytes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np

from ..model.blocks import Block, Mode
from ..model.book import Book
from ..model.sheet import Sheet
from ..syntax.address_text import parse_range
from ..syntax.addresses import MAX_COLS, Rect, column_letters, reading_order
from ..syntax.prefixes import with_prefixes
from ..syntax.shape import Shape
from ..values.cells import Ints, bits, is_blank, is_text
from ..values.distinct import groups
from .package import Deflated, deflate
from .reading import scanner
from .reading.scanner import Layout
from .reading.sheet_xml import scan_sheet
from .reading.sheets import Piece, SheetSource, piece_of
from .spans import Edits, splice
from .threads import in_threads
from .writing import cell_xml
from .writing.cell_xml import TYPE_ATTRIBUTES

_DIMENSION = re.compile(rb'(<(?:\w+:)?dimension ref=")([A-Z0-9:]+)')
_METADATA = re.compile(rb' (?:cm|vm)="\w*"| ?/?>')
_RICH_VALUE = re.compile(rb' vm="\w*"| ?/?>')
_ROW_HINTS = re.compile(rb' spans="[^"]*"| ?/(?=>$)')
_NEW_CELLS_AT_ONCE = 1 << 16


class SheetWriter:
    """`dynamic_mark` gives the `cm` attribute that makes Excel treat an array formula as dynamic."""

    def __init__(
        self, book: Book, sheet: Sheet, source: SheetSource, dynamic_mark: Callable[[], bytes], unprefixed: set[Shape]
    ) -> None:
        self.unprefixed = unprefixed
        self.book, self.sheet, self.source, self.dynamic_mark = book, sheet, source, dynamic_mark
        store = self.store = sheet.store
        self.values = cell_xml.as_stored(store.values)
        self.redone = np.zeros(len(store.values), np.bool_)
        """The cells whose formula, or lack of one, is not what the file has."""
        for rect in sheet.edits:
            self.redone[store.rect_addresses(store.clip(rect))] = True
        for block, rect in source.ranges.items():
            if block.rect != rect:
                self.redone[store.rect_addresses(rect)] = True
        for block in book.blocks.values() if unprefixed else ():
            if block.sheet is sheet and block.shape in unprefixed:
                self.redone[store.addresses(*block.cells())] = True
        self.redone[0] = False
        self.changed = (bits(store.values) != bits(store.stored)) & (
            bits(self.values) != bits(store.stored)
        ) | self.redone

    def pieces(self, data: bytes) -> Iterator[Deflated]:
        """`data` is the old part, unless the source has kept it. The heavy work is done as the result is consumed."""
        source, store = self.source, self.store
        if source.xml is None:
            source.xml, source.pieces = scan_sheet(data, source.part, lambda _, __, scan: piece_of(scan))
        xml = self.xml = source.xml
        self.absent = self.changed & ~is_blank(self.values)
        addresses = [store.addresses(piece.layout.rows, piece.layout.cols) for piece in source.pieces]
        for present in addresses:
            self.absent[present] = False
        self._redo_orphans(addresses)
        self._plan_formulas()
        rows, cols = store.positions(self.absent.nonzero()[0])
        head = xml.data[: xml.start]
        if len(rows):
            added = Rect.around(rows, cols)
            head = _DIMENSION.sub(
                lambda m: m[1] + str(added.hull(parse_range(m[2].decode()) or added)).encode(), head, 1
            )
        new = np.sort(reading_order(rows, cols))
        *new_in_pieces, below = np.split(
            new, new.searchsorted([(p.layout.row_numbers[-1] + 1) * MAX_COLS for p in source.pieces])
        )
        row_starts = below.searchsorted(below[_NEW_CELLS_AT_ONCE::_NEW_CELLS_AT_ONCE] // MAX_COLS * MAX_COLS)

        def parts() -> Iterator[Deflated]:
            yield deflate(head)
            work = list(zip(xml.pieces, source.pieces, addresses, new_in_pieces, strict=True))
            yield from in_threads(lambda each: deflate(self._spliced(*each)), work)
            for keys in np.split(below, row_starts) if len(below) else ():
                yield deflate(b"".join(_row(row, cells) for row, cells in self._new_rows(keys)))
            yield deflate(xml.data[xml.end :])

        return parts()

    def _redo_orphans(self, addresses: list[Ints]) -> None:
        """Spell out the copies of a shared formula whose own cell has been overwritten."""
        cells = [(piece, found[piece.formulas]) for piece, found in zip(self.source.pieces, addresses, strict=True)]
        lost = [piece.shared[piece.written & self.redone[found]] for piece, found in cells] if self.sheet.edits else []
        if lost and len(lost_groups := np.setdiff1d(np.concatenate(lost), [-1])):
            for piece, found in cells:
                orphans = found[np.isin(piece.shared, lost_groups)]
                self.redone[orphans] = self.changed[orphans] = True

    def _plan_formulas(self) -> None:
        """Share the formula of each new block that is still whole."""
        self.shared: dict[int, tuple[bytes, bytes]] = {}
        self.marks: dict[int, bytes] = {}
        group = max([int(piece.shared.max(initial=-1)) for piece in self.source.pieces], default=-1) + 1
        for number in np.bincount(self.store.owners[self.redone]).nonzero()[0].tolist():
            block = self.book.blocks.get(number)
            if block and block.mode is Mode.DYNAMIC:
                self.marks[self.store.address(*block.rect[:2])] = self.dynamic_mark()
            elif block and number > self.book.stored_blocks and _is_whole_copy(block):
                text = block.text(*block.rect[:2])
                self.shared[number] = cell_xml.shared_formula_elements(text, block.rect, group + len(self.shared))

    def _text(self, block: Block, row: int, col: int) -> str:
        text = block.text(row, col)
        return with_prefixes(text) if block.shape in self.unprefixed else text

    def _contents(self, rows: Ints, cols: Ints) -> tuple[list[bytes], list[bytes], list[bytes]]:
        """For each cell: its `t` and `cm` attributes, its formula, and its value."""
        addresses = self.store.addresses(rows, cols)
        cells, owners = self.values[addresses], self.store.owners[addresses]
        types, values = cell_xml.types_of(cells), cell_xml.value_elements(cells, self.sheet.pool)
        typed = (is_text(cells) & (owners == 0)).nonzero()[0]
        types[typed] = scanner.INLINE
        for at, value in zip(typed.tolist(), cell_xml.value_elements(cells[typed], self.sheet.pool, True), strict=True):
            values[at] = value
        attributes = [TYPE_ATTRIBUTES[code] for code in types.tolist()]
        if self.marks:
            attributes = [own + self.marks.get(at, b"") for own, at in zip(attributes, addresses.tolist(), strict=True)]
        formulas = np.full(len(cells), b"", object)
        for lanes in groups(owners):
            block = self.book.blocks.get(owners.item(lanes[0]))
            if block and block.number in self.shared:
                first, others = self.shared[block.number]
                formulas[lanes] = others
                formulas[lanes[0]] = first if (rows[lanes[0]], cols[lanes[0]]) == block.rect[:2] else others
            elif block and block.mode is Mode.PLAIN:
                for at in lanes.tolist():
                    formulas[at] = cell_xml.formula_element(self._text(block, rows.item(at), cols.item(at)))
            elif block and (rows[lanes[0]], cols[lanes[0]]) == block.rect[:2]:
                formulas[lanes[0]] = cell_xml.formula_element(self._text(block, *block.rect[:2]), block.rect)
        return attributes, list(formulas), values

    def _new_rows(self, keys: Ints) -> Iterator[tuple[int, list[bytes]]]:
        rows, cols = np.divmod(keys, MAX_COLS)
        letters = {col: column_letters(col).encode() for col in set(cols.tolist())}
        cells = [
            (row, b'<c r="%b%d"%b>%b%b</c>' % (letters[col], row + 1, attributes, formula, value))
            for row, col, attributes, formula, value in zip(
                rows.tolist(), cols.tolist(), *self._contents(rows, cols), strict=True
            )
        ]
        return ((row, [xml for _, xml in found]) for row, found in groupby(cells, itemgetter(0)))

    def _spliced(self, span: tuple[int, int], piece: Piece, addresses: Ints, new: Ints) -> Ints:
        text, layout = np.frombuffer(self.xml.data, np.uint8)[span[0] : span[1]], piece.layout
        changed = self.changed[addresses]
        # These need more than a new value: they close themselves, have metadata, or were set and hold more than one.
        whole = changed & (layout.contents - layout.type_ends != 1)
        if self.sheet.edits or self.unprefixed or self.marks or self.source.ranges:
            had_formula, has_formula = layout.value_starts != layout.contents, self.store.owners[addresses] != 0
            whole |= self.redone[addresses] & (had_formula | has_formula | is_text(self.values[addresses]))
        at = (changed & ~whole).nonzero()[0]
        cells = self.values[addresses[at]]
        types, numbers = cell_xml.types_of(cells), cells == cells
        retyped, plain, other = types != layout.types[at], at[numbers], at[~numbers]
        attributes = list(map(TYPE_ATTRIBUTES.__getitem__, types[retyped].tolist()))
        edits = [
            Edits.of(layout.type_starts[at[retyped]], layout.type_ends[at[retyped]], attributes),
            Edits(layout.value_starts[plain], layout.ends[plain] - 4, *cell_xml.number_elements(cells[numbers])),
        ]
        if len(other):
            elements = cell_xml.value_elements(cells[~numbers], self.sheet.pool)
            edits.append(Edits.of(layout.value_starts[other], layout.ends[other] - 4, elements))
        if len(at := whole.nonzero()[0]):
            edits.append(self._rebuilt(span[0], layout, at, self.redone[addresses[at]]))
        return splice(text, edits + ([self._inserted(span[0], layout, new)] if len(new) else []))

    def _rebuilt(self, offset: int, layout: Layout, at: Ints, redone: Ints) -> Edits:
        data, parts = self.xml.data, []
        places = (
            np.column_stack((layout.type_ends[at], layout.contents[at], layout.value_starts[at])).astype(np.int64)
            + offset
        )
        cells = zip(places.tolist(), redone.tolist(), *self._contents(layout.rows[at], layout.cols[at]), strict=True)
        for (type_end, content, value_start), is_redone, attributes, formula, value in cells:
            rest = (_METADATA if is_redone else _RICH_VALUE).sub(b"", data[type_end:content])
            parts.append(
                b"%b%b>%b%b</c>" % (attributes, rest, formula if is_redone else data[content:value_start], value)
            )
        return Edits.of(layout.type_starts[at], layout.ends[at], parts)

    def _inserted(self, offset: int, layout: Layout, keys: Ints) -> Edits:
        """Cells that the file does not have, in the rows that it has or between them."""
        following = reading_order(layout.rows, layout.cols).searchsorted(keys).tolist()
        edits: list[tuple[int, int, bytes]] = []
        done = 0
        for row, cells in self._new_rows(keys):
            nexts, done = following[done : done + len(cells)], done + len(cells)
            at = layout.row_numbers.searchsorted(row)
            start, content, close = layout.row_starts[at], layout.row_contents[at], layout.row_closes[at]
            if layout.row_numbers[at] != row:
                edits.append((start, start, _row(row, cells)))
                continue
            tag = _ROW_HINTS.sub(b"", self.xml.data[offset + start : offset + content])
            if close < 0:
                edits.append((start, content, b"%b%b</row>" % (tag, b"".join(cells))))
                continue
            edits.append((start, content, tag))
            for after, cell in zip(nexts, cells, strict=True):
                place = min(layout.starts[after], close) if after < len(layout.starts) else close
                edits.append((place, place, cell))
        starts, ends, parts = zip(*edits, strict=True)
        return Edits.of(np.array(starts), np.array(ends), parts)


def _row(row: int, cells: list[bytes]) -> bytes:
    return b'<row r="%d">%b</row>' % (row + 1, b"".join(cells))


def _is_whole_copy(block: Block) -> bool:
    return block.mode is Mode.PLAIN and 1 < block.rect.size == len(block.cells()[0])
