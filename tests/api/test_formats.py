"""Formats and charts, as an independent reader finds them."""

import io
import re
from datetime import date, datetime, time, timedelta

import numpy as np
import openpyxl
import pandas
import pytest
import xlsxwriter
from openpyxl import chart as charts
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

import xlstat_py as xl
from tests.packages import package, unzipped
from tests.support import LOAN, SHARED, audit_findings, book_with, needs_shared, run


def opened(book, sheet="S"):
    return openpyxl.load_workbook(io.BytesIO(book.to_bytes()))[sheet]


@pytest.fixture
def styled():
    """Column B is in percent and row 3 is bold. A1 has text in two fonts."""
    made = xlsxwriter.Workbook(data := io.BytesIO())
    sheet, bold = made.add_worksheet("S"), made.add_format({"bold": True, "font_name": "Arial", "font_size": 14})
    sheet.set_column("B:B", 20, made.add_format({"num_format": "0.0%"}))
    sheet.set_row(2, 30, bold)
    sheet.write_rich_string("A1", "plain ", bold, "loud")
    sheet.write("A2", "plain loud")
    sheet.write_formula("C1", "=1+1", None, 2)
    made.close()
    return xl.load(data.getvalue())


def test_a_new_cell_takes_its_rows_or_columns_format(styled):
    styled["B2:B3"], styled["B9"], styled["A7"] = 0.5, 0.25, "=SEQUENCE(1,2)"
    sheet = opened(styled)
    assert [sheet[ref].number_format for ref in ("B2", "B9", "B7", "A7")] == ["0.0%"] * 3 + ["General"]
    assert sheet["B3"].font.b and styled.text("B9") == "25.0%"


MOMENTS = [
    date(2027, 1, 31),
    datetime(2027, 1, 31),
    datetime(2027, 1, 31, 9, 30, 15, 250000),
    time(9, 30),
    time(0),
    timedelta(hours=36),
    timedelta(minutes=5),
]


@pytest.mark.parametrize("value", MOMENTS, ids=str)
def test_a_date_or_a_time_reads_back_as_it_was_set(value):
    book = book_with(A1=value, B1=[1, value, "x"])
    for each in (book, xl.load(book.to_bytes())):
        assert [(type(found), found) for found in (each["A1"], each["B2"])] == [(type(value), value)] * 2
        assert each["B1"] == 1


def test_dates_in_arrays_and_frames_get_a_format_and_other_formats_stay(styled):
    styled["D5"] = pandas.DataFrame({"when": pandas.to_datetime(["2027-01-31 09:00", None]), "n": [1, 2]})
    styled["F5"], styled["B5"] = np.array(["2027-01-31"], "datetime64[D]"), date(2027, 1, 31)
    assert styled.text("D5:F6") == [["2027-01-31 09:00:00", "1", "2027-01-31"], ["", "2", ""]]
    sheet = opened(styled)
    assert sheet["B5"].number_format == "0.0%" and sheet.column_dimensions["D"].width > len("2027-01-31 09:00:00")


def test_format_changes_only_what_it_is_given(styled):
    line, yellow = Border(top=Side("thin")), PatternFill("solid", "FFFFFF00")
    styled.format("A2:C3", font=Font(italic=True), fill=yellow, border=line, alignment=Alignment("center"), width=14)
    styled.format("C1", number="0.00")
    sheet = opened(styled)
    assert [(cell.font.name, cell.font.sz, cell.font.i) for cell in sheet["C"][1:]] == [
        ("Calibri", 11, True),
        ("Arial", 14, True),
    ]
    cell = sheet["B2"]
    assert (cell.number_format, cell.fill.fgColor.rgb, cell.border.top.style) == ("0.0%", "FFFFFF00", "thin")
    assert (cell.alignment.horizontal, sheet.column_dimensions["B"].width) == ("center", 14)
    assert (sheet["C1"].value, styled.text("C1"), sheet["A1"].font.i) == ("=1+1", "2.00", False)
    assert not audit_findings(styled.to_bytes())


def test_whole_rows_and_columns_are_formatted_without_filling_them(styled):
    styled.format("C:D", number="0.000")
    styled.format("5:5", font=Font(bold=True), height=40)
    styled["D3"] = styled["D5"] = styled["D900"] = styled["B5"] = styled["Z5"] = 1
    sheet = opened(styled)
    assert [sheet[ref].number_format for ref in ("C1", "D3", "D5", "D900", "B5")] == ["0.000"] * 4 + ["0.0%"]
    assert [sheet[ref].font.b for ref in ("D3", "D5", "B5", "Z5", "D900")] == [True] * 4 + [False]
    assert (sheet.row_dimensions[5].height, sheet.row_dimensions[3].height) == (40, 30)
    assert unzipped(styled.to_bytes())["xl/worksheets/sheet1.xml"].count(b"<c ") < 20


