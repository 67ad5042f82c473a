"""One table, saved in the ways that people save it."""

import io
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.worksheet.table import Table

import xlstat_py as xl
from xlstat_py.tables import Kind, read_table

CLEAN = "City,Area,Growth\nBeijing,1488,0.125\nTianjin,378.5,-0.03\nShanghai,2550,0.07\n"
FIGURES = {"Area": [1488, 378.5, 2550], "Growth": [0.125, -0.03, 0.07]}
ROWS = [["City", "Area", "Growth"], ["Beijing", 1488, 0.125], ["Tianjin", 378.5, -0.03], ["Shanghai", 2550, 0.07]]
AS_TEXT = [ROWS[0], ["Beijing", "1.488,0", "12,5%"], ["Tianjin", " 378,5 ", "0,03-"], ["Shanghai", 2550, "7 %"]]
CHINESE = "城市,建成区面积,非农业人口\n北京,488,699.7\n天津,378,486.88\n上海,550,923.19\n"


def figures(table):
    return {column.name: column.values for column in table.columns if column.kind is Kind.NUMBERS}


def notes(table):
    return " ".join(map(str, table.notes))


def workbook(rows, title="Sheet1", top=1, left=1, edit=None):
    book = openpyxl.Workbook()
    book.active.title = title
    for row, values in enumerate(rows, top):
        for col, value in enumerate(values, left):
            book.active.cell(row, col, value)
    if edit:
        edit(book)
    book.save(data := io.BytesIO())
    return data.getvalue()


TEXTS = {
    "clean": (CLEAN, ""),
    "tabs": (CLEAN.replace(",", "\t"), ""),
    "bars": (CLEAN.replace(",", "|"), ""),
    "windows lines": (CLEAN.replace("\n", "\r\n"), ""),
    "old mac lines": (CLEAN.replace("\n", "\r"), ""),
    "spaces after commas": (CLEAN.replace(",", ", "), ""),
    "closing separators": (CLEAN.replace("\n", ",,\n"), ""),
    "decimal commas": (CLEAN.replace(",", ";").replace(".", ","), ""),
    "declared separator": ("sep=;\n" + CLEAN.replace(",", ";"), ""),
    "thousands": (CLEAN.replace("1488", '"1,488"').replace("2550", '"2,550.00"'), ""),
    "european thousands": (CLEAN.replace(",", ";").replace(".", ",").replace("1488", "1.488"), ""),
    "french thousands": (CLEAN.replace(",", ";").replace(".", ",").replace("1488", "1\u202f488"), ""),
    "swiss thousands": (CLEAN.replace("1488", "1'488"), ""),
    "percent": (CLEAN.replace("0.125", "12.5%").replace("0.07", "7 %"), ""),
    "currency": (CLEAN.replace("1488", "¥1488").replace("-0.03", "($0.03)"), ""),
    "minus signs": (CLEAN.replace("-0.03", "−0.03"), ""),
    "minus last": (CLEAN.replace("-0.03", "0.03-"), ""),
    "full width": (CLEAN.replace("378.5", "３７８．５"), ""),
    "exponents": (CLEAN.replace("1488", "1.488E+03"), ""),
    "title": ("Cities, in 1990\n\n\n" + CLEAN, "Text outside the table, in A1:B1"),
    "title without a gap": ("Cities,,\nYear,1990,\n" + CLEAN, "outside the table"),
    "footnote": (CLEAN + "Source: a yearbook\n", "in A5"),
    "empty rows": ("\n" + CLEAN.replace("\nTianjin", "\n,,\nTianjin"), "Empty rows were skipped: 1"),
    "total": (CLEAN + "Total,4416.5,0.165\n", "Row 5 sums up"),
    "total after a gap": (CLEAN + "\n合 计,4416.5,\n", "Row 6 sums up"),
    "total first": (CLEAN.replace("Beijing", "总计,4416.5,0.165\nBeijing"), "Row 2 sums up"),
    "unlabelled total": (CLEAN + ",4416.5,0.165\n", "Row 5 sums up"),
    "mean and variance": (CLEAN + "Mean,1472,0.055\nVARP,786000,0.004\n", "Row 6 sums up"),
    "second table": (CLEAN + "\nYear,Count\n1990,3\n", "Numbers outside the table, in A7:B7"),
    "row names from R": ('"Area","Growth"\n"a",1488,0.125\n"b",378.5,-0.03\n"c",2550,0.07\n', "Column A has no header"),
}


