"""The searches of `roots` for many lanes at once. They take its very steps, and leave unusual lanes to the function."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ....values.calendar import outside_calendar
from ....values.cells import Cells, Mask, all_numbers, tidy_cells
from ...declaring.frame import Frame, Operand, varies
from ...declaring.range_lanes import all_clean
from ..statistics.centring import add_in_order
from ..statistics.lane_data import numbers_in_lanes
from .compounding import left_to_pay
from .roots import FIRST_STEP, SECANT_TOLERANCE, USUAL_GUESS, crosses_zero, is_narrow, next_secant

_FEWEST_LANES, _MOST_ROUNDS, _MOST_DOUBLINGS = 24, 40, 12
_WORK_OF_A_FLOW = 500


def _secants(curve: Callable[[Cells], Cells], start: Cells, step: Cells) -> Cells:
    """NaN where the search does not soon come within its tolerance."""
    before, at, found = start, start + step, np.full(len(start), np.nan)
    height_before, height, searching = curve(before), curve(at), np.ones(len(start), np.bool_)
    for _ in range(_MOST_ROUNDS):
        if np.count_nonzero(stuck := searching & (height == height_before)):
            found = np.where(stuck & crosses_zero(curve, at), at, found)
        searching &= ~stuck & np.isfinite(height)
        if not np.count_nonzero(searching):
            break
        before, at = at, next_secant(before, at, height_before, height)
        height_before, height = height, curve(at)
        done = searching & (abs(at - before) < SECANT_TOLERANCE) & (abs(height) < SECANT_TOLERANCE)
        found, searching = np.where(done, at, found), searching & ~done
    return found


def _flows(frame: Frame, values: Operand) -> Cells | None:
    """A row for each lane, if they are many and have one row or column of numbers each."""
    cells = numbers_in_lanes(frame, values) if frame.size >= _FEWEST_LANES and np.ndim(values) != 1 else None
    if cells is None or min(cells.shape[1:]) > 1:
        return None
    frame.host.meter.work(_WORK_OF_A_FLOW * cells.size)
    return cells.reshape(frame.size, -1)


def _are_usual(flows: Cells) -> Mask:
    return (flows[:, 0] != 0) & (flows.min(axis=1) < 0) & (flows.max(axis=1) > 0)


def rates_of_loans(frame: Frame, nper: Operand, pmt: Operand, pv: Operand, *more: Operand) -> Cells | None:
    given = [nper, pmt, pv, *more, *(0.0, 0.0, USUAL_GUESS)[len(more) :]]
    if frame.size < _FEWEST_LANES or not all(type(each) is float or np.ndim(each) == 1 for each in given):
        return None
    nper, pmt, pv, fv, type_, guess = numbers = np.array(np.broadcast_arrays(*given))
    if not all_numbers(numbers):
        return None

    def balance(rate: Cells) -> Cells:
        return left_to_pay(rate, nper, pmt, pv, fv, type_)

    found = _secants(balance, guess, np.where(balance(guess) < 0, FIRST_STEP, -FIRST_STEP))
    is_valid = (guess > -1) & (nper > 0) & (numbers[1:4].min(axis=0) < 0) & (numbers[1:4].max(axis=0) > 0)
    is_true = (found - SECANT_TOLERANCE > -1) & crosses_zero(balance, found)
    return tidy_cells(found) if all_clean(frame, is_valid & is_true) else None


def internal_rates(frame: Frame, values: Operand, guess: Operand = USUAL_GUESS) -> Cells | None:
    if type(guess) is not float or guess <= -1 or not varies(values) or (flows := _flows(frame, values)) is None:
        return None

    def present_value(discount: Cells) -> Cells:
        factors = np.column_stack((np.ones(len(flows)), discount[:, None].repeat(flows.shape[1] - 1, axis=1)))
        return add_in_order(flows * factors.cumprod(axis=1))

    start = np.full(len(flows), 1 / (1 + guess))
    found = _secants(present_value, start, np.where(present_value(start) > 0, FIRST_STEP, -FIRST_STEP))
    return tidy_cells(1 / found - 1) if all_clean(frame, _are_usual(flows) & (found > 0)) else None


def dated_rates(frame: Frame, values: Operand, dates: Operand, guess: Operand = USUAL_GUESS) -> Cells | None:
    """Where the rate is a gain."""
    if type(guess) is not float or guess <= 0 or not varies(values) or (flows := _flows(frame, values)) is None:
        return None
    if (days := _flows(frame, dates)) is None or days.shape != flows.shape:
        return None
    first, years = flows[:, 0], ((days := np.floor(days)) - days[:, :1]) / 365
    # The function adds the other flows exactly, so lanes that are near the limit are left to it.
    gains = abs(first) < abs(flows[:, 1:].sum(axis=1)) - 1e-9 * abs(flows).sum(axis=1)

    def is_below_root(rate: Cells) -> Mask:
        return add_in_order(flows / (1 + rate[:, None]) ** years) * first < 0

    low, high = np.zeros(len(flows)), np.full(len(flows), guess)
    for _ in range(_MOST_DOUBLINGS):
        if not np.count_nonzero(below := is_below_root(high)):
            break
        high = np.where(below, 2 * high, high)
    if not all_clean(frame, _are_usual(flows) & gains & ~below & ~outside_calendar(days).any(axis=1)):
        return None
    while not (done := is_narrow(low, high, middle := (low + high) / 2)).all():
        below = is_below_root(middle)
        low, high = np.where(below & ~done, middle, low), np.where(below | done, high, middle)
    return middle
