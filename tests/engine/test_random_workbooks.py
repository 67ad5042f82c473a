"""Random workbooks, on which the fast ways must give what the plain way gives."""

import random

import pytest

import xlstat_py as xl
from tests.support import NA, book_with
from xlstat_py.engine import batching
from xlstat_py.engine.scenarios import running
from xlstat_py.engine.scheduling.strategies import stepping

pytestmark = pytest.mark.filterwarnings("ignore::xlstat_py.UncalculatedWarning")
COLUMNS, HEIGHT = "ABCDEFGH", 40
EVERYTHING = f"A1:L{HEIGHT + 10}"
VALUES = [0, 1, 2, 3, -1, 0.1, 0.2, 0.3, 2.5, 7, 1e300, None, "a", "2", True, NA]
TEMPLATES = [
    "={a}+{b}", "={a}-{b}*0.5", "={a}/({b}-1)", "=IF({a}>{b},{c},{a}*2)", "=MAX({a},{b},0)-MIN({r})", "=SUM({r})",
    "=ROUND({a}/3,2)+ABS({b})", "={a}&{b}", "=IFERROR({a}/{b},{c})", "={a}={b}", "=AVERAGE({r})+{a}", "=SQRT({a})^2",
    '=IF(AND({a}>0,NOT({b}<1)),"x",{c})', "=INDEX({r},1)", "=OFFSET({a},0,0)+1", '=COUNTIF({r},">0")', "=({a}>1)*{b}",
    "=SUM({a},{b}+1)", "=IF({a},{b}>1,3)", "=SUMPRODUCT(({r}>0)*1)", "=LET(x,{a},IF(x>1,x,{b}))", "=-{a}%+N({b})",
    "=MATCH({a},{r},0)", "=CHOOSE(1+({a}>1),{b},SUM({r}))", '=IF({a}="",{b},MAX({r}))',
    "=IFS({a}>2,{b},{c},COUNT({r}))",
]  # fmt: skip


def formula(rng, col, row):
    """It reads only rows above, or columns to the left in its own row, so that there is no cycle."""

    def earlier():
        if col and rng.random() < 0.4:
            return f"{COLUMNS[rng.randrange(col)]}{row}"
        return f"{rng.choice(COLUMNS)}{rng.choice(['', '', '$'])}{rng.randint(max(1, row - 3), row - 1)}"

    letter = rng.choice(COLUMNS)
    span = f"{letter}{rng.choice(['', '$'])}{max(1, row - 3)}:{letter}{row - 1}"
    return rng.choice(TEMPLATES).format(a=earlier(), b=earlier(), c=earlier(), r=span)


def value(rng):
    return rng.choice(VALUES if rng.random() < 0.15 else VALUES[:10])


def edit(book, rng):
    col, row = rng.randrange(len(COLUMNS)), rng.randint(2, HEIGHT)
    match rng.randrange(5):
        case 0:
            book[f"{COLUMNS[col]}{row}:{COLUMNS[col]}{rng.randint(row, HEIGHT)}"] = formula(rng, col, row)
        case 1:
            book[f"J{rng.randint(1, 9)}"] = rng.choice([f"=SEQUENCE(MOD(N(A{row}),5)+1)", "=A1:A3", "x", None, None])
            book["L1"] = "=SUM(J1:J20)+COUNTA(J4)"
        case _:
            book[f"{COLUMNS[col]}{rng.choice([1, 2, row])}"] = value(rng)


def random_book(rng):
    book = book_with(A1=[[value(rng) for _ in COLUMNS] for _ in range(HEIGHT)])
    for col in rng.sample(range(len(COLUMNS)), 5):
        row = rng.randint(2, 6)
        book[f"{COLUMNS[col]}{row}:{COLUMNS[col]}{HEIGHT}"] = formula(rng, col, row)
    return book


@pytest.mark.parametrize("seed", range(60))
def test_blocks_and_loops_equal_cell_by_cell(seed, monkeypatch):
    book = random_book(random.Random(seed))
    assert book.calculate() == []
    fast = repr(book[EVERYTHING])
    monkeypatch.setattr(batching, "SMALLEST_BATCH", 10**9)
    monkeypatch.setattr(stepping, "WORTH_A_LOOP", 10**9)
    book.recalculate()
    assert repr(book[EVERYTHING]) == fast


@pytest.mark.parametrize("seed", range(30))
def test_any_sequence_of_edits_equals_a_fresh_load(seed):
    rng = random.Random(seed)
    book = xl.load(random_book(rng).to_bytes())
    for _ in range(6):
        for _ in range(rng.randint(1, 4)):
            edit(book, rng)
            book[f"{rng.choice(COLUMNS)}{rng.randint(1, HEIGHT)}"]
        ref = f"A{rng.randint(1, HEIGHT)}:H{HEIGHT}"
        seen = repr(book[ref])
        data = book.to_bytes()
        fresh = xl.load(data)
        assert repr(fresh[ref]) == seen
        assert repr(fresh[EVERYTHING]).count("#SPILL!") == repr(book[EVERYTHING]).count("#SPILL!")
        if "#SPILL!" not in repr(book[EVERYTHING]):
            assert xl.check(data, rel=0, abs=0).differing == 0
        book = fresh if rng.random() < 0.3 else book


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.filterwarnings("ignore:the input .* feeds none")
def test_a_sweep_equals_set_and_read(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(running, "_CELLS_PER_STEP", 1)  # Otherwise so few scenarios go in a loop.
    rng = random.Random(seed)
    book = random_book(rng)
    edit(book, rng)
    before = repr(book[EVERYTHING])
    inputs = {f"{column}1": [value(rng) for _ in range(24)] for column in rng.sample(COLUMNS, 3)}
    swept = book.sweep(inputs, ["A5:H9", "L1"])
    assert repr(book[EVERYTHING]) == before
    for scenario in range(24):
        for ref, values in inputs.items():
            book[ref] = values[scenario]
        assert repr(swept["A5:H9"][scenario].tolist()) == repr(book["A5:H9"])
        assert swept["L1"][scenario] == book["L1"]


def test_formulas_of_one_shape_that_are_not_copies(monkeypatch):
    rng = random.Random(0)
    book = book_with(A1=[[value(rng) for _ in COLUMNS] for _ in range(3)])
    for row in range(4, 124):
        for letter in COLUMNS:
            a, b = (f"{rng.choice(COLUMNS)}{rng.randint(1, rng.choice([3, row - 1]))}" for _ in "ab")
            book[f"{letter}{row}"] = rng.choice([f"={a}*{rng.randint(1, 9)}.5+{b}", f"=IFERROR(MAX({a},{b}),1)"])
    book = xl.load(book.to_bytes())
    book.calculate()
    fast = repr(book["A1:H123"])
    monkeypatch.setattr(stepping, "WORTH_A_LOOP", 10**9)
    book.recalculate()
    assert repr(book["A1:H123"]) == fast
