"""`Workbook.solve`: find the input at which a formula reaches a target."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache
from itertools import pairwise
from numbers import Real

import numpy as np
from scipy import optimize

from ..engine.scenarios.running import run_scenarios
from ..engine.scenarios.what_if import scratch, substitute
from ..values.cells import Cells
from ..values.errors import InputError, NoSolution
from .cells import assign
from .locating import locate_cell, output_of
from .pivot_scenarios import run_on_copies
from .workspace import Workspace

_TOLERANCE = 1e-9
_MOST_BRACKETS = 12


def _probes(start: float, between: tuple[float, float] | None) -> Cells:
    """Points that thin out away from the start and from 0, where many models stop being defined."""
    if between is not None:
        return np.linspace(min(between), max(between), 129)
    steps = (abs(start) or 1.0) * np.exp2(np.arange(-24, 80) / 2)
    return np.unique(np.concatenate((start + steps, start - steps, steps[:24], -steps[:24], [start, 0.0])))


def _candidates(
    miss: Callable[[float], float], points: Cells, misses: Cells, start: float
) -> Iterator[tuple[float, float]]:
    """Possible answers, nearest the start first, each with the size of the misses around it."""
    pairs = pairwise(zip(points.tolist(), misses.tolist(), strict=True))
    crossings = [(a, b, min(abs(ya), abs(yb))) for (a, ya), (b, yb) in pairs if ya * yb <= 0]
    crossings.sort(key=lambda crossing: min(abs(crossing[0] - start), abs(crossing[1] - start)))
    for low, high, size in crossings[:_MOST_BRACKETS]:
        try:
            yield optimize.brentq(miss, low, high, xtol=1e-300, maxiter=200, disp=False), size
        except InputError:
            raise
        except ValueError:
            continue
    if not np.isnan(misses).all():
        # The target may be touched without being crossed, or crossed twice between two points.
        best = int(np.nanargmin(np.abs(misses)))
        low, high = points[max(best - 1, 0)], points[min(best + 1, len(points) - 1)]
        options = {"xatol": 1e-12 * (high - low)}
        found = optimize.minimize_scalar(lambda x: abs(miss(x)), bounds=(low, high), method="bounded", options=options)
        yield float(found.x), abs(misses[best])


def _is_number(value: object) -> bool:
    return isinstance(value, Real | Decimal) and math.isfinite(value)


def _only(cells: Cells) -> float:
    return float(cells.item()) if cells.size == 1 else math.nan


def solve(space: Workspace, ref: str, target: float, by: str, between: tuple[float, float] | None) -> float:
    with space.working(ref):
        goal, source = output_of(space.calculator, ref)
        if (goal.area or goal.read(space.calculator)).size > 1:
            raise InputError("this has to be one cell")
        if not _is_number(target):
            raise InputError("the target has to be a number")
        if between is not None and not (np.shape(np.array(between, object)) == (2,) and all(map(_is_number, between))):
            raise InputError("`between` is two numbers, as in between=(0, 100)")
        if not isinstance(by, str):
            raise InputError('goal seek changes one cell: write by="Inputs!B2"')
    target = float(target)
    with space.working(by):
        changing = locate_cell(space.calculator, by)
        goal.read(space.calculator)
        if space.model.block_at(changing.sheet, *changing.rect[:2]):
            raise InputError("the cell to change holds a formula")
        start = changing.at(0, 0)
        start = start if type(start) is float else 0.0
        points = _probes(start, between)
        # The random numbers stay as they are, or the goal would move while it is sought.
        if on_copies := space.has_pivot_between([changing], [source]):
            (found,) = run_on_copies(space, [(changing, points)], [ref], renews=False)
        else:
            (found,) = run_scenarios(space.calculator, [(changing, points)], [goal], renews=False)
        misses = np.array(list(map(_only, found))) - target
        with scratch(space.calculator, renews=False) as trial:

            @cache
            def miss(value: float) -> float:
                if on_copies:
                    return _only(run_on_copies(space, [(changing, np.array([value]))], [ref], False)[0][0]) - target
                substitute(trial, changing.sheet, changing.rect[:2], value)
                return _only(goal.read(trial)) - target

            # A jump or a pole also changes the sign, so only the miss itself shows a solution.
            candidates = _candidates(miss, points, misses, start)
            answer = next((x for x, size in candidates if abs(miss(x)) <= _TOLERANCE * max(1, abs(target), size)), None)
    if answer is None:
        reached = np.abs(misses[~np.isnan(misses)])
        if not len(reached):
            raise NoSolution(f"{ref} is not a number for any value of {by} that was tried")
        if np.ptp(reached) == 0:
            raise NoSolution(f"{ref} does not change with {by}")
        best = np.nanargmin(np.abs(misses))
        raise NoSolution(
            f"no value of {by} was found at which {ref} is {target:g}; "
            f"the nearest was {misses[best] + target:g}, at {points[best]:g}"
        )
    renewals = dict(space.model.draws.renewals)
    with space.working(by):
        assign(space, changing, answer)
    space.model.draws.renewals = renewals
    return answer
