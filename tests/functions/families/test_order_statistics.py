"""Quantiles, ranks and frequencies. Expected values are Microsoft's examples or results that Excel stored."""

import pytest

from tests.support import DIV0, NA, NUM, VALUE, assert_value, book_with

CELLS = {"A1": [7, 3.5, "9", 3.5, None, 1, True, 2], "B1": [1, DIV0, 3], "C1": ["a", "b"]}
FALLING, RISING = "{13,12,11,8,4,3,2,1,1,1}", "{1,2,3,6,6,6,7,8,9}"
ELEVEN = "{6,7,15,36,39,40,41,42,43,47,49}"

QUANTILES = [
    ("=MEDIAN(A1:A8)", 3.5),
    ('=MEDIAN(1,2,"3",4,5,6)', 3.5),
    ("=MEDIAN(C1:C2)", NUM),
    ("=LARGE(A:A,1)", 7),
    ("=LARGE(A1:A8,{1,2,3,4})", [[7, 3.5, 3.5, 2]]),
    ("=LARGE(A1:A8,{0,5,6})", [[NUM, 1, NUM]]),
    ("=LARGE((A1:A2,A8),3)", 2),
    ("=LARGE({10,20,30},1.9)", 20),
    ("=LARGE(B1:B3,1)", DIV0),
    ("=LARGE(B1:B3,NA())", NA),
    ("=LARGE(C1:C2,1)", NUM),
    ("=SMALL(A1:A8,{1;2})", [[1], [2]]),
    ("=SMALL({10,20,30},2.999)", 20),
    ("=SMALL({10,20,30},3.0001)", NUM),
    ("=PERCENTILE({1,3,2,4},0.3)", 1.9),
    ("=PERCENTILE.INC({1,3,2,4},{0,1,1.1,-0.1})", [[1, 4, NUM, NUM]]),
    ("=PERCENTILE.INC(5,2)", NUM),
    (f"=PERCENTILE.EXC({RISING},{{0.25,0.1,0.01,0,2}})", [[2.5, 1, NUM, NUM, NUM]]),
    ("=QUARTILE({1,2,4,7,8,9,10,12},1)", 3.5),
    ("=QUARTILE.INC({1,2,4,7,8,9,10,12},{0.9,4,5,-0.1})", [[1, 12, NUM, NUM]]),
    (f"=QUARTILE.EXC({ELEVEN},{{0,1,3,4}})", [[NUM, 15, 43, NUM]]),
    ("=TRIMMEAN({4,5,6,7,2,3,4,5,1,2,3},0.2)", 34 / 9),
    ("=TRIMMEAN({0,1,0.7,0.2,-1},{0,0.7,1,-1})", [[0.18, 0.3, NUM, NUM]]),
]
RANKS = [
    ("=RANK(3.5,A1:A8)", 2),
    ("=RANK.EQ(3.5,A1:A8,1)", 3),
    ("=RANK.AVG(3.5,A1:A8)", 2.5),
    ("=RANK.AVG({1,3.5,9},A1:A8,1)", [[1, 3.5, NA]]),
    ('=RANK({"7","a"},A1:A8)', [[1, VALUE]]),
    ("=RANK(2,(A1:A2,A8))", 3),
    ("=RANK(9,A1:A8)", NA),
    ("=RANK(1,B1:B3)", DIV0),
    ("=RANK(1,C1:C2)", NA),
    (f"=PERCENTRANK({FALLING},{{2,4,8,5}})", [[0.333, 0.555, 0.666, 0.583]]),
    (f"=PERCENTRANK.INC({FALLING},{{1,13,0,14}})", [[0, 1, NA, NA]]),
    ("=PERCENTRANK.INC({1,2,3,4,5,6,7,8,9,10},5.12,6)", 0.457777),
    (f"=PERCENTRANK.INC({FALLING},2,0)", NUM),
    (f"=PERCENTRANK.EXC({RISING},{{7,5.43}})", [[0.7, 0.381]]),
    (f"=PERCENTRANK.EXC({RISING},5.43,1)", 0.3),
]
FREQUENCIES = [
    ("=MODE(5.6,4,4,3,2,4)", 4),
    ("=MODE.SNGL({2,2,2,1,1,1,3,3})", 2),
    ('=MODE.SNGL(1,"text",1,3)', 1),
    ('=MODE(1,"1",2,3)', VALUE),
    ("=MODE(2,2,Z1)", VALUE),
    ("=MODE.SNGL(1,2,3)", NA),
    ("=MODE.SNGL(C1:C2)", NA),
    ("=MODE.SNGL(B1:B3)", DIV0),
    ("=MODE.MULT({2,2,2,1,1,1,3,3})", [[2], [1]]),
    ("=MODE.MULT({1,1},)", VALUE),
    ("=FREQUENCY({79,85,78,85,50,81,95,88,97},{70,79,89})", [[1], [2], [4], [2]]),
    ("=FREQUENCY({1,2,3,2,1,3,2,1,6,5,4.9,0},{1,3;5,3})", [[4], [5], [2], [0], [1]]),
    ("=FREQUENCY(A1:A8,D1:D4)", [[0], [5]]),
    ('=FREQUENCY({70,55,91,60,86,95},{"Band",70,80,90,100}-0.1)', [[2], [1], [1], [2], [0]]),
    ("=FREQUENCY(C1:C2,1)", [[0], [0]]),
    ("=FREQUENCY(B1:B3,1)", DIV0),
    ("=SUM(--(FREQUENCY(A1:A8,A1:A8)>0))", 4),
    ("=PROB({0,1,2,3},{0.2,0.3,0.1,0.4},2)", 0.1),
    ("=PROB({0,1,2,3},{0.2,0.3,0.1,0.4},1,3)", 0.8),
    ("=PROB({0,1,2,3},{0.2,0.3,0.1,0.4},3,1)", 0),
    ("=PROB({0,1},{0.2,0.3},1)", NUM),
    ("=PROB({0,1},{1.2,-0.2},1)", NUM),
    ("=PROB({0,1,2},{0.5,0.5},1)", NA),
]


@pytest.mark.parametrize(("formula", "expected"), QUANTILES + RANKS + FREQUENCIES)
def test_values(formula, expected):
    assert_value(formula, expected, **CELLS)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("=LARGE(S:T!A1:A2,2)", 5), ("=RANK(5,S:T!A1:A2)", 2), ("=MEDIAN(S:T!A1:A2)", 4), ("=QUARTILE(S:T!A1:A2,4)", 8)],
)
def test_references_across_sheets(formula, expected):
    book = book_with(A1=[1, 8])
    book.add_sheet("T")
    book["T!A1"] = [5, 3]
    assert book.evaluate(formula) == expected


def test_ranks_follow_a_change_in_the_data():
    book = book_with(A1=list(range(100)))
    book["B1:B100"] = "=RANK(A1,$A$1:$A$100)"
    assert (book["B1"], book["B100"]) == (100, 1)
    book["A1"] = 500
    assert (book["B1"], book["B100"]) == (1, 2)
