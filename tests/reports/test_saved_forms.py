"""One table in each layout and each kind of file, through both commands that read tables."""

import csv
import io
import json
from datetime import date

import numpy as np
import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.packages import defined, package, read_back, rows
from tests.support import run
from xlstat_py.tables import read_table

HEAD = ["City", "Area", "People", "Growth"]
BODY = [
    ["北京", 1488.5, 699.7, 0.125],
    ["Köln", 378, 486.88, -0.03],
    ["Lyon", 2550.25, 923.19, 0.07],
    ["Oslo", 1200, 150.5, 0.2],
    ["Pisa", 90.75, 3301, 0.015],
    ["Riga", 640, 77.25, 0.055],
]
SUMS, MEANS = [6347.5, 5638.52, 0.435], [6347.5 / 6, 5638.52 / 6, 0.0725]
NORTH, SOUTH = BODY[:3], BODY[3:]


def spelled(col, spell):
    """The table with one column as text. `{:}` stands for the decimal mark of the file."""
    return [HEAD, *[[*row[:col], spell(row[col]).replace(".", "{:}"), *row[col + 1 :]] for row in BODY]]


def below(*last):
    return [HEAD, *BODY, *last]


LAYOUTS = {
    "clean": below(),
    "titles": [["Report"], ["Date: 2024-01-01"], [], HEAD, *BODY],
    "title in the middle": [[None, "Report"], HEAD, *BODY],
    "title in three cells": [["Report", None, "By us", "Unit: km"], HEAD, *BODY],
    "settings above": [["Author", "We"], ["Version", 2], ["Rows", 6], HEAD, *BODY],
    "margins": [[], [], *[[None, None, *row] for row in below()]],
    "groups over the header": [[None, "Size", None, "Change"], HEAD, *BODY],
    "groups filled across": [["Place", "Size", "Size", "Change"], HEAD, *BODY],
    "units": [HEAD, [None, "km2", "k", "%"], *BODY],
    "units with a number": [HEAD, ["(name)", "(km)", "(1000)", "(share)"], *BODY],
    "dashes": [HEAD, ["----"] * 4, *BODY],
    "gap under the header": [HEAD, [], *BODY],
    "double spacing": [HEAD, *[line for row in BODY for line in (row, [])]],
    "long gap": [HEAD, *NORTH, *[[]] * 30, *SOUTH],
    "row numbers": [[None, *HEAD], *[[number, *row] for number, row in enumerate(BODY)]],
    "numbered rows": [["No.", *HEAD], *[[number, *row] for number, row in enumerate(BODY, 1)]],
    "empty column": [[*row[:2], None, *row[2:]] for row in below()],
    "empty column and a total": [[*row[:2], None, *row[2:]] for row in below(["Total", SUMS[0]])],
    "repeated and empty headers": [[*HEAD, "City", None], *[[*row, "x", "y"] for row in BODY]],
    "remark beside": [HEAD, [*BODY[0], "check this"], *BODY[1:]],
    "figure beside": [HEAD + [None] * 3, [*BODY[0], None, "mean", 5], *[row + [None] * 3 for row in BODY[1:]]],
    "total": below(["TOTAL:", *SUMS]),
    "total with a phrase": below(["Total of all cities", SUMS[0], SUMS[1], MEANS[2]]),
    "total under any name": below(["Country", SUMS[0], SUMS[1], None]),
    "total, rounded": below(["Everywhere", 6348, 5639, 0.4]),
    "total first": [HEAD, ["Country", *SUMS], *BODY],
    "total of one column": below([None, SUMS[0]]),
    "total in Chinese": below(["汇总", None, 1, 2]),
    "total in German": below(["Gesamtergebnis", *SUMS]),
    "total with labels last": [[*row[1:], row[0]] for row in below(["Total", 1, 2, 3])],
    "mean without a label": below([None, *MEANS]),
    "mean and more without labels": below([None, *MEANS], [None, 1, 2, 3]),
    "several statistics": below([], ["Sum", *SUMS], ["Min", 90.75, 77.25, -0.03], ["SD", 1, 2, 3], ["N", 6, 6, 6]),
    "maximum": below(["Max", 2550.25, 3301, 0.2]),
    "total and a source": below(["Total", *SUMS], ["Source:", "a yearbook"]),
    "footnotes": below([], ["(6 rows affected)"], ["Note 1: provisional"]),
    "count of rows": below([], ["Rows:", 6]),
    "numbers as text": spelled(1, str),
    "thousands": spelled(1, lambda number: f"{number:,.2f}".replace(",", "\u00a0")),
    "percent": spelled(3, lambda number: f"{number:.1%}"),
    "percent after parentheses": spelled(3, lambda number: f"{number:.1%}" if number > 0 else "(3)%"),
    "accounting": spelled(3, lambda number: f" ${number} " if number > 0 else f" $({-number})"),
    "currency after": spelled(1, lambda number: f"{number} €"),
    "currency code": spelled(1, lambda number: f"CHF {number}"),
    "yuan": spelled(1, lambda number: f"{number}元"),
    "dash for minus": spelled(3, lambda number: str(number).replace("-", "–")),
    "invisible marks": spelled(1, lambda number: f"\u202a{number}\u202c\u200b"),
}
# A report leaves these rows out, and a sweep stops at them.
WITH_GAPS = {
    "markers": below(["Bonn", "NA", "#N/A", "k. A."]),
    "errors first": [HEAD, ["Bonn", "#N/A", "#DIV/0!", "n/a"], *BODY],
    "header again": [HEAD, *NORTH, [], HEAD, *SOUTH],
    "headings after gaps": [HEAD, [], ["North"], *NORTH, [], ["South"], *SOUTH],
    "headings": [HEAD, ["North"], *NORTH, [], ["South"], *SOUTH],
}


