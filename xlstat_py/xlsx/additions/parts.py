"""The parts of which a workbook has at most one."""

from __future__ import annotations

import posixpath

from lxml import etree

from ...model.document.trees import Element
from ..revision import SPREADSHEET_TYPE, Revision


def sole_part(revision: Revision, workbook_part: str, kind: str, root_name: str) -> Element:
    """The workbook's part of that kind as a tree to change, made empty if it has none."""
    if parts := revision.package.related(workbook_part, kind):
        return revision.tree(parts[0])
    namespace = etree.QName(revision.tree(workbook_part)).namespace
    root = etree.Element(f"{{{namespace}}}{root_name}", nsmap={None: namespace})
    # Some readers look for the usual name and ignore the relationship.
    usual, content_type = posixpath.join(posixpath.dirname(workbook_part), f"{kind}.xml"), SPREADSHEET_TYPE.format(kind)
    missing = [link.part for link in revision.package.relationships(workbook_part) if link.kind == kind]
    if missing or usual not in revision.package:
        revision.add_named(workbook_part, kind, missing[0] if missing else usual, content_type, root)
    else:
        revision.add(workbook_part, kind, usual.replace(".xml", "{}.xml"), content_type, root)
    return root
