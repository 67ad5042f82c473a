"""What must hold for any bytes that are given as a worksheet. lxml says what they mean."""

import re
import warnings

from lxml import etree
from openpyxl.utils.cell import coordinate_to_tuple

import xlstat_py as xl
from tests.packages import MAIN, package, unzipped

PIECES = [
    *["<row>", '<row r="9">', "</row>", "<c>", '<c r="B9">', "</c>", "<v>", "</v>", "<v/>", "<f>", "</f>", "<f/>"],
    *["<is>", "</is>", "<t>", "</t>", "<r>", "</r>", "<!--", "-->", "<![CDATA[", "]]>", "<?a ", "?>", "</sheetData>"],
    *[' r="1"', ' s="0"', ' t="s"', ' t="str"', ' t="b"', ' t="e"', ' t="d"', ' t="inlineStr"', ' t="shared"'],
    *[' t="array"', ' si="0"', ' ref="A1:B2"', ' cm="1"', ' vm="1"', ' hidden="1"', ' a:b="1"', ' xmlns="urn:a"'],
    *["&amp;", "&#10;", "&#0;", "&a;", "_x000D_", "\ufffe", "1e5", "inf", "1_0", *"<>/\"'=& \t\r\n:.-09AZ数"],
]
_HEAD = f'<worksheet xmlns="{MAIN}" xmlns:x14ac="urn:x14ac"><dimension ref="A1"/><sheetData>'
_TAIL = "</sheetData></worksheet>"
SAMPLES = [
    '<row r="1" spans="1:3" x14ac:dyDescent="0.25"><c r="A1"><v>1.5</v></c><c r="B1" s="0" t="s"><v>1</v></c>'
    '<c r="C1" t="b"><v>1</v></c></row><row r="2"/>',
    '<row r="1"><c r="A1" t="inlineStr"><is><t>a &lt; b</t></is></c><c r="B1" t="e"><v>#N/A</v></c><c r="C1"/></row>',
    '<row r="1"><c r="A1"><f t="shared" ref="A1:A2" si="0">B1+1</f><v>0</v></c><c r="B1"><v>2</v></c></row>'
    '<row r="2"><c r="A2"><f t="shared" si="0"/><v>0</v></c></row>',
    '<row r="3"><c r="A3" t="str"><f>"a"&amp;1</f><v>b</v></c><c r="B3"><f t="array" ref="B3:C3">{1,2}</f></c></row>',
    '<row>\n <c t="inlineStr"><is><r><t>a</t></r><r><t xml:space="preserve"> b</t></r></is></c><c><v>2</v></c></row>',
]
_SHARED = ["first", "second"]
_STRINGS = f'<sst xmlns="{MAIN}">{"".join(f"<si><t>{text}</t></si>" for text in _SHARED)}</sst>'
_NUMBER = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*", re.ASCII)


def _constant(cell):
    """The value of a cell, or ... where the format leaves it open or other tests judge it."""
    kind, text = cell.get("t") or "n", cell.findtext("{*}v")
    if cell.find("{*}is") is not None:
        text = "".join(run.text or "" for run in cell.xpath("*/*[local-name()='t'] | */*[local-name()='r']/*"))
        return text if kind == "inlineStr" and "_x" not in text and len(cell) == 1 else ...
    if not text:
        return None if kind == "n" else ...
    if kind == "str":
        return ... if "_x" in text else text
    if kind == "s":
        return _SHARED[int(float(text))]
    if kind == "n":
        if text.strip().lower().lstrip("+-") in ("inf", "infinity", "nan", "true", "false"):
            return ...
        assert _NUMBER.fullmatch(text), f"{text!r} was taken for a number"
        return float(text) if 1e-300 < abs(float(text)) < 1e300 else ...
    return {"0": False, "1": True}.get(text, ...) if kind == "b" else ...


def _cells(root):
    """Each cell by its row and column, which count from 1."""
    found, row = {}, 0
    for element in root.iterfind("{*}sheetData/{*}row"):
        row, col = int(element.get("r", row + 1)), 0
        for cell in element.iterfind("{*}c"):
            place = coordinate_to_tuple(cell.get("r").strip().replace("$", "")) if cell.get("r") else (row, col + 1)
            assert place not in found, "two cells share an address"
            found[place], col = cell, place[1]
    return found


def _constants(root):
    cells = _cells(root)
    if root.xpath("//*[local-name()='f'][@t='array' or @t='dataTable']"):
        return {}
    values = {place: _constant(cell) for place, cell in cells.items() if cell.find("{*}f") is None}
    return {place: value for place, value in values.items() if value is not ...}


def _formulas(root):
    return {place: text for place, cell in _cells(root).items() if (text := cell.findtext("{*}f"))}


def _tree(xml):
    return etree.fromstring(xml, etree.XMLParser(remove_comments=True, remove_pis=True))


def check(body):
    """They are refused, or read as lxml reads them and saved whole. What lxml refuses is always refused."""
    xml = _HEAD.encode() + body + _TAIL.encode()
    try:
        book = xl.load(package(xml, related=[("sharedStrings", "sharedStrings.xml", _STRINGS)]))
    except xl.InputError:
        return
    root = _tree(xml)
    with warnings.catch_warnings(action="ignore", category=xl.UncalculatedWarning):
        assert not [cell.reason for cell in book.calculate() if "fault" in cell.reason]
        for (row, col), value in _constants(root).items():
            found = book.evaluate(f"=LET(c,INDEX(A:XFD,{row},{col}),IF(ISBLANK(c),#NULL!,c))")
            assert found == (xl.ExcelError.NULL if value is None else value), (row, col)
        saved = _tree(unzipped(book.to_bytes())["xl/worksheets/sheet1.xml"])
    assert _constants(saved).items() >= _constants(root).items()
    assert _formulas(saved) == _formulas(root)
