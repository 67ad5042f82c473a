"""Multiple regression, linear and exponential."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ....model.grids import Area, Array, Grid, MovingArea
from ....values.cells import ERROR_CELLS, Cells, all_numbers, is_number
from ....values.coercion import to_logical
from ....values.errors import NA, NUM, REF, VALUE, ExcelError, Fail
from ...algorithms.statistics.centring import add_in_order
from ...algorithms.statistics.lane_data import numbers_in_lanes, plain_switches
from ...declaring.frame import OMITTED, Frame, Operand, varies
from ...declaring.operands import boxed, dereference, from_python
from ...declaring.parameters import AnyGrid, to_grid
from ...declaring.range_lanes import all_clean
from ...declaring.registry import function, shortcut

if TYPE_CHECKING:
    from ...algorithms.statistics.least_squares import Fit

_MOST_VARIABLES = 255
"""The work grows with the cube of their number."""
_MOST_VARIABLES_IN_LANES = 8


def _numbers(grid: Grid) -> Cells:
    """Nothing is skipped here, and not even an error in the data is passed on."""
    cells = grid.used()
    if cells.shape != grid.shape or not all_numbers(cells):
        raise Fail(VALUE)
    return cells


def _switch(argument: Grid | None, default: bool) -> bool:
    if argument is None:
        return default
    value = argument.at(0, 0)
    if isinstance(value, ExcelError):
        raise Fail(VALUE)
    return to_logical(value)


def _given_or_counted(known_xs: Grid | None, known_ys: Grid) -> Grid:
    if known_xs is not None:
        return known_xs
    return Array(np.arange(1.0, _numbers(known_ys).size + 1).reshape(known_ys.shape))


def _variable_axis(known_ys: Grid, known_xs: Grid) -> int | None:
    """The axis of the x's that runs over the variables, or None if there is only one."""
    if known_xs.shape == known_ys.shape:
        return None
    for axis in (1, 0):
        if known_ys.shape[axis] == 1 and known_xs.shape[1 - axis] == known_ys.size:
            return axis
    raise Fail(REF)


def _fit(known_ys: Grid, known_xs: Grid, constant: bool, exponential: bool) -> Fit:
    from ...algorithms.statistics.least_squares import fit

    axis = _variable_axis(known_ys, known_xs)
    ys, xs = _numbers(known_ys).ravel(), _numbers(known_xs)
    variables = xs.reshape(1, -1) if axis is None else xs.swapaxes(0, axis)
    if len(variables) > _MOST_VARIABLES:
        raise Fail(REF)
    if exponential and ys.min() <= 0:
        raise Fail(NUM)
    return fit(np.log(ys) if exponential else ys, variables, constant)


def _estimate(
    known_ys: Grid, known_xs: Grid | None, const: Grid | None, stats: Grid | None, exponential: bool
) -> Cells:
    constant = _switch(const, default=True)
    fit = _fit(known_ys, _given_or_counted(known_xs, known_ys), constant, exponential)
    return _table(fit, constant, _switch(stats, default=False), exponential)


def _table(fit: Fit, constant: bool, with_statistics: bool, exponential: bool) -> Cells:
    """With the lanes as its last axis, if the fit has any."""
    table = np.full((5, *fit.coefficients.shape), ERROR_CELLS[NA])
    table[0] = (np.exp(fit.coefficients) if exponential else fit.coefficients)[::-1]
    table[1] = fit.standard_errors[::-1]
    table[2:, :2] = [[fit.r_squared, fit.standard_error], [fit.f, fit.freedom], [fit.explained, fit.residual]]
    if not constant:
        table[1, -1] = ERROR_CELLS[NA]
    return table if with_statistics else table[:1]


def _predict(
    known_ys: Grid, known_xs: Grid | None, new_xs: Grid | None, const: Grid | None, exponential: bool
) -> Cells:
    known_xs = _given_or_counted(known_xs, known_ys)
    coefficients = _fit(known_ys, known_xs, _switch(const, default=True), exponential).coefficients
    xs = _numbers(known_xs if new_xs is None else new_xs)
    axis = _variable_axis(known_ys, known_xs)
    if axis is None:
        sums = xs * coefficients[1]
    elif xs.shape[axis] == known_xs.shape[axis]:
        sums = np.expand_dims(add_in_order(xs.swapaxes(axis, 1) * coefficients[1:]), axis)
    else:
        raise Fail(REF)
    return np.exp(sums + coefficients[0]) if exponential else sums + coefficients[0]


@function("LINEST", arrays=True)
def linest(
    known_ys: Grid, known_xs: Grid | None = None, const: AnyGrid | None = None, stats: AnyGrid | None = None
) -> Cells:
    """The least-squares coefficients from the last x to the intercept, with their statistics if asked."""
    return _estimate(known_ys, known_xs, const, stats, exponential=False)


