"""A report's charts, and their look as openpyxl's charts."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from openpyxl import chart as native
from openpyxl.chart import data_source, label, legend, marker, series, shapes, text, title
from openpyxl.drawing import line
from openpyxl.drawing import text as letters

from ...model.document.units import encode_units

CHART_HEIGHT = 432
_CM_PER_PIXEL = 2.54 / 96
_INK, _GRID, _AXIS = "323F4B", "E4E7EB", "9AA5B1"
_PARTS_OF_A_LABEL = ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")


class Series(NamedTuple):
    """`x`, `y` and `name` are addresses."""

    x: str
    y: str
    color: str
    name: str = ""
    marker_size: int = 6
    """0 for no markers."""
    line: bool = False
    label_side: str = ""
    """Where the name stands beside the last point: l, r, t or b."""
    last_point: int = 0
    in_legend: bool = False


class Axis(NamedTuple):
    title: str
    limits: tuple[float, float] | None = None
    is_shown: bool = True
    live_title: str = ""
    """The address of a cell that holds the title."""


@dataclass
class Chart:
    """A scatter chart, or with `columns` a column chart."""

    title: str
    x_axis: Axis
    y_axis: Axis
    series: list[Series] = field(default_factory=list)
    columns: bool = False
    gap: int = 60
    """Between columns, in per cent of their width."""
    row: int = 0
    size: tuple[int, int] = (500, CHART_HEIGHT)
    anchor: tuple[int, int] = (0, 0)
    """The column, and the pixels into it."""


@cache
def _painted(fill: str | None = None, stroke: str | None = None, width: int = 9525) -> Any:
    outline = line.LineProperties(solidFill=stroke, w=width) if stroke else line.LineProperties(noFill=True)
    return shapes.GraphicalProperties(solidFill=fill, ln=outline)


def _letters(size: int, bold: bool = False) -> Any:
    return letters.CharacterProperties(sz=size * 100, b=bold, solidFill=_INK)


def _body(turned: bool) -> Any:
    return letters.RichTextProperties(rot=-5400000, vert="horz") if turned else None


@cache
def _font(size: int, turned: bool = False) -> Any:
    paragraph = letters.Paragraph(pPr=letters.ParagraphProperties(defRPr=_letters(size)), r=[])
    return text.RichText(_body(turned), p=[paragraph])


def _title(words: str, size: int, bold: bool = False, turned: bool = False) -> Any:
    run = letters.RegularTextRun(_letters(size, bold), encode_units(words))
    return title.Title(text.Text(rich=text.RichText(_body(turned), p=[letters.Paragraph(r=[run])])))


def _numbers(address: str) -> Any:
    return data_source.NumRef(f=address)


def _series(given: Series, columns: bool) -> Any:
    made = series.Series() if columns else series.XYSeries()
    if given.name:
        made.tx = series.SeriesLabel(data_source.StrRef(given.name))
    if columns:
        made.cat = data_source.AxDataSource(strRef=data_source.StrRef(given.x))
        made.val, made.spPr = data_source.NumDataSource(_numbers(given.y)), _painted(given.color)
        return made
    made.xVal, made.yVal = data_source.AxDataSource(_numbers(given.x)), data_source.NumDataSource(_numbers(given.y))
    made.spPr, made.smooth = _painted(stroke=given.color * given.line, width=15875), False
    made.marker = (
        marker.Marker("circle", given.marker_size, _painted(given.color))
        if given.marker_size
        else marker.Marker("none")
    )
    if given.label_side:
        hidden = {f"show{part}": False for part in _PARTS_OF_A_LABEL}
        named = label.DataLabel(
            given.last_point, txPr=_font(10), dLblPos=given.label_side, **hidden | {"showSerName": True}
        )
        made.dLbls = label.DataLabelList([named], **hidden)
    return made


def _dress(made: Any, axis: Axis, upright: bool, has_grid: bool) -> None:
    made.title, made.axPos = _title(axis.title, 10, turned=upright), "l" if upright else "b"
    if axis.live_title:
        made.title = title.Title(text.Text(strRef=data_source.StrRef(axis.live_title)), txPr=_font(10, upright))
    elif not axis.title:
        made.title = None
    has_grid, made.delete = has_grid and axis.is_shown, not axis.is_shown
    made.majorGridlines = native.axis.ChartLines(_painted(stroke=_GRID)) if has_grid else None
    made.numFmt = data_source.NumFmt("0.0" if axis.limits else "General", False)
    made.majorTickMark = made.minorTickMark = "none"
    made.tickLblPos, made.crosses, made.spPr, made.txPr = "low", "autoZero", _painted(stroke=_AXIS), _font(10)
    if axis.limits:
        made.scaling.min, made.scaling.max = axis.limits
        made.majorUnit = round((axis.limits[1] - axis.limits[0]) / 6, 12)


def native_chart(chart: Chart) -> Any:
    made = native.BarChart(gapWidth=chart.gap) if chart.columns else native.ScatterChart(scatterStyle="lineMarker")
    made.series = [_series(each, chart.columns) for each in chart.series]
    made.title, made.legend, made.graphical_properties = (
        _title(chart.title, 12, bold=True),
        None,
        _painted("FFFFFF", _GRID),
    )
    if any(each.in_legend for each in chart.series):
        others = [legend.LegendEntry(at, True) for at, each in enumerate(chart.series) if not each.in_legend]
        made.legend = legend.Legend("b", others, txPr=_font(10))
    # Without gaps, LibreOffice pads a short series with points at the origin.
    made.visible_cells_only, made.display_blanks = False, "gap"
    made.width, made.height = (pixels * _CM_PER_PIXEL for pixels in chart.size)
    _dress(made.x_axis, chart.x_axis, False, not chart.columns)
    _dress(made.y_axis, chart.y_axis, True, True)
    if not chart.x_axis.is_shown:
        made.y_axis.crosses = "min"
    made.y_axis.crossBetween = "between" if chart.columns else "midCat"
    return made
