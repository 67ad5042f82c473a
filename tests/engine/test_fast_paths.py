"""Shapes of workbook that each have a fast path. It has to be taken, and to give what cell by cell gives."""

import random
from collections import Counter

import pytest

import xlstat_py as xl
from tests.packages import package, rows
from tests.support import DIV0, SPILL, VALUE, book_with, inside
from xlstat_py.engine import calculator
from xlstat_py.engine.evaluator import Evaluator
from xlstat_py.engine.scheduling.strategies import CellByCell, shortcuts, waves
from xlstat_py.model.book import Iteration

pytestmark = pytest.mark.filterwarnings("ignore::xlstat_py.UncalculatedWarning")
LAST, EVERYTHING = 121, "A1:Z130"


def data(rng):
    """A is a number, B a key and C a small count. D is anything."""
    odd = [None, "", "a", "2", True, 0.1, -0.3, 0.2]
    cells = [
        [round(rng.uniform(-9, 20), 2), rng.choice("pqrs"), rng.randint(1, 3), rng.choice(odd)] for _ in range(120)
    ]
    return book_with(A2=cells)


def down(*formulas):
    def build(book, rng):
        for letter, formula in zip("FGHI", formulas, strict=False):
            book[f"{letter}2:{letter}{LAST}"] = formula

    return build


def broken(*formulas):
    def build(book, rng):
        down(*formulas)(book, rng)
        for letter in "FGHI"[: len(formulas)]:
            for row in range(rng.randint(3, 9), LAST, 7):
                book[f"{letter}{row}"] = rng.choice([1.5, 2, None])

    return build


def typed(formula, array=""):
    """One by one, so that each is an array formula."""

    def build(book, rng):
        for row in range(2, LAST + 1):
            if array:
                book.set_array_formula(array.format(r=row), formula.format(r=row))
            else:
                book[f"F{row}"] = formula.format(r=row)
        book["K1"], book["L2:L9"] = "=COUNTA(G1:J130)", "=G2&H2"
        if not array:
            book["G7"], book["H9"] = "in the way", 1

    return build


def stages(book, rng):
    """The second looks up its start in a table that also holds its own result."""
    book["Y1:Y2"], book["X1"] = "=IF(X1=1,5,VLOOKUP(X1-1,$X$1:$Z$2,3,FALSE))", [1, 2]
    for stage, (top, bottom) in enumerate([(3, 60), (62, 120)], 1):
        book[f"Z{stage}"] = f"=Y{stage}+MEDIAN(M{top}:M{bottom})"
        book[f"F{top}:F{bottom}"] = f"=A{top}"
        book[f"G{top}:M{bottom}"] = f"=MAX(0,F{top}+$Y${stage}*RAND())"


def cohorts(book, rng):
    book[f"F2:F{LAST}"], book[f"G2:V{LAST}"] = "=A2", "=IF(SUM($F2:F2)>40,0,F2*0.9+VLOOKUP(F2,{-99,1;5,2},2))"


def in_table(book, rng):
    """H is outside the table in its last rows."""
    book["A1"] = [list("abcdefg")]
    book.add_table(f"A1:G{LAST - 2}", "Log")
    book[f"F2:F{LAST - 2}"] = "=IF(ROW()=2,0,G1)"
    book[f"G2:G{LAST - 2}"] = "=MAX(0,Log[[#This Row],[f]]+Log[[#This Row],[a]])"
    book[f"H2:H{LAST}"], book["I2:I121"] = "=IFERROR(I1+Log[[#This Row],[a]],-1)", "=H2/2"


