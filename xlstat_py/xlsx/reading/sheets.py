"""Worksheet parts into sheets of the model: small ones together, and plain data only when something needs it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from ...files import naming
from ...model.book import Book
from ...model.document.trees import Element, is_on
from ...model.formats import Formats
from ...model.sheet import Sheet
from ...values.environment import Environment, current
from ...values.errors import InputError
from . import sheet_xml
from .digests import Digest, digest
from .filling import Filler
from .pieces import Share
from .sheet_xml import SheetXml, scan_sheet, scan_together
from .sources import SheetSource, Source
from .stored_formulas import MOST_SHEETS
from .tags import Unusual

_WORTH_DEFERRING = 2048
_MOST_WAITING = 8 << 20
"""Both in bytes of rows. Sheets of data wait until the formulas show whether they are needed."""
_WORTH_A_SCAN = 200_000
"""More rows than this are scanned by themselves, which is faster than searching them for the names of sheets."""
_NAMES_OF_SETTINGS = ("print_area", "print_titles", "_filterdatabase")
_LONGEST_NAME = 100
"""Of a sheet, in bytes."""


@contextmanager
def reading(what: str) -> Iterator[None]:
    """A malformed number or address anywhere in a part is the file's fault."""
    try:
        yield
    except (ValueError, IndexError) as error:
        raise InputError(f"{what}: {error}") from None


def _may_have_formulas(xml: SheetXml) -> bool:
    """However the rows are spelled. One byte is found fastest."""
    return xml.has(b"f") and (xml.has(b"<f") or xml.has(b":f"))


