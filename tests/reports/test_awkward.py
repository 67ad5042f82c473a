"""Data for which parts of the method are not defined."""

import io

import numpy as np
import openpyxl
import pytest

import xlstat_py as xl
from tests.packages import unzipped

X = np.random.default_rng(3).normal(size=(12, 4)) + 5


def with_column(col, values):
    x = X.copy()
    x[:, col] = values
    return x


def has_errors(data):
    return any(b't="e"' in content for name, content in unzipped(data).items() if name.startswith("xl/worksheets"))


def sentences(book, sheet):
    return " ".join(str(cell) for (cell,) in book[f"{sheet}!A:A"])


CASES = {
    "constant": (with_column(1, 0.1), "PCA", "An eigenvalue of 0"),
    "collinear": (
        with_column(2, 2 * X[:, 0] - X[:, 1]),
        "Regression",
        "linear combination of earlier predictors: Column C",
    ),
    "singular": (with_column(2, 2 * X[:, 0] - X[:, 1]), "PCA", "KMO and Bartlett's test are not defined"),
    "exact fit": (with_column(3, 2 * X[:, 0] - X[:, 1]), "Regression", "The fit is exact"),
    "no degrees of freedom": (X[:4], "Regression", "The fit is exact"),
    "constant response": (with_column(3, 7), "Correlation", "A constant variable"),
    "all constant": (np.ones((4, 3)), "Regression", "not constant"),
    "more variables than rows": (X.T, "Regression", "more rows than predictors"),
    "one variable": (X[:, 0], "PCA", "two variables or more"),
    "two rows": (X[:2, :2], "PCA", "more rows than variables"),
    "equal eigenvalues": (np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]), "PCA", ""),
    "large offset": (X + 1e9, "PCA", ""),
    "mixed units": (X * [1e8, 1, 1e-6, 1e3], "PCA", ""),
}


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(("x", "sheet", "sentence"), CASES.values(), ids=CASES)
def test_a_sentence_stands_in_for_what_is_not_defined(x, sheet, sentence, lang):
    result = xl.report(x, y=chr(64 + np.reshape(x, (len(x), -1)).shape[1]), lang=lang, covariance=lang == "zh")
    assert result.ok
    assert not has_errors(result.data)
    assert lang == "zh" or sentence in sentences(xl.load(result.data), sheet)


def test_the_defined_parts_are_right():
    result = xl.report(with_column(1, 0.1), y="D")
    rest = np.delete(X, 1, axis=1)
    np.testing.assert_allclose(result.pca["eigenvalues"], [*np.linalg.eigvalsh(np.corrcoef(rest.T))[::-1], 0])
    design = np.column_stack([np.ones(12), rest[:, :2]])
    np.testing.assert_allclose(result.regression["coefficients"], np.linalg.lstsq(design, X[:, 3])[0])


def test_rows_with_gaps_are_left_out_but_for_the_summary():
    rows = [["a", "b", "c", "d"], *X.tolist()]
    rows[1][0], rows[6][3], rows[12][1] = None, "unknown", xl.ExcelError.NA
    book = xl.Workbook()
    book.add_sheet("S")
    book["S!A1"] = rows
    result, complete = xl.report(book, y="d"), xl.report(np.delete(X, [0, 5, 11], axis=0), y="D")
    assert (result.rows_used, result.rows_left_out, result.summary["n"].tolist()) == (9, 3, [11, 11, 12, 11])
    assert "3 (row 2, 7, 13), for a blank or text in a (1), b (1), d (1)" in result.notes[-1]
    for key in ("coefficients", "standard_errors", "durbin_watson", "f_p_value", "cooks_distance"):
        got = np.ravel(result.regression[key])
        np.testing.assert_allclose(got[~np.isnan(got)], complete.regression[key])
    assert result.ok


@pytest.mark.parametrize(
    ("cells", "value"), [("B2:B13", 1), ("B2:B13", "=2*A2"), ("A2:A11", None), ("A2:D13", None)], ids=str
)
def test_data_that_become_awkward_later(cells, value):
    book = xl.load(xl.report(X, y="D").data)
    book[f"Data!{cells}"] = value
    assert "no coefficients are defined" in sentences(book, "Regression")
    assert book["Regression_Coefficients"] == [["–"]] * 4
    assert book["Checks_Passed"] is True
    assert not has_errors(book.to_bytes())


def test_the_columns_that_are_left_out_are_named():
    result = xl.report(b"id,kind,x,rare,y,none\n1,a,1,,2,\n2,a,2,7,5,\n3,b,4,,4,\n4,b,5,,9,\n", only="summary")
    assert (result.variables, result.labels) == (["x", "y"], "id")
    for reason in ("identifiers or codes: id", "blank: rare", "--by kind", "empty: none"):
        assert reason in " ".join(result.notes)
        assert reason in sentences(xl.load(result.data), "Report")


def test_text_stays_text():
    result = xl.report(b'name,=1+1,"a""b <&> %s"\n=2+2,1,2\n@x,2,5\n-y,4,4\n')
    book = openpyxl.load_workbook(io.BytesIO(result.data))
    assert result.variables == ["=1+1", 'a"b <&> %s']
    assert [
        (cell.value, cell.data_type) for cell in (book["Data"]["B1"], book["Data"]["A2"], book["Summary"]["B3"])
    ] == [
        ("=1+1", "s"),
        ("=2+2", "s"),
        ("=1+1", "s"),
    ]
    assert xl.load(result.data)["Scores!A5:A7"] == [["=2+2"], ["@x"], ["-y"]]
