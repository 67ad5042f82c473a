"""Which program stored a workbook's results."""

from __future__ import annotations

from ...model.book import Book
from ..package import APPLICATION

_BY_FILE_VERSION = {APPLICATION: "xlstat", "xl": "Excel", "Calc": "LibreOffice"}
UNKNOWN = "an unknown program"


def stored_by(book: Book) -> str:
    parts = book.parts
    version = parts.tree(book.part).find("{*}fileVersion")
    writer = _BY_FILE_VERSION.get("" if version is None else version.get("appName", ""))
    properties = parts.related("", "extended-properties")
    application = (parts.tree(properties[0]).findtext("{*}Application") or "" if properties else "").strip()
    if writer in ("xlstat", "LibreOffice"):
        return writer
    if application and ("Excel" not in application or "Openpyxl" in application):
        return "openpyxl" if "Openpyxl" in application else application.partition("/")[0]
    # Many libraries call themselves Microsoft Excel, so that name alone is not believed.
    return "Excel" if writer and not book.has_placeholders else UNKNOWN
