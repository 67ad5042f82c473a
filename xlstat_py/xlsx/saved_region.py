"""The region that our results were calculated in, kept in an extension of the workbook's part (ECMA-376, 18.2.7)."""

from __future__ import annotations

from typing import Any

from lxml import etree

from ..model.book import Book
from ..model.document.order import section
from ..model.document.parts import Parts
from ..model.document.trees import Element, add_child, is_on
from ..values.errors import InputError
from ..values.region_data import CODE_PAGES, region_named
from ..values.regions import DAY_FIRST, MAC_WESTERN, MONTH_FIRST, YEAR_FIRST, Doubt, Finding
from .package import APPLICATION

_NAMESPACE = "urn:xlstat-py:region"
_EXTENSION = "{6F1D3C52-8A47-4B0E-9C35-2E7B5D90A1C4}"
_REGION = f"{{*}}extLst/{{*}}ext/{{{_NAMESPACE}}}region"
_SETTINGS = ("tag", "decimal", "group", "order", "date_separator", "letters", "code_page", "excel_language")
_SWITCHES = ("double_byte", "bare_weekdays")


def is_ours(book: Book) -> bool:
    """Another program may keep the extension, but its results are in its own region."""
    version = book.parts.tree(book.part).find("{*}fileVersion")
    return version is not None and version.get("appName") == APPLICATION


def saved_region(book: Book) -> Finding | None:
    saved = book.parts.tree(book.part).find(_REGION)
    if saved is None or not is_ours(book):
        return None
    try:
        region = region_named(saved.get("tag", ""))
    except InputError:
        return None
    settings: dict[str, Any] = {key: is_on(saved, key, getattr(region, key)) for key in _SWITCHES}
    region = region._replace(**settings | {key: saved.get(key, "") for key in _SETTINGS})
    is_sound = (
        {len(region.decimal), len(region.group), len(region.date_separator), len(region.letters) - 5} == {1}
        and region.order in (DAY_FIRST, MONTH_FIRST, YEAR_FIRST)
        and region.code_page in (MAC_WESTERN, *CODE_PAGES)
    )
    doubts = frozenset(doubt for doubt in Doubt if doubt.name in saved.get("doubts", "").split())
    return Finding(region, "xlstat saved it in that region", doubts) if is_sound else None


def save_region(book: Book, parts: Parts) -> None:
    """`parts` are those about to be written."""
    environment = book.environment
    is_known = environment.region_was_needed or environment.given_region
    if not is_known and is_ours(book):
        return
    root = parts.edit(book.part)
    for old in root.findall(_REGION):
        _remove(old.getparent())
    if is_known:
        region, doubts = environment.region, environment.finding.doubts
        settings = {key: getattr(region, key) for key in _SETTINGS}
        settings |= {key: f"{getattr(region, key):d}" for key in _SWITCHES}
        settings["doubts"] = " ".join(sorted(doubt.name for doubt in doubts))
        extension = add_child(section(root, "extLst"), "ext", uri=_EXTENSION)
        etree.SubElement(extension, f"{{{_NAMESPACE}}}region", settings, nsmap={"xlstat": _NAMESPACE})


def _remove(extension: Element) -> None:
    extensions = extension.getparent()
    extensions.remove(extension)
    if not len(extensions):
        extensions.getparent().remove(extensions)