@pytest.mark.parametrize(("text", "note"), TEXTS.values(), ids=TEXTS)
def test_a_text_file_gives_the_clean_figures(text, note):
    table = read_table(text.encode("utf-8-sig"))
    assert figures(table) == FIGURES
    assert note in notes(table) if note else not table.notes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-be"])
def test_chinese_encodings(encoding):
    table = read_table(CHINESE.encode(encoding))
    assert [column.name for column in table.columns] == ["城市", "建成区面积", "非农业人口"]
    assert table.columns[0].values == ["北京", "天津", "上海"]
    assert ("--encoding" in notes(table)) == (encoding == "gbk")


def test_western_and_named_encodings():
    western = "Stadt;Fläche\nKöln;405,2\nMünchen;310,7\nDüsseldorf;217,4\n"
    assert read_table(western.encode("cp1252")).columns[1].name == "Fläche"
    assert read_table("Город,x\nМосква,1\n".encode("cp1251"), encoding="cp1251").columns[0].values == ["Москва"]


def with_table(book):
    book.active.add_table(Table(displayName="Cities", ref="A1:C4"))
    book.active["A5"] = "A remark"
    book.active["B5"] = 9


BOOKS = {
    "plain": (workbook(ROWS), {}, ""),
    "far from the corner": (workbook(ROWS, top=40, left=7), {}, ""),
    "title": (workbook([["Cities"], [], *ROWS]), {}, "Text outside the table, in A1"),
    "total formula": (workbook([*ROWS, ["Total", "=SUM(B2:B4)"]]), {}, "Row 5 sums up"),
    "formulas": (workbook([*ROWS[:3], ["Shanghai", "=B2+1062", 0.07]]), {}, ""),
    "text": (workbook(AS_TEXT), {}, "stored as text were read as numbers in: Area, Growth"),
    "empty column": (workbook([[*row[:2], None, row[2]] for row in ROWS]), {}, ""),
    "far cell": (workbook(ROWS, edit=lambda book: book.active.cell(1_048_576, 16_384, 1)), {}, "XFD1048576"),
    "other sheet": (workbook(ROWS, edit=lambda book: book.create_sheet("N", 0).append([1])), {}, "numbers too: N"),
    "table": (workbook(ROWS, edit=with_table), {}, "the table Cities"),
    "table by name": (workbook(ROWS, edit=with_table), {"range": "cities"}, ""),
    "sheet by name": (workbook(ROWS, "Bob's data"), {"range": "Bob's data"}, ""),
    "range": (workbook([*ROWS, ["x", 1, 2]], "Bob's data"), {"range": "'Bob''s data'!A1:C4"}, ""),
    "whole columns": (workbook(ROWS), {"range": "A:C"}, ""),
}


@pytest.mark.parametrize(("data", "options", "note"), BOOKS.values(), ids=BOOKS)
def test_a_workbook_gives_the_clean_figures(data, options, note):
    table = read_table(data, **options)
    assert figures(table) == FIGURES
    assert note in notes(table) if note else not table.notes


@pytest.mark.parametrize("name", ["title", "total formula", "formulas", "text", "empty column", "range"])
def test_the_formulas_read_what_the_reader_read(name):
    data, options, _ = BOOKS[name]
    result = xl.report(data, only="summary", **options)
    np.testing.assert_allclose(result.summary["mean"], np.mean(list(FIGURES.values()), axis=1), rtol=1e-14)


def test_text_that_a_spreadsheet_would_take_for_a_date_is_refused():
    with pytest.raises(xl.InputError, match="row 5 has text"):
        xl.report(workbook([*AS_TEXT, ["Wuhan", "2024-01-15", 0.1]]), only="summary")


