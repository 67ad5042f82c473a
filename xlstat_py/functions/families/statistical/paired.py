"""Two samples side by side: covariance, correlation and the straight line through them."""

from __future__ import annotations

import numpy as np

from ....model.grids import Grid, MovingArea
from ....values.cells import Cells, all_numbers, fail_where
from ....values.errors import DIV0, NUM, VALUE, Fail
from ...algorithms.statistics.centring import Centred, CentredPrefixes, add_in_order, centred, size_of, total
from ...algorithms.statistics.lane_data import numbers_in_lanes
from ...declaring.frame import Frame, Operand, varies
from ...declaring.gathering import pairs_of
from ...declaring.operands import from_python
from ...declaring.parameters import Numbers, Paired, to_grid
from ...declaring.registry import function, shortcut


@function("COVARIANCE.P", "COVAR", arrays=True, prepare=Centred)
def covariance_p(array1: Paired, array2: Paired) -> Numbers:
    """The covariance of a whole population, with divisor n."""
    x, y = centred(array1), centred(array2)
    return x.products(y) / size_of(x.numbers)


@function("COVARIANCE.S", arrays=True, prepare=Centred)
def covariance_s(array1: Paired, array2: Paired) -> Numbers:
    """The covariance estimated from a sample, with divisor n - 1."""
    x, y = centred(array1), centred(array2)
    return x.products(y) / (size_of(x.numbers, least=2) - 1)


def _given_spread(result: Numbers, *samples: Centred) -> Numbers:
    """The result of dividing by the samples' sums of squares, unless one is 0 or has overflowed."""
    for sample in samples:
        result = fail_where(sample.squares == 0, DIV0, fail_where(np.isinf(sample.squares), NUM, result))
    return result


def _correlation(x: Centred, y: Centred) -> Numbers:
    return x.products(y) / (np.sqrt(x.squares) * np.sqrt(y.squares))


@function("CORREL", "PEARSON", arrays=True, prepare=Centred, prepare_prefixes=CentredPrefixes)
def correl(array1: Paired, array2: Paired) -> Numbers:
    """Pearson's coefficient of correlation."""
    x, y = centred(array1), centred(array2)
    return _given_spread(_correlation(x, y), x, y)


@function("RSQ", arrays=True, prepare=Centred, prepare_prefixes=CentredPrefixes)
def rsq(known_ys: Paired, known_xs: Paired) -> Numbers:
    """The square of Pearson's coefficient of correlation."""
    y, x = centred(known_ys), centred(known_xs)
    return _given_spread(np.square(_correlation(x, y)), x, y)


def _slope(y: Centred, x: Centred) -> Numbers:
    return x.products(y) / x.squares


def _line_at(at: Numbers, y: Centred, x: Centred) -> Numbers:
    rise = _slope(y, x)
    return _given_spread(y.mean - rise * x.mean + rise * at, x)


@function("SLOPE", arrays=True, prepare=Centred, prepare_prefixes=CentredPrefixes)
def slope(known_ys: Paired, known_xs: Paired) -> Numbers:
    """The slope of the least-squares line."""
    y, x = centred(known_ys), centred(known_xs)
    return _given_spread(_slope(y, x), x)


@function("INTERCEPT", arrays=True, prepare=Centred, prepare_prefixes=CentredPrefixes)
def intercept(known_ys: Paired, known_xs: Paired) -> Numbers:
    """Where the least-squares line crosses x = 0."""
    return _line_at(0.0, centred(known_ys), centred(known_xs))


@function("STEYX", arrays=True, prepare=Centred)
def steyx(known_ys: Paired, known_xs: Paired) -> Numbers:
    """The standard error of y about the least-squares line."""
    y, x = centred(known_ys), centred(known_xs)
    freedom = size_of(y.numbers, least=3) - 2
    # Syy - Sxy^2 / Sxx would cancel to noise on a close fit.
    residuals = _slope(y, x)[..., None] * x.deviations
    residuals -= y.deviations
    return _given_spread(np.sqrt(total(np.square(residuals, out=residuals)) / freedom), x)


def _forecast_at(x: Numbers, known_ys: Grid, known_xs: Grid) -> Numbers:
    # One blank cell is no array at all, whereas a range of them is an empty one.
    if any(grid.size == 1 and grid.at(0, 0) is None for grid in (known_ys, known_xs)):
        raise Fail(VALUE)
    return _line_at(x, *map(Centred, pairs_of(known_ys, known_xs)))


@function("FORECAST.LINEAR", "FORECAST", arrays=True)
def forecast(x: float, known_ys: Grid, known_xs: Grid) -> Numbers:
    """The value of the least-squares line at x."""
    return _forecast_at(x, known_ys, known_xs)


@shortcut(forecast)
def _forecast_many(frame: Frame, x: Operand, known_ys: Operand, known_xs: Operand) -> Operand:
    """One fit for all the values of x, or one for each lane's own data."""
    if type(known_ys) is MovingArea and np.ndim(x) == 1 and all_numbers(x):
        ys, xs = (numbers_in_lanes(frame, known) for known in (known_ys, known_xs))
        if ys is not None and xs is not None and ys.size == xs.size:
            return from_python(_line_at(x, *[Centred(each.reshape(frame.size, -1)) for each in (ys, xs)]))
    if type(x) is not np.ndarray or varies(known_ys) or varies(known_xs) or not all_numbers(x):
        return None
    try:
        return from_python(_forecast_at(x, to_grid(known_ys), to_grid(known_xs)))
    except Fail:
        return None


def _sum_over_pairs(terms: Cells) -> Numbers:
    size_of(terms)
    return add_in_order(terms)


@function("SUMXMY2", arrays=True, listed_under="math")
def sumxmy2(array_x: Paired, array_y: Paired) -> Numbers:
    """The sum of the squares of the differences."""
    return _sum_over_pairs(np.square(array_x - array_y))


@function("SUMX2MY2", arrays=True, listed_under="math")
def sumx2my2(array_x: Paired, array_y: Paired) -> Numbers:
    """The sum of the differences of the squares."""
    return _sum_over_pairs(array_x * array_x - array_y * array_y)


@function("SUMX2PY2", arrays=True, listed_under="math")
def sumx2py2(array_x: Paired, array_y: Paired) -> Numbers:
    """The sum of the squares of both members of each pair."""
    return _sum_over_pairs(array_x * array_x + array_y * array_y)


@function("FISHER")
def fisher(x: Numbers) -> Numbers:
    """Fisher's transformation of a correlation."""
    return np.arctanh(x)


@function("FISHERINV")
def fisherinv(y: Numbers) -> Numbers:
    """The correlation whose Fisher transformation is y."""
    return np.tanh(y)
