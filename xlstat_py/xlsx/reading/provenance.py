"""Which program stored a workbook's results."""

from __future__ import annotations

from ...model.book import Book
from ..package import APPLICATION
from .reader import Source

_BY_FILE_VERSION = {APPLICATION: "xlstat", "xl": "Excel", "Calc": "LibreOffice"}
UNKNOWN = "an unknown program"


def stored_by(book: Book, source: Source) -> str:
    package = source.package
    version = package.xml(source.part).find("{*}fileVersion")
    writer = _BY_FILE_VERSION.get("" if version is None else version.get("appName", ""))
    properties = package.related("", "extended-properties")
    application = (package.xml(properties[0]).findtext("{*}Application") or "" if properties else "").strip()
    if writer in ("xlstat", "LibreOffice"):
        return writer
    if application and ("Excel" not in application or "Openpyxl" in application):
        return "openpyxl" if "Openpyxl" in application else application.partition("/")[0]
    # Many libraries call themselves Microsoft Excel, so that name alone is not believed.
    return "Excel" if writer and not book.has_placeholders else UNKNOWN
