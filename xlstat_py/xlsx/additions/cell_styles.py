"""Add cell styles to those that a workbook has."""

from __future__ import annotations

from typing import NamedTuple

from lxml import etree

from ...model.document.trees import Element, add_child, child_in_order, parse_xml
from ..blank import blank_package
from ..package import Package
from ..revision import Revision
from .parts import sole_part

_ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs")
_FIRST_CUSTOM_FORMAT = 164


class Font(NamedTuple):
    name: str
    size: int


class Style(NamedTuple):
    """Colours are RRGGBB."""

    number_format: str = "General"
    align: str = "general"
    bold: bool = False
    larger: int = 0
    """Points above the size of the font."""
    color: str = "1F2933"
    fill: str = ""
    rule: str = ""
    """The colour of a line under the cell."""
    wrap: bool = False


def _outline(element: Element) -> object:
    return element.tag, dict(element.attrib), [_outline(child) for child in element]


class StyleSheet:
    """An entry that is already there is used again, so adding the same sheets twice does not grow the list."""

    def __init__(self, revision: Revision, workbook_part: str, namespace: str, font: Font) -> None:
        self._namespace, self._font = namespace, font
        self._indexes: dict[Style, int] = {}
        defaults = Package(blank_package()).read("xl/styles.xml")
        usual = etree.QName(parse_xml(defaults, "")).namespace
        standard = parse_xml(defaults.replace(usual.encode(), namespace.encode()), "")
        self._root = sole_part(revision, workbook_part, "styles", "styleSheet")
        # The first entries of each list are the defaults of all other cells, so ours must not take their places.
        for entries in standard:
            if len(own := self._list(etree.QName(entries).localname)) < len(entries):
                own.extend(entries[len(own) :])
                own.set("count", str(len(own)))

    def _list(self, name: str) -> Element:
        return child_in_order(self._root, name, _ORDER[: _ORDER.index(name)])

    def _entry(self, name: str, xml: str) -> int:
        entries, new = self._list(name), parse_xml(f'<a xmlns="{self._namespace}">{xml}</a>'.encode(), "")[0]
        wanted = _outline(new)
        for index, entry in enumerate(entries):
            if entry.attrib == new.attrib and _outline(entry) == wanted:
                return index
        entries.append(new)
        entries.set("count", str(len(entries)))
        return len(entries) - 1

    def _format_number(self, code: str) -> int:
        if code == "General":
            return 0
        formats = self._list("numFmts")
        for found in formats:
            if found.get("formatCode") == code:
                return int(found.get("numFmtId"))
        taken = [int(found.get("numFmtId", 0)) for found in self._root.iter("{*}numFmt")]
        number = max([_FIRST_CUSTOM_FORMAT - 1, *taken]) + 1
        add_child(formats, "numFmt", numFmtId=str(number), formatCode=code)
        formats.set("count", str(len(formats)))
        return number

    def index(self, style: Style) -> int:
        if style not in self._indexes:
            name, size = self._font
            face = f'<sz val="{size + style.larger}"/><color rgb="FF{style.color}"/><name val="{name}"/>'
            font = self._entry("fonts", f"<font>{'<b/>' * style.bold}{face}</font>")
            fill = border = 0
            if style.fill:
                pattern = f'<patternFill patternType="solid"><fgColor rgb="FF{style.fill}"/></patternFill>'
                fill = self._entry("fills", f"<fill>{pattern}</fill>")
            if style.rule:
                line = f'<bottom style="thin"><color rgb="FF{style.rule}"/></bottom>'
                border = self._entry("borders", f"<border><left/><right/><top/>{line}<diagonal/></border>")
            self._indexes[style] = self._entry(
                "cellXfs",
                f'<xf numFmtId="{self._format_number(style.number_format)}" fontId="{font}" fillId="{fill}" '
                f'borderId="{border}" xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" '
                f'applyAlignment="1"><alignment horizontal="{style.align}" vertical="center" '
                f'wrapText="{style.wrap:d}"/></xf>',
            )
        return self._indexes[style]

    def overlay_index(self, style: Style) -> int:
        """A style's number format if it has one, and otherwise its colours, for conditional formatting."""
        if number := self._format_number(code := style.number_format):
            return self._entry("dxfs", f'<dxf><numFmt numFmtId="{number}" formatCode="{code}"/></dxf>')
        fill = f'<fill><patternFill><bgColor rgb="FF{style.fill}"/></patternFill></fill>' if style.fill else ""
        return self._entry("dxfs", f'<dxf><font><color rgb="FF{style.color}"/></font>{fill}</dxf>')