@function("LOGEST", arrays=True)
def logest(
    known_ys: Grid, known_xs: Grid | None = None, const: AnyGrid | None = None, stats: AnyGrid | None = None
) -> Cells:
    """The bases and the factor of y = b * m^x, fitted to the logarithms of y."""
    return _estimate(known_ys, known_xs, const, stats, exponential=True)


@function("TREND", arrays=True)
def trend(
    known_ys: Grid, known_xs: Grid | None = None, new_xs: Grid | None = None, const: AnyGrid | None = None
) -> Cells:
    """The values of the least-squares fit at new x's."""
    return _predict(known_ys, known_xs, new_xs, const, exponential=False)


@function("GROWTH", arrays=True)
def growth(
    known_ys: Grid, known_xs: Grid | None = None, new_xs: Grid | None = None, const: AnyGrid | None = None
) -> Cells:
    """The values of the exponential fit at new x's."""
    return _predict(known_ys, known_xs, new_xs, const, exponential=True)


def _fit_lanes(
    frame: Frame, known: Sequence[Operand], exponential: bool, *switches: bool
) -> tuple[Fit, int | None] | None:
    """For data that moves with the formula. Returns the axis of the variables too."""
    from ...algorithms.statistics.many_fits import fit_lanes

    ys = numbers_in_lanes(frame, known[0]) if any(map(varies, known)) else None
    if ys is None or (exponential and ys.min() <= 0):
        return None
    given = Array(ys[0]) if len(known) < 2 or known[1] is OMITTED else None
    xs = numbers_in_lanes(frame, _given_or_counted(None, given).cells() if given else known[1])
    if xs is None or xs[0].size > _MOST_VARIABLES_IN_LANES * ys[0].size:
        return None
    axis = _variable_axis(Array(ys[0]), Array(xs[0]))
    ys, xs = ys.reshape(len(ys), -1), xs.reshape(len(xs), 1, -1) if axis is None else xs.swapaxes(1, axis + 1)
    return fit_lanes(np.log(ys) if exponential else ys, xs, *switches), axis


def _estimate_many(exponential: bool, frame: Frame, *args: Operand) -> Operand:
    switches = plain_switches(args[2:], True, False)
    fitted = switches and _fit_lanes(frame, args[:2], exponential, *switches)
    if not (switches and fitted):
        return None
    return from_python(np.moveaxis(_table(fitted[0], switches[0], switches[1], exponential), 2, 0))


def _predict_own(exponential: bool, frame: Frame, *args: Operand) -> Operand:
    """A fit of one variable for each lane, and its value at one new x."""
    switches, x = plain_switches(args[3:], True), args[2]
    x = dereference(frame, x) if type(x) is MovingArea and x.common_shape() == (1, 1) else x
    if (
        not switches
        or np.ndim(x) > 1
        or type(x) not in (float, np.ndarray)
        or not all_clean(frame, is_number(boxed(x)))
    ):
        return None
    fitted = None
    if any(map(varies, args[:2])):
        fitted = _fit_lanes(frame, args[:2], exponential, switches[0], False)
    elif varies(x) and type(args[0]) is type(args[1]) is Area and args[0].shape == args[1].shape:
        with suppress(Fail):
            fitted = _fit(args[0], args[1], switches[0], exponential), None
    if fitted is None or fitted[1] is not None:
        return None
    sums = x * fitted[0].coefficients[1] + fitted[0].coefficients[0]
    return from_python(np.exp(sums) if exponential else sums)[:, None, None]


def _predict_many(exponential: bool, frame: Frame, *args: Operand) -> Operand:
    """One fit for a column of formulas that each predict from their own row of new x's."""
    if len(args) > 2 and (results := _predict_own(exponential, frame, *args)) is not None:
        return results
    if [type(arg) for arg in args[:3]] != [Area, Area, MovingArea] or any(type(arg) is not bool for arg in args[3:]):
        return None
    known_ys, known_xs, new_xs = args[:3]
    if known_ys.shape[1] != 1 or new_xs.common_shape() != (1, known_xs.shape[1]):
        return None
    rows = Array(dereference(frame, new_xs).reshape(frame.size, -1))
    try:
        return from_python(_predict(known_ys, known_xs, rows, to_grid(False not in args[3:]), exponential).ravel())
    except Fail:
        return None


shortcut(trend)(partial(_predict_many, False))
shortcut(growth)(partial(_predict_many, True))
shortcut(linest)(partial(_estimate_many, False))
shortcut(logest)(partial(_estimate_many, True))
