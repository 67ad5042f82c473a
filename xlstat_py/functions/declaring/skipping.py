"""Which rows of an array a function can do without, so that they need not be calculated.

Of a set of equal rows the first is always kept, and so is the array's last row.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from typing import Any, NamedTuple

import numpy as np

from ...values.cells import Cells, Ints, Mask, bits, is_blank, is_error, is_logical, is_number, is_true
from .frame import OMITTED, Operand
from .operands import boxed
from .parameters import ParameterKind

_EVERY = range(255)


class Repeated(NamedTuple):
    """A row that stands for others like it. The arrays have the lanes as their first axis."""

    rows: list[Cells]
    """Its cells in each of the deciding arguments."""
    kept: Cells
    """All the rows that are kept of the first of those."""
    args: list[Operand]


class Skips(NamedTuple):
    spares: Callable[[Repeated], Mask | bool]
    """Whether further copies of a row would leave the result as it is, for each of its cells or for all."""
    deciding: Container[int] = _EVERY
    """The arguments that this depends on."""
    carried: Container[int] = ()
    """Those that have to lose the same rows."""
    gives_position: bool = False
    ends_suffice: bool = False
    """Whatever `spares` says of one row then holds for any, if its last copy is kept too."""
    adds: bool = False
    multiplies: bool = False
    """What it adds are the products of its arguments."""

    def spared(self, args: list[Operand], arrays: dict[int, Cells], repeated: Ints | int) -> Mask:
        """For each lane, whether more copies of a row make no difference. `arrays` are the arguments that have rows."""
        deciding = [cells for at, cells in arrays.items() if at in self.deciding]
        rows = [cells[np.arange(len(cells)), repeated] for cells in deciding]
        return np.asarray(np.atleast_2d(self.spares(Repeated(rows, deciding[0], args))).all(axis=1))


NOTHING = Skips(lambda repeated: False)


def products(arrays: list[Cells]) -> Cells:
    """With 0 for whatever is not a number."""
    return np.multiply.reduce([np.where(is_number(each), each, 0.0) for each in arrays])


def _no_numbers(repeated: Repeated) -> Mask:
    return ~is_number(np.hstack(repeated.rows))


def _zeros(repeated: Repeated) -> Mask:
    return products([np.hstack(repeated.rows)]) == 0


def _zero_products(repeated: Repeated) -> Mask | bool:
    return len({row.shape for row in repeated.rows}) == 1 and products(repeated.rows) == 0


def _false(repeated: Repeated) -> Mask:
    row = repeated.rows[0]
    return (row == 0) | is_blank(row) | is_error(row) | (is_logical(row) & ~is_true(row))


def _empty(repeated: Repeated) -> Mask:
    cells = np.hstack(repeated.rows)
    return is_blank(cells) | is_error(cells) | (bits(cells) == bits(boxed("")))


def non_numbers(*positions: int) -> Skips:
    return Skips(_no_numbers, positions)


def uncounted(kind: ParameterKind) -> Skips:
    """What any sample of this kind passes over."""
    convert = kind.convert_typed if kind.blanks_of_arrays else kind.convert
    return Skips(lambda repeated: ~is_number(convert(np.hstack(repeated.rows))))


ZEROS = Skips(_zeros, adds=True)
ZERO_PRODUCTS = Skips(_zero_products, adds=True, multiplies=True)
REPEATS = Skips(lambda repeated: True, ends_suffice=True)
REPEATS_WITHOUT_OPTIONS = Skips(lambda repeated: len(repeated.args) == 1, (0,), ends_suffice=True)
FALSE_ROWS = Skips(_false, (1,), (0,))
EMPTY_TEXTS = Skips(_empty)
EMPTY_TEXTS_IF_ASKED = Skips(lambda repeated: repeated.args[1] is True and _empty(repeated), range(2, 255))


def _option(repeated: Repeated, at: int | None, default: float, empty: float = 0.0) -> Any:
    """NaN unless it is one number or logical for all lanes."""
    option = repeated.args[at] if at is not None and at < len(repeated.args) else default
    return float(option) if type(option) in (float, bool) else empty if option is OMITTED else np.nan


def _sought(repeated: Repeated) -> Cells:
    value = repeated.args[0]
    return np.reshape(boxed(value) if np.ndim(value) < 2 else np.nan, (-1, 1))


def ordered_search(match_type: int | None, *carried: int) -> Skips:
    """For a search by halves in the second argument, or an exact one where the argument at `match_type` is 0."""

    def spares(repeated: Repeated) -> Mask | bool:
        if repeated.kept.shape[2] > 1 or np.isnan(mode := _option(repeated, match_type, 1.0)) or mode < 0:
            return False
        # A number that is greater than all the others is looked for to find the last of them.
        greatest = np.fmax.reduce(repeated.kept, axis=1, initial=-np.inf)
        is_last = ~is_number(repeated.rows[0]) | is_number(repeated.kept[:, -1])
        return mode == 0 or (is_last & (greatest < _sought(repeated)))

    return Skips(spares, (1,), carried, not carried and match_type is not None, ends_suffice=True)


def linear_search(match_mode: int, *carried: int) -> Skips:
    """For a search from either end of the second argument. The direction follows the argument at `match_mode`."""

    def spares(repeated: Repeated) -> Mask | bool:
        row, direction = repeated.rows[0], _option(repeated, match_mode + 1, 1.0, 1.0)
        if row.shape[1] > 1 or direction != -1 or _option(repeated, match_mode, 0.0) != 0:
            return row.shape[1] == 1 and direction == 1
        sought = _sought(repeated)
        return (is_number(sought) | is_logical(sought)) & (bits(row) != bits(sought))

    return Skips(spares, (1,), carried, not carried, ends_suffice=True)
