"""What a report does unasked, what it warns of, and what it remembers."""

import io
import re
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import openpyxl
import polars as pl
import pytest
import statsmodels.api as sm

import xlstat_py as xl
from tests.packages import unzipped
from tests.reports.public_data import close
from tests.reports.test_awkward import has_errors, sentences

RANDOM = np.random.default_rng(4)
A, B, C = RANDOM.normal(size=(3, 12)).round(2) + 5
TABLE = {"kind": list("xyz") * 4, "a": A, "b": B, "c": C}


def test_regression_needs_y_or_two_variables():
    assert not xl.report(TABLE).regression
    assert xl.report(TABLE, exclude="b", only="regression").regression["terms"] == ["Intercept", "a"]


@pytest.mark.parametrize(
    ("header", "values", "is_variable"),
    [
        *[
            (name, range(101, 113), False)
            for name in ("Order", "PID", "CustomerID", "行政区划代码", "No.", "individual")
        ],
        *[(name, [2007, 2008, 2009] * 4, False) for name in ("year", "年份", "ID", "zip_code")],
        *[(name, range(1, 13), True) for name in ("dose", "year", "Number of rooms")],
        *[(name, [3, 1, 2] * 4, True) for name in ("lipid", "Order", "index", "household")],
    ],
)
def test_identifiers_codes_and_years_are_left_out(header, values, is_variable):
    result = xl.report({"a": A, header: list(values)}, only="correlation")
    assert (header in result.variables, header in " ".join(result.notes)) == (is_variable, not is_variable)


