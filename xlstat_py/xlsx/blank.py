"""The package of a new workbook."""

from __future__ import annotations

import io
from functools import cache

from ..model.document.parts import CONTENT_TYPES, SPREADSHEET_TYPE
from ..model.styles import DEFAULT_STYLES

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_COLOURS = "000000 FFFFFF 44546A E7E6E6 4472C4 ED7D31 A5A5A5 FFC000 5B9BD5 70AD47 0563C1 954F72"
_THEME_TYPE = "application/vnd.openxmlformats-officedocument.theme+xml"


def _relationships(**targets: str) -> str:
    links = [
        f'<Relationship Id="rId{n}" Type="{_OFFICE}/{k}" Target="{targets[k]}"/>' for n, k in enumerate(targets, 1)
    ]
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(links)}</Relationships>'


def _theme() -> str:
    """The least that the schema allows."""
    roles = ["dk1", "lt1", "dk2", "lt2", *[f"accent{number}" for number in range(1, 7)], "hlink", "folHlink"]
    colours = "".join(
        f'<{role}><srgbClr val="{rgb}"/></{role}>' for role, rgb in zip(roles, _COLOURS.split(), strict=True)
    )
    font = '<latin typeface="Calibri"/><ea typeface=""/><cs typeface=""/>'
    fill = '<solidFill><schemeClr val="phClr"/></solidFill>'
    return (
        '<theme xmlns="http://schemas.openxmlformats.org/drawingml/2006/main" name="Plain"><themeElements>'
        f'<clrScheme name="Plain">{colours}</clrScheme>'
        f'<fontScheme name="Plain"><majorFont>{font}</majorFont><minorFont>{font}</minorFont></fontScheme>'
        f'<fmtScheme name="Plain"><fillStyleLst>{fill * 3}</fillStyleLst>'
        f"<lnStyleLst>{f'<ln>{fill}</ln>' * 3}</lnStyleLst>"
        f"<effectStyleLst>{'<effectStyle><effectLst/></effectStyle>' * 3}</effectStyleLst>"
        f"<bgFillStyleLst>{fill * 3}</bgFillStyleLst></fmtScheme></themeElements></theme>"
    )


@cache
def blank_package() -> bytes:
    """It has no sheets yet."""
    import zipfile

    parts = {
        CONTENT_TYPES: f'<Types xmlns="{_PACKAGE}/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{SPREADSHEET_TYPE.format("sheet.main")}"/>'
        f'<Override PartName="/xl/theme/theme1.xml" ContentType="{_THEME_TYPE}"/>'
        f'<Override PartName="/xl/styles.xml" ContentType="{SPREADSHEET_TYPE.format("styles")}"/></Types>',
        "_rels/.rels": _relationships(officeDocument="xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": _relationships(styles="styles.xml", theme="theme/theme1.xml"),
        "xl/theme/theme1.xml": _theme(),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_OFFICE}">'
        "<bookViews><workbookView/></bookViews><sheets/></workbook>",
        "xl/styles.xml": f'<styleSheet xmlns="{_MAIN}">{DEFAULT_STYLES}</styleSheet>',
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(zipfile.ZipInfo(name), f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}')
    return data.getvalue()
