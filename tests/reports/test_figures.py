"""The report's figures against the course's worked example and against R."""

import json
from pathlib import Path

import numpy as np
import pytest

import xlstat_py as xl
from tests.support import SHARED, needs_shared

CITIES = Path(__file__).resolve().parents[2] / "workbooks" / "cities.xlsx"
R = SHARED / "statistics"


def close(got, expected):
    np.testing.assert_allclose(got, expected, rtol=1e-9, atol=1e-13 * np.abs(expected).max())


def test_the_three_cities():
    result = xl.report(CITIES, population=True)
    pairs = np.triu_indices(3, 1)
    for got, printed, decimals in [
        (result.samples["mean"], [593.85, 432.44, 736.595], 9),
        (result.samples["variance"], [11204.2225, 2963.7136, 34817.694025], 9),
        (result.summary["mean"], [472, 703.256667], 6),
        (result.summary["population_variance"], [5058.666667, 31734.060956], 6),
        (result.correlation["covariance"][0, 1], 12479.1, 9),
        (result.correlation["correlation"][0, 1], 0.98492329, 8),
        (result.samples["covariance"][pairs], [5762.474, 19751.08075, 10158.2318], 9),
        (result.samples["similarity"], np.ones((3, 3)), 9),
        (result.samples["cosine"][pairs], [0.99869, 0.99743, 0.99246], 5),
        ([result.line["b"], result.line["slope"], result.regression["coefficients"][1]], [2.46688] * 3, 5),
        ([result.line["q"], result.regression["sums_of_squares"][1]], [2849.03] * 2, 2),
    ]:
        np.testing.assert_allclose(got, printed, rtol=0, atol=0.5 * 10**-decimals)
    assert result.ok


@pytest.mark.parametrize("lost", [0, 1])
def test_one_divisor_throughout(lost):
    x = np.random.default_rng(1).normal(size=(12, 3)) + 4
    result = xl.report(
        x, population=not lost, covariance=True, only="summary,standardized,correlation,samples,pca,checks"
    )
    centred, covariance = x - x.mean(axis=0), np.cov(x.T, ddof=lost)
    close(result.summary["coefficient_of_variation"], x.std(axis=0, ddof=1) / x.mean(axis=0))
    close(result.standardized["z_scores"], centred / x.std(axis=0, ddof=lost))
    close(result.standardized["range_standardized"], centred / np.ptp(x, axis=0))
    close(result.standardized["range_normalized"], (x - x.min(axis=0)) / np.ptp(x, axis=0))
    close(result.correlation["covariance"], covariance)
    close(result.samples["covariance"], np.cov(x, ddof=lost))
    close(result.pca["eigenvalues"], np.linalg.eigvalsh(covariance)[::-1])
    assert result.ok


def test_against_scipy():
    from scipy import stats

    x = np.random.default_rng(2).gamma(2, size=(25, 3))
    result = xl.report(x, y="C")
    close(result.summary["skewness"], stats.skew(x, bias=False))
    close(result.summary["kurtosis"], stats.kurtosis(x, bias=False))
    close(
        [result.summary[key] for key in ("lower_quartile", "median", "upper_quartile")],
        np.percentile(x, [25, 50, 75], 0),
    )
    r, p = stats.pearsonr(x[:, 0], x[:, 2])
    close([result.correlation[key][0, 2] for key in ("p_values", "angles")], [p, np.degrees(np.arccos(r))])
    close(result.regression["delta"], result.regression["standard_error"] / x[:, 2].mean())


@needs_shared
@pytest.mark.parametrize(
    ("name", "options"),
    [("mtcars", {"columns": "wt,hp", "y": "mpg"}), ("longley", {"y": "Employed", "columns": "B:Z"})],
)
def test_regression_equals_lm(name, options):
    lm, fit = json.loads((R / f"lm_{name}.json").read_text()), xl.report(R / f"{name}.csv", **options).regression
    same = ["coefficients", "t", "r2", "durbin_watson", "vif", "fitted", "residuals", "leverage", "cooks_distance"]
    renamed = {"standard_errors": "se", "p_values": "p", "adjusted_r2": "adj_r2", "standard_error": "sigma"}
    for ours, theirs in ({key: key for key in same} | renamed | {"standardized_residuals": "rstandard"}).items():
        close(fit[ours], lm[theirs])
    close(np.column_stack([fit["lower"], fit["upper"]]), lm["ci95"])
    for ours, theirs in {"degrees_of_freedom": "df", "sums_of_squares": "ss", "mean_squares": "ms"}.items():
        close(fit[ours][:2], [lm["anova"][f"{theirs}_{source}"] for source in ("regression", "residual")])
    close(fit["f"], lm["anova"]["F"])
    close(fit["f_p_value"], lm["anova"]["p"])


@needs_shared
@pytest.mark.parametrize(("name", "kind"), [("USArrests", "scaled"), ("USArrests", "unscaled"), ("iris", "scaled")])
def test_components_equal_prcomp(name, kind):
    prcomp = json.loads((R / f"pca_{name}_{kind}.json").read_text())
    result = xl.report(R / f"{name}.csv", covariance=kind == "unscaled")
    pca = result.pca
    assert result.variables == prcomp["variables"]
    for got, key in [
        (result.summary["mean"], "center"),
        (result.summary["sample_deviation"], "sd"),
        *[(pca[key], key) for key in ("eigenvalues", "eigenvectors", "loadings")],
        (pca["shares"], "proportion"),
        (pca["cumulative_shares"], "cumulative"),
        (pca["correlations"], "variable_component_correlations"),
        (pca["scores"][:5], "scores_first5"),
        (100 * pca["contributions"], "variable_contributions_pct"),
        (pca["squared_cosines"], "variable_cos2"),
        (100 * pca["row_contributions"][:5], "row_contributions_pct_first5"),
        (pca["row_squared_cosines"][:5], "row_cos2_first5"),
    ]:
        close(got, prcomp[key])
    close(pca["kmo"], prcomp["kmo"]["overall"])
    close(pca["kmo_per_variable"], prcomp["kmo"]["per_variable"])
    for ours, theirs in {"chi2": "chisq", "df": "df", "p_value": "p"}.items():
        close(pca[f"bartlett_{ours}"], prcomp["bartlett"][theirs])
    kept = int(np.searchsorted(prcomp["cumulative"], 0.95)) + 1
    assert pca["kept"] == kept
    close(pca["communalities"], np.array(prcomp["variable_cos2"])[:, :kept].sum(axis=1))
