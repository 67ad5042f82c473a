"""Find which of many formulas are copies of each other, parsing only one of each shape.

Array operations blank out whatever looks like a number or a column, which leaves a skeleton. The parser then
says, from one example of the skeleton, which of those blanks are parameters. The rest must agree exactly.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from ..values.cells import Ints, bits
from ..values.distinct import factorize, groups
from .addresses import MAX_COLS, MAX_ROWS
from .digits import leading_columns, leading_integers, words_of
from .parser import parse_stored
from .shape import COL, ROW, Params, Shape

END = b"\xff"
"""Closes each formula. Like the three marks below, it cannot occur in UTF-8."""
_DIGITS, _LETTERS, _DROPPED = 0xFE, 0xFD, 0xFC
_MOST_DIGITS = 7
_IS_WORD = np.array([bool(re.match(rb"[\w.\x80-\xf8]", bytes([byte]))) for byte in range(256)])
_BEFORE_ROW = np.array([bytes([byte]).isalpha() or byte in b"$:" for byte in range(256)])
_TENS = 10.0 ** np.arange(_MOST_DIGITS + 1)


class _Runs(NamedTuple):
    """The runs of digits, each with the column that stands before it, or -1."""

    starts: Ints
    lengths: Ints
    values: Ints
    col_starts: Ints
    cols: Ints


class Skeletons(NamedTuple):
    data: bytes
    runs: _Runs
    bounds: Ints
    first_runs: Ints
    distinct: list[bytes]
    labels: Ints

    @classmethod
    def of(cls, texts: bytes) -> Skeletons:
        """`texts` holds formulas in UTF-8, each closed by END. This may run in any thread."""
        data = END * 5 + texts + END * 8
        runs, skeletons = _blank_out(data)
        bounds = (np.frombuffer(data, np.uint8) == END[0]).nonzero()[0][4:-8] + 1
        labels = {skeleton: label for label, skeleton in enumerate(dict.fromkeys(skeletons))}
        codes = np.fromiter(map(labels.__getitem__, skeletons), np.min_scalar_type(len(labels)), len(skeletons))
        return cls(data, runs, bounds, runs.starts.searchsorted(bounds), list(labels), codes)


class _Recipe(NamedTuple):
    """For each slot, the runs that give its value (none if it is constant). Then the runs that no slot uses."""

    sources: list[tuple[int, ...]]
    fixed_digits: list[int]
    fixed_cols: list[int]


class FormulaIndex:
    """The distinct formulas of a workbook. Copies of one formula get the same number."""

    def __init__(self) -> None:
        self.formulas: list[tuple[Shape, Params]] = []
        self._shapes: dict[tuple[object, ...], Shape] = {}
        self._parsed: dict[bytes, Shape] = {}
        self._recipes: dict[bytes, _Recipe] = {}
        self._numbers: dict[tuple[Shape, Params], int] = {}

    def number(self, shape: Shape, params: Params) -> int:
        formula = shape, params
        number = self._numbers.setdefault(formula, len(self.formulas))
        if number == len(self.formulas):
            self.formulas.append(formula)
        return number

    def add(self, texts: Skeletons, rows: Ints, cols: Ints) -> Ints:
        """Number the formulas that stand in these cells."""
        data, runs, bounds, first_runs, skeletons, labels = texts
        numbers = np.empty(len(rows), np.int64)

        def parsed(member: int) -> Shape:
            text = data[bounds[member] : bounds[member + 1] - 1]
            if text not in self._parsed:
                self._parsed[text] = parse_stored(text.decode("utf-8", "surrogatepass"))
            return self._parsed[text]

        for members in groups(labels):
            example = members.item(0)
            skeleton, shape = skeletons[labels[example]], None
            if skeleton not in self._recipes:
                shape = parsed(example)
                if len(members) == 1 and len(rows) < 1000:
                    numbers[example] = self.number(shape, shape.params_at(rows.item(example), cols.item(example)))
                    continue
                own = _Runs(*[field[first_runs[example] : first_runs[example + 1]] for field in runs])
                self._recipes[skeleton] = _recipe(shape, own, bounds.item(example))
            recipe = self._recipes[skeleton]
            fixed = [
                runs.values[first_runs[members] + run] * 8 + runs.lengths[first_runs[members] + run]
                for run in recipe.fixed_digits
            ]
            fixed += [runs.cols[first_runs[members] + run] for run in recipe.fixed_cols]
            for part in groups(factorize(fixed)[1]) if fixed and len(members) > 1 else [np.arange(len(members))]:
                alike = members[part]
                key = (skeleton, *[column.item(part[0]) for column in fixed])
                if key not in self._shapes:
                    self._shapes[key] = shape if shape and alike[0] == example else parsed(alike[0])
                numbers[alike] = self._copies(
                    self._shapes[key], recipe, runs, first_runs[alike], rows[alike], cols[alike]
                )
        return numbers

    def _copies(self, shape: Shape, recipe: _Recipe, runs: _Runs, firsts: Ints, rows: Ints, cols: Ints) -> Ints:
        columns = []
        for at, slot in enumerate(shape.slots):
            source = recipe.sources[at] if len(recipe.sources) == len(shape.slots) else ()
            if not source:
                values = np.full(len(firsts), slot.value)
            elif slot.kind == COL:
                values = runs.cols[firsts + source[0]]
            elif slot.kind == ROW:
                values = runs.values[firsts + source[0]] - 1
            else:
                values = runs.values[firsts + source[0]].astype(np.float64)
                if len(source) > 1:
                    # Both integers are exact, so the one division rounds as reading the decimal would.
                    scale = _TENS[runs.lengths[firsts + source[1]]]
                    values = (values * scale + runs.values[firsts + source[1]]) / scale
            columns.append(values - slot.origin(rows, cols) if slot.relative else values)
        if not columns:
            return np.full(len(firsts), self.number(shape, ()))
        table = np.array(columns, np.float64)
        if len(differing := table[(table != table[:, :1]).any(axis=1)]):
            examples, codes = factorize(
                [row.astype(np.int64) if (row % 1 == 0).all() else bits(row) for row in differing]
            )
        else:
            examples, codes = np.zeros(1, np.intp), np.zeros(len(firsts), np.intp)
        distinct = zip(*[column[examples].tolist() for column in columns], strict=True)
        return np.array([self.number(shape, params) for params in distinct])[codes]


def _blank_out(data: bytes) -> tuple[_Runs, list[bytes]]:
    text, words = np.frombuffer(data, np.uint8), words_of(data)
    is_digit = text - np.uint8(48) < 10
    edges = np.flatnonzero(is_digit[1:] != is_digit[:-1]) + 1
    starts, lengths = edges[::2], edges[1::2] - edges[::2]
    marked = np.maximum(text, is_digit * np.uint8(_DROPPED))
    values = leading_integers(words[starts])[0]
    # Where a row may stand, as in a7 or 7:9, a number that can be none makes another kind of formula.
    no_rows = np.flatnonzero((values == 0) | (values > MAX_ROWS))
    no_rows = no_rows[_BEFORE_ROW[text[starts[no_rows] - 1]] | (text[starts[no_rows] + lengths[no_rows]] == ord(":"))]
    if len(kept := np.append(np.flatnonzero(lengths > _MOST_DIGITS), no_rows)):
        for start, length in zip(starts[kept].tolist(), lengths[kept].tolist(), strict=True):
            marked[start : start + length] = text[start : start + length]
        starts, lengths, values = (np.delete(each, kept) for each in (starts, lengths, values))

    col_ends = starts - (text[starts - 1] == ord("$"))
    counts, going = np.zeros(len(starts), np.int64), (values <= MAX_ROWS) & (text[starts] != ord("0"))
    for back in (1, 2, 3):
        going &= text[col_ends - back] - np.uint8(65) < 26
        counts += going
    col_starts = col_ends - counts
    cols = leading_columns(words[col_starts])[0]
    cols[(counts == 0) | (cols >= MAX_COLS) | _IS_WORD[text[col_starts - 1]]] = -1
    marked[starts] = _DIGITS
    named = cols >= 0
    marked[col_starts[named]] = _LETTERS
    for place in (1, 2):
        marked[col_starts[named & (counts > place)] + place] = _DROPPED
    skeletons = marked[5:-9].tobytes().translate(None, bytes([_DROPPED])).split(END)
    return _Runs(*[field.astype(np.int32) for field in (starts, lengths, values, col_starts, cols)]), skeletons


def _recipe(shape: Shape, runs: _Runs, offset: int) -> _Recipe:
    digits = {start - offset: run for run, start in enumerate(runs.starts.tolist())}
    letters = {start - offset: run for run, start in enumerate(runs.col_starts.tolist()) if runs.cols[run] >= 0}
    sources: list[tuple[int, ...]] = []
    for slot in shape.slots:
        start = slot.start if shape.text.isascii() else len(shape.text[: slot.start].encode("utf-8", "surrogatepass"))
        whole, point, fraction = shape.text[slot.start : slot.end].partition(".")
        if slot.kind == COL:
            sources.append((letters.pop(start),) if start in letters else ())
            continue
        places = [start, start + len(whole) + 1] if point else [start]
        usable = (whole + fraction).isdigit() and all(place in digits for place in places)
        sources.append(tuple(map(digits.pop, places)) if usable else ())
    return _Recipe(sources, list(digits.values()), list(letters.values()))
