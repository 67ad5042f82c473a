"""Formulas outside cells: in defined names, charts, sparklines, links, controls, shapes and the sources of pivots."""

from __future__ import annotations

from urllib.parse import unquote

from ...model.document.parts import relationships_part
from ...model.document.trees import Element, local_name
from ...model.document.units import decode_units, encode_units
from ...model.sheet import Sheet
from ...syntax.address_text import parse_range, split_sheet
from ...values.errors import REF
from .plan import Plan, parsed

_ATTRIBUTES = {
    "hyperlink": ("location",),
    "controlPr": ("linkedCell", "listFillRange"),
    "formControlPr": ("fmlaLink", "fmlaRange", "fmlaGroup", "fmlaTxbx"),
    "sp": ("textlink",),
    "cameraTool": ("cellRange",),
}
_HOLDERS = [f"{{*}}{name}" for name in _ATTRIBUTES]
_CHART_KINDS = ("chart", "chartEx", "chartUserShapes")


def _follow(plan: Plan, part: str, element: Element, attribute: str, home: Sheet, where: str) -> None:
    if text := element.get(attribute) if attribute else element.text:
        plan.set(part, element, attribute, plan.rewritten(text, home, where))


def _follow_attributes(plan: Plan, part: str, home: Sheet) -> None:
    for element in plan.parts.tree(part).iter(*_HOLDERS):
        # A link into another file or a web page names a place there.
        if not any(key.endswith("}id") for key in element.attrib) or local_name(element) != "hyperlink":
            for attribute in _ATTRIBUTES[local_name(element)]:
                if parsed(element.get(attribute, "")).tree is not None:
                    _follow(plan, part, element, attribute, home, f"a control on {home.name}")


def _follow_chart(plan: Plan, part: str, home: Sheet) -> None:
    root = plan.parts.tree(part)
    for formula in root.iter("{*}f", "{*}nf", "{*}sqref"):
        _follow(plan, part, formula, "", home, f"a chart on {home.name}")
    for source in root.iterfind("{*}pivotSource/{*}name"):
        file, bracket, rest = (source.text or "").rpartition("]")
        sheet, pivot = split_sheet(rest, lenient=True)
        if (new := plan.change.renaming.sheets.get((sheet or "").lower())) and new != sheet:
            plan.set(part, source, "", f"{file}{bracket}{new}!{pivot}")


def _follow_drawing(plan: Plan, part: str, home: Sheet) -> None:
    _follow_attributes(plan, part, home)
    links = plan.parts.relationships(part)
    if any(link.kind == "hyperlink" for link in links):
        for link in plan.parts.tree(rels := relationships_part(part)):
            target = link.get("Target", "")
            if target.startswith("#") and parsed(place := unquote(target[1:])).tree is not None:
                new = plan.rewritten(place, home, "")
                plan.set(rels, link, "Target", target if new == place else f"#{new}")
    for link in links:
        if link.kind in _CHART_KINDS and link.part in plan.parts:
            _follow_chart(plan, link.part, home)
            _follow_drawing(plan, link.part, home)


def follow_sheet_formulas(plan: Plan, sheet: Sheet) -> None:
    _follow_attributes(plan, sheet.part, sheet)
    for group in sheet.outline.iter("{*}sparklineGroup"):
        for formula in group.iter("{*}f"):
            _follow(plan, sheet.part, formula, "", sheet, f"a sparkline on {sheet.name}")
    for source in sheet.outline.iter("{*}dataRef"):
        _follow_source(plan, sheet.part, source, sheet.name)
    for link in plan.parts.relationships(sheet.part):
        if link.kind in ("drawing", "ctrlProp") and link.part in plan.parts:
            _follow_drawing(plan, link.part, sheet)


def _follow_source(plan: Plan, part: str, source: Element, home: str = "") -> None:
    """A sheet and a range in attributes of their own. One that is gone stays as it was, as in Excel."""
    sheet, (moved, move, renaming) = decode_units(source.get("sheet", home)), plan.change
    if any(key.endswith("}id") for key in source.attrib):
        return
    rect = parse_range(source.get("ref", ""))
    if move and sheet.lower() == moved and rect and (new := move.data_rect(rect)) and new != rect:
        plan.set(part, source, "ref", str(new))
    if (name := renaming.sheets.get(sheet.lower())) and source.get("sheet"):
        plan.set(part, source, "sheet", encode_units(name))


def follow_workbook_formulas(plan: Plan) -> None:
    book = plan.book
    for element in book.name_elements():
        name, text = element.get("name", ""), element.text or ""
        owner = book.sheets[int(element.get("localSheetId"))] if element.get("localSheetId") else None
        new = plan.rewritten(text, owner, f"the name {name}", floats=True) if text else text
        if new != text:
            plan.set(book.part, element, "", new)
            if new.count(REF.value) > text.count(REF.value):
                plan.later("", lambda name=name: book.redefined.add(name.lower()))  # type: ignore[misc]
    for cache in plan.parts.related(book.part, "pivotCacheDefinition"):
        for source in plan.parts.tree(cache).iterfind("{*}cacheSource//*[@sheet]"):
            _follow_source(plan, cache, source)
