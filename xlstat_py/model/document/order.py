"""The order in which the schema wants the children of the main parts (ECMA-376 Part 1, 18.2.27, 18.3.1.99, 18.8.39)."""

from __future__ import annotations

from .trees import Element, add_in_order, local_name

_ORDER = {
    "workbook": """fileVersion fileSharing workbookPr AlternateContent revisionPtr workbookProtection bookViews sheets
        functionGroups externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches smartTagPr
        smartTagTypes webPublishing fileRecoveryPr webPublishObjects extLst""",
    "worksheet": """sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection
        protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr
        conditionalFormatting dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks
        colBreaks customProperties cellWatches ignoredErrors smartTags drawing legacyDrawing legacyDrawingHF drawingHF
        picture oleObjects controls AlternateContent webPublishItems tableParts extLst""",
    "styleSheet": "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst",
    "sheetPr": "tabColor outlinePr pageSetUpPr",
}


def _up_to(root: Element, name: str) -> list[str]:
    order = _ORDER[local_name(root)].split()
    return order[: order.index(name) + 1]


def section(root: Element, name: str) -> Element:
    """The child of that name, made in its place if need be."""
    found = root.find(f"{{*}}{name}")
    return add_section(root, name) if found is None else found


def add_section(root: Element, name: str, **attributes: str) -> Element:
    return add_in_order(root, name, _up_to(root, name), **attributes)
