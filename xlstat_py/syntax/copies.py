"""Find which of many formulas are copies of each other, parsing only one of each shape.

The parser says, from one example of a skeleton, which of its blanks are parameters. The rest must agree exactly.
"""

from collections.abc import Callable, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from ..values.cells import Ints
from ..values.distinct import expanded, first_alike
from ..values.remembering import remembered
from .addresses import MAX_COLS, reading_order
from .parser import KEPT_SHAPES, LONGEST_KEPT, parse_stored
from .shape import COL, NUMBER, ROW, Params, Shape
from .skeletons import MOST_DIGITS, Skeletons

_TENS = 10.0 ** np.arange(MOST_DIGITS + 1)
_IS_ROW, _ROW_MOVES, _COL_MOVES, _HAS_FRACTION = 1, 2, 4, 8
_READINGS = 3
"""A run of digits is read as a row or as mere digits, as the column before it, and as a number. ROW, COL and NUMBER
are their places."""
_ROW_BITS, _COL_BITS = -MAX_COLS, MAX_COLS - 1


class _Recipe(NamedTuple):
    """How the formulas of one skeleton get their shape and their parameters from the readings of their runs."""

    roles: bytes
    """For each run."""
    fixed: Callable[[list[Any]], object] | None
    """Picks the readings that no slot uses."""
    params: Callable[[list[Any]], Params]
    """Picks from the readings, followed by the values of the `constant` slots."""
    constant: list[int]
    slot_count: int
    pinned: int
    """The bits of a cell's `reading_order` on which the parameters of the constant slots depend."""


class FormulaIndex:
    """The distinct formulas of a workbook. Copies of one formula get the same number."""

    def __init__(self) -> None:
        self.formulas: list[tuple[Shape, Params]] = []
        self._shapes: dict[tuple[bytes, object], Shape] = {}
        self._parsed: dict[bytes, Shape] = {}
        self._recipes: dict[bytes, _Recipe] = {}
        self._numbers: dict[tuple[Shape, Params], int] = {}

    def number(self, shape: Shape, params: Params) -> int:
        formula = shape, params
        number = self._numbers.setdefault(formula, len(self.formulas))
        if number == len(self.formulas):
            self.formulas.append(formula)
        return number

    def _parse(self, text: bytes) -> Shape:
        if text not in self._parsed:
            self._parsed[text] = parse_stored(text.decode("utf-8", "surrogatepass"))
        return self._parsed[text]

    def _recipes_of(self, texts: Skeletons) -> list[_Recipe]:
        if new := [label for label, skeleton in enumerate(texts.distinct) if skeleton not in self._recipes]:
            # Labels are given in order, so each new one raises their running maximum.
            examples = np.maximum.accumulate(texts.labels).searchsorted(new)
            chosen, spans = _runs_of(texts, examples)
            offsets = texts.bounds[examples].repeat(texts.first_runs[examples + 1] - texts.first_runs[examples])
            digits = tuple((texts.runs.starts[chosen] - offsets).tolist())
            letters = tuple(np.where(texts.runs.cols[chosen] < 0, -1, texts.runs.col_starts[chosen] - offsets).tolist())
            for label, example, start, end in zip(new, examples.tolist(), spans, spans[1:], strict=False):
                shape = self._parse(text := texts.text(example))
                self._recipes[texts.distinct[label]] = _recipe(text, shape, digits[start:end], letters[start:end])
        return list(map(self._recipes.__getitem__, texts.distinct))

    def add(self, texts: Skeletons, rows: Ints, cols: Ints) -> Ints:
        """Number the formulas that stand in these cells. Only the first of each set of copies is looked at singly."""
        recipes, labels = self._recipes_of(texts), texts.labels.astype(np.int64)
        roles, as_rows, as_cols = _readings(texts, recipes, labels, rows, cols)
        pins = reading_order(rows, cols) & np.array([recipe.pinned for recipe in recipes])[labels]
        firsts = first_alike(pins * len(recipes) + labels, (as_rows << 16) + as_cols, texts.first_runs)
        examples = (firsts == np.arange(len(firsts))).nonzero()[0]
        chosen, spans = _runs_of(texts, examples)
        table = np.empty((len(chosen), _READINGS), object)
        table[:, ROW], table[:, COL] = as_rows[chosen], as_cols[chosen]
        table[:, NUMBER] = _numbers(texts, roles, chosen)
        readings, found, shapes = table.ravel().tolist(), [], self._shapes
        known, count = self._numbers, len(self._numbers)
        # This runs for every formula of a sheet that has no copies, so it makes few calls.
        for at, label in enumerate(labels[examples].tolist()):
            _, fixed, params, constant, slot_count, _ = recipes[label]
            own = readings[spans[at] * _READINGS : spans[at + 1] * _READINGS]
            shape = shapes.get(key := (texts.distinct[label], fixed and fixed(own)))
            if shape is None:
                shape = shapes[key] = self._parse(texts.text(examples.item(at)))
            if len(shape.slots) != slot_count:
                found.append(-1)
                continue
            if constant:
                cell = rows.item(examples[at]), cols.item(examples[at])
                own += [slot.value - slot.origin(*cell) for slot in map(shape.slots.__getitem__, constant)]
            found.append(known.setdefault((shape, params(own)), len(known)))
        self.formulas += reversed(list(islice(reversed(known), len(known) - count)))
        numbers = np.empty(len(firsts), np.int64)
        numbers[examples] = found
        numbers = numbers[firsts]
        # Their digits make another kind of formula of the skeleton, as those of 1E999 do.
        for stray in (numbers < 0).nonzero()[0].tolist():
            shape = self._parse(texts.text(stray))
            numbers[stray] = self.number(shape, shape.params_at(rows.item(stray), cols.item(stray)))
        return numbers


