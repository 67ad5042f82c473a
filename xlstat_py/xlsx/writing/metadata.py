"""The entry in metadata.xml that marks an array formula as dynamic."""

from __future__ import annotations

import posixpath

from lxml import etree

from ...model.document.parts import SPREADSHEET_TYPE, Parts
from ...model.document.trees import Element, add_child, child_in_order, is_on

_DYNAMIC = "http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray"
_EXTENSION = "{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}"
_NAME = "XLDAPR"
_BEHAVIOUR = "copy pasteAll pasteValues merge splitFirst rowColShift clearFormats clearComments assign coerce cellMeta"
_ORDER = ("metadataTypes", "metadataStrings", "mdxMetadata", "futureMetadata")


def _counted(parent: Element, name: str, /, **attributes: str) -> Element:
    child = add_child(parent, name, **attributes)
    parent.set("count", str(len(parent.findall(f"{{*}}{name}"))))
    return child


def _existing(root: Element) -> int | None:
    types = [found.get("name") for found in root.iterfind("{*}metadataTypes/{*}metadataType")]
    entries = root.findall(f"{{*}}futureMetadata[@name='{_NAME}']/{{*}}bk")
    flags = [entry.find(".//{*}dynamicArrayProperties") for entry in entries]
    usable = {str(at) for at, found in enumerate(flags) if is_on(found, "fDynamic") and not is_on(found, "fCollapsed")}
    for number, record in enumerate(root.iterfind("{*}cellMetadata/{*}bk"), 1):
        if any(
            _NAME in types and rc.get("t") == str(types.index(_NAME) + 1) and rc.get("v") in usable for rc in record
        ):
            return number
    return None


def dynamic_array_index(parts: Parts, workbook_part: str) -> int:
    """The value for a cell's `cm`. The entry, or the whole part, is added if the workbook lacks it."""
    found_parts = parts.related(workbook_part, "sheetMetadata")
    if found_parts and (number := _existing(parts.tree(found_parts[0]))):
        return number
    if not found_parts:
        space = etree.QName(parts.tree(workbook_part)).namespace
        found_parts = [parts.free_name(posixpath.join(posixpath.dirname(workbook_part), "metadata{}.xml"))]
        empty = etree.Element(f"{{{space}}}metadata", nsmap={None: space, "xda": _DYNAMIC})
        parts.add(workbook_part, "sheetMetadata", found_parts[0], SPREADSHEET_TYPE.format("sheetMetadata"), empty)
    root = parts.edit(found_parts[0])
    types = child_in_order(root, "metadataTypes", ())
    if _NAME not in [found.get("name") for found in types]:
        _counted(
            types, "metadataType", name=_NAME, minSupportedVersion="120000", **dict.fromkeys(_BEHAVIOUR.split(), "1")
        )
    records = child_in_order(root, "cellMetadata", _ORDER)
    entries = root.find(f"{{*}}futureMetadata[@name='{_NAME}']")
    if entries is None:
        entries = add_child(root, "futureMetadata", root.index(records), name=_NAME)
    extension = add_child(add_child(_counted(entries, "bk"), "extLst"), "ext", uri=_EXTENSION)
    etree.SubElement(extension, f"{{{_DYNAMIC}}}dynamicArrayProperties", fDynamic="1", fCollapsed="0")
    kind = [found.get("name") for found in types].index(_NAME) + 1
    add_child(_counted(records, "bk"), "rc", t=str(kind), v=str(int(entries.get("count")) - 1))
    return len(records)
