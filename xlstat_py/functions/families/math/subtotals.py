"""SUBTOTAL and AGGREGATE: other functions applied to what is left of ranges when some cells are passed over."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....model.book import Book
from ....model.grids import Area, Areas, Grid, MovingArea, grids_of
from ....model.sheet import Sheet
from ....syntax import tree
from ....syntax.addresses import Rect
from ....syntax.shape import Shape
from ....values.cells import BLANK_CELL, Cells, Ints, Mask, Scalar, is_blank, is_error, is_number
from ....values.errors import VALUE, Fail
from ...declaring.delegation import call
from ...declaring.frame import BATCH_BUDGET, Frame, Operand
from ...declaring.operands import dereference, from_python
from ...declaring.parameters import to_grid
from ...declaring.range_lanes import all_clean
from ...declaring.registry import find, function, shortcut
from ...declaring.skipping import non_numbers

_STATISTICS = [
    "AVERAGE",
    "COUNT",
    "COUNTA",
    "MAX",
    "MIN",
    "PRODUCT",
    "STDEV.S",
    "STDEV.P",
    "SUM",
    "VAR.S",
    "VAR.P",
    "MEDIAN",
    "MODE.SNGL",
]
_WITH_K = ["LARGE", "SMALL", "PERCENTILE.INC", "QUARTILE.INC", "PERCENTILE.EXC", "QUARTILE.EXC"]
_IN_SUBTOTAL = 11


class _Exclusions(NamedTuple):
    """What is passed over."""

    hidden: bool
    nested: bool
    errors: bool = False
    filtered: bool = True


@lru_cache(maxsize=1 << 12)
def _is_subtotal(shape: Shape) -> bool:
    nodes = () if shape.tree is None else tree.walk(shape.tree)
    called = (find(node.name.upper()) for node in nodes if isinstance(node, tree.Call))
    return any(each is not None and each.is_subtotal for each in called)


def _invisible_rows(sheet: Sheet, only_filtered: bool) -> Ints:
    rows = np.unique(np.array(sheet.hidden_rows, np.intp))
    inside = np.full(len(rows), not only_filtered)
    for rect in sheet.filtered:
        inside |= (rows >= rect.top) & (rows < rect.bottom)
    return rows[inside]


def _passed_over(book: Book, sheet: Sheet, rect: Rect, skipped: _Exclusions) -> Mask:
    mask = np.zeros(rect.shape, np.bool_)
    if sheet.hidden_rows and (skipped.hidden or skipped.filtered):
        key = _invisible_rows, skipped.hidden
        rows = sheet.memo(key, len(sheet.hidden_rows), lambda: _invisible_rows(sheet, not skipped.hidden))
        mask[rows[rows.searchsorted(rect.top) : rows.searchsorted(rect.bottom)] - rect.top] = True
    if skipped.nested and sheet.has_formulas:
        owners = sheet.store.window(sheet.store.owners, rect)
        nested = [each for each in np.unique(owners).tolist() if each and _is_subtotal(book.blocks[each].shape)]
        if nested:
            mask |= np.isin(owners, nested)
    return mask


def _remaining(book: Book, references: Sequence[Grid | Areas], skipped: _Exclusions) -> Cells:
    """The cells that count, as one row. Those that do not are not even read."""
    pieces = []
    for reference in references:
        if isinstance(reference, Areas) and reference.across_sheets:
            raise Fail(VALUE)
        for grid in grids_of(reference):
            if not isinstance(grid, Area):
                pieces.append(grid.cells().ravel())
                continue
            rect = grid.sheet.store.clip(grid.rect)
            rows, cols = (~_passed_over(book, grid.sheet, rect, skipped)).nonzero()
            pieces.append(grid.sheet.take(rows + rect.top, cols + rect.left))
    cells = np.concatenate(pieces)
    cells = cells[~is_blank(cells)]
    return (cells[~is_error(cells)] if skipped.errors else cells)[None]


def _subtotal_kind(function_num: int) -> tuple[str, _Exclusions]:
    if function_num // 100 not in (0, 1) or not 1 <= function_num % 100 <= _IN_SUBTOTAL:
        raise Fail(VALUE)
    return _STATISTICS[function_num % 100 - 1], _Exclusions(hidden=function_num > 100, nested=True)


@function("SUBTOTAL", references=range(1, 255), is_subtotal=True)
def subtotal(frame: Frame, function_num: int, ref1: Grid | Areas, *refs: Grid | Areas) -> Scalar:
    """A statistic without filtered rows and other subtotals, and from 101 on without any hidden row."""
    name, skipped = _subtotal_kind(function_num)
    if not all(isinstance(reference, Area | Areas) for reference in (ref1, *refs)):
        raise Fail(VALUE)
    return call(frame, name, _remaining(frame.host.book, (ref1, *refs), skipped))


@shortcut(subtotal)
def _subtotal_all(frame: Frame, function_num: Operand, *references: Operand) -> Operand:
    if type(function_num) is not float or len(references) > 1 or type(area := references[0]) is not MovingArea:
        return None
    return _of_moving(frame, *_subtotal_kind(int(function_num)), area)


def _of_moving(frame: Frame, name: str, skipped: _Exclusions, area: MovingArea) -> Operand:
    """Apply the statistic to a copy of the cells in which those that are passed over are blank."""
    whole = area.hull()
    if whole.size > BATCH_BUDGET:
        return None
    passed_over = _passed_over(frame.host.book, area.sheet, whole, skipped)
    if skipped.errors:
        passed_over |= is_error(area.sheet.store.window(area.sheet.store.values, whole))
    if passed_over.any():
        copy, moved = Sheet("", area.sheet.pool), Rect(0, 0, *whole.shape)
        rows, cols = (~passed_over).nonzero()
        copy.store.cover(moved)
        copy.store.put(copy.store.addresses(rows, cols), area.sheet.take(rows + whole.top, cols + whole.left))
        area = MovingArea(copy, *[edge - origin for edge, origin in zip(area.edges, whole[:2] * 2, strict=True)])
    return call(frame, name, area)


def _aggregate_kind(function_num: int, options: int) -> tuple[str, _Exclusions]:
    names = _STATISTICS + _WITH_K
    if not (1 <= function_num <= len(names) and 0 <= options <= 7):
        raise Fail(VALUE)
    skipped = _Exclusions(hidden=bool(options & 1), nested=options < 4, errors=bool(options & 2), filtered=False)
    return names[function_num - 1], skipped


@function("AGGREGATE", arrays=True, references=range(4, 255), is_subtotal=True, skips=non_numbers(2))
def aggregate(frame: Frame, function_num: int, options: int, ref1: Grid | Areas, *refs: Grid | Areas) -> Operand:
    """One of 19 statistics, passing over hidden rows, errors and other subtotals as the options say."""
    (name, skipped), book = _aggregate_kind(function_num, options), frame.host.book
    if name not in _WITH_K:
        if not all(isinstance(reference, Area | Areas) for reference in (ref1, *refs)):
            raise Fail(VALUE)
        return call(frame, name, _remaining(book, (ref1, *refs), skipped))
    if len(refs) != 1:
        raise Fail(VALUE)
    return call(frame, name, _remaining(book, [ref1], skipped), dereference(frame, from_python(refs[0])))


@shortcut(aggregate)
def _aggregate_all(frame: Frame, function_num: Operand, options: Operand, data: Operand, *rest: Operand) -> Operand:
    if type(function_num) is not float or type(options) is not float:
        return None
    name, skipped = _aggregate_kind(int(function_num), int(options))
    if name not in _WITH_K:
        return _of_moving(frame, name, skipped, data) if type(data) is MovingArea and not rest else None
    k: Operand = dereference(frame, rest[0]) if len(rest) == 1 else None
    if not (type(k) is float or (np.ndim(k) == 1 and all_clean(frame, is_number(k)))):
        return None
    if np.ndim(data) == 3:
        return call(frame, name, np.where(is_error(data) & skipped.errors, BLANK_CELL, data), k)
    is_shared = type(data) is Area or np.ndim(data) == 2
    return call(frame, name, _remaining(frame.host.book, [to_grid(data)], skipped), k) if is_shared else None
