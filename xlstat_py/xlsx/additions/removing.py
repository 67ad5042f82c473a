"""Take out the sheets that an earlier addition marked as replaceable."""

from __future__ import annotations

from ...model.document.trees import Element
from ...syntax.addresses import unquote_sheet
from ..package import Package, relationship_id, relationships_part
from ..reading.reader import main_part
from ..reading.strings import decode_units
from ..revision import Revision
from .adding import MARK, revised_bytes

_MARKS = MARK, f"_{MARK}"
"""Version 0.1 wrote the second, but Office reserves the names that start with _xl."""


def _sheet_of(name: Element) -> str:
    """The sheet of a name that stands for one range."""
    return unquote_sheet(decode_units(name.text or "").rpartition("!")[0]).lower()


def _reachable(package: Package, starts: list[str], barred: set[str]) -> set[str]:
    found, work = set(), list(starts)
    while work:
        if (part := work.pop()) not in found and part not in barred:
            found.add(part)
            work += [link.part for link in package.relationships(part)]
    return found


def _remove_parts(revision: Revision, workbook_part: str, link_ids: set[str]) -> None:
    package = revision.package
    # Excel repairs a calculation chain that names a missing sheet, and builds a missing chain without a word.
    links = [link for link in package.relationships(workbook_part) if link.id in link_ids or link.kind == "calcChain"]
    roots = [link.part for link in links]
    doomed = _reachable(package, roots, set()) - _reachable(package, [""], set(roots))
    for link in links:
        revision.remove(workbook_part, link.id)
    for owner in doomed:
        for link in package.relationships(owner):
            if link.part in doomed:
                revision.remove(owner, link.id)
        revision.parts[relationships_part(owner)] = None


def without_added_sheets(data: bytes, own_names: frozenset[str]) -> bytes:
    """`own_names` are the defined names, in lower case, that go with the sheets they point at."""
    revision = Revision(Package(data))
    part = main_part(revision.package)[0]
    root = revision.tree(part)
    names = root.findall("{*}definedNames/{*}definedName")
    # The copy of a sheet gets local copies of the names, and belongs to the user.
    marks = [name for name in names if name.get("name", "").startswith(_MARKS) and name.get("localSheetId") is None]
    if not marks:
        return data
    marked, tabs = {_sheet_of(mark) for mark in marks}, root.findall("{*}sheets/{*}sheet")
    gone = [tab for tab in tabs if decode_units(tab.get("name", "")).lower() in marked]
    kept = [tab for tab in tabs if tab not in gone]
    positions = {str(tabs.index(tab)): str(position) for position, tab in enumerate(kept)}
    for name in names:
        scope = name.get("localSheetId")
        is_ours = name.get("name", "").lower() in own_names and (_sheet_of(name) in marked or "#REF!" in name.text)
        if scope in positions:
            name.set("localSheetId", positions[scope])
        elif scope is not None or name in marks or is_ours:
            name.getparent().remove(name)
    first_visible = next((at for at, tab in enumerate(kept) if tab.get("state", "visible") == "visible"), 0)
    for view in root.iterfind("{*}bookViews/{*}workbookView"):
        view.set("activeTab", positions.get(view.get("activeTab", "0"), str(first_visible)))
        view.attrib.pop("firstSheet", None)
    for tab in gone:
        tab.getparent().remove(tab)
    _remove_parts(revision, part, {relationship_id(tab) for tab in gone})
    return revised_bytes(revision)
