"""What the comparison of groups hands to the caller."""

from __future__ import annotations

from typing import TypedDict

from ....values.cells import Cells


class Figures(TypedDict, total=False):
    by: str
    names: list[str]
    """In order of first appearance."""
    n: Cells
    """Groups by variables, as are the next five."""
    means: Cells
    lower: Cells
    upper: Cells
    deviations: Cells
    medians: Cells
    anova_f: Cells
    """By variables, as are the other tests."""
    anova_p: Cells
    eta_squared: Cells
    omega_squared: Cells
    levene_f: Cells
    levene_p: Cells
    kruskal_wallis_h: Cells
    kruskal_wallis_p: Cells
    difference: Cells
    """The first group's mean less the second's. This and the next eight are given for two groups."""
    difference_lower: Cells
    difference_upper: Cells
    welch_t: Cells
    welch_df: Cells
    welch_p: Cells
    cohens_d: Cells
    mann_whitney_u: Cells
    mann_whitney_p: Cells
    pairs: list[list[str]]
    tukey_differences: Cells
    """Pairs by variables, for three groups or more: the first group's mean less the second's."""
    tukey_p: Cells


class CrossTable(TypedDict, total=False):
    levels: list[str]
    counts: Cells
    """Groups by levels."""
    expected: Cells
    chi2: float
    df: float
    p_value: float
    yates_p_value: float
    cramers_v: float
