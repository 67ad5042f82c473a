"""Array expressions calculated on chosen rows give what they give on all rows, on dirty data too."""

import random
import re
from collections import Counter

import pytest

from tests.functions.cell_by_cell import assert_same_bits
from tests.support import DIV0, NA, book_with
from xlstat_py.engine import batching
from xlstat_py.engine.compiling import whole_columns
from xlstat_py.functions.algorithms.rows import calls, choosing, narrowing
from xlstat_py.functions.declaring.registry import declaration
from xlstat_py.functions.families import operators
from xlstat_py.model.sheet import Sheet
from xlstat_py.syntax.addresses import column_letters

STORED, COPIES = 60, 24
KEYS = [0, 1, 2, 0.3, 0.1 + 0.2, "a", "A", "b", "2", "", True, False, None]
DIRT = {"none": [], "text": [None, "t", True, None] * 2, "errors": [DIV0, NA, "t", 1e300]}
RANGES = {
    "fixed": f"${{0}}$1:${{1}}${STORED}",
    "longer than the data": "${0}$1:${1}$400",
    "growing": "{0}$1:{1}1",
    "moving": "{0}1:{1}20",
}
# A holds keys of every kind, B small whole numbers, C fractions, and D a few words. E and F hold each copy's keys.
FORMULAS = [
    "SUMPRODUCT(([A]=E1)*([B]=F1)*[C])", "SUMPRODUCT(--([A]=E1),--([B]>F1))", "SUMPRODUCT(--([B]<=F1),[C],[A])",
    "SUMPRODUCT((F1>[A])*([D]<>E1))", "SUMPRODUCT(([A]>=E1)*([C]<F1*9)*[B])", "SUMPRODUCT(([B]=F1)*[BC]*{1,-1})",
    "SUMPRODUCT((([B]=F1)+([A]=E1))*([D]=D1))", "SUMPRODUCT(([B]=F1)*([C]-E1))", "SUMPRODUCT(([B]=F1)/([C]-F1))",
    'SUMPRODUCT(ISNUMBER(MATCH([A],{1,"a"},0))*([B]=F1))', "SUMPRODUCT(--([D]=D1),[BC])", "SUM(([B]=F1)*[C])",
    "SUM(IF([B]=F1,[C],1))", "SUM(IF([A]=E1,[B]),F1)", "SUM(IF([D]=D1,IF([B]=F1,[C],0),0))", "COUNT(1/([A]=E1))",
    'COUNTA(IF([B]=F1,[A],""))', "MAX(IF([A]=E1,[C]))", "MIN(([B]=F1)*[C])", "MAX(([D]=D1)*ROW([D]))",
    "AVERAGE(IF([B]=F1,IF([C]>0,[C],0)))", "MEDIAN(IF([D]=D1,[A]))", "STDEV(IF([B]>F1,[C]))", "OR([A]=E1)",
    "AND([B]<F1+2)", "SMALL(IF([A]=E1,ROW([A])-1),F1)", "LARGE(([B]=F1)*[C],9)", 'PERCENTILE(IF([D]=D1,[C],""),0.3)',
    "AGGREGATE(15,6,ROW([B])/([B]=F1),2)", "SUM(LARGE(IF([B]=F1,[C]),{1,2}))", "MATCH(1,([A]=E1)*([B]=F1),0)",
    "MATCH(0,--([B]<>F1),0)", "MATCH(FALSE,[A]=E1,0)", "MATCH(2,1/([D]=D1))", "MATCH(1,1/([B]=F1))", "MATCH(2,[B]*0)",
    "MATCH(E1&F1,[A]&[B],0)", "MATCH(TRUE,INDEX([C]>F1*8,0),0)", "MATCH(2,--([B]=F1),)", "LOOKUP(2,1/([A]=E1),[C])",
    'LOOKUP(2,1/([A]<>""),ROW([A]))', "LOOKUP(1,0/(([B]=F1)*([C]>5)),[A])", "LOOKUP(2,--([B]=F1),[C])",
    'XLOOKUP(1,([D]=D1)*([B]=F1),[A],"none")', "XLOOKUP(TRUE,[A]=E1,[C],0,0,-1)", "XLOOKUP(0,--([B]=F1),[C],,0,-1)",
    "SUM(XLOOKUP(1,--([B]=F1),[BC]))", "XMATCH(1,([B]=F1)*([C]>0),0,-1)", "XMATCH(20,([B]=F1)*[C],1)",
    "ROW(XLOOKUP(1,([B]=F1)*([D]=D1),[C],A1))",
    "SUM(FILTER([C],[A]=E1,0))", 'CONCAT(UNIQUE(FILTER([AB],([D]=D1)*([B]>F1),"-")))', "ROWS(FILTER([A],[D]<>D1))",
    'TEXTJOIN("-",TRUE,IF([B]=F1,[D],""))', 'TEXTJOIN("-",FALSE,IF([B]=F1,[D],""))', 'CONCAT(IF([A]=E1,[B],""))',
    "AVERAGEA(FILTER([AB],[B]=F1))", "COUNTA(FILTER([A],[B]=F1))", 'COUNT(FILTER([C],[A]=E1),FILTER([B],[B]>F1,"7"))',
    "ROWS(UNIQUE([D]&([B]=F1)))", "INDEX(SORT(([B]=F1)*[C],1,-1),2)", "CORREL(IF([B]=F1,[C]),IF([B]=F1,[A]))",
    "SUM(IFERROR(1/([B]=F1)*[C],0))", "SUM(IF(F1>2,1,[B]=F1)*([D]=D1))", "MAX(IFERROR([C]/([A]=E1),-1))",
    "LET(k,[B],m,(k=F1)*([D]=D1),n,F1+1,n*SUM(m*[C]))", "VLOOKUP(D1&F1,CHOOSE({1,2},[D]&[B],[C]),2,0)",
    "SUMPRODUCT((([A]=E1)+([A]=E2))*[C])", "SUMPRODUCT((([A]=E1)+([B]=F1)*([D]=D1)>0)*[C])", "MIN(([A]=E1)+([A]=F1))",
    "MAX(IF(([A]=E1)+([C]>F1+45)+([A]=2),[C]))", "SUM(FILTER([C],([A]=E1)+([A]=F1)+F2,0))",
    "SUM(--(([A]=E1)+([A]=F1)<1))",
    "MATCH(0,([A]=E1)+([A]=A1),0)", "LOOKUP(2,1/(([A]=E1)+([A]=F1)),[C])", 'COUNTA(IF(([A]=E1)+([A]=F1)=1,[B],""))',
]  # fmt: skip


