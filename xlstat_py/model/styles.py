"""The workbook's table of cell styles (ECMA-376 Part 1, 18.8). A style is an index into its `cellXfs`."""

from __future__ import annotations

import re
from collections.abc import Hashable
from copy import deepcopy
from functools import cached_property
from typing import NamedTuple

from lxml import etree

from ..values.errors import InputError
from .document.order import section
from .document.parts import SPREADSHEET_TYPE, Parts
from .document.trees import Element, add_child, in_namespace, is_on, local_name, namespace_of, whole_number
from .document.units import decode_units, encode_units

MOST_STYLES = 65_490
"""Excel's limit."""
_FIRST_CUSTOM_FORMAT = 164
_PLAIN = 'numFmtId="0" fontId="0" fillId="0" borderId="0"'
DEFAULT_STYLES = (
    '<fonts count="1"><font><sz val="11"/><name val="Calibri"/><family val="2"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    f'<cellStyleXfs count="1"><xf {_PLAIN}/></cellStyleXfs><cellXfs count="1"><xf {_PLAIN} xfId="0"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
)
_FONT_ORDER = "b i strike condense extend outline shadow u vertAlign sz color name family charset scheme".split()  # noqa: SIM905
_LETTER = re.compile(r"[^\W\d_]")
_TYPEFACE = {"name", "family", "charset", "scheme"}

# 18.8.30. The East Asian dates and times depend on the locale, so they get a plain code of their kind.
_BUILT_IN = {
    **dict(enumerate(["General", "0", "0.00", "#,##0", "#,##0.00"])),
    **dict(enumerate(["$#,##0_);($#,##0)", "$#,##0_);[Red]($#,##0)"], 5)),
    **dict(enumerate(["$#,##0.00_);($#,##0.00)", "$#,##0.00_);[Red]($#,##0.00)"], 7)),
    **dict(enumerate(["0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??", "m/d/yyyy", "d-mmm-yy", "d-mmm", "mmm-yy"], 9)),
    **dict(enumerate(["h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss", "m/d/yyyy h:mm"], 18)),
    **dict(enumerate(["#,##0 ;(#,##0)", "#,##0 ;[Red](#,##0)", "#,##0.00;(#,##0.00)", "#,##0.00;[Red](#,##0.00)"], 37)),
    **dict(enumerate(["#,##0_);(#,##0)", "$#,##0_);($#,##0)", "#,##0.00_);(#,##0.00)", "$#,##0.00_);($#,##0.00)"], 41)),
    **dict(enumerate(["mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0", "@"], 45)),
    **dict.fromkeys((*range(27, 32), 36, *range(50, 55), 57, 58), "yyyy/m/d"),
    **dict.fromkeys((*range(32, 36), 55, 56), "h:mm:ss"),
}
_SAME_EVERYWHERE = {_BUILT_IN[number]: number for number in (0, 1, 2, 3, 4, 9, 10, 11, 46, 49)}


class Look(NamedTuple):
    """Changes to a style: a number format's code, and the others' XML without a namespace. Empty is no change."""

    number: str = ""
    font: str = ""
    fill: str = ""
    border: str = ""
    alignment: str = ""


def _essence(element: Element) -> Hashable:
    return element.tag, frozenset(element.items()), *map(_essence, element)


