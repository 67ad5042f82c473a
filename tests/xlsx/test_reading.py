import contextlib
import io
import random
import re
import tracemalloc
import zipfile

import openpyxl
import pytest
import xlsxwriter

import xlstat_py as xl
from tests.packages import MAIN, OFFICE, package, read_back, relationships, rows, unzipped, worksheet, zipped
from tests.support import DIV0
from xlstat_py.xlsx import package as container
from xlstat_py.xlsx.reading import strings


def test_strict_ooxml_and_unusual_part_names():
    strict = {
        MAIN: "http://purl.oclc.org/ooxml/spreadsheetml/main",
        OFFICE: "http://purl.oclc.org/ooxml/officeDocument/relationships",
    }
    parts = {}
    for name, content in unzipped(package(rows(A1=2, B1=(0, "A1*2")))).items():
        text = content.decode().replace("worksheets/sheet1.xml", "My%20Tab.xml")
        parts[name.replace("worksheets/sheet1.xml", "my tab.XML")] = re.sub(
            "|".join(strict), lambda m: strict[m[0]], text
        )
    book = xl.load(zipped(parts))
    book.add_sheet("New")
    book["New!A1"] = "=S!B1*{1,2}"
    assert xl.load(book.to_bytes())["New!A1:B1"] == [[4, 8]]
    assert not any(MAIN.encode() in content for content in unzipped(book.to_bytes()).values())


def test_zip64():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in unzipped(package(rows(A1=(0, "1+1")))).items():
            with archive.open(name, "w", force_zip64=True) as member:
                member.write(content)
    assert read_back(xl.load(data.getvalue()).to_bytes()) == {"A1": 2}


def test_escaped_code_units_are_decoded_once_and_written_back():
    book = xl.load(package(rows(A1="a_x000D_b_x005F_x000D_", B1=(0, "A1&_xlfn.UNICHAR(1)"), C1=(0, "LEN(A1)"))))
    assert book["A1:C1"] == [["a\rb_x000D_", "a\rb_x000D_\x01", 10]]
    assert xl.check(book.to_bytes()).matched == 2
    assert xl.load(package(rows(A1=(0, '"_x636E_"'))))["A1"] == "据"


@pytest.mark.parametrize("whole_tree_bytes", [0, 1 << 20])
def test_shared_strings_as_a_tree_or_a_stream(whole_tree_bytes, monkeypatch):
    monkeypatch.setattr(strings, "_WHOLE_TREE_BYTES", whole_tree_bytes)
    items = "<si><t>a_x0009_</t></si><si><t/></si><si><r><t>b</t></r><r><t>c</t></r><rPh><t>no</t></rPh></si>"
    cells = "".join(f'<c t="s"><v>{index}</v></c>' for index in range(3))
    data = package(f"<row>{cells}</row>", related=[("sharedStrings", "s.xml", f'<sst xmlns="{MAIN}">{items}</sst>')])
    assert xl.load(data)["A1:C1"] == [["a\t", "", "bc"]]


@pytest.mark.parametrize("ref", ["A1", "A0", "A:C", "A1:", "A1:XFE9999999", ""])
def test_a_wrong_dimension_or_a_loose_range_does_no_harm(ref):
    tail = f'<autoFilter ref="{ref}"><filterColumn><filters/></filterColumn></autoFilter>'
    book = xl.load(package(worksheet(rows(A1=1), tail).replace("<sheetData>", f'<dimension ref="{ref}"/><sheetData>')))
    book["D4"] = "=A1+1"
    assert xl.load(book.to_bytes())["D4"] == 2


def test_iso_dates():
    texts = ["2024-01-01", "2024-01-01T06:00:00Z", "2024-01-01T12:00:00.000", "18:00:00"]
    cells = "".join(f'<c t="d"><v>{text}</v></c>' for text in texts)
    assert xl.load(package(f"<row>{cells}</row>"))["A1:D1"] == [[45292, 45292.25, 45292.5, 0.75]]


def test_parts_that_are_mentioned_but_missing():
    """R's openxlsx declares a drawing for each sheet, and writes none."""
    parts = unzipped(
        package(rows(A1="x", B1="y", A2=1, B2=2, A3=2, B3=5, A4=4, B4=6), related=[("sharedStrings", "s.xml", "")])
    )
    del parts["xl/s.xml"]
    drawing = '<Override PartName="/xl/drawings/drawing1.xml" ContentType="application/xml"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].decode().replace("</Types>", drawing)
    parts["xl/worksheets/_rels/sheet1.xml.rels"] = relationships(("drawing", "../drawings/drawing2.xml"))
    saved = unzipped(xl.report(zipped(parts), only="correlation").data)
    declared = re.findall(rb'PartName="([^"]*)"', saved["[Content_Types].xml"])
    assert len(declared) == len(set(declared))
    assert [name for name in saved if re.fullmatch(r"xl/drawings/\w+\.xml", name)] == [
        f"xl/drawings/drawing{number}.xml" for number in (3, 4)
    ]
    assert saved["xl/_rels/workbook.xml.rels"].count(b"/sharedStrings") == 1 and b"<si>" in saved["xl/s.xml"]


