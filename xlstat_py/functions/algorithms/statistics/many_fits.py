"""Least squares for many small data sets at once.

The steps are those of `least_squares`, with 31 digits. Where that leaves a last digit in doubt, the lane is its.
"""

from __future__ import annotations

import numpy as np

from ....values.cells import Cells, Mask
from ...declaring.runners.lanes import distinct_lanes
from .double_floats import Doubled
from .least_squares import Fit, digit_slices, fit, slicing

_ROUNDING = 1e-29
"""A generous bound on what one sweep loses, before the columns' dependence magnifies it."""
_WIDEST_SCALE = 200
_CLEAR_SPREAD = 1e-9
"""A variable that differs by this share is never taken for a constant."""


def fit_lanes(ys: Cells, xs: Cells, constant: bool, with_statistics: bool) -> Fit:
    """Each field has the lanes as its last axis. `ys` is (lanes, points) and `xs` is (lanes, variables, points)."""
    examples, codes = distinct_lanes(len(ys), [xs, ys[:, None]])
    ys, xs = ys[examples], xs[examples]
    origins = _origins(xs[:, 0]) if constant and xs.shape[1] == 1 and not with_statistics else np.zeros(len(ys))
    fits, sure = _quick_fits(ys, xs - origins[:, None, None], origins, constant, with_statistics)
    for lane in (~sure).nonzero()[0]:
        for field, value in zip(fits, fit(ys[lane], xs[lane], constant), strict=True):
            field[..., lane] = value  # type: ignore[index]
    return Fit(*[np.take(field, codes, axis=-1) for field in fits])  # type: ignore[arg-type]


def _origins(xs: Cells) -> Cells:
    """Dates lie far from 0, which costs digits. They are measured from the first, where that is exact."""
    first, spread = xs[:, 0], np.ptp(xs, axis=1)
    is_plain = (spread == 0) | (spread > _CLEAR_SPREAD * np.abs(first))
    return np.where(is_plain & (spread * 2 < np.abs(first)), first, 0.0)


def _cross_products(fractions: Cells) -> Doubled:
    """An array of (columns, columns, lanes) from one of (columns, lanes, points), which it uses up."""
    count, lanes, size = fractions.shape
    width, depth = slicing(size)
    slices = digit_slices(fractions.reshape(count, -1), width, depth).reshape(-1, lanes, size).swapaxes(0, 1)
    depth = slices.shape[1] // count
    sums = np.moveaxis(slices @ slices.swapaxes(1, 2), 0, 2).reshape(depth, count, depth, count, lanes)
    table = Doubled(np.zeros((count, count, lanes)))
    for i, j in np.ndindex(depth, depth):
        table += Doubled(sums[i, :, j] * 2.0 ** (-width * (i + j + 2)))
    return table


def _swept(table: Doubled, at: int) -> Doubled:
    pivot, column = table[at, at], table[:, at]
    row = table[at] / pivot
    table -= column[:, None] * row
    table[at], table[:, at], table[at, at] = row, column / -pivot, Doubled(1.0) / pivot
    return table


def _quick_fits(ys: Cells, xs: Cells, origins: Cells, constant: bool, with_statistics: bool) -> tuple[Fit, Mask]:
    columns = np.concatenate([np.ones((1, *ys.shape)), xs.swapaxes(0, 1), ys[None]])
    exponents = np.frexp(np.abs(columns).max(axis=2))[1]
    table = _cross_products(np.ldexp(columns, -exponents[..., None]))
    # A variable that is its origin throughout gets 0, as one that is left out does.
    flat = (origins != 0) & (table.high[1, 1] == 0)
    table.high[1, 1, flat] = 1.0
    squares, kept = table.high.diagonal().T.copy(), np.arange(1 - constant, len(columns) - 1)
    total, doubt = table[-1, -1], np.full(len(ys), _ROUNDING * len(columns))
    for at in kept.tolist():
        doubt *= squares[at] / np.abs(table.high[at, at])
        table = _swept(table, at)
        total = total if at else table[-1, -1]
    freedom = ys.shape[1] - len(kept)
    residual, inverse, solved = table[-1, -1], table[kept, kept], table[kept, -1]
    margins = doubt * np.sqrt(inverse.high * squares[-1])
    if origins.any():
        margins[1, flat], shift = 0.0, np.ldexp(origins, exponents[0] - exponents[1])
        solved[0], margins[0] = solved[0] - solved[1] * Doubled(shift), margins[0] + margins[1] * np.abs(shift)
    sure = solved.rounds_alike(margins).all(axis=0) & (freedom >= with_statistics)
    sure &= np.abs(exponents).max(axis=0) < _WIDEST_SCALE
    explained, variance = total - residual, residual / Doubled(float(max(freedom, 1)))
    spreads, standard_error, r_squared = (variance * inverse).sqrt(), variance.sqrt(), explained / total
    f = explained / Doubled(float(xs.shape[1])) / variance
    if with_statistics:
        share = doubt * (1 + squares[-1] / np.abs(residual.high) + squares[-1] / np.abs(explained.high))
        for each in (spreads, standard_error, r_squared, f, explained, residual):
            sure &= np.atleast_2d(each.rounds_alike(share * each.high)).all(axis=0)
    coefficients, errors = np.zeros((2, len(columns) - 1, len(ys)))
    scale = exponents[-1]
    coefficients[kept], errors[kept] = (np.ldexp(each.high, scale - exponents[kept]) for each in (solved, spreads))
    sums = (np.ldexp(each.high, 2 * scale) for each in (explained, residual))
    rest = r_squared.high, np.ldexp(standard_error.high, scale), f.high, np.full(len(ys), freedom), *sums
    return Fit(coefficients, errors, *rest), sure  # type: ignore[arg-type]
