"""Long columns of texts are cut, searched, split and resolved at once. That gives what single cells give."""

import random

import pytest

from tests.functions.test_blocks_equal_cells import in_one_cell, results_of
from tests.support import book_with

ROWS = 200
WORDS = ["", "a", "a b", " a  b ", "b,a,,c", ",", "ab,ba"]
TEXTS = {"plain": WORDS, "beyond ASCII": [*WORDS, "é😀a", "😀,a"], "anything": [*WORDS, 1.5, None, True]}
CUTS = ["LEFT(A2,B2)", "LEFT(A2)", "RIGHT(A2,B2)", "RIGHT(A2,B2-1)", "MID(A2,B2,2)", "MID(A2,2,B2-1)", "MID(A2,B2-1,1)"]
OTHERS = ["LEFT(A2,B2/2)", 'FIND("a",A2)', 'SEARCH("B",A2)', 'FIND("",A2)', "A2&B2/3", "A2&B2*10^(B2*6)"]
SPLITS = ['TEXTSPLIT(A2,",")', 'TEXTSPLIT(A2,," ")', 'TEXTSPLIT(A2,",",,TRUE)', 'TEXTSPLIT(A2,","," ")']
STARTS = ["A", "$B$", "A3:B", "B2:A", "'S'!B", "3:", "Nowhere!A", "A0", "A104857", "Cell_", " A", "A:B"]


def book_of(texts, rng):
    return book_with(A1=[[rng.choice(texts), rng.randint(1, 5)] for _ in range(ROWS + 9)])


@pytest.mark.parametrize("kind", TEXTS)
def test_texts(kind, monkeypatch):
    book = book_of(TEXTS[kind], random.Random(kind))
    splits = [f"ROWS({each})&{in_one_cell(each)}" for each in SPLITS]
    key = "T(A2)" if kind == "plain" else "A2"  # T makes empty text of a blank.
    results_of(book, [f"={each.replace('A2', key)}" for each in CUTS + OTHERS + splits], ROWS, monkeypatch)


def test_long_ranges_are_joined_from_their_distinct_values():
    values = [1.5, "a", True, 2, None] * 20
    assert book_with(A1=values).evaluate('=TEXTJOIN("-",FALSE,A1:A100)') == "-".join(["1.5-a-TRUE-2-"] * 20)


def test_references(monkeypatch):
    book = book_of([10, 20, 40], random.Random(0))
    starts = [f'"{start}"' for start in STARTS] + ['IF(B2>2,"A","A2:B")']
    places = [f"INDIRECT({start}&B2*2)" for start in starts]
    results_of(book, [f"=MIN(ROW({it}))&ROWS({it})&COLUMNS({it})&INDEX({it},1,1)" for it in places], ROWS, monkeypatch)


def test_patterns_that_come_again_on_a_long_range():
    rng = random.Random(0)
    rows = [[f"{rng.choice('abcdefgh')}-{at}", rng.randrange(50)] for at in range(17_000)]
    book = book_with(A1=rows, D1=[[letter, at] for at, letter in enumerate("abab" * 3)])
    book["F1:F12"] = '=SUMIFS(B:B,A:A,D1&"*",B:B,">"&E1)'
    expected = [[sum(b for a, b in rows if a[0] == letter and b > at)] for at, letter in enumerate("abab" * 3)]
    assert book["F1:F12"] == expected
