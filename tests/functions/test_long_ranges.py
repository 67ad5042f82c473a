"""Ranges that grow, shrink or slide are read in one pass, and give what their cells give one by one."""

import random
from collections import Counter

import pytest

from tests.functions.cell_by_cell import assert_same_cell_by_cell
from tests.support import DIV0, book_with
from xlstat_py.functions.algorithms.conditions import selection, spans, tallies
from xlstat_py.functions.algorithms.statistics import many_fits, samples
from xlstat_py.functions.declaring.runners import reductions, slices
from xlstat_py.functions.families.lookup import lookups
from xlstat_py.syntax.addresses import column_letters

SAMPLES = ["SUM", "AVERAGE", "STDEV", "VARP", "DEVSQ", "MAX", "MINA", "COUNT", "COUNTA", "SUMSQ", "MEDIAN", "PRODUCT"]
ORDERED = [("MEDIAN", ""), ("LARGE", ",B1"), ("SMALL", ",3"), ("PERCENTILE", ",B1/4.5"), ("QUARTILE", ",3")]


def counted(monkeypatch, owner, name):
    """Counts the calls that give a result."""
    counts, original = Counter(), getattr(owner, name)

    def counting(*args):
        result = original(*args)
        counts[result is not None] += 1
        return result

    monkeypatch.setattr(owner, name, counting)
    return counts


def filled(book, formulas, rows, first=6):
    for col, formula in enumerate(formulas, first):
        book[f"{column_letters(col)}1:{column_letters(col)}{rows}"] = f"={formula}"
    return f"{column_letters(first)}1:{column_letters(first + len(formulas) - 1)}{rows}"


def dirty_numbers(rng, count):
    return [rng.uniform(-9, 50) if rng.random() < 0.9 else rng.choice([None, "x", True]) for _ in range(count)]


@pytest.mark.parametrize("extent", ["A$1:A1", "A1:A$90", "A1:A40", "A$1:B1", "OFFSET(A1,0,0,1+MOD(ROW()*7,30))"])
def test_short_ranges_agree_to_the_last_bit(extent, monkeypatch):
    rng = random.Random(extent)
    book = book_with(A1=dirty_numbers(rng, 90), B1=dirty_numbers(rng, 90), A70=DIV0)
    formulas = [f"{name}({extent})" for name in SAMPLES]
    served = counted(monkeypatch, reductions, "run_slices")
    assert_same_cell_by_cell(book, filled(book, formulas, 90), formulas, monkeypatch)
    assert served[True] >= len(formulas) - 1  # MEDIAN has a way of its own.


@pytest.mark.parametrize("extent", ["A$1:A1", "A1:A$200", "A1:A120", "A$1:B1"])
def test_places_in_the_order_of_overlapping_ranges(extent, monkeypatch):
    rng = random.Random(extent)
    book = book_with(A1=dirty_numbers(rng, 200), B1=[rng.randrange(5) for _ in range(200)])
    book["A5" if "$2" in extent else "A190"] = DIV0
    formulas = [f"{name}({extent}{more})" for name, more in ORDERED]
    formulas += [f"RANK(A1,{extent})", f"RANK.AVG(B1,{extent},1)", f"RANK(2,{extent})"]
    ranked = counted(monkeypatch, samples, "_ranked")
    assert_same_cell_by_cell(book, filled(book, formulas, 200), formulas, monkeypatch)
    assert ranked[True] >= len(formulas)


