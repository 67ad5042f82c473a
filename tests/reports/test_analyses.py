"""Groups, regression, rotation, reliability and clusters against statsmodels, SciPy and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn import datasets
from statsmodels.stats.outliers_influence import variance_inflation_factor

import xlstat_py as xl
from tests.reports import public_data as public
from tests.reports.public_data import close

ELECTION, WINE = public.election(), public.wine()
NUMBERS = list(ELECTION.columns[:5])


@pytest.mark.parametrize(("frame", "by"), [(ELECTION, "party"), (ELECTION, "vote"), (ELECTION[:60], "educ")])
def test_groups(frame, by):
    frame = frame[frame[by].map(frame[by].value_counts()) > 2].reset_index(drop=True) if by == "educ" else frame
    result = xl.report(frame, by=by, only="groups,checks")
    found = result.groups
    assert result.ok
    for at, name in enumerate(result.variables):
        parts = public.samples(frame, by, name)
        anova, levene, kruskal = stats.f_oneway(*parts), stats.levene(*parts), stats.kruskal(*parts)
        limits = np.array([stats.ttest_1samp(part, 0).confidence_interval() for part in parts])
        whole = np.concatenate(parts)
        within, total = sum(len(part) * part.var() for part in parts), len(whole) * whole.var()
        error = within / (len(whole) - len(parts))
        expected = {
            "n": list(map(len, parts)),
            "means": list(map(np.mean, parts)),
            "medians": list(map(np.median, parts)),
            "deviations": list(map(stats.tstd, parts)),
            "eta_squared": 1 - within / total,
            "omega_squared": (total - within - (len(parts) - 1) * error) / (total + error),
        }
        expected |= dict(zip(("lower", "upper"), limits.T, strict=True))
        tests = ("anova_f", "anova_p", "levene_f", "levene_p", "kruskal_wallis_h", "kruskal_wallis_p")
        expected |= dict(zip(tests, (*anova, *levene, *kruskal), strict=True))
        if len(parts) == 2:
            welch, ranks = stats.ttest_ind(*parts, equal_var=False), stats.mannwhitneyu(*parts, method="asymptotic")
            tests = ("welch_t", "welch_p", "welch_df", "difference_lower", "difference_upper")
            expected |= dict(zip(tests, (*welch, welch.df, *welch.confidence_interval()), strict=True))
            expected |= {"mann_whitney_u": ranks.statistic, "mann_whitney_p": ranks.pvalue}
            expected["cohens_d"] = (parts[0].mean() - parts[1].mean()) / error**0.5
        elif at < 2:
            tukey, pairs = stats.tukey_hsd(*parts), np.tril_indices(len(parts), -1)[::-1]
            expected |= {"tukey_differences": tukey.statistic[pairs], "tukey_p": tukey.pvalue[pairs]}
        for key, value in expected.items():
            close(found[key][..., at], value, f"{key} of {name}")


@pytest.mark.parametrize("frame", [ELECTION, ELECTION[ELECTION.party != "Independent"][:40]], ids=["3 by 2", "2 by 2"])
def test_cross_tables(frame):
    result = xl.report(frame, by="party", columns="age,vote", only="groups,checks")
    margins = pd.crosstab(frame.party, frame.vote, margins=True).loc["All"]
    levels = result.cross_tables["vote"]["levels"]
    assert ["Total", *margins[levels], "", margins["All"]] in xl.load(result.data)["Cross tables!A7:E9"]
    table = result.cross_tables["vote"]
    counts = pd.crosstab(frame.party, frame.vote).loc[result.groups["names"], table["levels"]].to_numpy()
    test = stats.chi2_contingency(counts, correction=False)
    close(table["counts"], counts)
    close(table["expected"], test.expected_freq)
    close([table[key] for key in ("chi2", "df", "p_value")], [test.statistic, test.dof, test.pvalue])
    close(table["cramers_v"], stats.contingency.association(counts))
    if test.dof == 1:
        close(table["yates_p_value"], stats.chi2_contingency(counts).pvalue)
    assert any("small expected counts" in text for text in result.warnings) == (test.expected_freq.min() < 5)
    assert result.ok


def test_least_squares_with_a_text_predictor():
    predictors = ["age", "party", "educ"]
    result = xl.report(ELECTION, y="selfLR", columns=predictors, only="regression,checks")
    fit, (y, x) = result.regression, public.design(ELECTION, "selfLR", predictors)
    model = sm.OLS(y, x).fit()
    close([fit["coefficients"], fit["standard_errors"], fit["p_values"]], [model.params, model.bse, model.pvalues])
    close(fit["standardized_coefficients"], sm.OLS(stats.zscore(y), stats.zscore(x[:, 1:])).fit().params)
    close(fit["ordered_residuals"][: len(y)], np.sort(model.get_influence().resid_studentized_internal))
    close(fit["normal_quantiles"][: len(y)], sm.ProbPlot(model.resid, a=0.5).theoretical_quantiles)
    assert result.ok
    book = xl.load(result.data)
    top = 4 + [text for (text,) in book["Regression!A:A"]].index("Predictions for new cases")
    second = f"Regression!B{top + 8}:F{top + 8}"
    book[f"Regression!B{top + 1}:D{top + 2}"] = [[30, " independent", 4], [30, "Green", 4]]
    case = [1, 30, *(level == "Independent" for level in ELECTION.party.dropna().unique()[1:]), 4]
    close(book[second], model.get_prediction(np.array([case], float)).summary_frame().drop(columns="mean_se"))
    assert book[f"Regression!B{top + 9}"] == ""
    assert xl.load(xl.report(book).data)[second] == book[second]


@pytest.mark.parametrize(
    ("frame", "name", "predictors", "event"),
    [
        (public.election(944), "vote", ["selfLR", "party", "age"], ELECTION.vote.dropna().unique()[1]),
        (sm.datasets.spector.load_pandas().data, "GRADE", ["GPA", "TUCE", "PSI"], 1),
    ],
)
def test_logistic_regression(frame, name, predictors, event):
    result = xl.report(frame, y=name, columns=predictors, only="regression,checks")
    fit, (y, x) = result.logistic, public.design(frame, name, predictors)
    model = sm.Logit((y == event).to_numpy() * 1.0, x).fit(disp=0, tol=1e-13)
    for key, expected in {
        "coefficients": model.params,
        "standard_errors": model.bse,
        "p_values": model.pvalues,
        "odds_ratios": np.exp(model.params),
        "odds_lower": np.exp(model.conf_int()[:, 0]),
        "odds_upper": np.exp(model.conf_int()[:, 1]),
        "vif": [variance_inflation_factor(x, at) for at in range(1, x.shape[1])],
        "log_likelihood": model.llf,
        "chi2": model.llr,
        "pseudo_r2": model.prsquared,
        "aic": model.aic,
        "classification": model.pred_table(),
    }.items():
        close(fit[key], expected, key)
    close(fit["fitted"][~np.isnan(fit["fitted"])], model.predict())
    assert result.ok
    if name == "GRADE":
        case = model.get_prediction(np.array([[1, *(float(f"{mean:.4g}") for mean in x[:, 1:].mean(axis=0))]]))
        close(fit["predictions"][0], case.summary_frame().drop(columns="se"))


@pytest.mark.parametrize(
    ("answers", "event"), [(("yes", "no"), "yes"), ((7, 2), "7"), (("b", "a"), "a"), ((True, False), "True")]
)
def test_the_event(answers, event):
    data = {"x": [1, 2, 3, 4, 5, 6], "out": [answers[at] for at in (0, 1, 0, 0, 1, 1)]}
    fit = xl.report(data, y="out", only="regression").logistic
    assert (fit["y"], fit["coefficients"][1] > 0) == (f"out = {event}", event == "a")


@pytest.mark.parametrize(("keep", "kept"), [("kaiser", 3), (2, 2), ("85%", 4)])
def test_rotation_and_the_composite_score(keep, kept):
    result, x = xl.report(WINE, keep=keep, rotate=True, only="pca,checks"), WINE.iloc[:, :7].to_numpy()
    pca, (values, _, scores), loadings = result.pca, public.components(x), public.varimax(x, kept)
    assert (pca["kept"], pca["kaiser"], result.ok) == (kept, np.sum(values > 1), True)
    close(pca["rotated_loadings"], loadings)
    close(pca["rotated_scores"], stats.zscore(x, ddof=1) @ np.linalg.solve(np.corrcoef(x.T), loadings))
    close(pca["composite_scores"], composite := scores[:, :kept] @ values[:kept] / 7)
    close(pca["ranks"], stats.rankdata(-composite, "min"))
    close(pca["trial_variance"], np.corrcoef(x.T).sum() / 7)


@pytest.mark.filterwarnings("ignore:divide by zero encountered in log10")  # In statsmodels, for one component.
@pytest.mark.parametrize("kept", [1, 5, 12])
def test_rotation_follows_an_edit_and_one_more_component(kept):
    x = datasets.load_wine().data
    book = xl.load(xl.report(x, keep=kept, rotate=True, only="pca").data)
    close(book["Rotated_Loadings"], public.varimax(x, kept))
    x[:20] = x[:20] * np.random.default_rng(0).uniform(0.7, 1.3, (20, 13))
    book["Data!A2"], book["PCA!B10"] = x[:20].tolist(), kept + 1
    close(book["Rotated_Loadings"], public.varimax(x, kept + 1)[:, :kept])


def test_rotation_leaves_a_start_at_which_it_has_no_slope():
    """Two variables load alike on the components, which is the worst that they can do."""
    x = WINE.iloc[:, :2].to_numpy()
    half = np.arcsin(np.corrcoef(x.T)[0, 1]) / 2
    loadings = xl.report(x, keep=2, rotate=True, only="pca").pca["rotated_loadings"]
    close(np.sort(loadings), [[np.sin(half), np.cos(half)]] * 2)


def test_reliability():
    items = ["educ", "income", "selfLR", "TVnews"]
    result, x = xl.report(ELECTION, scale="educ:TVnews", only="scale,checks"), ELECTION[items].dropna().to_numpy()
    rests = [np.delete(x, at, axis=1) for at in range(4)]
    close(result.scale["alpha"], public.alpha(x))
    close(result.scale["standardized_alpha"], public.alpha(stats.zscore(x)))
    close(result.scale["alpha_if_deleted"], list(map(public.alpha, rests)))
    close(result.scale["item_rest_correlations"], [stats.pearsonr(x[:, at], rests[at].sum(1))[0] for at in range(4)])
    assert result.ok


@pytest.mark.parametrize(("frame", "k"), [(WINE.iloc[:, :7], 3), (ELECTION[NUMBERS], 5)])
def test_clusters(frame, k):
    result, x = xl.report(frame, clusters=k, only="clusters,checks"), frame.dropna().to_numpy()
    found, model = result.clusters, public.k_means(x, k)
    close(found["clusters"][~np.isnan(found["clusters"])], model.labels_ + 1)
    close(found["centres"], model.cluster_centers_ * x.std(axis=0, ddof=1) + x.mean(axis=0))
    close(found["within"], model.inertia_)
    assert result.ok


def test_histograms_standard_errors_and_distances():
    result = xl.report(ELECTION, only="summary")
    close(result.summary["standard_error"], ELECTION[NUMBERS].sem())
    for at, name in enumerate(NUMBERS):
        edges, x = result.summary["histogram_edges"][:, at], ELECTION[name].dropna()
        assert 2 * edges[0] - edges[1] < x.min() <= edges[0] and x.max() <= edges[-1]
        close(result.summary["histogram_counts"][:, at], np.bincount(np.digitize(x, edges, True), minlength=len(edges)))
    x = WINE.iloc[:6, :7].to_numpy()
    close(xl.report(x, only="samples").samples["distance"], np.linalg.norm(x[:, None] - x, axis=2))
