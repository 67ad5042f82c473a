"""A package into the model."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial

import numpy as np

from ...model.book import Book, DefinedName, Iteration, Scope, Table
from ...model.document.trees import Element, is_on
from ...model.sheet import Sheet
from ...syntax.address_text import required_range
from ...values.environment import Environment
from ...values.errors import InputError
from ...values.regions import Region
from ..links import read_link
from ..package import APPLICATION, Package, relationship_id
from ..pivots import read_pivots
from ..revision import CONTENT_TYPES
from ..sheet_layout import filtered_ranges
from ..styles import Styles
from .sheets import SheetReader, SheetSource
from .strings import decode_units, shared_strings

MAX_ITERATIONS = 32767
_OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".csv", ".tsv", ".txt", ".json", ".html", ".pdf", ".png")
_SUFFIXES = {
    ".xlsm": b"sheet.macroEnabled.main",
    ".xltm": b"template.macroEnabled.main",
    ".xlam": b"addin.macroEnabled.main",
    ".xltx": b"spreadsheetml.template.main",
}


class Source:
    """The file that a workbook came from, and what writing it back needs to know."""

    def __init__(self, package: Package, part: str) -> None:
        self.package, self.part = package, part
        self.styles = Styles(package, part)
        self.sheets: dict[Sheet, SheetSource] = {}
        self.names: dict[tuple[Sheet | None, str], DefinedName] = {}

    def check_suffix(self, suffix: str) -> None:
        """Excel refuses to open a file whose name does not say what is in it."""
        types = self.package.read(CONTENT_TYPES) if CONTENT_TYPES in self.package else b""
        own = next((own for own, mark in _SUFFIXES.items() if mark in types), ".xlsx")
        if suffix.lower() in {*_SUFFIXES, ".xlsx", *_OTHER_FORMATS} - {own}:
            raise InputError(f"the workbook is an {own} file, and would not open under this name")


@contextmanager
def _reading(what: str) -> Iterator[None]:
    """A malformed number or address anywhere in a part is the file's fault."""
    try:
        yield
    except (ValueError, IndexError) as error:
        raise InputError(f"{what}: {error}") from None


def main_part(package: Package) -> tuple[str, Element]:
    parts = package.related("", "officeDocument")
    if parts and parts[0].endswith(".bin"):
        raise InputError("this is a binary .xlsb workbook; save it as .xlsx")
    root = package.xml(parts[0]) if parts else None
    if root is None or not root.tag.endswith("}workbook"):
        kind = "an OpenDocument file; save it as .xlsx" if "mimetype" in package else "not an .xlsx workbook"
        raise InputError(f"this is {kind}")
    return parts[0], root


def read_package(data: bytes, environment: Environment) -> tuple[Book, Source]:
    package = Package(data)
    part, root = main_part(package)
    book, source = Book(environment), Source(package, part)
    links = {link.id: link for link in package.relationships(part)}
    with _reading(part):
        _read_settings(book, root)
    shared = np.zeros(0)
    for strings in package.related(part, "sharedStrings")[:1]:
        shared = environment.pool.box_texts(shared_strings(package.read(strings), strings))
    environment.find_region = partial(_region, package, part, list(environment.pool.texts))
    reader = SheetReader(package, book, shared, part)
    for tab in root.iterfind("{*}sheets/{*}sheet"):
        sheet, link = book.add_sheet(decode_units(tab.get("name", ""))), links.get(relationship_id(tab))
        with _reading(f"sheet {sheet.name!r}"):
            if link is None and relationship_id(tab):
                raise InputError("its part is missing")
            sheet.is_worksheet = link is not None and link.kind == "worksheet"
            if link is not None and sheet.is_worksheet:
                source.sheets[sheet] = reader.read(sheet, link.part)
                sheet.number_format = partial(source.styles.number_format, link.part)
                sheet.pivots = cache(partial(read_pivots, package, link.part, environment.date1904))
                sheet.cell_style = partial(source.styles.cell_style, link.part)
                for table in package.related(link.part, "table"):
                    _read_table(book, sheet, package.xml(table))
    with _reading("defined names"):
        for found in root.iterfind("{*}definedNames/{*}definedName"):
            owner = book.sheets[int(found.get("localSheetId"))] if found.get("localSheetId") else None
            name = DefinedName(found.get("name", "").removeprefix("_xlnm."), decode_units(found.text or "#REF!"))
            book.names[owner, name.name.lower()] = name
    source.names = dict(book.names)
    book.stored_blocks = len(book.blocks)
    linked = root.iterfind("{*}externalReferences/{*}externalReference")
    link_parts = {str(number): links.get(relationship_id(found)) for number, found in enumerate(linked, 1)}

    @cache
    def link_values(number: str) -> Scope | None:
        link = link_parts.get(number)
        if link is None or link.part not in package:
            return None
        with _reading(link.part):
            return read_link(package.xml(link.part), environment.pool)

    book.link = link_values
    return book, source


def _region(package: Package, part: str, texts: list[str]) -> Region:
    from .region import region_of

    return region_of(package, part, texts)


def _read_settings(book: Book, root: Element) -> None:
    book.environment.date1904 = is_on(root.find("{*}workbookPr"), "date1904")
    settings = root.find("{*}calcPr")
    version = root.find("{*}fileVersion")
    is_ours = version is not None and version.get("appName") == APPLICATION
    book.has_placeholders = is_on(settings, "fullCalcOnLoad") and not is_ours
    book.precision_as_displayed = not is_on(settings, "fullPrecision", True)
    if is_on(settings, "iterate"):
        rounds = min(int(settings.get("iterateCount", 100)), MAX_ITERATIONS)
        book.iteration = Iteration(rounds, float(settings.get("iterateDelta", 0.001)))


def _read_table(book: Book, sheet: Sheet, root: Element) -> None:
    name = root.get("displayName") or root.get("name", "")
    columns = [decode_units(column.get("name", "")) for column in root.iterfind("{*}tableColumns/{*}tableColumn")]
    header, totals = int(root.get("headerRowCount", 1)), int(root.get("totalsRowCount", 0))
    book.tables[name.lower()] = Table(name, sheet, required_range(root.get("ref", "")), header, totals, columns)
    sheet.filtered += filtered_ranges(root)
