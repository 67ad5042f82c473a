"""A report follows its data, in our engine and in LibreOffice."""

import io
import re
import shutil
import subprocess
from functools import cache, partial

import numpy as np
import openpyxl
import pytest
import statsmodels.api as sm
from openpyxl.utils import rows_from_range
from scipy import stats

import xlstat_py as xl
from tests.packages import unzipped, zipped
from tests.reports import public_data as public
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
    book = openpyxl.load_workbook(io.BytesIO(data), data_only=True, read_only=True)
    found = {}
    for name, defined in book.defined_names.items():
        if defined.hidden:
            continue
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
    return xl.report(X, y="E").data


def test_our_engine_follows_an_edit(report):
    assert_follows(report, X)
    book = xl.load(report)
    book["Data!B4"], book["Data!D8"] = 31.5, None
    assert_follows(book.to_bytes(), EDITED)
    assert book["PCA!A2"].startswith("Rows used: 29. Rows left out for a blank or text: 1.")


RESULT = r'(<c r="(\w+)" s="\d+")(?: t="(?:str|b)")?>(<f[^>]*/>|<f.*?</f>|)<v[^>]*>[^<]*</v>'


def _cleared(cells_of_arrays, found):
    return f"{found[1]}>{found[3]}" if found[3] or found[2] in cells_of_arrays else found[0]


def without_results(data, edits):
    """The workbook with cells of its first sheet replaced, and no stored result for LibreOffice to fall back on."""
    parts = unzipped(data)
    for cell, value in edits.items():
        forms = {str: f' t="inlineStr"><is><t>{value}</t></is>', type(None): ">"}
        content = forms.get(type(value), f"><v>{value}</v>").encode()
        pattern = rb'(<c r="%b" s="\d+")(?:/>|[^>]*>.*?</c>)' % cell.encode()
        parts["xl/worksheets/sheet1.xml"], count = re.subn(
            pattern, rb"\1%b</c>" % content, parts["xl/worksheets/sheet1.xml"]
        )
        assert count == 1
    for name in parts:
        if name.startswith("xl/worksheets/sheet") and name != "xl/worksheets/sheet1.xml":
            arrays = re.findall(r'<f t="array" ref="(\w+:\w+)"', parts[name].decode())
            cells = {cell for ref in arrays for row in rows_from_range(ref) for cell in row}
            parts[name] = re.sub(RESULT, partial(_cleared, cells), parts[name].decode()).encode()
    return zipped(parts)


SURVEY = public.election(944)[::9].reset_index(drop=True)
SURVEY_EDITS = {"A5": 77, "C9": None, "F2": "Green", "F12": "green ", "F20": "Green", "G7": "Dole", "G30": "Clinton"}
SPARE_ROW = {
    f"{col}{len(SURVEY) + 2}": value for col, value in zip("ABCDEFG", (40, 3, 9, 4, 2, "Green", "Dole"), strict=True)
}
SURVEYS = {
    "groups": (
        {"by": "party", "y": "vote", "keep": 3, "rotate": True, "scale": "B:D", "clusters": 3, "spare": 2},
        SURVEY_EDITS | SPARE_ROW,
    ),
    "pair": (
        {"by": "vote", "y": "age", "columns": "educ,party", "lang": "zh", "only": "groups,regression,checks"},
        {"A5": 77, "G7": "Dole", "F9": "Independent"},
    ),
}


@cache
def survey_report(name):
    return xl.report(SURVEY, **SURVEYS[name][0]).data


def edited(edits):
    frame = SURVEY.copy()
    for cell, value in edits.items():
        frame.loc[int(cell[1:]) - 2, frame.columns["ABCDEFG".index(cell[0])]] = value
    return frame.assign(party=frame.party.str.strip().str.title())