def spelled(formula, extent):
    return re.sub(r"\[([A-D]+)\]", lambda found: extent.format(found[1][0], found[1][-1]), formula)


def data(rng, dirt):
    rows = [
        [rng.choice(KEYS), rng.randrange(6), rng.uniform(-9, 50), rng.choice(["x", "X", "y", "z"])]
        for _ in range(STORED)
    ]
    for value in DIRT[dirt]:
        rows[rng.randrange(STORED)][rng.randrange(4)] = value
    return [[*row, rng.choice([*KEYS, NA]), rng.choice([*range(7), *range(7), None, "t"])] for row in rows]


@pytest.fixture
def served(monkeypatch):
    """Counts, by column, the cells whose rows were chosen, and those for which conditions chose them."""
    counts, apply, gated = Counter(), calls.apply_to_rows, narrowing.first_gaps

    def counting(function, skips, frame, *args):
        result = apply(function, skips, frame, *args)
        counts[frame.block.rect.left] += max(frame.size, 1)
        return result

    monkeypatch.setattr(calls, "apply_to_rows", counting)
    monkeypatch.setattr(narrowing, "first_gaps", lambda *args: counts.update(["gated"]) or gated(*args))
    monkeypatch.setattr(narrowing, "joined", lambda parts: counts.update(["joined"]) or choosing.joined(parts))
    monkeypatch.setattr(whole_columns, "WORTH_CHOOSING", 0)
    return counts


