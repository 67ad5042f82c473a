"""Data sets that statsmodels and scikit-learn ship, and references for the report's figures."""

import numpy as np
import statsmodels.api as sm
from scipy import stats
from sklearn import datasets
from sklearn.cluster import KMeans
from statsmodels.multivariate.factor_rotation import rotate_factors


def close(got, expected, name=""):
    got, expected = np.asarray(got, float), np.asarray(expected, float)
    np.testing.assert_allclose(got, expected.reshape(got.shape), rtol=1e-8, atol=1e-10, err_msg=name)


def with_gaps(frame, share=0.02):
    return frame.mask(np.random.default_rng(0).random(frame.shape) < share)


def election(rows=300):
    """The American National Election Study of 1996: unequal groups, and answers that are mostly ties."""
    data = sm.datasets.anes96.load_pandas().data[:rows]
    party = np.select([data.PID < 3, data.PID > 3], ["Democrat", "Republican"], "Independent")
    frame = data[["age", "educ", "income", "selfLR", "TVnews"]]
    return with_gaps(frame.assign(party=party, vote=np.where(data.vote, "Dole", "Clinton")))


def wine():
    data = datasets.load_wine(as_frame=True)
    return data.data.iloc[:, :7].assign(cultivar=data.target_names[data.target])


def samples(frame, by, name):
    return [part[name].dropna().to_numpy() for _, part in frame.groupby(by, sort=False)]


def design(frame, y, predictors):
    """The complete rows, with a column for each level of a text predictor but the first to appear."""
    columns = {}
    for name in predictors:
        if frame[name].dtype.kind in "fi":
            columns[name] = frame[name]
        else:
            columns |= {level: (frame[name] == level) * 1.0 for level in frame[name].dropna().unique()[1:]}
    used = frame[[y, *predictors]].notna().all(axis=1)
    return frame[y][used], sm.add_constant(np.column_stack(list(columns.values()))[used])


def components(x):
    values, vectors = np.linalg.eigh(np.corrcoef(x.T))
    values, vectors = values[::-1], vectors[:, ::-1]
    vectors = vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), range(len(values))])
    return values, vectors, stats.zscore(x, ddof=1) @ vectors


def varimax(x, kept):
    values, vectors, _ = components(x)
    loadings = (vectors * values**0.5)[:, :kept]
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    # Its line search stalls near 1e-8, so its result is polished by the step of scikit-learn's varimax.
    turned = rotate_factors(loadings / lengths, "varimax", tol=1e-6, max_tries=5000)[0]
    for _ in range(3000):
        u, _, v = np.linalg.svd(turned.T @ (turned**3 - turned * (turned**2).mean(axis=0)))
        turned = turned @ u @ v
    turned = (turned * lengths)[:, np.argsort(-((turned * lengths) ** 2).sum(axis=0))]
    return turned * np.sign(turned[np.abs(turned).argmax(axis=0), range(kept)])


def k_means(x, k):
    z, first = stats.zscore(x, ddof=1), components(x)[2][:, :1].round(9)
    start = (first > np.quantile(first, np.arange(1, k) / k) + 1e-10).sum(axis=1)
    return KMeans(k, init=np.array([z[start == at].mean(axis=0) for at in range(k)]), n_init=1, tol=0).fit(z)


def alpha(x):
    return x.shape[1] / (x.shape[1] - 1) * (1 - x.var(axis=0).sum() / x.sum(axis=1).var())
