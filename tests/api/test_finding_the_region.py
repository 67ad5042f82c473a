"""Which region a workbook is calculated in, and what its user hears of that."""

import io
import json
import pickle
import subprocess
import sys
import warnings

import openpyxl
import pytest
from openpyxl.chart import LineChart, Reference
from openpyxl.chart.data_source import StrData, StrRef, StrVal
from openpyxl.chart.series import SeriesLabel

import xlstat_py as xl
from tests.packages import OFFICE, PACKAGE, package, rows, unzipped, zipped
from tests.support import audit_findings, run

pytestmark = pytest.mark.filterwarnings("error::xlstat_py.RegionWarning")


def saved_by(heading, **cells):
    """A workbook from an Excel with this word for "Worksheets"."""
    links = (
        f'<Relationships xmlns="{PACKAGE}/relationships">'
        f'<Relationship Id="a" Type="{OFFICE}/officeDocument" Target="xl/workbook.xml"/>'
        f'<Relationship Id="b" Type="{OFFICE}/extended-properties" Target="docProps/app.xml"/></Relationships>'
    )
    app = f'<Properties xmlns="urn:x"><HeadingPairs><lpstr>{heading}</lpstr></HeadingPairs></Properties>'
    return package(rows(**cells), parts={"_rels/.rels": links, "docProps/app.xml": app})


COMMA = saved_by("Worksheets", A1=2.5, B1=("2,5 kg", 'A1&" kg"'))


@pytest.mark.parametrize(
    ("heading", "cells", "region", "note"),
    [
        ("Листы", {"A1": (90, 'VALUE("90,0")')}, "ru-RU", "the language of the Excel"),
        ("Листы", {"A1": ("1.5", 'B1&""'), "B1": 1.5}, "ru-RU", "decimal point"),
        ("Hojas de cálculo", {"A1": 750, "A2": 2500, "B1": (3250, 'SUMIF(A1:A2,">2,000")')}, "es-ES", "comma"),
        ("Hojas de cálculo", {"A1": 750, "A2": 2500, "B1": (2500, 'SUMIF(A1:A2,">2,000")')}, "es-MX", "point"),
        ("Worksheets", {"A1": ("abril", 'TEXT(42826,"mmmm")'), "A2": ("ter", 'TEXT(43746,"ddd")')}, "pt-BR", "S!A2"),
        ("Worksheets", {"A1": "2/3/2023", "B1": (3, "MONTH(A1)")}, "en-US", "day first"),
        ("Worksheets", {"A1": "Mar-15", "B1": (2015, "YEAR(A1)")}, "en-US", "day first"),
        ("Worksheets", {"A1": "March 15, 2024", "B1": (False, "ISNUMBER(A1+0)")}, "en-GB", "S!B1"),
        ("Worksheets", {"A1": "$1", "B1": (False, "ISNUMBER(A1+0)")}, "en-GB", "S!B1"),
        # As stored in 960Subhamsingh/Excel.
        (
            "Worksheets",
            {"A1": (45170, 'DATEVALUE("01-09-2023")'), "A2": (45170, 'DATEVALUE("Sept 1, 2023")')},
            "en-US",
            "day first",
        ),
        ("Worksheets", {"A1": ("JJJJ", 'TEXT(1,"JJJJ")'), "A2": ("гг", 'TEXT(1,"гг")')}, "en-US", "S!A2"),
        ("Worksheets", {"A1": (1, "MAX(0.5,1)"), "B1": ("=MAX(0,5;1)", "FORMULATEXT(A1)")}, "en-US", "comma"),
        ("Çalışma Sayfaları", {"A1": "AYI", "A2": "ayı", "B1": (1, "MATCH(A2,A1:A2,0)")}, "tr-TR", "the language"),
        ("工作表", {"A1": ("周一", 'TEXT(45292,"aaa")')}, "zh-CN", "the language of the Excel"),
        ("工作表", {"A1": ("一", 'TEXT(45292,"aaa")')}, "zh-CN", "the result stored in S!A1"),
        ("", {"A1": ("화", 'TEXT(40603,"aaa")')}, "ko-KR", "the result stored in S!A1"),
        ("", {"A1": ("WAHR", 'B1&""'), "B1": True}, "de-DE", "the result stored in S!A1"),
    ],
)
def test_stored_results_come_before_the_language(heading, cells, region, note):
    result = xl.check(saved_by(heading, **cells))
    assert (result.ok, result.region) == (True, region)
    assert note in str(result).splitlines()[-1]


