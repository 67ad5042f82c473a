"""The ways for single values and arrays of one value give what the runners give."""

import random
from itertools import product

import numpy as np
import pytest

from tests.functions.test_blocks_equal_cells import NUMBERS, OPERATORS, OTHERS
from tests.support import book_with, inside
from xlstat_py.functions.declaring import registry
from xlstat_py.functions.declaring.frame import OMITTED, Frame
from xlstat_py.functions.declaring.operands import array_of_one
from xlstat_py.functions.declaring.parameters import CallStyle
from xlstat_py.functions.declaring.runners import kernel
from xlstat_py.values.environment import pool

FUNCTIONS = {**registry.all_functions(), **{sign: registry.operator(sign) for sign in [*OPERATORS, "unary -"]}}
VALUES = [*map(float, NUMBERS[:-2]), *OTHERS, OMITTED]


def shown(result):
    return repr((result.shape, pool().unbox_all(result)) if type(result) is np.ndarray else result)


def has_ways(function):
    return not (function.volatile or function.asks_place or function.signature.style is CallStyle.SPECIAL)


@pytest.mark.parametrize("name", [name for name, function in FUNCTIONS.items() if has_ways(function)])
def test_ways_equal_the_runner(name):
    function, rng, calculator = FUNCTIONS[name], random.Random(name), inside(book_with()).calculator
    frame = Frame(calculator.evaluator, None, 0, 0, ())
    with calculator.book.environment.active():
        for count, _ in product(filter(function.signature.accepts, range(5)), range(12)):
            values = [rng.choice(VALUES) for _ in range(count)]
            args = [array_of_one(it) if it is not OMITTED and rng.random() < 0.3 else it for it in values]
            assert shown(function.applier(count)(frame, args)) == shown(function.apply(frame, args)), args


@pytest.mark.parametrize("sign", [*OPERATORS[:5], "ROUND", "ATAN2", "MOD"])
def test_small_clean_arrays_equal_large_ones(sign, monkeypatch):
    rng, calculator = random.Random(sign), inside(book_with()).calculator
    frame, apply = Frame(calculator.evaluator, None, 0, 0, ()), FUNCTIONS[sign].apply
    with calculator.book.environment.active():
        for shapes in product([(1, 1), (1, 3), (2, 1), (2, 3), (3, 2)], repeat=2):
            values = rng.choice([[*NUMBERS, 1e308, 1e-308], NUMBERS + OTHERS[::4]])
            args = [pool().box_all(rng.choices(values, k=rows * cols)).reshape(rows, cols) for rows, cols in shapes]
            with monkeypatch.context() as patch:
                patch.setattr(kernel, "_SMALL", 0)
                expected = shown(apply(frame, args))
            assert shown(apply(frame, args)) == expected


@pytest.mark.parametrize("call", ["IF({},A2,{})", "IF({},{},A1)", "IFERROR({},{})", "SWITCH({},1,A2,TRUE,{},A1)"])
def test_a_choice_in_an_array_of_one_equals_that_in_a_longer_array(call):
    book = book_with(A1=[None, "a"])
    for test, option in product(["TRUE", "FALSE", "0", "1", '"a"', "#N/A", "A1"], ["A1", "5", "{#NUM!}", "{1,2}"]):
        one, two = (call.format(f"VSTACK({tests})", option) for tests in (test, f"{test},{test}"))
        assert book.evaluate(f'=IFERROR({one}&"","error")') == book.evaluate(f'=IFERROR(TAKE({two},1)&"","error")')