def test_people_who_have_several_rows_are_no_variable():
    assert xl.report({"a": [*A, *B], "Respondent": np.arange(24) // 2}, only="summary").variables == ["a"]


def test_groups_do_not_label_the_rows_and_spans_choose_columns():
    result = xl.report(TABLE, columns="C:Z", only="correlation")
    assert (result.labels, result.variables, result.samples) == (None, ["b", "c"], {})
    assert "--by kind" in " ".join(result.notes)


def users_book(below=None):
    book = xl.Workbook()
    book.add_sheet("S")
    book["S!A1"] = [list(TABLE), *map(list, zip(*TABLE.values(), strict=True))]
    book["S!A14"] = [below or [None]]
    return book


@pytest.mark.parametrize("options", [{}, {"range": "S!A1:D13"}, {"only": "summary"}], ids=str)
def test_a_row_below_the_data_is_noticed_and_then_covered(options):
    book = xl.load(xl.report(users_book(), **options).data)
    assert "OUT OF DATE" not in sentences(book, "Report")
    book["S!A14"] = [["x", 1, 2, 3]]
    assert book["Report!A2"].startswith("OUT OF DATE")
    assert "only" in options or book["Checks_Passed"] is False
    assert xl.report(book, only="summary").rows_used == 13


def test_spare_rows_are_followed():
    book = xl.load(xl.report(users_book(), spare=2).data)
    book["S!A14"] = [["x", 1, 2, 3], ["y", 1, None, 3]]
    close(book["Correlation_Matrix"], np.corrcoef([[*A, 1], [*B, 2], [*C, 3]]))
    assert (book["Report!A2"], book["Checks_Passed"]) == ("Rows used: 13. Rows left out: 1.", True)
    book["S!B16"] = 1
    assert book["Checks_Passed"] is False
    with pytest.raises(xl.InputError, match="A14:D15 to be empty"):
        xl.report(users_book(["Total", A.sum(), B.sum(), C.sum()]), spare=2)


def test_choices_are_remembered_until_they_are_given_again():
    book = xl.load(xl.report(TABLE, y="a", by="kind", population=True, only="regression,groups,pca").data)
    book["PCA!B9"] = 0.5
    again = xl.report(book, lang="zh")
    assert (again.regression["y"], again.groups["by"], again.pca["threshold"], again.summary) == ("a", "kind", 0.5, {})
    changed = xl.report(again.data, y="b", by="", keep="80%", scale="a,b")
    assert (changed.regression["y"], changed.groups, changed.pca["threshold"]) == ("b", {}, 0.8)
    assert changed.scale and "groups 部分需要 --by" in str(changed)
    assert xl.report(again.data, forget=True, only="pca").pca["threshold"] == 0.95


def test_a_cap_on_components_is_not_reported_as_the_number_kept():
    text = str(xl.report(RANDOM.normal(size=(60, 45)), only="pca"))
    assert "The first 3 of 45 components hold" in text and "kept:" not in text


X = np.arange(20.0)
NOISE = RANDOM.normal(size=20)
WARNINGS = {
    "has a VIF of": ({"x": X, "z": X + NOISE / 9, "y": NOISE[::-1]}, {"y": "y"}),
    "autocorrelation": ({"x": X, "y": X**2}, {}),
    "Influential rows: 1": ({"x": [*X, 90], "y": [*(X + NOISE), 0]}, {}),
    "KMO is only": (TABLE, {"only": "pca"}),
    "small expected counts": ({**TABLE, "sex": list("fm") * 6}, {"by": "kind"}),
    "(separation)": ({"x": X, "y": X > 9}, {"y": "y"}),
    "separate the two outcomes": ({"x": [*X, 9], "y": [*(X > 9), True]}, {"y": "y"}),
    "only one group": ({**TABLE, "kind": ["x"] * 12}, {"by": "kind"}),
    "only one value": ({**TABLE, "kind": ["x"] * 11 + ["y"]}, {"by": "kind"}),
    "does not vary within": ({"a": [0.1, 0.7, 0.3] * 4, "kind": TABLE["kind"]}, {"by": "kind"}),
    "b dominates their sum": ({"a": A, "b": 100 * B}, {"scale": "a,b", "only": "scale,checks"}),
    "There is no α": ({"a": A, "b": -A}, {"scale": "a,b", "only": "scale,checks"}),
    "as many different rows": ({"a": [1, 2] * 3}, {"clusters": 3, "only": "clusters,checks"}),
}


@pytest.mark.parametrize("words", WARNINGS)
def test_the_first_sheet_warns(words):
    data, options = WARNINGS[words]
    result = xl.report(data, **{"only": "regression,groups,checks"} | options)
    assert words in sentences(xl.load(result.data), "Report")
    assert result.ok and not has_errors(result.data)
    assert np.isnan(result.logistic.get("coefficients", np.nan)).all()


def test_levels_are_told_apart_as_people_would():
    kinds = ["<5 ", "a*", "NA", "<5", "A*", "ab", "None", "ab.", None, "ab", "ab.", "none"]
    result = xl.report({"a": A, "kind": kinds}, by="kind", only="groups")
    assert (result.groups["names"], result.groups["n"].tolist()) == (["<5", "a*", "ab", "None", "ab."], [[2]] * 5)
    assert "look alike" in result.notes[-1] and "“ab”, “ab.”" in result.notes[-1]


def test_a_sound_model_has_no_warning():
    assert not xl.report({"x": X, "y": X + NOISE}, only="regression").warnings


def test_edits_that_outgrow_an_analysis_give_a_sentence():
    book = xl.load(xl.report(TABLE, by="kind", y="a", columns="b,c,kind", keep=1, rotate=True, clusters=3).data)
    book["PCA!B10"], book["Data!A2:A3"] = 3, [["new"], ["newer"]]
    assert all(words in sentences(book, "Report") for words in ("No rotation", "kind has new levels", "CHECK FAILS"))
    book["Data!B4:D13"] = None
    assert "No clusters" in sentences(book, "Report")
    assert (book["Rotated_Loadings"][0], book["Clusters"][0]) == (["–"], ["–"])
    assert not has_errors(book.to_bytes())


def test_the_look():
    book = openpyxl.load_workbook(io.BytesIO(xl.report({"x": X + 2000, "y": X + NOISE}).data))
    shown = [sheet for sheet in book if sheet.sheet_state == "visible"]
    assert (book.active.title, len(shown)) == ("Report", 11)
    for sheet in shown:
        assert "&P" in sheet.oddFooter.right.text and (sheet.page_setup.scale or 100) >= 90
    assert book["Residuals"].print_title_rows == "$4:$4"
    assert (book["Summary"]["B13"].number_format, book["Regression"]["E7"].number_format[:15]) == (
        "0",
        '[<0.001]"<0.001',
    )


def test_a_wide_sheet_prints_group_by_group_and_has_its_title_once():
    sheet = openpyxl.load_workbook(io.BytesIO(xl.report(np.eye(12, 9), only="standardized").data))["Standardized"]
    assert [each.id for each in sheet.col_breaks.brk] == [11, 21]
    assert sheet["L4"].value.startswith("Range standardisation") and sheet["V4"].value.startswith("Range normalisation")
    assert sheet.print_area == "'Standardized'!$A$1:$K$19,'Standardized'!$L$4:$AD$19"


def test_the_first_sheet_draws_the_variable_that_differs_most():
    def drawn(data):
        chart = unzipped(data)["xl/charts/chart1.xml"].decode()
        title, heights = (re.search(rf"<c:{tag}>.*?</c:{tag}>", chart)[0] for tag in ("title", "yVal"))
        return re.search("<c:v>(.*?)<", title)[1], max(map(float, re.findall("<c:v>(.*?)<", heights)))

    data = xl.report({"a": [1, 5, 3, 2, 4, 3], "b": [7, 8, 9, 1, 2, 3], "kind": list("xxxyyy")}, by="kind").data
    assert drawn(data) == ("b", 9)
    book = xl.load(data)
    book["Data!A2:A4"] = [[50], [51], [52]]
    assert drawn(book.to_bytes()) == ("a", 52)


def test_a_long_table_has_its_z_scores_without_the_sheet(monkeypatch):
    full = xl.report({**TABLE, "c": [None, *C[1:]]}, only="standardized")
    monkeypatch.setattr("xlstat_py.reports.analyses.standardized.MOST_VALUES", 10)
    result = xl.report({**TABLE, "c": [None, *C[1:]]})
    assert "Standardized" not in result.sheets
    close(list(result.standardized.values()), list(full.standardized.values()))


def test_polars_frames():
    result = xl.report(pl.DataFrame({**TABLE, "a": [None, *A[1:]], "index": A}), by="kind", only="groups")
    close(result.groups["means"][:, 0], [A[3::3].mean(), A[1::3].mean(), A[2::3].mean()])


def test_an_xls_table():
    paths = [path for path in Path(sm.datasets.macrodata.__file__).parent.rglob("macrodata.xls") if path.is_file()]
    if not paths:
        pytest.skip("this statsmodels ships no .xls")
    result = xl.report(paths[0], only="summary", columns="TB3MS")
    # FRED's three-month bill rate, monthly from January 1934: its lowest in 1940 and its highest in May 1981.
    assert (result.labels, *result.summary["min"], *result.summary["max"]) == ("DATE", 0.01, 16.3)
    with pytest.raises(xl.InputError, match="cannot be read as an"):
        xl.report(paths[0].read_bytes()[:600])


def test_an_ods_table():
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    day = '<table:table-cell office:value-type="date" office:date-value="2024-01-0{}"/>'
    rows = [cell("Title"), "".join(map(cell, ["when", "a", "b"]))]
    rows += [day.format(at + 1) + cell(A[at]) + cell(B[at]) for at in range(5)]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    content = f'<office:document-content><table:table table:name="T">{body}</table:table></office:document-content>'
    with ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", content)
    result = xl.report(file.getvalue(), only="summary")
    assert (result.variables, result.labels, result.range) == (["a", "b"], "when", "A2:C7")
    close(xl.report(file.getvalue(), range="T!B2:B5", only="summary").summary["mean"], A[:3].mean())
