"""A package into the model."""

from __future__ import annotations

import numpy as np

from ...model.book import Book, Iteration
from ...model.document.parts import Parts, relationship_id
from ...model.document.trees import Element, is_on
from ...model.document.units import decode_units
from ...values.environment import Environment
from ...values.errors import InputError
from ...values.interpreter import make_room_for
from ..package import APPLICATION, Package
from .sheets import SheetReader, reading
from .sources import SharedStrings, Source
from .strings import shared_strings

MAX_ITERATIONS = 32767


def _main_part(parts: Parts) -> str:
    found = parts.related("", "officeDocument")
    if found and found[0].endswith(".bin"):
        raise InputError("this is a binary .xlsb workbook; save it as .xlsx")
    if not found or not parts.tree(found[0]).tag.endswith("}workbook"):
        kind = "an OpenDocument file; save it as .xlsx" if "mimetype" in parts else "not an .xlsx workbook"
        raise InputError(f"this is {kind}")
    return found[0]


def _shared_strings(book: Book) -> SharedStrings:
    parts = book.parts.related(book.part, "sharedStrings")
    texts, rich = shared_strings(book.parts.read(parts[0]), parts[0]) if parts else ([], [])
    is_rich = np.zeros(len(texts), np.bool_)
    is_rich[rich] = True
    return SharedStrings(book.environment.pool.box_texts(texts), is_rich)


def read_package(data: bytes, environment: Environment) -> tuple[Book, Source]:
    parts = Parts(package := Package(bytes(data)))
    make_room_for(package.unpacked_size)
    book = Book(environment, parts, _main_part(parts))
    root, links = parts.tree(book.part), {link.id: link for link in parts.relationships(book.part)}
    with reading(book.part):
        _read_settings(book, root)
    source = Source(package, _shared_strings(book), {})
    reader = SheetReader(book, source)
    for tab in root.iterfind("{*}sheets/{*}sheet"):
        link = links.get(relationship_id(tab))
        sheet = book.attach_sheet(decode_units(tab.get("name", "")), link.part if link and link.part in parts else "")
        with reading(f"sheet {sheet.name!r}"):
            if link is None and relationship_id(tab):
                raise InputError("its part is missing")
            sheet.is_worksheet = link is not None and link.kind == "worksheet"
            if link is not None and sheet.is_worksheet:
                package.require(link.part)
                book.read_tables(sheet)
        if sheet.is_worksheet:
            reader.add(sheet)
    with reading("defined names"):
        book.read_names()
    reader.finish()
    book.stored_blocks, book.texts_of_file = book.last_block, len(environment.pool.texts)
    return book, source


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