def test_a_sheet_that_is_written_whole_keeps_its_rich_text(styled):
    styled.format("9:9", height=20)
    sheet = openpyxl.load_workbook(io.BytesIO(styled.to_bytes()), rich_text=True)["S"]
    assert (sheet["A1"].value[1].font.b, type(sheet["A2"].value)) == (True, str)


def test_a_style_that_stands_after_the_type_is_replaced():
    book = xl.load(package('<row r="1"><c r="A1" t="b" s="0"><v>1</v></c></row>'))
    book.format("A1", font=Font(bold=True))
    assert (opened(book)["A1"].font.b, opened(book)["A1"].value) == (True, True)


def test_formulas_that_ask_for_the_format_follow():
    book = book_with(A1=0.5, B1='=CELL("format",A1)')
    assert book["B1"] == "G"
    book.format("A1", number="0.00%")
    assert book["B1"] == "P2"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"number": "0;0;0;0;0"}, "not a number format"),
        ({"font": "bold"}, "openpyxl.styles.Font"),
        ({"fill": Font()}, "PatternFill"),
        ({"number": "0.0", "width": 300}, "0 to 255"),
    ],
)
def test_a_bad_format_changes_nothing(styled, options, cause):
    before = styled.to_bytes()
    with pytest.raises(xl.InputError, match=cause):
        styled.format("A1", **options)
    assert styled.to_bytes() == before


def test_text_is_what_excel_shows():
    book = book_with(A1=[[1234.5, -0.25, True, None, "x", "=1/0", -1, 1 / 3]])
    book.format("A1:F1", number="#,##0.00;(0%)")
    book.format("G1", number="yyyy")
    assert book.text("S") == [["1,234.50", "(25%)", "TRUE", "", "x", "#DIV/0!", "########", "0.333333333"]]


def chart_of(kind, cells):
    chart = kind()
    chart.title = "A <title>"
    chart.add_data(charts.Reference(range_string=cells), titles_from_data=True)
    return chart


@pytest.mark.parametrize(
    "kind", [charts.BarChart, charts.LineChart, charts.PieChart, charts.AreaChart, charts.RadarChart]
)
def test_a_chart_stores_the_values_that_it_shows(kind):
    book = book_with(A1=["Sales", 1, "=A2*2"])
    book.add_chart(chart_of(kind, "S!A1:A3"), "C2")
    book.add_chart(chart_of(kind, "S!A1:A3"), "C20:H30")
    book["A2"] = 4
    assert len(opened(book)._charts) == 2 and not audit_findings(data := book.to_bytes())
    assert re.findall(rb"<c:v>([^<]*)", unzipped(data)["xl/charts/chart2.xml"]) == [b"Sales", b"4", b"8"]


def test_a_chart_of_a_missing_sheet_is_refused():
    with pytest.raises(xl.InputError, match="no sheet 'Nope'"):
        book_with().add_chart(chart_of(charts.BarChart, "Nope!A1:A3"), "C2")


@needs_shared
@pytest.mark.parametrize("name", ["event_calendar", "WithThreeCharts", "pivots"])
def test_nothing_new_to_repair_in_real_workbooks(name):
    path = next(SHARED.glob(f"oracle/*/*{name}.xlsx"))
    book = xl.load(path)
    sheet = f"'{book.sheet_names[0]}'"
    book.format(f"{sheet}!A1:F9", number="0.0%", font=Font(bold=True), fill=PatternFill("solid", "FFFF00"), width=12)
    book.format(f"{sheet}!4:4", height=30)
    book.add_chart(chart_of(charts.BarChart, f"{sheet}!A1:B5"), f"{sheet}!H2")
    assert audit_findings(book.to_bytes()) <= audit_findings(path.read_bytes())


def test_export(tmp_path):
    book = book_with(A1=[[date(2027, 1, 31), -0.5, "'x", "=B1*2"]])
    book.set("C1", "=cmd", formulas=False)
    book.format("B1", number="0%")
    book.save(path := tmp_path / "book.xlsx")
    assert run("export", path, "-o", tmp_path / "a.csv", "--set", "B1=-0.25").exit_code == 0
    assert (tmp_path / "a.csv").read_bytes() == b"2027-01-31,-0.25,'=cmd,-0.5\r\n"
    run("export", path, "S!B1:C1", "-o", tmp_path / "a.tsv", "--shown")
    assert (tmp_path / "a.tsv").read_bytes() == b"-50%\t'=cmd\r\n"
    assert run("export", LOAN, "Nope", "-o", tmp_path / "b.csv").exit_code == 2 and not (tmp_path / "b.csv").exists()
