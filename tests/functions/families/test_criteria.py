import pytest

from tests.support import DIV0, NA, VALUE, assert_value, book_with

MIXED = [23, "23", True, 1, "Apple", "apples", '=""', None, NA, "a*"]


@pytest.mark.parametrize(
    ("criterion", "count"),
    [
        ("23", 2), ('"=23"', 2), ('"<>23"', 9), ('">1"', 1), ('"<=23"', 2), ("TRUE", 1), ('"true"', 1), ("Z1", 0),
        ('"APPLE"', 1), ('"a*"', 3), ('"a~*"', 1), ('"<>a*"', 7), ('"*"', 5), ('"?????"', 1), ('">apple"', 1),
        ('""', 2), ('"="', 1), ('"<>"', 9), ("NA()", 1), ('"#N/A"', 1), ('"<"', 0),
    ],
)  # fmt: skip
def test_criterion(criterion, count):
    assert_value(f"=COUNTIF(A1:A10,{criterion})", count, A1=MIXED)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('COUNTIF(A:A,"<>a")', 1048574),
        ('COUNTIFS(A1:A5,"a",B1:B5,">1")', 1),
        ('COUNTIFS(A1:A5,"a",B1:B4,">1")', VALUE),
        ("COUNTBLANK(A1:B6)", 2),
        ('SUMIF(B1:B4,">1")', 6),
        ('SUMIF(A1:A5,"a",B1)', 5),
        ('SUMIF(A:A,{"a","b","c"},B:B)', [[5, 2, DIV0]]),
        ('SUMIFS(B:B,A:A,"<>c",B:B,"<4")', 3),
        ('AVERAGEIF(A1:A5,"b",B1:B5)', 2),
        ('AVERAGEIFS(B1:B5,A1:A5,"z")', DIV0),
        ('MAXIFS(B1:B5,A1:A5,"a")', 4),
        ('MINIFS(B1:B5,A1:A5,"a")', 1),
        ('MINIFS(B1:B5,A1:A5,"z")', 0),
        ('SUM(SUMIF(INDIRECT({"B1","B2:B3"}),">0"))', 7),
    ],
)
def test_value(formula, expected):
    assert_value(f"={formula}", expected, A1=[["a", 1], ["b", 2], ["A", 4], ["b", "8"], ["c", DIV0]])


def test_sums_add_in_the_order_of_the_range():
    book = book_with(A1=[[3, 1e16], [1, 1], [2, 1]])
    book["D1:D20"] = '=SUMIF($A$1:$A$3,"<"&ROW()+3,$B$1:$B$3)'
    assert book["D20"] == 1e16 + 1 + 1 != 1 + 1 + 1e16


def test_a_stretched_sum_range_follows_edits():
    book = book_with(A1=[["a", 1], ["a", 2]], D1='=SUMIF(A1:A2,"a",B1)')
    assert book["D1"] == 3
    book["B2"] = 5
    assert book["D1"] == 6


@pytest.mark.parametrize("number", [19.97081271482797, 4.716176352461883, -0.1 - 0.2, 2**-51, 2.0**60])
@pytest.mark.parametrize(("sign", "count"), [("<", 0), ("<=", 1), ("=", 1), ("<>", 0), (">=", 1), (">", 0)])
def test_a_number_equals_its_own_text(number, sign, count):
    book = book_with(A1=["x", number], B1=["x", f'="{sign}"&A2'], C1=[number] * 20)
    book["D1:D20"] = f'=COUNTIF($A$2:$A$2,"{sign}"&C1)'
    book["E1:E20"] = f'=COUNTIF(C1,"{sign}"&C1)'
    alone = [book.evaluate(formula) for formula in ("=COUNTIF(A2,B2)", "=DCOUNT(A1:A2,1,B1:B2)")]
    assert [*alone, book["D9"], book["E9"]] == [count] * 4


@pytest.mark.parametrize("rows", [3, 600])
def test_a_soft_hyphen_forces_a_match_as_text(rows):
    book = book_with(A1=[f'="110101199003071{row:03}"' for row in range(rows)])
    book[f"B1:B{rows}"] = f"=COUNTIF($A$1:$A${rows},CHAR(173)&A1)"
    assert (book["B2"], book.evaluate("=COUNTIF(A:A,A1)")) == (1, rows)
    assert book.evaluate('=COUNTIF(A:A,"<>"&CHAR(173)&A1)') == 2**20 - 1


def test_soft_hyphens_in_cells_are_ignored():
    assert_value('=COUNTIF(A1:A2,A1)&COUNTIF(A1:A2,A2)&COUNTIF(A1:A2,"a?")', "222", A1=["a\xadb", "ab"])