SHAPES = {
    "table": in_table,
    "blank rows": down('=IF(D2="","",N(F1)+A2)', "=IF(C2=1,B2,G1)", '=IF(G2=G1,H1&"+",C2)'),
    "next id": down('=IF(COUNTIF(B$2:B2,B2)<9,MAX(F$1:F1)+1,"")', "=IF(C2=1,D2,MIN(G$1:G1)-A2)"),
    "growing sum": down("=IF(C2=1,D2,IF(C2=2,-SUM(F$1:F1),A2))", '=IF(C2=1,"",COUNT(G$1:G1)+COUNTA(G$1:G1))'),
    "growing mean": down("=IF(C2=1,D2,IFERROR(AVERAGE(F$1:F1),0)+A2)"),
    "walk": down("=F1+RAND()-RANDBETWEEN(1,C2)", "=IF(G1>0,G1-RAND(),G1+C2)", "=IF(A2>TODAY(),0,H1+1)"),
    "reached": down("=N(OFFSET(F2,-1,0))+A2", '=IF(C2=1,D2,INDIRECT("G"&ROW()-1))', "=OFFSET(H2,-MIN(C2,ROW()-1),0)+1"),
    "own table": down(f"=VLOOKUP(B2,$B$2:$G${LAST},2,FALSE)*2", "=F2+1"),
    "broken": broken("=A2*C2", "=IF(F2>5,F2&B2,COUNTIF($B$2:$B$9,B2))", "=SUM(F$2:F2)"),
    "broken recurrence": broken("=G1*0.5", "=F2+A2", "=G2&B2"),
    "spills": typed('=TEXTSPLIT(B{r}&REPT(" x",C{r})," ")'),
    "spills that grow into each other": typed("=SEQUENCE(C{r},2)*A{r}"),
    "arrays": typed("=A{r}*{{1,2}}", "F{r}:H{r}"),
    "sliding": down("=SUM(A2:D2)", "=MAX(A1:A3)+COUNT(C2:D3)"),
    "stages": stages,
    "cohorts": cohorts,
}


def loaded(build, seed, iteration=None):
    book = data(rng := random.Random(seed))
    build(book, rng)
    saved = book.to_bytes()

    def load():
        fresh = xl.load(saved, seed=seed)
        inside(fresh).model.iteration = iteration
        return fresh

    return load


def one_by_one(load, monkeypatch):
    monkeypatch.setattr(calculator, "STRATEGIES", [CellByCell])
    monkeypatch.setattr(waves, "WIDE_WAVE", 10**9)
    monkeypatch.setattr(shortcuts, "WORTH_A_SHORTCUT", 10**9)
    return load()


def count_runs(monkeypatch):
    """Of whole formulas by the general path, each for one cell or one batch."""
    runs, run = Counter(), Evaluator.run
    monkeypatch.setattr(Evaluator, "run", lambda self, frame: (runs.update(["all"]), run(self, frame))[1])
    return runs


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("shape", SHAPES)
def test_it_takes_few_runs_and_equals_cell_by_cell(shape, seed, monkeypatch):
    load = loaded(SHAPES[shape], seed)
    runs, book = count_runs(monkeypatch), load()
    assert book.calculate() == []
    fast, slow = runs.pop("all", 0), one_by_one(load, monkeypatch)
    slow.calculate()
    assert repr(book[EVERYTHING]) == repr(slow[EVERYTHING])
    assert fast < runs["all"] / 3


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape not in ("walk", "stages")])
def test_edits_and_reads_equal_a_fresh_load(shape):
    book, rng = loaded(SHAPES[shape], 0)(), random.Random(shape)
    for _ in range(12):
        book[f"{rng.choice('AC')}{rng.randint(2, LAST)}"] = rng.randint(1, 3)
        if rng.random() < 0.6:
            book[f"{rng.choice('FGK')}{rng.randint(1, LAST)}"]
    assert repr(book[EVERYTHING]) == repr(xl.load(book.to_bytes())[EVERYTHING])


