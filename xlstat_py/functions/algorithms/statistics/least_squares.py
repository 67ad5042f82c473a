"""Least squares that is right to the last digit, however ill-conditioned the data.

Forming the normal equations squares the condition number, which is harmless if they are formed without
rounding. So each column is cut into slices with so few bits that BLAS multiplies and adds them exactly. The
small system that results is then solved with over a hundred digits.
"""

from __future__ import annotations

from decimal import Context, Decimal, localcontext
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....values.cells import Cells, Ints

_KEPT_BITS = 106
"""How far below the largest number of a column its slices reach."""
_CHUNK, _WORTH_KEEPING = 4096, 1024
_CONTEXT = Context(prec=130)
_NOISE = Decimal("1e-70")
"""What is smaller, for columns scaled to 1, is the solver's own rounding of an exact 0."""
_COLLINEAR = Decimal("1e-14")
"""A column adds nothing if the others explain it to within the 15 digits that cells are typed with."""


class Fit(NamedTuple):
    """Coefficients and their errors begin with the intercept. Those of a term that was left out are 0."""

    coefficients: Cells
    standard_errors: Cells
    r_squared: float
    standard_error: float
    f: float
    """NaN for an exact fit."""
    freedom: int
    explained: float
    residual: float


def fit(ys: Cells, xs: Cells, constant: bool) -> Fit:
    """Regress `ys` on the rows of `xs`, leaving out those that are collinear. The result is only for reading."""
    columns = np.vstack([np.ones(len(ys)), xs, ys])
    if columns.size > _WORTH_KEEPING:
        return _fit(columns, constant)
    return _kept_fit(columns.tobytes(), len(ys), constant)


@lru_cache(maxsize=256)
def _kept_fit(columns: bytes, size: int, constant: bool) -> Fit:
    """A row of forecasts asks for one fit in each of its cells."""
    return _fit(np.frombuffer(columns).reshape(-1, size), constant)


def _fit(columns: Cells, constant: bool) -> Fit:
    xs, ys = columns[1:-1], columns[-1]
    exponents = np.frexp(np.abs(columns).max(axis=1))[1]
    with localcontext(_CONTEXT):
        scales = np.array([Decimal(2) ** exponent for exponent in exponents.tolist()])
        table = _cross_products(columns, exponents)
        lengths = np.sqrt(table.diagonal())
        if constant:
            _sweep(table, 0)
        total = _denoised(table[-1, -1])
        kept = _sweep_independent(table, [0] if constant else [], lengths, scales)
        # With no more points than terms Excel reports an exact fit, even if it has left some terms out.
        freedom = len(ys) - len(kept) if len(ys) > len(xs) + constant else 0
        residual = _denoised(table[-1, -1]) if freedom else Decimal(0)
        explained, slopes = _denoised(total - residual), len(kept) - constant
        variance = residual / max(freedom, 1)
        coefficients, errors = np.zeros((2, len(xs) + 1))
        for at in kept:
            unit = scales[-1] / scales[at]
            coefficients[at] = _denoised(table[at, -1]) * unit
            errors[at] = (variance * table[at, at]).sqrt() * unit
        return Fit(
            coefficients,
            errors,
            r_squared=float(explained / total) if total else 1.0,
            standard_error=float(variance.sqrt() * scales[-1]),
            f=float(explained / slopes / variance) if slopes and variance else np.nan,
            freedom=freedom,
            explained=float(explained * scales[-1] ** 2),
            residual=float(residual * scales[-1] ** 2),
        )


def _denoised(number: Decimal) -> Decimal:
    return number if abs(number) > _NOISE else Decimal(0)


def slicing(size: int) -> tuple[int, int]:
    """How many bits a slice may have if this many products of two are to add up exactly, and how many slices."""
    width = (53 - size.bit_length()) // 2
    return width, -(-_KEPT_BITS // width)


def _cross_products(columns: Cells, exponents: Ints) -> np.ndarray:
    """The sum of products of each pair of columns, as Decimals, after each is divided by 2 ** its exponent."""
    count, size = columns.shape
    width, depth = slicing(size)
    sums = np.zeros((depth * count, depth * count))
    deepest = 0
    for start in range(0, size, _CHUNK):
        slices = digit_slices(np.ldexp(columns[:, start : start + _CHUNK], -exponents[:, None]), width, depth)
        sums[: len(slices), : len(slices)] += slices @ slices.T
        deepest = max(deepest, len(slices) // count)
    # The products of slices i and j all have the weight of i + j, so they can be added as integers first.
    blocks = sums.astype(np.int64).reshape(depth, count, depth, count)
    by_weight = np.zeros((2 * deepest - 1, count, count), np.int64)
    for i in range(deepest):
        by_weight[i : i + deepest] += blocks[i, :, :deepest].swapaxes(0, 1)
    exact = np.zeros((count, count), object)
    for digits in by_weight:
        exact = (exact << width) + digits.astype(object)
    return exact / np.array(Decimal(1 << 2 * width * deepest))


def digit_slices(fractions: Cells, width: int, depth: int) -> Cells:
    """The digits of numbers below 1 in base 2 ** width, a block of rows for each digit. It uses up `fractions`."""
    slices = np.empty((depth, *fractions.shape))
    for level, digits in enumerate(slices):
        fractions *= 1 << width
        fractions -= np.rint(fractions, out=digits)
        if not fractions.any():
            depth = level + 1
            break
    return slices[:depth].reshape(-1, fractions.shape[1])


def _sweep(table: np.ndarray, at: int) -> None:
    """Bring one column into the model (Goodnight's sweep operator).

    Among swept columns the table then holds the inverse of their cross products; between a swept column and
    another, a coefficient of the other's regression; and among the others, the products of their residuals.
    """
    pivot, column = table[at, at], table[:, at].copy()
    row = table[at] / pivot
    table -= column[:, None] * row
    table[at], table[:, at], table[at, at] = row, column / -pivot, 1 / pivot


def _sweep_independent(table: np.ndarray, kept: list[int], lengths: np.ndarray, scales: np.ndarray) -> list[int]:
    """Sweep the x columns, largest remainder first as in a pivoted QR, and return all that are in the model."""
    waiting = list(range(1, len(table) - 1))
    while waiting:
        # Compared as floats, so that a tie stays a tie and keeps the earlier column.
        sizes = [float(_denoised(table.item(at, at)).sqrt() * scales[at]) for at in waiting]
        at = waiting.pop(sizes.index(max(sizes)))
        rounding = _COLLINEAR * (lengths[at] + sum(abs(table[other, at]) * lengths[other] for other in kept))
        if _denoised(table.item(at, at)) > rounding * rounding:
            _sweep(table, at)
            kept = [*kept, at]
    return kept