def test_long_ranges_of_pairs_agree_but_for_the_last_digits(monkeypatch):
    rng, rows = random.Random(1), 1400
    xs = [1e6 + rng.random() * row for row in range(rows)]
    book = book_with(
        A1=dirty_numbers(rng, rows), B1=xs, C1=[2 * x + rng.random() for x in xs], D1=[0.1] * rows, A1390=DIV0
    )
    pairs = ["A$1:A{0},B$1:B{0}", "C{0}:C$1400,B{0}:B$1400", "B$1:B{0},D$1:D{0}"]
    formulas = [f"{name}({pair})" for name in ("SLOPE", "CORREL", "RSQ", "INTERCEPT") for pair in pairs]
    served = counted(monkeypatch, reductions, "run_growing_pairs")
    together = book[filled(book, [formula.format(1) for formula in formulas], rows)]
    assert served[True] == len(formulas)
    for row in [*range(1, rows, 67), rows - 1]:
        for formula, ours in zip(formulas, together[row], strict=True):
            alone = book.evaluate("=" + formula.format(row + 1))
            # An intercept is the difference of two numbers of the size of x.
            near = {"rel": 1e-12, "abs": 1e-8 * formula.startswith("INTERCEPT")}
            assert ours == (pytest.approx(alone, **near) if type(alone) is float else alone), (formula, row)


def test_a_list_of_criteria_is_counted_once_in_each_row_of_a_growing_range(monkeypatch):
    rng, rows = random.Random(3), 60
    odd = ["a", "A", "a*", ">3", "<>b", "=", "", "1", 0.1 + 0.2, 0.3, None, True, "TRUE", DIV0]
    book = book_with(A1=[rng.choice([*odd, *range(30)]) for _ in range(rows)], B1=[rng.random() for _ in range(rows)])
    formulas = [f'IFERROR(INDEX($A$1:$A${rows},MATCH(0,INDEX(COUNTIF(F$1:F1,$A$1:$A${rows}),0),0)),"")']
    formulas.append(f"G1*0+SUMPRODUCT(COUNTIF(A$1:A1,$A$1:$A${rows})*$B$1:$B${rows})+COUNTIF(A$1:B1,A1)")
    book[f"F2:F{rows}"], book[f"G2:G{rows}"] = (f"={formula}" for formula in formulas)
    book[f"H2:H{rows}"] = f"=SUMPRODUCT(COUNTIF(A$1:A1,IF(H1<0,0,$A$1:$A${rows}))*$B$1:$B${rows})"
    served = counted(monkeypatch, tallies._Tally, "extended_to")
    quick = book[f"F2:H{rows}"]
    assert served[True] > rows
    monkeypatch.setattr(tallies, "_FEWEST_CRITERIA", 10**9)
    assert book.recalculate() == []
    assert repr(book[f"F2:H{rows}"]) == repr(quick)


def test_long_ranges_agree_but_for_the_last_digits(monkeypatch):
    rng, rows = random.Random(1), 1400
    numbers = dirty_numbers(rng, rows)
    book = book_with(A1=numbers, B1=[rng.random() for _ in range(rows)], C1=[1e6 + rng.random() for _ in range(rows)])
    formulas = [f"{name}({extent})" for name in SAMPLES[:9] for extent in ("A$1:A1", f"A1:A${rows}")]
    formulas += ["STDEV(C$1:C2)", f'SUMIF(B$1:B${rows},">"&B1,A$1:A${rows})', f'SUMIF(B1:B${rows},"<2",A1:A${rows})']
    halves = counted(monkeypatch, spans.Spans, "_totals_by_halves")
    together = book[filled(book, formulas, rows)]
    assert halves[True] == 2
    for row in [*range(1, rows, 67), rows - 1]:
        for formula, ours in zip(formulas, together[row], strict=True):
            alone = book.evaluate(
                "=" + formula.replace("A1", f"A{row + 1}").replace("B1", f"B{row + 1}").replace("C2", f"C{row + 2}")
            )
            assert ours == (pytest.approx(alone, rel=1e-13, abs=0) if type(alone) is float else alone), (formula, row)