@pytest.mark.parametrize(
    ("extent", "dirt"),
    [
        *zip(RANGES, ["none", "none", "text", "errors"], strict=True),
        ("fixed", "text"),
        ("longer than the data", "errors"),
    ],
)
def test_chosen_rows_equal_all_rows(extent, dirt, served, monkeypatch):
    book = book_with(A1=data(random.Random(f"{extent}{dirt}"), dirt))
    for col, formula in enumerate(FORMULAS, 6):
        # LET makes an array formula of what it holds, and leaves the copies one block.
        in_array = formula if formula.startswith(("SUMPRODUCT", "XLOOKUP")) else f"LET(z,0,{formula})"
        book[f"{column_letters(col)}1:{column_letters(col)}{COPIES}"] = f"={spelled(in_array, RANGES[extent])}"
    ref = f"G1:{column_letters(5 + len(FORMULAS))}{COPIES}"
    assert book.calculate() == []
    chosen = list(zip(*book[ref], strict=True))
    assert served["gated"] > 20
    assert served["joined"] > 3
    assert len(served) > len(FORMULAS) * 0.6
    monkeypatch.setattr(whole_columns, "WORTH_CHOOSING", 10**18)
    monkeypatch.setattr(batching, "SMALLEST_BATCH", 10**9)
    assert book.recalculate() == []
    for formula, ours, full in zip(FORMULAS, chosen, zip(*book[ref], strict=True), strict=True):
        assert_same_bits(ours, full, formula)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('XLOOKUP(1,(A:A="X")*(B:B>1),C:C)', 30),
        ('ROW(XLOOKUP(1,(A:A="X")*(B:B>1),C:C))', 3),
        ('SUM(FILTER(C:C,A:A="x"))', 40),
        ('LOOKUP(2,1/(A:A<>""),ROW(A:A))', 3),
        ('MAX((A:A="x")*ROW(A:A))', 3),
        ('AGGREGATE(15,6,ROW(A:A)/(A:A="x"),2)', 3),
        ('INDEX(C:C,MATCH(1,INDEX((A:A="y")*1,0),0))', 20),
        ('TEXTJOIN("+",TRUE,IF(A:A="x",B:B,""))', "1+3"),
        ('PERCENTILE(IF(A:A="x",C:C),0.5)', 20),
        ('LET(keys,A:A,wanted,keys="x",SUM(wanted*C:C))', 40),
        ("SUM(IsX*C:C)", 40),
        ('SUM(--(Keys=""))', 2**20 - 3),
        ('XMATCH(0,--(A:A="x"),0,-1)', 2**20),
        ("ROWS(UNIQUE(A:A&B:B))", 4),
    ],
)
def test_whole_columns_cost_their_stored_rows(formula, expected, monkeypatch):
    book = book_with(A1=[["x", 1, 10], ["y", 2, 20], ["x", 3, 30]])
    book.define_name("Keys", "=S!$A:$A")
    book.define_name("IsX", '=Keys="x"')
    longest, read = [0], Sheet.read
    monkeypatch.setattr(Sheet, "read", lambda sheet, rect: longest.append(rect.shape[0]) or read(sheet, rect))
    assert book.evaluate(f"={formula}") == expected
    assert max(longest) < 99


def test_what_formulas_have_in_common_is_kept_until_its_cells_change(monkeypatch):
    book = book_with(A1=[["x", 1], ["y", 2], ["x", 3]])
    for row in range(1, 6):
        book[f"D{row}"] = f'=IFERROR(MATCH("x{row}",A:A&B:B,0),0)'
    joined, join = [], declaration(operators.join)
    monkeypatch.setattr(join, "body", lambda *texts: joined.append(texts) or "".join(texts))
    assert book["D1:D5"] == [[1], [0], [3], [0], [0]]
    assert joined.count(("y", "2")) == 2
    book["B3"] = 5
    assert book["D1:D5"] == [[1], [0], [0], [0], [3]]


def test_a_sweep_keeps_its_lanes_through_whole_columns(monkeypatch):
    book = book_with(A1=[["x", "=$D$1"], ["y", 2], ["x", "=$D$1*10"]], D1=1, E1='=SUMPRODUCT((A:A="x")*B:B)')
    book["E2"] = "=MATCH(TRUE,B:B>15,0)"
    served, apply = [], calls._apply_to_scenarios
    monkeypatch.setattr(calls, "_apply_to_scenarios", lambda *args: served.append(apply(*args)) or served[-1])
    swept = book.sweep({"S!D1": list(range(2, 22))}, ["S!E1", "S!E2"])
    assert swept["S!E1"].tolist() == [11 * number for number in range(2, 22)]
    assert swept["S!E2"].tolist() == [3] * 14 + [1] * 6
    assert len(served) == 2