def as_text(separator, mark, encoding, padded=False):
    def save(table):
        width = max(map(len, table)) * padded
        fields = [[repr(v).replace(".", mark) if type(v) is float else v for v in row] for row in table]
        lines = [row + [None] * (width - len(row)) for row in fields]
        lines = [[v.replace("{:}", mark) if type(v) is str else v for v in row] for row in lines]
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(lines)
        return text.getvalue().encode(encoding)

    return save


def as_workbook(table):
    book = openpyxl.Workbook()
    book.active.title = "Bob's data"
    for row in table:
        book.active.append([value.replace("{:}", ".") if type(value) is str else value for value in row])
    book.save(data := io.BytesIO())
    return data.getvalue()


FILES = {
    "plain.csv": as_text(",", ".", "utf-8"),
    "european.csv": as_text(";", ",", "utf-8-sig", padded=True),
    "chinese.csv": as_text(",", ".", "gb18030", padded=True),
    "unicode.txt": as_text("\t", ",", "utf-16", padded=True),
    "book.xlsx": as_workbook,
}


@pytest.fixture(autouse=True)
def _model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = defined(Area="S!$A$1", People="S!$A$2", Growth="S!$A$3", Out="S!$B$1")
    (tmp_path / "model.xlsx").write_bytes(package(rows(A1=1, A2=1, A3=1, B1=(0, "A1+A2*A3")), tail=names))


def report_and_sweep(tmp_path, name, table, *options):
    (tmp_path / name).write_bytes(FILES[name](table))
    return (
        run("report", name, "--only", "summary", "--json", *options),
        run("sweep", "model.xlsx", "--inputs", name, "--outputs", "Out", "-o", "out.csv", "--json", *options),
    )


def assert_clean_report(result):
    assert result.exit_code == 0, result.stderr
    found = json.loads(result.stdout)
    assert (found["variables"], found["rows_used"]) == (HEAD[1:], 6)
    np.testing.assert_allclose(found["summary"]["mean"], MEANS, rtol=1e-14)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_clean_figures(tmp_path, layout, name):
    report, sweep = report_and_sweep(tmp_path, name, LAYOUTS[layout])
    assert_clean_report(report)
    assert sweep.exit_code == 0, sweep.stderr
    np.testing.assert_allclose(json.loads(sweep.stdout)["results"]["Out"], [a + b * c for _, a, b, c in BODY])


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("layout", WITH_GAPS)
def test_a_row_without_numbers_is_named(tmp_path, layout, name):
    report, sweep = report_and_sweep(tmp_path, name, WITH_GAPS[layout])
    assert_clean_report(report)
    assert "Rows left out" in report.stdout
    assert (sweep.exit_code, "has no number for Area" in sweep.stderr) == (2, True)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("label", ["North Total", "北方 汇总"])
def test_a_subtotal_stops_both(tmp_path, label, name):
    for result in report_and_sweep(tmp_path, name, [HEAD, *NORTH, [label, 4416.75, 2109.77, 0.165], *SOUTH]):
        assert (result.exit_code, "row 5 is a subtotal" in result.stderr, "--range" in result.stderr) == (2, True, True)


def test_a_formula_shows_a_summary_but_a_running_total_is_data():
    medians = [None, *[f"=MEDIAN({col}2:{col}7)" for col in "BCD"]]
    assert len(read_table(as_workbook([[None, *row[1:]] for row in below(medians)])).rows) == 6
    assert len(read_table(as_workbook([["x"], [1], [2], *[[f"=SUM(A$2:A{row})*2"] for row in (3, 4, 5)]])).rows) == 5


