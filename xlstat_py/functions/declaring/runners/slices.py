"""Reduce ranges that grow, shrink or slide with the formula, reading their cells only once."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ....model.grids import Area, MovingArea
from ....values.cells import ERROR_CELLS, Cells, Ints, Mask, is_error, is_number
from ....values.distinct import factorize, groups
from ....values.errors import Fail
from ..declaration import Declaration
from ..frame import BATCH_BUDGET, Frame
from ..gathering import sample_of
from ..operands import boxed, from_python
from ..parameters import ParameterKind
from ..range_lanes import ALWAYS_IN_ORDER, all_clean, strip_of

_WORK_OF_A_CALL, _WORK_OF_A_NUMBER, _WORK_OF_A_PAIR = 20_000, 3, 100


def reduced(body: Callable[..., Any], *numbers: Cells) -> Any:
    """A reduction's result or its error, as cells."""
    try:
        return boxed(from_python(body(*numbers)))
    except Fail as failure:
        return ERROR_CELLS[failure.error]


def run_slices(function: Declaration, frame: Frame, area: MovingArea) -> Cells | None:
    """None unless each lane's cells are a slice of one order."""
    if (strip := strip_of(frame, area)) is None:
        return None
    cells = function.signature.fixed[0].kind.convert(strip.cells)
    usable = is_number(cells)
    numbers, counts = cells[usable], np.append(0, usable.cumsum())
    starts, stops = counts[strip.starts], counts[strip.stops]
    results = np.empty(frame.size)
    lanes = (~_run_from_ends(function, frame, numbers, starts, stops, results)).nonzero()[0]
    examples, codes = factorize([starts[lanes], stops[lanes]]) if len(lanes) else (lanes, lanes)
    results[lanes] = _each_slice(function, frame, numbers, starts[lanes[examples]], stops[lanes[examples]])[codes]
    errors = np.append(is_error(cells).nonzero()[0], len(cells))
    first = errors[errors.searchsorted(strip.starts)]
    results[first < strip.stops] = cells[first[first < strip.stops]]
    return results


def _run_from_ends(
    function: Declaration, frame: Frame, numbers: Cells, starts: Ints, stops: Ints, results: Cells
) -> Mask:
    """One pass for all the slices that share a start, or a stop. Returns the lanes that it has served."""
    lengths, served = stops - starts, np.zeros(len(starts), np.bool_)
    for anchors, forwards in ((starts, True), (stops, False)):
        running = (function.running if forwards else None) or function.running_nearly
        lanes = (~served & (lengths > (0 if running is function.running else ALWAYS_IN_ORDER))).nonzero()[0]
        if running is None or not len(lanes):
            continue
        examples, codes = factorize([anchors[lanes]])
        longest = np.zeros(len(examples), np.intp)
        np.maximum.at(longest, codes, lengths[lanes])
        work = 2 * _WORK_OF_A_CALL * len(examples) + 4 * _WORK_OF_A_NUMBER * int(longest.sum())
        if work > _WORK_OF_A_CALL * min(len(lanes), longest.max()) + _WORK_OF_A_NUMBER * lengths[lanes].sum():
            continue
        frame.host.meter.work(work)
        for members, length in zip(groups(codes), longest.tolist(), strict=True):
            own = lanes[members]
            at = anchors.item(own[0])
            run = numbers[at : at + length] if forwards else numbers[at - length : at][::-1]
            results[own] = from_python(running(run)[lengths[own] - 1])
        served[lanes] = True
    return served


def _each_slice(function: Declaration, frame: Frame, numbers: Cells, starts: Ints, stops: Ints) -> Cells:
    """Slices of one length are reduced together."""
    results, lengths = np.empty(len(starts)), stops - starts
    for lanes in groups(lengths):
        length, start = lengths.item(lanes[0]), starts.item(lanes[0])
        frame.host.meter.work(_WORK_OF_A_CALL + _WORK_OF_A_NUMBER * length * len(lanes))
        if len(lanes) == 1:
            results[lanes] = reduced(function.body, numbers[start : start + length])
            continue
        windows, at_once = sliding_window_view(numbers, length), BATCH_BUDGET // 8 // (length + 1) + 1
        for at in range(0, len(lanes), at_once):
            own = lanes[at : at + at_once]
            results[own] = reduced(function.body, windows[starts[own]])
    return results


def run_growing_pairs(function: Declaration, frame: Frame, first: MovingArea, second: MovingArea) -> Cells | None:
    """None unless the ranges all start together or all end together. Lanes with few pairs or an error are parted."""
    if not function.prepare_prefixes or first.hull().size <= ALWAYS_IN_ORDER or not first.moves_with(second):
        return None
    one, other = strip_of(frame, first), strip_of(frame, second)
    if one is None or other is None or first.hull().shape != second.hull().shape:
        return None
    (x, starts, stops), y = one, other.cells
    if starts.any():
        x, y, starts, stops = x[::-1], y[::-1], len(x) - stops, len(x) - starts
    if starts.any():
        return None
    usable = is_number(x) & is_number(y)
    counts = usable.cumsum()[stops - 1]
    if not all_clean(frame, (counts > ALWAYS_IN_ORDER) & ((is_error(x) | is_error(y)).cumsum()[stops - 1] == 0)):
        return None
    frame.host.meter.work(_WORK_OF_A_PAIR * len(x))
    return from_python(function.body(*map(function.prepare_prefixes, (x[usable], y[usable])))[counts - 1])


class _Growing:
    """The numbers of a range that one cell after another asks for with more rows, as a recurrence does."""

    def __init__(self) -> None:
        self.rows, self.count, self.numbers = 0, 0, np.empty(0)

    def extended_to(self, area: Area, kind: ParameterKind) -> Cells | None:
        height, width = area.shape
        if height < self.rows:
            return None
        more = sample_of([area.part(self.rows, 0, height - self.rows, width)], kind)
        if (count := self.count + len(more)) > len(self.numbers):
            self.numbers = np.resize(self.numbers, 2 * count)
        self.numbers[self.count : count] = more
        self.rows, self.count = height, count
        return self.numbers[:count]


def grown_sample(area: Area, kind: ParameterKind) -> Cells | None:
    """`sample_of` a range, if many others have started where it does."""
    top, left, _, right = area.rect
    key, store = (_Growing, kind, top, left, right), area.sheet.store
    if not area.is_one_of_many(key):
        return None
    return area.sheet.memo(key, store.height * min(right - left, store.width), _Growing).extended_to(area, kind)
