"""A report's chart as DrawingML (ECMA-376 Part 1, 21.2). Elements stand in the order that the schema demands.

openpyxl would spell the same, but importing it and serialising its objects takes a seventh of a short report's time.
"""

from __future__ import annotations

from html import escape

from ...model.document.units import encode_units
from .charts import Axis, Chart, Series

_NAMESPACES = "http://schemas.openxmlformats.org/drawingml/2006"
_INK, _GRID, _AXIS = "323F4B", "E4E7EB", "9AA5B1"
_PARTS_OF_A_LABEL = ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")


def _in(name: str, *content: str) -> str:
    return f"<c:{name}>{''.join(content)}</c:{name}>"


def _set(**values: object) -> str:
    return "".join(f'<c:{name} val="{value}"/>' for name, value in values.items())


def _solid(color: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{color}"/></a:solidFill>' if color else ""


def _painted(fill: str = "", stroke: str = "", width: int = 9525) -> str:
    return _in("spPr", _solid(fill), f'<a:ln w="{width}">{_solid(stroke) or "<a:noFill/>"}</a:ln>')


def _text(size: int, bold: bool = False, turned: bool = False, words: str = "") -> str:
    body = '<a:bodyPr rot="-5400000" vert="horz"/>' if turned else "<a:bodyPr/>"
    letters = f'sz="{size * 100}" b="{bold:d}">{_solid(_INK)}'
    if words:
        run = f"<a:r><a:rPr {letters}</a:rPr><a:t>{escape(encode_units(words))}</a:t></a:r>"
        return _in("rich", body, f"<a:p>{run}</a:p>")
    return _in("txPr", body, f"<a:p><a:pPr><a:defRPr {letters}</a:defRPr></a:pPr></a:p>")


def _cells(name: str, kind: str, address: str) -> str:
    return _in(name, _in(f"{kind}Ref", _in("f", escape(address))))


def _title(words: str, address: str, size: int, bold: bool = False, turned: bool = False) -> str:
    if address:
        return _in("title", _cells("tx", "str", address), _set(overlay=0), _text(size, bold, turned))
    return _in("title", _in("tx", _text(size, bold, turned, words)), _set(overlay=0)) if words else ""


def _label(series: Series) -> str:
    hidden = {f"show{part}": 0 for part in _PARTS_OF_A_LABEL}
    shown = _set(dLblPos=series.label_side, **hidden | {"showSerName": 1})
    return _in("dLbls", _in("dLbl", _set(idx=series.last_point), _text(10), shown), _set(**hidden))


def _series(at: int, series: Series, columns: bool) -> str:
    head = _set(idx=at, order=at) + (_cells("tx", "str", series.name) if series.name else "")
    if columns:
        bars = _cells("cat", "str", series.x), _cells("val", "num", series.y)
        return _in("ser", head, _painted(series.color), _set(invertIfNegative=0), *bars)
    marker = _set(symbol="circle", size=series.marker_size) + _painted(series.color)
    return _in(
        "ser",
        head,
        _painted(stroke=series.color * series.line, width=15875),
        _in("marker", marker if series.marker_size else _set(symbol="none")),
        _label(series) if series.label_side else "",
        _cells("xVal", "num", series.x),
        _cells("yVal", "num", series.y),
        _set(smooth=0),
    )


def _axis(chart: Chart, axis: Axis, upright: bool) -> str:
    is_numeric, (low, high) = upright or not chart.columns, axis.limits or (0, 0)
    return _in(
        "valAx" if is_numeric else "catAx",
        _set(axId=1 + upright),
        _in("scaling", _set(orientation="minMax"), _set(max=high, min=low) if axis.limits else ""),
        _set(delete=int(not axis.is_shown), axPos="l" if upright else "b"),
        _in("majorGridlines", _painted(stroke=_GRID)) if is_numeric and axis.is_shown else "",
        _title(axis.title, axis.live_title, 10, turned=upright),
        f'<c:numFmt formatCode="{"0.0" if axis.limits else "General"}" sourceLinked="0"/>',
        _set(majorTickMark="none", minorTickMark="none", tickLblPos="low"),
        _painted(stroke=_AXIS),
        _text(10),
        _set(crossAx=2 - upright, crosses="autoZero" if chart.x_axis.is_shown else "min"),
        _set(crossBetween="between" if chart.columns else "midCat") if is_numeric else _set(lblOffset=100),
        _set(majorUnit=round((high - low) / axis.steps, 12)) if axis.limits else "",
    )


def _legend(chart: Chart) -> str:
    others = [_in("legendEntry", _set(idx=at, delete=1)) for at, each in enumerate(chart.series) if not each.in_legend]
    if len(others) == len(chart.series):
        return ""
    return _in("legend", _set(legendPos="b"), *others, _set(overlay=0), _text(10))


def chart_xml(chart: Chart) -> str:
    series = _set(varyColors=0) + "".join(_series(at, each, chart.columns) for at, each in enumerate(chart.series))
    axes = _set(axId=1) + _set(axId=2)
    if chart.columns:
        plot = _in("barChart", _set(barDir="col", grouping="clustered"), series, _set(gapWidth=chart.gap), axes)
    else:
        plot = _in("scatterChart", _set(scatterStyle="lineMarker"), series, axes)
    body = _in(
        "chart",
        _title(chart.title, chart.live_title, 12, bold=True),
        _in("plotArea", plot, _axis(chart, chart.x_axis, False), _axis(chart, chart.y_axis, True)),
        _legend(chart),
        # Without gaps, LibreOffice pads a short series with points at the origin.
        _set(plotVisOnly=0, dispBlanksAs="gap"),
    )
    declared = f'xmlns:c="{_NAMESPACES}/chart" xmlns:a="{_NAMESPACES}/main"'
    return f"<c:chartSpace {declared}>{_set(roundedCorners=0)}{body}{_painted('FFFFFF', _GRID)}</c:chartSpace>"