@pytest.mark.parametrize(
    "table",
    [
        below(["Max", 5, 6, 7]),
        below(["SD", 5, 6, 7]),
        below(["Total Energies", 5, 6, 7]),
        below([None, 5, 6, 7]),
        [["x", "y", "z"], [1.25, 10, 7], [2.5, 20, 14], [3.75, 30, 21]],
        [["x"], *[[2**power] for power in range(12)]],
        [["Case", "x"], ["Minimum", 1], ["Average", 2], ["Maximum", 4]],
        [["Case", "x"], ["Minimum", 1], ["Low", 2], ["Base", 4], ["High", 8.5], ["Maximum", 20]],
        [["a", "b"], [100, 1], [200, 3], [150, 2]],
    ],
)
def test_data_that_only_resemble_a_total_are_kept(table):
    assert len(read_table(FILES["plain.csv"](table)).rows) == len(table) - 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1,5\n2,05\n", [1.5, 2.05]),
        ("x\n1,5\n2\nNA\n", [1.5, 2, None]),
        ("x,y\n $5.00 ,1\n $-   ,2\n -   ,3\n", [5, 0, 0]),
        ("x,y\n1.488,1\n378,2\n", [1.488, 378]),
    ],
)
def test_numbers_that_their_neighbours_explain(text, expected):
    assert read_table(text.encode()).columns[0].values == expected


def test_a_marker_in_an_extra_field_is_no_remark(tmp_path):
    (tmp_path / "in.csv").write_text("x,y\n1,2\n1,234,NA\n3,4\n5,6\n")
    assert "row 3 has 3 fields" in run("report", "in.csv").stderr


_CELLS = [
    None,
    None,
    0,
    1,
    2,
    3.5,
    1e300,
    2020,
    "Area",
    "People",
    "Total",
    "Mean",
    "a:",
    "NA",
    "1,234",
    "1.234",
    "1/2/24",
]


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(_CELLS), max_size=4), min_size=1, max_size=9), st.sampled_from(list(FILES)))
@example([[None, None, "Area"], [None, 0], [None, None, 0, "Total"], [0]], "plain.csv")
def test_any_table_is_read_or_refused(tmp_path, table, name):
    for result in report_and_sweep(tmp_path, name, table):
        assert (result.exit_code, bool(result.stdout)) in ((0, True), (2, False)), result.output


def test_a_point_beside_hundreds_may_set_off_thousands(tmp_path):
    (tmp_path / "in.txt").write_text("x\ty\n1.488\t1\n378\t2\n")
    assert "--decimal" in run("report", "in.txt").stderr


@pytest.mark.parametrize("head", [[2000, 2010, 2023], [0, 1, 2]])
def test_numbers_as_a_header(head):
    table = read_table(FILES["plain.csv"]([head, *[row[1:] for row in BODY]]))
    assert [column.name for column in table.columns] == list(map(str, head))


def test_dates_without_their_format_are_not_analysed(tmp_path):
    table = [["Date", *HEAD], *[[20240101 + day, *row] for day, row in enumerate(BODY)]]
    report = report_and_sweep(tmp_path, "plain.csv", table)[0]
    assert_clean_report(report)
    assert "look like dates: Date" in report.stdout


def sweep_of_dates(tmp_path, days, *options, output="out.csv"):
    model = openpyxl.Workbook()
    model.active.append([date(2000, 1, 1), False, "code", "=IF(B1=TRUE,A1+1,A1)", '=C1&""'])
    model.active["D1"].number_format = "yyyy-mm-dd"
    model.save(tmp_path / "dates.xlsx")
    name = "book.xlsx" if isinstance(days[0], date) else "european.csv"
    (tmp_path / name).write_bytes(
        FILES[name]([["A1", "B1", "C1"], [days[0], "TRUE", "007"], [days[1], "falsch", "010"]])
    )
    return run("sweep", "dates.xlsx", "--inputs", name, "--outputs", "D1,E1", "-o", output, *options)


@pytest.mark.parametrize(
    ("days", "options"),
    [
        ([date(2027, 2, 1), date(2027, 3, 14)], []),
        (["2027-02-01", "2027-03-14T00:00:00"], []),
        (["2027/2/1", "2027年3月14日"], []),
        (["01.02.2027", "14.03.27"], []),
        (["1/2/2027", "14/3/2027"], []),
        (["2/1/2027", "3/14/2027"], []),
        (["1-Feb-2027", "14 March 2027"], []),
        (["1/2/2027", "2027-03-14"], ["--day-first"]),
    ],
)
def test_a_sweep_reads_dates_and_logicals_as_typed(tmp_path, days, options):
    assert sweep_of_dates(tmp_path, days, *options).exit_code == 0
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert lines[1:] == ["2027-02-01,TRUE,007,2027-02-02,007", "2027-03-14,FALSE,010,2027-03-14,010"]


def test_a_sweep_stops_at_a_doubtful_date(tmp_path):
    assert "--day-first or --month-first" in sweep_of_dates(tmp_path, ["1/2/2027", "3/4/2027"]).stderr
    assert "row 3 has no number for A1, but 'soon'" in sweep_of_dates(tmp_path, ["2027-02-01", "soon"]).stderr


def test_a_sweeps_workbook_has_the_formats_of_the_model(tmp_path):
    sweep_of_dates(tmp_path, ["2027-02-01", "2027-03-14"], output="out.xlsx")
    assert read_back((tmp_path / "out.xlsx").read_bytes(), "Sweep")["D2"].date() == date(2027, 2, 2)
    assert sweep_of_dates(tmp_path, ["2027-02-01", "2027-03-14"], output="out.json").exit_code == 2
