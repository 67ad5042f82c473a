import random

import numpy as np
import pytest

from tests.support import book_with, inside
from xlstat_py.syntax.copies import FormulaIndex
from xlstat_py.syntax.parser import parse, parse_stored
from xlstat_py.syntax.skeletons import END, Skeletons
from xlstat_py.syntax.spelling import displayed
from xlstat_py.syntax.tokens import FormulaError

PIECES = [
    *["A1", "$B$2", "C$30", "$AB4", "XFD1048576", "XFE1", "A0", "a1", "A1:B2", "A:A", "$3:4", "Q1!A1", "'Q 2'!B7"],
    *[
        "1",
        "25",
        "0.5",
        "12.250",
        ".5",
        "1E5",
        "1.5E-3",
        "007",
        "123456789",
        "0.1234567890123",
        '"A1 2"',
        '"01"',
        '"1"',
    ],
    *["LOG10(7)", "SUM(A2,3)", "{1,2;3,4}", "Tax_2020", "T1[Col 1]", "数据!C3", "[1]S1!D4", "#REF!", "TRUE", "x1y2"],
]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1+", "ends too soon"),
        ("SUM(1;2)", "separated by commas"),
        ('"abc', "not closed"),
        ("(1))", "unexpected '\\)' at character 4"),
        ("{1,2;3}", "differ in length"),
        ("1E999", "too large"),
        ("(" * 300 + "1" + ")" * 300, "nested more than 200"),
        ("1" + "%" * 300, "nested more than 200"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with inside(book_with()).working(), pytest.raises(FormulaError, match=cause):
        parse(text)


def test_a_copy_moves_only_relative_parts():
    shape = parse("SUM($A1:B$2,C:C,3:$4)&\"A1\"&'B2'!Z9*1.50")
    assert shape.render(shape.params_at(0, 0), 2, 1) == "SUM($A3:C$2,D:D,5:$4)&\"A1\"&'B2'!AA11*1.50"


@pytest.mark.parametrize("seed", range(10))
def test_finding_copies_agrees_with_parsing_each_formula(seed):
    rng = random.Random(seed)
    patterns = ["+".join(rng.choices(PIECES, k=rng.randint(1, 3))) for _ in range(25)]
    digits = [str.maketrans("1234", "".join(rng.choices("123456789", k=4))) for _ in range(4)]
    texts = [rng.choice(patterns).translate(rng.choice(digits)) for _ in range(1200)]
    rows, cols = (np.array([rng.randrange(4) for _ in texts]) for _ in "rc")
    index = FormulaIndex()
    numbers = index.add(Skeletons.of(b"".join(text.encode() + END for text in texts)), rows, cols)
    for text, row, col, number in zip(texts, rows.tolist(), cols.tolist(), numbers, strict=True):
        shape, params = index.formulas[number]
        alone = parse_stored(text)
        assert (shape.tree, params) == (alone.tree, alone.params_at(row, col)), text


@pytest.mark.parametrize("typed", ["=SUM(Go:'S'!A3)", "=SUM(Go: To)", "=SUM(Go:A3)"])
def test_a_range_from_a_name_keeps_its_meaning(typed):
    book = book_with(A1=[1, 2, 4])
    book.define_name("Go", "=S!$A$1")
    book.define_name("To", "=S!$A$3")
    assert book.evaluate(typed) == 7


def test_spelled_out_copies_get_one_number():
    texts = b"".join(b"A%d*$B$1+0.5" % row + END for row in range(1, 2001))
    assert set(FormulaIndex().add(Skeletons.of(texts), np.arange(2000), np.full(2000, 2))) == {0}


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("=stdev.s(a1:a3)", "_xlfn.STDEV.S(A1:A3)"),
        ("=SORT(A1#)", "_xlfn._xlws.SORT(_xlfn.ANCHORARRAY(A1))"),
        ("=@A1:A3", "_xlfn.SINGLE(A1:A3)"),
        ("=LET(x,1,x+1)", "_xlfn.LET(_xlpm.x,1,_xlpm.x+1)"),
        ("=LAMBDA(a,[b],a)(1)", "_xlfn.LAMBDA(_xlpm.a,_xlop.b,_xlpm.a)(1)"),
        ("=BYROW(A1:B2,SUM)", "_xlfn.BYROW(A1:B2,_xleta.SUM)"),
        ('=IF(A1,"a""b",{1,-2.5;TRUE,#N/A})', 'IF(A1,"a""b",{1,-2.5;TRUE,#N/A})'),
    ],
)
def test_typed_and_stored_spelling(typed, stored):
    book = book_with(E5=typed)
    assert inside(book).model.block_at(inside(book).model.sheets[0], 4, 4).text(4, 4) == stored
    assert displayed(stored).upper() == typed.upper()


def test_digits_that_make_a_formula_unreadable_do_not_affect_its_neighbours():
    texts = ["A1*1E999", "A2*1E5", "A3*1E5", "B1+1E5", "B2+1E999", "SUM(A:A)", "SUM(A:A)"]
    index, places = FormulaIndex(), np.arange(len(texts))
    numbers = index.add(Skeletons.of(b"".join(text.encode() + END for text in texts)), places, places)
    assert [index.formulas[n][0].render(index.formulas[n][1], at, at) for at, n in enumerate(numbers)] == texts
