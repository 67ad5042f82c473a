"""A generated loop gives exactly what single cells give, and what a batch gives.

Single cells share their shortcuts over floats with the loops, so it takes the batch to show a wrong shortcut.
"""

import random
from itertools import product

import pytest
from openpyxl.utils import get_column_letter

from tests.functions.cell_by_cell import (
    assert_same_bits,
    assert_same_cell_by_cell,
    count_cells_served_by_loops,
    inlined_names,
)
from tests.support import DIV0, NA, book_with

EDGES = [0, 1, -1, 2, 0.5, -2.5, 2.675, 1e15 + 0.5, 1e308, -1e308, 3e-308, 1e-200]
NEAR = [(0.1 + 0.2, 0.3), (1.1 * 3, 3.3), (1 + 2**-52, 1), (1 + 2**-49, 1), (1 + 2**-48, 1), (1 + 1e-14, 1)]
NEAR += [(4e-308, 3e-308), (1e15 + 1, 1e15), (0.3, 0.1), (2.0**53, 3), (1.2e12, 1), (1e-300, 1e9)]
HALVES = [0.285, 1.005, 1.45, -0.5, 14.999999999999998, 0.3 / 0.1, 0.49999999999999994, 1250, 4.35 * 100]
DIRTY = [True, False, "", "a", "2", NA, DIV0]
SIGNS = ["+", "-", "*", "/", "^", "=", "<>", "<", ">", "<=", ">="]

# x, y and z are cells that are calculated along with the formula, and `all` is the three. c is a constant cell.
INLINED = {
    **{
        name: [f"{name}({{x}})", f"{name}({{x}},{{y}})", f"{name}({{all}})", f"{name}({{all}},{{x}}*{{y}},-0.3)"]
        for name in ("SUM", "AVERAGE", "MAX", "MIN", "AND", "OR")
    },
    **{name: [f"{name}({{x}})", f"{name}({{x}}*{{y}})"] for name in ("ABS", "SIGN", "SQRT", "INT", "NOT")},
    **{
        name: [f"{name}({{x}},{{y}})", f"{name}({{x}},2)", f"{name}({{x}}*{{y}},0)", f"{name}({{x}},-2)"]
        for name in ("ROUND", "ROUNDUP", "ROUNDDOWN")
    },
    "TRUNC": ["TRUNC({x})", "TRUNC({x},{y})", "TRUNC({x}/{y},2)"],
    "MOD": ["MOD({x},{y})", "MOD({x}*{y},0.1)", "MOD({x},-1)", "1/MOD({x},{y})"],
    "PI": ["PI()*{x}"],
}
OPERATORS = {
    sign: [
        f"{{x}}{sign}{{y}}",
        f"({{x}}{sign}{{y}})",
        f"{{x}}{sign}{{c}}",
        f"{{x}}+{{y}}{sign}{{z}}",
        f"2/({{x}}*{{y}}{sign}{{z}})+{{x}}" if sign in "+-*/^" else f"({{x}}*{{y}}{sign}{{z}})*2",
    ]
    for sign in SIGNS
} | {"unary": ["-{x}", "+{x}", "{x}%", "--({x}>{y})", "-{x}%*{y}", "{x}*{y}*{y}/{x}"]}
BRANCHES = {
    "IF": ["IF({x},{y},{z})", "IF({x}>{y},{x}-{y},{c})", "IF({x}>=0,{y})", 'IF({x}<0,"no",{y})', "IF({x}*{y},1,2)"],
    "IF of logicals": ["IF({x}>0,{y}>0,FALSE)", "IF({x}>0,{y}>0,{z})", "IF({c}>0,{x},{y})", "IF({x}>0,TRUE,1)+{y}"],
    "IF within": ["SUM(IF({x}>0,{y},{z}),{x})", "IF(AND({x}>0,NOT({y}>1)),{x},IF(OR({z}>0,{c}),{y},0))"],
    "IFERROR": ["IFERROR({x}/{y},{z})", "IFERROR({x}*{y},7)", "IFERROR(SQRT({x}),-1)+{y}", "IFERROR({x}+{y},0)"],
    "IFERROR within": ["IFERROR({x}*{y},7)>{z}", "1/IFERROR({x}*{y},7)", "SIGN(IFERROR({x}*{y},7))"],
    "IFS": ["IFS({x}>1,{y},{x}<0,{z}*2,TRUE,{c})", "IFS({x},{y}>0,{y},{z})", 'IFS({x}>0,"a",{y}>=0,{x}/{y})'],
    "CHOOSE": [
        "CHOOSE(1+({x}>0),{y},{z}*{y})",
        'CHOOSE(ABS({z})+1,{x},"a",{y}>1)',
        "CHOOSE({z}*{z}+1,{x},{c},3,4,5)+1",
    ],
    "text": ['IF({x}="","",{y}+1)', '{x}&"-"&{y}', 'IF({x}={c},{y},"a")&{z}', '{x}<"a"', "LEN(IF({x}>0,{c},{y}))"],
    "in place": [
        "N({x})+{y}",
        "N({x}>{y})",
        "N({x}*{y})",
        "N({all})+{y}",
        "{x}+COUNTIF({all},{y})",
        "IF({x}>0,INDEX({all},2),{z})",
        "OFFSET({x},0,1)*{z}",
    ],
    "IFNA": ["IFNA({x}/{y},{z})", "IFNA({x}+{c},0)"],
}
CALLED = {
    "kernels": ["EXP({x})", "LN({x})", "POWER({x},{y})", "ATAN2({x},{y})", "PMT(0.05,12,{x},{y})", "ATAN({x}*{y})"],
    "negative zero": ["ATAN2(-1,-{x})", "ATAN2(-1,{x}*{y})"],
    "scalars": ["CEILING({x},{y})", "MROUND({x},0.5)", "QUOTIENT({x},{y})", "EDATE(45000,{x})", "LEN({x})"],
    "logicals": ["ISNUMBER({x}*{y})", "ISERROR({x}/{y})", "ISEVEN({x})", "XOR({x}>0,{y}>0)", "ABS({x}>{y})"],
    "samples": ["PRODUCT({all})", "STDEV({all})", "MEDIAN({all},{x})", "COUNT({all})", "SUM({x}>0,{y})"],
    "searches": [
        *["VLOOKUP({x},$A$2:$C$200,3)", "VLOOKUP({x}*{y},$B$150:$C$250,1+({z}>0),{c}>0)", "MATCH({x},$B$2:$B$250,-1)"],
        *["LOOKUP({x},{{0,0.3,1,3.3}},$C$2:$C$5)", "HLOOKUP({x}+{y},{{-1,0.3,2;1,2,3}},2)", "MATCH({x},$D$2:$D$99,0)"],
    ],
    "tables": ["MATCH({x},{{-3,0,1,2.5}})", "VLOOKUP({x},$A$2:$B$40,2,FALSE)", "LARGE($A$2:$A$9,ABS({x})+1)"],
}
CASES = INLINED | OPERATORS | BRANCHES | CALLED
FIRST_COLUMN = 8
LEAST_SHARE = 0.2
"""Of each formula's cells, the loop itself calculates this share at least. Most rows are chosen to make it give up."""


