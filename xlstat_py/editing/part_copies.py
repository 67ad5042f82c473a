"""Copy a worksheet's part with all that hangs on it."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from uuid import uuid4

from ..model.document.parts import Parts, relationships_part
from ..values.errors import InputError

_SHARED = {"image", "pivotCacheDefinition", "hdphoto"}
_NOT_COPIED = {
    "slicer": "a slicer",
    "timeline": "a timeline",
    "control": "an ActiveX control",
    "queryTable": "a query",
    "tableSingleCells": "cells that are mapped to XML",
}
_IDENTITY = re.compile(rb'(?:(?<=uid=")|(?<= id=")|(?<=parentId=")|(?<=tc=)|(?<=:id>))\{[0-9A-Fa-f-]{36}\}')
"""The GUIDs of rules, comments and sheets, which no two may share. Those that name a kind or a person stay."""
_TEXT_PARTS = (".xml", ".vml")


def require_copyable(parts: Parts, owner: str) -> None:
    for link in parts.relationships(owner):
        if link.kind in _NOT_COPIED:
            raise InputError(f"it has {_NOT_COPIED[link.kind]}, which cannot be copied")
        if link.kind == "table":
            require_copyable(parts, link.part)


def _copy(parts: Parts, old: str, new: str, copies: dict[str, str], identities: dict[bytes, bytes]) -> None:
    data = parts.read(old)
    parts.put(new, _IDENTITY.sub(lambda found: identities[found[0]], data) if old.endswith(_TEXT_PARTS) else data)
    parts.declare(new, parts.content_type(old))
    if relationships_part(old) not in parts:
        return
    parts.put(relationships_part(new), parts.read(relationships_part(old)))
    links = {link.id: link for link in parts.relationships(old) if link.part in parts}
    for element in parts.edit_relationships(new):
        if link := links.get(element.get("Id")):
            if link.kind not in _SHARED and link.part not in copies:
                stem, suffix = posixpath.splitext(link.part)
                copies[link.part] = parts.free_name(stem.rstrip("0123456789") + "{}" + suffix)
                _copy(parts, link.part, copies[link.part], copies, identities)
            element.set(
                "Target", posixpath.relpath(f"/{copies.get(link.part, link.part)}", posixpath.dirname(f"/{new}"))
            )


def copy_attachments(parts: Parts, original: str, copy: str) -> None:
    _copy(parts, original, copy, {original: copy}, defaultdict(lambda: f"{{{uuid4()}}}".upper().encode()))
    # The macros know the original by its code name, and only one sheet may be selected.
    for element in parts.edit(copy).iter("{*}sheetPr", "{*}sheetView"):
        for attribute in ("codeName", "tabSelected"):
            element.attrib.pop(attribute, None)
