"""Which suffix a workbook may be saved under. Excel refuses to open a file whose name does not say what is in it."""

from __future__ import annotations

from ..model.document.parts import CONTENT_TYPES, SPREADSHEET_TYPE, Parts
from ..values.errors import InputError

_OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".csv", ".tsv", ".txt", ".json", ".html", ".pdf", ".png")
_TYPES = {
    ".xlsx": SPREADSHEET_TYPE.format("sheet.main"),
    ".xltx": SPREADSHEET_TYPE.format("template.main"),
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.main+xml",
    ".xltm": "application/vnd.ms-excel.template.macroEnabled.main+xml",
    ".xlam": "application/vnd.ms-excel.addin.macroEnabled.main+xml",
}
_TEMPLATES = ({".xlsx", ".xltx"}, {".xlsm", ".xltm"})
"""A template differs from its workbook only in its content type."""


def content_type_for(parts: Parts, suffix: str) -> str | None:
    """What the main part has to be declared as under this suffix, if not as it is."""
    types, suffix = parts.read(CONTENT_TYPES) if CONTENT_TYPES in parts else b"", suffix.lower()
    own = next((own for own, name in reversed(_TYPES.items()) if name.encode() in types), ".xlsx")
    if {own, suffix} in _TEMPLATES:
        return _TYPES[suffix]
    if suffix != own and suffix in (*_TYPES, *_OTHER_FORMATS):
        raise InputError(f"the workbook is an {own} file, and would not open under this name")
    return None