def test_a_recurrence_reads_each_row_of_a_growing_range_once(monkeypatch):
    rng, rows = random.Random(2), 400
    keys = [rng.choice(["a", "A", "b", 1, "1", None, True, DIV0, *range(40)]) for _ in range(rows)]
    formulas = ['IF(COUNTIF(A$1:A1,A1)=1,MAX(F$1:F1)+1,"")', 'SUM(G$1:G1)/999+SUMIFS(G$1:G1,A$1:A1,A2,B$1:B1,">3")+1']
    formulas.append("IFERROR(VLOOKUP(A2,A$1:H1,8,FALSE),ROW())")

    book = book_with(G1=1, A1=keys, B1=dirty_numbers(rng, rows))
    for column, formula in zip("FGH", formulas, strict=True):
        book[f"{column}2:{column}{rows}"] = f"={formula}"
    grown, indexed = (
        counted(monkeypatch, slices._Growing, "extended_to"),
        counted(monkeypatch, selection, "_in_indexed_column"),
    )
    quick = assert_same_cell_by_cell(book, f"F2:H{rows}", formulas, monkeypatch)
    assert grown[True] > 100
    assert indexed[True] > 300
    monkeypatch.setattr("xlstat_py.model.grids.Area.is_one_of_many", lambda *args: False)
    assert book.recalculate() == []
    assert quick == list(zip(*book[f"F2:H{rows}"], strict=True))


def test_a_recurrence_searches_its_own_growing_column_in_pieces(monkeypatch):
    rng, rows = random.Random(6), 900
    keys = [rng.choice([*range(400), *map("k{}".format, range(400)), "K7", "k39?", None, True]) for _ in range(rows)]
    book = book_with(A1=keys, **{f"F2:F{rows}": "=IFERROR(MATCH(A2,F$1:F1,0)/7,A2)"})
    served = counted(monkeypatch, lookups, "first_in_pieces")
    quick = book[f"F2:F{rows}"]
    assert served[True] > 300
    monkeypatch.setattr(lookups, "grows_in_a_recurrence", lambda area: False)
    assert book.recalculate() == []
    assert repr(book[f"F2:F{rows}"]) == repr(quick)


def test_fits_copied_down_agree_to_the_last_bit(monkeypatch):
    rng, rows = random.Random(4), 30
    data = [
        [rng.uniform(1, 9e3), 44_000 + row, rng.gauss(0, 1e-3), max(row, 15), 3 * row + 1] for row in range(rows + 9)
    ]
    book = book_with(A1=data, A28="x")
    fits = ["LINEST(A1:A12,B1:D12,1,1)", "LINEST(A1:A12,C1:C12,0,1)", "LOGEST(A1:A9,,,TRUE)", "LINEST(E1:E9,B1:B9,,1)"]
    formulas = [f"INDEX({fit},{row},{col})" for fit in fits for row in range(1, 6) for col in (1, 2)]
    formulas += ["SUM(LINEST(A1:A9,B1:C9))", "TREND(A1:A9,B1:B9,B10)", "GROWTH(A1:A9,,10)", "SUM(LINEST(A1:A2,B1:C2))"]
    formulas += ["FORECAST(B10,A1:A9,D1:D9)", "TREND($A$1:$A$9,$B$1:$B$9,B1+1)", "TREND(A1:B1,$C$1:$D$1,E1)"]
    formulas += ["TREND(A1:A9,D1:D9,E1)", "INDEX(LINEST(A1:A9,B1:B9),2)"]
    together, alone = counted(monkeypatch, many_fits, "fit_lanes"), counted(monkeypatch, many_fits, "fit")
    assert_same_cell_by_cell(book, filled(book, formulas, rows), formulas, monkeypatch)
    assert together[True] >= len(formulas) - 2
    assert alone[True] < len(formulas) * rows / 2


def test_many_patterns_on_a_long_range_are_counted_from_its_texts(monkeypatch):
    rng = random.Random(5)
    names = [rng.choice([f"Item {rng.randrange(900)}"] * 9 + [7, None, DIV0]) for _ in range(5000)]
    book = book_with(A1=names, B1=[f"ITEM {number}" for number in range(60)])
    served = counted(monkeypatch, selection.Tested, "few_fitting")
    counts = book[filled(book, ['COUNTIF(A:A,B1&"*")'], 60)]
    assert counts == [[sum(str(name).startswith(f"Item {number}") for name in names)] for number in range(60)]
    assert served[True] > 20