def _runs_of(texts: Skeletons, formulas: Ints) -> tuple[Ints, list[int]]:
    """The runs of these formulas, and where each formula's start among them."""
    starts, ends = texts.first_runs[formulas], texts.first_runs[formulas + 1]
    return expanded(starts, ends), [0, *(ends - starts).cumsum().tolist()]


def _readings(
    texts: Skeletons, recipes: list[_Recipe], labels: Ints, rows: Ints, cols: Ints
) -> tuple[Ints, Ints, Ints]:
    """Each run's role, and its first two readings. What is relative is counted from the formula's cell."""
    runs, sizes = texts.runs, np.array([len(recipe.roles) for recipe in recipes])
    ends, counts = sizes.cumsum()[labels], sizes[labels]
    roles = np.frombuffer(b"".join([recipe.roles for recipe in recipes]), np.uint8)[expanded(ends - counts, ends)]
    as_rows = runs.values - 1 - rows.repeat(counts) * (roles & _ROW_MOVES != 0)
    as_rows = np.where(roles & _IS_ROW, as_rows, runs.values * 8 + runs.lengths).astype(np.int64)
    return roles, as_rows, runs.cols - cols.repeat(counts) * (roles & _COL_MOVES != 0)


def _numbers(texts: Skeletons, roles: Ints, chosen: Ints) -> np.ndarray:
    numbers = texts.runs.values[chosen].astype(np.float64)
    if len(at := (roles[chosen] & _HAS_FRACTION).nonzero()[0]):
        # Both integers are exact, so the one division rounds as reading the decimal would.
        scale = _TENS[texts.runs.lengths[chosen[at] + 1]]
        numbers[at] = (numbers[at] * scale + numbers[at + 1]) / scale
    return numbers


def _picker(places: Sequence[int]) -> Callable[[list[Any]], tuple[Any, ...]]:
    return itemgetter(*places) if len(places) > 1 else lambda items: (items[places[0]],) if places else ()


@remembered(KEPT_SHAPES, LONGEST_KEPT)
def _recipe(text: bytes, shape: Shape, digit_starts: tuple[int, ...], letter_starts: tuple[int, ...]) -> _Recipe:
    digits = {start: run for run, start in enumerate(digit_starts)}
    letters = {start: run for run, start in enumerate(letter_starts) if start >= 0}
    roles, places, pinned = bytearray(len(digits)), [], 0
    constant: list[int] = []
    for at, (kind, relative, start, end, _) in enumerate(shape.slots):
        whole, point, fraction = shape.text[start:end].partition(".")
        if len(text) != len(shape.text):
            start = len(shape.text[:start].encode("utf-8", "surrogatepass"))
        after_point = start + len(whole) + 1
        if kind == COL and start in letters:
            run = letters.pop(start)
            roles[run] |= _COL_MOVES * relative
        elif kind != COL and (whole + fraction).isdigit() and start in digits and (not point or after_point in digits):
            run = digits.pop(start)
            roles[run] |= _IS_ROW | _ROW_MOVES * relative if kind == ROW else _HAS_FRACTION * bool(point)
            if point:
                del digits[after_point]
        else:
            places.append(len(roles) * _READINGS + len(constant))
            constant.append(at)
            pinned |= (_ROW_BITS if kind == ROW else _COL_BITS) * relative
            continue
        places.append(run * _READINGS + kind)
    fixed = [run * _READINGS + ROW for run in digits.values()] + [run * _READINGS + COL for run in letters.values()]
    return _Recipe(
        bytes(roles), itemgetter(*fixed) if fixed else None, _picker(places), constant, len(shape.slots), pinned
    )
