"""Blocks of look-ups and conditional aggregates give what their cells give one by one, on dirty data too."""

import random

import pytest

from tests.functions.cell_by_cell import assert_same_cell_by_cell
from tests.support import DIV0, NA, book_with, inside
from xlstat_py.functions.families.statistical import criteria

ROWS = 160
KEYS = [0, 1, 2, 2, 3, 5, 8, 2.5, -1, "a", "A", "b", "ab", "2", "a*", "", True, None, None, NA]
RANGES = {
    "fixed": "${0}$1:${1}$600",
    "whole": "${0}:${1}",
    "growing": "{0}$1:{1}1",
    "short": "{0}1:{1}5",
    "long": "{0}1:{1}40",
}
# A holds keys of every kind, B small whole numbers, C fractions with gaps and errors, and D ascends.
FORMULAS = [
    "MATCH(A3,[AA],0)", "MATCH(A3,[AA])", "MATCH(A3,[AA],-1)", "MATCH(B3*9,[DD])", "MATCH(C3,[CC])",
    "VLOOKUP(A3,[AD],B1,FALSE)", "VLOOKUP(A3,[AD],3)", "LOOKUP(A3,[AA],[CC])", "LOOKUP(1E+99,[CC])", "LOOKUP(A3,[AC])",
    "XMATCH(A3,[AA])", "XMATCH(A3,[AA],1,-1)", "XMATCH(C3,[CC],-1)", "XMATCH(A3,[AA],2)", "XMATCH(B3,[DD],1,2)",
    'XLOOKUP(A3,[AA],[CC],"none",0,-1)', "SUM(XLOOKUP(A3,[AA],[BD],B2:C2))", "XLOOKUP(A3,[AA],[CC],D1)",
    "INDEX([AD],MATCH(A3,[AA],0),B1)", "SUM(INDEX([BD],B1))", "SUM(OFFSET(D4,B1-4,0,B2-2))",
    "COUNTIF([AA],A3)", 'COUNTIFS([AA],"<>"&A3,[BB],B1)', 'COUNTIFS([CC],">"&C3,[CC],"<="&B1*9,[BB],B2)',
    "SUMIF([BB],B1,[CC])", 'SUMIF([BB],"<"&B1,[CC])', 'SUMIF([DD],"<="&D3,[CC])', "SUMIF([AA],A3,$C$2)",
    'SUMIFS([DD],[AA],"a*",[BB],B1)', "AVERAGEIFS([CC],[AA],A3,[BB],B3)", "MAXIFS([CC],[AA],A3)",
    'MINIFS([CC],[BB],">="&B1)', "COUNTBLANK([AA])", "SUBTOTAL(109,[DD])", "SUBTOTAL(3,[AA])",
    "LARGE([CC],2)", "SMALL([AC],B1)", "LARGE([BD],C1/9)", "PERCENTILE([CC],B1/4)", "PERCENTILE([CD],0.3)",
    'COUNTIFS([CC],"<"&C3,[BB],">="&B1)', 'COUNTIFS([CC],">"&B1,[DD],"<="&D3,[BB],B2)', "SUMPRODUCT([CC],[BB])",
    "SUMPRODUCT([BC])", "AGGREGATE(14,6,[CC],B1)", "AGGREGATE(9,7,[CC])", "AGGREGATE(15,4,[CC],C1)",
    "QUARTILE([CC],3)", "RANK(C3,[CC])", "RANK.AVG(A3,[AB],1)", "RANK(2,[BB])",
]  # fmt: skip
ACROSS = [
    "SUMIF($B$1:$D$1,B1,B1:D1)", 'COUNTIF(A1:D1,">"&B2)', "MATCH(B2,A1:D1,0)", "HLOOKUP(B2,A1:D2,2,0)",
    "XLOOKUP(B1,$B$1:$D$1,B2:D2,0)", "LOOKUP(B1,{1,2,4},B2:D2)", 'INDIRECT("R[1]C"&B1,FALSE)', "INDEX(A1:D1,B1)",
    "SUMPRODUCT(COUNTIF($A$1:$A$99,A1:A9))", "SUMPRODUCT(ROW(A1:A3))", "ROWS(A$1:A1)", "INDEX({1,2;3,4},B1,B2)",
    'LOOKUP(2,1/(A1:D1<>""),A1:D1)', "MATCH(TRUE,INDEX(A1:D1>3,0),0)", "LOOKUP(B1,A1:D1*1)", "INDEX(A1:D2*1,2,3)",
    'XLOOKUP(TRUE,B1:D1>4,A1:C1&"",0,0,-1)', "SUMPRODUCT(SMALL(B1:D1*1,2))", 'TEXTJOIN("-",TRUE,A1:C2,,$A$1:$B$1)',
    'TEXTJOIN("-",FALSE,A1:C1,B2)', "CONCAT(A1:C1,1)", 'SEARCH("B",A1)', 'FIND("a",A1&A2&"é")', "SEARCH(A1,\"xAb2\")",
    'LOOKUP(99,SEARCH($A$1:$A$20,A1&"x"&A2),$D$1:$D$20)', 'SUMPRODUCT(--ISNUMBER(FIND($A$1:$A$20,A1)))',
    "A1=A2", "A1<>C2", "A1=B1", 'A1=""', "A1<A2", "AND(A1=A2,B1)", "MAX(B1,C1)",
]  # fmt: skip


def spelled(formula, extent):
    for first in "ABCD":
        for last in "ABCD":
            formula = formula.replace(f"[{first}{last}]", extent.format(first, last))
    return formula


@pytest.mark.parametrize("extent", [*RANGES, "across"])
def test_blocks_equal_cells(extent, monkeypatch):
    rng = random.Random(extent)
    fractions = [rng.uniform(-9, 50) for _ in range(150)] + [None, "x"] * 5 + [DIV0]
    book = book_with(A1=[[rng.choice(KEYS), rng.randrange(6), rng.choice(fractions), n // 3 * 1.1] for n in range(600)])
    inside(book).model.sheets[0].hidden_rows = [2, 3, 50]
    formulas = [spelled(each, RANGES[extent]) for each in FORMULAS] if extent in RANGES else ACROSS
    columns = [f"{first}{second}" for first in "ABC" for second in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    for column, formula in zip(columns, formulas, strict=False):
        book[f"{column}1:{column}{ROWS}"] = f"={formula}"
    assert_same_cell_by_cell(book, f"AA1:CZ{ROWS}", formulas, monkeypatch)


def test_a_report_whose_values_move_across_shares_one_sort(monkeypatch):
    rng = random.Random(1)
    rows = [
        [rng.choice(KEYS), *[rng.choice([rng.random(), rng.random(), None, "x"]) for _ in range(3)]] for _ in range(99)
    ]
    book = book_with(A1=rows, C7=DIV0)
    book["G1:I30"], book["J1:L30"] = "=SUMIFS(B:B,$A:$A,$B1>0.5)", "=AVERAGEIF($A$1:$A$99,$A1&$A2,B$1:B$99)"
    sorts, select_all = [], criteria.select_all
    monkeypatch.setattr(criteria, "select_all", lambda *args: sorts.append(len(args)) or select_all(*args))
    assert_same_cell_by_cell(book, "G1:L30", list("GHIJKL"), monkeypatch)
    assert 2 in sorts
