"""An error that Excel describes in its rich values."""

import pytest

import xlstat_py as xl
from tests.packages import MAIN, package

RICH = "http://schemas.microsoft.com/office/spreadsheetml/2017/richdata"


@pytest.mark.parametrize("fallback", ["", '<fb t="e">#NAME?</fb>'])
def test_it_is_not_taken_for_a_picture(fallback):
    metadata = (
        f'<metadata xmlns="{MAIN}"><futureMetadata name="XLRICHVALUE"><bk><extLst><ext><rvb xmlns="{RICH}" i="0"/>'
        '</ext></extLst></bk></futureMetadata><valueMetadata><bk><rc t="1" v="0"/></bk></valueMetadata></metadata>'
    )
    structures = f'<rvStructures xmlns="{RICH}"><s t="_error"><k n="errorType"/><k n="subType"/></s></rvStructures>'
    related = [
        ("sheetMetadata", "metadata.xml", metadata),
        ("rdRichValueStructure", "structures.xml", structures),
        ("rdRichValue", "values.xml", f'<rvData xmlns="{RICH}"><rv s="0">{fallback}<v>4</v><v>1</v></rv></rvData>'),
    ]
    row = '<row r="1"><c r="A1" t="e" vm="1"><f>Missing+1</f><v>#NAME?</v></c></row>'
    result = xl.check(package(row, related=related))
    assert (result.matched, result.not_checked) == (1, 0)
