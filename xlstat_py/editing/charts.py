"""Put an openpyxl chart onto a sheet."""

from __future__ import annotations

import posixpath
from typing import Any

from lxml import etree

from ..model.book import Book
from ..model.document.order import section
from ..model.document.parts import relationship_id
from ..model.document.trees import Element, add_in_order, as_text, local_name, parse_xml
from ..model.sheet import Sheet
from ..syntax import tree
from ..syntax.addresses import Rect
from ..syntax.parser import parse
from ..values.errors import InputError

EMU_PER_PIXEL, _EMU_PER_CM = 9525, 360_000
_DRAWING_TYPE = "application/vnd.openxmlformats-officedocument.drawing+xml"
_CHART_TYPE = "application/vnd.openxmlformats-officedocument.drawingml.chart+xml"
_TRANSITIONAL = "http://schemas.openxmlformats.org/drawingml/2006/"
_ROUND = {"pieChart", "pie3DChart", "doughnutChart", "ofPieChart"}
_FLAT = {"surfaceChart", "surface3DChart", "stockChart"}


def _state(parent: Element, name: str, value: str, earlier: tuple[str, ...]) -> None:
    if parent.find(f"{{*}}{name}") is None:
        add_in_order(parent, name, earlier, val=value)


def _state_defaults(root: Element) -> None:
    """openpyxl leaves these out, and Excel then drops the axes and prints the titles over the plot."""
    _state(root, "roundedCorners", "0", ("date1904", "lang"))
    for axis in root.iter("{*}catAx", "{*}valAx", "{*}dateAx", "{*}serAx"):
        _state(axis, "delete", "0", ("axId", "scaling"))
    for label in root.iter("{*}title", "{*}legend"):
        _state(label, "overlay", "0", ("tx", "legendPos", "legendEntry", "layout"))
    for plot in root.iterfind("{*}chart/{*}plotArea/*"):
        if (kind := local_name(plot)).endswith("Chart") and kind not in _FLAT:
            earlier = ("barDir", "grouping", "scatterStyle", "radarStyle", "ofPieType")
            _state(plot, "varyColors", str(int(kind in _ROUND)), earlier)
        for series in plot.iterfind("{*}ser") if kind in ("barChart", "bar3DChart") else ():
            _state(series, "invertIfNegative", "0", ("idx", "order", "tx", "spPr"))


def _check_references(book: Book, root: Element) -> None:
    for formula in root.iter("{*}f"):
        node = parse(formula.text or "").tree
        for part in tree.walk(node) if node is not None else ():
            if isinstance(part, tree.Reference):
                if not (part.prefix and part.prefix.sheet):
                    raise InputError(f"the chart's range {formula.text} has to name its sheet")
                book.existing_sheet(part.prefix.sheet)


def _drawing_of(book: Book, sheet: Sheet, namespaces: dict[str, str]) -> str:
    parts, stated = book.parts, sheet.outline.find("{*}drawing")
    for link in parts.relationships(sheet.part) if stated is not None else ():
        if link.id == relationship_id(stated) and link.part in parts:
            return link.part
    part = parts.free_name(posixpath.join(posixpath.dirname(book.part), "drawings/drawing{}.xml"))
    empty = etree.Element(f"{{{namespaces['xdr']}}}wsDr", nsmap={key: namespaces[key] for key in ("xdr", "a")})
    link_id = parts.add(sheet.part, "drawing", part, _DRAWING_TYPE, empty)
    section(sheet.edit_outline(), "drawing").set(f"{{{namespaces['r']}}}id", link_id)
    return part


def _corner(name: str, row: int, col: int, offset: int = 0) -> str:
    inside = (
        f"<xdr:col>{col}</xdr:col><xdr:colOff>{offset}</xdr:colOff><xdr:row>{row}</xdr:row><xdr:rowOff>0</xdr:rowOff>"
    )
    return f"<xdr:{name}>{inside}</xdr:{name}>"


def add_chart(book: Book, sheet: Sheet, rect: Rect, chart: Any) -> None:
    """It fills a range, or has its own size and starts at one cell."""
    if not callable(getattr(chart, "_write", None)):
        raise InputError(f"this takes a chart of openpyxl.chart, not a {type(chart).__name__}")
    root = parse_xml(as_text(chart._write()).encode(), "the chart")
    _check_references(book, root)
    _state_defaults(root)
    place_chart(book, sheet, rect, as_text(root), (round(chart.width * _EMU_PER_CM), round(chart.height * _EMU_PER_CM)))


def place_chart(book: Book, sheet: Sheet, rect: Rect, xml: str, extent: tuple[int, int], offset: int = 0) -> None:
    """`xml` is a transitional chartSpace, `extent` is in EMU, and `offset` is in pixels into the first cell."""
    relationships = book.parts.relationship_namespace
    # A Strict file has other namespaces, which are told from that of its relationships.
    base = relationships.replace("officeDocument", "drawingml").removesuffix("relationships")
    namespaces = {"xdr": f"{base}spreadsheetDrawing", "a": f"{base}main", "c": f"{base}chart", "r": relationships}
    # With Excel's own prefixes, which simple readers look for.
    root = etree.Element(f"{{{namespaces['c']}}}chartSpace", nsmap={key: namespaces[key] for key in "car"})
    root.extend(parse_xml(xml.replace(f'="{_TRANSITIONAL}', f'="{base}').encode(), "the chart"))

    drawing = _drawing_of(book, sheet, namespaces)
    part = book.parts.free_name(posixpath.join(posixpath.dirname(book.part), "charts/chart{}.xml"))
    link_id, anchors = book.parts.add(drawing, "chart", part, _CHART_TYPE, root), book.parts.edit(drawing)
    number = max([int(each) for each in anchors.xpath(".//*[local-name()='cNvPr']/@id") if each.isdecimal()] or [1]) + 1
    size = f'<xdr:ext cx="{extent[0]}" cy="{extent[1]}"/>'
    kind, end = ("oneCellAnchor", size) if rect.size == 1 else ("twoCellAnchor", _corner("to", *rect[2:]))
    declared = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in namespaces.items())
    anchor = (
        f"<xdr:{kind} {declared}>{_corner('from', *rect[:2], offset * EMU_PER_PIXEL)}{end}"
        f'<xdr:graphicFrame macro=""><xdr:nvGraphicFramePr><xdr:cNvPr id="{number}" name="Chart {number - 1}"/>'
        "<xdr:cNvGraphicFramePr/></xdr:nvGraphicFramePr>"
        '<xdr:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></xdr:xfrm>'
        f'<a:graphic><a:graphicData uri="{namespaces["c"]}"><c:chart r:id="{link_id}"/></a:graphicData></a:graphic>'
        f"</xdr:graphicFrame><xdr:clientData/></xdr:{kind}>"
    )
    anchors.append(parse_xml(anchor.encode(), "the chart's anchor"))