def test_one_telling_row_among_many_is_found():
    cells = {f"A{row}": row for row in range(1, 200)} | {f"B{row}": (2 * row, f"A{row}*2") for row in range(1, 200)}
    assert xl.check(saved_by("Worksheets", **cells | {"A77": "1,5", "B77": (3, "A77*2")})).ok


def test_a_given_region_wins():
    assert xl.load(COMMA, region="en-GB")["B1"] == "2.5 kg"
    for source in (COMMA, xl.load(COMMA)):
        result = xl.check(source, region="en-US")
        assert (result.differing, result.region_note.endswith("because it was given.")) == (1, True)


def test_edits_made_first_do_not_change_the_region():
    book = xl.load(COMMA)
    book["A1"] = 7.25
    assert book.copy()["B1"] == pickle.loads(pickle.dumps(book))["B1"] == "7,25 kg"
    book["B1"] = '="x"&A1'
    assert book["B1"] == "x7,25"
    book = xl.load(COMMA)
    book.insert_rows("S!1:2")
    assert book["B3"] == "2,5 kg"


def test_workbooks_of_two_regions_share_nothing():
    data = saved_by("", A1="1,234", B1=(None, 'COUNTIF(A1,"1234")&" "&TEXT(1234.5,"0,0")'))
    assert [xl.load(data, region=tag)["B1"] for tag in ("en-US", "de-DE", "en-US")] == [
        "1 1,235",
        "0 1234,5",
        "1 1,235",
    ]


def test_what_we_save_is_read_in_the_same_region():
    book = xl.Workbook(region="de-DE")
    book.add_sheet("S")
    book["A1"] = 1.5
    once = book.to_bytes()
    twice = xl.load(once).to_bytes()
    assert xl.load(twice).evaluate('=A1&TEXT(45356," MMMM")') == "1,5 März"
    assert not audit_findings(twice)
    assert xl.load(xl.load(twice, region="en-GB").to_bytes()).evaluate("=DOLLAR(A1)") == "£1.50"
    assert xl.load(xl.load(COMMA).to_bytes()).evaluate("=0.5&TRUE") == "0,5TRUE"


@pytest.mark.parametrize(("old", "new"), [(b'appName="xlstat"', b'appName="xl"'), (b"cp1252", b"rot13")])
def test_a_saved_region_is_void_after_another_program_or_damage(old, new):
    parts = unzipped(xl.load(saved_by("Worksheets", A1=1), region="de-DE").to_bytes())
    assert old in parts["xl/workbook.xml"]
    data = zipped(parts | {"xl/workbook.xml": parts["xl/workbook.xml"].replace(old, new)})
    assert xl.load(xl.load(data).to_bytes()).evaluate('=0.5&""') == "0.5"


@pytest.mark.parametrize(
    ("heading", "value", "formula", "words"),
    [
        ("Worksheets", "2/3/2023", "MONTH(A1)", "S!B1: '2/3/2023' was read as in en-US .* --day-first"),
        ("Worksheets", "2,5", "A1*2", "S!B1: '2,5' was read .* decimal comma; give --region"),
        ("Worksheets", 1, 'TEXT(A1,"dd/mm/aaaa")', "S!B1: .* letters"),
        ("Hojas de cálculo", 2.5, 'A1&""', "S!B1: it was calculated as in es-ES"),
    ],
)
def test_a_guess_names_the_cell_and_the_option(heading, value, formula, words):
    data = saved_by(heading, A1=value, B1=(None, formula))
    with pytest.warns(xl.RegionWarning, match=words) as heard:
        (book := xl.load(data)).calculate()
        book.recalculate()
    assert len(heard) == 1
    assert not xl.load(data, region="pt-BR").calculate()


