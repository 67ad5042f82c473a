"""What a regression hands to the caller."""

from __future__ import annotations

from typing import TypedDict

from ....values.cells import Cells


class _Terms(TypedDict, total=False):
    """Vectors by terms: the intercept, then the predictors."""

    y: str
    terms: list[str]
    coefficients: Cells
    standard_errors: Cells
    p_values: Cells
    vif: Cells
    """Without the intercept."""
    fitted: Cells
    """By rows."""
    predictions: Cells
    """New cases by the estimate and its confidence limits. Least squares adds the prediction limits."""


class Figures(_Terms, total=False):
    t: Cells
    lower: Cells
    upper: Cells
    standardized_coefficients: Cells
    """Without the intercept."""
    degrees_of_freedom: Cells
    sums_of_squares: Cells
    """Of the regression, the residual and the total."""
    mean_squares: Cells
    f: float
    f_p_value: float
    r2: float
    adjusted_r2: float
    standard_error: float
    delta: float
    durbin_watson: float
    residuals: Cells
    standardized_residuals: Cells
    leverage: Cells
    cooks_distance: Cells
    normal_quantiles: Cells
    ordered_residuals: Cells
    """The points of the Q-Q plot."""


class Line(TypedDict, total=False):
    """The steps of least squares with one predictor."""

    x_mean: float
    y_mean: float
    sxx: float
    sxy: float
    syy: float
    b: float
    a: float
    q: float
    slope: float
    intercept: float
    steyx: float


class Logistic(_Terms, total=False):
    settled: bool
    z: Cells
    odds_ratios: Cells
    odds_lower: Cells
    odds_upper: Cells
    log_likelihood: float
    null_log_likelihood: float
    chi2: float
    p_value: float
    pseudo_r2: float
    aic: float
    classification: Cells
    """Observed by predicted, with the event second."""
    accuracy: float