def inputs():
    """Rows of x, y, z and c."""
    rng = random.Random(0)
    pairs = [*product(EDGES, EDGES), *product(HALVES, (0, 1, 2))]
    pairs += [pair for x, y in NEAR for pair in ((x, y), (x, -y), (-y, x))]
    pairs += [pair for odd in DIRTY for pair in ((odd, 2), (2, odd))]
    rows = [[x, y, rng.choice(EDGES[:7])] for x, y in pairs]
    rows += [[0.1, 0.2, -0.3], [0.1, 0.2, 0.3], [0.5, -0.4, -0.1], [1e16, 1, -1e16], [1e308, 1e308, -1e308]]
    rows += [[round(rng.uniform(-2, 9), 2) for _ in "xyz"] for _ in range(30)]
    return [[*row, rng.choice([*EDGES, None, rng.choice(DIRTY)])] for row in rows]


def test_every_inlined_function_has_cases():
    assert inlined_names() <= INLINED.keys()


@pytest.mark.parametrize("case", CASES)
def test_loops_equal_cells_and_batches(case, monkeypatch):
    rows, count = inputs(), len(CASES[case])
    book, last = book_with(A2=rows), len(rows) + 1
    columns = [get_column_letter(FIRST_COLUMN + 1 + at) for at in range(2 * count)]
    # E to G repeat A to C. They read the results in the row above, which makes the whole a recurrence.
    book[f"E2:G{last}"] = f"=IF(COUNT(${columns[0]}1:${columns[count - 1]}1)<0,0,A2)"
    formulas = [f"={each.format(x='E2', y='F2', z='G2', c='D2', all='E2:G2')}" for each in CASES[case]]
    twins = [f"={each.format(x='A2', y='B2', z='C2', c='D2', all='A2:C2')}" for each in CASES[case]]
    for column, formula in zip(columns, formulas + twins, strict=True):
        book[f"{column}2:{column}{last}"] = formula
    served = count_cells_served_by_loops(monkeypatch)
    in_batches = book[f"{columns[count]}2:{columns[-1]}{last}"]
    assert not served
    in_loops = assert_same_cell_by_cell(book, f"{columns[0]}2:{columns[-1]}{last}", formulas, monkeypatch)
    for at, formula in enumerate(formulas):
        assert LEAST_SHARE * len(rows) <= served[FIRST_COLUMN + at] <= len(rows), formula
        assert_same_bits(in_loops[at], [row[at] for row in in_batches], formula)


@pytest.mark.parametrize("steps", [24, 49, 75, 110])
@pytest.mark.parametrize("step", ["*1.01", "/A1*A1", "^1", "-0.5"])
def test_long_formulas(step, steps, monkeypatch):
    """Each step nests the loop's source deeper, and Python's parser has a limit."""
    book = book_with(A1=1)
    book["A2:A30"] = formula = f"=A1{step * steps}"
    assert_same_cell_by_cell(book, "A2:A30", [formula], monkeypatch)
