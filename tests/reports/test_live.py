"""A report follows its data, in our engine and in LibreOffice."""

import io
import re
import shutil
import subprocess

import numpy as np
import openpyxl
import pytest

import xlstat_py as xl
from tests.packages import unzipped, zipped
from tests.support import inside

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
RANDOM = np.random.default_rng(5)
X = (RANDOM.normal(size=(30, 5)) @ RANDOM.normal(size=(5, 5)) + 20).round(3)
EDITED = np.delete(np.where(np.arange(150).reshape(30, 5) == 11, 31.5, X), 6, axis=0)
"""With B4 set to 31.5, and without the row of D8."""


def expected(x):
    values, vectors = np.linalg.eigh(np.corrcoef(x.T))
    values, vectors = values[::-1], vectors[:, ::-1]
    vectors = vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), range(x.shape[1])])
    design = np.column_stack([np.ones(len(x)), x[:, :-1]])
    coefficients, squares, *_ = np.linalg.lstsq(design, x[:, -1])
    variance = squares / (len(x) - x.shape[1])
    return {
        "Correlation_Matrix": np.corrcoef(x.T),
        "PCA_Eigenvalues": values,
        "PCA_Eigenvectors": vectors,
        "PCA_Loadings": vectors * np.sqrt(values),
        "PCA_Scores": (x - x.mean(axis=0)) / x.std(axis=0, ddof=1) @ vectors,
        "Regression_Coefficients": coefficients,
        "Regression_StdErrors": np.sqrt(variance * (np.linalg.pinv(design) ** 2).sum(axis=1)),
    }


def stored(data):
    """Each defined name's stored results, by an independent reader."""
    book = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    found = {}
    for name, defined in book.defined_names.items():
        ((sheet, cells),) = defined.destinations
        found[name] = [cell.value for cell in np.ravel(np.array(book[sheet][cells], object))]
    return found


def assert_follows(data, x):
    results = stored(data)
    assert results["Checks_Passed"] == [True]
    for name, figures in expected(x).items():
        numbers = [value for value in results[name] if value not in (None, "")]
        np.testing.assert_allclose(numbers, figures.ravel(), rtol=1e-9, atol=1e-12, err_msg=name)


@pytest.fixture(scope="module")
def report():
    return xl.report(X).data


def test_our_engine_follows_an_edit(report):
    assert_follows(report, X)
    book = xl.load(report)
    book["Data!B4"], book["Data!D8"] = 31.5, None
    assert_follows(book.to_bytes(), EDITED)
    assert book["PCA!A2"].startswith("Rows used: 29. Rows left out for a blank or text: 1.")


def without_results(data, edits):
    """The workbook with cells of its first sheet replaced, and no stored result for LibreOffice to fall back on."""
    parts = unzipped(data)
    for cell, content in edits.items():
        pattern = rb'(<c r="%b" s="\d+">).*?</c>' % cell.encode()
        parts["xl/worksheets/sheet1.xml"], count = re.subn(
            pattern, rb"\1%b</c>" % content, parts["xl/worksheets/sheet1.xml"]
        )
        assert count == 1
    for name in parts:
        if name.startswith("xl/worksheets/sheet") and name != "xl/worksheets/sheet1.xml":
            parts[name] = re.sub(
                rb'(<c r="\w+" s="\d+")(?: t="(?:str|b)")?>(<f[^>]*/>|<f.*?</f>|)<v[^>]*>[^<]*</v>',
                rb"\1>\2",
                parts[name],
            )
    return zipped(parts)


@needs_libreoffice
def test_libreoffice_alone_follows_an_edit(report, tmp_path):
    edits = {"B4": b"<v>31.5</v>", "D8": b""}
    for lang, data in {"en": report, "zh": xl.report(X, lang="zh", population=False).data}.items():
        (tmp_path / f"{lang}.xlsx").write_bytes(without_results(data, edits))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out", "en.xlsx", "zh.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    for lang in ("en", "zh"):
        assert_follows((tmp_path / "out" / f"{lang}.xlsx").read_bytes(), EDITED)
    again = xl.report(tmp_path / "out" / "en.xlsx", only="summary")
    assert xl.load(again.data).sheet_names == ["Data", "Report", "Summary", "Rows used"]


@pytest.mark.parametrize("value", [0.123, "text"])
@pytest.mark.parametrize("name", expected(X))
def test_a_check_fails_when_a_result_is_overwritten(report, name, value):
    book = xl.load(report)
    sheet, corner = re.fullmatch(r"(.*)!.*:(.*)", inside(book).model.name(name, None).formula).groups()
    book[f"{sheet}!{corner}"] = value
    assert book["Checks_Passed"] is False


def test_the_threshold_can_be_changed(report):
    book = xl.load(report)
    assert book["PCA!A9:B10"][0] == ["Threshold", 0.95]
    shares = expected(X)["PCA_Eigenvalues"].cumsum() / 5
    for threshold, kept in [(shares[0] - 0.01, 1), (shares[0] + 0.01, 2), (1, 5)]:
        book["PCA!B9"] = threshold
        assert book["PCA!B10"] == kept


def test_past_twenty_variables_the_leading_components_are_live():
    x = np.random.default_rng(6).normal(size=(50, 40))
    book = xl.load(xl.report(x, only="pca,checks").data)
    book["Data!A2"] = x[0, 0] = 9
    np.testing.assert_allclose(book["PCA_Eigenvalues"][0], np.linalg.eigvalsh(np.corrcoef(x.T))[::-1][:5], rtol=1e-9)
    assert book["Checks_Passed"] is True


def test_past_fifty_variables_a_cell_says_when_the_values_are_stale():
    x = np.random.default_rng(7).normal(size=(20, 51))
    result = xl.report(x, only="pca,checks")
    np.testing.assert_allclose(result.pca["eigenvalues"], np.linalg.eigvalsh(np.corrcoef(x.T))[::-1][:19], rtol=1e-9)
    book = xl.load(result.data)
    assert (result.pca["live"], result.ok, book["PCA!A4"]) == (False, True, "The values match the data.")
    assert "values from NumPy" in book["PCA!A3"]
    book["Data!A2"] = 9
    assert book["PCA!A4"].startswith("The data no longer match")
    assert book["Checks_Passed"] is False
