"""Put new sheets, their charts and their names into a package."""

from __future__ import annotations

import io
import posixpath
from collections.abc import Mapping, Sequence

from lxml import etree

from ...model.book import DefinedName
from ...syntax.addresses import quote_sheet
from ..package import Package, deflate
from ..reading.reader import main_part
from ..revision import Revision
from ..writing.writer import add_sheet_part, define_name
from .cell_styles import Font, StyleSheet
from .charts import Chart, Values, chart_xml, drawing_xml
from .shared_strings import SharedStrings
from .worksheets import NewSheet, sheet_xml

MARK = "xlstat_sheet_"
"""A hidden name of this kind points at each sheet that may be replaced. It follows the sheet when that is renamed."""
_DRAWING_TYPE = "application/vnd.openxmlformats-officedocument.drawing+xml"
_CHART_TYPE = "application/vnd.openxmlformats-officedocument.drawingml.chart+xml"


def revised_bytes(revision: Revision) -> bytes:
    revision.write(data := io.BytesIO())
    return data.getvalue()


class Addition:
    """Sheets go in first. Charts are drawn later, into the calculated package, since they store what they show."""

    def __init__(self, data: bytes, font: Font) -> None:
        self._revision = Revision(Package(data))
        self._part = main_part(self._revision.package)[0]
        self._root = self._revision.tree(self._part)
        self._relationships = self._revision.relationship_namespace()
        self._namespace = etree.QName(self._root).namespace
        self._styles = StyleSheet(self._revision, self._part, self._namespace, font)
        self._strings = SharedStrings(self._revision, self._part)
        self._charts: dict[str, Chart] = {}

    def add_sheet(self, sheet: NewSheet, *, replaceable: bool, selected: bool = False) -> None:
        """Only a workbook without another selected sheet may have this one selected, or edits would go to both."""
        part = add_sheet_part(self._revision, self._part, sheet.name)
        position = len(self._root.find("{*}sheets")) - 1
        namespaces = f'xmlns="{self._namespace}" xmlns:r="{self._relationships}"'
        drawing_id = self._add_drawing(part, sheet.charts) if sheet.charts else ""
        pieces = sheet_xml(sheet, self._styles, self._strings, namespaces, drawing_id, selected)
        self._revision.parts[part] = [deflate(piece) for piece in pieces]
        if selected:
            self._root.find("{*}bookViews/{*}workbookView").set("activeTab", str(position))
        if rows := sheet.frozen[0]:
            define_name(
                self._root, position, DefinedName("_xlnm.Print_Titles", f"{quote_sheet(sheet.name)}!$1:${rows}")
            )
        if replaceable:
            mark = DefinedName(f"{MARK}{position + 1}", f"{quote_sheet(sheet.name)}!$A$1")
            define_name(self._root, None, mark).set("hidden", "1")

    def _add_drawing(self, sheet_part: str, charts: Sequence[Chart]) -> str:
        folder, add = posixpath.dirname(self._part), self._revision.add
        pattern = posixpath.join(folder, "drawings/drawing{}.xml")
        drawing, drawing_id = add(sheet_part, "drawing", pattern, _DRAWING_TYPE, None)
        linked = {}
        for chart in charts:
            part, link_id = add(drawing, "chart", posixpath.join(folder, "charts/chart{}.xml"), _CHART_TYPE, None)
            linked[link_id] = self._charts[part] = chart
        self._revision.parts[drawing] = [deflate(drawing_xml(linked, self._relationships))]
        return drawing_id

    def define_names(self, names: Mapping[str, str]) -> None:
        for name, address in names.items():
            define_name(self._root, None, DefinedName(name, address))

    def uncalculated(self) -> bytes:
        """The package so far, without results or charts. Nothing more can be added afterwards."""
        data = revised_bytes(self._revision)
        self._revision.parts.clear()
        return data

    def with_charts(self, calculated: bytes, values: Values) -> bytes:
        revision = Revision(Package(calculated))
        for part, chart in self._charts.items():
            revision.parts[part] = [deflate(chart_xml(chart, values, self._relationships))]
        return revised_bytes(revision)