def test_a_template_saves_as_itself_or_as_a_workbook(tmp_path):
    template = openpyxl.Workbook()
    template.template = True
    for name, kind in (("book.xlsx", b"sheet.main"), ("book.xltx", b"template.main")):
        xl.load(template).save(tmp_path / name)
        assert kind in unzipped((tmp_path / name).read_bytes())["[Content_Types].xml"]
    with pytest.raises(xl.InputError, match=r"an \.xltx file"):
        xl.load(template).save(tmp_path / "book.xlsm")


def test_a_lone_cell_in_the_last_corner_takes_little_memory():
    data = package(rows(A1=1, B1=(0, "SUM(XFD:XFD,A:A)"), XFD1048576=2))
    tracemalloc.start()
    assert xl.load(xl.load(data).to_bytes())["B1"] == 3
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6


def test_workbooks_from_libraries():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as written:
        written.add_chartsheet("Chart").set_chart(chart := written.add_chart({"type": "line"}))
        sheet = written.add_worksheet("S")
        sheet.write_column("A1", [1, 2, "x", "=A1/0"])
        sheet.write_dynamic_array_formula("B1", "=A1:A2*2")
        chart.add_series({"values": "=S!$A$1:$A$2"})
        written.define_name("S!Local", "=S!$A$2")
    book = xl.load(data.getvalue())
    assert [book["S!A3:A4"], book["S!B1:B2"], book["S!Local"]] == [[["x"], [DIV0]], [[2], [4]], 2]
    in_memory = openpyxl.Workbook()
    in_memory.active.append([3, "y", "=A1*2&B1"])
    assert xl.load(in_memory)["C1"] == "6y"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<row r="1"><c r="A1"><v>1</c></row>', "not well-formed"),
        ('<row r="1"><c r="A1"><v>1</v></c>', "not well-formed"),
        ('<row r="1"><c r="B1"><v>1,5</v></c></row>', "cell B1: '1,5' is not a number"),
        ('<row r="1"><c r="A1" t="s"><v>3</v></c></row>', "cell A1: its text is missing"),
        ('<row r="1"><c r="A1" t="str"><v>a &nbsp; b</v></c></row>', "cell A1: .* not well-formed"),
        ('<row r="1"><c r="A1"><f>1</f></c><c r="B1"><f>A1&2</f></c></row>', "cell B1: its formula is not well-formed"),
        ('<row r="1"><c r="XFE1"><v>1</v></c></row>', "not a cell address"),
        ('<row r="1"><c r="A1"><f t="array" ref="A1:XFD1048576">1</f></c></row>', "more than"),
    ],
)
def test_a_broken_sheet_is_refused(body, cause):
    with pytest.raises(xl.InputError, match=f"sheet 'S': .*{cause}"):
        xl.load(package(body))


def test_entities_are_never_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("7")
    xml = f'<!DOCTYPE worksheet [<!ENTITY e SYSTEM "{secret.as_uri()}">]>' + worksheet("<row><c><v>&e;</v></c></row>")
    with pytest.raises(xl.InputError, match="document type"):
        xl.load(package(xml))


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(container, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(xl.InputError, match="unpacks to more than"):
        xl.load(package(rows(A1="x" * 2000)))


def test_a_damaged_zip_is_refused_or_read_whole():
    rng, data = random.Random(0), package(rows(A1=1, B1=(0, "A1+1")))
    for _ in range(400):
        at = rng.randrange(len(data))
        with contextlib.suppress(xl.InputError):
            book = xl.load(data[:at] + bytes([rng.randrange(256)]) + data[at + 1 :])
            assert book["B1"] == 2
            book.to_bytes()


def test_a_style_after_the_type_is_found():
    styles = f'<styleSheet xmlns="{MAIN}"><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>'
    cells = '<row r="1"><c r="A1" t="n" s="1"><v>36526</v></c></row>'
    assert str(xl.load(package(cells, related=[("styles", "styles.xml", styles)]))["A1"]) == "2000-01-01"
