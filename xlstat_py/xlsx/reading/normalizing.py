"""Write any valid worksheet again in the one spelling that the scanner accepts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from lxml import etree

from ...model.document.trees import Element, parse_streaming, serialize
from ...syntax.address_text import parse_cell
from ...syntax.addresses import MAX_COLS, MAX_ROWS, cell_name
from ...values.errors import InputError
from .opening_tags import CELL_TYPES
from .strings import escape_xml

_XML = "http://www.w3.org/XML/1998/namespace"
_TYPES, _CHILDREN = {name.decode() for name in CELL_TYPES}, {"f", "v", "is"}
_WHITE_SPACE = str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;", "\r": "&#13;"})


@lru_cache(maxsize=256)
def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _attributes(element: Element, leave_out: tuple[str, ...] = ()) -> str:
    spelled = {}
    for key, value in element.items():
        if key[0] == "{":
            space, _, name = key[1:].partition("}")
            prefix = "xml" if space == _XML else next(p for p, uri in element.nsmap.items() if p and uri == space)
            if space != _XML and element.getroottree().getroot().nsmap.get(prefix) != space:
                spelled[f"xmlns:{prefix}"] = space
            key = f"{prefix}:{name}"
        if key not in leave_out:
            spelled[key] = value
    return "".join(f' {key}="{escape_xml(value).translate(_WHITE_SPACE)}"' for key, value in spelled.items())


def _text(element: Element) -> str:
    return escape_xml(element.text or "").replace("\r", "&#13;")


def _element(element: Element) -> str:
    name = _name(element.tag)
    if len(element) and name in ("f", "v", "t"):
        raise InputError(f"<{name}> holds an element where its text should be")
    inside = "".join(map(_element, element)) if len(element) else _text(element)
    attributes = _attributes(element) if name not in ("v", "is") and element.keys() else ""
    return f"<{name}{attributes}>{inside}</{name}>"


@lru_cache(maxsize=4096)
def _cell_attributes(kind: str, *others: str | None) -> str:
    style, *metadata = others
    found = zip(("s", "t", "cm", "vm", "ph"), (style, None if kind == "n" else kind, *metadata), strict=True)
    return "".join(f' {key}="{escape_xml(text.strip())}"' for key, text in found if text)


def _cell(cell: Element, address: str) -> str:
    parts, get = {_name(child.tag): child for child in cell} if len(cell) else {}, dict(cell.items()).get
    kind = get("t") or "n"
    if kind not in _TYPES or len(parts) < len(cell) or not _CHILDREN.issuperset(parts):
        raise InputError(f"cell {address} has an unknown type, or an element that is unknown or repeated")
    if "is" in parts and (kind == "inlineStr" or "v" not in parts):
        kind, value = "inlineStr", parts["is"]
    else:
        value = parts.get("v")
    inside = (_element(parts["f"]) if "f" in parts else "") + ("" if value is None else _element(value))
    return f'<c r="{address}"{_cell_attributes(kind, get("s"), get("cm"), get("vm"), get("ph"))}>{inside}</c>'


class _Rows:
    """Rows and cells may come in any order, and need not say where they stand."""

    def __init__(self) -> None:
        self._attributes: dict[int, str] = {}
        self._cells: dict[int, dict[int, str]] = defaultdict(dict)
        self._row = -1

    def read(self, element: Element) -> None:
        body = element.getparent()
        if body is None or _name(body.tag) != "sheetData":
            return
        self._row, col = int(element.get("r", self._row + 2)) - 1, -1
        self._attributes.setdefault(self._row, _attributes(element, ("r",)))
        for cell in element:
            if _name(cell.tag) != "c":
                raise InputError(f"row {self._row + 1} holds <{_name(cell.tag)}> where a cell should be")
            row, col = parse_cell(cell.get("r").strip()) if cell.get("r") else (self._row, col + 1)
            if not (0 <= row < MAX_ROWS and col < MAX_COLS):
                raise InputError("a cell lies outside the sheet")
            if col in self._cells[row]:
                raise InputError(f"cell {cell_name(row, col)} is in the file twice")
            self._cells[row][col] = _cell(cell, cell_name(row, col))
        element.clear()

    def spelled(self) -> Iterator[bytes]:
        for row in sorted({*self._attributes, *self._cells}):
            cells = "".join(xml for _, xml in sorted(self._cells.pop(row, {}).items()))
            yield f'<row r="{row + 1}"{self._attributes.get(row, "")}>{cells}</row>'.encode()


def normalized_sheet(data: bytes, part: str) -> bytes:
    rows = _Rows()
    root = parse_streaming(data, part, "row", rows.read)
    bodies = list(root.iter("{*}sheetData"))
    if len(bodies) != 1 or bodies[0].getparent() is not root:
        raise InputError(f"{part} is not a worksheet")
    (body,) = bodies
    if strays := {_name(child.tag) for child in body} - {"row"}:
        raise InputError(f"{part} holds <{min(strays)}> where a row should be")
    # The rest of the sheet keeps its prefixes. Declaring the namespace here lets the rows do without.
    declaration = f' xmlns="{etree.QName(body).namespace}"' if body.prefix else ""
    marker = etree.ProcessingInstruction("rows", "here")
    del body[:]
    root.replace(body, marker)
    head, _, tail = serialize(root).partition(etree.tostring(marker))
    return b"".join([head, f"<sheetData{declaration}>".encode(), *rows.spelled(), b"</sheetData>", tail])
