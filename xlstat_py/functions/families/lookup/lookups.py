"""MATCH, and the look-ups that are as old."""

from __future__ import annotations

import numpy as np

from ....model.grids import Area, Grid, MovingArea
from ....syntax.addresses import MAX_COLS, MAX_ROWS
from ....values.cells import Cells, Ints, Scalar, is_blank
from ....values.coercion import numbers_of
from ....values.errors import NA, REF, VALUE, ExcelError, Fail
from ....values.integers import nudged
from ....values.sorting import lower_cased
from ...algorithms.searching.batches import (
    Searched,
    are_single,
    as_table,
    lanes_in_strip,
    pick_where,
    results_of,
    runs_down,
)
from ...algorithms.searching.exact import Exact, are_patterns, find_in_strip
from ...algorithms.searching.finder import Finder
from ...algorithms.searching.ordered import Approximate, Descending, find_ordered_in_strip
from ...declaring.frame import Frame, Operand
from ...declaring.operands import align, boxed, unboxed
from ...declaring.range_lanes import LaneArrays, all_clean, sizes_of
from ...declaring.registry import declaration, function, shortcut
from ...declaring.skipping import ordered_search


def _finder(vector: Grid, match_type: float) -> Finder:
    return vector.memo(Exact if not match_type else Approximate if match_type > 0 else Descending)


def _position(value: Scalar, vector: Grid, match_type: float) -> int:
    # The first match in a column that grows is the first in the whole of it.
    whole = vector.finished_below() if not match_type and type(vector) is Area else None
    position = _finder(whole or vector, match_type).find(value)
    if position < 0 or (whole and position >= vector.size):
        raise Fail(NA)
    return position


def _refuse_typed_text(table: Grid) -> None:
    if table.typed and isinstance(table.at(0, 0), str):
        raise Fail(VALUE)


def _first_line(table: Grid, down: bool) -> Grid:
    height, width = table.shape
    return table.part(0, 0, height, 1) if down else table.part(0, 0, 1, width)


@function("MATCH", picks="by search", skips=ordered_search(match_type=2))
def match(lookup_value: Scalar, lookup_array: Grid, match_type: float = 1.0) -> int:
    """The position of a value in a row or column: exactly (0), or in ascending (1) or descending (-1) data."""
    _refuse_typed_text(lookup_array)
    if 1 not in lookup_array.shape or lookup_array.typed:
        raise Fail(NA)
    return _position(lookup_value, lookup_array, match_type) + 1


def _table_lookup(value: Scalar, table: Grid, number: float, approximate: bool, down: bool) -> Scalar:
    _refuse_typed_text(table)
    position = _position(value, _first_line(table, down), approximate)
    index = int(nudged(number))
    if not 1 <= index <= table.shape[down]:
        raise Fail(VALUE if index < 1 else REF)
    return table.at(position, index - 1) if down else table.at(index - 1, position)


@function("VLOOKUP", picks="by search", lotus="lotus VLOOKUP")
def vlookup(lookup_value: Scalar, table_array: Grid, col_index_num: float, range_lookup: bool = True) -> Scalar:
    """A value from the row whose first cell matches, in ascending data or, with FALSE, exactly."""
    return _table_lookup(lookup_value, table_array, col_index_num, range_lookup, True)


@function("HLOOKUP", picks="by search", lotus="lotus HLOOKUP")
def hlookup(lookup_value: Scalar, table_array: Grid, row_index_num: float, range_lookup: bool = True) -> Scalar:
    """A value from the column whose first cell matches, in ascending data or, with FALSE, exactly."""
    return _table_lookup(lookup_value, table_array, row_index_num, range_lookup, False)


def _lookup_vectors(table: Grid, results: Grid | None) -> tuple[Grid, Grid]:
    """The row or column that LOOKUP searches, and the one that it takes its result from."""
    height, width = table.shape
    down = height >= width
    if results is None:
        results = table.part(0, width - 1, height, 1) if down else table.part(height - 1, 0, 1, width)
    elif 1 not in results.shape:
        raise Fail(NA)
    return _first_line(table, down), results


@function("LOOKUP", picks="by search", arrays=True, skips=ordered_search(None, 2))
def lookup(frame: Frame, lookup_value: Scalar, lookup_vector: Grid, result_vector: Grid | None = None) -> Scalar:
    """The result that belongs to the last value that is not greater, in ascending data."""
    keys, results = _lookup_vectors(lookup_vector, result_vector)
    position = _position(lookup_value, keys, 1)
    row, col = (position, 0) if results.shape[0] > 1 else (0, position)
    if position >= results.size:
        # A range that is too short is read on beyond its end.
        if type(results) is not Area or results.rect.top + row >= MAX_ROWS or results.rect.left + col >= MAX_COLS:
            raise Fail(NA)
        frame.host.reached(frame.block)
    return results.at(row, col)


