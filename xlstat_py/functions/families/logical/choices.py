"""Logic, and the functions that choose which argument to evaluate."""

from __future__ import annotations

from collections.abc import Sequence
from operator import not_ as operator_not

import numpy as np

from ....values.cells import ERROR_CELLS, Cells, bits, is_blank, is_error, is_number, is_true
from ....values.coercion import numbers_of, to_integer, to_logical
from ....values.environment import pool
from ....values.errors import NA, VALUE, ExcelError, Fail
from ...declaring.frame import OMITTED, Frame, Lazy, Operand, take_lanes
from ...declaring.operands import align, boxed, dereference, first_value, unboxed
from ...declaring.parameters import Logicals, Truths, Value
from ...declaring.registry import declaration, function, operator
from ...declaring.skipping import REPEATS


def _result(branch: Lazy | Operand, frame: Frame) -> Operand:
    result = branch(frame) if callable(branch) else branch
    return None if result is OMITTED else result


def choose_branch(frame: Frame, choices: Cells, branches: Sequence[Lazy | Operand]) -> Operand:
    """Pick a branch by index in each lane or element. A branch is evaluated only for the lanes that take it."""
    if choices.ndim > 1:
        choices, *options = align(frame, [choices, *[dereference(frame, _result(each, frame)) for each in branches]])
        results = choices
        for index, option in enumerate(options):
            results = np.where(choices == index, boxed(option), results)
        return results
    results = choices.copy()
    for index, branch in enumerate(branches):
        lanes = (choices == index).nonzero()[0]
        if len(lanes) == len(choices):
            return _result(branch, frame)
        if len(lanes):
            value = _result(branch, frame.subset(lanes)) if callable(branch) else take_lanes(branch, lanes)
            if not isinstance(value, float | str | bool | ExcelError | None) and not (
                type(value) is np.ndarray and value.ndim == 1
            ):
                raise frame.split(bits(choices))
            results[lanes] = boxed(value)
    return results


def _blank_as_zero(value: Value) -> Value:
    cells = boxed(value)
    return unboxed(np.where(is_blank(cells), 0.0, cells))


def _select(frame: Frame, choices: Cells, branches: Sequence[Lazy]) -> Operand:
    """An array that IF or CHOOSE puts together has 0 for a blank, which is why AVERAGE(IF(...)) counts it."""
    results = choose_branch(frame, choices, branches)
    return _blank_as_zero(results) if choices.ndim > 1 else results


def _false(frame: Frame) -> bool:
    return False


@function("IF", by_element=True, gives_reference=True, picks="by condition")
def if_(frame: Frame, logical_test: Value, value_if_true: Lazy, value_if_false: Lazy = _false) -> Operand:
    """One value if a condition holds and another if it does not."""
    if type(logical_test) is not np.ndarray:
        holds = logical_test if type(logical_test) is bool else to_logical(first_value(logical_test))
        return _result(value_if_true if holds else value_if_false, frame)
    truths = numbers_of(logical_test, to_logical)
    return _select(frame, np.where(is_number(truths), truths == 0, truths), [value_if_true, value_if_false])


@function("CHOOSE", by_element=True, gives_reference=True, picks="by position", listed_under="lookup")
def choose(frame: Frame, index_num: Value, value1: Lazy, *values: Lazy) -> Operand:
    """The value at a position in the list."""
    values = (value1, *values)
    if type(index_num) is not np.ndarray:
        index = to_integer(first_value(index_num))
        return _result(values[index - 1], frame) if 1 <= index <= len(values) else VALUE
    numbers = numbers_of(index_num)
    indexes = np.where((numbers >= 1) & (numbers < len(values) + 1), np.trunc(numbers) - 1, ERROR_CELLS[VALUE])
    return _select(frame, np.where(is_number(numbers), indexes, numbers), values)


@function("IFERROR", by_element=True, picks="first")
def iferror(frame: Frame, value: Value, value_if_error: Lazy) -> Operand:
    """A value, or another if it is an error."""
    if type(value) is not np.ndarray:
        return _result(value_if_error if isinstance(value, ExcelError) else value, frame)
    return choose_branch(frame, is_error(value).astype(np.float64), [value, value_if_error])


@function("IFNA", by_element=True, picks="first")
def ifna(frame: Frame, value: Value, value_if_na: Lazy) -> Operand:
    """A value, or another if it is #N/A."""
    if type(value) is not np.ndarray:
        return _result(value_if_na if value is NA else value, frame)
    return choose_branch(frame, (bits(value) == bits(boxed(NA))).astype(np.float64), [value, value_if_na])


@function("IFS", gives_reference=True, picks="by first condition")
def ifs(frame: Frame, logical_test: Value, value_if_true: Lazy, *more: Lazy) -> Operand:
    """The value of the first condition that holds."""

    def rest(inner: Frame) -> Operand:
        return declaration(ifs).apply(inner, [dereference(inner, more[0](inner)), *more[1:]]) if len(more) > 1 else NA

    return if_(frame, logical_test, value_if_true, rest)


@function("SWITCH", gives_reference=True)
def switch(frame: Frame, expression: Value, value1: Lazy, result1: Lazy, *more: Lazy) -> Operand:
    """The result that belongs to the first value equal to an expression, or a default."""
    cases = (value1, result1, *more)
    wanted, *values = map(_blank_as_zero, [expression, *[dereference(frame, case(frame)) for case in cases[0:-1:2]]])
    tests = [operator("=").apply(frame, [wanted, value]) for value in values]
    results = [*cases[1::2], cases[-1] if len(cases) % 2 else NA]
    choices: Cells = np.array(float(len(tests)))
    for index, test in reversed(list(enumerate(map(boxed, align(frame, tests))))):
        choices = np.where(is_error(test), test, np.where(is_true(test), index, choices))
    if not choices.ndim:
        return _result(results[to_integer(pool().unbox(choices.item()))], frame)
    return choose_branch(frame, choices, results)


def _nonempty(truths: Truths) -> Truths:
    if not truths.shape[-1]:
        raise Fail(VALUE)
    return truths


@function("AND", on_floats=all, skips=REPEATS)
def and_(logicals: Truths) -> Logicals:
    """Whether all arguments are true."""
    return _nonempty(logicals).all(axis=-1)


@function("OR", on_floats=any, skips=REPEATS)
def or_(logicals: Truths) -> Logicals:
    """Whether any argument is true."""
    return _nonempty(logicals).any(axis=-1)


@function("XOR")
def xor(logicals: Truths) -> Logicals:
    """Whether an odd number of the arguments are true."""
    return (_nonempty(logicals) != 0).sum(axis=-1) % 2 == 1


@function("NOT", on_floats=operator_not)
def not_(logical: Logicals) -> Logicals:
    """The opposite of a logical."""
    return ~logical


@function("TRUE")
def true() -> bool:
    """The logical TRUE."""
    return True


@function("FALSE")
def false() -> bool:
    """The logical FALSE."""
    return False
