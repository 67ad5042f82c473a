"""Expected values are from Microsoft's examples and from results that Excel stored."""

import pytest

from tests.support import DIV0, NA, REF, VALUE, assert_value, book_with

TABLE = [[0, "zero", 10], [2, "two", 20], [2, "Again", 30], [None, "gap", 40], [5, "five", None]]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("MATCH(39,{25,38,40,41})", 2),
        ("MATCH(41,{25,38,40,41},0)", 4),
        ("MATCH(40,{25,38,40,41},-1)", NA),
        ("MATCH(3,{4.1,3.1,2.1,1.1},-1)", 2),
        ("MATCH(-2,{-1.1,2.1,3.1,4.1},-1)", 4),
        ('MATCH("b",{"c",4.1,"a",1.1},-1)', 1),
        ("MATCH(2,A:A)", 3),
        ("MATCH(4,A:A)", 3),
        ("MATCH(1E+99,A:A)", 5),
        ("MATCH(Z1,A1:A5,0)", 1),
        ("MATCH(0,A2:A5,0)", NA),
        ('MATCH("2",A:A,0)', NA),
        ("MATCH(TRUE,{1,TRUE},0)", 2),
        ('MATCH("?G*",B:B,0)', 3),
        ('MATCH("m",{"apple",1,2,"zebra"})', 1),
        ("MATCH(2,A1:B5,0)", NA),
        ("MATCH({5,7},A:A,0)", [[5, NA]]),
        ("VLOOKUP(2,A:C,2,FALSE)", "two"),
        ("VLOOKUP(3,A:C,2)", "Again"),
        ("VLOOKUP(3,A:C,2,)", NA),
        ('VLOOKUP(5,A:C,3)&""', ""),
        ("VLOOKUP(2,A:C,4)", REF),
        ("VLOOKUP(2,A:C,0)", VALUE),
        ("VLOOKUP(1/0,A:C,2)", DIV0),
        ('VLOOKUP("a","text",1)', VALUE),
        ("VLOOKUP(0,A:C,{2,3},0)", [["zero", 10]]),
        ("HLOOKUP({1,2},{1,2;5,6},{2,1},0)", [[5, 6]]),
        ('HLOOKUP(3,{1,2,3;"a","b","c";"d","e","f"},2,TRUE)', "c"),
        ('LOOKUP("C",{"a","b","c","d";1,2,3,4})', 3),
        ('LOOKUP("bump",{"a",1;"b",2;"c",3})', 2),
        ("LOOKUP(2,1/(A1:A5=2),B1:B5)", "Again"),
        ("LOOKUP(5,A1:A5,B1:B2)", "five"),
        ("LOOKUP(-1,A1:A5)", NA),
        ("XMATCH(2,A1:A5,0,-1)", 3),
        ("XMATCH(4.5,{5,4,3,2,1},1)", 1),
        ("XMATCH(3,{5,4,2,1},-1)", 3),
        ("XMATCH(Z1,A1:A5)", 4),
        ('XMATCH("t*",B1:B5)', NA),
        ('XMATCH("t*",B1:B5,2)', 2),
        ('XMATCH("^g.p$",B1:B5,3)', 4),
        ("XMATCH(4.1,{TRUE,4.1,FALSE,1.1},-1,2)", 2),
        ("XMATCH(3,{5,4,2,1},1,-2)", 2),
        ("XMATCH(1,{1,2},2,2)", VALUE),
        ("XLOOKUP(2,A1:A5,B1:C5)", [["two", 20]]),
        ('XLOOKUP(7,A1:A5,B1:B5,"none")', "none"),
        ("XLOOKUP(2,A1:A5,B1:B5,1/0)", "two"),
        ("XLOOKUP(2,A1:A5,B1:B4)", VALUE),
        ("SUM(XLOOKUP(0,A:A,C:C):XLOOKUP(2,A:A,C:C))", 30),
        ("INDEX({1,2;3,4},0,2)", [[2], [4]]),
        ("INDEX({1,2,3},2)", 2),
        ("INDEX({1,2;3,4},2)", [[3, 4]]),
        ("INDEX(A1:C5,2)", REF),
        ("INDEX(A1:C5,2,)", [[2, "two", 20]]),
        ("INDEX({1891,3,16},1,)", [[1891, 3, 16]]),
        ("INDEX(A1:C5,6,1)", REF),
        ("INDEX(A1:C5,-1,1)", VALUE),
        ("INDEX((A1:A2,B3:C4),2,2,2)", 40),
        ("INDEX(A1:C5,{1;2},{2,3})", [["zero", 10], ["two", 20]]),
        ("SUM(C1:INDEX(C:C,3))", 60),
        ("OFFSET(A1,1,2)", 20),
        ("SUM(OFFSET(C4,0,0,-2))", 70),
        ("OFFSET(A1,-1,0)", REF),
        ("OFFSET(A1,0,0,0)", REF),
        ("SUM(N(OFFSET(C1,{0,2},0)))", 40),
    ],
)
def test_value(formula, expected):
    assert_value(f"={formula}", expected, A1=TABLE)


def test_a_table_may_depend_on_a_lookup_in_it():
    book = book_with(A1=[["a", 1], ["b", "=D1*2"]], D1='=VLOOKUP("a",A1:B2,2,FALSE)+INDEX(B:B,1)')
    assert (book.calculate(), book["B2"]) == ([], 4)


def test_an_index_follows_edits():
    book = book_with(A1=list(range(30)), B1=list(range(30)))
    book["C1:C30"] = "=MATCH(B1,$A$1:$A$30,0)"
    assert book["C30"] == 30
    book["A2"] = 29
    assert (book["C2"], book["C30"]) == (NA, 2)


def test_a_whole_column_of_one_row_is_still_an_array():
    # As Excel stored for a group of one, in a LAMBDA that finds each group's commonest value.
    assert_value('=MATCH(1,INDEX({1,"a"},,1),0)', 1)