def _positions_in_moving(
    frame: Frame, value: Operand, vector: MovingArea | LaneArrays, approximate: bool
) -> Ints | None:
    lanes = lanes_in_strip(frame, vector, value)
    if lanes is None:
        return None
    strip, values = lanes
    if approximate:
        return find_ordered_in_strip(strip, values)
    if not all_clean(frame, ~are_patterns(values)):
        return None
    return find_in_strip(strip, np.where(is_blank(values), 0.0, values), keys=lower_cased)


def _positions(frame: Frame, value: Operand, vector: Searched, match_type: Operand) -> Ints | None:
    """The position of each lane's or element's value, if there is a faster way than one by one."""
    if not are_single(match_type) or isinstance(match_type, str | ExcelError):
        return None
    match_type = float(numbers_of(np.full(1, boxed(match_type)))[0])
    if not isinstance(vector, Grid):
        return None if match_type < 0 else _positions_in_moving(frame, value, vector, match_type > 0)
    values = boxed(value)
    return _finder(vector, match_type).find_all(values.ravel()).reshape(values.shape)


@shortcut(match)
def _match_all(frame: Frame, value: Operand, array: Operand, match_type: Operand = 1.0) -> Cells | None:
    vector = as_table(frame, array)
    if vector is None or (isinstance(vector, Grid) and are_single(value)) or runs_down(vector) is None:
        return None
    positions = _positions(frame, value, vector, match_type)
    return None if positions is None else results_of(value, positions, lambda found: positions[found] + 1.0)


def _look_up_all(
    frame: Frame, value: Operand, array: Operand, index: Operand, approximate: Operand, down: bool
) -> Operand:
    if np.ndim(value) > 1 and np.ndim(index) > 1:
        # Each value would give an array of its own, of which only the first element has room.
        first = unboxed(index[..., 0, 0])
        return declaration(vlookup if down else hlookup).apply(frame, [value, array, first, approximate])
    table = as_table(frame, array)
    if table is None or isinstance(table, LaneArrays) or (isinstance(table, Grid) and are_single(value, index)):
        return None
    keys: Grid | MovingArea
    if isinstance(table, Grid):
        keys = _first_line(table, down)
    elif np.ndim(value) > 1 or np.ndim(index) > 1:
        return None
    else:
        top, left, bottom, right = table.edges
        keys = MovingArea(table.sheet, top, left, bottom if down else top + 1, left + 1 if down else right)
    value, index = align(frame, [value, index])
    offsets = np.trunc(nudged(boxed(index))) - 1
    if not all_clean(frame, (offsets >= 0) & (offsets < sizes_of(table)[down])):
        return None
    positions = _positions(frame, value, keys, approximate != 0 if type(approximate) is float else approximate)
    if positions is None:
        return None
    positions, offsets = np.broadcast_arrays(positions, offsets.astype(np.intp))
    rows, cols = (positions, offsets) if down else (offsets, positions)
    return results_of(value, positions, lambda found: pick_where(table, rows, cols, found))


@shortcut(vlookup)
def _vlookup_all(frame: Frame, value: Operand, table: Operand, index: Operand, approximate: Operand = True) -> Operand:
    return _look_up_all(frame, value, table, index, approximate, True)


@shortcut(hlookup)
def _hlookup_all(frame: Frame, value: Operand, table: Operand, index: Operand, approximate: Operand = True) -> Operand:
    return _look_up_all(frame, value, table, index, approximate, False)


@shortcut(lookup)
def _lookup_all(frame: Frame, value: Operand, *vectors: Operand) -> Cells | None:
    tables = [table for vector in vectors if (table := as_table(frame, vector)) is not None]
    if len(tables) < len(vectors):
        return None
    keys, results = tables[0], tables[-1]
    if isinstance(keys, Grid) and runs_down(keys) is None:
        keys, last_line = _lookup_vectors(keys, None)
        results = results if len(tables) > 1 else last_line
    moves = not (isinstance(keys, Grid) and isinstance(results, Grid))
    down = runs_down(results)
    if down is None or runs_down(keys) is None or (np.ndim(value) > 1 if moves else are_single(value)):
        return None
    fits = np.all(np.multiply(*sizes_of(results)) >= np.multiply(*sizes_of(keys)))
    positions = _positions(frame, value, keys, 1.0) if fits else None
    if positions is None:
        return None
    positions = np.broadcast_to(positions, frame.size) if moves else positions
    rows, cols = (positions, 0) if down else (0, positions)
    return results_of(value, positions, lambda found: pick_where(results, rows, cols, found))
