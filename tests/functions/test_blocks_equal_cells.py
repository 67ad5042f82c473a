"""A block of copies gives exactly what its cells give one by one, for every function and operator."""

import random

import pytest

import xlstat_py as xl
from tests.functions.cell_by_cell import argument_lists, assert_same_cell_by_cell, function_names
from tests.functions.example_arguments import examples, spelled, valid_cells
from tests.support import DIV0, NA, book_with

ROWS = 20
NUMBERS = [0, 1, 1, 2, 2, 3, 4, 7, 12, -1, -2.5, 0.05, 0.5, 0.25, 2.675, 100, 40000, 45000.75]
OTHERS = [None, None, True, False, "", "a", "A", "b*", "abc d", "2", ">1", "0.00", NA, DIV0]
FUNCTIONS = [name for name in function_names() if not name.startswith("RAND")]
OPERATORS = ["+", "-", "*", "/", "^", "&", "=", "<>", "<", ">", "<=", ">="]
COLUMNS = "HIJKLMNOPQRSTUVWXYZ"
LEAST_SHARE = 0.6
"""Of each valid example's results, this share at least is not an error."""
ONLY_ERRORS = {"NA": "that is its result", "GETPIVOTDATA": "only a file can hold a pivot table"}


def data(rng, rows=40):
    """Columns A to C hold numbers, and D to F some of everything."""
    pools = [NUMBERS] * 3 + [NUMBERS + OTHERS] * 3
    return [[rng.choice(pool) for pool in pools] for _ in range(rows + 8)]


def any_argument(kind, rng, columns, extent):
    first, second = rng.choice(columns), rng.choice(columns)
    if kind == "lambda":
        return f"LAMBDA(x,SUM(x)+{first}2)"
    if kind != "range":
        return rng.choice([f"{first}2", f"{first}2", f"{first}3", f"${first}$4", "1", "2", f"{first}2+{second}3"])
    return {
        "fixed": f"${first}$1:${first}$8",
        "table": f"${columns[0]}$1:${columns[-1]}$9",
        "moving": f"{first}2:{first}9",
        "row": f"{columns[0]}2:{columns[-1]}2",
        "growing": f"{first}$1:{first}2",
        "cell": f"{first}2",
    }[extent]


def call(name, arguments):
    return f"{name}({','.join(arguments)})"


def valid_calls(name):
    """Over moving ranges, over fixed ones, and in column J as a recurrence, which a generated loop may take."""
    shortest, longest = (call(name, [text for text, _ in example]) for example in examples(name))
    return [spelled(shortest), spelled(longest, "${0}$2:${0}$9"), spelled(longest, cell="IF(COUNT(J1)<0,0,{0}2)")]


def dirty_calls(name, rng):
    """Half have arguments of any sort. Half are valid but for one argument, so they get past the first check."""
    for at, extent in enumerate(("fixed", "table", "moving", "row", "growing", "cell")):
        wild, spoilt = ("ABC", "DEF") if (at + len(name)) % 2 else ("DEF", "ABC")
        yield call(name, [any_argument(kind, rng, wild, extent) for _, kind in rng.choice(argument_lists(name))])
        if example := rng.choice(examples(name)):
            arguments, place = [spelled(text) for text, _ in example], rng.randrange(len(example))
            arguments[place] = any_argument(example[place][1], rng, spoilt, extent)
            yield call(name, arguments)


def in_one_cell(call):
    """A copied formula shows one element of an array. The text shows all in order, and the sum their last bits."""
    return f'LET(all,{call},TEXTJOIN("|",FALSE,all,(SUM(all)-ROUND(SUM(all),9))))'


def results_of(book, formulas, rows, monkeypatch):
    for column, formula in zip(COLUMNS[: len(formulas)], formulas, strict=True):
        book[f"{column}2:{column}{rows + 1}"] = formula
    return assert_same_cell_by_cell(book, f"H2:{COLUMNS[len(formulas) - 1]}{rows + 1}", formulas, monkeypatch)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function(name, monkeypatch):
    rng = random.Random(name)
    book = book_with(A1=data(rng, ROWS), J1=0, **valid_cells(rng, ROWS + 12))
    valid = valid_calls(name)
    gives_array = isinstance(book.evaluate(f"={valid[0]}"), list)
    formulas = [f"={in_one_cell(each) if gives_array else each}" for each in [*valid, *dirty_calls(name, rng)]]
    results = results_of(book, formulas, ROWS, monkeypatch)
    for formula, column in zip(valid, results, strict=False):
        share = sum(not isinstance(value, xl.ExcelError) for value in column) / ROWS
        assert share == 0 if name in ONLY_ERRORS else share >= LEAST_SHARE, f"{formula} gave {column}"


@pytest.mark.parametrize("sign", OPERATORS)
def test_operator(sign, monkeypatch):
    operands = [("A2", "B2"), ("D2", "E2"), ("A2", "E2"), ("D2", '""'), ("0", "F2"), ("-D2%", "$A$1:$A$30")]
    formulas = [f"={left}{sign}{right}" for left, right in operands]
    formulas += [f"=SUMPRODUCT(--(A2:F2{sign}{other}))" for other in ("B3", "$A$1:$F$1", "D2:D4")]
    rows = 80  # Enough for a batch to set its dirty cells apart.
    of_numbers, *_ = results_of(book_with(A1=data(random.Random(sign), rows)), formulas, rows, monkeypatch)
    assert sum(not isinstance(value, xl.ExcelError) for value in of_numbers) >= LEAST_SHARE * rows
