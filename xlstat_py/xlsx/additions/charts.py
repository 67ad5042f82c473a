"""Native charts, and the drawing that places them on a sheet."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ...values.cells import Scalar
from ..reading.strings import write_text

Values: TypeAlias = Callable[[str], Sequence[Scalar]]
"""The cells at an address. A chart stores them for viewers that do not calculate."""
CHART_HEIGHT = 432
_EMU_PER_PIXEL = 9525
_INK, _GRID, _AXIS = "323F4B", "E4E7EB", "9AA5B1"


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


class Axis(NamedTuple):
    title: str
    limits: tuple[float, float] | None = None


@dataclass
class Chart:
    """A scatter chart, or with `columns` a column chart."""

    title: str
    x_axis: Axis
    y_axis: Axis
    series: list[Series] = field(default_factory=list)
    columns: bool = False
    row: int = 0
    size: tuple[int, int] = (500, CHART_HEIGHT)
    anchor: tuple[int, int] = (0, 0)
    """The column, and the pixels into it."""


def _escaped(text: str) -> str:
    return write_text(text).decode()


def _solid(color: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{color}"/></a:solidFill>'


def _stroke(color: str, width: int = 9525) -> str:
    return f'<a:ln w="{width}">{_solid(color) if color else "<a:noFill/>"}</a:ln>'


def _font(size: int) -> str:
    font = f'<a:pPr><a:defRPr sz="{size * 100}" b="0">{_solid(_INK)}</a:defRPr></a:pPr>'
    return f"<c:txPr><a:bodyPr/><a:p>{font}</a:p></c:txPr>"


def _title(text: str, size: int, bold: bool = False, turned: bool = False) -> str:
    body = '<a:bodyPr rot="-5400000" vert="horz"/>' if turned else "<a:bodyPr/>"
    run = f'<a:r><a:rPr sz="{size * 100}" b="{bold:d}">{_solid(_INK)}</a:rPr><a:t>{_escaped(text)}</a:t></a:r>'
    return f'<c:title><c:tx><c:rich>{body}<a:p>{run}</a:p></c:rich></c:tx><c:overlay val="0"/></c:title>'


def _reference(kind: str, address: str, values: Values) -> str:
    """`kind` is num or str."""
    cells = values(address)
    points = "".join(
        f'<c:pt idx="{at}"><c:v>{_escaped(str(cell).removesuffix(".0"))}</c:v></c:pt>'
        for at, cell in enumerate(cells)
        if kind == "str" or isinstance(cell, float)
    )
    cache = f'<c:{kind}Cache><c:ptCount val="{len(cells)}"/>{points}</c:{kind}Cache>'
    return f"<c:{kind}Ref><c:f>{_escaped(address)}</c:f>{cache}</c:{kind}Ref>"


def _shown(name: bool) -> str:
    parts = {"LegendKey": False, "Val": False, "CatName": False, "SerName": name, "Percent": False, "BubbleSize": False}
    return "".join(f'<c:show{part} val="{on:d}"/>' for part, on in parts.items())


def _series(index: int, series: Series, columns: bool, values: Values) -> str:
    name = f"<c:tx>{_reference('str', series.name, values)}</c:tx>" if series.name else ""
    head = f'<c:ser><c:idx val="{index}"/><c:order val="{index}"/>{name}'
    x, y = _reference("str" if columns else "num", series.x, values), _reference("num", series.y, values)
    if columns:
        look = f'<c:spPr>{_solid(series.color)}</c:spPr><c:invertIfNegative val="0"/>'
        return f"{head}{look}<c:cat>{x}</c:cat><c:val>{y}</c:val></c:ser>"
    marker = '<c:symbol val="none"/>'
    if series.marker_size:
        dot = f"<c:spPr>{_solid(series.color)}{_stroke('')}</c:spPr>"
        marker = f'<c:symbol val="circle"/><c:size val="{series.marker_size}"/>{dot}'
    label = ""
    if series.label_side:
        last = f'<c:idx val="{len(values(series.y)) - 1}"/>{_font(8)}<c:dLblPos val="{series.label_side}"/>'
        label = f"<c:dLbls><c:dLbl>{last}{_shown(True)}</c:dLbl>{_shown(False)}</c:dLbls>"
    look = f"<c:spPr>{_stroke(series.color * series.line, 15875)}</c:spPr><c:marker>{marker}</c:marker>{label}"
    return f'{head}{look}<c:xVal>{x}</c:xVal><c:yVal>{y}</c:yVal><c:smooth val="0"/></c:ser>'


def _axis(axis: Axis, upright: bool, columns: bool) -> str:
    kind = "catAx" if columns and not upright else "valAx"
    limits = '<c:max val="{1}"/><c:min val="{0}"/>'.format(*axis.limits) if axis.limits else ""
    grid = f"<c:majorGridlines><c:spPr>{_stroke(_GRID)}</c:spPr></c:majorGridlines>" * (kind == "valAx")
    between = f'<c:crossBetween val="{"between" if columns else "midCat"}"/>' * (kind == "valAx")
    step = f'<c:majorUnit val="{(axis.limits[1] - axis.limits[0]) / 6:g}"/>' if axis.limits else ""
    return (
        f'<c:{kind}><c:axId val="{1 + upright}"/><c:scaling><c:orientation val="minMax"/>{limits}</c:scaling>'
        f'<c:delete val="0"/><c:axPos val="{"l" if upright else "b"}"/>{grid}{_title(axis.title, 10, turned=upright)}'
        f'<c:numFmt formatCode="{"0.0" if axis.limits else "General"}" sourceLinked="0"/>'
        '<c:majorTickMark val="none"/><c:minorTickMark val="none"/>'
        f'<c:tickLblPos val="low"/><c:spPr>{_stroke(_AXIS)}</c:spPr>{_font(9)}'
        f'<c:crossAx val="{2 - upright}"/><c:crosses val="autoZero"/>{between}{step}</c:{kind}>'
    )


def _declarations(relationships: str, prefix: str, name: str) -> str:
    """A Strict file has other namespaces, which are told from that of its relationships."""
    base = relationships.replace("officeDocument", "drawingml").removesuffix("relationships")
    return f'xmlns:{prefix}="{base}{name}" xmlns:a="{base}main" xmlns:r="{relationships}"'


def chart_xml(chart: Chart, values: Values, relationships: str) -> bytes:
    series = "".join(_series(index, each, chart.columns, values) for index, each in enumerate(chart.series))
    content, axes = f'<c:varyColors val="0"/>{series}', '<c:axId val="1"/><c:axId val="2"/>'
    if chart.columns:
        layout = '<c:barDir val="col"/><c:grouping val="clustered"/>'
        plot = f'<c:barChart>{layout}{content}<c:gapWidth val="60"/>{axes}</c:barChart>'
    else:
        plot = f'<c:scatterChart><c:scatterStyle val="lineMarker"/>{content}{axes}</c:scatterChart>'
    return (
        f'<c:chartSpace {_declarations(relationships, "c", "chart")}><c:roundedCorners val="0"/><c:chart>'
        f'{_title(chart.title, 12, bold=True)}<c:autoTitleDeleted val="0"/><c:plotArea><c:layout/>{plot}'
        f"{_axis(chart.x_axis, False, chart.columns)}{_axis(chart.y_axis, True, chart.columns)}</c:plotArea>"
        # Without gaps, LibreOffice pads a short series with points at the origin.
        '<c:plotVisOnly val="0"/><c:dispBlanksAs val="gap"/></c:chart>'
        f"<c:spPr>{_solid('FFFFFF')}{_stroke(_GRID)}</c:spPr></c:chartSpace>"
    ).encode()


def drawing_xml(charts: dict[str, Chart], relationships: str) -> bytes:
    """`charts` are keyed by the ids of their relationships."""
    declared, anchors = _declarations(relationships, "c", "chart"), []
    uri = declared.split('"')[1]
    for number, (link_id, chart) in enumerate(charts.items(), 2):
        (col, offset), (width, height) = chart.anchor, chart.size
        title = _escaped(chart.title).replace('"', "&quot;")
        anchors.append(
            f"<xdr:oneCellAnchor><xdr:from><xdr:col>{col}</xdr:col><xdr:colOff>{offset * _EMU_PER_PIXEL}</xdr:colOff>"
            f"<xdr:row>{chart.row}</xdr:row><xdr:rowOff>0</xdr:rowOff></xdr:from>"
            f'<xdr:ext cx="{width * _EMU_PER_PIXEL}" cy="{height * _EMU_PER_PIXEL}"/><xdr:graphicFrame macro="">'
            f'<xdr:nvGraphicFramePr><xdr:cNvPr id="{number}" name="{title}"/><xdr:cNvGraphicFramePr/>'
            '</xdr:nvGraphicFramePr><xdr:xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></xdr:xfrm>'
            f'<a:graphic><a:graphicData uri="{uri}"><c:chart xmlns:c="{uri}" r:id="{link_id}"/></a:graphicData>'
            "</a:graphic></xdr:graphicFrame><xdr:clientData/></xdr:oneCellAnchor>"
        )
    return (
        f"<xdr:wsDr {_declarations(relationships, 'xdr', 'spreadsheetDrawing')}>{''.join(anchors)}</xdr:wsDr>".encode()
    )