@pytest.mark.parametrize("odd", [7, "text", DIV0])
def test_copies_of_a_matrix_product_are_one_batch(odd, monkeypatch):
    book = book_with(A1=[[row, row + 1] for row in range(1, 21)], D1=[[2, 3], [5, -7]], A9=odd)
    for row in range(1, 21):
        book[f"G{row}"] = f"=MMULT(A{row}:B{row},$D$1:$E$2)"
    book, runs = xl.load(book.to_bytes()), count_runs(monkeypatch)
    book.calculate()
    expected = [[2 * row + 5 * (row + 1), 3 * row - 7 * (row + 1)] for row in range(1, 21)]
    expected[8] = {7: [64, -49], "text": [VALUE, None], DIV0: [DIV0, None]}[odd]
    assert book["G1:H20"] == expected
    assert runs["all"] < 4


def test_a_range_that_slides_off_the_sheet_comes_back_at_its_top():
    sums = {f"B{row}": (0, "", 't="shared" si="0"') for row in range(2, 7)}
    sums["B1"] = (0, "SUM(T!A1048573:A1048573)", 't="shared" si="0" ref="B1:B6"')
    book = xl.load(package({"S": rows(**sums), "T": rows(A1=1, A2=2, A1048573=3, A1048576=4)}))
    assert book["S!B1:B6"] == [[3], [0], [0], [4], [1], [2]]


def test_formulas_that_stand_before_their_inputs_need_no_graph(monkeypatch):
    book = xl.load(package(rows(A1=(0, "A2*2"), A2=(0, "A3+A4"), A3=(0, "-A4^2"), A4=(0, "3"))))
    monkeypatch.delattr(Evaluator, "inputs")
    assert book.calculate() == []
    assert book["A1"] == 24


def test_blocked_copies_of_a_spill_say_so():
    book = loaded(SHAPES["spills"], 0)()
    assert book["F7"] is SPILL
    book["G7"] = None
    assert book["F7:G7"] == [[book["B7"], "x"]]


def test_an_error_in_a_growing_range_reaches_the_cells_below():
    book = book_with(A2=[1] * 30 + [0] + [1] * 30, **{"B2:B62": "=MAX(B$1:B1)+1/A2"})
    assert book["B31:B33"] == [[30], [DIV0], [DIV0]]


def test_a_real_cycle_among_copies_is_still_found():
    book = loaded(broken(f"=A2/SUM($F$2:$F${LAST})"), 0)()
    assert book.calculate()


def interest(book, rng):
    """Each row is a cycle: the interest is on the mean of the opening and the closing balance."""
    down("=I1", "=0.01*AVERAGE(F2,I2)", "=IF(C2=1,MIN(A2,G2),A2-G2)", "=F2+H2")(book, rng)


def fee(book, rng):
    """One cycle holds all the rows."""
    down("=$K$1/100+A2", '=IF(D2="a",G1,F2*0.1+G1*0.5)')(book, rng)
    book["K1"] = f"=100+SUM(G2:G{LAST})/50"


@pytest.mark.parametrize("rounds", [3, 100])
@pytest.mark.parametrize("build", [interest, fee])
def test_iteration_equals_the_general_path(build, rounds, monkeypatch):
    load = loaded(build, 0, Iteration(rounds))
    runs, book = count_runs(monkeypatch), load()
    assert book.calculate() == []
    fast = runs.pop("all", 0)
    monkeypatch.setattr(shortcuts, "WORTH_A_SHORTCUT", 10**9)
    assert repr(book[EVERYTHING]) == repr(load()[EVERYTHING])
    assert fast < runs["all"] / 10


def test_an_edit_does_not_visit_the_formulas_that_are_stale_already(monkeypatch):
    book = book_with(D1="=1")
    book.calculate()
    stale, marks = inside(book).calculator.stale, []
    monkeypatch.setattr(stale, "mark", lambda *args, mark=stale.mark: (marks.append(args), mark(*args))[1])
    for row in range(1, 101):
        book[f"A{row}"] = [[row, f"=A{row}/SUM(A:A)"]]
        assert book[f"B{row}"] == 2 / (row + 1)
    assert book["B1"] == 1 / 5050
    assert len(marks) < 400