def assert_survey_follows(groups, pair):
    """The named figures equal the references. Every other cell equals what our engine makes of the same edits."""
    frame, names = edited(SURVEYS["groups"][1]), list(SURVEY.columns[:5])
    x, parts = frame[names].dropna().to_numpy(), [public.samples(frame, "party", name) for name in names]
    (values, _, scores), (y, design) = public.components(x), public.design(frame, "vote", names)
    expected = {
        "Group_Means": np.array([list(map(np.mean, each)) for each in parts]).T[:3],
        "ANOVA_F": [stats.f_oneway(*each).statistic for each in parts],
        "ANOVA_P": [stats.f_oneway(*each).pvalue for each in parts],
        "KruskalWallis_P": [stats.kruskal(*each).pvalue for each in parts],
        "Logistic_Coefficients": sm.Logit((y == SURVEY.vote.dropna().unique()[1]) * 1.0, design).fit(disp=0).params,
        "Rotated_Loadings": public.varimax(x, 3),
        "Composite_Scores": scores[:, :3] @ values[:3] / 5,
        "Cronbach_Alpha": public.alpha(frame[names[1:4]].dropna().to_numpy()),
        "Clusters": public.k_means(x, 3).labels_ + 1,
    }
    y, design = public.design(edited(SURVEYS["pair"][1]), "age", ["educ", "party"])
    for data, figures in ((groups, expected), (pair, {"Regression_Coefficients": sm.OLS(y, design).fit().params})):
        results = stored(data)
        assert results["Checks_Passed"] == [True]
        for name, figure in figures.items():
            public.close([value for value in results[name] if value not in (None, "")], figure, name)
    for data, (name, (_, edits)) in zip((groups, pair), SURVEYS.items(), strict=True):
        ours = xl.load(survey_report(name))
        for cell, value in edits.items():
            ours[f"{ours.sheet_names[0]}!{cell}"] = value
        for sheet in openpyxl.load_workbook(io.BytesIO(data), data_only=True, read_only=True):
            if sheet.sheet_state == "visible":
                theirs = [value for row in sheet.values for value in row if value not in (None, "")]
                own = [
                    value
                    for row in ours[f"{sheet.title}!{sheet.calculate_dimension()}"]
                    for value in row
                    if value not in (None, "")
                ]
                expected = [
                    pytest.approx(value, rel=1e-8, abs=1e-8) if type(value) is float else value for value in own
                ]
                assert theirs == expected, sheet.title


@needs_libreoffice
def test_libreoffice_alone_follows_an_edit(report, tmp_path):
    edits = {"B4": 31.5, "D8": None}
    for lang, data in {"en": report, "zh": xl.report(X, y="E", lang="zh").data}.items():
        (tmp_path / f"{lang}.xlsx").write_bytes(without_results(data, edits))
    for name, (_, edits) in SURVEYS.items():
        (tmp_path / f"{name}.xlsx").write_bytes(without_results(survey_report(name), edits))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    files = [path.name for path in tmp_path.glob("*.xlsx")]
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out", *files]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    for lang in ("en", "zh"):
        assert_follows((tmp_path / "out" / f"{lang}.xlsx").read_bytes(), EDITED)
    assert_survey_follows(*[(tmp_path / "out" / f"{name}.xlsx").read_bytes() for name in SURVEYS])
    again = xl.report(tmp_path / "out" / "en.xlsx", only="summary,regression")
    assert xl.load(again.data).sheet_names == ["Data", *again.sheets]
    assert again.regression["y"] == "Column E"


@pytest.mark.parametrize("value", [0.123, "text"])
@pytest.mark.parametrize("name", expected(X))
def test_a_check_fails_when_a_result_is_overwritten(report, name, value):
    book = xl.load(report)
    sheet, corner = re.fullmatch(r"(.*)!.*:(.*)", inside(book).model.name(name, None).formula).groups()
    book[f"{sheet}!{corner}"] = value
    assert book["Checks_Passed"] is False


def test_a_failing_check_names_its_variable(report):
    book = xl.load(report)
    book["Summary!D11"] = 1
    failing = [row[1] for row in book["Checks!A1:G80"] if row[6] == "FAIL"]
    assert failing == ["Column C, …"] * 3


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