class Styles:
    def __init__(self, parts: Parts, workbook_part: str) -> None:
        self._parts, self._workbook_part = parts, workbook_part
        self._dates_among = 0, False
        self._derived: dict[tuple[int, Look], int] = {}
        self._entries: dict[str, tuple[list[Element], dict[Hashable, int]]] = {}

    def __reduce__(self) -> tuple[type[Styles], tuple[Parts, str]]:
        return Styles, (self._parts, self._workbook_part)

    def _find(self, path: str) -> list[Element]:
        parts = self._parts.related(self._workbook_part, "styles")[:1]
        return [found for part in parts for found in self._parts.tree(part).iterfind(path)]

    @cached_property
    def _codes(self) -> dict[int, str]:
        custom = self._find("{*}numFmts/{*}numFmt")
        return _BUILT_IN | {
            whole_number(each, "numFmtId", -1): decode_units(each.get("formatCode", "")) for each in custom
        }

    @cached_property
    def _cell_formats(self) -> list[Element]:
        return self._find("{*}cellXfs/{*}xf")

    def _cell_format(self, style: int) -> Element:
        return self._cell_formats[style if style < len(self._cell_formats) else 0] if self._cell_formats else None

    def number_format(self, style: int) -> str:
        return self.format_code(whole_number(self._cell_format(style), "numFmtId", 0))

    def format_code(self, number: int) -> str:
        return self._codes.get(number) or "General"

    def has_dates(self) -> bool:
        """Whether any style may show a date or a time. It spares most workbooks a look at their cells' styles."""
        if self._dates_among[0] != len(self._cell_formats):
            codes = set(map(self.number_format, range(len(self._cell_formats)))) - {"General"}
            self._dates_among = len(self._cell_formats), any(map(_LETTER.search, codes))
        return self._dates_among[1]

    def is_locked(self, style: int) -> bool:
        found = self._cell_format(style)
        return found is None or is_on(found.find("{*}protection"), "locked", True)

    def horizontal_alignment(self, style: int) -> str:
        found = self._cell_format(style)
        return "general" if found is None else next(iter(found.xpath("*/@horizontal")), "general")

    @cached_property
    def _root(self) -> Element:
        """The part to change, made or completed if need be."""
        parts, owner = self._parts, self._workbook_part
        if not parts.related(owner, "styles"):
            part = parts.sole_name(owner, "styles")
            space = namespace_of(parts.tree(owner))
            empty = etree.Element(f"{{{space}}}styleSheet", nsmap={None: space})
            parts.add(owner, "styles", part, SPREADSHEET_TYPE.format("styles"), empty)
        root = parts.edit(parts.related(owner, "styles")[0])
        # The first entries of each list are the defaults of all other cells, so ours must not take their places.
        for entries in in_namespace(f"<styleSheet>{DEFAULT_STYLES}</styleSheet>", root):
            if len(own := section(root, local_name(entries))) < len(entries):
                own.extend(entries[len(own) :])
                own.set("count", str(len(own)))
        self._cell_formats = self._listed(root, "cellXfs")[0]
        return root

    def _listed(self, root: Element, name: str) -> tuple[list[Element], dict[Hashable, int]]:
        if name not in self._entries:
            entries = list(section(root, name))
            self._entries[name] = entries, {_essence(entry): at for at, entry in enumerate(entries)}
        return self._entries[name]

    def _index(self, name: str, new: Element) -> int:
        """An entry that is already there is used again, so making the same change twice does not grow the list."""
        entries, indexes = self._listed(self._root, name)
        if (essence := _essence(new)) not in indexes:
            if len(entries) >= MOST_STYLES:
                raise InputError(f"a workbook can have at most {MOST_STYLES:,} different formats")
            indexes[essence], parent = len(entries), section(self._root, name)
            entries.append(new)
            parent.append(new)
            parent.set("count", str(len(entries)))
        return indexes[essence]

    def _format_number(self, code: str) -> int:
        if code in _SAME_EVERYWHERE and self._codes[_SAME_EVERYWHERE[code]] == code:
            return _SAME_EVERYWHERE[code]
        number = next((n for n, known in self._codes.items() if known == code and n >= _FIRST_CUSTOM_FORMAT), None)
        if number is None:
            taken = [whole_number(found, "numFmtId", 0) for found in self._root.iter("{*}numFmt")]
            number, formats = max([_FIRST_CUSTOM_FORMAT - 1, *taken]) + 1, section(self._root, "numFmts")
            add_child(formats, "numFmt", numFmtId=str(number), formatCode=encode_units(code))
            formats.set("count", str(len(formats)))
            self._codes[number] = code
        return number

    def _font(self, xml: str, old: Element = ()) -> Element:
        """It keeps the old font's typeface, size and colour where it names none."""
        font = in_namespace(xml, self._root)
        given = set(map(local_name, font))
        kept = ({"sz", "color"} | (set() if "name" in given else _TYPEFACE)) - given
        children = [*font, *[deepcopy(child) for child in old if local_name(child) in kept]]
        font[:] = sorted(children, key=lambda child: _FONT_ORDER.index(local_name(child)))
        return font

    def derived(self, style: int, look: Look) -> int:
        """The style that differs from this one by the look."""
        if (style, look) not in self._derived:
            root = self._root
            new, fonts = deepcopy(self._cell_format(style)), self._listed(root, "fonts")[0]
            new.tail = None
            if look.number:
                new.attrib.update({"numFmtId": str(self._format_number(look.number)), "applyNumberFormat": "1"})
            for name, xml in (("font", look.font), ("fill", look.fill), ("border", look.border)):
                if xml:
                    old_font = fonts[whole_number(new, "fontId", 0) % len(fonts)]
                    entry = self._font(xml, old_font) if name == "font" else in_namespace(xml, root)
                    new.attrib.update({f"{name}Id": str(self._index(f"{name}s", entry)), f"apply{name.title()}": "1"})
            if look.alignment:
                etree.strip_elements(new, "{*}alignment")
                new.insert(0, in_namespace(look.alignment, root))
                new.set("applyAlignment", "1")
            self._derived[style, look] = self._index("cellXfs", new)
        return self._derived[style, look]

    def differential(self, look: Look) -> int:
        """The index by which a conditional format lays the look over a cell's style."""
        new = in_namespace("<dxf/>", self._root)
        if look.font:
            new.append(self._font(look.font))
        if look.number:
            add_child(
                new, "numFmt", numFmtId=str(self._format_number(look.number)), formatCode=encode_units(look.number)
            )
        new.extend(in_namespace(xml, self._root) for xml in (look.fill, look.alignment, look.border) if xml)
        return self._index("dxfs", new)