class SheetReader:
    """`add` each worksheet in the order of the tabs, and then `finish`."""

    def __init__(self, book: Book, source: Source) -> None:
        self.book, self.source, self._filler = book, source, Filler(book, source.strings.cells)
        self._may_have_pictures = bool(book.parts.related(book.part, "sheetMetadata"))
        self._batch: dict[Sheet, SheetXml] = {}
        self._waiting: dict[Sheet, SheetXml] = {}
        self._batch_bytes = self._waiting_bytes = self._bytes_taken = 0

    def add(self, sheet: Sheet) -> None:
        with reading(f"sheet {sheet.name!r}"):
            data = self.source.package.read(sheet.part)
        source = self.source.sheets[sheet.part] = SheetSource(self.source.package, sheet.part, self.source.strings)
        sheet.formats = Formats(source)
        try:
            xml = SheetXml(data, sheet.part)
        except Unusual:
            self._flush()
            return self._read_alone(sheet, data)
        if _WORTH_DEFERRING <= xml.row_bytes <= _MOST_WAITING - self._waiting_bytes and self._is_plain_data(xml):
            self._waiting[sheet] = xml
            self._waiting_bytes += xml.row_bytes
        else:
            self._queue(sheet, xml)

    def _is_plain_data(self, xml: SheetXml) -> bool:
        return not (_may_have_formulas(xml) or (self._may_have_pictures and xml.has(b"vm")))

    def finish(self) -> None:
        """The defined names and the tables have been read by now."""
        if self._waiting and self._batch_bytes > _WORTH_A_SCAN:
            self._flush()
        mentions = self._mentions() if self._waiting else ""
        # A workbook without formulas is opened for its data.
        is_all_data = not (self.book.blocks or any(map(_may_have_formulas, self._batch.values())))
        with_tables = {table.sheet for table in self.book.tables.values()}
        for sheet, xml in self._waiting.items():
            name = sheet.name.lower().rpartition("'")[2].rpartition("&")[2]
            if is_all_data or sheet in with_tables or f"{name}!" in mentions or f"{name}'!" in mentions:
                self._queue(sheet, xml)
            else:
                self._defer(sheet, xml)
        self._flush()
        self._waiting, self._filler = {}, Filler(self.book, self.source.strings.cells)

    def _mentions(self) -> str:
        """Text that has the sheets which formulas name. A guess will do: any sheet is read once it is needed."""
        texts = {shape.text for shape, _ in self._filler.index.formulas}
        texts |= {name.formula for key, name in self.book.names.items() if key[1] not in _NAMES_OF_SETTINGS}
        # What stands before each `!` in the sheets that have yet to be scanned.
        befores = [before for xml in self._batch.values() for before in xml.data.split(b"!")[:-1]]
        ends = {before[before.rfind(b">") + 1 :][-_LONGEST_NAME:] for before in befores}
        return "".join([*texts, b"!".join([*ends, b""]).replace(b"&apos;", b"'").decode(errors="replace")]).lower()

    def _defer(self, sheet: Sheet, xml: SheetXml) -> None:
        try:
            outline = xml.parsed_outline()
        except Unusual:
            return self._read_alone(sheet, xml.data)
        self._keep_outline(sheet, xml, outline)
        sheet.defer(partial(self._read_later, sheet))
        self.book.environment.pool.awaited.append(sheet.read_cells)

    def _queue(self, sheet: Sheet, xml: SheetXml) -> None:
        if self._batch_bytes + xml.row_bytes > sheet_xml.PIECE_BYTES or len(self._batch) + 1 == MOST_SHEETS:
            self._flush()
        if len(xml.pieces) != 1 or xml.row_bytes > sheet_xml.PIECE_BYTES:
            return self._read_alone(sheet, xml.data)
        self._batch[sheet] = xml
        self._batch_bytes += xml.row_bytes

    def _flush(self) -> None:
        batch, self._batch, self._batch_bytes = self._batch, {}, 0
        # Alone, a sheet that is unusual gets normalized, and one that is damaged gets named.
        with suppress(Unusual, ValueError, IndexError):
            if batch:
                return self._read_together(batch)
        for sheet, xml in batch.items():
            self._read_alone(sheet, xml.data)

    def _read_together(self, batch: dict[Sheet, SheetXml]) -> None:
        outlines = [xml.parsed_outline() for xml in batch.values()]
        data, bounds, scan = scan_together(list(batch.values()), outlines)
        found = digest(data, 0, scan)
        self._filler.fill(list(batch), [found], bounds)
        for at, (sheet, xml) in enumerate(batch.items()):
            self._keep_outline(sheet, xml, outlines[at])
            around = xml.outline[: xml.start], xml.outline[xml.start :]
            self.source.sheets[sheet.part].share = Share(data, found.piece, bounds[at], bounds[at + 1], *around)

    def _read_alone(self, sheet: Sheet, data: bytes) -> None:
        with reading(f"sheet {sheet.name!r}"):
            xml, digests, outline = scan_sheet(data, sheet.part, digest)
            self._keep_outline(sheet, xml, outline)
            if digests:
                self._filler.fill([sheet], digests, [])
        self._keep_source(sheet, xml, digests)

    def _keep_source(self, sheet: Sheet, xml: SheetXml, digests: list[Digest]) -> None:
        source, pieces = self.source.sheets[sheet.part], [each.piece for each in digests]
        if sheet.has_formulas or len(pieces) < 2:
            source.kept = xml, pieces
        elif not any(piece.has_formats(self.source.strings.is_rich) for piece in pieces):
            source.bare_outline = xml.outline

    def _keep_outline(self, sheet: Sheet, xml: SheetXml, outline: Element) -> None:
        self.book.parts.keep_outline(sheet.part, xml.outline, outline)
        sheet.lotus_rules = is_on(next(outline.iterchildren("{*}sheetPr"), None), "transitionEvaluation")

    def _read_later(self, sheet: Sheet) -> None:
        """It belongs to the loading, so it is charged to a meter like that one, and not to the call that needs it."""
        package, loading = self.source.package, Environment(limit=self.book.environment.meter.limit)
        meter = loading.meter.allowing(lambda: len(package.data))
        # A call names the file itself.
        with naming("" if current(None) else self.book.path), loading.active(), meter:
            meter.take(self._bytes_taken)
            with reading(f"sheet {sheet.name!r}"):
                xml, digests, _ = scan_sheet(package.read(sheet.part), sheet.part, digest)
                self._filler.fill([sheet], digests, [])
        self._bytes_taken += sheet.store.bytes_held
        self._keep_source(sheet, xml, digests)