@pytest.mark.parametrize(
    ("text", "message", "options", "expected"),
    [
        ("a;b\n1.234;1\n2.345;2\n", "'1.234' in A2 .* --decimal", {"decimal": ","}, [1234, 2345]),
        ("a\tb\n1,234\t1\n2,345\t2\n", "'1,234' in A2 .* --decimal", {"decimal": ","}, [1.234, 2.345]),
        ("a;b\n1.5;1\n2,5;2\n", "A2 has a decimal point .* --decimal", {"decimal": "."}, [1.5, "2,5"]),
        ("a\n1,5\n2,25\n", "one number or two", {"decimal": ","}, [1.5, 2.25]),
        ("a,b\n1,2\n1,234,5\n3,4\n", "row 3 has 3 fields .* --range", {"range": "A1:B2"}, [1]),
        ("a,b\n1,x\n1,Subtotal\n3,y\n", "row 3 is a subtotal .* --range", {"range": "A1:B4"}, [1, 1, 3]),
    ],
)
def test_what_is_ambiguous_names_the_option_that_settles_it(text, message, options, expected):
    with pytest.raises(xl.InputError, match=message):
        read_table(text.encode())
    assert read_table(text.encode(), **options).columns[0].values == expected


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (b"", {}, "empty"),
        (b"<html><table><tr><td>1</td></tr></table></html>", {}, "web page"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), {}, "neither a workbook nor"),
        (b'a,b,c\n"x,1,2\ny,3,4\n', {}, "row 2 has a quotation mark"),
        (CLEAN.encode(), {"encoding": "klingon"}, "as klingon.* --encoding"),
        (CLEAN.encode(), {"range": "Sheet1"}, "like A1:D20"),
        (workbook([]), {}, "no rows"),
        (workbook(ROWS), {"range": "Sheat1"}, "did you mean 'Sheet1'"),
        ([[1, 2], [3]], {}, "equal length"),
    ],
    ids=range(9),
)
def test_bad_input_is_refused(data, options, message):
    with pytest.raises(xl.InputError, match=message):
        read_table(data, **options)


def test_markers_are_blanks_and_other_text_stays_text():
    table = read_table(b"code,zip,x\nNA,00501,NA\n=1+1,10001,n/a\nDE,02134,about 3\nFR,94105,4\nIT,60601,5\n")
    code, postcode, x = table.columns
    assert (code.values[:2], postcode.values[0], x.values) == (["NA", "=1+1"], "00501", [None, None, "about 3", 4, 5])
    assert "“about 3” in C4" in notes(table)


def test_headers_are_made_distinct():
    table = read_table(b"x,,X,x (2)\n1,2,3,4\n5,6,7,8\n")
    assert [column.name for column in table.columns] == ["x", "Column B", "X (3)", "x (2)"]
    assert len(table.notes) == 2


def test_a_first_row_of_numbers_is_a_header_only_if_they_are_years():
    years, bare = b"City,2019,2020\nA,1,2\nB,3,4\n", b"7,5\n1,2\n3,4\n"
    assert list(figures(read_table(years))) == ["2019", "2020"]
    assert len(read_table(years, header=False).rows) == len(read_table(bare).rows) == 3
    assert "--header" in notes(read_table(bare))
    assert figures(read_table(bare, header=True)) == {"7": [1, 3], "5": [2, 4]}


def test_dates_are_not_variables():
    rows = [["Day", "x"], [date(2024, 1, 1), 1], [date(2024, 1, 2), 3]]
    for source in (workbook(rows), pd.DataFrame(rows[1:], columns=rows[0])):
        assert [column.kind for column in read_table(source).columns] == [Kind.DATES, Kind.NUMBERS]


def test_frames_dicts_and_arrays():
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0])
    for source in (frame, frame.set_index("City"), frame.convert_dtypes(), FIGURES, ROWS):
        assert figures(read_table(source)) == FIGURES
    assert figures(read_table(np.array([[2019, 2020], [1, np.nan]]))) == {
        "Column A": [2019, 1],
        "Column B": [2020, None],
    }