def test_no_warning_where_the_result_is_excels_or_plain_english():
    book = xl.load(saved_by("Worksheets", A1="1,2", A2=2.5, B1=(0, 'COUNTIF(A1,"x")'), B2=(None, 'A2&"1.5"*2')))
    assert book["B1:B2"] == [[0], ["2.53"]]


def test_a_guess_does_not_fail_a_command(tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(saved_by("Worksheets", A1="2/3/2023", B1=(None, "MONTH(A1)")))
    with pytest.warns(xl.RegionWarning):
        assert run("recalc", path, "--in-place").exit_code == 0
    with warnings.catch_warnings(action="always"):
        result = run("eval", "=DAY(A1)", "--book", path)
    assert (result.exit_code, result.stdout, "--region" in result.stderr) == (0, "3\n", True)


def test_english_and_indifferent_workbooks_load_no_babel(tmp_path):
    plain = saved_by("Листы", A1="Item 12", B1=(1, 'COUNTIF(A1,"Item 12")'), C1=("7x\n", 'TEXT(7,"0")&"x"&CHAR(10)'))
    english = saved_by("Worksheets", A1=2.5, B1=("2.5 Jan", 'A1&TEXT(A1," mmm")'))
    (tmp_path / "plain.xlsx").write_bytes(plain)
    (tmp_path / "english.xlsx").write_bytes(english)
    script = """import sys, xlstat_py as xl
print(xl.check(sys.argv[1] + "/plain.xlsx").region, "xlstat_py.api.regions.finding" in sys.modules)
print(xl.check(sys.argv[1] + "/english.xlsx").region, "babel" in sys.modules)"""
    printed = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True, check=True)
    assert printed.stdout.split() == ["None", "False", "en-US", "False"]


def test_set_is_typed_in_a_given_region_only(tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(COMMA)

    def after(*options):
        return run("eval", "=B1", "--book", path, *options)

    assert after("--set", "A1=3.5").stdout == "3,5 kg\n"
    assert after("--set", "A1=1.234,5", "--region", "de-DE").stdout == "1234,5 kg\n"
    assert after("--set", "A1=5.3.2024", "--region", "de-DE").stdout == "45356 kg\n"
    assert after("--set", "A1=wahr", "--region", "de-DE").stdout == "WAHR kg\n"
    refused = after("--set", "A1=3.5", "--region", "de-DE")
    assert (refused.exit_code, "write 3,5" in refused.stderr) == (2, True)
    assert json.loads(run("check", path, "--region", "fr", "--json").stdout)["region"] == "fr-FR"


def test_cells_are_shown_in_the_region_although_their_codes_are_english():
    book = xl.Workbook(region="de-DE")
    book.add_sheet("S")
    book["A1:E1"] = [[1234.5, 45356, 45356, 0.25, True]]
    for ref, code in {"A1": "#,##0.00", "B1": "m/d/yyyy", "C1": "dddd\\ d\\/m"}.items():
        book.format(ref, number=code)
    assert book.text("A1:E1") == [["1.234,50", "05.03.2024", "Dienstag 5/3", "0,25", "WAHR"]]


@pytest.mark.parametrize(
    ("cached", "expected"), [("p = 0.7", "p = 0.7"), ("p = 0,7", "p = 0,7"), ("p = 1.234 on 01.02.2027", "p = 0,7")]
)
def test_a_chart_shows_the_decimal_mark_where_results_were_dropped(cached, expected):
    made, file = openpyxl.Workbook(), io.BytesIO()
    made.active.append([0.7, '="p = "&A1'])
    chart = LineChart()
    chart.add_data(Reference(made.active, 1, 1))
    cache = StrData(1, [StrVal(0, cached)])
    chart.series[0].tx = SeriesLabel(StrRef("Sheet!$B$1", cache))
    made.active.add_chart(chart, "D1")
    made.save(file)
    heading = "<HeadingPairs><lpstr>Листы</lpstr></HeadingPairs></Properties>"
    parts = unzipped(file.getvalue())
    parts["docProps/app.xml"] = parts["docProps/app.xml"].replace(b"</Properties>", heading.encode())
    assert xl.load(zipped(parts))["B1"] == expected
